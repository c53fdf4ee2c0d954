#include "train/cooccurrence.h"

#include <cstdlib>

namespace kenning {
namespace {

/// A longer arc is not followed, which bounds a word's siblings and so keeps the work linear.
constexpr int kLongestArc = 120;

bool isCounted(uint32_t word, const std::vector<bool>& counted) {
  return word < counted.size() && counted[word];
}

uint32_t headOf(std::span<const EncodedToken> tokens, uint32_t token) {
  const int toHead = tokens[token].toHead;
  return toHead == 0 || std::abs(toHead) > kLongestArc ? kNone : token + toHead;
}

}  // namespace

void addTypedCooccurrences(std::span<const EncodedToken> tokens, size_t order,
                           const std::vector<bool>& counted, std::vector<uint64_t>& out) {
  std::vector<uint32_t> firstChild(tokens.size(), kNone);
  std::vector<uint32_t> nextSibling(tokens.size(), kNone);
  for (auto token = static_cast<uint32_t>(tokens.size()); token-- > 0;) {
    const uint32_t head = headOf(tokens, token);
    if (head != kNone && tokens[token].relation != Relation::Punct)
      nextSibling[token] = std::exchange(firstChild[head], token);
  }
  struct Place {
    uint32_t token;
    uint32_t cameFrom;
    DependencyPath path;
    bool rising;
  };
  std::vector<Place> pending;
  for (uint32_t anchor = 0; anchor < tokens.size(); ++anchor) {
    if (isCounted(tokens[anchor].word, counted)) pending.push_back({anchor, kNone, {}, true});
    while (!pending.empty()) {
      const Place place = pending.back();
      pending.pop_back();
      const uint32_t word = tokens[place.token].word;
      if (isCounted(word, counted)) out.push_back(Cooccurrence::pack(tokens[anchor].word, place.path, word));
      const auto step = [&](uint32_t to, uint32_t dependent, bool up) {
        const auto path = place.path.then({activeVoice(tokens[dependent].relation), up});
        if (path && path->length() <= order) pending.push_back({to, place.token, *path, up});
      };
      if (const uint32_t head = headOf(tokens, place.token); place.rising && head != kNone)
        step(head, place.token, true);
      for (uint32_t child = firstChild[place.token]; child != kNone; child = nextSibling[child]) {
        if (child != place.cameFrom) step(child, child, false);
      }
    }
  }
}

void addWindowCooccurrences(std::span<const EncodedToken> tokens, size_t window,
                            const std::vector<bool>& counted, std::vector<uint64_t>& out) {
  std::vector<uint32_t> before;
  for (const EncodedToken& token : tokens) {
    if (token.startsParagraph) before.clear();
    if (!isCounted(token.word, counted)) continue;
    for (const uint32_t other : std::span(before).last(std::min(window, before.size()))) {
      out.insert(out.end(),
                 {Cooccurrence::pack(token.word, {}, other), Cooccurrence::pack(other, {}, token.word)});
    }
    before.push_back(token.word);
  }
}

}  // namespace kenning
