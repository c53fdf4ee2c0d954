#pragma once

#include <string>
#include <vector>

#include "format/container.h"

namespace kenning {

/// Strings joined in blocks, at 4 bytes each beyond their own. None may pass 4 MB.
class TextStore {
 public:
  [[nodiscard]] uint32_t size() const { return size_; }
  [[nodiscard]] size_t bytes() const { return bytes_; }

  /// It lasts until the next `add`.
  [[nodiscard]] std::string_view operator[](size_t id) const {
    const Block& block = blocks_[id / kBlockTexts];
    const size_t at = id % kBlockTexts;
    return std::string_view(block.bytes).substr(0, block.ends[at]).substr(at == 0 ? 0 : block.ends[at - 1]);
  }

  /// Returns the text's id.
  uint32_t add(std::string_view text) {
    if (size_ == blocks_.size() * kBlockTexts) {
      if (!blocks_.empty()) blocks_.back().bytes.shrink_to_fit();
      blocks_.emplace_back();
    }
    Block& block = blocks_.back();
    block.ends.reserve(std::bit_ceil(block.ends.size() + 1));
    block.ends.push_back(static_cast<uint32_t>(block.bytes.append(text).size()));
    bytes_ += text.size();
    return size_++;
  }

  void write(ContainerWriter& out) const {
    out.number(size_);
    for (const Block& block : std::span(blocks_).first((size_ + kBlockTexts - 1) / kBlockTexts)) {
      out.text(block.bytes);
      out.array(block.ends);
    }
  }

  void read(SectionReader& section, uint32_t most) {
    for (const uint32_t count = section.numberIn(0, most); size_ < count;) {
      const std::string_view bytes = section.text();
      const auto ends = section.array<uint32_t>(std::min<size_t>(kBlockTexts, count - size_));
      section.require(std::ranges::is_sorted(ends) && ends.back() == bytes.size(), "the texts do not add up");
      blocks_.push_back({std::string(bytes), {ends.begin(), ends.end()}});
      size_ += static_cast<uint32_t>(ends.size());
      bytes_ += bytes.size();
    }
  }

 private:
  static constexpr size_t kBlockTexts = 1024;
  struct Block {
    std::string bytes;
    std::vector<uint32_t> ends;
  };

  std::vector<Block> blocks_;
  uint32_t size_ = 0;
  size_t bytes_ = 0;
};

}  // namespace kenning
