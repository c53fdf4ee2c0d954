// The stages of `kenning build`. Each is run, or read from the work folder, when it is first needed.
#pragma once

#include "build/count_space.h"
#include "build/pack.h"
#include "build/tensor_stage.h"
#include "build/wordnet_neighbors.h"
#include "distil/teachers.h"
#include "io/model_file.h"

namespace kenning {

struct BuildInputs {
  std::vector<Path> corpus;
  std::string field;
  Path analyzer;
  std::optional<Path> base;
  std::vector<Path> vectors;
  std::vector<Path> teachers;  ///< With these, the corpus is one file, and an encoder is trained.
  std::optional<Path> examples;
  std::vector<std::string> commonWords;  ///< Commonest first.
  std::optional<Path> wordNet;
  std::vector<std::string> phrases;  ///< To be learned whatever their counts.
  Recipe recipe;
  uint64_t memory = 0;
  Path workFolder;
};

class Build {
 public:
  /// Refuses settings that cannot work, before any stage runs.
  explicit Build(BuildInputs inputs);

  const Lexis& lexis();
  const BlockFile& encoded();
  BlockFile counts(CountKind kind, const CountRecipe& settings);

  /// The words' and phrases' vectors, after inference.
  Space space();

  /// The model's bytes.
  std::string model();

  /// Null without WordNet.
  const WordNetNeighbors* wordNetNeighbors();

  [[nodiscard]] const Analyzer& analyzer() const { return analyzer_; }
  [[nodiscard]] const BuildInputs& inputs() const { return inputs_; }
  [[nodiscard]] const std::vector<StageTime>& times() const { return work_.times; }
  [[nodiscard]] const TrainedTensors& tensors() const { return tensors_; }

 private:
  void planMemory();
  const BlockFile& parsed();
  const WordNet* wordNet();
  Matrix skipGram(const std::string& key);
  std::string spaceKey();
  std::optional<OwnedContainer> countSpace(CountKind kind);
  Draft trainDraft();
  Layout teach(Draft& draft, const PackSettings& settings);

  BuildInputs inputs_;
  std::unique_ptr<Engine> base_;
  OwnedContainer analyzerFile_;
  Analyzer analyzer_;
  Corpus corpus_;
  std::unique_ptr<Teachers> teachers_;
  std::vector<std::string> examples_;
  WorkFolder work_;
  size_t maxWords_ = 0;
  size_t maxPhrases_ = 0;
  std::string wordNetKey_;
  std::string lexisKey_;
  std::vector<uint64_t> vectorKeys_;
  std::unique_ptr<WordNet> wordNet_;
  std::unique_ptr<BlockFile> parsed_;
  std::unique_ptr<Lexis> lexis_;
  std::unique_ptr<OwnedVocabulary> vocabulary_;
  std::unique_ptr<WordNetNeighbors> wordNetNeighbors_;
  std::unique_ptr<BlockFile> encoded_;
  TrainedTensors tensors_;
};

}  // namespace kenning
