#include "dense/vector.h"

#include <array>

#include "format/hash.h"
#include "simd/lanes.h"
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

void turn(DenseRef vector, std::string_view mark, float angle) {
  if (angle == 0) return;
  using namespace simd;
  const auto cosine = hn::Set(Floats(), std::cos(angle));
  const auto sine = hn::OddEven(hn::Set(Floats(), std::sin(angle)), hn::Set(Floats(), -std::sin(angle)));
  // Each pair of dimensions is a plane, which one bit of the mark's hash turns one way or the other.
  static constexpr std::array<int32_t, 8> kPlaneBits = {1, 1, 2, 2, 4, 4, 8, 8};
  uint64_t directions = hashBytes(mark);
  for (float* at = vector.data(); at != vector.data() + vector.size(); at += kLanes) {
    const auto forwards =
        hn::TestBit(hn::Set(Ints(), static_cast<int32_t>(directions)), hn::LoadU(Ints(), kPlaneBits.data()));
    const auto signedSine = hn::IfThenElse(hn::RebindMask(Floats(), forwards), sine, hn::Neg(sine));
    const auto values = hn::LoadU(Floats(), at);
    hn::StoreU(hn::Add(hn::Mul(cosine, values), hn::Mul(signedSine, hn::Reverse2(Floats(), values))),
               Floats(), at);
    directions = std::rotr(directions, kLanes / 2);
  }
}

}  // namespace kenning
