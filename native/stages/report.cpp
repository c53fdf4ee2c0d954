#include "stages/report.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ranges>

#include "io/progress.h"

namespace kenning {
namespace {

std::string coverageReport(const Lexis& lexis, const Engine& model) {
  uint64_t covered = 0;
  for (const Word& word : lexis.words) {
    if (!word.isPhrasal() && model.vocabulary.find(word.text) != kNone) covered += word.count;
  }
  std::string report = fmt::format("Coverage\n  {} words in the model", model.vocabulary.size());
  if (lexis.corpusWords > 0) {
    report += fmt::format(" cover {:.1f}% of the corpus's {}",
                          100.0 * static_cast<double>(covered) / static_cast<double>(lexis.corpusWords),
                          lexis.corpusWords);
  }
  for (const auto& [what, count] : lexis.skipped) report += fmt::format("\n  skipped {}: {}", what, count);
  return report + "\n";
}

std::string phraseReport(const Lexis& lexis, const TrainedTensors& tensors, const Engine& model) {
  std::string report = "Phrases             found    kept   held-out cosine (sum)   mean 1/rank (sum)\n";
  for (size_t type = 0; type < kPhraseTypeCount; ++type) {
    const auto isOfType = [type](const Phrase& phrase) { return static_cast<size_t>(phrase.type) == type; };
    const auto kept = std::ranges::count_if(std::views::iota(0U, model.phrases.size()),
                                            [&](uint32_t i) { return isOfType(model.phrases[i]); });
    const auto& [weights, fit, sum] = tensors[type];
    report += fmt::format("  {:<16}{:>7}{:>8}   ", kPhraseShapes[type].name,
                          std::ranges::count_if(lexis.phrases, isOfType, &ListedPhrase::phrase), kept);
    report += weights
                  ? fmt::format("{:.3f} ({:.3f})           {:.3f} ({:.3f})\n", fit.cosine, sum.cosine,
                                fit.reciprocalRank, sum.reciprocalRank)
                  : (model.dense.tensors[type] ? "has a tensor\n" : "too few for a tensor: uses the sum\n");
  }
  return report;
}

/// All of them, since they are what a published model shows of its corpus.
std::string newWordReport(const Engine& base, const Engine& model) {
  std::vector<std::string_view> words;
  for (uint32_t word = 0; word < model.vocabulary.size(); ++word) {
    if (base.vocabulary.find(model.vocabulary.text(word)) == kNone)
      words.push_back(model.vocabulary.text(word));
  }
  StringSet old;
  for (uint32_t phrase = 0; phrase < base.phrases.size(); ++phrase) old.insert(base.phrases.text(phrase));
  std::vector<std::string> phrases;
  for (uint32_t phrase = 0; phrase < model.phrases.size(); ++phrase) {
    if (!old.contains(model.phrases.text(phrase))) phrases.push_back(model.phrases.text(phrase));
  }
  return fmt::format("New, and readable by anyone who has the model\n  {} words: {}\n  {} phrases: {}\n",
                     words.size(), fmt::join(words, ", "), phrases.size(), fmt::join(phrases, ", "));
}

std::string outcomeReport(std::span<const Outcome> outcomes) {
  std::string report = outcomes.empty() ? "" : "Before and after\n";
  for (const auto& [step, trial, before, after, isKept] : outcomes)
    report += fmt::format("  {}: {:.3f} to {:.3f}{}\n    by {}\n", step, before, after,
                          isKept ? "" : ", so left out", trial);
  return report;
}

/// The corpus's commoner nouns and phrases, so that a reader who knows it can judge them.
std::string neighborReport(const Lexis& lexis, const Engine& model) {
  std::vector<const Word*> nouns;
  for (const Word& word : lexis.words) {
    if ((word.flags & ~Vocabulary::kName) == 0 && (word.tag == Tag::Noun || lexis.corpusWords == 0))
      nouns.push_back(&word);
  }
  std::ranges::stable_sort(nouns, std::greater(), &Word::count);
  std::vector<std::string> samples;
  for (const size_t rank : {2, 30, 300}) {
    if (rank < nouns.size()) samples.push_back(nouns[rank]->text);
    if (rank < lexis.phrases.size()) samples.push_back(lexis.phrases[rank].text);
  }
  std::string report = "Neighbours\n";
  for (const std::string& sample : samples) {
    const std::vector<Neighbor> nearest =
        findNeighbors(model, sample, 5, model.resolve({}), NeighborKind::Both);
    report +=
        fmt::format("  {}: {}\n", sample, fmt::join(std::views::transform(nearest, &Neighbor::text), ", "));
  }
  return report;
}

}  // namespace

std::string sizeReport(const Engine& model) {
  std::string report = fmt::format("Size: {} bytes\n", model.bytes.size());
  for (const auto& [tag, payload] : model.file.sections())
    report += fmt::format("  {:<8}{:>9.1f} kB\n", tag, static_cast<double>(payload.size()) / 1000);
  std::map<size_t, size_t, std::greater<>> wordsByBits;
  for (size_t word = 0; word < model.vocabulary.size(); ++word)
    ++wordsByBits[model.dense.wordVectors.bitsOf(word)];
  report += fmt::format("  {} dimensions", model.dense.dimensions);
  for (const auto& [bits, words] : wordsByBits) report += fmt::format(", {} words at {} bits", words, bits);
  return report + fmt::format(", {} phrase vectors\n", model.phrases.learned());
}

std::string buildReport(Stages& stages, const BuiltModel& built) {
  const Engine model(built.bytes);
  const Lexis& lexis = stages.lexis();
  std::string report = coverageReport(lexis, model);
  report += stages.base() != nullptr ? newWordReport(*stages.base(), model)
                                     : phraseReport(lexis, built.tensors, model);
  report += outcomeReport(built.outcomes) + neighborReport(lexis, model) + sizeReport(model) + "Time\n";
  for (const auto& [name, seconds, reused] : stages.work().times)
    report += fmt::format("  {:<16}{}\n", name, reused ? "reused" : formatDuration(seconds));
  return report;
}

std::string lossReport(const Engine& original, const Engine& packed) {
  std::vector<std::string_view> lost;
  for (uint32_t word = 0; word < original.vocabulary.size(); ++word) {
    if (packed.vocabulary.find(original.vocabulary.text(word)) == kNone)
      lost.push_back(original.vocabulary.text(word));
  }
  std::string report = fmt::format("Lost\n  {} of {} words", lost.size(), original.vocabulary.size());
  if (!lost.empty())
    report += fmt::format(", the commonest being: {}", fmt::join(std::views::take(lost, 8), ", "));
  report += fmt::format("\n  {} of {} phrases, and {} of {} phrase vectors\n  {} of {} dimensions\n",
                        original.phrases.size() - packed.phrases.size(), original.phrases.size(),
                        original.phrases.learned() - packed.phrases.learned(), original.phrases.learned(),
                        original.dense.dimensions - packed.dense.dimensions, original.dense.dimensions);
  if (original.info().methods != packed.info().methods)
    report += "  the sparse spaces, and with them their methods\n";
  return report;
}

}  // namespace kenning
