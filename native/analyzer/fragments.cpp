#include "analyzer/fragments.h"

#include <algorithm>

namespace kenning {
namespace {

constexpr size_t kLongestFragment = 10;

/// What ties a phrase to the rest of its sentence, and would not be typed without it.
bool linksOutward(Relation relation) {
  return relation == Relation::Case || relation == Relation::Mark || relation == Relation::Cc ||
         relation == Relation::Punct;
}

bool makesClause(Relation relation) {
  return relation == Relation::Nsubj || relation == Relation::PassiveSubject || relation == Relation::Aux ||
         relation == Relation::Cop || relation == Relation::Expl;
}

bool staysWithHead(Relation relation) {
  return relation == Relation::Case || relation == Relation::Particle || relation == Relation::Fixed ||
         relation == Relation::Flat || relation == Relation::Cc || relation == Relation::Mark ||
         relation == Relation::Det || relation == Relation::Obj;
}

std::vector<uint32_t> randomSubtree(const Tokens& sentence, uint32_t root, Random& random) {
  const bool keepClause = random.chance(0.35F);
  const bool keepArticles = random.chance(0.6F);
  std::vector<uint32_t> kept{root};
  for (size_t next = 0; next < kept.size(); ++next) {
    const uint32_t head = kept[next];
    for (uint32_t i = 0; i < sentence.size(); ++i) {
      if (sentence[i].head != head) continue;
      const Relation relation = sentence[i].relation;
      bool keep = staysWithHead(relation) || random.chance(0.65F);
      if (makesClause(relation)) keep = head != root || keepClause;
      if (relation == Relation::Det) keep = keepArticles;
      if (relation == Relation::Punct)
        keep = sentence[i].form == "-" && i + 1 == head && kept.back() + 1 == i;
      if (head == root && linksOutward(relation) && relation != Relation::Punct) keep = false;
      if (keep) kept.push_back(i);
    }
  }
  std::ranges::sort(kept);
  return kept;
}

}  // namespace

Tokens keepOnly(const Tokens& sentence, std::span<const uint32_t> positions) {
  Tokens fragment;
  for (const uint32_t position : positions) {
    Token& token = fragment.emplace_back(sentence[position]);
    const auto head = std::ranges::find(positions, token.head);
    token.head = head == positions.end() ? kNone : static_cast<uint32_t>(head - positions.begin());
    token.startsSentence = fragment.size() == 1;
  }
  return fragment;
}

std::optional<PhraseType> twoWordTypeAt(const Tokens& sentence, uint32_t dependent) {
  const Token& token = sentence[dependent];
  if (token.head == kNone || token.relation != activeVoice(token.relation)) return std::nullopt;
  const auto type = phraseTypeOf(token.relation, sentence[token.head].tag, token.tag);
  if (!type || type == PhraseType::Prepositional || shapeOf(*type).headFirst != (token.head < dependent))
    return std::nullopt;
  return type;
}

Tokens cutFragment(const Tokens& sentence, uint8_t baseVerbTag, Random& random) {
  const uint32_t at = random.below(sentence.size());
  if (!isContent(sentence[at].tag)) return {};
  std::vector<uint32_t> positions{at};
  if (const auto type = twoWordTypeAt(sentence, at); type && random.chance(0.85F)) {
    // A bare subject and verb is a rarer query than its share of running text.
    if (type == PhraseType::SubjectVerb && random.chance(0.5F)) return {};
    positions = {std::min(at, sentence[at].head), std::max(at, sentence[at].head)};
  } else if (random.chance(0.5F)) {
    positions = randomSubtree(sentence, at, random);
  } else if (random.chance(0.75F)) {
    return {};
  }
  if (positions.size() > kLongestFragment) return {};
  Tokens fragment = keepOnly(sentence, positions);
  if (Token& first = fragment[0]; first.head == kNone && first.tag == Tag::Verb && random.chance(0.6F)) {
    first.form = first.lemma;
    first.fineTag = baseVerbTag;
  }
  return fragment;
}

}  // namespace kenning
