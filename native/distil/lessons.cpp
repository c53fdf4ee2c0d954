#include "distil/lessons.h"

#include <fmt/format.h>

#include "io/progress.h"

namespace kenning {
namespace {

constexpr double kSecondsBetweenCheckpoints = 60;

void train(EncoderTrainer& trainer, const std::optional<Path>& checkpoint) {
  constexpr std::string_view kState = "state";
  if (checkpoint && std::filesystem::exists(*checkpoint)) {
    trainer.read(OwnedContainer::load(*checkpoint, UINT64_MAX)->open(kState));
    fmt::print(stderr, "  going on from {:.0f}%\n", 100 * trainer.progress());
  }
  Progress progress("training the encoder");
  for (Stopwatch sinceSaved; !trainer.isDone();) {
    trainer.step([](size_t count, const auto& work) { tbb::parallel_for(size_t{0}, count, work); });
    progress.update(trainer.progress());
    if (!checkpoint || (sinceSaved.seconds() < kSecondsBetweenCheckpoints && !trainer.isDone())) continue;
    const EncoderTrainer::Tally tally = trainer.takeTally();
    fmt::print(
        stderr,
        "  {:.0f}%: cosine with the targets {:.4f}, contrast loss {:.4f}, pair loss {:.4f}, {:.0f} terms/s\n",
        100 * trainer.progress(), 1 - tally.losses[0], tally.losses[1], tally.losses[2],
        static_cast<double>(tally.terms) / sinceSaved.seconds());
    ContainerWriter out;
    out.begin(kState);
    trainer.write(out);
    writeFile(*checkpoint, out.finish());
    sinceSaved = {};
  }
}

}  // namespace

uint32_t LessonWriter::append(std::span<const std::string> texts) {
  const uint32_t first = lessons.texts();
  const auto toRows = [&](size_t, const std::vector<Terms>& run) {
    Lessons part;
    for (const Terms& terms : run) {
      rows_->read(terms, part.input);
      part.bounds.push_back(part.input.size());
    }
    return part;
  };
  reader_.readRuns(texts, toRows, [&](const Lessons& part) {
    for (const uint32_t end : std::span(part.bounds).subspan(1))
      lessons.bounds.push_back(lessons.input.size() + end);
    lessons.input.append(part.input);
  });
  return first;
}

void LessonWriter::appendPairs(std::span<const std::string> texts) {
  for (uint32_t text = append(texts); text < lessons.texts(); text += 2)
    lessons.pairs.push_back({text, text + 1});
}

void LessonWriter::appendContrasts(std::span<const std::string> texts, std::span<const Contrast> contrasts) {
  const uint32_t first = append(texts);
  for (Contrast contrast : contrasts) {
    for (uint32_t* text : contrast.texts()) *text += first;
    lessons.contrasts.push_back(contrast);
  }
}

void trainEncoder(Draft& draft, RowTable rows, const Layout& layout, const Lessons& lessons,
                  const EncoderTrainingSettings& settings, uint32_t seed,
                  const std::optional<Path>& checkpoint) {
  EncoderDraft& encoder = encoderOf(draft);
  EncoderTrainer trainer(lessons, encoder.weights, std::move(rows),
                         {layout.words, layout.keys, draft.scales, encoder.keyScales}, settings, seed,
                         threadCount());
  train(trainer, checkpoint);
  const RowTable& trained = trainer.rows;
  const Index keys = trained.vectors.cols() - trained.words;
  draft.wordVectors = trained.vectors.leftCols(trained.words);
  draft.scales = trainer.rounding.wordScales;
  for (Index id = 0; Word& word : draft.lexis.words) word.encoderWeight = trained.weights[id++];
  encoder = {std::move(encoder.keys), trained.vectors.rightCols(keys), trained.weights.tail(keys),
             trainer.rounding.keyScales, trainer.weights};
}

}  // namespace kenning
