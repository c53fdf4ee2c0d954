// One ranking from meaning and letters. The rows that share letters with the query are tried first: they
// usually score so well that no other row could be among the best, and then the vectors need no scan.
#include <deque>

#include "records/filter.h"

namespace kenning {
namespace {

/// Up to this many rows, all are scored.
constexpr size_t kMostRowsScoredWhole = 4096;

// Beyond it, this many of those that share letters with the query, this many of those with the nearest
// signatures, and more of both for each result. A search by meaning alone goes on until it is sure.
constexpr size_t kLetterCandidates = 160;
constexpr size_t kMeaningCandidates = 700;
constexpr size_t kCandidatesForResult = 8;

/// A synonym is a little less than the word that was typed.
constexpr float kWeightOfRewording = 0.96F;

/// A shorter form, or a rarer word, is more likely the beginning of another.
constexpr size_t kShortestWholeWord = 3;
constexpr uint32_t kRarestWholeWord = 30'000;

/// A row that has a quoted query word for word goes this far towards the highest score.
constexpr float kWorthOfQuotation = 0.7F;
constexpr float kLeastCoverOfQuotation = 0.6F;

/// Rounding leaves a text's cosine with itself above this.
constexpr float kLeastCosineWithItself = 0.999F;

/// A tag or a passage that fits counts for less in a record whose title is about something else.
constexpr float kShareOfLeadingRow = 0.25F;

struct Found {
  uint32_t row;
  uint32_t entry;
  float sum;
  const LetterQuery* letters;
};

/// The best row of each of the best records.
class Best {
 public:
  Best(size_t limit, float least) : limit_(limit), least_(least) {}

  [[nodiscard]] bool wouldTake(float sum) const { return sum >= least_; }

  void offer(const Found& found) {
    if (!wouldTake(found.sum)) return;
    found_.push_back(found);
    if (found_.size() / 2 > limit_) settle();
  }

  /// What a row must reach.
  float least() {
    if (found_.size() >= limit_) settle();
    return least_;
  }

  bool isFull() {
    least();
    return found_.size() >= limit_;
  }

  const std::vector<Found>& settle() {
    std::ranges::sort(found_, [](const Found& a, const Found& b) {
      return std::tie(b.sum, a.entry, a.row) < std::tie(a.sum, b.entry, b.row);
    });
    seen_.clear();
    std::erase_if(found_, [this](const Found& found) {
      return seen_.size() == limit_ || !seen_.insert(found.entry).second;
    });
    if (found_.size() == limit_) least_ = found_.back().sum;
    return found_;
  }

 private:
  size_t limit_;
  float least_;
  std::vector<Found> found_;
  ankerl::unordered_dense::set<uint32_t> seen_;
};

/// The rows that a search may give.
class Scope {
 public:
  Scope(const IndexState& state, const SearchOptions& options, bool byMeaning)
      : state_(state), byMeaning_(byMeaning), isFiltered_(!options.filter.empty()) {
    if (!isFiltered_) return;
    listed_ = rowsPassing(state, options.filter);
    passes_.resize(state.rows.size());
    for (const uint32_t row : listed_) passes_[row] = 1;
  }

  [[nodiscard]] bool has(uint32_t row) const {
    const IndexState::Row& own = state_.rows[row];
    return own.entry != kNone && (!isFiltered_ || passes_[row] != 0) && !(byMeaning_ && own.isPartOfPlain);
  }

  [[nodiscard]] size_t size() const { return isFiltered_ ? listed_.size() : state_.rows.size(); }
  [[nodiscard]] uint32_t operator[](size_t at) const {
    return isFiltered_ ? listed_[at] : static_cast<uint32_t>(at);
  }

 private:
  const IndexState& state_;
  bool byMeaning_;
  bool isFiltered_;
  std::vector<uint32_t> listed_;
  std::vector<uint8_t> passes_;
};

/// A search for one wording of the query.
class Pass {
 public:
  /// With no `letters` it goes by meaning alone.
  Pass(const IndexState& state, const Scope& scope, const Fusion& fusion, const LetterQuery* letters,
       float weight)
      : state_(state),
        vectors_(state.passages.vectors),
        scope_(scope),
        fusion_(fusion),
        letters_(letters),
        weight_(weight),
        ofRows_(letters != nullptr ? state.rows.size() : 0),
        ofRecords_(letters != nullptr && state.hasLongRecords ? state.entries.size() : 0) {}

  void run(TextOrVector query, size_t limit, Best& best) {
    if (const auto* text = std::get_if<std::string_view>(&query)) text_ = *text;
    if (letters_ != nullptr) findHolders();
    const bool usesMeaning = fusion_.sum(1, 0) > 0;
    if (usesMeaning && probe_.emplace(meaningOf(query)).isZero) return;
    if (usesMeaning && scope_.size() <= kMostRowsScoredWhole) {
      for (size_t at = 0; at < scope_.size(); ++at) consider(scope_[at], best);
      return;
    }
    considerHolders(limit, best);
    if (!probe_ || best.least() > weight_) return;
    size_t scored = 0;
    const size_t most = letters_ == nullptr
                            ? SIZE_MAX
                            : kMeaningCandidates + kCandidatesForResult * std::min(limit, scope_.size());
    vectors_.forEachNear(
        *probe_, [&] { return scored > most && best.isFull() ? 1 : best.least() / weight_; },
        [&](uint32_t row) {
          if (letters_ == nullptr && !best.wouldTake(vectors_.cosine(*probe_, row))) return;
          scored += scope_.has(row) ? 1 : 0;
          consider(row, best);
        });
  }

 private:
  [[nodiscard]] float coverOfRecord(const IndexState::Row& row) const {
    return state_.hasLongRecords ? ofRecords_.of(row.entry) : 0;
  }

  void findHolders() {
    for (const LetterQuery::Like& like : letters_->likes()) {
      const uint8_t gain = Coverage::gainOf(like.likeness * letters_->slots()[like.slot].weight);
      for (const uint32_t row : state_.passages.letters.holdersOf(like.word)) {
        if (!scope_.has(row)) continue;
        ofRows_.add(row, like.slot, gain);
        if (state_.hasLongRecords) ofRecords_.add(state_.rows[row].entry, like.slot, gain);
      }
    }
    holders_.reserve(ofRows_.touched().size());
    for (const uint32_t row : ofRows_.touched()) {
      const IndexState::Row& own = state_.rows[row];
      holders_.push_back(
          {row, state_.factors[own.field] * letters_->estimate(row, ofRows_.of(row), coverOfRecord(own))});
    }
  }

  /// The query with the words that no row has replaced by those of the row that fits its letters best. If
  /// `keepsWords`, a word that the model knows is left.
  [[nodiscard]] std::string completed(bool keepsWords) const {
    const auto fillers = letters_->fillersIn(std::ranges::max(holders_, {}, &Scored::score).id);
    std::string text;
    uint32_t done = 0;
    for (size_t at = 0; const LetterQuery::Slot& slot : letters_->slots()) {
      const uint32_t filler = fillers[at++];
      const TypedWord& word = letters_->words()[slot.typed];
      const bool isWhole = slot.lemma < kRarestWholeWord && word.form.size() >= kShortestWholeWord;
      if (filler == kNone || slot.found || word.parts > 0 || word.begin < done || (keepsWords && isWhole))
        continue;
      const std::string_view form = state_.passages.letters.dictionary()[filler];
      // What fills two slots at once is those words written as one.
      if ((at > 1 && fillers[at - 2] == filler) || (at < fillers.size() && fillers[at] == filler)) continue;
      text.append(text_.substr(done, word.begin - done)).append(form);
      done = word.end;
    }
    return text.append(text_.substr(done));
  }

  /// A half-typed word means nothing, and one such as "term" may be whole or not, so both readings count.
  DenseRef meaningOf(TextOrVector query) {
    const Engine& engine = state_.model.engine();
    const bool completes = !holders_.empty() && text_.size() < kMaxTextBytes / 2;
    const std::string sure = completes ? completed(true) : "";
    const std::string bold = completes ? completed(false) : "";
    const Engine::Loan scratch(engine);
    meaning_ = engine.vectorOf(completes ? std::string_view(sure) : query, state_.passages.query, *scratch);
    const DenseRef meaning(meaning_.data(), meaning_.size());
    if (bold == sure) return meaning;
    meaning_ += engine.embed(bold, state_.passages.query, *scratch);
    setLength(meaning, 1);
    return meaning;
  }

  [[nodiscard]] float inRecord(float cosine, const IndexState::Row& row) const {
    if (!probe_ || letters_ == nullptr || state_.factors[row.field] == 1) return cosine;
    const IndexState::Entry& entry = state_.entries[row.entry];
    const float leading = vectors_.cosine(*probe_, entry.firstRow + entry.leadingRow);
    return std::min(cosine, std::lerp(cosine, leading, kShareOfLeadingRow));
  }

  void consider(uint32_t row, Best& best) const {
    if (!scope_.has(row)) return;
    const IndexState::Row& own = state_.rows[row];
    const float cosine = probe_ ? vectors_.cosine(*probe_, row) : 1;
    const bool holds = letters_ != nullptr && ofRows_.of(row) > 0;
    float sum = fusion_.sum(inRecord(cosine, own), holds ? letters_->score(row, coverOfRecord(own)) : 0);
    if (holds && ofRows_.of(row) > kLeastCoverOfQuotation && letters_->isQuotedIn(row))
      sum = std::lerp(sum, fusion_.highestSum(), kWorthOfQuotation);
    if (cosine > kLeastCosineWithItself && state_.textOf(own) == text_) {
      sum = fusion_.highestSum();
    } else if (own.isWholeOfParts && letters_ != nullptr) {
      return;
    }
    best.offer({row, own.entry, weight_ * state_.factors[own.field] * sum, letters_});
  }

  void considerHolders(size_t limit, Best& best) {
    for (auto& [row, score] : holders_) {
      const float cosine =
          probe_ ? likelyCosine(hammingDistance(probe_->signature, vectors_.signature(row))) : 0;
      score = fusion_.sum(state_.factors[state_.rows[row].field] * cosine, score);
    }
    size_t count = kLetterCandidates + kCandidatesForResult * std::min(limit, holders_.size());
    if (scope_.size() <= kMostRowsScoredWhole) count = kMostRowsScoredWhole;
    for (std::span rest = holders_; !rest.empty(); count *= 2) {
      const size_t taken = putBestFirst(rest, count);
      for (const Scored& holder : rest.first(taken)) consider(holder.id, best);
      rest = rest.subspan(taken);
      if (best.isFull()) return;
    }
  }

  const IndexState& state_;
  const VectorStore& vectors_;
  const Scope& scope_;
  const Fusion& fusion_;
  const LetterQuery* letters_;
  float weight_;
  std::string_view text_;
  Coverage ofRows_;
  Coverage ofRecords_;
  std::vector<Scored> holders_;  // With what their letters are likely to score.
  Eigen::VectorXf meaning_;
  std::optional<VectorStore::Probe> probe_;
};

}  // namespace

std::vector<Hit> searchIndex(const IndexState& state, TextOrVector query, const SearchOptions& options) {
  const auto* text = std::get_if<std::string_view>(&query);
  if (text == nullptr && options.by == Evidence::Letters)
    throw Error(errors::kInvalidArgument, "a vector has no letters to search by");
  const bool byMeaning = text == nullptr || options.by == Evidence::Meaning;
  std::deque<LetterQuery> wordings;
  const auto lettersOf = [&](std::string_view wording) {
    wordings.emplace_back(state.passages.letters).read(wording, LetterQuery::Typing::Unfinished);
    return &wordings.back();
  };
  const LetterQuery* letters = byMeaning ? nullptr : lettersOf(*text);
  const Fusion fusion =
      byMeaning ? Fusion(1, 0)
                : (options.by == Evidence::Letters ? Fusion(0, 1) : Fusion(letters->literalShare()));
  if (options.limit == 0) return {};

  const Scope scope(state, options, byMeaning);
  Best best(options.limit, byMeaning ? options.minScore : fusion.leastSumFor(options.minScore));
  Pass(state, scope, fusion, letters, 1).run(query, options.limit, best);
  for (const std::string& rewording :
       state.synonyms.rewordingsOf(byMeaning ? "" : *text, state.model.engine()))
    Pass(state, scope, fusion, lettersOf(rewording), kWeightOfRewording)
        .run(std::string_view(rewording), options.limit, best);

  std::vector<Hit> hits;
  for (const Found& found : best.settle()) {
    const IndexState::Row& row = state.rows[found.row];
    const Record record = state.recordOf(state.entries[row.entry]);
    const float score =
        byMeaning ? found.sum : (found.sum == fusion.highestSum() ? 1 : fusion.scoreOf(found.sum));
    if (score < options.minScore) break;
    hits.push_back({{std::string(state.textOf(row)), state.entries[row.entry].index, score},
                    record.json(),
                    record.isPlain() ? std::string(kTextName) : state.options.fields[row.field].name,
                    byMeaning ? std::vector<Range>() : found.letters->rangesIn(state.textOf(row))});
  }
  return hits;
}

}  // namespace kenning
