#include "corpus/npy_file.h"

#include <fmt/format.h>

#include <regex>

namespace kenning {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";

/// NumPy's own headers for a matrix take 128 bytes.
constexpr size_t kLongestHeader = 1024;

template <class Value>
void convert(const std::string& bytes, Eigen::Ref<Vector> out) {
  out = Eigen::Map<const Eigen::VectorX<Value>>(reinterpret_cast<const Value*>(bytes.data()), out.size())
            .template cast<float>();
}

}  // namespace

NpyFile::NpyFile(Path path) : path_(std::move(path)) {
  std::ifstream file(path_, std::ios::binary);
  if (!file) failOnFile("read", path_);
  std::string header(kLongestHeader, '\0');
  file.read(header.data(), kLongestHeader);
  if (!header.starts_with(kMagic)) fail("this is not a .npy file. Write it with numpy.save");
  // The header's length has two bytes in version 1, and four after.
  const size_t lengthAt = kMagic.size() + 2;
  const size_t lengthBytes = header[kMagic.size()] == 1 ? 2 : 4;
  std::memcpy(&start_, &header[lengthAt], lengthBytes);
  header = header.substr(lengthAt + lengthBytes, start_);
  start_ += lengthAt + lengthBytes;

  std::smatch found;
  if (!std::regex_search(header, found, std::regex(R"('descr': *'<f([248])')")))
    fail("expected floats of 16, 32 or 64 bits. Convert them with astype('<f4')");
  valueBytes_ = std::stoul(found[1]);
  if (!std::regex_search(header, std::regex(R"('fortran_order': *False)")))
    fail("the matrix is stored by columns. Save numpy.ascontiguousarray of it");
  if (!std::regex_search(header, found, std::regex(R"('shape': *\((\d{1,9}), *([1-9]\d{0,8}),? *\))")))
    fail("expected a matrix, with a row for each text");
  rows_ = std::stol(found[1]);
  dimensions_ = std::stol(found[2]);
  if (dimensions_ > kMaxDimensions)
    fail(fmt::format("its vectors have {} dimensions, and the limit is {}", dimensions_, kMaxDimensions));
  const uint64_t expected = start_ + static_cast<uint64_t>(rows_ * dimensions_) * valueBytes_;
  if (const uint64_t size = std::filesystem::file_size(path_); size != expected)
    fail(fmt::format("found {} bytes, where its header promises {}. Export it again", size, expected));
}

void NpyFile::fail(std::string_view problem) const {
  throw Error(errors::kBadInput, fmt::format("{}: {}", path_.string(), problem));
}

Matrix NpyFile::read(std::span<const uint32_t> wanted) const {
  std::ifstream file(path_, std::ios::binary);
  std::string bytes(static_cast<size_t>(dimensions_) * valueBytes_, '\0');
  const auto toFloats =
      valueBytes_ == 2 ? convert<Eigen::half> : (valueBytes_ == 4 ? convert<float> : convert<double>);
  Matrix vectors(dimensions_, std::ssize(wanted));
  for (size_t i = 0; i < wanted.size(); ++i) {
    if (i == 0 || wanted[i] != wanted[i - 1] + 1)
      file.seekg(static_cast<std::streamoff>(start_ + wanted[i] * bytes.size()));
    if (!file.read(bytes.data(), std::ssize(bytes))) failOnFile("read", path_);
    auto vector = vectors.col(static_cast<Index>(i));
    toFloats(bytes, vector);
    if (!std::isfinite(vector.squaredNorm()))
      fail(fmt::format("row {} has a value that is not finite", wanted[i] + 1));
    vector.normalize();
  }
  return vectors;
}

}  // namespace kenning
