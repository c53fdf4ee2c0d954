#include "build/adapt.h"

#include "build/choose_phrases.h"
#include "build/parsed_corpus.h"
#include "io/strings.h"

namespace kenning {
namespace {

constexpr size_t kWindow = 8;
constexpr float kLeastCountToFit = 20;
constexpr float kHalfShiftedCount = 15;
constexpr float kFullyFavoured = 12;  // Times as common as in everyday text.
constexpr float kLeastFavoured = 3;

/// For each word and then each phrase, the direction of its contexts' sum, less that of all contexts.
Matrix contextsOf(const BlockFile& encoded, const Matrix& weighted, Index phrases) {
  const Index words = weighted.cols();
  Matrix sums = Matrix::Zero(weighted.rows(), words + phrases);
  const auto windowSums = [&](OwnedContainer block) {
    const auto tokens = encodedTokens(block);
    Matrix around = Matrix::Zero(weighted.rows(), std::ssize(tokens));
    for (size_t i = 0; i < tokens.size(); ++i) {
      for (size_t j = i + 1; j < std::min(tokens.size(), i + 1 + kWindow) && !tokens[j].startsParagraph;
           ++j) {
        if (tokens[i].word == kNone || tokens[j].word == kNone || tokens[i].word == tokens[j].word) continue;
        const float nearness = 1 - static_cast<float>(j - i - 1) / kWindow;
        around.col(static_cast<Index>(i)) += nearness * weighted.col(tokens[j].word);
        around.col(static_cast<Index>(j)) += nearness * weighted.col(tokens[i].word);
      }
    }
    return std::pair(std::move(block), std::move(around));
  };
  Vector total = Vector::Zero(weighted.rows());
  forEachBlock(encoded, "reading contexts", windowSums, [&](const auto& result) {
    const auto& [block, around] = result;
    total += around.rowwise().sum();
    for (Index i = 0; const EncodedToken& token : encodedTokens(block)) {
      if (token.word != kNone) sums.col(token.word) += around.col(i);
      if (token.phrase != kNone)
        sums.col(words + token.phrase) += around.col(i) + around.col(i + token.toHead);
      ++i;
    }
  });
  total.normalize();
  sums -= total * (total.transpose() * sums).eval();
  normalizeColumns(sums);
  return sums;
}

/// The base's own phrases, in the new numbers, except those that the corpus has.
void keepBasePhrases(const Draft& base, const std::vector<uint32_t>& newIds, Draft& draft) {
  ankerl::unordered_dense::set<uint64_t> seen;
  std::array<std::vector<ListedPhrase>, 2> learnedAndListed;
  std::vector<Vector> vectors;
  const auto take = [&](const Draft& from, size_t i, const Phrase& phrase) {
    if (phrase.dependent == kNone || phrase.head == kNone || !seen.insert(phrase.key()).second) return;
    const bool learned = i < from.learnedPhrases();
    learnedAndListed[learned ? 0 : 1].push_back(
        {phrase, 0, from.lexis.phrases[i].text, false, from.lexis.phrases[i].demand});
    if (!learned) return;
    vectors.emplace_back(from.phraseVectors.col(static_cast<Index>(i)));
  };
  // In turns, so that a size limit takes from the end of both lists.
  for (size_t i = 0; i < std::max(base.lexis.phrases.size(), draft.lexis.phrases.size()); ++i) {
    if (i < base.lexis.phrases.size()) {
      const Phrase& old = base.lexis.phrases[i].phrase;
      take(base, i, {old.type, newIds[old.dependent], newIds[old.head]});
    }
    if (i < draft.lexis.phrases.size()) take(draft, i, draft.lexis.phrases[i].phrase);
  }
  draft.lexis.phrases = std::move(learnedAndListed[0]);
  draft.lexis.phrases.insert(draft.lexis.phrases.end(), learnedAndListed[1].begin(),
                             learnedAndListed[1].end());
  draft.phraseVectors.resize(draft.wordVectors.rows(), std::ssize(vectors));
  for (Index i = 0; const Vector& vector : vectors) draft.phraseVectors.col(i++) = vector;
}

}  // namespace

Draft adapt(const Draft& base, Lexis lexis, const BlockFile& encoded, const Recipe& recipe) {
  const Index dimensions = base.wordVectors.rows();
  const Index words = std::ssize(lexis.words);
  StringMap<uint32_t> baseIds;
  for (const Word& word : base.lexis.words) baseIds.emplace(word.text, static_cast<uint32_t>(baseIds.size()));

  const auto rarer = std::span(base.lexis.words).subspan(base.lexis.words.size() / 2);
  float weightOfRareWords = 0;
  for (const Word& word : rarer) weightOfRareWords += word.encoderWeight / static_cast<float>(rarer.size());

  Matrix known = Matrix::Zero(dimensions, words);
  Vector shifts = Vector::Ones(words);
  Vector weights(words);
  std::vector<Index> fitted;
  std::vector<uint32_t> newIds(baseIds.size(), kNone);
  for (Index id = 0; id < words; ++id) {
    Word& word = lexis.words[static_cast<size_t>(id)];
    const auto count = static_cast<float>(word.count);
    const float share = count / static_cast<float>(lexis.corpusWords);
    weights[id] = (word.flags & Vocabulary::kFunctionWord) != 0
                      ? 0
                      : recipe.weights.rarity / (recipe.weights.rarity + share);
    const auto old = baseIds.find(word.text);
    word.encoderWeight =
        old == baseIds.end() ? weightOfRareWords : base.lexis.words[old->second].encoderWeight;
    if (old == baseIds.end()) continue;
    newIds[old->second] = static_cast<uint32_t>(id);
    word.weight = base.lexis.words[old->second].weight;
    known.col(id) = base.wordVectors.col(old->second);
    const float favour = std::log(std::max(1.0F, share / shareAtRank(old->second) / kLeastFavoured)) /
                         std::log(kFullyFavoured / kLeastFavoured);
    shifts[id] = weights[id] == 0
                     ? 0
                     : recipe.base.shift * count / (count + kHalfShiftedCount) * std::min(1.0F, favour);
    // A word that may mean something else here would teach the map to give it its old meaning back.
    if (count >= kLeastCountToFit && weights[id] > 0 && favour < 0.3F) fitted.push_back(id);
  }

  Draft draft = base;
  draft.wordVectors = known;
  Matrix inferred;
  // In the second round the new words have vectors, and serve as contexts too.
  for (int round = 0; round < 2; ++round) {
    const Matrix contexts =
        contextsOf(encoded, draft.wordVectors * weights.asDiagonal(), std::ssize(lexis.phrases));
    constexpr float kPullToIdentity = 5;
    const Matrix from = contexts(Eigen::placeholders::all, fitted);
    inferred = contexts +
               fitLinearMap(from, known(Eigen::placeholders::all, fitted) - from, kPullToIdentity) * contexts;
    normalizeColumns(inferred);
    draft.wordVectors =
        known * (1 - shifts.array()).matrix().asDiagonal() + inferred.leftCols(words) * shifts.asDiagonal();
    normalizeColumns(draft.wordVectors);
  }
  for (Index id = 0; id < words; ++id) {
    auto vector = draft.wordVectors.col(id);
    if (vector.isZero(0)) spell(lexis.words[static_cast<size_t>(id)].text, {vector.data(), dimensions});
  }
  draft.lexis = std::move(lexis);
  draft.learnPhrases(inferred.rightCols(inferred.cols() - words));
  keepBasePhrases(base, newIds, draft);
  return draft;
}

}  // namespace kenning
