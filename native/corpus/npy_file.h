// NumPy's .npy format, for a matrix of floats with a vector in each row.
#pragma once

#include "io/files.h"
#include "train/matrix.h"

namespace kenning {

class NpyFile {
 public:
  static constexpr Index kMaxDimensions = 8192;

  /// Checks the header and the file's length. Values may have 16, 32 or 64 bits.
  explicit NpyFile(Path path);

  [[nodiscard]] const Path& path() const { return path_; }
  [[nodiscard]] Index rows() const { return rows_; }
  [[nodiscard]] Index dimensions() const { return dimensions_; }

  /// These rows as columns of length 1. Any thread may call this. A value that is not finite is an error.
  [[nodiscard]] Matrix read(std::span<const uint32_t> wanted) const;

 private:
  [[noreturn]] void fail(std::string_view problem) const;

  Path path_;
  uint64_t start_ = 0;
  Index rows_ = 0;
  Index dimensions_ = 0;
  size_t valueBytes_ = 0;
};

}  // namespace kenning
