#include "jobs/agreement.h"

namespace kenning {
namespace {

using Role = Details::Role;
using Part = Details::Part;

/// Texts with more words of their own than this are not the same text.
constexpr size_t kMostUnpaired = 24;
constexpr uint32_t kMostWordsJoined = 6;

/// A word within this rank says little when only one text has it.
constexpr uint32_t kRarestSlightWord = 1000;

/// A shorter or rarer word may end another by chance.
constexpr size_t kShortestAddedWord = 4;
constexpr uint32_t kRarestAddedWord = 8000;

/// Below this cosine the caller wants loose groups, and any plain word may come and go.
constexpr float kLeastCosineThatCounts = 0.48F;

/// These tell only against their opposites. Alone, each says no more than any other adjective.
const std::initializer_list<std::string_view> kVagueChoices = {"big",   "small", "large", "long", "short",
                                                               "early", "late",  "new",   "old",  "good"};

bool isAmong(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::contains(words, word);
}

/// "corp" and "mgr" are short for "corporation" and "manager".
bool shortens(std::string_view brief, std::string_view whole) {
  if (brief.size() + 2 > whole.size() || brief[0] != whole[0]) return false;
  if (whole.starts_with(brief)) return true;
  size_t found = 0;
  for (const char letter : whole) found += found < brief.size() && brief[found] == letter ? 1 : 0;
  return found == brief.size() && std::ranges::none_of(brief.substr(1), isVowel);
}

/// "valid" by "invalid".
bool isNegatedBy(std::string_view word, std::string_view other) {
  return other.ends_with(word) && isAmong(other.substr(0, other.size() - word.size()),
                                          {"un", "in", "im", "il", "ir", "dis", "de", "non", "anti"});
}

/// "syrian" of "syria", and "chinese" of "china".
bool isAdjectiveOf(std::string_view adjective, std::string_view place) {
  return place.size() > 4 && adjective.starts_with(place.substr(0, place.size() - 1)) &&
         isAmong(adjective.substr(place.size() - 1), {"an", "ian", "nian", "ese", "nese", "ish", "ean"});
}

/// Where a part leads: 1 after "to", -1 after "from", and otherwise 0.
int directionOf(std::span<const Part> parts, size_t at) {
  for (; at > 0 && !parts[at].afterPunctuation; --at) {
    const std::string& before = parts[at - 1].key;
    if (isAmong(before, {"to", "into", "from"})) return before == "from" ? -1 : 1;
    if (!isAmong(before, {"the", "a", "my", "your", "our"})) break;
  }
  return 0;
}

}  // namespace

Agreement::Agreement(const Details& a, const Details& b, const Engine& engine)
    : engine_(engine),
      sides_{{{a, std::vector(a.parts.size(), kNone)}, {b, std::vector(b.parts.size(), kNone)}}} {
  pairEqualKeys();
  const auto listUnpaired = [this] {
    for (Side& side : sides_) {
      side.unpaired.clear();
      for (uint32_t part = 0; part < side.size(); ++part) {
        if (side.partners[part] == kNone) side.unpaired.push_back(part);
      }
    }
  };
  listUnpaired();
  if (std::max(sides_[0].unpaired.size(), sides_[1].unpaired.size()) > kMostUnpaired) return;
  pairRespellings(sides_[0], sides_[1]);
  pairRespellings(sides_[1], sides_[0]);
  listUnpaired();
}

/// The first of a key is paired with the first, the second with the second, and so on.
void Agreement::pairEqualKeys() {
  auto& [a, b] = sides_;
  ankerl::unordered_dense::map<std::string_view, uint32_t, WordHash> firstOfKey;
  std::vector<uint32_t> next(b.size());
  for (uint32_t part = b.size(); part-- > 0;)
    next[part] = std::exchange(firstOfKey.try_emplace(b[part].key, kNone).first->second, part);
  for (uint32_t part = 0; part < a.size(); ++part) {
    const auto found = firstOfKey.find(a[part].key);
    if (found == firstOfKey.end() || found->second == kNone) continue;
    // "IT" is not "it".
    if (std::minmax({a[part].role, b[found->second].role}) == std::pair(Role::Small, Role::Code) &&
        !isDigit(a[part].key[0]) && a.details.text.size() != b.details.text.size())
      continue;
    a.partners[part] = found->second;
    b.partners[found->second] = part;
    found->second = next[found->second];
  }
}

/// "Java" is not short for "JavaScript", which adds a word of its own.
bool Agreement::isShortFor(const Part& brief, const Part& whole) const {
  if (!brief.mayBeShortened || whole.isInIdentifier || whole.role == Role::Code ||
      !shortens(brief.form, whole.form))
    return false;
  const std::string_view rest = std::string_view(whole.form).substr(brief.form.size());
  return !whole.form.starts_with(brief.form) || rest.size() < kShortestAddedWord ||
         engine_.vocabulary.find(rest) >= kRarestAddedWord;
}

/// Pairs one of `own` with a run of `other` that it joins, or whose initials it is, or a word that it
/// shortens.
void Agreement::pairRespellings(Side& own, Side& other) const {
  const auto endOfRun = [&](const Part& part, uint32_t first) {
    std::string joined;
    std::string initials;
    for (uint32_t at = first; at < std::min(other.size(), first + kMostWordsJoined); ++at) {
      const bool isSmall = other[at].role == Role::Small;
      if ((other.partners[at] != kNone && !isSmall) || isDigit(other[at].form[0])) break;
      joined += other[at].form;
      initials += other[at].form.substr(0, isSmall ? 0 : 1);
      if (joined == part.form ||
          (part.mayBeShortened && !other[first].isInIdentifier && initials == part.form))
        return at + 1;
    }
    return isShortFor(part, other[first]) ? first + 1 : first;
  };
  for (const uint32_t part : own.unpaired) {
    for (const uint32_t first : other.unpaired) {
      if (own.partners[part] != kNone || other.partners[first] != kNone || isDigit(own[part].key[0]) ||
          own[part].form.empty() || !other[first].form.starts_with(own[part].form[0]))
        continue;
      const uint32_t end = endOfRun(own[part], first);
      if (end == first) continue;
      own.partners[part] = first;
      for (uint32_t at = first; at < end; ++at)
        other.partners[at] = other.partners[at] == kNone ? part : other.partners[at];
      const uint32_t begin = other[first].source.begin;
      own.respellings.push_back({part, other.details.text.substr(begin, other[end - 1].source.end - begin)});
    }
  }
}

std::string Agreement::respelled(size_t side) const {
  const Side& own = sides_[side];
  std::string text;
  uint32_t done = 0;
  for (const auto& [part, other] : own.respellings) {
    if (own[part].source.begin < done) continue;
    text.append(own.details.text.substr(done, own[part].source.begin - done)).append(other);
    done = own[part].source.end;
  }
  return text.append(own.details.text.substr(done));
}

Agreement::Leftover Agreement::leftoverOf(const Side& own, const Side& other, float leastCosine) const {
  const auto otherHas = [&other](const auto& test) {
    return std::ranges::any_of(other.unpaired, [&](uint32_t part) { return test(other[part]); });
  };
  const auto judge = [&](uint32_t at) {
    const Part& part = own[at];
    const auto negates = [](const Part& rival) { return rival.role == Role::Negation; };
    const auto excludes = [&part](const Part& rival) {
      return (part.role == Role::Choice && rival.role == Role::Choice && rival.set == part.set) ||
             isNegatedBy(part.key, rival.key);
    };
    const auto standsIn = [&](const Part& like) {
      return like.word != kNone && engine_.dense.cosineOfWords(part.word, like.word) >= leastCosine;
    };
    const auto restates = [&part](const Part& like) { return like.key == part.key; };
    const auto isDerived = [&part](const Part& like) {
      return isAdjectiveOf(part.key, like.key) || isAdjectiveOf(like.key, part.key);
    };
    if (part.role == Role::Word && std::ranges::any_of(other.details.parts, restates))
      return Leftover::Nothing;
    if ((part.role == Role::Word || part.role == Role::Name) && otherHas(isDerived)) return Leftover::Nothing;
    if (part.role == Role::Small || (part.role == Role::Negation && otherHas(negates)))
      return Leftover::Nothing;
    // "Nelson Mandela" for "Mandela"
    const bool fillsOutName = part.role == Role::Name && at + 1 < own.size() &&
                              own[at + 1].role == Role::Name && own.partners[at + 1] != kNone;
    if (fillsOutName && !otherHas([](const Part& rival) { return rival.role >= Role::Name; }))
      return Leftover::Word;
    if ((part.role != Role::Word && part.role != Role::Choice) || otherHas(excludes))
      return Leftover::Telling;
    if (engine_.vocabulary.is(part.word, Vocabulary::kFunctionWord) || leastCosine < kLeastCosineThatCounts ||
        otherHas(standsIn))
      return Leftover::Nothing;
    if (part.role == Role::Choice)
      return isAmong(part.key, kVagueChoices) ? Leftover::Word : Leftover::Telling;
    return part.word < kRarestSlightWord ? Leftover::CommonWord : Leftover::Word;
  };
  Leftover worst = Leftover::Nothing;
  for (const uint32_t part : own.unpaired) worst = std::max(worst, judge(part));
  return worst;
}

/// Two fillings of one template are no rewording: the word that changes is all that each has to say.
bool Agreement::replacesOneWord() const {
  const auto& [a, b] = sides_;
  return a.unpaired.size() == 1 && a.unpaired == b.unpaired && a[a.unpaired[0]].role != Role::Small &&
         b[a.unpaired[0]].role != Role::Small;
}

/// "from London" against "to London", or "3 cats and 5 dogs" against "5 cats and 3 dogs".
bool Agreement::swapsRoles() const {
  const auto& [a, b] = sides_;
  uint32_t lastNumber = 0;
  for (uint32_t part = 0; part < a.size(); ++part) {
    const uint32_t partner = a.partners[part];
    if (partner == kNone) continue;
    if (directionOf(a.details.parts, part) * directionOf(b.details.parts, partner) < 0) return true;
    const bool keepsNext = part + 1 < a.size() && a.partners[part + 1] == partner + 1;
    if (!isDigit(a[part].key[0])) continue;
    if (std::exchange(lastNumber, partner) > partner && !keepsNext) return true;
  }
  return false;
}

/// "PDF to Word" against "Word to PDF": words on both sides of one word have changed sides.
bool Agreement::swapsSides() const {
  const auto& [a, b] = sides_;
  const auto isRephrased = [](const Side& side) {
    return std::ranges::any_of(
               side.unpaired,
               [&](uint32_t part) { return isAmong(side[part].key, {"by", "of", "in", "for"}); }) ||
           std::ranges::any_of(side.details.parts, &Part::afterPunctuation);
  };
  const bool wordsMayMove = isRephrased(a) || isRephrased(b);
  // Which use of a repeated word went where is not known.
  ankerl::unordered_dense::map<std::string_view, uint32_t, WordHash> uses;
  for (const Side& side : sides_) {
    for (const Part& part : side.details.parts) ++uses[part.key];
  }
  const auto isRepeated = [&](uint32_t part) { return uses[a[part].key] > 2; };
  const auto partnerOfWord = [&](uint32_t part) {
    return a[part].role == Role::Small || isRepeated(part) ? kNone : a.partners[part];
  };
  std::vector<uint32_t> earliestAfter(a.size() + 1, kNone);
  for (uint32_t part = a.size(); part-- > 0;)
    earliestAfter[part] = std::min(earliestAfter[part + 1], partnerOfWord(part));
  uint32_t latestBefore = 0;
  for (uint32_t part = 0; part < a.size(); ++part) {
    const uint32_t partner = a.partners[part];
    const bool orders = isAmong(a[part].key, {"to", "from", "into", "before", "after", "than", "over", "per",
                                              "by", ">", "→"}) ||
                        (a[part].role == Role::Word && !wordsMayMove && !isRepeated(part));
    if (partner != kNone && orders && latestBefore > partner && earliestAfter[part + 1] < partner)
      return true;
    if (partnerOfWord(part) != kNone) latestBefore = std::max(latestBefore, partner);
  }
  return false;
}

bool Agreement::holds(float leastCosine, bool isClose) const {
  const auto& [a, b] = sides_;
  if (std::max(a.unpaired.size(), b.unpaired.size()) > kMostUnpaired) return false;
  // A label may gain a common word, but not have one put in place of another.
  const auto [less, more] = std::minmax({leftoverOf(a, b, leastCosine), leftoverOf(b, a, leastCosine)});
  const bool isReworded = isClose && a.details.isSentence() && b.details.isSentence() && !replacesOneWord();
  const bool wordsAgree =
      isReworded ? more <= Leftover::Word : less == Leftover::Nothing && more <= Leftover::CommonWord;
  return wordsAgree && !swapsRoles() && !swapsSides();
}

}  // namespace kenning
