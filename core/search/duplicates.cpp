// Locality-sensitive hashing: each round compares only the rows that agree on some of their signatures' bits.
#include "search/duplicates.h"

#include <numeric>
#include <string>

#include "format/hash.h"
#include "format/string_table.h"
#include "kenning/error.h"

namespace kenning {
namespace {

constexpr double kMissRate = 0.001;
constexpr double kComparisonsForACosine = 16;

[[noreturn]] void refuseSoManyComparisons() {
  throw Error(errors::kLimitExceeded,
              "so many texts score near minScore that grouping them needs more than 100 billion comparisons. "
              "Raise minScore, or split the index");
}

struct Plan {
  uint32_t bits = 0;  // With none, one round compares all pairs.
  uint32_t rounds = 1;
  double comparisons = 0;
};

Plan cheapestPlan(size_t count, float minScore) {
  constexpr double kComparisonsToPlaceARow = 10;
  constexpr double kUnrelatedAgreement = 0.53;  // Above a half, since real texts cluster.
  const auto rows = static_cast<double>(count);
  Plan best{.comparisons = rows * rows / 2};
  for (uint32_t bits = 1; bits <= 20; ++bits) {
    const double found = std::min(0.9, std::pow(1.0 - differingShare(minScore), bits));
    const double rounds = std::ceil(std::log(kMissRate) / std::log1p(-found));
    const double comparisons =
        rounds * rows * (kComparisonsToPlaceARow + rows / 2 * std::pow(kUnrelatedAgreement, bits));
    if (found > 0 && std::exp2(bits) <= rows && comparisons < best.comparisons)
      best = {bits, static_cast<uint32_t>(rounds), comparisons};
  }
  return best;
}

class Grouper {
 public:
  Grouper(const VectorStore& store, float minScore, double maxComparisons)
      : store_(store), minScore_(minScore), comparisonsLeft_(maxComparisons), leaders_(store.size()) {
    std::iota(leaders_.begin(), leaders_.end(), 0);
    // Copies of one text would otherwise meet in every round, pair by pair.
    ankerl::unordered_dense::map<std::string_view, uint32_t> firstWithSignature;
    for (uint32_t id = 0; id < store.size(); ++id) {
      if (!store.hasDirection(id)) continue;
      const auto [first, isNew] =
          firstWithSignature.emplace(asBytes(std::span<const uint64_t>(store.signature(id))), id);
      if (!isNew && store.cosine(id, first->second) == 1) {
        leaders_[id] = first->second;
      } else {
        distinct_.push_back(id);
      }
    }
  }

  [[nodiscard]] size_t distinctCount() const { return distinct_.size(); }

  void runRound(uint32_t round, uint32_t bits) {
    const std::vector<uint32_t> keys = keysFor(round, bits);
    std::vector<uint32_t> ends((size_t{1} << bits) + 1);
    for (const uint32_t key : keys) ++ends[key + 1];
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    ids_.resize(keys.size());
    signatures_.resize(keys.size());
    for (size_t i = 0; i < keys.size(); ++i) {
      const uint32_t place = ends[keys[i]]++;
      ids_[place] = distinct_[i];
      signatures_[place] = store_.signature(distinct_[i]);
    }
    for (uint32_t begin = 0; const uint32_t end : ends) joinWithinBucket(std::exchange(begin, end), end);
  }

  std::vector<std::vector<uint32_t>> groups() {
    std::vector<std::vector<uint32_t>> groups;
    std::vector<uint32_t> groupOf(leaders_.size(), kNone);
    for (uint32_t id = 0; id < leaders_.size(); ++id) {
      const uint32_t leader = leaderOf(id);
      if (leader == id) continue;
      if (groupOf[leader] == kNone) {
        groupOf[leader] = static_cast<uint32_t>(groups.size());
        groups.push_back({leader});
      }
      groups[groupOf[leader]].push_back(id);
    }
    std::ranges::sort(groups, [](const auto& a, const auto& b) {
      return a.size() != b.size() ? a.size() > b.size() : a[0] < b[0];
    });
    return groups;
  }

 private:
  /// A key is two runs of a signature's bits, one from each half, at places that the round chooses.
  [[nodiscard]] std::vector<uint32_t> keysFor(uint32_t round, uint32_t bits) const {
    const uint64_t choice = hashBytes("round", round);
    std::vector<uint32_t> keys(distinct_.size());
    for (size_t i = 0; i < keys.size(); ++i) {
      const Signature& signature = store_.signature(distinct_[i]);
      const auto run = [&](uint32_t half, uint32_t length) {
        const uint64_t place = choice >> 8 * half;
        return static_cast<uint32_t>(
                   std::rotr(signature[2 * half + (place >> 6U & 1U)], static_cast<int>(place & 63U))) &
               ((1U << length) - 1);
      };
      keys[i] = run(0, bits - bits / 2) << bits / 2 | run(1, bits / 2);
    }
    return keys;
  }

  /// Grows a group from each row in turn. Rows that it has reached are moved up and not compared with each
  /// other, so that many texts from one template cost little more than a comparison each.
  void joinWithinBucket(uint32_t begin, uint32_t end) {
    for (uint32_t first = begin, reached = begin; first < end; ++first) {
      reached = std::max(reached, first + 1);
      comparisonsLeft_ -= end - reached;
      const Signature own = signatures_[first];
      for (uint32_t other = reached; other < end; ++other) {
        if (hammingDistance(own, signatures_[other]) > farthest_ || !join(ids_[first], ids_[other])) continue;
        std::swap(ids_[other], ids_[reached]);
        std::swap(signatures_[other], signatures_[reached++]);
      }
      if (comparisonsLeft_ < 0) refuseSoManyComparisons();
    }
  }

  /// Whether the two are now in one group.
  bool join(uint32_t first, uint32_t second) {
    const uint32_t a = leaderOf(first);
    const uint32_t b = leaderOf(second);
    if (a == b) return true;
    comparisonsLeft_ -= kComparisonsForACosine;
    if (store_.cosine(first, second) < minScore_) return false;
    leaders_[std::max(a, b)] = std::min(a, b);
    return true;
  }

  uint32_t leaderOf(uint32_t id) {
    for (; leaders_[id] != id; id = leaders_[id]) leaders_[id] = leaders_[leaders_[id]];
    return id;
  }

  const VectorStore& store_;
  float minScore_;
  uint32_t farthest_ = farthestLikely(minScore_, 3.3F);
  double comparisonsLeft_;
  std::vector<uint32_t> leaders_;
  std::vector<uint32_t> distinct_;
  std::vector<uint32_t> ids_;  // In order of this round's key, as `signatures_` is.
  std::vector<Signature> signatures_;
};

}  // namespace

std::vector<std::vector<uint32_t>> findDuplicates(const VectorStore& store, float minScore,
                                                  double maxComparisons) {
  Grouper grouper(store, minScore, maxComparisons);
  const Plan plan = cheapestPlan(grouper.distinctCount(), minScore);
  if (plan.comparisons > maxComparisons) refuseSoManyComparisons();
  for (uint32_t round = 0; round < plan.rounds; ++round) grouper.runRound(round, plan.bits);
  return grouper.groups();
}

}  // namespace kenning
