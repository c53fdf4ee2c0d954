#include <future>
#include <numeric>
#include <ranges>

#include "search/duplicates.h"
#include "support/testing.h"

namespace kenning::testing {
namespace {

constexpr Index kWidth = 64;

void add(VectorStore& store, Vector vector) {
  vector.normalize();
  store.add({vector.data(), kWidth});
}

}  // namespace

TEST_CASE("Hamming distances estimate angles") {
  std::array<int8_t, 64> a{100, 0};
  std::array<int8_t, 64> b{71, 71};
  std::array<int8_t, 64> c{0, 100};
  CHECK(hammingDistance(signatureOf(a), signatureOf(b)) == near(64, 21));
  CHECK(hammingDistance(signatureOf(a), signatureOf(c)) == near(128, 24));
}

TEST_CASE("a large store finds planted neighbours and duplicates, and forgets what is removed") {
  Random random(1);
  const Matrix vectors = randomMatrix(kWidth, 4200, 1, random);
  VectorStore store(kWidth);
  for (const auto& column : vectors.colwise()) add(store, column);
  for (const Index original : {7, 7, 3000})
    add(store, vectors.col(original) + randomMatrix(kWidth, 1, 0.2F, random));
  Vector query = vectors.col(7).normalized();
  const auto idsFound = [&] {
    std::vector<uint32_t> ids;
    for (const Scored& match : store.search({query.data(), kWidth}, 3, 0.8F)) ids.push_back(match.id);
    std::ranges::sort(ids);
    return ids;
  };
  CHECK(idsFound() == std::vector<uint32_t>{7, 4200, 4201});
  CHECK(store.search({query.data(), kWidth}, SIZE_MAX, -1).size() == store.size());
  CHECK(findDuplicates(store, 0.9F) == std::vector<std::vector<uint32_t>>{{7, 4200, 4201}, {3000, 4202}});
  store.remove(7);
  store.truncate(4201);
  CHECK(idsFound() == std::vector<uint32_t>{4200});
  CHECK(findDuplicates(store, 0.9F).empty());
}

TEST_CASE("a chain of near vectors is one group, in whatever order they come") {
  // Steps of 0.3 radians along two circles: only neighbours reach a cosine of 0.9.
  Random random(2);
  std::vector<uint32_t> places(24);
  std::iota(places.begin(), places.end(), 0);
  for (int round = 0; round < 20; ++round) {
    random.shuffle(places);
    VectorStore store(kWidth);
    std::vector<std::vector<uint32_t>> chains(2);
    for (uint32_t id = 0; id < places.size(); ++id) {
      const Index chain = places[id] < 14 ? 0 : 1;
      const float angle = 0.3F * static_cast<float>(places[id]);
      Vector vector = Vector::Zero(kWidth);
      vector.segment(2 * chain, 2) << std::cos(angle), std::sin(angle);
      add(store, vector);
      chains[static_cast<size_t>(chain)].push_back(id);
    }
    CHECK(findDuplicates(store, 0.9F) == chains);
  }
}

TEST_CASE("rows that join cost few comparisons, and rows that nearly do meet the limit") {
  Random random(3);
  VectorStore store(kWidth);
  // Any two have a cosine near 0.9. All 45,000 pairs would be within the limit if their cosines were not
  // needed.
  for (int i = 0; i < 300; ++i) add(store, Vector::Ones(kWidth) + randomMatrix(kWidth, 1, 0.33F, random));
  CHECK(findDuplicates(store, 0.8F, 50'000).at(0).size() == 300);
  CHECK(codeOf([&] { return findDuplicates(store, 0.96F, 50'000); }) == "limit-exceeded");
  CHECK(codeOf([&] { return findDuplicates(store, 0.96F); }) == "none");
}

TEST_CASE("many threads get one thread's scores from one model") {
  const Model model(readFile(sourceFile("tests/fixtures/format-1/tiny.kenning")));
  const auto scoreOf = [&model](size_t i) {
    Options options;
    options.method = i % 2 == 0 ? "auto" : "apt-union";
    return model.similarity(i % 3 == 0 ? "small dog" : "a big wooden boat", "big cat", options);
  };
  std::vector<std::future<bool>> threads;
  const std::array expected{scoreOf(0), scoreOf(1), scoreOf(2), scoreOf(3), scoreOf(4), scoreOf(5)};
  for (int thread = 0; thread < 4; ++thread) {
    threads.push_back(std::async(std::launch::async, [&] {
      return std::ranges::all_of(std::views::iota(size_t{0}, size_t{120}),
                                 [&](size_t i) { return scoreOf(i) == expected[i % 6]; });
    }));
  }
  for (auto& thread : threads) CHECK(thread.get());
}

}  // namespace kenning::testing
