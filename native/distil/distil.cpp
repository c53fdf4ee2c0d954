#include "distil/distil.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "distil/choose_keys.h"
#include "distil/contrasts.h"
#include "distil/phrases.h"
#include "distil/start_rows.h"
#include "distil/typed_words.h"
#include "io/progress.h"

namespace kenning {
namespace {

constexpr double kSecondsBetweenCheckpoints = 60;

/// An encoder that is already trained takes smaller steps, so as not to forget what the new texts do not
/// show.
constexpr float kRateOfFurtherTraining = 0.1F;

// NOLINTNEXTLINE(bugprone-unchecked-optional-access): `prepare` gives every draft one
auto& encoderOf(auto& draft) { return draft.encoder.value(); }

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
  const bool continues = draft.encoder.has_value();
  const ShortTexts shortTexts = startWords(draft, texts, reader, targets, continues);
  if (continues) return targets;

  draft.hasParser ? learnPhrases(draft, shortTexts, reader, targets, recipe) : draft.dropPhrases();
  flagOpenWords(draft, reader.vocabulary(), [&](const std::string& open) -> std::optional<Vector> {
    const auto found = shortTexts.find(open);
    if (found == shortTexts.end()) return std::nullopt;
    return targets.vectors.col(found->second).cast<float>();
  });
  std::vector<std::string> keys =
      chooseKeys(texts, inputs.examples, DraftReader(draft, inputs.analyzer), recipe);
  const Index count = std::ssize(keys);
  Random random(recipe.seed);
  draft.encoder = {std::move(keys),
                   Matrix::Zero(draft.wordVectors.rows(), count),
                   Vector::Zero(count),
                   {},
                   EncoderWeights::start(recipe.encoder, random)};
  return targets;
}

Lessons readLessons(const Draft& draft, const DistilInputs& inputs, Lessons::Targets targets,
                    const ContrastTexts& made) {
  const DraftReader reader(draft, inputs.analyzer);
  const OwnedRowReader rows(encoderOf(draft).keys, reader.vocabulary());
  Lessons lessons;
  lessons.targets = std::move(targets);
  const auto append = [&](std::span<const std::string> texts) {
    const uint32_t first = lessons.texts();
    const auto toRows = [&](size_t, const std::vector<Terms>& run) {
      Lessons part;
      for (const Terms& terms : run) {
        rows->read(terms, part.input);
        part.bounds.push_back(part.input.size());
      }
      return part;
    };
    reader.readRuns(texts, toRows, [&](const Lessons& part) {
      for (const uint32_t end : std::span(part.bounds).subspan(1))
        lessons.bounds.push_back(lessons.input.size() + end);
      lessons.input.append(part.input);
    });
    return first;
  };
  append(inputs.teachers.texts);
  for (uint32_t text = append(inputs.examples); text < lessons.texts(); text += 2)
    lessons.pairs.push_back({text, text + 1});
  const uint32_t first = append(made.texts);
  for (Contrast contrast : made.contrasts) {
    for (uint32_t* text : contrast.texts()) *text += first;
    lessons.contrasts.push_back(contrast);
  }
  return lessons;
}

void keepTrained(const EncoderTrainer& trainer, Draft& draft) {
  const RowTable& rows = trainer.rows;
  const Index keys = rows.vectors.cols() - rows.words;
  draft.wordVectors = rows.vectors.leftCols(rows.words);
  draft.scales = trainer.rounding.wordScales;
  for (Index id = 0; Word& word : draft.lexis.words) word.encoderWeight = rows.weights[id++];
  draft.encoder = {std::move(encoderOf(draft).keys), rows.vectors.rightCols(keys), rows.weights.tail(keys),
                   trainer.rounding.keyScales, trainer.weights};
}

void train(EncoderTrainer& trainer, const Path& checkpoint) {
  constexpr std::string_view kState = "state";
  if (std::filesystem::exists(checkpoint)) {
    trainer.read(OwnedContainer::load(checkpoint, UINT64_MAX)->open(kState));
    fmt::print(stderr, "  going on from {:.0f}%\n", 100 * trainer.progress());
  }
  Progress progress("training the encoder");
  for (Stopwatch sinceSaved; !trainer.isDone();) {
    trainer.step([](size_t count, const auto& work) { tbb::parallel_for(size_t{0}, count, work); });
    progress.update(trainer.progress());
    if (sinceSaved.seconds() < kSecondsBetweenCheckpoints && !trainer.isDone()) continue;
    const EncoderTrainer::Tally tally = trainer.takeTally();
    fmt::print(
        stderr,
        "  {:.0f}%: cosine with the targets {:.4f}, contrast loss {:.4f}, pair loss {:.4f}, {:.0f} terms/s\n",
        100 * trainer.progress(), 1 - tally.losses[0], tally.losses[1], tally.losses[2],
        static_cast<double>(tally.terms) / sinceSaved.seconds());
    ContainerWriter out;
    out.begin(kState);
    trainer.write(out);
    writeFile(checkpoint, out.finish());
    sinceSaved = {};
  }
}

}  // namespace

Layout distil(Draft& draft, const DistilInputs& inputs, const PackSettings& settings, WorkFolder& work) {
  const Recipe& recipe = inputs.recipe;
  const bool fresh = !draft.encoder;
  ContrastTexts contrasts;
  if (recipe.encoder.contrastShare > 0) {
    const OwnedContainer made = work.result(
        "contrasts", fmt::format("{} {}", inputs.textKey, recipe.text({"seed", "encoder.contrast_gap"})),
        [&](ContainerWriter& out) {
          makeContrasts(inputs.teachers.texts, inputs.examples, {inputs.analyzer, inputs.wordNet}, recipe)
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
    lessons = readLessons(draft, inputs, std::move(targets.vectors), contrasts);
    rows = draft.encoderRows();
    if (!fresh) return;
    startKeys(rows, lessons);
    addSignatures(lessons, rows, {recipe.encoder.lettersInTarget, recipe.encoder.digitsInTarget});
  });
  const EncoderDraft& encoder = encoderOf(draft);
  EncoderTrainingSettings training = recipe.encoder;
  for (float* rate : {&training.rate, &training.rowRate}) *rate *= fresh ? 1 : kRateOfFurtherTraining;
  EncoderTrainer trainer(lessons, encoder.weights, std::move(rows),
                         {layout.words, layout.keys, draft.scales, encoder.keyScales}, training, recipe.seed,
                         threadCount());
  const std::string key =
      fmt::format("{} {} {} {}", inputs.key, layout.words, layout.keys,
                  recipe.text({"seed", "parser", "words.", "weights.", "encoder.", "base.fixed"}));
  work.timed("encoder", [&] { train(trainer, work.fileFor("encoder", key)); });
  keepTrained(trainer, draft);
  return layout;
}

}  // namespace kenning
