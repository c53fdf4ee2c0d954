#pragma once

#include <string_view>
#include <vector>

namespace kenning {

/// About 50 words. A longer text's vector blurs what any one sentence says.
inline constexpr size_t kLongestPassage = 320;

/// A short text whole, or else its parts in order, cut where a line, a sentence or a word ends. Each is a
/// part of `text`.
std::vector<std::string_view> passagesOf(std::string_view text);

}  // namespace kenning
