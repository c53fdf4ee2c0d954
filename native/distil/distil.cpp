#include "distil/distil.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "corpus/screen.h"
#include "distil/choose_keys.h"
#include "distil/contrasts.h"
#include "distil/lessons.h"
#include "distil/phrases.h"
#include "distil/start_rows.h"
#include "distil/typed_words.h"

namespace kenning {
namespace {

/// A key holds letters of the texts, so it comes only from what a screen lets through.
std::vector<std::string> keysFor(const Draft& draft, const DistilInputs& inputs) {
  const DraftReader reader(draft, inputs.analyzer);
  if (!inputs.recipe.words.isPrivate)
    return chooseKeys(inputs.teachers.texts, inputs.examples, reader, inputs.recipe);
  std::vector<std::string> texts;
  for (Screen screen(inputs.keptWords); const std::string& text : inputs.teachers.texts)
    texts.push_back(screen.apply(text));
  return chooseKeys(texts, inputs.examples, reader, inputs.recipe);
}

/// Chooses the draft's words, keys and phrases, and where they start.
Targets prepare(Draft& draft, const DistilInputs& inputs) {
  const Recipe& recipe = inputs.recipe;
  const std::vector<std::string>& texts = inputs.teachers.texts;
  const Engine* base = inputs.base;
  keepTypedWords(
      draft,
      {inputs.analyzer, inputs.wordNet, base == nullptr ? nullptr : &base->vocabulary, inputs.commonWords},
      recipe);
  const DraftReader reader(draft, inputs.analyzer);
  Targets targets = findTargets(inputs.teachers, reader, base, recipe);
  const ShortTexts shortTexts = startWords(draft, texts, reader, targets);
  draft.hasParser ? learnPhrases(draft, shortTexts, reader, targets, recipe) : draft.dropPhrases();
  flagOpenWords(draft, reader.vocabulary(), [&](const std::string& open) -> std::optional<Vector> {
    const auto found = shortTexts.find(open);
    if (found == shortTexts.end()) return std::nullopt;
    return targets.vectors.col(found->second).cast<float>();
  });
  std::vector<std::string> keys = keysFor(draft, inputs);
  const Index count = std::ssize(keys);
  Random random(recipe.seed);
  draft.encoder = {std::move(keys),
                   Matrix::Zero(draft.wordVectors.rows(), count),
                   Vector::Zero(count),
                   {},
                   EncoderWeights::start(recipe.encoder, random)};
  return targets;
}

}  // namespace

Layout distil(Draft& draft, const DistilInputs& inputs, const PackSettings& settings, WorkFolder& work) {
  const Recipe& recipe = inputs.recipe;
  ContrastTexts contrasts;
  if (recipe.encoder.contrastShare > 0) {
    const OwnedContainer made = work.result(
        "contrasts",
        fmt::format("{} {}", inputs.textKey, recipe.textOf(recipe.seed, recipe.encoder.contrastGap)),
        [&](ContainerWriter& out) {
          makeContrasts(inputs.teachers.texts, inputs.examples, {inputs.analyzer, inputs.wordNet},
                        recipe.encoder.contrastGap, recipe.seed)
              .write(out);
        });
    contrasts = ContrastTexts::read(made->open("result"));
  }
  Layout layout;
  Lessons lessons;
  RowTable rows;
  work.timed("targets", [&] {
    Targets targets = prepare(draft, inputs);
    layout = cutToSize(draft, inputs.analyzerFile, settings);
    LessonWriter writer(draft, inputs.analyzer);
    writer.lessons.targets = std::move(targets.vectors);
    writer.append(inputs.teachers.texts);
    writer.appendPairs(inputs.examples);
    writer.appendContrasts(contrasts.texts, contrasts.contrasts);
    lessons = std::move(writer.lessons);
    rows = draft.encoderRows();
    startKeys(rows, lessons);
    addSignatures(lessons, rows, {recipe.encoder.lettersInTarget, recipe.encoder.digitsInTarget});
  });
  const Path checkpoint = work.fileFor(
      "encoder", fmt::format("{} {} {} {}", inputs.key, layout.words, layout.keys,
                             recipe.textOf(recipe.seed, recipe.parser, recipe.words, recipe.weights,
                                           recipe.encoder, recipe.base.fixedWords)));
  work.timed("encoder", [&] {
    trainEncoder(draft, std::move(rows), layout, lessons, recipe.encoder, recipe.seed, checkpoint);
  });
  return layout;
}

}  // namespace kenning
