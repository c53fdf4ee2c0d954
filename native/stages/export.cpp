#include "stages/export.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "io/strings.h"
#include "io/table.h"
#include "stages/draft.h"

namespace kenning {
namespace {

std::string withUnderscores(std::string_view text) {
  std::string joined(text);
  std::ranges::replace(joined, ' ', '_');
  return joined;
}

/// The APT toolkit's format: a word, then each feature and its weight, all between tabs.
void exportApt(const Engine& model, AtomicFile& file) {
  const SparseSpace& space = model.spaceFor({});
  SparseSpace::Sum sum;
  for (uint32_t word = 0; word < space.rows(); ++word) {
    if (!space.has(word)) continue;
    std::string line = withUnderscores(model.vocabulary.text(word));
    for (const auto& [key, weight] : space.vectorOf(word, sum)) {
      line += fmt::format("\t{}:{}\t{:.4g}", pathOf(key).text(),
                          withUnderscores(model.vocabulary.text(wordOf(key))), weight);
    }
    file.write(line + "\n");
  }
}

StringMap<std::span<const float>> rowsOf(const Draft& draft) {
  StringMap<std::span<const float>> rows;
  const auto dimensions = static_cast<size_t>(draft.wordVectors.rows());
  for (size_t i = 0; i < draft.lexis.words.size(); ++i)
    rows.emplace(draft.lexis.words[i].text, std::span(draft.wordVectors.data() + i * dimensions, dimensions));
  for (size_t i = 0; i < draft.learnedPhrases(); ++i)
    rows.emplace(draft.lexis.phrases[i].text,
                 std::span(draft.phraseVectors.data() + i * dimensions, dimensions));
  return rows;
}

}  // namespace

void exportVectors(const Engine& model, std::string_view format, const Path& path) {
  AtomicFile file(path);
  if (format == "apt") {
    exportApt(model, file);
    file.commit();
    return;
  }
  const Draft draft = Draft::fromModel(model);
  const auto rows = rowsOf(draft);
  std::string labels;
  if (format != "projector") file.write(fmt::format("{} {}\n", rows.size(), model.dense.dimensions));
  for (const auto& [name, vector] : rows) {
    if (format == "projector") {
      labels += textCell(name) + "\n";
      file.write(fmt::format("{:.5f}\n", fmt::join(vector, "\t")));
    } else if (format == "word2vec") {
      file.write(fmt::format("{} {:.5f}\n", withUnderscores(name), fmt::join(vector, " ")));
    } else {
      file.write(fmt::format("{} {}\n", withUnderscores(name), asBytes(vector)));
    }
  }
  if (format == "projector") writeFile(Path(path).replace_extension(".labels.tsv"), labels);
  file.commit();
}

}  // namespace kenning
