// What raw text says about word forms, which is how a small treebank generalises to a large vocabulary.
#pragma once

#include <span>
#include <vector>

#include "io/files.h"
#include "io/strings.h"
#include "text/lexicon.h"
#include "text/tokenizer.h"
#include "train/matrix.h"

namespace kenning {

class FormStatistics {
 public:
  /// Reads the treebank and then `texts`, twice. `rules` holds the folding and tokenizer sections.
  FormStatistics(std::span<const Tokens> treebank, const std::vector<Path>& texts, const Container& rules,
                 size_t maxForms, Random& random);

  /// Groups the forms by the tags that they take in `tagged`.
  void classifyByTags(std::span<const Tokens> tagged, Index fineTags, Random& random);

  /// Writes `Lexicon`'s section.
  void write(ContainerWriter& out) const;

  /// A start for the embeddings of the three context codes: their sum approximates a form's contexts.
  [[nodiscard]] const Matrix& codeVectors() const { return codeVectors_; }

  /// Sentences of the text, chosen so that each listed form is in several.
  std::vector<Tokens> sample;

 private:
  StringSet forms_;
  std::vector<Lexicon::Codes> codes_;
  Matrix codeVectors_;
};

}  // namespace kenning
