#include "stages/parsed_corpus.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <random>

#include "io/strings.h"

namespace kenning {
namespace {

constexpr std::string_view kSection = "parsed";
constexpr size_t kMaxFormBytes = 40;

class BlockBuilder {
 public:
  void add(const Tokens& tokens, std::span<const Paragraph::Anchor> anchors, bool startsText) {
    for (size_t i = 0; i < tokens.size(); ++i) {
      const Token& token = tokens[i];
      const bool usable = token.isWord() && token.form.size() <= kMaxFormBytes &&
                          token.lemma.size() <= kMaxFormBytes && !token.form.contains('\0') &&
                          !token.lemma.contains('\0');
      key_.assign(1, static_cast<char>(token.tag));
      if (usable) key_.append(token.form).append(1, '\0').append(token.lemma);
      typeIds_.push_back(intern(types_, key_));
      while (!anchors.empty() && anchors[0].begin < token.begin) anchors = anchors.subspan(1);
      const bool startsAnchor = !anchors.empty() && anchors[0].begin == token.begin &&
                                i + 1 < tokens.size() && anchors[0].end == tokens[i + 1].end;
      const int64_t toHead = token.head == kNone ? 0 : int64_t{token.head} - static_cast<int64_t>(i);
      arcs_.push_back({static_cast<int16_t>(std::abs(toHead) <= INT16_MAX ? toHead : 0), token.relation,
                       static_cast<uint8_t>((i == 0 ? ParsedBlock::kStartsParagraph : 0) |
                                            (i == 0 && startsText ? ParsedBlock::kStartsText : 0) |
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
      block.add(tokens, std::exchange(anchors, {}),
                !paragraph.continuesText && piece.data() == paragraph.text.data());
    }
  }
  for (const ConlluSentence& sentence : parsed) block.add(tokensOf(sentence, analyzer.folding()), {}, true);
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

BlockFile parseCorpus(Corpus& corpus, Screen* screen, const Container& analyzerFile, WorkFolder& work) {
  // A pipe cannot be checked for change, so it is always read afresh.
  std::string key = fmt::to_string(corpus.fingerprint().value_or(std::random_device()()));
  if (screen != nullptr) key += fmt::format(" {}", screen->keptWords());
  for (const std::string_view tag : Analyzer::kSections) {
    key += fmt::format(
        " {}", hashBytes(std::ranges::find(analyzerFile.sections(), tag, &Container::Section::tag)->payload));
  }
  return work.blocks("parse", key, true, [&](BlockWriter& out) {
    const Analyzer analyzer(analyzerFile);
    // A screen remembers what it has seen, so it takes the batches in order.
    const auto next = [&]() -> std::optional<std::pair<CorpusBatch, Prose>> {
      auto batch = corpus.next();
      if (!batch) return std::nullopt;
      if (screen == nullptr) return std::pair(std::move(*batch), Prose());
      Prose prose = screen->apply(corpus.clean(*batch));
      std::erase_if(batch->parsed, [&](const ConlluSentence& sentence) { return !screen->admits(sentence); });
      batch->records.clear();
      return std::pair(std::move(*batch), std::move(prose));
    };
    for (size_t i = 0; i < out.blocksKept(); ++i) {
      if (const auto read = next()) corpus.clean(read->first);
    }
    const double start = corpus.fractionRead();
    Progress progress("parsing");
    runPipeline(
        next,
        [&](const std::pair<CorpusBatch, Prose>& read) {
          return parseBatch(screen != nullptr ? read.second : corpus.clean(read.first), read.first.parsed,
                            analyzer);
        },
        [&](const std::string& block) {
          out.add(block);
          progress.update((corpus.fractionRead() - start) / (1 - start));
        });
    SkipCounts skipped = corpus.skipped();
    if (screen != nullptr) skipped.merge(screen->skipped);
    out.add(BlockBuilder().finish(skipped));
  });
}

std::vector<std::string> sampleOfTexts(const BlockFile& parsed, size_t count) {
  constexpr size_t kLongestText = 40;
  const size_t fromEach = count / parsed.size() + 1;
  std::vector<std::string> texts;
  const auto textsOf = [fromEach](OwnedContainer file) {
    const ParsedBlock block(std::move(file));
    std::vector<std::string> some;
    for (size_t token = 0, length = 0; token < block.size() && some.size() <= fromEach; ++token, ++length) {
      if ((block.arcs[token].flags & ParsedBlock::kStartsParagraph) != 0 || length == kLongestText) {
        some.emplace_back();
        length = 0;
      }
      const std::string_view form = block.typeAt(token).form;
      if (!form.empty()) some.back().append(some.back().empty() ? "" : " ").append(form);
    }
    some.resize(std::min(some.size(), fromEach));
    std::erase(some, "");
    return some;
  };
  forEachBlock(parsed, "choosing texts", textsOf,
               [&](std::vector<std::string>& some) { std::ranges::move(some, std::back_inserter(texts)); });
  return texts;
}

}  // namespace kenning
