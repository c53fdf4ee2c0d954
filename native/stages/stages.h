// What a build learns from its corpus. Each stage is run, or read from the work folder, when it is first
// needed.
#pragma once

#include "corpus/screen.h"
#include "distil/teachers.h"
#include "io/model_file.h"
#include "stages/build_inputs.h"
#include "stages/count_space.h"
#include "stages/memory_plan.h"
#include "stages/tensor_stage.h"
#include "stages/wordnet_neighbors.h"

namespace kenning {

class Stages {
 public:
  /// Refuses inputs that cannot work, before any stage runs.
  explicit Stages(BuildInputs inputs);

  const BlockFile& parsed();
  const Lexis& lexis();

  /// The later stages are then made for these words, in place of those that `lexis` chose.
  void useLexis(Lexis lexis);

  const BlockFile& encoded();
  BlockFile counts(CountKind kind, const CountRecipe& settings);

  /// Empty if the recipe leaves it out.
  std::optional<OwnedContainer> countSpace(CountKind kind);

  /// The words' and phrases' vectors, after inference.
  Space space();
  TrainedTensors tensors(const Space& space);

  // Null if the build has none.
  const WordNet* wordNet();
  const WordNetNeighbors* wordNetNeighbors();
  [[nodiscard]] const Engine* base() const { return base_.get(); }
  [[nodiscard]] const Teachers* teachers() const { return teachers_.get(); }

  /// Changes whenever the corpus, the analyzer or WordNet does,
  std::string textKey() { return parsed().key() + wordNetKey_; }

  /// and this whenever the lexis does.
  const std::string& lexisKey();

  [[nodiscard]] const Analyzer& analyzer() const { return analyzer_; }
  [[nodiscard]] const Container& analyzerFile() const { return *analyzerFile_; }
  [[nodiscard]] const BuildInputs& inputs() const { return inputs_; }
  [[nodiscard]] uint64_t memoryForTables() const { return memory_.forTables; }
  WorkFolder& work() { return work_; }

 private:
  /// `make(out, settings...)` is given the parts of the recipe that it reads, and those join its key.
  OwnedContainer result(const std::string& stage, const std::string& inputsKey, const auto& make,
                        const auto&... settings);
  OwnedContainer skipGram();

  BuildInputs inputs_;
  std::unique_ptr<Engine> base_;
  OwnedContainer analyzerFile_;
  Analyzer analyzer_;
  Corpus corpus_;
  std::unique_ptr<Teachers> teachers_;
  MemoryPlan memory_;
  WorkFolder work_;
  std::string wordNetKey_;
  std::string lexisKey_;
  std::vector<uint64_t> vectorKeys_;
  std::unique_ptr<WordNet> wordNet_;
  std::unique_ptr<BlockFile> parsed_;
  std::unique_ptr<Lexis> lexis_;
  std::unique_ptr<OwnedVocabulary> vocabulary_;
  std::unique_ptr<WordNetNeighbors> wordNetNeighbors_;
  std::unique_ptr<BlockFile> encoded_;
  std::string spaceKey_;
};

}  // namespace kenning
