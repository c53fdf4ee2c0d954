// Gives a draft's encoder its lessons, and takes back what it learns.
#pragma once

#include "distil/draft_reader.h"
#include "stages/pack.h"
#include "train/encoder_training.h"

namespace kenning {

// NOLINTNEXTLINE(bugprone-unchecked-optional-access): only for a draft that has one
auto& encoderOf(auto& draft) { return draft.encoder.value(); }

/// Reads texts as the draft's model will, into rows.
class LessonWriter {
 public:
  /// The draft has an encoder. The analyzer must outlive the writer.
  LessonWriter(const Draft& draft, const Analyzer& analyzer)
      : reader_(draft, analyzer), rows_(encoderOf(draft).keys, reader_.vocabulary()) {}

  /// Returns the first one's number. Those that have targets must come first.
  uint32_t append(std::span<const std::string> texts);

  /// For texts that mean the same, one after another.
  void appendPairs(std::span<const std::string> texts);

  /// The contrasts number the texts from 0.
  void appendContrasts(std::span<const std::string> texts, std::span<const Contrast> contrasts);

  Lessons lessons;

 private:
  DraftReader reader_;
  OwnedRowReader rows_;
};

/// Trains the draft's encoder and `rows`, which are its own to begin with. With a `checkpoint`, it can be
/// resumed.
void trainEncoder(Draft& draft, RowTable rows, const Layout& layout, const Lessons& lessons,
                  const EncoderTrainingSettings& settings, uint32_t seed,
                  const std::optional<Path>& checkpoint = {});

}  // namespace kenning
