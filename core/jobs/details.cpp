#include "jobs/details.h"

#include <ranges>

namespace kenning {
namespace {

using Role = Details::Role;

/// Each set's words exclude one another. The encoder puts them near, since they fill the same places.
constexpr std::string_view kChoices =
    "on off,up down,before after,above below,over under,inside outside,more less fewer,most least,left right,"
    "top bottom,front back rear,first last,next previous,start end stop,open close,add remove delete,show "
    "hide,"
    "enable disable,import export,upload download,input output,increase decrease reduce,raise lower,"
    "upgrade downgrade,login logout,lock unlock,install uninstall,subscribe unsubscribe,buy sell,send "
    "receive,"
    "deposit withdraw,credit debit,win lose,accept reject decline,allow deny block,include exclude,push pull,"
    "read write,maximum minimum,max min,high low,hot cold,big small,large medium,long short,fast slow,early "
    "late,"
    "new old,good bad,true false,yes no,public private,internal external,senior junior,full half empty,"
    "horizontal vertical,indoor outdoor,wired wireless,dark light,male female,man woman boy girl,men women,"
    "mother father,son daughter,brother sister,husband wife,he she,north south east west,"
    "northern southern eastern western,today tomorrow yesterday,morning afternoon evening night,"
    "second minute hour day week month year,daily weekly monthly yearly,spring summer autumn winter,"
    "monday tuesday wednesday thursday friday saturday sunday mon tue tues wed thu thurs fri,"
    "january february march april june july august september october november december "
    "jan feb mar apr jun jul aug sep sept oct nov dec,"
    "black white red green blue yellow orange purple pink brown gray silver gold beige navy,"
    "my your,"
    "kg g mg mcg lb oz,km m cm mm mile inch foot,ml l,kb mb gb tb,who when where why";

constexpr std::string_view kNegations =
    "unable,fail,failure,broken,impossible,cannot,nothing,nobody,none,non";
constexpr std::string_view kNumbers =
    "zero,one,two ii,three iii third,four iv fourth,five fifth,six vi sixth,seven vii seventh,"
    "eight viii eighth,nine ix ninth,ten tenth,eleven,twelve";

/// Each of these makes a product another product.
constexpr std::string_view kEditions =
    "plus,pro,professional,mini,lite,ultra,deluxe,premium,platinum,extended,xl,xxl,xs";

/// These frame a request, or end a company's name, and say nothing of their own.
constexpr std::string_view kFillers =
    "please,kindly,just,really,very,tell,know,want,need,like,let,currently,now,also,mr,mrs,dr,co,inc,ltd,llc,"
    "corp,ah,oh,um,uh,hmm";

/// A word of up to this many letters is likely to be short for another, unless it is common.
constexpr size_t kLongestAbbreviation = 5;
constexpr uint32_t kRarestCommonWord = 1500;

using Sets = ankerl::unordered_dense::map<std::string_view, uint8_t, WordHash>;

/// Each word's set, counted from 0.
Sets setsIn(std::string_view list, std::string_view marks = " ,") {
  Sets sets;
  for (uint8_t set = 0; !list.empty();) {
    const size_t end = std::min(list.find_first_of(marks), list.size() - 1);
    sets.emplace(list.substr(0, end + (isSmallLetter(list[end]) ? 1 : 0)), set);
    set += list[end] == ',' ? 1 : 0;
    list.remove_prefix(end + 1);
  }
  return sets;
}

std::optional<uint8_t> setOf(const Sets& sets, const Details::Part& part) {
  auto found = sets.find(part.form);
  if (found == sets.end()) found = sets.find(part.key);
  return found == sets.end() ? std::nullopt : std::optional(found->second);
}

/// Whether two neighbours are parts of one identifier. A contraction is none, nor is a hyphenated word.
bool areJoined(const Term& a, const Term& b, std::string_view text, const Vocabulary& vocabulary) {
  if (b.begin < a.end || a.kind == Term::Kind::Symbol || b.kind == Term::Kind::Symbol) return false;
  const std::string_view gap = text.substr(a.end, b.begin - a.end);
  if (gap.empty() && (a.kind == Term::Kind::Number || b.kind == Term::Kind::Number)) return true;
  if (vocabulary.is(a.word, Vocabulary::kFunctionWord) || vocabulary.is(b.word, Vocabulary::kFunctionWord))
    return gap == "_";
  return gap.empty() || gap == "_" || gap == "." || gap == "/" || (gap == "-" && a.standsOut && b.standsOut);
}

/// A code has no lemma, and no slip to correct: "GMS" is not "GM".
void keepAsTyped(Details::Part& part, std::string_view text) {
  std::string typed(text.substr(part.source.begin, part.source.end - part.source.begin));
  for (char& letter : typed)
    letter = isCapitalLetter(letter) ? static_cast<char>(letter - 'A' + 'a') : letter;
  const auto isPlain = [](char letter) { return isSmallLetter(letter) || isDigit(letter); };
  if (!typed.empty() && std::ranges::all_of(typed, isPlain)) part.key = part.form = typed;
}

/// What a text's capitals say.
struct UseOfCapitals {
  UseOfCapitals(std::string_view ownText, const Terms& terms, const Vocabulary& vocabulary) : text(ownText) {
    for (const Term& term : terms) {
      const bool isContent =
          term.end - term.begin > 3 && !vocabulary.is(term.word, Vocabulary::kFunctionWord);
      markNamesOnly = markNamesOnly || (isContent && isSmallLetter(text[term.begin]));
      markEveryName = markEveryName ||
                      (&term != terms.data() && start(term) && vocabulary.is(term.word, Vocabulary::kName));
    }
  }

  [[nodiscard]] bool start(const Term& term) const {
    return term.end > term.begin && isCapitalLetter(text[term.begin]);
  }

  std::string_view text;
  bool markNamesOnly = false;  ///< In a title every word has one.
  bool markEveryName = false;  ///< So a word without one is no name, though it often is elsewhere.
};

struct Clues {
  bool hasNameCapital;
  bool mayBeName;
  bool endsPhrase;
};

bool isOrdinalEnding(std::string_view form) {
  return form == "st" || form == "nd" || form == "rd" || form == "th";
}

/// The digits of "3rd", or nothing.
std::string_view digitsOfOrdinal(std::string_view form) {
  const auto digits = static_cast<size_t>(std::ranges::find_if_not(form, isDigit) - form.begin());
  return form.substr(0, isOrdinalEnding(form.substr(digits)) ? digits : 0);
}

void chooseRole(Details::Part& part, const Term& term, Clues clues, const Vocabulary& vocabulary) {
  static const std::array kSets = {setsIn(kChoices), setsIn(kNegations), setsIn(kNumbers), setsIn(kFillers),
                                   setsIn(kEditions)};
  const auto& [choices, negations, numbers, fillers, editions] = kSets;
  const bool isSmall = vocabulary.is(term.word, Vocabulary::kFunctionWord);
  if (const auto number = setOf(numbers, part)) {
    part.key = std::to_string(*number);
    part.role = part.form == "one" ? Role::Small : Role::Code;
  } else if (const std::string_view digits = digitsOfOrdinal(part.form); !digits.empty()) {
    part.key = digits;
    part.role = Role::Code;
  } else if (term.kind == Term::Kind::Number) {
    // "5.00" is "5", but the version "1.10" is not "1.1".
    if (const size_t point = part.key.find_last_not_of('0');
        point != std::string::npos && part.key[point] == '.')
      part.key.resize(point);
    part.role = Role::Code;
  } else if (vocabulary.is(term.word, Vocabulary::kNegates) || setOf(negations, part)) {
    part.role = Role::Negation;
  } else if (part.isInIdentifier) {
    part.role = isOrdinalEnding(part.form) && !term.standsOut ? Role::Small : Role::Code;
  } else if ((setOf(fillers, part) && (!term.standsOut || clues.endsPhrase)) || part.form == "&") {
    if (part.form == "&") part.key = "and";
    part.role = Role::Small;
  } else if (term.word == kNone || (term.standsOut && (isSmall || part.form.size() == 1)) ||
             (part.form.size() == 1 && !isSmall) || std::ranges::any_of(part.form, isDigit)) {
    part.role = Role::Code;
  } else if (const auto set = setOf(choices, part)) {
    part.role = Role::Choice;
    part.set = *set;
  } else if (setOf(editions, part)) {
    part.role = Role::Name;
  } else if (isSmall) {
    part.role = Role::Small;
  } else {
    part.role = clues.hasNameCapital || (clues.mayBeName && vocabulary.is(term.word, Vocabulary::kName))
                    ? Role::Name
                    : Role::Word;
  }
}

}  // namespace

void readDetails(std::string_view text, const Engine& engine, Scratch& scratch, Details& out) {
  engine.termReader.read(text, TermReader::Joining::No, scratch.typed, scratch.terms);
  const Vocabulary& vocabulary = engine.vocabulary;
  const UseOfCapitals capitals(text, scratch.terms, vocabulary);
  out.text = text;
  out.parts.clear();
  for (const Term& term : scratch.terms) {
    const Term* before = out.parts.empty() ? nullptr : &term - 1;
    const Term* after = &term == &scratch.terms.back() ? nullptr : &term + 1;
    const bool endsPhrase = after == nullptr || after->afterPunctuation;
    // After punctuation a capital may only start a sentence, unless the next word has one too.
    const bool mayStartSentence =
        before == nullptr || (term.afterPunctuation && (endsPhrase || !capitals.start(*after)));
    const Clues clues{.hasNameCapital = capitals.start(term) && capitals.markNamesOnly && !mayStartSentence,
                      .mayBeName = capitals.start(term) || !capitals.markEveryName,
                      .endsPhrase = endsPhrase};
    const bool hasLemma = term.word != kNone && term.kind == Term::Kind::Word;
    Details::Part& part = out.parts.emplace_back(
        Details::Part{.key = std::string(hasLemma ? vocabulary.lemma(term.word) : term.form),
                      .form = term.form,
                      .word = term.word,
                      .afterPunctuation = term.afterPunctuation,
                      .isInIdentifier = (before != nullptr && areJoined(*before, term, text, vocabulary)) ||
                                        (after != nullptr && areJoined(term, *after, text, vocabulary)),
                      .source = {term.begin, term.end}});
    if (term.kind == Term::Kind::Word) std::erase(part.form, '.');
    if (part.isInIdentifier || term.standsOut || std::ranges::any_of(part.form, isDigit))
      keepAsTyped(part, text);
    chooseRole(part, term, clues, vocabulary);
    const bool hasPoint = text.substr(term.end).starts_with(". ") || term.form.ends_with('.');
    const bool isOdd = term.word >= kRarestCommonWord &&
                       (part.role != Role::Word || vocabulary.is(term.word, Vocabulary::kUnlisted) ||
                        std::ranges::none_of(part.form, isVowel) || text.substr(term.end) == ".");
    part.mayBeShortened = part.form.size() > 1 && part.form.size() <= kLongestAbbreviation &&
                          std::ranges::all_of(part.form, isSmallLetter) &&
                          (term.standsOut || hasPoint || isOdd);
  }
}

uint64_t Details::key() const {
  uint64_t sum = 0;
  bool negated = false;
  for (const Part& part : parts) {
    negated = negated || part.role == Role::Negation;
    // Digits alone, since "XM4" may be written "XM 4" and "1-2" "1 2". A 1 may be written "one" or "a".
    for (auto at = part.key.begin(); (at = std::find_if(at, part.key.end(), isDigit)) != part.key.end();) {
      const auto end = std::find_if_not(at, part.key.end(), isDigit);
      const std::string_view digits(std::exchange(at, end), end);
      sum += digits == "1" ? 0 : WordHash()(digits);
    }
  }
  return sum + (negated ? 1 : 0);
}

bool Details::isSentence() const {
  constexpr size_t kShortestSentence = 5;
  static const Sets inLabels = setsIn("for,by,and,with");
  const auto isOfSentence = [](const Part& part) {
    return part.role == Role::Small && !inLabels.contains(part.key);
  };
  return parts.size() >= kShortestSentence && std::ranges::any_of(parts, isOfSentence);
}

std::string_view messageOf(std::string_view text) {
  constexpr size_t kLongestGreeting = 30;
  constexpr size_t kLongestSignOff = 60;
  static const Sets greetings = setsIn("hi,hello,hey,dear");
  static const Sets signOffs =
      setsIn("thanks,thank you,many thanks,regards,best regards,kind regards,best,cheers,sincerely", ",");
  const auto start = [](std::string_view line, std::string_view ends) {
    std::string words(line.substr(0, line.find_first_of(ends)));
    if (!words.empty() && isCapitalLetter(words[0])) words[0] += 'a' - 'A';
    return words;
  };
  const auto linesIn = [](std::string_view part) { return std::ranges::count(part, '\n'); };
  const std::string_view whole = text;
  const std::string_view first = text.substr(0, text.find_first_of("\r\n"));
  if (first.size() < kLongestGreeting && first.ends_with(',') && greetings.contains(start(first, " ,")))
    text.remove_prefix(first.size());
  for (size_t at = text.size() - std::min(text.size(), kLongestSignOff);
       (at = text.find('\n', at)) != std::string_view::npos;) {
    // No more than a name may follow.
    const std::string_view rest = text.substr(++at);
    const std::string_view name = rest.substr(std::min(rest.size(), rest.find_first_of(",!.\r\n")));
    if (signOffs.contains(start(rest, ",!.\r\n")) && linesIn(name) <= 2 &&
        std::ranges::count(name, ' ') <= 1 && std::ranges::none_of(name, isDigit))
      text = text.substr(0, at);
  }
  return text.find_first_not_of(" \r\n") == std::string_view::npos ? whole : text;
}

std::string withoutCodes(std::string_view text) {
  std::string masked;
  while (!text.empty()) {
    const std::string_view word = text.substr(0, std::max<size_t>(1, text.find_first_of(" \t\r\n=,;()[]\"")));
    masked += std::ranges::any_of(word, isDigit) ? "0" : word;
    text.remove_prefix(word.size());
  }
  return masked;
}

}  // namespace kenning
