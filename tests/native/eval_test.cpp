#include "eval/evaluate.h"
#include "eval/job_measures.h"
#include "io/table.h"
#include "support/testing.h"

namespace kenning::testing {
namespace {

Benchmark benchmarkOf(std::string_view content, Participants participants = {}) {
  const TemporaryFolder folder;
  return readBenchmark(folder.file("set.txt", content), participants);
}

std::string pairsIn(std::string_view content) {
  const Benchmark benchmark = benchmarkOf(content);
  std::string text;
  for (const auto& [a, b, ratings] : benchmark.pairs)
    text +=
        fmt::format("{}|{}|{} ", benchmark.texts[a].text, benchmark.texts[b].text, fmt::join(ratings, ","));
  return text;
}

/// Each text is an angle in degrees.
double measureByAngles(std::string_view job, const char* measure) {
  const Benchmark benchmark = benchmarkOf(job);
  const auto cosine = [&](uint32_t a, uint32_t b) {
    return std::cos((std::stod(benchmark.texts[a].text) - std::stod(benchmark.texts[b].text)) *
                    std::numbers::pi / 180);
  };
  return valueOf(evaluate(benchmark, cosine, 0), "all", measure);
}

constexpr std::string_view kRatings =
    "participant type ver s1lemma1 s1lemma2 s2lemma1 s2lemma2 rating\n"
    "participant1 verbobjects 0 tea pour cup fill 7\nparticipant2 verbobjects 0 tea pour cup fill 3\n"
    "participant1 verbobjects 0 tea pour kite fly 1\nparticipant2 verbobjects 0 tea pour kite fly 5\n";

}  // namespace

TEST_CASE("correlations on cases worked on paper") {
  const std::vector<double> x{1, 2, 3, 4};
  CHECK(pearson(x, std::vector<double>{1, 3, 2, 4}) == near(0.8));
  CHECK(ranksOf(std::vector<double>{5, 1, 5, 9}) == std::vector{2.5, 1.0, 2.5, 4.0});
  CHECK(spearman(x, std::vector<double>{1, 10, 100, 1000}) == near(1));
  CHECK(pearson(x, std::vector(4, 0.1)) == 0);
}

TEST_CASE("the bootstrap interval of a mean is about two standard errors wide each way") {
  std::vector<std::vector<size_t>> groups(1);
  for (size_t i = 0; i < 100; ++i) groups[0].push_back(i);
  const Estimate odd = bootstrap(groups, 400, [](std::span<const size_t> sample) {
    return static_cast<double>(std::ranges::count_if(sample, [](size_t i) { return i % 2 == 1; })) / 100;
  });
  CHECK((odd.value == near(0.5) && odd.low == near(0.4, 0.025) && odd.high == near(0.6, 0.025)));
}

TEST_CASE("Mitchell and Lapata's verb-object rows give the noun first, and score differently when pooled") {
  CHECK(pairsIn(kRatings) == "pour tea|fill cup|7,3 pour tea|fly kite|1,5 ");
  CHECK(benchmarkOf(kRatings, {2, 2}).pairs[0].ratings == std::vector{3.0});
  const auto measures =
      evaluate(benchmarkOf(kRatings), [](uint32_t, uint32_t b) { return b == 1 ? 0.9 : 0.1; }, 0);
  CHECK(valueOf(measures, "all", "spearman") == near(1));
  // The model's ranks 3.5, 3.5, 1.5, 1.5 against 4, 2, 1, 3.
  CHECK(valueOf(measures, "all", "pooled") == near(2 / std::sqrt(20.0)));
}

TEST_CASE("a table of pairs reads the same however it was saved") {
  for (const char* table :
       {"cat\tdog\t1.5\ntea\tcup\t2\n", "cat-n dog-n 1.5\ntea-n cup-v 2\n", "cat|||dog|||1.5\ntea|||cup|||2",
        "\xEF\xBB\xBFMy pairs\r\n\r\nWord1;Word2;Score\r\ncat;dog;1,5\r\n;;\r\n\"tea\";cup;2\r\n",
        "pair\tterm1\tterm2\tnote\trelatedness score\nx\tcat\tdog\ty\t1.5\nx\ttea\tcup\ty\t2\n",
        "uno,dos,tres\ncat,dog,1.5\ntea,cup,2\n"}) {
    CHECK(pairsIn(table) == "cat|dog|1.5 tea|cup|2 ");
  }
  CHECK(pairsIn("\"open\tclose\"\t1\nb\tc\t2\n") == "\"open|close\"|1 b|c|2 ");
  CHECK_THROWS_WITH(pairsIn("a,b,score\ncat,dog,1\ntea,cup,high\n"),
                    ContainsSubstring("line 3") && ContainsSubstring("high"));
  CHECK_THROWS_WITH(pairsIn("a,b,score\ncat,dog,1\ntea,cup,2\nTotal,,3\n"), ContainsSubstring("line 4"));
  CHECK_THROWS_WITH(pairsIn("cat,dog,1,5\ntea,cup,2,0\n"), ContainsSubstring("more than one column"));
}

TEST_CASE("a tie is not a right answer") {
  const Benchmark choice = benchmarkOf("a b | c | a | b | d | e | f | g\nh i | j | h | i | d | e | f | g\n");
  CHECK(valueOf(evaluate(choice, [](uint32_t, uint32_t) { return 0.0; }, 0), "all", "accuracy") == 0);
  CHECK(valueOf(evaluate(
                    choice, [&](uint32_t, uint32_t b) { return choice.texts[b].text == "c" ? 1.0 : 0.0; }, 0),
                "all", "accuracy") == 0.5);
}

TEST_CASE("questions share their candidates, and are scored as on paper") {
  const auto prefersFirst = [](uint32_t, uint32_t candidate) { return -static_cast<double>(candidate); };
  const Benchmark intents =
      benchmarkOf(R"({"train":[["a","x"],["b","y"]],"val":[["c","x"],["d","y"],["e","x"],["f","unseen"]]})");
  CHECK(intents.candidates.size() == 2);
  CHECK(valueOf(evaluate(intents, prefersFirst, 0), "all", "accuracy") == 0.5);

  // The first term's clauses come first and third, and the second term's second.
  const Benchmark clauses = benchmarkOf(
      "SBJ dog_N: pet_N that bark_V x_N\nSBJ cat_N: pet_N that purr_V x_N\nSBJ dog_N: pet_N that dig_V "
      "x_N\n");
  CHECK(clauses.candidates.size() == 3);
  CHECK(valueOf(evaluate(clauses, prefersFirst, 0), "all", "map") == near(((1 + 2.0 / 3) / 2 + 0.5) / 2));
}

TEST_CASE("job sets are scored as on paper") {
  const std::string lists =
      R"("texts":["0","30","60"],"queries":[{"text":"5","right":[0]},{"text":"5","right":[2,1]}]})";
  CHECK(measureByAngles(R"({"kind":"search",)" + lists, "mrr") == 0.75);
  CHECK(measureByAngles(R"({"kind":"match",)" + lists, "accuracy") == 0.5);
  // The means are at 20 and 90. The best threshold refuses 200 and 140, and so cannot refuse 22.
  CHECK(
      measureByAngles(
          R"({"kind":"route","examples":[{"text":"0","label":"a"},{"text":"40","label":"a"},{"text":"90","label":"b"}],
      "tests":[{"text":"60","label":"b"},{"text":"30","label":"a"},{"text":"200","label":null},{"text":"140","label":null},{"text":"22","label":null}]})",
          "accuracy") == near(0.8));
  CHECK(
      measureByAngles(
          R"({"kind":"group","texts":[{"text":"0","label":"a"},{"text":"90","label":"b"},{"text":"9","label":"a"},{"text":"99","label":"b"}]})",
          "nmi") == near(1));
  CHECK(measureByAngles(R"({"kind":"rate","pairs":[["0","9",3],["0","50",2],["0","90",1]]})", "spearman") ==
        near(1));
  CHECK(
      measureByAngles(
          R"({"kind":"choose","questions":[{"text":"0","options":["9","50"],"right":0},{"text":"0","options":["9","50"],"right":1}]})",
          "accuracy") == 0.5);
  // Entropies of 1 and 0.811 bits, and a joint one of 1.5.
  CHECK(normalizedMutualInformation(std::vector{0U, 0U, 1U, 1U}, std::vector{0U, 0U, 0U, 1U}) ==
        near(0.3437));
  CHECK_THROWS_WITH(benchmarkOf(R"({"kind":"match","texts":["a"],"queries":[{"text":"b","right":[1]}]})"),
                    ContainsSubstring("only 1"));
  CHECK_THROWS_WITH(benchmarkOf(R"({"kind":"route","examples":[]})"), ContainsSubstring("expected"));
}

TEST_CASE("k-means finds groups that lie close together") {
  std::vector<std::string> texts;
  for (int i = 0; i < 60; ++i)
    texts.push_back(fmt::format(R"({{"text":"{}","label":"{}"}})", i % 4 * 30 + i / 4, i % 4));
  CHECK(measureByAngles(fmt::format(R"({{"kind":"group","texts":[{}]}})", fmt::join(texts, ",")), "nmi") ==
        near(1));
}

TEST_CASE("a cell never starts a formula or another cell") {
  CHECK(textCell("plain text") == "plain text");
  CHECK(textCell(" =1+1") == "' =1+1");
  CHECK(textCell("\uFF1D1") == "'\uFF1D1");
  CHECK(textCell("a\t=b\nc") == "a =b c");
  CHECK(textCell("\"=a\"") == "\"\"\"=a\"\"\"");
  CHECK(textCell("a,=b") == "\"a,=b\"");
}

}  // namespace kenning::testing
