#include "distil/teachers.h"

#include <fmt/format.h>

#include <numeric>

#include "corpus/text_file.h"

namespace kenning {

Teachers::Teachers(const Path& textFile, const std::string& field, std::span<const Path> files,
                   std::span<const float> weights) {
  std::vector<float> shares(weights.begin(), weights.end());
  shares.resize(files.size(), 1);
  const float total = std::reduce(shares.begin(), shares.end());
  for (size_t i = 0; i < files.size(); ++i)
    teachers_.push_back({NpyFile(files[i]), std::sqrt(shares[i] / total)});

  TextFile file(textFile, field);
  while (auto text = file.next()) {
    texts.push_back(std::move(*text));
    lines_.push_back(static_cast<uint32_t>(file.linesRead() - 1));
  }
  for (const Teacher& teacher : teachers_) {
    const auto rows = static_cast<uint64_t>(teacher.file.rows());
    if (!texts.empty() && (rows == texts.size() || (rows == file.linesRead() && !file.isTable()))) continue;
    throw Error(errors::kBadInput,
                fmt::format("{} has {} rows, and {} has {} texts. Export a vector for each text",
                            teacher.file.path().string(), rows, textFile.string(), texts.size()));
  }
}

Index Teachers::dimensions() const {
  Index dimensions = 0;
  for (const Teacher& teacher : teachers_) dimensions += teacher.file.dimensions();
  return dimensions;
}

Matrix Teachers::vectorsOf(std::span<const uint32_t> wanted) const {
  std::vector<uint32_t> lines;
  for (const uint32_t text : wanted) lines.push_back(lines_[text]);
  Matrix vectors(dimensions(), std::ssize(wanted));
  Index first = 0;
  for (const auto& [file, length] : teachers_) {
    vectors.middleRows(first, file.dimensions()) =
        length * file.read(file.rows() == std::ssize(texts) ? wanted : lines);
    first += file.dimensions();
  }
  return vectors;
}

}  // namespace kenning
