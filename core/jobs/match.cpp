#include "jobs/finder.h"
#include "kenning/jobs.h"
#include "share_out.h"

namespace kenning {
namespace {

constexpr size_t kCandidates = 8;

// Where at most the first share of the texts have a best candidate to themselves, the right list is of kinds
// that many share. Where at least the second do, it is of partners.
constexpr float kOwnShareOfKinds = 0.6F;
constexpr float kOwnShareOfPartners = 0.8F;

/// Among so few texts, even kinds are seldom shared, so this many count as if they had shared theirs.
constexpr float kTextsOfDoubt = 12;

/// Among partners, a candidate loses this much of what another text has more with it.
constexpr float kWeightOfRival = 0.35F;

// The default least scores.
constexpr float kLeastForKind = 0.35F;
constexpr float kLeastForPartner = 0.55F;

/// By default, the score and its lead over the next candidate's add up to this. A weak match with no lead is
/// mostly another of the same sort, as Germany is to France.
constexpr float kLeastScoreWithLead = 0.46F;

using Candidates = std::vector<Scored>;

/// From 0 for kinds to 1 for partners. A repeated text is counted once.
float exclusiveness(std::span<const Candidates> candidates, size_t rightCount) {
  std::vector<float> sums(rightCount, -HUGE_VALF);
  float texts = kTextsOfDoubt;
  float chosen = 0;
  for (const Candidates& own : candidates) {
    if (own.empty() || Fusion().scoreOf(own[0].score) < kLeastForKind || sums[own[0].id] == own[0].score)
      continue;
    chosen += sums[own[0].id] == -HUGE_VALF ? 1 : 0;
    sums[own[0].id] = std::max(sums[own[0].id], own[0].score);
    ++texts;
  }
  return std::clamp((chosen / texts - kOwnShareOfKinds) / (kOwnShareOfPartners - kOwnShareOfKinds), 0.0F,
                    1.0F);
}

void discountRivals(std::span<Candidates> candidates, size_t rightCount, float weight) {
  std::vector<float> claims(rightCount);
  for (const Candidates& own : candidates) {
    if (!own.empty()) claims[own[0].id] = std::max(claims[own[0].id], own[0].score);
  }
  for (Candidates& own : candidates) {
    for (auto& [row, sum] : own) sum -= weight * std::max(0.0F, claims[row] - sum);
    keepBest(own, own.size());
  }
}

void dropUnclear(std::span<Candidates> candidates, Texts right) {
  const Fusion fusion;
  for (Candidates& own : candidates) {
    const auto next =
        std::ranges::find_if(own, [&](Scored other) { return right[other.id] != right[own[0].id]; });
    if (next != own.end() &&
        2 * fusion.scoreOf(own[0].score) - fusion.scoreOf(next->score) < kLeastScoreWithLead)
      own.clear();
  }
}

/// Leaves each text one candidate or none: the best pairs are made first.
void shareOutUniquely(std::span<Candidates> candidates, Texts left, FixedTexts& right, float leastSum) {
  std::vector<Scored> pairs;
  for (uint32_t text = 0; text < candidates.size(); ++text) {
    for (uint32_t at = 0; const Scored& candidate : candidates[text]) {
      if (candidate.score >= leastSum)
        pairs.push_back({text * uint32_t{kCandidates} + at++, candidate.score});
    }
  }
  keepBest(pairs, pairs.size());
  std::vector<uint8_t> taken(right.set.vectors.size());
  std::vector<Scored> partners(candidates.size(), {kNone, 0});
  const auto take = [&](uint32_t text, Scored partner) {
    partners[text] = partner;
    taken[partner.id] = 1;
    right.cells.erase(partner.id);
  };
  for (const Scored& pair : pairs) {
    const uint32_t text = pair.id / kCandidates;
    const Scored candidate = candidates[text][pair.id % kCandidates];
    if (partners[text].id == kNone && taken[candidate.id] == 0) take(text, candidate);
  }
  // A text whose candidates all went to others may have more beyond them.
  Finder finder(right);
  for (const Scored& pair : pairs) {
    const uint32_t text = pair.id / kCandidates;
    if (partners[text].id != kNone || pair.id % kCandidates != kCandidates - 1) continue;
    const Candidates free = finder.find(left[text], 1, [&taken](uint32_t row) { return taken[row] == 0; });
    if (!free.empty() && free[0].score >= leastSum) take(text, free[0]);
  }
  for (size_t text = 0; text < candidates.size(); ++text)
    candidates[text].assign(partners[text].id == kNone ? 0 : 1, partners[text]);
}

}  // namespace

std::vector<std::optional<Match>> matchLists(const Model& model, Texts left, Texts right,
                                             const MatchOptions& options, const Runner& runner) {
  requireListWithinLimit(left.size());
  FixedTexts partners(model.engine(), right, runner);
  std::vector<Candidates> candidates(left.size());
  shareOut(runner, "matching", left.size(), [&](Share share) {
    Finder finder(partners);
    for (uint32_t text = 0; share.next(text);) {
      const Candidates found = finder.find(left[text], kCandidates, [](uint32_t) { return true; });
      candidates[text] = found;  // A copy has no spare room.
    }
  });
  const float exclusive = exclusiveness(candidates, right.size());
  discountRivals(candidates, right.size(), kWeightOfRival * exclusive);
  const Fusion fusion;
  const float minScore = options.minScore.value_or(std::lerp(kLeastForKind, kLeastForPartner, exclusive));
  if (!options.minScore) dropUnclear(candidates, right);
  if (options.unique) shareOutUniquely(candidates, left, partners, fusion.leastSumFor(minScore));
  std::vector<std::optional<Match>> matches(left.size());
  for (size_t text = 0; text < left.size(); ++text) {
    if (candidates[text].empty()) continue;
    const auto [row, sum] = candidates[text][0];
    const float score = left[text] == right[row] ? 1 : fusion.scoreOf(sum);
    if (score >= minScore) matches[text] = {std::string(right[row]), row, score};
  }
  return matches;
}

}  // namespace kenning
