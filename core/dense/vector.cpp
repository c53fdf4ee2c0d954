#include "dense/vector.h"

#include "format/hash.h"
#include "text/folding.h"

namespace kenning {
namespace {

void addSignature(std::string_view piece, uint64_t kind, DenseRef out) {
  constexpr uint64_t kHashes = 4;
  for (uint64_t i = 0; i < kHashes; ++i) {
    uint64_t bits = hashBytes(piece, kind * kHashes + i);
    for (int part = 0; part < 4; ++part, bits >>= 16U) {
      const auto place =
          static_cast<Eigen::Index>((bits & 0x7FFFU) * static_cast<uint64_t>(out.size()) >> 15U);
      out[place] += (bits & 0x8000U) != 0 ? 1.0F : -1.0F;
    }
  }
}

}  // namespace

void spell(std::string_view form, DenseRef out) {
  const auto after = [form](size_t at) {
    if (at < form.size()) ++at;
    while (at < form.size() && isContinuationByte(form[at])) ++at;
    return at;
  };
  out.setZero();
  for (size_t previous = 0, at = 0; at < form.size(); previous = at, at = after(at)) {
    const uint64_t edges = (at == 0 ? 1 : 0) + (after(at) == form.size() ? 2 : 0);
    addSignature(form.substr(previous, after(after(at)) - previous), edges, out);
  }
  setLength(out, 1);
}

void stamp(uint64_t seed, DenseRef out) {
  const float size = 1 / std::sqrt(static_cast<float>(out.size()));
  uint64_t bits = seed;
  for (Eigen::Index i = 0; i < out.size(); ++i) {
    if (i % 64 == 0) bits = hashBytes("", bits + static_cast<uint64_t>(i));
    out[i] = (bits >> i % 64 & 1U) != 0 ? size : -size;
  }
}

}  // namespace kenning
