#include "corpus/conllu.h"

#include <fmt/format.h>
#include <utf8proc.h>

#include "io/strings.h"

namespace kenning {
namespace {

enum Column : uint8_t {
  kId,
  kForm,
  kLemma,
  kTag,
  kFineTag,
  kFeatures,
  kHead,
  kLabel,
  kEnhanced,
  kMisc,
  kColumns
};

constexpr size_t kMaxSentenceWords = 30'000;

void requireForest(const ConlluSentence& sentence, const Input& input) {
  std::vector<uint32_t> visitedFrom(sentence.size(), kNone);
  for (uint32_t start = 0; start < sentence.size(); ++start) {
    uint32_t word = start;
    for (; word < sentence.size() && visitedFrom[word] == kNone; word = sentence[word].head)
      visitedFrom[word] = start;
    if (word == kNone) continue;
    if (word >= sentence.size())
      input.fail(fmt::format("head {} is outside the sentence that ends here", word + 1));
    if (visitedFrom[word] == start) input.fail("the heads of the sentence that ends here form a cycle");
  }
}

/// The last word of a range that starts at the next word.
uint32_t endOfRange(std::string_view id, size_t nextWord, const Input& input) {
  const auto first = parseNumber<uint32_t>(id.substr(0, id.find('-')));
  const auto last = parseNumber<uint32_t>(id.substr(id.find('-') + 1));
  if (first != nextWord || !last || *last <= nextWord || *last > kMaxSentenceWords) {
    input.fail(fmt::format("\"{}\" is not a range of the words that follow", id));
  }
  return *last;
}

std::string lowerCase(std::string_view text) {
  utf8proc_uint8_t* mapped = nullptr;
  const auto length = utf8proc_map_custom(
      reinterpret_cast<const utf8proc_uint8_t*>(text.data()), static_cast<ssize_t>(text.size()), &mapped,
      UTF8PROC_COMPOSE, [](utf8proc_int32_t character, void*) { return utf8proc_tolower(character); },
      nullptr);
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(mapped, std::free);
  return length < 0 ? std::string(text)
                    : std::string(reinterpret_cast<char*>(mapped), static_cast<size_t>(length));
}

}  // namespace

std::optional<ConlluSentence> readConlluSentence(Input& input) {
  ConlluSentence sentence;
  size_t rangeStart = 0;
  size_t rangeEnd = 0;
  bool spaceAfterRange = true;
  while (const auto line = input.line()) {
    if (trim(*line).empty() && !sentence.empty()) break;
    if (trim(*line).empty() || line->starts_with('#')) continue;
    const std::string_view row = trim(*line);
    if (const auto columns = 1 + std::ranges::count(row, '\t'); columns != kColumns)
      input.fail(fmt::format("found {} tab-separated columns; CoNLL-U has 10", columns));
    input.requireUtf8(row);
    const auto cells = split(row, "\t");
    const bool spaceAfter = !cells[kMisc].contains("SpaceAfter=No");
    const size_t id = sentence.size() + 1;
    if (cells[kId].contains('.')) continue;
    if (cells[kId].contains('-')) {
      std::tie(rangeStart, rangeEnd, spaceAfterRange) =
          std::tuple(id, endOfRange(cells[kId], id, input), spaceAfter);
      continue;
    }
    if (parseNumber<size_t>(cells[kId]) != id)
      input.fail(fmt::format("found word \"{}\", expected {}", cells[kId], id));
    if (id > kMaxSentenceWords)
      input.fail(fmt::format("a sentence may have at most {} words", kMaxSentenceWords));
    const auto head = parseNumber<uint32_t>(cells[kHead]);
    if (!head)
      input.fail(fmt::format("the head is \"{}\", not a number. The text must be parsed", cells[kHead]));
    sentence.push_back({.form = std::string(cells[kForm]),
                        .lemma = std::string(cells[kLemma]),
                        .tag = std::string(cells[kTag]),
                        .fineTag = std::string(cells[kFineTag]),
                        .label = std::string(cells[kLabel]),
                        .head = *head - 1,
                        .spaceAfter = id <= rangeEnd ? id == rangeEnd && spaceAfterRange : spaceAfter,
                        .continuesWord = id > rangeStart && id <= rangeEnd});
  }
  if (sentence.empty()) return std::nullopt;
  if (rangeEnd > sentence.size()) input.fail("a range runs past the sentence that ends here");
  requireForest(sentence, input);
  return sentence;
}

std::vector<ConlluSentence> readTreebank(const Path& path) {
  Input input(path);
  input.requireText();
  std::vector<ConlluSentence> sentences;
  while (auto sentence = readConlluSentence(input)) sentences.push_back(std::move(*sentence));
  if (sentences.empty()) input.fail("the file holds no sentences");
  return sentences;
}

std::string textOf(const ConlluSentence& sentence) {
  std::string text;
  for (bool spaced = false; const ConlluWord& word : sentence)
    text.append(std::exchange(spaced, word.spaceAfter) && !word.continuesWord ? " " : "").append(word.form);
  return text;
}

Tokens tokensOf(const ConlluSentence& sentence, const Folding& folding) {
  Tokens tokens;
  FoldedText folded;
  for (const ConlluWord& word : sentence) {
    folding.fold(word.form, folded);
    Token& token = tokens.emplace_back(wholeToken(folded));
    token.lemma = word.lemma == "_" || word.lemma == word.form ? token.form : folding.fold(word.lemma);
    token.tag = tagNamed(word.tag);
    token.relation = relationNamed(word.label);
    token.head = word.head;
    token.startsSentence = tokens.size() == 1;
  }
  return tokens;
}

std::string writtenLemma(const Token& token, std::string_view form, const Analyzer& analyzer) {
  const bool unchanged = token.lemma == token.form;
  if (token.tag == Tag::Propn || token.makeup == Makeup::Punctuation) {
    if (unchanged) return std::string(token.tag == Tag::Propn ? form : token.form);
    const auto same = std::ranges::mismatch(token.lemma, asciiLower(form)).in1 - token.lemma.begin();
    return std::string(form.substr(0, static_cast<size_t>(same)))
        .append(token.lemma, static_cast<size_t>(same));
  }
  if (const std::string_view cased = analyzer.casedLemma(token.lemma); !cased.empty())
    return std::string(cased);
  const bool accented =
      token.makeup == Makeup::Letters && form.size() != token.form.size() && !token.corrected;
  return unchanged && accented ? lowerCase(form) : token.lemma;
}

void writeConllu(std::string_view text, const Tokens& tokens, const Analyzer& analyzer,
                 std::vector<std::string>& out) {
  for (size_t begin = 0, end = 0; begin < tokens.size(); begin = end) {
    end = begin + 1;
    while (end < tokens.size() && !tokens[end].startsSentence) ++end;
    std::string sentence(text.substr(tokens[begin].begin, tokens[end - 1].end - tokens[begin].begin));
    std::ranges::replace_if(sentence, [](char c) { return c == '\n' || c == '\r' || c == '\t'; }, ' ');
    const auto append = std::back_inserter(out.emplace_back("# text = " + sentence + "\n"));
    const auto spacing = [&](size_t i) {
      return i + 1 < end && tokens[i + 1].begin == tokens[i].end ? "SpaceAfter=No" : "_";
    };
    for (size_t i = begin; i < end; ++i) {
      const Token& token = tokens[i];
      const size_t id = i - begin + 1;
      const bool startsRange = i + 1 < end && tokens[i + 1].continuesWord;
      if (startsRange) {
        fmt::format_to(append, "{}-{}\t{}\t_\t_\t_\t_\t_\t_\t_\t{}\n", id, id + 1,
                       text.substr(token.begin, tokens[i + 1].end - token.begin), spacing(i + 1));
      }
      const std::string_view form = token.sourceIn(text);
      fmt::format_to(append, "{}\t{}\t{}\t{}\t{}\t_\t{}\t{}\t_\t{}\n", id, form,
                     writtenLemma(token, form, analyzer), nameOf(token.tag), analyzer.fineTagName(token),
                     token.head == kNone ? 0 : token.head - begin + 1, analyzer.labelName(token),
                     startsRange || token.continuesWord ? "_" : spacing(i));
    }
  }
}

}  // namespace kenning
