#include "format/container.h"

#include <algorithm>
#include <cstring>

#include "format/hash.h"
#include "kenning/error.h"
#include "simd/lanes.h"

namespace kenning {
namespace {

constexpr std::string_view kMagic = "\x89KENNING";
constexpr size_t kVersionAt = 8;
constexpr size_t kLengthAt = 16;
constexpr size_t kChecksumAt = 24;
constexpr size_t kHeaderSize = 32;
constexpr size_t kWord = 8;
constexpr size_t kMaxSections = 256;

uint64_t wordAt(std::string_view bytes, size_t offset) {
  uint64_t word = 0;
  std::memcpy(&word, bytes.data() + offset, kWord);
  return word;
}

void setWord(std::string& bytes, size_t offset, uint64_t word) { std::memcpy(&bytes[offset], &word, kWord); }

size_t padded(size_t size) { return (size + kWord - 1) / kWord * kWord; }

/// Takes a length and that many bytes, with their padding, off the front of `rest`.
bool takeBlock(std::string_view& rest, std::string_view& block) {
  if (rest.size() < kWord) return false;
  const uint64_t length = wordAt(rest, 0);
  rest.remove_prefix(kWord);
  if (length > rest.size() || padded(static_cast<size_t>(length)) > rest.size()) return false;
  block = rest.substr(0, static_cast<size_t>(length));
  rest.remove_prefix(padded(block.size()));
  return true;
}

[[noreturn]] void refuseForeignFile(std::string_view bytes) {
  const std::string_view start =
      bytes.substr(std::min(bytes.find_first_not_of(" \t\r\n\xEF\xBB\xBF"), bytes.size()));
  if (start.starts_with('<')) {
    throw Error(
        errors::kHtmlPage,
        "found an HTML page, not a Kenning file. Check the address: many servers answer a missing file "
        "with their index page");
  }
  if (start.starts_with("version https://git-lfs")) {
    throw Error(errors::kLfsPointer, "found a Git LFS pointer, not the file itself. Run `git lfs pull`");
  }
  if (bytes.starts_with("\x1F\x8B")) {
    throw Error(
        errors::kWrongFormat,
        "found gzip data, not a Kenning file. Decompress it, or serve it with `Content-Encoding: gzip`");
  }
  throw Error(errors::kWrongFormat,
              "this is not a Kenning file. To use word2vec, GloVe or fastText vectors, convert them with "
              "`kenning build --vectors`");
}

[[noreturn]] void refuseCutOff(size_t found, const std::string& expected) {
  throw Error(errors::kTruncated, "the file is cut off: found " + std::to_string(found) + " of " + expected +
                                      " bytes. Download or copy it again");
}

[[noreturn]] void refuseDamaged(const std::string& problem) {
  throw Error(errors::kCorrupt, "the file is damaged: " + problem + ". Download, copy or build it again");
}

void checkHeader(std::string_view bytes) {
  if (!kMagic.starts_with(bytes.substr(0, kMagic.size()))) refuseForeignFile(bytes);
  if (bytes.size() < kHeaderSize) refuseCutOff(bytes.size(), "at least 32");
  const uint64_t version = wordAt(bytes, kVersionAt);
  if (version == 0) refuseDamaged("its format version is 0");
  if (version > kFormatVersion) {
    throw Error(errors::kNewerFormat, "the file has format version " + std::to_string(version) +
                                          ", and this Kenning reads up to " + std::to_string(kFormatVersion) +
                                          ". Upgrade Kenning");
  }
  const uint64_t length = wordAt(bytes, kLengthAt);
  if (length > bytes.size()) refuseCutOff(bytes.size(), std::to_string(length));
  if (length < bytes.size()) refuseDamaged("it is longer than its header says");
  if (wordAt(bytes, kChecksumAt) != hashBytes(bytes.substr(kHeaderSize)))
    refuseDamaged("its checksum is wrong");
}

}  // namespace

std::string_view SectionReader::text() {
  std::string_view field;
  require(takeBlock(rest_, field), "a field runs past the end");
  return field;
}

uint32_t SectionReader::numberIn(uint32_t lowest, uint32_t highest) {
  const auto number = value<uint32_t>();
  require(number >= lowest && number <= highest, "a number is out of range");
  return number;
}

std::vector<std::string_view> SectionReader::strings() {
  const auto joined = array<uint8_t>();
  require(joined.empty() || joined.back() == 0, "a list of strings is not closed");
  size_t count = 0;
  simd::forEachWithin(joined, 0, 0, [&count](size_t) { ++count; });
  std::vector<std::string_view> items;
  items.reserve(count);
  size_t start = 0;
  simd::forEachWithin(joined, 0, 0, [&](size_t end) {
    items.push_back(asBytes(joined.subspan(start, end - start)));
    start = end + 1;
  });
  return items;
}

void SectionReader::fail(const char* problem) const {
  refuseDamaged("in section " + std::string(tag_) + ", " + problem);
}

void SectionReader::requireFinite(std::span<const float> values) const {
  require(std::ranges::all_of(values, [](float item) { return item > -1e30F && item < 1e30F; }),
          "a number is not finite");
}

Container::Container(std::string_view bytes) {
  checkHeader(bytes);
  checksum_ = wordAt(bytes, kChecksumAt);
  version_ = static_cast<uint32_t>(wordAt(bytes, kVersionAt));
  for (std::string_view rest = bytes.substr(kHeaderSize); !rest.empty();) {
    Section section{.tag = rest.substr(0, kWord), .payload = {}};
    rest.remove_prefix(section.tag.size());
    section.tag = section.tag.substr(0, section.tag.find('\0'));
    const bool printable = std::ranges::all_of(section.tag, [](char c) { return c > ' ' && c <= '~'; });
    if (!takeBlock(rest, section.payload)) refuseDamaged("a section runs past the end");
    if (section.tag.empty() || !printable || has(section.tag) || sections_.size() == kMaxSections) {
      refuseDamaged("its list of sections is not valid");
    }
    sections_.push_back(section);
  }
}

bool Container::has(std::string_view tag) const {
  return std::ranges::contains(sections_, tag, &Section::tag);
}

SectionReader Container::open(std::string_view tag) const {
  const auto found = std::ranges::find(sections_, tag, &Section::tag);
  if (found == sections_.end()) {
    throw Error(errors::kWrongFormat,
                "this Kenning file has no " + std::string(tag) +
                    " section. Check that a model, an analyzer, an index and a classifier were not mixed up");
  }
  return {found->tag, found->payload};
}

void Container::requireOnly(std::span<const std::string_view> known) const {
  for (const Section& section : sections_) {
    if (section.isRequired() && !std::ranges::contains(known, section.tag)) {
      throw Error(errors::kNewerFormat, "the file needs section " + std::string(section.tag) +
                                            ", which this Kenning does not know. Upgrade Kenning");
    }
  }
}

ContainerWriter::ContainerWriter() : bytes_(kMagic) { bytes_.resize(kHeaderSize); }

void ContainerWriter::begin(std::string_view tag) {
  endSection();
  bytes_.append(tag).append(2 * kWord - tag.size(), '\0');
  sectionStart_ = bytes_.size();
}

void ContainerWriter::copy(const Container::Section& section) {
  begin(section.tag);
  bytes_.append(section.payload).resize(padded(bytes_.size()));
}

void ContainerWriter::text(std::string_view bytes) {
  const uint64_t length = bytes.size();
  bytes_.append(asBytes(std::span(&length, 1))).append(bytes);
  bytes_.resize(padded(bytes_.size()));
}

void ContainerWriter::endSection() {
  if (sectionStart_ != 0) setWord(bytes_, sectionStart_ - kWord, bytes_.size() - sectionStart_);
}

std::string ContainerWriter::finish() {
  endSection();
  setWord(bytes_, kVersionAt, kFormatVersion);
  setWord(bytes_, kLengthAt, bytes_.size());
  setWord(bytes_, kChecksumAt, hashBytes(std::string_view(bytes_).substr(kHeaderSize)));
  return std::move(bytes_);
}

}  // namespace kenning
