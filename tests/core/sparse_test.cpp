#include <map>

#include "io/strings.h"
#include "support/testing.h"
#include "train/cooccurrence.h"
#include "train/ppmi.h"
#include "train/sparse_matrix.h"

namespace kenning::testing {
namespace {

using Counts = std::map<std::string, float>;

/// The four sentences of Kober et al.'s section 3, as word/head/relation.
class PaperCorpus {
 public:
  explicit PaperCorpus(std::initializer_list<std::string_view> sentences = {
                           "we/2/nsubj folded/0/root the/5/det clean/5/amod clothes/2/obj",
                           "i/2/nsubj like/0/root your/4/nmod clothes/2/obj",
                           "we/2/nsubj bought/0/root white/4/amod shoes/2/obj yesterday/2/obl",
                           "he/2/nsubj folded/0/root the/5/det white/5/amod sheets/2/obj"}) {
    for (const std::string_view sentence : sentences) {
      for (int position = 1; const std::string_view entry : splitWords(sentence)) {
        const auto parts = split(entry, "/");
        const int head = parseNumber<int>(parts[1]).value_or(0);
        tokens_.push_back({intern(words_, parts[0]), kNone,
                           static_cast<int16_t>(head == 0 ? 0 : head - position), relationNamed(parts[2]),
                           position == 1});
        ++position;
      }
    }
  }

  template <class Add>
  SparseVector vectorOf(std::string_view word, size_t reach, const Add& add) {
    std::vector<uint64_t> events;
    add(tokens_, reach, std::vector(words_.size(), true), events);
    SparseVector vector;
    for (const uint64_t event : events) {
      if (Cooccurrence::word(event) == intern(words_, word))
        vector = unite(vector, {{Cooccurrence::feature(event), 1}});
    }
    return vector;
  }

  SparseVector apt(std::string_view word, size_t order = 3) {
    return vectorOf(word, order, addTypedCooccurrences);
  }

  [[nodiscard]] Counts named(const SparseVector& vector) const {
    Counts counts;
    for (const auto& [key, weight] : vector)
      counts[pathOf(key).text() + ":" + words_.values()[wordOf(key)]] = weight;
    return counts;
  }

 private:
  StringSet words_;
  std::vector<EncodedToken> tokens_;
};

bool includes(const Counts& all, const Counts& part) { return std::ranges::includes(all, part); }

DependencyPath randomPath(Random& random) {
  DependencyPath path;
  for (uint32_t steps = random.below(4); steps > 0; --steps) {
    path = path.then({static_cast<Relation>(random.below(3)), random.chance(0.5F)}).value_or(path);
  }
  return path;
}

SparseVector randomVector(Random& random, uint32_t words = 4) {
  SparseVector vector;
  for (int i = 0; i < 20; ++i)
    vector = unite(vector, {{featureKey(randomPath(random), random.below(words)),
                             static_cast<float>(1 + random.below(3))}});
  return vector;
}

}  // namespace

TEST_CASE("Table 1: the features of white and clothes, and the offset") {
  PaperCorpus corpus;
  CHECK(includes(
      corpus.named(corpus.apt("white")),
      {{"_amod:shoes", 1}, {"_amod»_obj:bought", 1}, {"_amod»_obj:folded", 1}, {"_amod»_obj»nsubj:we", 1}}));
  CHECK(includes(
      corpus.named(offset(corpus.apt("white"), Relation::Amod)),
      {{":shoes", 1}, {"_obj:bought", 1}, {"_obj:folded", 1}, {"_obj»nsubj:we", 1}, {"amod:white", 2}}));
  CHECK(includes(
      corpus.named(corpus.apt("clothes")),
      {{"amod:clean", 1}, {"_obj:like", 1}, {"_obj:folded", 1}, {"_obj»nsubj:we", 1}, {":clothes", 2}}));
  CHECK(corpus.named(corpus.apt("white", 1)) ==
        Counts{{":white", 2}, {"_amod:shoes", 1}, {"_amod:sheets", 1}});
}

TEST_CASE("Table 2: union and intersection") {
  PaperCorpus corpus;
  const SparseVector white = offset(corpus.apt("white"), Relation::Amod);
  const SparseVector clothes = corpus.apt("clothes");
  CHECK(includes(corpus.named(unite(white, clothes)), {{":shoes", 1},
                                                       {"amod:clean", 1},
                                                       {"_obj:bought", 1},
                                                       {"_obj:folded", 2},
                                                       {"_obj:like", 1},
                                                       {"_obj»nsubj:we", 2}}));
  // The paper's table leaves out the article.
  CHECK(corpus.named(intersect(white, clothes, Merge::Add)) ==
        Counts{{"_obj:folded", 2}, {"_obj»nsubj:we", 2}, {"det:the", 2}});
  CHECK(intersect({{1, 2}, {2, 5}}, {{1, 3}}, Merge::Min) == SparseVector{{1, 2}});
  CHECK(intersect({{1, 2}, {2, 5}}, {{1, 3}}, Merge::Product) == SparseVector{{1, 6}});
}

TEST_CASE("dependents by one relation share a node, and a window stays in its paragraph") {
  PaperCorpus corpus({"dry/3/amod white/3/amod wine/0/root", "red/0/root"});
  CHECK(corpus.named(corpus.apt("white")) == Counts{{":white", 1}, {":dry", 1}, {"_amod:wine", 1}});
  CHECK(corpus.named(corpus.vectorOf("wine", 1, addWindowCooccurrences)) == Counts{{":white", 1}});
}

TEST_CASE("path algebra") {
  Random random(7);
  for (int round = 0; round < 500; ++round) {
    const DependencyPath path = randomPath(random);
    const DependencyPath::Step step{static_cast<Relation>(random.below(3)), random.chance(0.5F)};
    REQUIRE(path.isValid());
    if (const auto longer = path.then(step); longer && longer->length() > path.length()) {
      CHECK((longer->isValid() && longer->then({step.relation, !step.up}) == path));
    }
    // Offsetting is stepping down to the dependent and then walking the path.
    std::optional<DependencyPath> walked = DependencyPath().then({step.relation, false});
    for (size_t i = 0; i < path.length() && walked; ++i) walked = walked->then(path[i]);
    CHECK(path.offset(step.relation) == walked);
  }
}

TEST_CASE("offsetting keeps vectors sorted and distributes over union") {
  Random random(8);
  for (int round = 0; round < 30; ++round) {
    const SparseVector a = randomVector(random);
    const SparseVector b = randomVector(random);
    const auto relation = static_cast<Relation>(random.below(3));
    CHECK(std::ranges::is_sorted(offset(a, relation), {}, &WeightedFeature::key));
    CHECK(offset(unite(a, b), relation) == unite(offset(a, relation), offset(b, relation)));
    CHECK(intersect(a, b, Merge::Add) == intersect(b, a, Merge::Add));
  }
}

TEST_CASE("shifted PPMI on a case worked on paper") {
  const FeatureKey other =
      featureKey(DependencyPath().then({Relation::Obj, true}).value_or(DependencyPath()), 0);
  const SparseVector first = {{0, 3}, {1, 1}, {other, 4}};
  const auto weights = [&](float shift, bool perPath) {
    Ppmi ppmi(shift, perPath);
    ppmi.addTotals(first);
    ppmi.addTotals({{0, 1}, {1, 7}});
    return ppmi.weigh(first, SIZE_MAX);
  };
  // Globally 3 * 16 / (8 * 4). Within the empty path 3 * 12 / (4 * 4), and the other path has one event
  // alone.
  CHECK(weightOf(weights(1, false), 0) == near(std::log(1.5)));
  CHECK(weightOf(weights(1, false), other) == near(std::log(2)));
  CHECK(weightOf(weights(2, true), 0) == near(std::log(2.25 / 2)));
  CHECK(weights(1, true).size() == 1);
}

TEST_CASE("the inverted index and the stored space agree with plain cosines") {
  Random random(6);
  SparseRows space;
  for (int word = 0; word < 24; ++word) space.rows.push_back(randomVector(random, 24));
  const NumberedRows rows(space);
  const OwnedContainer file =
      sectionOf([&](ContainerWriter& out) { writeSparseSpace(rows, {}, {}, {}, out); });
  const SparseSpace stored(file->open("test"), 24);
  SparseSpace::Sum sum;
  CHECK(stored.vectorOf(5, sum) == space.rows[5]);
  for (SparseVector& row : space.rows) normalize(row);
  const std::vector<float> scanned = stored.scoreAll(space.rows[3], sum);
  std::vector<float> scratch;
  const auto nearest = SparseNeighbors(rows).nearest(3, 5, scratch);
  REQUIRE(nearest.size() == 5);
  for (const auto& [word, score] : nearest)
    CHECK((score == near(dot(space.rows[3], space.rows[word])) && score == near(scanned[word])));
  CHECK(std::ranges::count_if(scanned, [&](float score) { return score > nearest.back().score + 1e-5F; }) <=
        5);
}

TEST_CASE("a stored row survives gaps too long for one entry") {
  SparseRows space{std::vector<SparseVector>(9000)};
  for (uint32_t word = 0; word < 9000; ++word) space.rows[0].push_back({word, 1});
  space.rows[1] = {{0, 2}, {4096, 15}, {8999, 1}};
  const OwnedContainer file =
      sectionOf([&](ContainerWriter& out) { writeSparseSpace(NumberedRows(space), {}, {}, {}, out); });
  SparseSpace::Sum sum;
  CHECK(SparseSpace(file->open("test"), 9000).vectorOf(1, sum) == space.rows[1]);
}

}  // namespace kenning::testing
