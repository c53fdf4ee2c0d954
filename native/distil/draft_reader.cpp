#include "distil/draft_reader.h"

#include "io/strings.h"

namespace kenning {
namespace {

constexpr std::string_view kList = "list";

/// A file whose one section lists the strings, each once.
OwnedContainer listFile(std::span<const std::string> strings) {
  ContainerWriter out;
  out.begin(kList);
  out.strings(StringSet(strings.begin(), strings.end()));
  return OwnedContainer(out.finish());
}

StringTable tableIn(const OwnedContainer& file) {
  SectionReader section = file->open(kList);
  return StringTable(section);
}

}  // namespace

DraftReader::DraftReader(const Draft& draft, const Analyzer& analyzer)
    : vocabulary_(draft.lexis, analyzer.lemmatizer()),
      rareWords_(listFile(draft.lexis.rareWords)),
      speller_(*vocabulary_, draft.hasParser ? analyzer.lexicon() : noLexicon_, tableIn(rareWords_)),
      terms_(analyzer, *vocabulary_, speller_),
      trees_(analyzer, *vocabulary_, speller_) {}

std::vector<Terms> DraftReader::read(std::span<const std::string> texts) const {
  TermReader::Workspace workspace;
  std::vector<Terms> all(texts.size());
  for (size_t i = 0; i < texts.size(); ++i)
    terms_.read(texts[i], TermReader::Joining::Yes, workspace, all[i]);
  return all;
}

OwnedRowReader::OwnedRowReader(std::span<const std::string> keys, const Vocabulary& vocabulary)
    : file_(listFile(keys)), section_(file_->open(kList)), reader_(section_, vocabulary) {}

}  // namespace kenning
