#include "distil/contrast_rules.h"

#include <utf8proc.h>

#include "encoder/rows.h"

namespace kenning {
namespace {

using Span = Sentence::Span;

/// One change counts for less among more words. It counts fully among this many that are not function words.
constexpr float kWordsOfShortText = 3;
constexpr float kMostForOneWord = 1.4F;

// How far each kind of change moves a short text, against a negation.
constexpr float kDistanceOfOpposite = 1.35F;
constexpr float kDistanceOfOrder = 0.9F;
constexpr float kDistanceOfNumber = 0.7F;
constexpr float kDistanceOfEmoji = 0.3F;
constexpr float kDistanceOfUnrelated = 3;

float distanceAmong(uint32_t contentWords) {
  return std::min(kMostForOneWord, kWordsOfShortText / static_cast<float>(std::max(1U, contentWords)));
}

float distanceIn(const Sentence& sentence) { return distanceAmong(sentence.contentWords(sentence.all())); }

bool negates(const Token& token) { return token.lemma == "not" || token.lemma == "never"; }

bool hasNegation(const Sentence& sentence) {
  return std::ranges::any_of(std::views::iota(0U, sentence.size()),
                             [&](uint32_t i) { return negates(sentence[i]); });
}

std::string_view anyOf(std::initializer_list<std::string_view> choices, Random& random) {
  return choices.begin()[random.below(choices.size())];
}

/// "is not dead" is nearer to "is alive" than to "is dead" or "is not alive".
void negatedOpposite(const Sentence& sentence, uint32_t adjective, const RuleContext& context) {
  const Token& token = sentence[adjective];
  if (token.tag != Tag::Adj || token.form != token.lemma || context.opposites.adjectives().empty()) return;
  const uint32_t predicate = token.relation == Relation::Amod ? token.head : adjective;
  const uint32_t copula = sentence.child(predicate, Relation::Cop);
  if (copula > adjective) return;
  // In a question "not" follows the subject.
  const uint32_t subject = sentence.child(predicate, Relation::Nsubj);
  const uint32_t verb = std::min(copula, sentence.child(predicate, Relation::Aux));
  const uint32_t slot = 1 + (subject > verb && subject < adjective ? subject : verb);
  const uint32_t afterSlot = slot + (negates(sentence[slot]) ? 1 : 0);
  if (afterSlot > adjective) return;

  Random& random = context.random;
  const auto& pairs = context.opposites.adjectives();
  Opposites::Pair words{token.lemma, std::string(context.opposites.of(token.lemma, Tag::Adj, random))};
  if (words[1].empty() || random.chance(0.6F)) words = pairs[random.below(pairs.size())];
  if (random.chance(0.5F)) std::swap(words[0], words[1]);
  const bool bare = random.chance(0.1F);
  const bool linked = slot == copula + 1 && random.chance(0.15F);
  const std::string link(anyOf({"look", "seem", "feel", "sound", "get"}, random));
  const std::string affirmed = random.chance(0.7F) ? link + "s" : "does " + link;
  const auto with = [&](bool negated, const std::string& word) {
    if (bare) return spaced({negated ? "not" : "", word});
    if (linked) {
      return sentence.replaced({copula, adjective}, spaced({negated ? "does not " + link : affirmed,
                                                            sentence.words(afterSlot, adjective), word}));
    }
    return sentence.replaced({slot, adjective},
                             spaced({negated ? "not" : "", sentence.words(afterSlot, adjective), word}));
  };
  const bool negated = random.chance(0.5F);
  context.out.push_back({with(negated, words[0]),
                         with(!negated, words[1]),
                         {with(!negated, words[0]), with(negated, words[1])},
                         bare ? kMostForOneWord : distanceIn(sentence)});
}

/// "it works" against "it does not work".
void negation(const Sentence& sentence, uint32_t at, const RuleContext& context) {
  const Token& token = sentence[at];
  std::string other;
  if (negates(token) || (token.lemma == "no" && token.relation == Relation::Det)) {
    const bool afterDo = at > 0 && sentence[at - 1].lemma == "do" && context.random.chance(0.7F);
    other = sentence.replaced({afterDo ? at - 1 : at, at}, "");
  } else if (token.tag == Tag::Verb && token.head == kNone && !hasNegation(sentence) &&
             context.random.chance(0.2F)) {
    const uint32_t helper = sentence.child(at, Relation::Aux);
    const std::string_view tag = sentence.fineTag(at);
    const std::string_view added =
        tag == "VBZ" ? "does not"
                     : (tag == "VBD" ? "did not" : anyOf({"do not", "cannot", "never"}, context.random));
    other = helper < at || tag == "VBG" || tag == "VBN"
                ? sentence.replaced({at, at}, spaced({"not", token.form}))
                : sentence.replaced({at, at}, spaced({added, token.lemma}));
  }
  if (!other.empty())
    context.out.push_back({sentence.words(sentence.all()), "", {other}, distanceIn(sentence)});
}

/// Adds the text against itself with one word changed, and the same for that word with a neighbour alone.
void addChange(const Sentence& sentence, uint32_t at, std::string_view word, Span around, float factor,
               const RuleContext& context) {
  const Span span = context.random.chance(0.5F) ? sentence.all() : around;
  context.out.push_back(
      {sentence.words(span),
       "",
       {spaced({sentence.words(span.first, at), word, sentence.words(at + 1, span.last + 1)})},
       factor * distanceAmong(sentence.contentWords(span))});
}

Span withHead(const Sentence& sentence, uint32_t at) {
  constexpr uint32_t kFarthestHead = 3;
  const uint32_t head = sentence[at].head;
  const bool close = head != kNone && std::max(head, at) - std::min(head, at) <= kFarthestHead;
  return close ? Span{std::min(head, at), std::max(head, at)} : Span{at, at};
}

/// "turn on" against "turn off", and "with" against "without".
void oppositeParticle(const Sentence& sentence, uint32_t at, const RuleContext& context) {
  const Token& token = sentence[at];
  const std::string_view opposite = oppositeSmallWord(token.form);
  if (opposite.empty() || token.tag == Tag::Part) return;
  // As plain prepositions most of these have no opposite ("on Monday"), but after a verb they may be
  // particles.
  const bool preposition = token.relation == Relation::Case && token.head > at && token.head != kNone;
  const bool afterVerb = at > 0 && sentence[at - 1].tag == Tag::Verb;
  float chance = 1;
  if (token.form == "in") chance = 0;
  if (token.form == "with") chance = 0.2F;
  if (token.form == "on") chance = afterVerb ? 0.6F : 0.03F;
  if (token.form == "to" || token.form == "from") chance = afterVerb ? 0.1F : 0.02F;
  if (preposition && !context.random.chance(chance)) return;
  addChange(sentence, at, opposite, withHead(sentence, at), kDistanceOfOpposite, context);
}

/// "turn on the light" is "turn the light on", and not "turn off the light".
void particleAndObject(const Sentence& sentence, uint32_t verb, const RuleContext& context) {
  const uint32_t object = sentence.child(verb, Relation::Obj);
  if (sentence[verb].tag != Tag::Verb || !sentence.isNoun(object)) return;
  const std::string& lemma = sentence[verb].lemma;
  const std::string_view particle = anyOf({"on", "off", "in", "out", "up", "down"}, context.random);
  const std::string_view opposite = oppositeSmallWord(particle);
  const StringSet& known = context.uses.phrasalVerbs;
  if (!known.contains(spaced({lemma, particle})) || !known.contains(spaced({lemma, opposite}))) return;
  const Span thing = sentence.nounPhrase(object);
  const std::string name = sentence.words(thing);
  context.out.push_back({spaced({lemma, particle, name}),
                         spaced({lemma, name, particle}),
                         {spaced({lemma, opposite, name}), spaced({lemma, name, opposite})},
                         kDistanceOfOpposite * distanceAmong(2 + sentence.contentWords(thing))});
}

/// "big house" is nearer to "large home", with which it shares no word, than to "small house".
void rewordedPhrase(const Sentence& sentence, uint32_t at, const RuleContext& context) {
  const Token& token = sentence[at];
  if (token.tag != Tag::Adj || token.head != at + 1 || !sentence.isNoun(at + 1)) return;
  const std::string& noun = sentence[at + 1].lemma;
  const std::string_view opposite = context.opposites.of(token.lemma, Tag::Adj, context.random);
  const std::string_view like = context.opposites.synonymOf(token.lemma, Tag::Adj, context.random);
  const std::string_view otherNoun = context.opposites.synonymOf(noun, Tag::Noun, context.random);
  if (opposite.empty() || like.empty()) return;
  context.out.push_back({spaced({token.lemma, noun}),
                         spaced({like, otherNoun.empty() ? noun : otherNoun}),
                         {spaced({opposite, noun})},
                         kDistanceOfOpposite * kMostForOneWord});
}

/// "hot weather" against "cold weather", and "enable" against "disable".
void oppositeWord(const Sentence& sentence, uint32_t at, const RuleContext& context) {
  const Token& token = sentence[at];
  if (token.tag == Tag::Noun || token.tag == Tag::Propn) return;
  const std::string_view opposite = context.opposites.of(token.lemma, token.tag, context.random);
  if (opposite.empty()) return;
  const uint32_t object = sentence.child(at, Relation::Obj);
  addChange(sentence, at, opposite,
            object > at && object != kNone ? Span{at, object} : withHead(sentence, at), kDistanceOfOpposite,
            context);
}

/// "from A to B" is "to B from A", and not "from B to A".
void route(const Sentence& sentence, uint32_t from, const RuleContext& context) {
  const uint32_t origin = sentence[from].head;
  if (sentence[from].form != "from" || origin < from || origin == kNone) return;
  const Span a{from + 1, sentence.nounPhrase(origin).last};
  const uint32_t to = a.last + 1;
  if (to >= sentence.size() || sentence[to].form != "to" || sentence[to].relation != Relation::Case ||
      sentence[to].head < to || sentence[to].head == kNone) {
    return;
  }
  const Span b{to + 1, sentence.nounPhrase(sentence[to].head).last};
  if (sentence.words(a) == sentence.words(b)) return;
  const Span span = context.random.chance(0.5F)
                        ? sentence.all()
                        : Span{from - std::min(from, context.random.below(3)), b.last};
  const auto between = [&](std::initializer_list<std::string_view> parts) {
    return spaced(
        {sentence.words(span.first, from), spaced(parts), sentence.words(b.last + 1, span.last + 1)});
  };
  // The two ends of a route are its point, however many other words there are.
  context.out.push_back({sentence.words(span),
                         between({"to", sentence.words(b), "from", sentence.words(a)}),
                         {between({"from", sentence.words(b), "to", sentence.words(a)})},
                         std::min(1.0F, distanceAmong(sentence.contentWords(span) -
                                                      std::min(2U, sentence.contentWords(span))))});
}

/// Nouns that are joined by "and" are of one kind, and so make a likely "A to B".
void direction(const Sentence& sentence, uint32_t second, const RuleContext& context) {
  const uint32_t first = sentence[second].head;
  if (sentence[second].relation != Relation::Conj || !sentence.isNoun(second) || !sentence.isNoun(first) ||
      first > second)
    return;
  Random& random = context.random;
  const auto name = [&](uint32_t noun) {
    return sentence.words(random.chance(0.5F) ? sentence.nounPhrase(noun) : Span{noun, noun});
  };
  const std::string a = name(first);
  const std::string b = name(second);
  if (a == b) return;
  if (random.chance(0.2F)) {
    const std::string_view joiner = anyOf({"and", "or"}, random);
    context.out.push_back({spaced({a, joiner, b}), spaced({b, joiner, a}), {}, kDistanceOfEmoji});
    return;
  }
  const std::string_view lead =
      random.chance(0.5F)
          ? ""
          : anyOf({"convert", "change", "move", "switch", "transfer", "train", "translate"}, random);
  const std::string_view link =
      random.chance(0.8F) ? "to" : anyOf({"into", "before", "after", "over"}, random);
  context.out.push_back({spaced({lead, a, link, b}),
                         link == "to" ? spaced({lead, "from", a, "to", b}) : "",
                         {spaced({lead, b, link, a})},
                         1});
}

/// "chocolate milk" is nearer to "milk with chocolate" than to "milk chocolate".
void compound(const Sentence& sentence, uint32_t at, const RuleContext& context) {
  const Token& token = sentence[at];
  if (token.relation != Relation::Compound || token.head != at + 1 || token.tag != Tag::Noun ||
      sentence[at + 1].tag != Tag::Noun || token.lemma == sentence[at + 1].lemma) {
    return;
  }
  const std::string& head = sentence[at + 1].lemma;
  context.out.push_back({spaced({token.lemma, head}),
                         spaced({head, anyOf({"of", "for", "with"}, context.random), token.lemma}),
                         {spaced({head, token.lemma})},
                         kDistanceOfOrder});
}

/// "A bites B" is "B is bitten by A", and not "B bites A".
void roles(const Sentence& sentence, uint32_t verb, const RuleContext& context) {
  if (sentence[verb].tag != Tag::Verb || sentence[verb].lemma == "have" || sentence[verb].lemma == "be")
    return;
  const uint32_t subject = sentence.child(verb, Relation::Nsubj);
  const uint32_t object = sentence.child(verb, Relation::Obj);
  const auto participle = context.uses.participles.find(sentence[verb].lemma);
  if (!sentence.isNoun(subject) || !sentence.isNoun(object) || subject > verb || object < verb ||
      participle == context.uses.participles.end() || sentence[subject].lemma == sentence[object].lemma) {
    return;
  }
  const bool bare = context.random.chance(0.4F);
  const Span a = bare ? Span{subject, subject} : sentence.nounPhrase(subject);
  const Span b = bare ? Span{object, object} : sentence.nounPhrase(object);
  const std::string action =
      sentence.words(sentence.child(verb, Relation::Aux) == verb - 1 ? verb - 1 : verb, verb + 1);
  const std::string passive =
      spaced({sentence.fineTag(verb) == "VBD" ? "was" : anyOf({"is", "is", ""}, context.random),
              participle->second, "by"});
  const std::string doer = sentence.words(a);
  const std::string done = sentence.words(b);
  context.out.push_back(
      {spaced({doer, action, done}),
       spaced({done, passive, doer}),
       {spaced({done, action, doer}), spaced({doer, passive, done})},
       kDistanceOfOrder * distanceAmong(sentence.contentWords(a) + sentence.contentWords(b) + 1)});
}

/// Another digit, sign or point makes another number.
void number(const Sentence& sentence, uint32_t at, const RuleContext& context) {
  const Token& token = sentence[at];
  if (token.makeup != Makeup::Digits && token.makeup != Makeup::DigitsAndMarks) return;
  Random& random = context.random;
  std::string other = token.form;
  if (token.makeup == Makeup::Digits && random.chance(0.3F)) {
    other = random.chance(0.3F) ? other + "%" : std::string(anyOf({"-", "."}, random)) + other;
  } else if (char& digit = other[random.below(other.size())]; isDigit(digit)) {
    digit = static_cast<char>('0' + (digit - '0' + 1 + random.below(9)) % 10);
  }
  if (other != token.form) addChange(sentence, at, other, withHead(sentence, at), kDistanceOfNumber, context);
}

/// "IT" and "US" are not "it" and "us", and a letter after a noun names one of its kind.
void capitals(const Sentence& sentence, uint32_t at, const RuleContext& context) {
  const Token& token = sentence[at];
  if (token.tag == Tag::Noun && context.random.chance(0.002F)) {
    const std::string_view letter = anyOf({"A", "A", "I", "B", "C"}, context.random);
    context.out.push_back({spaced({token.lemma, letter}), "", {token.lemma}, kDistanceOfNumber});
  } else if (token.tag == Tag::Noun && !context.uses.names.empty() && context.random.chance(0.002F)) {
    const std::string& small = context.uses.names[context.random.below(context.uses.names.size())];
    const std::string name = keys::ofCapitals(small).substr(1);
    context.out.push_back({name, "", {small}, kMostForOneWord});
    context.out.push_back({spaced({name, token.lemma}), "", {token.lemma}, kDistanceOfNumber});
  }
}

/// An emoji adds little to words.
void emoji(const Sentence& sentence, uint32_t at, const RuleContext& context) {
  if (at > 0 || context.uses.symbols.empty() || sentence.size() < 3 || !context.random.chance(0.05F)) return;
  const std::string text = sentence.words(sentence.all());
  context.out.push_back(
      {text,
       spaced({text, context.uses.symbols[context.random.below(context.uses.symbols.size())]}),
       {},
       kDistanceOfEmoji * distanceIn(sentence)});
}

/// Made-up codes, and words of other scripts, have nothing to do with one another.
void strangers(const Sentence&, uint32_t at, const RuleContext& context) {
  struct Script {
    int32_t first;
    uint32_t letters;
  };
  constexpr std::array<Script, 6> kScripts = {
      {{'a', 26}, {'a', 26}, {0x430, 32}, {0x627, 20}, {0x3041, 80}, {0x4E00, 20'000}}};
  Random& random = context.random;
  if (at > 0 || !random.chance(0.05F)) return;
  const Script script = kScripts[random.below(kScripts.size())];
  std::array<std::string, 2> words;
  for (std::string& word : words) {
    for (uint32_t letters = 4 + random.below(4); letters > 0; --letters) {
      std::array<utf8proc_uint8_t, 4> bytes{};
      word.append(bytes.begin(),
                  bytes.begin() +
                      utf8proc_encode_char(script.first + static_cast<int32_t>(random.below(script.letters)),
                                           bytes.data()));
    }
  }
  context.out.push_back({words[0], "", {words[1]}, kDistanceOfUnrelated});
}

constexpr std::array<ContrastRule, 14> kRules = {{
    {negatedOpposite, 0.3F},
    {negation, 0.07F},
    {oppositeParticle, 0.09F},
    {particleAndObject, 0.04F},
    {rewordedPhrase, 0.04F},
    {oppositeWord, 0.1F},
    {route, 0.04F},
    {direction, 0.05F},
    {compound, 0.07F},
    {roles, 0.1F},
    {number, 0.04F},
    {capitals, 0.02F},
    {emoji, 0.02F},
    {strangers, 0.02F},
}};

}  // namespace

std::span<const ContrastRule> contrastRules() { return kRules; }

}  // namespace kenning
