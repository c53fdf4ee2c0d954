#include "stages/tensor_stage.h"

#include <atomic>

#include "io/parallel.h"
#include "io/progress.h"

namespace kenning {
namespace {

constexpr size_t kLeastPhrases = 200;
constexpr uint64_t kLeastCountOfIdiom = 10;

}  // namespace

PhraseSplit::PhraseSplit(const Lexis& lexis, PhraseType type, const TensorRecipe& recipe) {
  for (size_t i = 0; i < lexis.phrases.size(); ++i) {
    const ListedPhrase& listed = lexis.phrases[i];
    const Phrase& phrase = listed.phrase;
    // A dictionary lists a phrase because its words do not add up to it, so a rare one would only mislead.
    if (phrase.type != type || (listed.inDictionary && listed.count < kLeastCountOfIdiom) ||
        training.size() == recipe.maxPhrases)
      continue;
    const uint64_t lot = hashBytes(listed.text) % 20;
    (lot == 0 ? stopping : (lot == 1 ? unseen : training))
        .push_back({phrase.dependent, phrase.head, static_cast<uint32_t>(lexis.words.size() + i),
                    std::pow(static_cast<float>(listed.count), recipe.frequencyPower)});
  }
}

TrainedTensors trainTensors(const Space& space, const Lexis& lexis, const TensorRecipe& recipe,
                            uint32_t seed) {
  TrainedTensors tensors;
  Progress progress("training tensors");
  std::atomic<size_t> next = 0;
  forEachRun(kPhraseTypeCount, 1, [&](size_t, size_t) {
    const size_t type = next++;
    progress.update(static_cast<double>(type) / (kPhraseTypeCount + 1));
    const PhraseSplit split(lexis, static_cast<PhraseType>(type), recipe);
    if (split.training.size() < kLeastPhrases || split.stopping.empty()) return;
    Random random(seed, type);
    const auto train = recipe.asPublished ? trainTensorAsPublished : trainTensor;
    const TensorWeights weights = train({space.vectors, split.training, split.stopping}, recipe, random);
    Matrix sums = gather(space.vectors, split.unseen, &Triple::dependent) +
                  gather(space.vectors, split.unseen, &Triple::head);
    normalizeColumns(sums);
    tensors[type] = {weights,
                     measureFit(composeAll(weights, space.vectors, split.unseen), space.vectors, split.unseen,
                                space.phraseVectors()),
                     measureFit(sums, space.vectors, split.unseen, space.phraseVectors())};
  });
  return tensors;
}

void writeTensors(const TrainedTensors& tensors, ContainerWriter& out) {
  for (TrainedTensor tensor : tensors) {
    out.value(tensor.weights.has_value());
    if (!tensor.weights) continue;
    out.value(std::array{tensor.fit, tensor.fitOfSum});
    out.value(tensor.weights->form);
    out.value(tensor.weights->rank);
    out.value(tensor.weights->identityWeight);
    for (const Matrix* part : tensor.weights->parts()) writeMatrix(*part, out);
  }
}

TrainedTensors readTensors(SectionReader section) {
  TrainedTensors tensors;
  for (TrainedTensor& tensor : tensors) {
    if (!section.value<bool>()) continue;
    const auto fits = section.value<std::array<TensorFit, 2>>();
    const auto form = section.value<TensorForm>();
    TensorWeights weights(form, 0, section.value<Index>());
    weights.identityWeight = section.value<float>();
    for (Matrix* part : weights.parts()) *part = readMatrix(section);
    tensor = {std::move(weights), fits[0], fits[1]};
  }
  return tensors;
}

}  // namespace kenning
