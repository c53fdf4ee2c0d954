#include <sys/resource.h>

#include <map>

#include "stages/external_counter.h"
#include "stages/recipe.h"
#include "stages/work_folder.h"
#include "support/testing.h"

namespace kenning::testing {

TEST_CASE("counts through hundreds of spills equal those in memory, with few files open") {
  Random random(1);
  std::vector<uint64_t> keys(2500);
  std::map<uint64_t, uint64_t> expected;
  for (uint64_t& key : keys) ++expected[key = random.below(300)];
  const TemporaryFolder folder;
  rlimit before{};
  getrlimit(RLIMIT_NOFILE, &before);
  const rlimit few{64, before.rlim_max};
  setrlimit(RLIMIT_NOFILE, &few);
  std::vector<std::pair<const uint64_t, uint64_t>> counted;
  {
    ExternalCounter counter(folder.path / "spills", 10);
    counter.add(keys);
    counter.finish([&](uint64_t key, uint64_t count) { counted.emplace_back(key, count); });
    CHECK(counter.spills() > 200);
  }
  setrlimit(RLIMIT_NOFILE, &before);
  CHECK(std::ranges::equal(counted, expected));
  CHECK(std::filesystem::is_empty(folder.path));
}

TEST_CASE("a recipe reads back what it writes, and names its mistakes") {
  Recipe recipe;
  recipe.apply(
      "credits = \"a \\\"b\\\"\\nc\"\n[apt.union_neighbors]\nnoun-noun = 7\n[tensors]\nform = "
      "\"sliced\"\nrate = 1e-4",
      "r.toml");
  CHECK((recipe.apt.neighbors[0][1] == 7 && recipe.tensors.form == TensorForm::Sliced));
  Recipe again;
  again.apply(recipe.text(), "again");
  CHECK((again.text() == recipe.text() && again.credits == "a \"b\"\nc"));
  CHECK_THROWS_WITH(
      recipe.apply("[skip_gram]\nepocs = 3", "r.toml"),
      ContainsSubstring("r.toml, line 2") && ContainsSubstring("Did you mean skip_gram.epochs?"));
  CHECK_THROWS_WITH(recipe.apply("apt.order = 4", ""), ContainsSubstring("from 1 to 3"));
  CHECK_THROWS_WITH(recipe.apply("seed = \"1\"", ""), ContainsSubstring("whole number"));
}

TEST_CASE("sizes") {
  CHECK((parseByteSize("5MB") == 5'000'000 && parseByteSize("1.5 gb") == 1'500'000'000 &&
         parseByteSize("700") == 700));
  for (const char* text : {"", "MB", "-1MB", "5 parsecs"})
    CHECK(codeOf([&] { return parseByteSize(text); }) == "invalid-argument");
}

TEST_CASE("a stage runs again only when its key changes or its result is damaged") {
  const TemporaryFolder folder;
  const Path usersFile = folder.file("stage-notes.txt", "mine");
  WorkFolder work(folder.path, true);
  int runs = 0;
  const auto run = [&](std::string_view key) {
    work.result("stage", key, [&](ContainerWriter& out) { out.value(++runs); });
  };
  for (const char* key : {"a", "a", "b"}) run(key);
  CHECK(runs == 2);
  std::filesystem::resize_file(work.fileFor("stage", "b"), 40);
  run("b");
  CHECK(runs == 3);
  CHECK(std::filesystem::exists(usersFile));
  CHECK_THROWS_WITH(WorkFolder(folder.path, true), ContainsSubstring("another build"));
}

TEST_CASE("a file that is not committed leaves the old one") {
  const TemporaryFolder folder;
  const Path path = folder.file("model", "old");
  AtomicFile{path}.write("new");
  CHECK(readFile(path) == "old");
  CHECK(std::distance(std::filesystem::directory_iterator(folder.path), {}) == 1);
}

}  // namespace kenning::testing
