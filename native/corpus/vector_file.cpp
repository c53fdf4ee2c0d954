#include "corpus/vector_file.h"

#include <fmt/format.h>

#include <cstring>

#include "format/hash.h"
#include "io/strings.h"

namespace kenning {
namespace {

constexpr size_t kMaxFileDimensions = 8192;
constexpr size_t kMaxKeyBytes = 4096;
constexpr size_t kSampleBytes = 32 * kMaxFileDimensions;

bool looksNumeric(std::string_view field) {
  float number = 0;
  return fast_float::from_chars(field.data(), field.data() + field.size(), number).ptr ==
         field.data() + field.size();
}

std::vector<std::string_view> sampleLines(Input& input) {
  std::string_view sample = input.peek(kSampleBytes).substr(0, kSampleBytes);
  std::vector<std::string_view> lines;
  while (lines.size() < 9 && !(sample = trim(sample, "\r\n")).empty()) {
    lines.push_back(firstLineOf(sample));
    sample.remove_prefix(lines.back().size());
  }
  if (lines.size() > 1 && input.peek(kSampleBytes).size() >= kSampleBytes) lines.pop_back();
  return lines;
}

/// With no header, the usual count of numbers at a line's end. A key may itself be a number.
size_t guessDimensions(std::span<const std::string_view> lines) {
  std::vector<size_t> counts;
  for (const std::string_view line : lines) {
    const auto fields = splitWords(line);
    size_t count = 0;
    while (count + 1 < fields.size() && looksNumeric(fields[fields.size() - 1 - count])) ++count;
    counts.push_back(count);
  }
  std::ranges::sort(counts);
  return counts.empty() ? 0 : counts[counts.size() / 2];
}

/// Floats' bytes soon hold a control character or invalid UTF-8, where text after the first key does not.
bool looksBinary(std::string_view rows, size_t dimensions) {
  const std::string_view values =
      rows.substr(std::min(rows.find(' '), rows.size()), 1 + dimensions * sizeof(float));
  const std::string_view line = firstLineOf(values);
  const bool wholeTextRow = guessDimensions(std::array{firstLineOf(rows)}) > 0;
  const auto isControl = [](char c) {
    return static_cast<uint8_t>(c) < ' ' && c != '\t' && c != '\n' && c != '\r';
  };
  return !(wholeTextRow && isUtf8(line) && std::ranges::none_of(line, isControl) &&
           line.size() >= 2 * std::min<size_t>(dimensions, 2)) &&
         (std::ranges::any_of(values, isControl) || !isUtf8(values));
}

std::optional<std::string> readBinaryRow(Input& input, size_t row, std::vector<float>& vector) {
  const size_t bytes = vector.size() * sizeof(float);
  if (input.peek(1).starts_with('\n')) input.skip(1);
  const std::string_view rest = input.peek(kMaxKeyBytes + bytes);
  if (rest.empty()) return std::nullopt;
  const size_t space = rest.substr(0, kMaxKeyBytes).find(' ');
  if (space == std::string_view::npos || rest.size() < space + 1 + bytes)
    input.fail(fmt::format("binary row {} is cut off", row));
  std::memcpy(vector.data(), rest.data() + space + 1, bytes);
  if (!std::ranges::all_of(vector, [](float value) { return std::isfinite(value); })) {
    input.fail(fmt::format("binary row {} has a value that is not a finite number", row));
  }
  input.skip(space + 1 + bytes);
  return std::string(rest.substr(0, space));
}

std::optional<std::string> readTextRow(Input& input, std::vector<float>& vector) {
  auto line = input.line();
  while (line && trim(*line).empty()) line = input.line();
  if (!line) return std::nullopt;
  std::string_view rest = *line;
  for (size_t i = vector.size(); i-- > 0;) {
    rest = rest.substr(0, rest.find_last_not_of(" \t") + 1);
    const size_t blank = rest.find_last_of(" \t");
    const std::string_view field = rest.substr(blank + 1);
    if (blank == std::string_view::npos || !looksNumeric(field)) {
      input.fail(
          fmt::format("found {} numbers after the word, expected {}", vector.size() - 1 - i, vector.size()));
    }
    const auto value = parseNumber<float>(field);
    if (!value) input.fail(fmt::format("\"{}\" is not a finite number", field));
    vector[i] = *value;
    rest = rest.substr(0, blank);
  }
  const auto words = splitWords(rest);
  if (words.size() > 1 && words.back().contains('.') && looksNumeric(words.back())) {
    input.fail(fmt::format("found more than the {} numbers expected after the word", vector.size()));
  }
  return std::string(trim(rest));
}

}  // namespace

void readVectorFile(const Path& path, SkipCounts& skipped,
                    const std::function<bool(std::string_view key, std::span<const float> vector)>& visit) {
  Input input(path);
  const auto lines = sampleLines(input);
  const auto header = splitWords(lines.empty() ? "" : lines[0]);
  const auto promisedRows = header.size() == 2 ? parseNumber<uint64_t>(header[0]) : std::nullopt;
  const size_t dimensions =
      promisedRows ? parseNumber<size_t>(header[1]).value_or(0) : guessDimensions(lines);
  if (dimensions < 2 || dimensions > kMaxFileDimensions) {
    input.fail(fmt::format("expected word2vec, GloVe or fastText .vec vectors of 2 to {} dimensions",
                           kMaxFileDimensions));
  }
  const auto isAllNumbers = [](std::string_view line) {
    const auto fields = splitWords(line);
    return fields[0].contains('.') && std::ranges::all_of(fields, looksNumeric);
  };
  if (!promisedRows &&
      std::ranges::all_of(lines, [&](auto line) { return trim(line).empty() || isAllNumbers(line); }))
    input.fail(
        "these rows have no words, as in an export for the embedding projector. Export with --format "
        "word2vec");
  while (promisedRows && trim(input.line().value_or("end")).empty()) continue;
  const bool binary = promisedRows && looksBinary(input.peek(kSampleBytes), dimensions);
  std::vector<float> vector(dimensions);
  uint64_t rows = 0;
  ankerl::unordered_dense::set<uint64_t> seen;
  while (const auto key = binary ? readBinaryRow(input, rows + 1, vector) : readTextRow(input, vector)) {
    ++rows;
    if (key->empty() || !isUtf8(*key)) {
      ++skipped["vectors whose word is blank or not UTF-8"];
    } else if (!seen.insert(hashBytes(*key)).second) {
      ++skipped["vectors of a word that an earlier row has, whose vector is the one used"];
    } else if (!visit(*key, vector)) {
      return;
    }
  }
  if (rows == 0) input.fail("the file holds no vectors");
  if (promisedRows > rows)
    skipped["vectors that a header promised but its file lacks"] += *promisedRows - rows;
}

}  // namespace kenning
