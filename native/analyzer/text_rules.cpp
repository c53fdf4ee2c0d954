#include "analyzer/text_rules.h"

#include <utf8proc.h>

namespace kenning {
namespace {

using Character = utf8proc_int32_t;

constexpr Character kCharacters = 0x110000;

bool within(Character character, Character first, Character last) {
  return character >= first && character <= last;
}

CharClass classOf(Character character) {
  const std::string_view category = utf8proc_category_string(character);
  if (character == 0xFFFD || category[0] == 'Z' || category == "Cc" || category == "Cs")
    return CharClass::Space;
  if (category == "Nd") return CharClass::Digit;
  if (category[0] == 'P') return CharClass::Punctuation;
  // A flag is two regional indicators. Unassigned characters may be newer emoji.
  if (within(character, 0x1F1E6, 0x1F1FF)) return CharClass::Letter;
  return category[0] == 'S' || within(character, 0x1F000, 0x1FAFF) ? CharClass::Symbol : CharClass::Letter;
}

std::string encode(Character character) {
  std::array<utf8proc_uint8_t, 4> bytes{};
  return {reinterpret_cast<const char*>(bytes.data()),
          static_cast<size_t>(utf8proc_encode_char(character, bytes.data()))};
}

/// Plain forms that Unicode's decompositions do not give.
std::optional<std::string_view> plainForm(Character character) {
  static const std::vector<std::pair<std::u32string_view, std::string_view>> kForms = {
      {U"`\u00B4\u02BC\u2018\u2019\u201A\u201B\u2032", "'"},
      {U"\u00AB\u00BB\u201C\u201D\u201E\u201F\u2033", "\""},
      {U"\u2010\u2011\u2012\u2013\u2212", "-"},
      {U"\u2014\u2015", "--"},
      {U"\u2044", "/"},
      {U"\u200B", " "},
      {U"\u00E6", "ae"},
      {U"\u0153", "oe"},
      {U"\u00F8", "o"},
      {U"\u0142", "l"},
      {U"\u0111", "d"},
      {U"\u0131", "i"}};
  for (const auto& [characters, plain] : kForms) {
    if (characters.contains(static_cast<char32_t>(character))) return plain;
  }
  return std::nullopt;
}

std::string foldedForm(Character character) {
  if (const auto plain = plainForm(character)) return std::string(*plain);
  // Symbols stay whole, or the trade mark sign would add "tm" to the word before it.
  const bool symbol = utf8proc_category(character) == UTF8PROC_CATEGORY_SO;
  if (symbol || within(character, 0xAC00, 0xD7A3)) return encode(character);
  std::array<Character, 32> parts{};
  const auto options = static_cast<utf8proc_option_t>(UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT |
                                                      UTF8PROC_CASEFOLD | UTF8PROC_IGNORE);
  const auto count = utf8proc_decompose_char(character, parts.data(), parts.size(), options, nullptr);
  std::string folded;
  for (const Character part : std::span(parts).first(static_cast<size_t>(count))) {
    const bool accent = within(part, 0x300, 0x36F);
    if (!accent) folded += plainForm(part).value_or(encode(part));
  }
  return folded;
}

/// For each string, how much more often a rule held than failed.
using Votes = StringMap<int>;

bool isLetters(const Token& token) { return token.makeup == Makeup::Letters; }

struct TokenVotes {
  Votes abbreviations, prefixes, units, clitics, contractions;
  StringMap<uint8_t> cuts;

  void add(const ConlluSentence& sentence, const Tokens& tokens) {
    for (size_t i = 0; i < tokens.size(); ++i) {
      const std::string& form = tokens[i].form;
      const bool inRange =
          sentence[i].continuesWord || (i + 1 < tokens.size() && sentence[i + 1].continuesWord);
      if (!inRange) --contractions[form];
      if (form.ends_with('.') && tokens[i].makeup == Makeup::LettersAndMarks) ++abbreviations[form];
      if (const size_t hyphen = form.find('-');
          hyphen != std::string::npos && hyphen > 0 && tokens[i].isWord()) {
        ++prefixes[form.substr(0, hyphen)];
      }
      if (tokens[i].makeup == Makeup::LettersAndDigits)
        --units[form.substr(form.find_last_of("0123456789") + 1)];
      if (i + 1 < tokens.size() && !sentence[i].spaceAfter)
        addNeighbours(tokens[i], tokens[i + 1], sentence[i + 1].continuesWord);
    }
  }

  void addNeighbours(const Token& first, const Token& second, bool oneWord) {
    if (second.form == ".") --abbreviations[first.form + "."];
    if (second.form == "-") --prefixes[first.form];
    if (first.makeup == Makeup::Digits && isLetters(second)) ++units[second.form];
    if (!oneWord || first.form.empty() || first.form.size() > UINT8_MAX) return;
    if (isLetters(second)) {
      ++contractions[first.form + second.form];
      cuts[first.form + second.form] = static_cast<uint8_t>(first.form.size());
    } else if (second.isWord() && second.form.contains('\'')) {
      ++clitics[second.form];
    }
  }
};

}  // namespace

void writeFolding(ContainerWriter& out) {
  std::vector<uint32_t> classStarts;
  std::vector<uint32_t> replaced;
  std::vector<std::string> replacements;
  for (Character character = 0; character < kCharacters; ++character) {
    const auto code = static_cast<uint32_t>(character);
    if (character == 0 || classOf(character) != classOf(character - 1)) {
      classStarts.push_back(code << Folding::kClassBits | static_cast<uint32_t>(classOf(character)));
    }
    if (character == 0 || utf8proc_category(character) == UTF8PROC_CATEGORY_CN) continue;
    if (std::string folded = foldedForm(character); folded != encode(character)) {
      replaced.push_back(code << 1U | (utf8proc_isupper(character) != 0 ? 1U : 0U));
      replacements.push_back(std::move(folded));
    }
  }
  out.begin(Folding::kSection);
  out.array(classStarts);
  out.array(replaced);
  out.strings(replacements);
}

void writeTokenRules(std::span<const ConlluSentence> treebank, const Folding& folding, ContainerWriter& out) {
  TokenVotes votes;
  for (const ConlluSentence& sentence : treebank) votes.add(sentence, tokensOf(sentence, folding));
  out.begin(Tokenizer::kSection);
  out.strings(commonest(votes.abbreviations, SIZE_MAX));
  out.strings(commonest(votes.prefixes, SIZE_MAX, 2));
  out.strings(commonest(votes.units, SIZE_MAX, 2));
  out.strings(commonest(votes.clitics, SIZE_MAX, 2));
  const auto contractions = commonest(votes.contractions, SIZE_MAX, 3);
  std::vector<uint8_t> cuts;
  for (const std::string& contraction : contractions) cuts.push_back(votes.cuts[contraction]);
  out.strings(contractions);
  out.array(cuts);
}

}  // namespace kenning
