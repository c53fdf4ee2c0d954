#include "distil/choose_keys.h"

#include "io/strings.h"

namespace kenning {
namespace {

/// A row that is used less than this would learn little.
constexpr float kLeastUses = 6;

/// Words past this rank help to choose the pieces, since they look like the words that are unknown.
constexpr uint32_t kFirstRareWord = 10'000;
constexpr int kPieceRounds = 3;

/// What a use of a row is worth, against a piece's. A piece is all that its word has, and the others only
/// adjust.
constexpr float kWorthOfForm = 0.5F;
constexpr float kWorthOfPair = 0.25F;
constexpr float kWorthOfExample = 4;

using Scores = StringMap<float>;

class KeyCounter {
 public:
  explicit KeyCounter(const Vocabulary& vocabulary)
      : vocabulary_(vocabulary), wordCounts_(vocabulary.size()) {}

  void add(const Terms& terms) {
    float textWeight = 0;
    for (const Term& term : terms) textWeight += term.word == kNone ? 1 : vocabulary_.weight(term.word);
    for (size_t i = 0; i < terms.size(); ++i) {
      const Term& term = terms[i];
      if (term.word == kNone) {
        addUnknown(term);
        continue;
      }
      addWord(term);
      const uint32_t before = i == 0 || term.afterPunctuation ? kNone : terms[i - 1].word;
      if (before == kNone) continue;
      Pair& pair = pairs_[uint64_t{before} << 32U | term.word];
      ++pair.count;
      pair.share += (vocabulary_.weight(before) + vocabulary_.weight(term.word)) / textWeight;
    }
  }

  /// A pair matters if it makes up much of its texts, and occurs more often than chance would have it.
  [[nodiscard]] Scores pairs() const {
    Scores scores;
    for (const auto& [words, pair] : pairs_) {
      const auto first = static_cast<uint32_t>(words >> 32U);
      const auto second = static_cast<uint32_t>(words);
      const float association = std::log(pair.count * total_ / (wordCounts_[first] * wordCounts_[second]));
      if (pair.count >= kLeastUses && association > 0)
        scores[std::string(keys::ofPair(vocabulary_.lemma(first), vocabulary_.lemma(second)))] +=
            kWorthOfPair * pair.share * association;
    }
    return scores;
  }

  /// The endings, and the inflected forms that have only one spelling: "organised" must read as "organized"
  /// does.
  [[nodiscard]] Scores forms() const {
    Scores scores = endings_;
    for (const auto& [inflection, spellings] : spellings_) {
      if (spellings.size() == 1) scores.insert(*spellings.begin());
    }
    return scores;
  }

  Scores classes;  ///< Shapes, capitals and symbols: few, and all kept.
  Scores unknownWords;

 private:
  struct Pair {
    float count = 0;
    float share = 0;
  };

  void addUnknown(const Term& term) {
    if (term.kind == Term::Kind::Number) {
      ++classes[keys::ofShape(term.form)];
    } else if (term.kind == Term::Kind::Symbol || term.form.find_first_of(".+#") != std::string::npos) {
      ++classes[std::string(keys::ofForm(term.form))];
    } else {
      ++unknownWords[term.form];
    }
  }

  void addWord(const Term& term) {
    ++wordCounts_[term.word];
    ++total_;
    const std::string_view lemma = vocabulary_.lemma(term.word);
    if (term.standsOut && vocabulary_.is(term.word, Vocabulary::kFunctionWord))
      ++classes[keys::ofCapitals(term.form)];
    if (term.form == lemma || term.kind == Term::Kind::Number || lemma.ends_with(term.form.back())) return;
    ++endings_[std::string{keys::kEnding, term.form.back()}];
    const std::string_view end =
        std::string_view(term.form).substr(term.form.size() - std::min<size_t>(2, term.form.size()));
    spellings_[std::string(keys::ofPair(lemma, end))][std::string(keys::ofForm(term.form))] +=
        kWorthOfForm * std::sqrt(vocabulary_.weight(term.word));
  }

  const Vocabulary& vocabulary_;
  std::vector<float> wordCounts_;
  float total_ = 0;
  Scores endings_;
  StringMap<Scores> spellings_;  // By lemma and last two letters.
  ankerl::unordered_dense::map<uint64_t, Pair> pairs_;
};

/// Starts from the commonest runs of letters, and keeps those that reading the words really uses.
Scores choosePieces(Scores words, const Vocabulary& vocabulary, size_t count) {
  for (auto& [word, uses] : words) uses = std::sqrt(uses);
  for (uint32_t word = kFirstRareWord; word < vocabulary.size(); ++word)
    words.emplace(vocabulary.lemma(word), 1);
  std::erase_if(words, [](const auto& entry) { return !std::ranges::all_of(entry.first, isSmallLetter); });
  Scores scores;
  for (const auto& [word, uses] : words) {
    for (size_t at = 0; at < word.size(); ++at) {
      for (size_t length = 1; length <= std::min(keys::kLongestPiece, word.size() - at); ++length)
        scores[(at == 0 ? keys::kFirstPiece : keys::kLaterPiece) + word.substr(at, length)] += uses;
    }
  }
  for (int round = kPieceRounds; round >= 0; --round) {
    const std::vector<std::string> pieces = commonest(scores, count << round, kLeastUses);
    const OwnedRowReader reader(pieces, vocabulary);
    scores.clear();
    for (const auto& [word, uses] : words) {
      std::vector<uint32_t> rows;
      reader->addPieces(word, rows);
      for (const uint32_t row : rows) {
        if (row >= vocabulary.size()) scores[pieces[row - vocabulary.size()]] += uses;
      }
    }
    // Single letters are what is left when nothing longer fits.
    for (const std::string& piece : pieces) scores[piece] += piece.size() == 2 ? 10 * kLeastUses : 0;
  }
  return scores;
}

}  // namespace

std::vector<std::string> chooseKeys(std::span<const std::string> texts, std::span<const std::string> examples,
                                    const DraftReader& reader, const Recipe& recipe) {
  KeyCounter counter(reader.vocabulary());
  reader.forEachText(texts, [&](size_t, const Terms& terms) { counter.add(terms); });
  reader.forEachText(examples, [&](size_t, const Terms& terms) {
    if (terms.size() != 1 || terms[0].kind != Term::Kind::Symbol || terms[0].word != kNone) return;
    float& score = counter.classes[std::string(keys::ofForm(terms[0].form))];
    score = std::max(kLeastUses, score + kWorthOfExample);
  });
  Scores chosen{{std::string(keys::kUnknown), HUGE_VALF}, {std::string{keys::kShape}, HUGE_VALF}};
  const auto take = [&chosen](const Scores& scores, size_t most, float least) {
    for (const std::string& key : commonest(scores, most, least)) chosen.emplace(key, scores.at(key));
  };
  take(counter.classes, SIZE_MAX, kLeastUses);
  take(counter.forms(), recipe.encoder.forms, kWorthOfForm * kLeastUses);
  take(counter.pairs(), recipe.encoder.pairs, 0);
  take(choosePieces(std::move(counter.unknownWords), reader.vocabulary(), recipe.encoder.pieces), SIZE_MAX,
       0);
  return commonest(chosen, SIZE_MAX, 0.0F);
}

}  // namespace kenning
