// Each text joins the group of an earlier one, if it is a duplicate of that group's first. No chain can form.
#include "jobs/agreement.h"
#include "jobs/cells.h"
#include "kenning/jobs.h"
#include "share_out.h"

namespace kenning {
namespace {

/// Of the earlier texts with the nearest signatures, and of those with the highest cosines among them.
constexpr size_t kNearTexts = 16;
constexpr size_t kTextsJudged = 5;

/// An abbreviation may take this much from a cosine, which writing it out gives back.
constexpr float kLossByAbbreviation = 0.7F;

/// Two words may stand for one another if their cosine is within this of `minScore`.
constexpr float kSlackOfWords = 0.25F;

/// Rounding must not keep a text from a `minScore` of 1 with itself.
constexpr float kLeastCosineOfSame = 0.9995F;

struct Corpus {
  const Engine& engine;
  Query query;
  DuplicateOptions options;
  std::vector<std::string_view> texts;  ///< Distinct.
  VectorStore vectors;
  std::vector<uint8_t> mayBeShortened;
};

/// Scores one text against others. One thread uses one at a time.
class Judge {
 public:
  explicit Judge(const Corpus& corpus) : corpus_(corpus), scratch_(corpus.engine) {}

  [[nodiscard]] float leastCosine(uint32_t a, uint32_t b) const {
    const bool mayBeShortened = corpus_.mayBeShortened[a] + corpus_.mayBeShortened[b] > 0;
    return corpus_.options.minScore - (mayBeShortened ? kLossByAbbreviation : 0);
  }

  /// Empty unless they are duplicates.
  std::optional<float> score(uint32_t text, uint32_t other) {
    const float minScore = corpus_.options.minScore;
    float cosine = corpus_.vectors.cosine(text, other);
    if (cosine < leastCosine(text, other)) return std::nullopt;
    if (corpus_.options.ignoreDetails) return cosine;
    if (std::exchange(read_, text) != text) readDetails(corpus_.texts[text], corpus_.engine, *scratch_, own_);
    readDetails(corpus_.texts[other], corpus_.engine, *scratch_, other_);
    const Agreement agreement(own_, other_, corpus_.engine);
    if ((cosine < minScore && !agreement.hasRespellings()) ||
        !agreement.holds(minScore - kSlackOfWords, cosine >= minScore))
      return std::nullopt;
    if (agreement.hasRespellings()) {
      const auto embed = [&](size_t side) {
        return corpus_.engine.embed(std::string_view(agreement.respelled(side)).substr(0, kMaxTextBytes),
                                    corpus_.query, *scratch_);
      };
      const Eigen::VectorXf first = embed(0);
      const float respelled = first.dot(embed(1));
      cosine = std::max(cosine, respelled > kLeastCosineOfSame ? 1 : respelled);
    }
    return cosine >= minScore ? std::optional(cosine) : std::nullopt;
  }

 private:
  const Corpus& corpus_;
  Engine::Loan scratch_;
  Details own_;
  Details other_;
  uint32_t read_ = kNone;
};

/// Texts that could agree share a block, so that those from one template are never compared.
struct Blocks {
  std::vector<uint32_t> ofText;  ///< `kNone` for a text that is alone.
  std::vector<Cells> cells;
};

Blocks findBlocks(Corpus& corpus, const Runner& runner) {
  std::vector<uint64_t> keys(corpus.texts.size());
  corpus.mayBeShortened.resize(keys.size());
  shareOut(runner, "reading", corpus.options.ignoreDetails ? 0 : keys.size(), [&](Share share) {
    const Engine::Loan scratch(corpus.engine);
    Details details;
    for (uint32_t text = 0; share.next(text);) {
      readDetails(corpus.texts[text], corpus.engine, *scratch, details);
      keys[text] = details.key();
      corpus.mayBeShortened[text] = details.mayBeShortened() ? 1 : 0;
    }
  });
  ankerl::unordered_dense::map<uint64_t, std::vector<uint32_t>> textsOfKey;
  for (const uint32_t text : corpus.vectors.rowsWithDirection()) textsOfKey[keys[text]].push_back(text);
  Blocks blocks{std::vector(keys.size(), kNone)};
  for (const auto& [key, texts] : textsOfKey) {
    if (texts.size() == 1) continue;
    for (const uint32_t text : texts) blocks.ofText[text] = static_cast<uint32_t>(blocks.cells.size());
    blocks.cells.emplace_back(corpus.vectors, texts, runner);
  }
  return blocks;
}

/// For each text, the earlier ones that it is a duplicate of, best first.
std::vector<std::vector<Scored>> findEarlier(const Corpus& corpus, const Blocks& blocks,
                                             const Runner& runner) {
  std::vector<std::vector<Scored>> earlier(corpus.texts.size());
  shareOut(runner, "comparing", earlier.size(), [&](Share share) {
    Judge judge(corpus);
    std::vector<Scored> near;
    for (uint32_t text = 0; share.next(text);) {
      if (blocks.ofText[text] == kNone) continue;
      blocks.cells[blocks.ofText[text]].findNearest(
          corpus.vectors.signature(text), kNearTexts, [text](uint32_t other) { return other < text; }, near);
      for (auto& [other, cosine] : near) cosine = corpus.vectors.cosine(text, other);
      keepBest(near, kTextsJudged);
      for (const Scored& other : near) {
        if (const auto score = judge.score(text, other.id)) earlier[text].push_back({other.id, *score});
      }
    }
  });
  return earlier;
}

/// For each text, its group's first and its score with that.
std::vector<Scored> chooseFirsts(const Corpus& corpus, std::span<const std::vector<Scored>> earlier) {
  std::vector<Scored> firsts;
  Judge judge(corpus);
  for (uint32_t text = 0; text < earlier.size(); ++text) {
    Scored best{text, 1};
    for (const auto [other, score] : earlier[text]) {
      const uint32_t first = firsts[other].id;
      const auto withFirst = first == other ? std::optional(score) : judge.score(text, first);
      if (!withFirst) continue;
      best = {first, *withFirst};
      break;
    }
    firsts.push_back(best);
  }
  return firsts;
}

}  // namespace

std::vector<std::vector<Match>> findDuplicates(const Model& model, Texts texts,
                                               const DuplicateOptions& options, const Options& embedding,
                                               const Runner& runner) {
  if (!(options.minScore > 0 && options.minScore <= 1))
    throw Error(errors::kInvalidArgument, "minScore for duplicates must be above 0 and at most 1");
  requireListWithinLimit(texts.size());
  std::vector<std::string> masked;
  for (const std::string_view text : options.ignoreDetails ? texts : Texts())
    masked.push_back(withoutCodes(messageOf(text)));
  ankerl::unordered_dense::set<std::string_view, WordHash> distinct;
  std::vector<uint32_t> distinctOf;
  for (size_t i = 0; i < texts.size(); ++i) {
    const auto place = distinct.insert(options.ignoreDetails ? masked[i] : messageOf(texts[i])).first;
    distinctOf.push_back(static_cast<uint32_t>(place - distinct.begin()));
  }
  const Engine& engine = model.engine();
  Corpus corpus{engine, engine.resolveDense(embedding), options, std::move(distinct).extract(),
                VectorStore(engine.dense.dimensions)};
  corpus.vectors.embedAll(engine, corpus.query, corpus.texts, runner);
  const std::vector<Scored> firsts =
      chooseFirsts(corpus, findEarlier(corpus, findBlocks(corpus, runner), runner));

  std::vector<Scored> bySize(firsts.size());
  for (const uint32_t text : distinctOf) {
    if (corpus.vectors.hasDirection(text))
      bySize[firsts[text].id] = {firsts[text].id, bySize[firsts[text].id].score + 1};
  }
  std::erase_if(bySize, [](const Scored& group) { return group.score < 2; });
  keepBest(bySize, bySize.size());
  std::vector<uint32_t> groupOf(firsts.size(), kNone);
  for (uint32_t group = 0; group < bySize.size(); ++group) groupOf[bySize[group].id] = group;
  std::vector<std::vector<Match>> groups(bySize.size());
  for (uint32_t i = 0; i < texts.size(); ++i) {
    const auto [first, score] = firsts[distinctOf[i]];
    if (groupOf[first] != kNone) groups[groupOf[first]].push_back({std::string(texts[i]), i, score});
  }
  return groups;
}

}  // namespace kenning
