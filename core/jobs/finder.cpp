#include "jobs/finder.h"

namespace kenning {
namespace {

/// Each kind of evidence proposes this many rows beyond those that are wanted.
constexpr size_t kSpareCandidates = 24;

/// The rarest words propose rows, until so many have been read.
constexpr float kMostHoldersRead = 3000;

/// Of those, a row that holds much less of the query than another is left for the vectors to propose.
constexpr float kLeastShareOfBestCover = 0.45F;

TextSet setOf(const Engine& engine, Texts texts, const Runner& runner) {
  TextSet set(engine, {});
  set.add(texts, runner);
  return set;
}

}  // namespace

FixedTexts::FixedTexts(const Engine& engine, Texts texts, const Runner& runner)
    : set(setOf(engine, texts, runner)), cells(set.vectors, set.vectors.rowsWithDirection(), runner) {}

void Finder::findHolders() {
  const auto slots = letters_.slots();
  std::vector<Scored> rarest;
  for (uint32_t slot = 0; slot < slots.size(); ++slot) rarest.push_back({slot, -slots[slot].holders});
  keepBest(rarest, rarest.size());
  uint64_t chosen = 0;
  float holders = 0;
  for (const Scored& slot : rarest) {
    holders += slots[slot.id].holders;
    if (holders <= kMostHoldersRead) chosen |= uint64_t{1} << slot.id;
  }
  coverage_.clear();
  for (const LetterQuery::Like& like : letters_.likes()) {
    if ((chosen >> like.slot & 1U) == 0) continue;
    const uint8_t gain = Coverage::gainOf(like.likeness * slots[like.slot].weight);
    for (const uint32_t row : texts_.set.letters.holdersOf(like.word)) coverage_.add(row, like.slot, gain);
  }
}

std::vector<Scored> Finder::find(std::string_view query, size_t count,
                                 const std::function<bool(uint32_t)>& allows) {
  const VectorStore& vectors = texts_.set.vectors;
  const VectorStore::Probe& probe =
      probe_.emplace(texts_.set.letters.engine().embed(query, texts_.set.query, *scratch_));
  if (probe.isZero) return {};
  letters_.read(query, LetterQuery::Typing::Finished);
  findHolders();
  const Fusion fusion;
  std::vector<Scored> found;
  found.reserve(coverage_.touched().size());
  float most = 0;
  for (const uint32_t row : coverage_.touched()) {
    const float cover = coverage_.of(row);
    if (cover < kLeastShareOfBestCover * most || !allows(row)) continue;
    found.push_back({row, cover});
    most = std::max(most, cover);
  }
  std::erase_if(found, [most](const Scored& row) { return row.score < kLeastShareOfBestCover * most; });
  for (auto& [row, score] : found)
    score = fusion.sum(likelyCosine(hammingDistance(probe.signature, vectors.signature(row))), score);
  found.resize(putBestFirst(found, count + kSpareCandidates));
  texts_.cells.findNearest(probe.signature, count + count / 2 + kSpareCandidates, allows, near_);
  const size_t byLetters = found.size();
  for (const Scored& row : near_) {
    if (std::ranges::count(std::span(found).first(byLetters), row.id, &Scored::id) == 0) found.push_back(row);
  }
  for (auto& [row, sum] : found) sum = fusion.sum(vectors.cosine(probe, row), letters_.score(row));
  keepBest(found, count);
  return found;
}

}  // namespace kenning
