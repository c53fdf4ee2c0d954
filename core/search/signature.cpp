#include "search/signature.h"

namespace kenning {
namespace {

using Values = std::array<int32_t, kSignatureBits>;

constexpr Values signsFrom(uint64_t state) {
  Values signs{};
  for (int32_t& sign : signs) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    sign = state >> 63U != 0 ? 1 : -1;
  }
  return signs;
}

/// The Walsh-Hadamard transform, with the same access pattern in every pass, so that it vectorises.
void mix(Values& values, const Values& signs) {
  for (size_t i = 0; i < values.size(); ++i) values[i] *= signs[i];
  const auto pass = [](const Values& from, Values& to) {
    for (size_t i = 0; i < from.size() / 2; ++i) {
      to[2 * i] = from[i] + from[i + from.size() / 2];
      to[2 * i + 1] = from[i] - from[i + from.size() / 2];
    }
  };
  Values other;
  for (size_t done = 1; done < values.size(); done *= 4) {
    pass(values, other);
    pass(other, values);
  }
}

}  // namespace

Signature signatureOf(std::span<const int8_t> vector) {
  static constexpr std::array<Values, 2> kSigns = {signsFrom(1), signsFrom(2)};
  Values values{};
  for (size_t i = 0; i < vector.size(); ++i) values[i % kSignatureBits] += vector[i];
  // Two rounds stand in for a random rotation. One would leave a vector with few large values poorly mixed.
  for (const Values& signs : kSigns) mix(values, signs);
  Signature signature{};
  for (size_t i = 0; i < values.size(); ++i) signature[i / 64] |= uint64_t{values[i] > 0} << i % 64;
  return signature;
}

}  // namespace kenning
