#include "build/pack.h"

#include <fmt/format.h>

#include "io/parallel.h"
#include "train/quantize.h"

namespace kenning {
namespace {

constexpr double kTensorShare = 0.14;
constexpr double kLearnedPhraseShare = 0.06;
constexpr double kListedPhraseShare = 0.05;
constexpr double kBytesPerListedPhrase = 12;
constexpr double kBytesPerWordBesideVector = 15;
constexpr double kTypicalBits = 2.9;
constexpr size_t kEverydayWords = 30'000;  // Up to here, one more word is worth more than better bits.
constexpr uint64_t kLeastRoom = 20'000;

ContainerWriter startWithAnalyzer(const Container& analyzerFile) {
  ContainerWriter out;
  for (const Container::Section& section : analyzerFile.sections()) {
    if (std::ranges::find(Analyzer::kSections, section.tag) != Analyzer::kSections.end()) out.copy(section);
  }
  return out;
}

double tensorBytes(const Draft& draft, Index dimensions) {
  double bytes = 0;
  for (const auto& tensor : draft.tensors) {
    if (!tensor) continue;
    TensorWeights cut = tensor->truncated(dimensions);
    for (const Matrix* part : cut.parts()) bytes += static_cast<double>(part->size());
  }
  return bytes;
}

/// Dimensions are in order of strength, so dropping the last ones loses least.
void cutDimensions(Draft& draft, double room) {
  constexpr auto kStep = static_cast<Index>(kWidthMultiple);
  Index dimensions = draft.wordVectors.rows();
  while (dimensions > kStep && tensorBytes(draft, dimensions) > kTensorShare * room)
    dimensions = (dimensions - 1) / kStep * kStep;
  for (Matrix* vectors : {&draft.wordVectors, &draft.phraseVectors})
    *vectors = vectors->topRows(dimensions).eval();
  draft.scales.conservativeResize(dimensions);
  for (auto& tensor : draft.tensors) {
    if (tensor) tensor = tensor->truncated(dimensions);
  }
}

std::vector<bool> requiredWords(const Draft& draft, const Analyzer& analyzer, const PackSettings& settings) {
  std::vector<bool> required(draft.lexis.words.size());
  std::fill_n(required.begin(), std::min(required.size(), std::max<size_t>(1, settings.leadingWords)), true);
  const OwnedVocabulary vocabulary(draft.lexis, analyzer.lemmatizer());
  Analyzer::Workspace workspace;
  Tokens tokens;
  for (const std::string& text : settings.keep) {
    analyzer.tokenizeWords(text, workspace, tokens);
    for (const Token& token : tokens) {
      const uint32_t usual = vocabulary->findForm(token.form);
      if (usual == kNone) continue;
      required[usual] = true;
      for (const Tag tag : {Tag::Noun, Tag::Verb})
        required[vocabulary->findTagged(token.form, vocabulary->lemma(usual), tag)] = true;
    }
  }
  return required;
}

void cutWords(Draft& draft, const std::vector<bool>& required, size_t count) {
  size_t others = count - std::min(count, static_cast<size_t>(std::ranges::count(required, true)));
  std::vector<uint32_t> kept;
  for (uint32_t word = 0; word < required.size(); ++word) {
    if (!required[word] && others == 0) continue;
    others -= required[word] ? 0 : 1;
    kept.push_back(word);
  }
  draft.selectWords(kept);
}

void cutPhrases(Draft& draft, size_t learned, size_t listed) {
  learned = std::min(learned, draft.trusts.size());
  draft.trusts.resize(learned);
  draft.phraseVectors.conservativeResize(Eigen::NoChange, static_cast<Index>(learned));
  auto& phrases = draft.lexis.phrases;
  std::ranges::stable_sort(std::span(phrases).subspan(learned), std::greater(), &ListedPhrase::demand);
  phrases.resize(std::min(phrases.size(), learned + listed));
}

/// Only a rare word that the speller would take for a typo needs listing.
std::vector<std::string> wordsToProtect(std::vector<std::string> rare, const Vocabulary& vocabulary,
                                        const Analyzer& analyzer) {
  const Speller speller(vocabulary, analyzer.lexicon(), {});
  std::ranges::sort(rare);
  rare.erase(std::ranges::unique(rare).begin(), rare.end());
  forEachRun(rare.size(), 256, [&](size_t begin, size_t end) {
    for (std::string& word : std::span(rare).subspan(begin, end - begin)) {
      if (vocabulary.findForm(word) != kNone || !speller.correct(word)) word.clear();
    }
  });
  std::erase(rare, "");
  return rare;
}

void writePhrases(const Draft& draft, const Vocabulary& vocabulary, ContainerWriter& out) {
  std::vector<PhraseType> types;
  std::array<std::vector<uint32_t>, 2> words;
  std::vector<std::string_view> texts;
  for (const ListedPhrase& listed : draft.lexis.phrases) {
    const auto& [type, dependent, head] = listed.phrase;
    types.push_back(type);
    words[0].push_back(dependent);
    words[1].push_back(head);
    const bool plain = listed.text == plainText(type, vocabulary.lemma(dependent), vocabulary.lemma(head));
    texts.push_back(plain ? std::string_view() : listed.text);
  }
  std::vector<uint8_t> trusts;
  trusts.reserve(draft.trusts.size());
  for (const float trust : draft.trusts)
    trusts.push_back(static_cast<uint8_t>(std::lround(trust * UINT8_MAX)));
  out.begin(PhraseList::kSection);
  out.array(types);
  for (const auto& ids : words) IdList::write(ids, vocabulary.size(), out);
  out.strings(texts);
  out.array(trusts);
}

/// Every word gets 2 bits a value, and what is left raises the first ones to 4 and then to 8.
TierSizes tiersFor(size_t rows, size_t bytesAtTwoBits, size_t spareBytes) {
  const size_t upgrades = spareBytes / bytesAtTwoBits;
  const size_t atLeastFour = std::min(rows, upgrades);
  const size_t eight = std::min(rows, (upgrades - atLeastFour) / 2);
  return {eight, atLeastFour - eight, rows - atLeastFour};
}

void writeDense(const Draft& draft, const TierSizes& wordTiers, const TierSizes& phraseTiers,
                ContainerWriter& out) {
  out.begin(DenseSpace::kSection);
  out.number(static_cast<size_t>(draft.wordVectors.rows()));
  out.value(draft.blend);
  writeVectorTable(draft.wordVectors, draft.scales, wordTiers, out);
  writeVectorTable(draft.phraseVectors, draft.scales, phraseTiers, out);
  for (const auto& tensor : draft.tensors) {
    out.number(tensor ? 1 : 0);
    if (tensor) tensor->write(out);
  }
}

/// Every section but the dense one.
ContainerWriter writeText(const Draft& draft, const Container& analyzerFile, const Analyzer& analyzer) {
  ContainerWriter out = startWithAnalyzer(analyzerFile);
  out.begin(Engine::kAboutSection);
  for (const std::string& field : {draft.name, draft.credits, draft.recipe}) out.text(field);
  const OwnedVocabulary vocabulary(draft.lexis, analyzer.lemmatizer());
  out.copy(vocabulary.section());
  out.begin(Speller::kSection);
  out.strings(wordsToProtect(draft.lexis.rareWords, *vocabulary, analyzer));
  writePhrases(draft, *vocabulary, out);
  return out;
}

}  // namespace

uint64_t denseBytes(const Container& model) {
  uint64_t bytes = 0;
  for (const auto& [tag, payload] : model.sections()) {
    if (tag != SparseSpace::kTypedSection && tag != SparseSpace::kWindowSection) bytes += payload.size();
  }
  return bytes;
}

void requireRoom(uint64_t size, const Container& analyzerFile) {
  const uint64_t least = startWithAnalyzer(analyzerFile).finish().size() + kLeastRoom;
  if (size >= least && size <= kMaxModelBytes) return;
  throw Error(
      errors::kInvalidArgument,
      fmt::format("the size must be from {} kB, which the analyzer nearly fills, to 1 GB", least / 1000 + 1));
}

std::string pack(Draft draft, const Container& analyzerFile, const PackSettings& settings) {
  requireRoom(settings.size, analyzerFile);
  const Analyzer analyzer(analyzerFile);
  if (draft.scales.size() == 0) draft.scales = dimensionScales(draft.wordVectors);
  const auto room = static_cast<double>(settings.size - startWithAnalyzer(analyzerFile).finish().size());
  cutDimensions(draft, room);
  const size_t rowBytes = widthFor(static_cast<size_t>(draft.wordVectors.rows())) / 4;  // At 2 bits a value.
  const std::vector<bool> required = requiredWords(draft, analyzer, settings);
  const double wordRoom =
      room * (1 - kLearnedPhraseShare - kListedPhraseShare) - tensorBytes(draft, draft.wordVectors.rows());

  // The estimate of what fits is nearly always right. If not, each try keeps less.
  for (const double share : {1.0, 0.8, 0.5, 0.2, 0.0}) {
    Draft cut = draft;
    const auto countFor = [share](double bytes, double each) {
      return static_cast<size_t>(std::max(0.0, share * bytes / each));
    };
    const auto wordsAt = [&](double bits) {
      return countFor(wordRoom, static_cast<double>(rowBytes) * bits / 2 + kBytesPerWordBesideVector);
    };
    cutWords(cut, required, std::max(wordsAt(kTypicalBits), std::min(kEverydayWords, wordsAt(2.15))));
    cutPhrases(cut,
               countFor(kLearnedPhraseShare * room, static_cast<double>(rowBytes) + kBytesPerListedPhrase),
               countFor(kListedPhraseShare * room, kBytesPerListedPhrase));
    ContainerWriter out = writeText(cut, analyzerFile, analyzer);
    ContainerWriter withoutVectors = out;
    writeDense(cut, {}, {}, withoutVectors);
    const size_t words = cut.lexis.words.size();
    const size_t least = withoutVectors.finish().size() + (words + cut.trusts.size()) * rowBytes;
    if (least > settings.size) continue;
    const size_t spare = settings.size - least;
    writeDense(cut, tiersFor(words, rowBytes, spare),
               tiersFor(cut.trusts.size(), rowBytes, spare - std::min(spare, 3 * words * rowBytes)), out);
    for (const Container::Section& section : settings.extraSections) out.copy(section);
    return out.finish();
  }
  throw Error(
      errors::kLimitExceeded,
      fmt::format("the tensors and the words that must be kept do not fit in {} bytes. Raise the size",
                  settings.size));
}

}  // namespace kenning
