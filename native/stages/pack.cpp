#include "stages/pack.h"

#include <fmt/format.h>

#include "io/parallel.h"
#include "io/strings.h"

namespace kenning {
namespace {

/// How a model spends the room beside its analyzer.
struct Budget {
  double learnedPhrases, listedPhrases, keys;  ///< Shares of the room.
  size_t leastBits;
  double typicalBits;   ///< For a word. Up to `kEverydayWords`, one more word is worth more than better bits,
  double thinnestBits;  ///< down to this.
};
constexpr Budget kPlainBudget{0.06, 0.05, 0, 2, 2.9, 2.15};
constexpr Budget kEncoderBudget{0.015, 0.03, 0.2, 1, 1.7, 1.25};

constexpr double kTensorShare = 0.14;
constexpr double kRareWordShare = 0.08;
constexpr double kBytesPerListedPhrase = 12;
constexpr double kBytesBesideVector = 15;
constexpr size_t kEverydayWords = 30'000;
constexpr uint64_t kLeastRoom = 20'000;

/// The names and recipe count as a multiple of this, so that models which differ only there get the same
/// bits.
constexpr size_t kAboutStep = 2048;

ContainerWriter startWithAnalyzer(const Container& analyzerFile, bool withParser) {
  ContainerWriter out;
  for (const Container::Section& section : analyzerFile.sections()) {
    if (std::ranges::count(Analyzer::kSections, section.tag) > 0 &&
        (withParser || std::ranges::count(Analyzer::kParserSections, section.tag) == 0)) {
      out.copy(section);
    }
  }
  return out;
}

Vector orScalesOf(const Vector& scales, Matrix vectors) {
  if (scales.size() > 0) return scales;
  normalizeColumns(vectors);
  return dimensionScales(vectors);
}

double tensorBytes(const Draft& draft, Index dimensions) {
  double bytes = 0;
  for (const auto& tensor : draft.tensors) {
    if (!tensor) continue;
    TensorWeights cut = tensor->truncated(std::min(dimensions, tensor->dimensions()));
    for (const Matrix* part : cut.parts()) bytes += static_cast<double>(part->size());
  }
  return bytes;
}

/// Dimensions are in order of strength, so dropping the last ones loses least. An encoder needs all of its
/// own, and then only the tensors are cut.
void cutDimensions(Draft& draft, double room) {
  constexpr auto kStep = static_cast<Index>(kWidthMultiple);
  Index dimensions = draft.wordVectors.rows();
  while (dimensions > kStep && tensorBytes(draft, dimensions) > kTensorShare * room)
    dimensions = (dimensions - 1) / kStep * kStep;
  for (auto& tensor : draft.tensors) {
    if (tensor) tensor = tensor->truncated(std::min(dimensions, tensor->dimensions()));
  }
  if (draft.encoder) return;
  draft.scales = orScalesOf(draft.scales, draft.wordVectors).head(dimensions).eval();
  for (Matrix* vectors : {&draft.wordVectors, &draft.phraseVectors})
    *vectors = vectors->topRows(dimensions).eval();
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
  learned = std::min(learned, draft.learnedPhrases());
  draft.phraseVectors.conservativeResize(Eigen::NoChange, static_cast<Index>(learned));
  auto& phrases = draft.lexis.phrases;
  std::ranges::stable_sort(std::span(phrases).subspan(learned), std::greater(), &ListedPhrase::demand);
  phrases.resize(std::min(phrases.size(), learned + listed));
}

void cutKeys(EncoderDraft& encoder, size_t count) {
  encoder.keys.resize(std::min(encoder.keys.size(), count));
  encoder.keyVectors.conservativeResize(Eigen::NoChange, std::ssize(encoder.keys));
  encoder.keyWeights.conservativeResize(std::ssize(encoder.keys));
}

/// Only a rare word that the speller would take for a typo needs listing. The first are kept.
void cutRareWords(Draft& draft, const Analyzer& analyzer, double room) {
  const OwnedVocabulary vocabulary(draft.lexis, analyzer.lemmatizer());
  const Lexicon none;
  const Speller speller(*vocabulary, draft.hasParser ? analyzer.lexicon() : none, {});
  std::vector<std::string> rare =
      StringSet(draft.lexis.rareWords.begin(), draft.lexis.rareWords.end()).extract();
  forEachRun(rare.size(), 256, [&](size_t begin, size_t end) {
    for (std::string& form : std::span(rare).subspan(begin, end - begin)) {
      const uint32_t word = vocabulary->findForm(form);
      if ((word != kNone && !vocabulary->isDoubtful(form, word)) || !speller.correct(form)) form.clear();
    }
  });
  std::erase_if(rare, [&room](const std::string& form) {
    return form.empty() || (room -= static_cast<double>(form.size() + 1)) < 0;
  });
  std::ranges::sort(rare);
  draft.lexis.rareWords = std::move(rare);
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
  out.begin(PhraseList::kSection);
  out.array(types);
  for (const auto& ids : words) IdList::write(ids, vocabulary.size(), out);
  out.strings(texts);
  out.number(draft.learnedPhrases());
}

void writeDense(const Draft& draft, const Layout& layout, ContainerWriter& out) {
  const Vector scales = orScalesOf(draft.scales, draft.wordVectors);
  out.begin(DenseSpace::kSection);
  out.number(static_cast<size_t>(draft.wordVectors.rows()));
  writeVectorTable(draft.wordVectors, scales, layout.words, out);
  writeVectorTable(draft.phraseVectors, scales, layout.phrases, out);
  Index composed = draft.wordVectors.rows();
  for (const auto& tensor : draft.tensors) composed = tensor ? tensor->dimensions() : composed;
  out.number(static_cast<size_t>(composed));
  for (const auto& tensor : draft.tensors) {
    out.number(tensor ? 1 : 0);
    if (tensor) tensor->write(out);
  }
}

template <class Code>
std::vector<Code> inUnitsOf(float unit, const auto& values) {
  std::vector<Code> codes;
  for (const float value : values) {
    codes.push_back(static_cast<Code>(std::clamp<long>(
        std::lround(value / unit), std::numeric_limits<Code>::min(), std::numeric_limits<Code>::max())));
  }
  return codes;
}

void writeEncoder(const EncoderDraft& encoder, const std::vector<Word>& words, const TierSizes& tiers,
                  ContainerWriter& out) {
  std::vector<float> weights;
  for (const Word& word : words) weights.push_back(word.encoderWeight);
  weights.append_range(encoder.keyWeights);
  out.begin(Encoder::kSection);
  out.number(encoder.weights.shape().state);
  out.number(encoder.weights.shape().rank);
  out.strings(encoder.keys);
  writeVectorTable(encoder.keyVectors, orScalesOf(encoder.keyScales, encoder.keyVectors), tiers, out);
  out.array(inUnitsOf<uint8_t>(Encoder::kLengthUnit, encoder.keyVectors.colwise().norm().eval()));
  out.array(inUnitsOf<int8_t>(Encoder::kWeightUnit, weights));
  encoder.weights.write(out);
}

double layerBytes(const Draft& draft) {
  if (!draft.encoder) return 0;
  ContainerWriter out;
  draft.encoder->weights.write(out);
  return static_cast<double>(out.finish().size());
}

/// Shares the bytes among the rows. Empty if they do not fit.
std::optional<Layout> layOut(const Draft& draft, size_t bytes, size_t leastBits) {
  const auto dimensions = static_cast<size_t>(draft.wordVectors.rows());
  const size_t words = draft.lexis.words.size();
  const size_t keys = draft.encoder ? draft.encoder->keys.size() : 0;
  Layout layout;
  layout.phrases = tiersWithin(0, draft.learnedPhrases(), dimensions, 2);
  const size_t least =
      bytesOf(layout.phrases, dimensions) + (words + keys) * widthFor(dimensions) * leastBits / 8;
  if (least > bytes) return std::nullopt;
  // A key is one of several rows in its term, or only adjusts a word, so it gets half of a word's extra bits.
  const size_t keyBytes = keys * widthFor(dimensions) * leastBits / 8 +
                          static_cast<size_t>(uint64_t{bytes - least} * keys / (2 * words + keys));
  layout.keys = tiersWithin(keyBytes, keys, dimensions, leastBits);
  bytes -= bytesOf(layout.keys, dimensions);
  layout.words = tiersWithin(bytes - bytesOf(layout.phrases, dimensions), words, dimensions, leastBits);
  layout.phrases =
      tiersWithin(bytes - bytesOf(layout.words, dimensions), draft.learnedPhrases(), dimensions, 2);
  return layout;
}

}  // namespace

bool isCountSpace(const Container::Section& section) {
  return section.tag == SparseSpace::kTypedSection || section.tag == SparseSpace::kWindowSection;
}

void requireRoom(uint64_t size, const Container& analyzerFile, bool withParser) {
  const uint64_t least = startWithAnalyzer(analyzerFile, withParser).finish().size() + kLeastRoom;
  if (size >= least && size <= kMaxModelBytes) return;
  throw Error(
      errors::kInvalidArgument,
      fmt::format("the size must be from {} kB, which the analyzer nearly fills, to 1 GB", least / 1000 + 1));
}

std::string writeModel(const Draft& draft, const Layout& layout, const Container& analyzerFile,
                       std::span<const Container::Section> extraSections) {
  ContainerWriter out = startWithAnalyzer(analyzerFile, draft.hasParser);
  out.begin(Engine::kAboutSection);
  for (const std::string& field : {draft.name, draft.credits, draft.recipe}) out.text(field);
  const Lemmatizer lemmatizer(analyzerFile);
  const OwnedVocabulary vocabulary(draft.lexis, lemmatizer);
  out.copy(vocabulary.section());
  out.begin(Speller::kSection);
  out.strings(draft.lexis.rareWords);
  writePhrases(draft, *vocabulary, out);
  writeDense(draft, layout, out);
  if (draft.encoder) writeEncoder(*draft.encoder, draft.lexis.words, layout.keys, out);
  for (const Container::Section& section : extraSections) out.copy(section);
  return out.finish();
}

Layout cutToSize(Draft& draft, const Container& analyzerFile, const PackSettings& settings) {
  requireRoom(settings.size, analyzerFile, draft.hasParser);
  const Analyzer analyzer(analyzerFile);
  const Budget& budget = draft.encoder ? kEncoderBudget : kPlainBudget;
  const auto room =
      static_cast<double>(settings.size - startWithAnalyzer(analyzerFile, draft.hasParser).finish().size());
  cutDimensions(draft, room);
  const auto bytesAt = [&](double bits) {
    return static_cast<double>(widthFor(static_cast<size_t>(draft.wordVectors.rows()))) * bits / 8 +
           kBytesBesideVector;
  };
  const std::vector<bool> required = requiredWords(draft, analyzer, settings);
  const double keyRoom = std::min(
      budget.keys * room, draft.encoder ? bytesAt(1) * static_cast<double>(draft.encoder->keys.size()) : 0);
  const double phraseShare = draft.hasParser ? budget.learnedPhrases + budget.listedPhrases : 0;
  const double wordRoom =
      room * (1 - phraseShare) - keyRoom - tensorBytes(draft, draft.wordVectors.rows()) - layerBytes(draft);

  // The estimate of what fits is nearly always right. If not, each try keeps less.
  for (const double share : {1.0, 0.9, 0.8, 0.5, 0.2, 0.0}) {
    Draft cut = draft;
    const auto countFor = [share](double bytes, double each) {
      return static_cast<size_t>(std::max(0.0, std::round(share * bytes / each)));
    };
    cutWords(cut, required,
             std::max(countFor(wordRoom, bytesAt(budget.typicalBits)),
                      std::min(kEverydayWords, countFor(wordRoom, bytesAt(budget.thinnestBits)))));
    cutPhrases(cut, countFor(budget.learnedPhrases * room, bytesAt(2)),
               countFor(budget.listedPhrases * room, kBytesPerListedPhrase));
    if (cut.encoder) cutKeys(*cut.encoder, countFor(keyRoom, bytesAt(1)));
    cutRareWords(cut, analyzer, share * kRareWordShare * room);

    const std::string withoutRows = writeModel(cut, {}, analyzerFile);
    const auto sections = Container(withoutRows);
    const size_t about =
        std::ranges::find(sections.sections(), Engine::kAboutSection, &Container::Section::tag)
            ->payload.size();
    const size_t taken = withoutRows.size() + kAboutStep - about % kAboutStep;
    const auto layout =
        taken > settings.size ? std::nullopt : layOut(cut, settings.size - taken, budget.leastBits);
    if (!layout) continue;
    draft = std::move(cut);
    return *layout;
  }
  throw Error(errors::kLimitExceeded,
              fmt::format("the layers and the words that must be kept do not fit in {} bytes. Raise the size",
                          settings.size));
}

}  // namespace kenning
