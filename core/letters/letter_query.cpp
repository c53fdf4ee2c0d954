#include "letters/letter_query.h"

namespace kenning {
namespace {

constexpr size_t kMostPlainSlots = 48;
constexpr size_t kShortestQuotation = 4;

/// A word within this rank is meant as it is typed: "horse" is no slip for "house".
constexpr uint32_t kRarestSureWord = 20'000;

/// How much a beginning counts where the typing has gone on to another word, or is finished.
constexpr float kWeightOfInnerPrefix = 0.9F;
constexpr float kWeightOfKnownInnerPrefix = 0.8F;
constexpr size_t kShortestFinishedPrefix = 3;

constexpr float kLikenessOfCorrection = 0.8F;
constexpr float kLikenessOfRespacing = 0.95F;

/// How much a word counts that is elsewhere in the row's record.
constexpr float kWeightOfRecord = 0.6F;

/// A long row that holds the query still scores 0.6: the fourth root of this.
constexpr float kLeastFocus = 0.13F;

/// Of what other words take from the focus, the query's own order wins back up to this much.
constexpr float kWorthOfOrder = 0.8F;
constexpr float kPairsOfLikelyChance = 1;

/// A word is highlighted if it weighs this much against the heaviest match, or is next to one that does.
constexpr float kLeastWeightToHighlight = 0.2F;

float scoreOf(float cover, float coverOfRecord, float focus) {
  cover += kWeightOfRecord * std::max(0.0F, coverOfRecord - cover);
  return std::min(1.0F, cover * std::sqrt(cover * std::sqrt(std::lerp(kLeastFocus, 1.0F, focus))));
}

}  // namespace

void LetterQuery::addLike(uint32_t word, uint32_t slot, float likeness) {
  if (index_.liveHoldersOf(word) == 0) return;
  likes_.push_back({word, slot, likeness, lastLikeOf_[word]});
  lastLikeOf_[word] = static_cast<uint32_t>(likes_.size() - 1);
}

void LetterQuery::findLikes(Slot& slot, std::string_view form, bool isLast, Typing typing) {
  const Dictionary& dictionary = index_.dictionary();
  const Engine& engine = index_.engine();
  const bool isSure = slot.lemma < kRarestSureWord;
  const bool isSmall = engine.vocabulary.is(slot.lemma, Vocabulary::kFunctionWord) ||
                       form.size() < (typing == Typing::Unfinished ? 2 : kShortestFinishedPrefix) ||
                       isDigit(form.back());
  const float innerWeight = isSmall ? 0 : (isSure ? kWeightOfKnownInnerPrefix : kWeightOfInnerPrefix);
  const float prefixWeight = isLast && typing == Typing::Unfinished ? 1 : innerWeight;
  found_.assign(1, {dictionary.find(form), 1});
  if (prefixWeight > 0 || !isDigit(form.back()))
    dictionary.findRelatives(form, slot.lemma, prefixWeight, found_);
  std::erase_if(found_, [this](const Scored& like) { return index_.liveHoldersOf(like.id) == 0; });
  slot.found = std::ranges::any_of(found_, [&](const Scored& like) {
    return like.score == 1 || (slot.lemma != kNone && dictionary.lemma(like.id) == slot.lemma);
  });
  if (slot.found || isSure) return;
  // What begins a word is taken for that word, and not for a slip or a relative of another.
  const auto isBegun = [&](const Scored& like) { return dictionary[like.id].starts_with(form); };
  if (typing == Typing::Unfinished && std::ranges::any_of(found_, isBegun)) {
    std::erase_if(found_, std::not_fn(isBegun));
    return;
  }
  dictionary.findSlips(form, typing == Typing::Unfinished && slot.lemma == kNone, found_);
  if (const auto correction = slot.lemma == kNone ? engine.speller.correct(form) : std::nullopt)
    found_.push_back({dictionary.find(correction->text), kLikenessOfCorrection});
}

/// "node js" and "node.js" are both filled by "nodejs".
void LetterQuery::addJoinedLikes(uint32_t slot, Typing typing) {
  const Dictionary& dictionary = index_.dictionary();
  const auto formOf = [this](uint32_t plain) -> const std::string& {
    return typed_.words[slots_[plain].typed].form;
  };
  const auto addJoined = [&](const std::string& form, bool isLast) {
    found_.assign(1, {dictionary.find(form), 1});
    if (isLast && typing == Typing::Unfinished) dictionary.findRelatives(form, kNone, 1, found_);
    for (const auto [word, likeness] : found_) {
      if (word != kNone && dictionary[word].starts_with(form))
        addLike(word, slot, kLikenessOfRespacing * likeness);
    }
  };
  for (uint32_t first = std::max(slot, 1U) - 1; first <= slot && first + 1 < plainSlots_; ++first) {
    if (!isDigit(formOf(first).back()) || !isDigit(formOf(first + 1)[0]))
      addJoined(formOf(first) + formOf(first + 1), first + 2 == plainSlots_);
  }
  const TypedWord& own = typed_.words[slots_[slot].typed];
  for (const Slot& joined : std::span(slots_).subspan(plainSlots_)) {
    const TypedWord& word = typed_.words[joined.typed];
    if (word.parts > 2 && word.begin <= own.begin && own.end <= word.end)
      addJoined(word.form, word.end == typed_.words.back().end);
  }
}

void LetterQuery::weighSlots() {
  std::array<float, kMostSlots> best{};
  for (const Like& like : likes_) {
    best[like.slot] = std::max(best[like.slot], like.likeness);
    slots_[like.slot].holders += like.likeness * static_cast<float>(index_.liveHoldersOf(like.word));
  }
  float total = 0;
  literalShare_ = 0;
  for (size_t i = 0; Slot& slot : slots_) {
    const bool joined = i >= plainSlots_;
    const float likeness = best[i++];
    slot.holders /= likeness > 0 ? likeness : 1;
    // A joined word that no row has is only a way of writing its parts.
    slot.weight = joined && likeness == 0 ? 0 : index_.weightOf(slot.holders, slot.lemma);
    total += slot.weight;
    if (slot.found && slot.lemma == kNone) literalShare_ += slot.weight;
  }
  for (Slot& slot : slots_) slot.weight /= total;
  literalShare_ /= slots_.empty() ? 1 : total;
}

void LetterQuery::read(std::string_view text, Typing typing) {
  for (const Like& like : likes_) lastLikeOf_[like.word] = kNone;
  likes_.clear();
  slots_.clear();
  typed_.read(text, index_.engine().analyzer.folding());
  const auto addSlots = [this](bool joined, size_t words, size_t most) {
    for (uint32_t at = 0; at < words && slots_.size() < most; ++at) {
      if ((typed_.words[at].parts > 0) == joined)
        slots_.push_back({at, index_.dictionary().lemmaOf(typed_.words[at].form)});
    }
  };
  addSlots(false, typed_.words.size(), kMostPlainSlots);
  plainSlots_ = static_cast<uint32_t>(slots_.size());
  const std::string_view folded = typed_.folded.text;
  isQuotation_ = plainSlots_ >= kShortestQuotation || (plainSlots_ > 1 && folded.starts_with('"'));
  addSlots(true, plainSlots_ == kMostPlainSlots ? slots_.back().typed : typed_.words.size(), kMostSlots);
  for (uint32_t slot = 0; slot < slots_.size(); ++slot) {
    const TypedWord& word = typed_.words[slots_[slot].typed];
    findLikes(slots_[slot], word.form, word.end == typed_.words.back().end, typing);
    for (const auto [like, likeness] : found_) addLike(like, slot, likeness);
    if (slot < plainSlots_) addJoinedLikes(slot, typing);
  }
  weighSlots();
}

float LetterQuery::score(uint32_t row, float coverOfRecord) const {
  std::array<float, kMostSlots> best;
  std::fill_n(best.begin(), slots_.size(), 0);
  float matched = 0;
  float total = 0;
  uint64_t before = 0;   // The slots that the last word fills,
  uint64_t inOrder = 0;  // and those that have followed the slot before them.
  for (const LetterIndex::Use use : index_.wordsOf(row)) {
    float likeness = 0;
    uint64_t filled = 0;
    forEachLike(use.word, [&](const Like& like) {
      best[like.slot] = std::max(best[like.slot], like.likeness);
      likeness = std::max(likeness, like.likeness);
      filled |= uint64_t{1} << like.slot;
    });
    // A joined word that does not match is judged by its parts alone.
    const float weight = use.parts > 0 && filled == 0 ? 0 : index_.weightOf(use.word);
    matched += likeness * weight;
    total += weight;
    if (use.parts == 0) inOrder |= std::exchange(before, filled) << 1U & filled;
  }
  if (matched == 0) return 0;
  float cover = 0;
  for (size_t slot = 0; slot < slots_.size(); ++slot) cover += slots_[slot].weight * best[slot];
  const auto pairs = static_cast<float>(std::popcount(inOrder & ((uint64_t{1} << plainSlots_) - 1)));
  const float order = pairs / (static_cast<float>(plainSlots_) - 1 + kPairsOfLikelyChance);
  return scoreOf(cover, coverOfRecord, std::lerp(matched / total, 1.0F, kWorthOfOrder * order * order));
}

bool LetterQuery::isQuotedIn(uint32_t row) const {
  uint64_t reached = 0;  // The slots at which the query's beginning ends with the last word.
  return isQuotation_ && std::ranges::any_of(index_.wordsOf(row), [&](LetterIndex::Use use) {
           uint64_t filled = 0;
           forEachLike(use.word, [&filled](const Like& like) { filled |= uint64_t{1} << like.slot; });
           if (use.parts == 0) reached = (reached << 1U | 1U) & filled;
           return (reached >> (plainSlots_ - 1) & 1U) != 0;
         });
}

float LetterQuery::estimate(uint32_t row, float cover, float coverOfRecord) const {
  const float focus =
      cover * static_cast<float>(slots_.size()) / static_cast<float>(index_.wordsOf(row).size());
  return scoreOf(cover, coverOfRecord, std::min(1.0F, focus));
}

std::vector<uint32_t> LetterQuery::fillersIn(uint32_t row) const {
  std::array<float, kMostSlots> best{};
  std::vector<uint32_t> fillers(slots_.size(), kNone);
  for (const LetterIndex::Use use : index_.wordsOf(row)) {
    forEachLike(use.word, [&](const Like& like) {
      if (like.likeness <= best[like.slot]) return;
      best[like.slot] = like.likeness;
      fillers[like.slot] = like.word;
    });
  }
  return fillers;
}

std::vector<Range> LetterQuery::rangesIn(std::string_view text) const {
  TypedWords typed;
  typed.read(text, index_.engine().analyzer.folding());
  std::vector<float> weights(typed.words.size() + 2);  // With a place before and after.
  for (size_t at = 0; at < typed.words.size(); ++at) {
    forEachLike(index_.dictionary().find(typed.words[at].form), [&](const Like& like) {
      weights[at + 1] = std::max(weights[at + 1], slots_[like.slot].weight);
    });
  }
  const float least = kLeastWeightToHighlight * std::ranges::max(weights);
  std::vector<Range> ranges;
  for (size_t at = 0; at < typed.words.size(); ++at) {
    if (weights[at + 1] == 0 || std::max({weights[at], weights[at + 1], weights[at + 2]}) < least) continue;
    Range range{typed.words[at].begin, typed.words[at].end};
    for (; !ranges.empty() && ranges.back().end >= range.begin; ranges.pop_back())
      range.begin = std::min(range.begin, ranges.back().begin);
    if (range.end > range.begin) ranges.push_back(range);
  }
  return ranges;
}

}  // namespace kenning
