#include "corpus/screen.h"

#include "format/hash.h"
#include "text/scanning.h"

namespace kenning {
namespace {

constexpr size_t kSentencesRemembered = size_t{1} << 21U;
constexpr size_t kPlacesTried = 4;

/// A year has four digits. More, in one word or in several together, may be a card, a phone or a postcode.
constexpr ptrdiff_t kMostDigits = 4;
constexpr size_t kShortestKey = 8;
constexpr size_t kLongestPlainWord = 24;
constexpr size_t kMostWordsOfName = 3;
constexpr size_t kMostWordsOfStreet = 5;

using Words = std::span<const std::string_view>;

std::string_view bare(std::string_view word) { return trim(word, ".,;:!?()[]<>\"'*"); }

bool isAmong(std::string_view word, std::initializer_list<std::string_view> list) {
  constexpr size_t kLongestListed = 12;
  return word.size() <= kLongestListed && std::ranges::count(list, asciiLower(bare(word))) > 0;
}

bool isCapitalised(std::string_view word) {
  return word.size() > 1 && (isCapitalLetter(word[0]) || static_cast<uint8_t>(word[0]) >= 0x80) &&
         word[1] != '\'';
}

// Each of these gives how many of the words at `at` are of its kind.

size_t webAddress(Words words, size_t at) {
  const std::string_view word = words[at];
  return word.contains('@') || word.contains("://") || bare(word).starts_with("www.") ? 1 : 0;
}

size_t longNumber(Words words, size_t at) {
  size_t end = at;
  ptrdiff_t digits = 0;
  for (; end < words.size() && std::ranges::any_of(words[end], isDigit); ++end) {
    digits += std::ranges::count_if(words[end], isDigit);
    if (end > at + kMostDigits && digits <= kMostDigits) break;
  }
  return digits > kMostDigits ? end - at : 0;
}

size_t key(Words words, size_t at) {
  const std::string_view word = bare(words[at]);
  if (word.size() < kShortestKey) return 0;
  size_t turns = 0;  // From a small letter to a capital.
  for (size_t i = 1; i < word.size(); ++i)
    turns += isSmallLetter(word[i - 1]) && isCapitalLetter(word[i]) ? 1 : 0;
  const bool isMixed =
      std::ranges::any_of(word, isDigit) && std::ranges::count_if(word, isDigit) < std::ssize(word);
  const bool isRun = word.size() > kLongestPlainWord &&
                     std::ranges::all_of(word, [](char c) { return c > ' '; }) &&
                     word.find_first_of("-/") == std::string_view::npos;
  return isMixed || isRun || 4 * turns > word.size() ? 1 : 0;
}

size_t password(Words words, size_t at) {
  const auto names = [](std::string_view word) {
    return isAmong(word, {"password", "passcode", "passphrase", "pwd", "pw", "pass", "pin", "key", "token",
                          "secret", "cvv", "cvc", "username"});
  };
  const size_t mark = words[at].find_first_of(":=");
  if (mark + 1 < words[at].size() && mark != std::string_view::npos && names(words[at].substr(0, mark)))
    return 1;
  const bool afterName = at > 0 && names(words[at - 1]) && words[at - 1].ends_with(':');
  return afterName || (at > 1 && names(words[at - 2]) &&
                       (words[at - 1] == "=" || isAmong(words[at - 1], {"is", "was", "to"})))
             ? 1
             : 0;
}

size_t street(Words words, size_t at) {
  for (size_t end = at + 2; isDigit(words[at][0]) && end < std::min(words.size(), at + kMostWordsOfStreet);
       ++end) {
    if (!isAmong(words[end],
                 {"street", "st", "road", "rd", "avenue", "ave", "lane", "ln", "drive", "boulevard", "blvd",
                  "way", "court", "close", "place", "terrace", "crescent", "square", "gardens"}))
      continue;
    // The town follows.
    for (const size_t last = end + kMostWordsOfName;
         end < last && end + 1 < words.size() && !words[end].ends_with('.') && isCapitalised(words[end + 1]);)
      ++end;
    return end + 1 - at;
  }
  return 0;
}

size_t signedName(Words words, size_t at) {
  const bool isGreeted =
      at > 0 && isAmong(words[at - 1], {"dear", "hi", "hello", "thanks", "regards", "sincerely", "cheers",
                                        "mr", "mrs", "ms", "miss", "dr", "i'm"});
  const bool isIntroduced =
      at > 1 && isAmong(words[at - 2], {"name", "this", "i"}) && isAmong(words[at - 1], {"is", "am"});
  size_t end = at;
  while ((isGreeted || isIntroduced) && end < std::min(words.size(), at + kMostWordsOfName) &&
         isCapitalised(words[end])) {
    const std::string_view word = words[end++];
    if (bare(word) != word) break;
  }
  return end - at;
}

struct SecretKind {
  size_t (*lengthAt)(Words words, size_t at);
  const char* name;
};

constexpr std::array<SecretKind, 6> kSecretKinds = {{
    {webAddress, "mail and web addresses"},
    {street, "street addresses"},
    {password, "passwords"},
    {longNumber, "long numbers, such as those of cards and phones"},
    {key, "keys and other codes"},
    {signedName, "names in greetings and signatures"},
}};

bool isMailHeader(std::string_view line) {
  const std::string_view first = line.substr(0, line.find(' '));
  return (line.starts_with("On ") && line.ends_with("wrote:")) ||
         (first.ends_with(':') && isAmong(first, {"from", "to", "cc", "bcc", "sent", "reply-to"}));
}

std::string_view firstSentenceOf(std::string_view line) {
  const auto endsSentence = [](char mark, char next) { return isOneOf(mark, ".!?") && next == ' '; };
  return line.substr(0,
                     static_cast<size_t>(std::ranges::adjacent_find(line, endsSentence) - line.begin()) + 1);
}

}  // namespace

Screen::Screen(std::span<const std::string> keptWords) {
  for (const std::string& word : keptWords) kept_.insert(asciiLower(word));
}

std::string Screen::withoutSecrets(std::string_view line) {
  const std::vector<std::string_view> words = splitWords(line);
  std::string out;
  for (size_t at = 0; at < words.size();) {
    size_t length = 0;
    const auto kind = std::ranges::find_if(
        kSecretKinds, [&](const SecretKind& own) { return (length = own.lengthAt(words, at)) > 0; });
    if (length > 0 && kept_.contains(asciiLower(bare(words[at])))) length = 0;
    if (length > 0) ++skipped[kind->name];
    const std::string_view mark = words[at + std::max<size_t>(1, length) - 1].ends_with('.') ? "." : ",";
    out.append(out.empty() ? "" : " ").append(length > 0 ? mark : words[at]);
    at += std::max<size_t>(1, length);
  }
  return out;
}

bool Screen::isRepeat(std::string_view sentence) {
  std::string letters = asciiLower(sentence);
  std::erase_if(letters, [](char byte) { return !isSmallLetter(byte) && static_cast<uint8_t>(byte) < 0x80; });
  if (letters.empty()) return false;
  seen_.resize(kSentencesRemembered + kPlacesTried);
  const uint64_t hash = hashBytes(letters);
  const auto places = std::span(seen_).subspan(hash % kSentencesRemembered, kPlacesTried);
  if (std::ranges::count(places, hash) > 0) return true;
  std::shift_right(places.begin(), places.end(), 1);
  places[0] = hash;
  return false;
}

std::string Screen::apply(std::string_view text) {
  // Mail is wrapped and quoted anew in each reply, so its lines are joined before sentences are compared.
  std::string joined;
  bool isClosed = true;
  for (const std::string_view quoted : linesOf(text)) {
    const std::string_view line = trim(quoted, "> \t\r");
    constexpr size_t kShortestWrapped = 40;
    if (isMailHeader(line)) {
      ++skipped["mail headers"];
    } else {
      joined.append(isClosed ? "\n" : " ").append(line);
    }
    isClosed = line.size() < kShortestWrapped && !line.ends_with(',');
  }
  std::string left;
  for (const std::string_view line : linesOf(joined)) {
    const std::string open = withoutSecrets(line);
    const char* gap = "\n";
    for (std::string_view rest = open; !(rest = trim(rest)).empty();) {
      const std::string_view sentence = firstSentenceOf(rest);
      rest.remove_prefix(sentence.size());
      if (isRepeat(sentence)) {
        ++skipped["repeated sentences"];
      } else {
        left.append(std::exchange(gap, " ")).append(sentence);
      }
    }
  }
  return std::string(trim(left));
}

Prose Screen::apply(Prose prose) {
  Prose left;
  bool isInText = false;
  for (size_t at = 0; at < prose.size();) {
    Paragraph& first = prose[at];
    isInText = isInText && first.continuesText;
    const auto isPlain = [&](size_t other) { return prose[other].anchors.empty(); };
    for (++at; first.anchors.empty() && at < prose.size() && prose[at].continuesText && isPlain(at); ++at)
      first.text.append("\n").append(prose[at].text);
    const std::string text = apply(first.text);
    if (text.empty()) continue;
    if (text != first.text) first.anchors.clear();
    for (const std::string_view line : linesOf(text))
      left.push_back({std::string(line), first.anchors, std::exchange(isInText, true)});
  }
  return left;
}

bool Screen::admits(const ConlluSentence& sentence) {
  std::string text;
  for (const ConlluWord& word : sentence) text.append(text.empty() ? "" : " ").append(word.form);
  return apply(text) == text;
}

}  // namespace kenning
