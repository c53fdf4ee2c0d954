#include "support/testing.h"

namespace kenning::testing {
namespace {

std::string tinyModel() { return readFile(sourceFile("tests/fixtures/format-1/tiny.kenning")); }

std::string withSection(std::string_view tag) {
  const OwnedContainer model(readFile(sourceFile("tests/fixtures/format-2/tiny.kenning")));
  ContainerWriter out;
  for (const auto& section : model->sections()) out.copy(section);
  out.begin(tag);
  out.text("from a later release");
  return out.finish();
}

}  // namespace

TEST_CASE("fields come back as they were written") {
  const OwnedContainer file = sectionOf([](ContainerWriter& out) {
    out.text("odd");
    out.array(std::vector<uint16_t>{1, 2, 65535});
    out.strings(std::vector<std::string>{"a", "", "bc"});
  });
  SectionReader section = file->open("test");
  CHECK(section.text() == "odd");
  CHECK(std::ranges::equal(section.array<uint16_t>(), std::vector{1, 2, 65535}));
  CHECK(section.strings() == std::vector<std::string_view>{"a", "", "bc"});
  CHECK(codeOf([&] { return section.text(); }) == "corrupt");
}

TEST_CASE("a stored float must be finite") {
  const OwnedContainer file = sectionOf([](ContainerWriter& out) { out.value(std::nanf("")); });
  CHECK(codeOf([&] { return file->open("test").array<float>(); }) == "corrupt");
}

TEST_CASE("a model cut at any length, or with any byte changed, is refused") {
  std::string bytes = tinyModel();
  size_t wrong = 0;
  for (size_t i = 0; i < bytes.size(); ++i) {
    wrong += codeOf([&] { return Container(std::string_view(bytes).substr(0, i)); }) == "truncated" ? 0 : 1;
    bytes[i] = static_cast<char>(~bytes[i]);
    wrong += codeOf([&] { return Container(bytes); }) == "none" ? 1 : 0;
    bytes[i] = static_cast<char>(~bytes[i]);
  }
  CHECK(wrong == 0);
}

TEST_CASE("what is passed by mistake is named") {
  CHECK(codeOf([] { return Model("\xEF\xBB\xBF\n<!doctype html>"); }) == "html-page");
  CHECK(codeOf([] { return Model("version https://git-lfs.github.com/spec/v1\n"); }) == "lfs-pointer");
  CHECK_THROWS_WITH(Model("\x1F\x8B\x08"), ContainsSubstring("gzip"));
  CHECK_THROWS_WITH(Model("3 2\nthe 0.1 0.2"), ContainsSubstring("--vectors"));
  CHECK(codeOf([] { return Model(readFile(sourceFile("models/en.analyzer"))); }) == "wrong-format");
  std::string newer = tinyModel();
  newer[8] = kFormatVersion + 1;
  CHECK(codeOf([&] { return Model(newer); }) == "newer-format");
}

TEST_CASE("an unknown section is skipped only if it is optional") {
  CHECK(codeOf([] { return Model(withSection("later")); }) == "none");
  CHECK(codeOf([] { return Model(withSection("LATER")); }) == "newer-format");
}

TEST_CASE("a huge length under a valid checksum is refused") {
  const OwnedContainer model(tinyModel());
  for (const auto& forged : model->sections()) {
    ContainerWriter out;
    for (const auto& section : model->sections()) {
      std::string payload(section.payload);
      if (section.tag == forged.tag) payload.replace(0, 8, 8, '\xFF');
      out.copy({section.tag, payload});
    }
    CHECK(codeOf([&] { return Model(out.finish()); }) == "corrupt");
  }
}

}  // namespace kenning::testing
