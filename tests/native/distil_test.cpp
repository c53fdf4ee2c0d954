#include "distil/contrast_rules.h"
#include "distil/teachers.h"
#include "support/testing.h"

namespace kenning::testing {
namespace {

std::string npy(std::string_view fields, std::string_view values) {
  const std::string header = fmt::format("{{{}, }}\n", fields);
  return fmt::format("\x93NUMPY\x01{}{}{}{}{}", '\0', static_cast<char>(header.size()), '\0', header, values);
}

template <class Value>
std::string npyOf(const std::vector<Value>& values, size_t rows) {
  return npy(fmt::format("'descr': '<f{}', 'fortran_order': False, 'shape': ({}, {})", sizeof(Value), rows,
                         values.size() / rows),
             asBytes(std::span(values)));
}

/// All that the rules make of a text in many tries, each as "anchor = near > far > far".
StringSet contrastsOf(std::string_view text) {
  Analyzer::Workspace workspace;
  const Sentence sentence(text, english().analyzer, workspace);
  const Opposites opposites(nullptr);
  const WordUses uses{.participles = {{"chase", "chased"}}};
  Random random(1);
  std::vector<WrittenContrast> found;
  for (int round = 0; round < 40; ++round) {
    for (const ContrastRule& rule : contrastRules()) {
      for (uint32_t token = 0; token < sentence.size(); ++token)
        rule.apply(sentence, token, {opposites, uses, random, found});
    }
  }
  StringSet written;
  for (const auto& [anchor, near, far, distance] : found)
    written.insert(fmt::format("{} = {} > {}", anchor, near, fmt::join(far, " > ")));
  return written;
}

}  // namespace

TEST_CASE("a .npy file of any float type gives its rows with length 1") {
  const TemporaryFolder folder;
  const Matrix expected{{0, 0.6F}, {-1, 0.8F}};
  const std::vector<uint32_t> rows{1, 0};
  for (const std::string& bytes : {npyOf<float>({3, 4, 0, -2}, 2), npyOf<double>({3, 4, 0, -2}, 2),
                                   npyOf<uint16_t>({0x4200, 0x4400, 0, 0xC000}, 2)}) {
    CHECK(NpyFile(folder.file("a.npy", bytes)).read(rows).isApprox(expected));
  }
}

TEST_CASE("a .npy file that is not a whole matrix of floats is refused with the reason") {
  const TemporaryFolder folder;
  const std::string sound = npyOf<float>({3, 4}, 1);
  for (const auto& [bytes, reason] : std::vector<std::pair<std::string, std::string>>{
           {"0.1 0.2\n", "numpy.save"},
           {sound.substr(0, sound.size() - 1), "promises"},
           {npy("'descr': '<i4', 'fortran_order': False, 'shape': (1, 1)", "abcd"), "floats"},
           {npy("'descr': '<f4', 'fortran_order': True, 'shape': (1, 1)", "abcd"), "by columns"},
           {npy("'descr': '<f4', 'fortran_order': False, 'shape': (1,)", "abcd"), "a matrix"},
           {npyOf(std::vector<float>(NpyFile::kMaxDimensions + 1), 1), "limit"},
           {npyOf<float>({NAN, 1}, 1), "row 1"}}) {
    CHECK_THROWS_WITH(NpyFile(folder.file("a.npy", bytes)).read(std::vector{0U}), ContainsSubstring(reason));
  }
}

TEST_CASE("teachers' rows stay in step with the texts, with or without rows for blank lines") {
  const TemporaryFolder folder;
  const Path texts = folder.file("texts.txt",
                                 "\xEF\xBB\xBF"
                                 "one\r\n\r\ntwo\r\n");
  const std::array files = {folder.file("a.npy", npyOf<float>({1, -1}, 2)),
                            folder.file("b.npy", npyOf<float>({-1, 0, 1}, 3))};
  const Teachers teachers(texts, "", files, std::array{3.0F});
  CHECK(teachers.vectorsOf(std::vector{0U, 1U})
            .isApprox(Matrix{{std::sqrt(0.75F), -std::sqrt(0.75F)}, {-0.5F, 0.5F}}));
  CHECK_THROWS_WITH(Teachers(folder.file("more.txt", "a\nb\nc\n"), "", files, {}),
                    ContainsSubstring("2 rows") && ContainsSubstring("3 texts"));
}

TEST_CASE("the rules make the contrasts that they describe") {
  CHECK(contrastsOf("We flew from Oslo to New York")
            .contains("We flew from Oslo to New York = We flew to New York from Oslo > We flew from New York "
                      "to Oslo > "));
  CHECK(contrastsOf("The fox chased a hen")
            .contains("The fox chased a hen = a hen was chased by The fox > a hen chased The fox > The fox "
                      "was chased by a hen"));
  CHECK(contrastsOf("I can't swim").contains("I can not swim =  > I can swim > "));
  CHECK(contrastsOf("She turned the radio off")
            .contains("She turned the radio off =  > She turned the radio on > "));
  CHECK(contrastsOf("I want a coffee cup").contains("coffee cup = cup of coffee > cup coffee > "));
}

}  // namespace kenning::testing
