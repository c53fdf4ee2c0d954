#include "build/parsed_corpus.h"

#include <fmt/format.h>

#include <random>

#include "io/strings.h"

namespace kenning {
namespace {

constexpr std::string_view kSection = "parsed";
constexpr size_t kMaxFormBytes = 40;

class BlockBuilder {
 public:
  void add(const Tokens& tokens, std::span<const Paragraph::Anchor> anchors) {
    for (size_t i = 0; i < tokens.size(); ++i) {
      const Token& token = tokens[i];
      const bool usable = token.isWord() && token.form.size() <= kMaxFormBytes &&
                          token.lemma.size() <= kMaxFormBytes && token.form.find('\0') == std::string::npos &&
                          token.lemma.find('\0') == std::string::npos;
      key_.assign(1, static_cast<char>(token.tag));
      if (usable) key_.append(token.form).append(1, '\0').append(token.lemma);
      typeIds_.push_back(intern(types_, key_));
      while (!anchors.empty() && anchors[0].begin < token.begin) anchors = anchors.subspan(1);
      const bool startsAnchor = !anchors.empty() && anchors[0].begin == token.begin &&
                                i + 1 < tokens.size() && anchors[0].end == tokens[i + 1].end;
      const int64_t toHead = token.head == kNone ? 0 : int64_t{token.head} - static_cast<int64_t>(i);
      arcs_.push_back({static_cast<int16_t>(std::abs(toHead) <= INT16_MAX ? toHead : 0), token.relation,
                       static_cast<uint8_t>((i == 0 ? ParsedBlock::kStartsParagraph : 0) |
                                            (startsAnchor ? ParsedBlock::kStartsTwoWordAnchor : 0))});
    }
  }

  std::string finish(const SkipCounts& skipped) const {
    std::vector<Tag> tags;
    std::vector<std::string_view> forms;
    std::vector<std::string_view> lemmas;
    for (const std::string_view key : types_) {
      const size_t end = std::min(key.find('\0', 1), key.size());
      const std::string_view lemma = key.substr(std::min(end + 1, key.size()));
      tags.push_back(static_cast<Tag>(key[0]));
      forms.push_back(key.substr(1, end - 1));
      lemmas.push_back(lemma == forms.back() ? "" : lemma);
    }
    ContainerWriter out;
    out.begin(kSection);
    out.array(tags);
    out.strings(forms);
    out.strings(lemmas);
    IdList::write(typeIds_, tags.size(), out);
    out.array(arcs_);
    writeSkipped(skipped, out);
    return out.finish();
  }

 private:
  StringSet types_;
  std::string key_;
  std::vector<uint32_t> typeIds_;
  std::vector<ParsedBlock::Arc> arcs_;
};

std::string parseBatch(const Prose& prose, std::span<const ConlluSentence> parsed, const Analyzer& analyzer) {
  BlockBuilder block;
  Analyzer::Workspace workspace;
  Tokens tokens;
  for (const Paragraph& paragraph : prose) {
    std::span anchors(paragraph.anchors);
    for (const std::string_view piece : piecesOf(paragraph.text)) {
      analyzer.tokenizeWords(piece, workspace, tokens);
      analyzer.parse(tokens, workspace);
      block.add(tokens, std::exchange(anchors, {}));
    }
  }
  for (const ConlluSentence& sentence : parsed) block.add(tokensOf(sentence, analyzer.folding()), {});
  return block.finish({});
}

}  // namespace

ParsedBlock::ParsedBlock(OwnedContainer block) : file(std::move(block)) {
  SectionReader section = file->open(kSection);
  const auto tags = section.array<Tag>();
  const auto forms = section.strings();
  const auto lemmas = section.strings();
  for (size_t i = 0; i < tags.size(); ++i)
    types.push_back({forms[i], lemmas[i].empty() ? forms[i] : lemmas[i], tags[i]});
  typeIds = IdList(section, types.size());
  arcs = section.array<Arc>();
  skipped = readSkipped(section);
}

BlockFile parseCorpus(Corpus& corpus, const Container& analyzerFile, WorkFolder& work) {
  // A pipe cannot be checked for change, so it is always read afresh.
  std::string key = fmt::to_string(corpus.fingerprint().value_or(std::random_device()()));
  for (const std::string_view tag : Analyzer::kSections) {
    key += fmt::format(
        " {}", hashBytes(std::ranges::find(analyzerFile.sections(), tag, &Container::Section::tag)->payload));
  }
  return work.blocks("parse", key, true, [&](BlockWriter& out) {
    const Analyzer analyzer(analyzerFile);
    for (size_t i = 0; i < out.blocksKept(); ++i) {
      if (const auto batch = corpus.next()) corpus.clean(*batch);
    }
    const double start = corpus.fractionRead();
    Progress progress("parsing");
    runPipeline(
        [&] { return corpus.next(); },
        [&](const CorpusBatch& batch) { return parseBatch(corpus.clean(batch), batch.parsed, analyzer); },
        [&](const std::string& block) {
          out.add(block);
          progress.update((corpus.fractionRead() - start) / (1 - start));
        });
    out.add(BlockBuilder().finish(corpus.skipped()));
  });
}

}  // namespace kenning
