#pragma once

#include <cstdint>
#include <utility>

namespace kenning {

/// SplitMix64. The standard library's distributions differ between vendors, so one seed would not give one
/// model.
class Random {
 public:
  explicit Random(uint64_t seed, uint64_t stream = 0) : state_(seed) {
    state_ = next() ^ stream * 0xD1342543DE82EF95U;
  }

  uint64_t next() {
    uint64_t bits = state_ += 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30U) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27U) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31U;
  }

  /// For a limit below 2^32.
  uint32_t below(uint64_t limit) { return static_cast<uint32_t>((next() >> 32U) * limit >> 32U); }

  /// In [0, 1).
  float uniform() { return static_cast<float>(next() >> 40U) * 0x1p-24F; }
  bool chance(float probability) { return uniform() < probability; }

  template <class Items>
  void shuffle(Items& items) {
    for (auto count = items.size(); count > 1; --count) std::swap(items[count - 1], items[below(count)]);
  }

 private:
  uint64_t state_;
};

}  // namespace kenning
