// The sectioned, checksummed file that holds a model, an analyzer or an index. See docs/format.md.
#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace kenning {

static_assert(std::endian::native == std::endian::little, "sections are used in place");

inline constexpr uint32_t kFormatVersion = 2;

template <class T>
std::string_view asBytes(std::span<const T> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

/// Reads one section's fields in order. Results point into the file's bytes.
class SectionReader {
 public:
  SectionReader(std::string_view tag, std::string_view payload) : tag_(tag), rest_(payload) {}

  std::string_view text();

  /// Floats are checked to be finite.
  template <class T>
  std::span<const T> array() {
    const std::string_view field = text();
    require(field.size() % sizeof(T) == 0, "an array ends inside a value");
    const std::span<const T> values(reinterpret_cast<const T*>(field.data()), field.size() / sizeof(T));
    if constexpr (std::is_same_v<T, float>) requireFinite(values);
    return values;
  }

  template <class T>
  std::span<const T> array(uint64_t expectedSize) {
    const auto values = array<T>();
    require(values.size() == expectedSize, "an array has the wrong length");
    return values;
  }

  template <class T>
  T value() {
    return array<T>(1)[0];
  }

  uint32_t numberIn(uint32_t lowest, uint32_t highest);
  std::vector<std::string_view> strings();

  void require(bool holds, const char* problem) const {
    if (!holds) fail(problem);
  }

 private:
  [[noreturn]] void fail(const char* problem) const;
  void requireFinite(std::span<const float> values) const;

  std::string_view tag_;
  std::string_view rest_;
};

/// A checked view of a file. The bytes must be aligned to 8 and outlive the view.
class Container {
 public:
  struct Section {
    std::string_view tag;
    std::string_view payload;

    /// A reader that does not know such a section must refuse the file.
    [[nodiscard]] bool isRequired() const { return tag[0] >= 'A' && tag[0] <= 'Z'; }
  };

  explicit Container(std::string_view bytes);

  [[nodiscard]] bool has(std::string_view tag) const;
  [[nodiscard]] SectionReader open(std::string_view tag) const;
  [[nodiscard]] std::span<const Section> sections() const { return sections_; }
  [[nodiscard]] uint64_t checksum() const { return checksum_; }
  [[nodiscard]] uint32_t version() const { return version_; }

  /// Refuses a file with a required section outside `known`.
  void requireOnly(std::span<const std::string_view> known) const;

 private:
  std::vector<Section> sections_;
  uint64_t checksum_ = 0;
  uint32_t version_ = 0;
};

class ContainerWriter {
 public:
  ContainerWriter();

  /// Makes room for this many more bytes, so that a large file is never held twice while it grows.
  void reserve(size_t bytes) { bytes_.reserve(bytes_.size() + bytes); }

  /// Fields that follow belong to this section.
  void begin(std::string_view tag);
  void copy(const Container::Section& section);
  void text(std::string_view bytes);

  template <class Range>
  void array(const Range& values) {
    text(asBytes(std::span(values.data(), static_cast<size_t>(values.size()))));
  }

  template <class T>
  void value(const T& item) {
    array(std::span(&item, 1));
  }

  void number(size_t item) { value(static_cast<uint32_t>(item)); }

  /// No string may hold a zero byte.
  template <class Range>
  void strings(const Range& items) {
    std::string joined;
    for (const auto& item : items) joined.append(item).push_back('\0');
    text(joined);
  }

  /// Fills in the lengths and the checksum, and gives up the bytes.
  std::string finish();

 private:
  void endSection();

  std::string bytes_;
  size_t sectionStart_ = 0;
};

}  // namespace kenning
