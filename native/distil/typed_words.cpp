#include "distil/typed_words.h"

#include "distil/draft_reader.h"
#include "stages/word_flags.h"

namespace kenning {
namespace {

/// A form is a typo if its correction, times the odds of the slip, is this many times as common.
constexpr float kTypoRatio = 30;

/// A list of words in use holds common misspellings, but its short entries are mostly names and
/// abbreviations.
constexpr size_t kShortestListedTypo = 6;

/// Credited to a name that was seen only a few times, so that just the commonest typos outweigh it.
constexpr float kShareOfRareName = 5e-7F;

/// Only so many of the words, the commonest, serve as corrections when typos are sought among the rest.
constexpr size_t kTrustedWords = 15'000;

// The cosines that a closed word must reach: with its open form's own vector, or else with its parts' sum.
constexpr float kLeastWithOpenForm = 0.7F;
constexpr float kLeastWithParts = 0.55F;
constexpr float kLeastWithVerb = 0.45F;

/// The only function words that end a compound. "edit or" is not "editor".
constexpr std::array<std::string_view, 7> kParticles = {"up", "down", "in", "out", "on", "off", "over"};

class TypoTest {
 public:
  TypoTest(const Draft& draft, const TypedWordSources& sources, const StringSet& listed)
      : wordNet_(sources.wordNet),
        listed_(listed),
        reader_(trustedPart(draft), sources.analyzer),
        words_(draft.lexis.words) {}

  [[nodiscard]] bool isTypo(const std::string& form, float share) const {
    if (wordNet_ != nullptr && (wordNet_->knows(form) || wordNet_->irregular(WordNet::kVerb).contains(form)))
      return false;
    if (form.size() < kShortestListedTypo && listed_.contains(form)) return false;
    const auto correction = reader_.speller().correct(form);
    return correction && correction->odds * words_[correction->word].share > kTypoRatio * share;
  }

 private:
  static Draft trustedPart(const Draft& draft) {
    Draft part;
    part.hasParser = false;
    part.lexis.words.assign(draft.lexis.words.begin(),
                            draft.lexis.words.begin() +
                                static_cast<ptrdiff_t>(std::min(kTrustedWords, draft.lexis.words.size())));
    return part;
  }

  const WordNet* wordNet_;
  const StringSet& listed_;
  DraftReader reader_;
  std::vector<Word> words_;
};

/// A function word has no plural, so "ups" and "cans" become words of their own.
void separateFromFunctionWords(Lexis& lexis, const StringSet& common) {
  StringSet plurals;
  StringSet words;
  for (const Word& word : lexis.words) {
    words.insert(word.text);
    if ((word.flags & Vocabulary::kFunctionWord) != 0 && common.contains(word.text + 's'))
      plurals.insert(word.text + 's');
  }
  std::erase_if(lexis.forms, [&](const Form& form) {
    return form.text == lexis.words[form.word].text + 's' && plurals.contains(form.text);
  });
  std::erase_if(plurals, [&](const std::string& plural) { return words.contains(plural); });
  for (const std::string& plural : plurals)
    lexis.words.push_back({.text = plural, .flags = Vocabulary::kUnlisted});
}

}  // namespace

void keepTypedWords(Draft& draft, const TypedWordSources& sources, const Recipe& recipe) {
  Lexis& lexis = draft.lexis;
  const StringSet common(sources.commonWords.begin(), sources.commonWords.end());
  const TypoTest test(draft, sources, common);
  const size_t firstPlural = lexis.words.size();
  separateFromFunctionWords(lexis, common);
  const uint32_t fixed = sources.base == nullptr ? 0 : std::min(recipe.base.fixedWords, sources.base->size());
  std::vector<uint32_t> kept(fixed, kNone);
  for (uint32_t id = 0; id < lexis.words.size(); ++id) {
    Word& word = lexis.words[id];
    word.flags |=
        flagsOf(word, true, sources.wordNet, recipe.words) & (Vocabulary::kOffensive | Vocabulary::kName);
    const uint32_t inBase = sources.base == nullptr ? kNone : sources.base->find(word.text);
    if (inBase < fixed) {
      kept[inBase] = id;
      continue;
    }
    const bool plain = std::ranges::all_of(word.text, isSmallLetter);
    const bool namedCode =
        isSmallLetter(word.text[0]) && common.contains(word.text) &&
        std::ranges::all_of(word.text, [](char c) { return isSmallLetter(c) || isDigit(c); });
    const bool mayBeTypo =
        plain && id >= kTrustedWords && id < firstPlural && test.isTypo(word.text, word.share);
    word.mayBeTypo = mayBeTypo || !plain;
    const bool usable = inBase != kNone
                            ? word.count > 0 || draft.hasParser || plain
                            : plain || namedCode || (sources.base == nullptr && !word.isPhrasal());
    if (usable && !mayBeTypo && (draft.hasParser || !word.isPhrasal())) kept.push_back(id);
  }
  // The plurals are common, and must not be the first words that a size limit cuts.
  std::ranges::stable_partition(
      std::span(kept).subspan(std::min(kept.size(), std::max<size_t>(fixed, kTrustedWords))),
      [&](uint32_t id) { return id >= firstPlural; });
  if (std::ranges::count(kept, kNone) > 0)
    throw Error(errors::kInvalidArgument, "words.max leaves out some of base.fixed_words. Raise it");
  std::vector<std::string> others = std::exchange(lexis.rareWords, {});
  draft.selectWords(kept);
  for (size_t rank = 0; rank < sources.commonWords.size(); ++rank) {
    if (!test.isTypo(sources.commonWords[rank], shareAtRank(rank)))
      lexis.rareWords.push_back(sources.commonWords[rank]);
  }
  std::ranges::copy_if(others, std::back_inserter(lexis.rareWords),
                       [&](const std::string& word) { return !test.isTypo(word, kShareOfRareName); });
}

void flagOpenWords(Draft& draft, const Vocabulary& vocabulary,
                   const std::function<std::optional<Vector>(const std::string&)>& vectorOfOpen) {
  const auto meansTheSame = [&](uint32_t word, std::string_view first, std::string_view second) {
    if (isDigit(first.back()) != isDigit(second[0])) return true;
    const uint32_t a = vocabulary.find(first);
    const uint32_t b = vocabulary.find(second);
    const bool particle = std::ranges::count(kParticles, second) > 0;
    if (a == kNone || b == kNone || isDigit(second[0]) || second.size() < (first.size() == 1 ? 4 : 2) ||
        vocabulary.is(a, Vocabulary::kFunctionWord) ||
        (vocabulary.is(b, Vocabulary::kFunctionWord) && !particle)) {
      return false;
    }
    const auto vector = draft.wordVectors.col(word);
    if (const auto open = vectorOfOpen(std::string(keys::ofPair(first, second))))
      return vector.dot(*open) >= kLeastWithOpenForm;
    if (particle) return vector.dot(draft.wordVectors.col(a)) >= kLeastWithVerb;
    return vector.dot((draft.wordVectors.col(a) + draft.wordVectors.col(b)).normalized()) >= kLeastWithParts;
  };
  for (uint32_t word = 0; word < vocabulary.size(); ++word) {
    const std::string_view text = vocabulary.text(word);
    if (!std::ranges::all_of(text, [](char c) { return isSmallLetter(c) || isDigit(c); })) continue;
    for (size_t cut = 1; cut < text.size(); ++cut) {
      if (meansTheSame(word, text.substr(0, cut), text.substr(cut)))
        draft.lexis.words[word].flags |= Vocabulary::kAlsoOpen;
    }
  }
}

}  // namespace kenning
