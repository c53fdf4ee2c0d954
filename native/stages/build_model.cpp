#include "stages/build_model.h"

#include <fmt/format.h>

#include "adapt/adapt_base.h"
#include "distil/distil.h"
#include "distil/own_encoder.h"
#include "stages/build_kind.h"
#include "stages/parsed_corpus.h"

namespace kenning {
namespace {

constexpr uint64_t kDefaultSize = 5'000'000;

/// Smooth inverse frequency (Arora et al. 2017), and less for function words.
Lexis weighted(Lexis lexis, const WeightRecipe& weights) {
  for (Word& word : lexis.words) {
    const bool function = (word.flags & Vocabulary::kFunctionWord) != 0;
    word.weight = weights.rarity / (weights.rarity + word.share) * (function ? weights.functionWords : 1);
  }
  return lexis;
}

/// A recipe may repeat its base's credits, to put them in order.
std::string creditsOf(const Recipe& recipe, const Engine* base) {
  std::string credits(trim(recipe.credits));
  for (const std::string_view line : linesOf(base != nullptr ? trim(base->credits) : "")) {
    if (!credits.contains(line)) credits.append(credits.empty() ? "" : "\n").append(line);
  }
  return credits;
}

class ModelBuilder {
 public:
  explicit ModelBuilder(Stages& stages)
      : stages_(stages),
        inputs_(stages.inputs()),
        recipe_(inputs_.recipe),
        kind_(kindOfBuild(inputs_, stages.base())) {
    refuseUnusedSettings(recipe_, kind_);
    if (!recipe_.size.empty())
      requireRoom(parseByteSize(recipe_.size), stages.analyzerFile(), recipe_.parser);
    if (inputs_.examples) examples_ = readExamples(*inputs_.examples, inputs_.field);
    if (kind_ == BuildKind::FromTeachers && examples_.kind != Examples::Kind::Pairs) {
      throw Error(errors::kInvalidArgument,
                  "a new encoder learns only from pairs that mean the same. Build it without these examples, "
                  "and then give them with it as --base");
    }
  }

  BuiltModel build() {
    const bool adapts = kind_ == BuildKind::AdaptWords || kind_ == BuildKind::AdaptRows;
    const Layout layout = adapts ? adapt() : (kind_ == BuildKind::FromTeachers ? teach() : train());
    std::vector<Container::Section> spaces;
    if (recipe_.base.countSpaces)
      std::ranges::copy_if(stages_.base()->file.sections(), std::back_inserter(spaces), isCountSpace);
    const std::array counted = {stages_.countSpace(CountKind::Typed), stages_.countSpace(CountKind::Window)};
    const std::array tags = {SparseSpace::kTypedSection, SparseSpace::kWindowSection};
    for (size_t i = 0; i < counted.size(); ++i) {
      if (const auto& stored = counted[i]) spaces.push_back({tags[i], (*stored)->sections()[0].payload});
    }
    built_.bytes = writeModel(draft_, layout, stages_.analyzerFile(), spaces);
    return std::move(built_);
  }

 private:
  void describeDraft() {
    draft_.name = recipe_.name;
    draft_.credits = creditsOf(recipe_, stages_.base());
    draft_.recipe = usedSettings(recipe_, kind_);
    draft_.hasParser = recipe_.parser;
    if (!recipe_.parser) draft_.dropPhrases();
  }

  [[nodiscard]] PackSettings packSettings() const {
    PackSettings settings{
        .size = recipe_.size.empty() ? kDefaultSize : parseByteSize(recipe_.size),
        .keep = inputs_.phrases,
        .leadingWords = std::max({recipe_.apt.words, recipe_.window.words, recipe_.base.fixedWords})};
    settings.keep.append_range(inputs_.keptWords);
    return settings;
  }

  Layout train() {
    const Space space = stages_.space();
    const Lexis& lexis = stages_.lexis();
    built_.tensors = stages_.tensors(space);
    std::ranges::transform(built_.tensors, draft_.tensors.begin(), &TrainedTensor::weights);
    draft_.lexis = weighted(lexis, recipe_.weights);
    draft_.wordVectors = space.wordVectors();
    draft_.learnPhrases(space.phraseVectors());
    describeDraft();
    if (recipe_.encoder.fromCorpus && lexis.phrases.size() >= kLeastPhrasesForEncoder) {
      CorpusPhrases phrases{{}, space.phraseVectors(), sampleOfTexts(stages_.parsed(), lexis.phrases.size())};
      for (const ListedPhrase& listed : lexis.phrases) phrases.texts.push_back(listed.text);
      std::optional<Layout> withEncoder;
      stages_.work().timed("encoder", [&] {
        withEncoder = trainOwnEncoder(draft_, phrases, stages_.analyzerFile(), packSettings(), recipe_,
                                      built_.outcomes);
      });
      if (withEncoder) return *withEncoder;
    }
    Layout layout;
    stages_.work().timed("pack", [&] { layout = cutToSize(draft_, stages_.analyzerFile(), packSettings()); });
    return layout;
  }

  Layout teach() {
    draft_.lexis = weighted(stages_.lexis(), recipe_.weights);
    if (stages_.base() != nullptr) inheritPhrases(draft_, Draft::fromModel(*stages_.base()));
    describeDraft();
    const std::string textKey =
        fmt::format("{} {}", stages_.textKey(), inputs_.examples ? hashFile(*inputs_.examples) : 0);
    std::string key = textKey + stages_.lexisKey();
    for (const Path& teacher : inputs_.teachers) key += fmt::format(" {}", hashFile(teacher));
    return distil(
        draft_,
        {*stages_.teachers(), examples_.texts, inputs_.commonWords, inputs_.keptWords, stages_.base(),
         stages_.wordNet(), stages_.analyzerFile(), stages_.analyzer(), recipe_, textKey, key},
        packSettings(), stages_.work());
  }

  Layout adapt() {
    constexpr size_t kMostTexts = 200'000;
    const Lexis lexis = stages_.lexis();
    const std::vector<std::string> texts = sampleOfTexts(stages_.parsed(), kMostTexts);
    Layout layout;
    stages_.work().timed("adapt", [&] {
      Adapted adapted =
          adaptBase({*stages_.base(), stages_.analyzerFile(), stages_.analyzer(), lexis, texts,
                     stages_.teachers(), inputs_.examples ? &examples_ : nullptr, inputs_.keptWords, recipe_},
                    built_.outcomes);
      std::tie(draft_, layout) = std::pair(std::move(adapted.draft), adapted.layout);
      describeDraft();
      if (!recipe_.parser) layout.phrases = {};
      if (!recipe_.size.empty() &&
          writeModel(draft_, layout, stages_.analyzerFile()).size() > packSettings().size)
        layout = cutToSize(draft_, stages_.analyzerFile(), packSettings());
    });
    if (recipe_.apt.words > 0 || recipe_.window.words > 0) {
      Lexis counted = lexis;
      std::tie(counted.words, counted.forms, counted.phrases) =
          std::tie(draft_.lexis.words, draft_.lexis.forms, draft_.lexis.phrases);
      stages_.useLexis(std::move(counted));
    }
    return layout;
  }

  Stages& stages_;
  const BuildInputs& inputs_;
  const Recipe& recipe_;
  BuildKind kind_;
  Examples examples_;
  Draft draft_;
  BuiltModel built_;
};

}  // namespace

BuiltModel buildModel(Stages& stages) { return ModelBuilder(stages).build(); }

}  // namespace kenning
