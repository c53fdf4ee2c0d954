#include "analyzer/form_statistics.h"

#include <numeric>

#include "corpus/corpus.h"
#include "io/parallel.h"
#include "io/progress.h"
#include "kenning/error.h"
#include "text/features.h"

namespace kenning {
namespace {

constexpr Index kContextDimensions = 96;
constexpr Index kNearContexts = 300;  // The commonest forms, which count one place away.
constexpr Index kFarContexts = 100;   // And two places away.
constexpr Index kContextRows = 2 * (kNearContexts + kFarContexts);
constexpr uint32_t kTreebankWeight = 15;  // The treebank's own genre matters most.
constexpr int kSampleUses = 10;
constexpr size_t kLongestSampled = 40;
constexpr size_t kMaxCountedForms = 4'000'000;

std::vector<Tokens> sentencesOf(const Prose& prose, const Folding& folding, const Tokenizer& tokenizer) {
  std::vector<Tokens> sentences;
  FoldedText folded;
  Tokens tokens;
  for (const Paragraph& paragraph : prose) {
    for (const std::string_view piece : piecesOf(paragraph.text)) {
      folding.fold(piece, folded);
      tokenizer.tokenize(folded, nullptr, tokens);
      for (Token& token : tokens)
        (token.startsSentence ? sentences.emplace_back() : sentences.back()).push_back(std::move(token));
    }
  }
  return sentences;
}

template <class Visit>
void forEachSentence(const std::vector<Path>& texts, const Container& rules, const char* task,
                     const Visit& visit) {
  const Folding folding(rules);
  const Tokenizer tokenizer(rules);
  Corpus corpus(texts, "");
  if (!corpus.fingerprint())
    throw Error(errors::kBadInput, "the text is read twice, so it must be files and not a pipe");
  Progress progress(task);
  runPipeline([&] { return corpus.next(); },
              [&](const CorpusBatch& batch) { return sentencesOf(corpus.clean(batch), folding, tokenizer); },
              [&](std::vector<Tokens>& sentences) {
                for (Tokens& sentence : sentences) visit(sentence);
                progress.update(corpus.fractionRead());
              });
}

std::vector<Index> idsOf(const Tokens& sentence, const StringSet& forms) {
  std::vector<Index> ids;
  ids.reserve(sentence.size());
  for (const Token& token : sentence) {
    const auto found = forms.find(token.form);
    ids.push_back(found == forms.end() ? -1 : found - forms.begin());
  }
  return ids;
}

/// The last row of each block stands for any other word, and the one before for the sentence's edge.
void countContexts(const std::vector<Index>& ids, Matrix& counts) {
  const auto length = std::ssize(ids);
  for (Index i = 0; i < length; ++i) {
    const Index form = ids[static_cast<size_t>(i)];
    Index firstRow = 0;
    for (const Index offset : {-1, 1, -2, 2}) {
      const Index rows = std::abs(offset) == 1 ? kNearContexts : kFarContexts;
      const Index at = i + offset;
      const bool inside = at >= 0 && at < length;
      const Index id = inside ? ids[static_cast<size_t>(at)] : 0;
      const Index row = !inside ? rows - 2 : (id < 0 || id >= rows - 2 ? rows - 1 : id);
      if (form >= 0) ++counts(firstRow + row, form);
      firstRow += rows;
    }
  }
}

/// Square roots of the columns' shares, between which Euclidean distance is Hellinger's.
void toRootShares(Matrix& counts) {
  counts = counts.cwiseSqrt();
  normalizeColumns(counts);
}

}  // namespace

FormStatistics::FormStatistics(std::span<const Tokens> treebank, const std::vector<Path>& texts,
                               const Container& rules, size_t maxForms, Random& random) {
  StringMap<uint64_t> counts;
  for (const Tokens& sentence : treebank) {
    for (const Token& token : sentence) counts[token.form] += kTreebankWeight;
  }
  forEachSentence(texts, rules, "counting forms", [&](const Tokens& sentence) {
    for (const Token& token : sentence) {
      if (counts.size() < kMaxCountedForms || counts.contains(token.form)) ++counts[token.form];
    }
  });
  for (const std::string& form : commonest<uint64_t>(counts, maxForms, kTreebankWeight + 1))
    forms_.insert(form);
  if (forms_.empty()) throw Error(errors::kBadInput, "the treebank is too small: no word occurs twice");

  Matrix contexts = Matrix::Zero(kContextRows, std::ssize(forms_));
  for (const Tokens& sentence : treebank) countContexts(idsOf(sentence, forms_), contexts);
  std::vector<int> uses(forms_.size());
  forEachSentence(texts, rules, "counting contexts", [&](Tokens& sentence) {
    const std::vector<Index> ids = idsOf(sentence, forms_);
    countContexts(ids, contexts);
    const auto wanted = [&](Index id) { return id >= 0 && uses[static_cast<size_t>(id)] < kSampleUses; };
    if (sentence.size() > kLongestSampled || std::ranges::none_of(ids, wanted)) return;
    for (const Index id : ids) {
      if (wanted(id)) ++uses[static_cast<size_t>(id)];
    }
    sample.push_back(std::move(sentence));
  });

  toRootShares(contexts);
  contexts.colwise() -= contexts.rowwise().mean().eval();
  Matrix residual = principalAxes(contexts, kContextDimensions) * contexts;
  // Half whitening keeps the first few directions from taking all the codes.
  residual.array().colwise() /= residual.rowwise().norm().array().sqrt().max(1e-6F).eval();
  residual *= 0.3F / std::max(1e-6F, std::sqrt(residual.squaredNorm() / static_cast<float>(residual.size())));
  codes_.resize(forms_.size());
  constexpr Index kCodes = Features::kCodeRows;
  codeVectors_.resize(kContextDimensions, 3 * kCodes);
  for (size_t level = 0; level < 3; ++level) {
    const Clusters clusters = cluster(residual, kCodes, random);
    codeVectors_.middleCols(static_cast<Index>(level) * kCodes, kCodes) = clusters.centres;
    for (size_t form = 0; form < forms_.size(); ++form) {
      codes_[form][level] = clusters.of[form];
      residual.col(static_cast<Index>(form)) -= clusters.centres.col(clusters.of[form]);
    }
  }
}

void FormStatistics::classifyByTags(std::span<const Tokens> tagged, Index fineTags, Random& random) {
  Matrix counts = Matrix::Zero(fineTags, std::ssize(forms_));
  for (const Tokens& sentence : tagged) {
    const std::vector<Index> ids = idsOf(sentence, forms_);
    for (size_t i = 0; i < ids.size(); ++i) {
      if (ids[i] >= 0) ++counts(sentence[i].fineTag, ids[i]);
    }
  }
  toRootShares(counts);
  const Clusters clusters = cluster(counts, Features::kCodeRows, random);
  for (size_t form = 0; form < forms_.size(); ++form) codes_[form].back() = clusters.of[form];
}

void FormStatistics::write(ContainerWriter& out) const {
  std::vector<uint8_t> bucketSizes(forms_.size() / Lexicon::kFormsPerBucket + 1);
  const auto placeOf = [&](size_t form) {
    return Lexicon::placeOf(forms_.values()[form], bucketSizes.size());
  };
  std::vector<size_t> order(forms_.size());
  std::ranges::iota(order, 0);
  std::ranges::stable_sort(order, {}, [&](size_t form) { return placeOf(form).bucket; });
  std::vector<uint16_t> fingerprints;
  std::vector<Lexicon::Codes> codes;
  for (const size_t form : order) {
    ++bucketSizes[placeOf(form).bucket];
    fingerprints.push_back(placeOf(form).fingerprint);
    codes.push_back(codes_[form]);
  }
  out.begin(Lexicon::kSection);
  out.array(bucketSizes);
  out.array(fingerprints);
  out.array(codes);
}

}  // namespace kenning
