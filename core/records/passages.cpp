#include "records/passages.h"

#include "text/scanning.h"

namespace kenning {
namespace {

constexpr size_t kShortestPassage = 100;
constexpr std::string_view kBlanks = " \t\r\n";

/// How good a place this is for a passage to end.
int worthOfCut(std::string_view text, size_t at) {
  if (!isOneOf(text[at], kBlanks)) return isContinuationByte(text[at]) ? 0 : 1;
  const bool endsSentence = isOneOf(text[at - 1], ".!?") && !isSmallLetter(text[at + 1]);
  if (text[at] == '\n' && (endsSentence || text[at + 1] == '\n')) return 6;
  if (endsSentence) return 5;
  if (text[at] == '\n') return 4;
  return isOneOf(text[at - 1], ",;:") ? 3 : 2;
}

}  // namespace

std::vector<std::string_view> passagesOf(std::string_view text) {
  if (text.size() <= kLongestPassage) return {text};
  std::vector<std::string_view> passages;
  while (true) {
    text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
    if (text.empty()) return passages;
    size_t end = text.size();
    if (end > kLongestPassage) {
      // What is left must make a passage too.
      const size_t last = end = std::min(kLongestPassage, text.size() - kShortestPassage);
      for (size_t at = last; at >= kShortestPassage; --at)
        end = worthOfCut(text, at) > worthOfCut(text, end) ? at : end;
    }
    passages.push_back(text.substr(0, text.find_last_not_of(kBlanks, end - 1) + 1));
    text.remove_prefix(end);
  }
}

}  // namespace kenning
