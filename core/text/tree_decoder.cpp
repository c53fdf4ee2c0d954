#include "text/tree_decoder.h"

#include <algorithm>

#include "format/string_table.h"
#include "simd/lanes.h"

namespace kenning {
namespace {

using namespace simd;

/// The greatest `a[i] + b[i]` for `i < count`. It may read up to a vector past the ends.
HWY_INLINE int32_t bestSum(const int32_t* a, const int32_t* b, size_t count) {
  auto best = hn::Set(Ints(), INT32_MIN);
  for (size_t i = 0; i < count; i += kLanes) {
    const auto sums = hn::Add(hn::LoadU(Ints(), a + i), hn::LoadU(Ints(), b + i));
    best = hn::IfThenElse(hn::FirstN(Ints(), count - i), hn::Max(best, sums), best);
  }
  return hn::ReduceMax(Ints(), best);
}

uint32_t whereBestSum(const int32_t* a, const int32_t* b, size_t count) {
  const int32_t best = bestSum(a, b, count);
  uint32_t at = 0;
  while (a[at] + b[at] != best) ++at;
  return at;
}

}  // namespace

bool TreeDecoder::takeBestHeads(std::span<const int32_t> scores) {
  size_t roots = 0;
  for (size_t token = 0; token < length_; ++token) {
    const auto row = scores.subspan(token * length_, length_);
    heads_[token] = static_cast<uint32_t>(std::ranges::max_element(row) - row.begin());
    roots += heads_[token] == token ? 1 : 0;
  }
  if (roots != 1) return false;
  visitedFrom_.assign(length_, kNone);
  for (uint32_t start = 0; start < length_; ++start) {
    uint32_t token = start;
    for (; visitedFrom_[token] == kNone; token = heads_[token]) visitedFrom_[token] = start;
    if (visitedFrom_[token] == start && heads_[token] != token) return false;
  }
  return true;
}

void TreeDecoder::fillChart(std::span<const int32_t> scores) {
  const size_t n = length_;
  for (auto* chart : {&complete_, &completeByEnd_, &open_}) chart->assign(n * n + kLanes, 0);
  for (size_t width = 1; width < n; ++width) {
    for (size_t left = 0, right = width; right < n; ++left, ++right) {
      const int32_t between = bestSum(&complete_[left * n + left], &complete_[right * n + left + 1], width);
      open_[left * n + right] = between + scores[right * n + left];
      open_[right * n + left] = between + scores[left * n + right];
    }
    // A loop of its own: a vector load straight after a store to the same line would stall.
    for (size_t left = 0, right = width; right < n; ++left, ++right) {
      complete_[left * n + right] = completeByEnd_[right * n + left] =
          bestSum(&open_[left * n + left + 1], &completeByEnd_[right * n + left + 1], width);
      complete_[right * n + left] = completeByEnd_[left * n + right] =
          bestSum(&open_[right * n + left], &completeByEnd_[left * n + left], width);
    }
  }
}

void TreeDecoder::readChart(uint32_t root) {
  const size_t n = length_;
  heads_[root] = root;
  pending_ = {{root, 0, true}, {root, static_cast<uint32_t>(n - 1), true}};
  while (!pending_.empty()) {
    const auto [head, end, complete] = pending_.back();
    pending_.pop_back();
    if (head == end) continue;
    const uint32_t left = std::min(head, end);
    const uint32_t right = std::max(head, end);
    if (complete) {
      const uint32_t first = head < end ? left + 1 : left;
      const uint32_t child =
          first + whereBestSum(&open_[head * n + first], &completeByEnd_[end * n + first], right - left);
      pending_.insert(pending_.end(), {{head, child, false}, {child, end, true}});
    } else {
      heads_[end] = head;
      const uint32_t cut =
          left + whereBestSum(&complete_[left * n + left], &complete_[right * n + left + 1], right - left);
      pending_.insert(pending_.end(), {{left, cut, true}, {right, cut + 1, true}});
    }
  }
}

std::span<const uint32_t> TreeDecoder::decode(std::span<const int32_t> scores, size_t length, uint32_t root) {
  length_ = length;
  heads_.resize(length);
  if (takeBestHeads(scores) && (root == kNone || heads_[root] == root)) return heads_;
  fillChart(scores);
  if (root == kNone) {
    const auto scoreAsRoot = [&](size_t token) {
      return scores[token * length + token] + complete_[token * length] +
             complete_[token * length + length - 1];
    };
    root = 0;
    for (uint32_t token = 1; token < length; ++token) {
      if (scoreAsRoot(token) > scoreAsRoot(root)) root = token;
    }
  }
  readChart(root);
  return heads_;
}

}  // namespace kenning
