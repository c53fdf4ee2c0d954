#include "distil/sentence.h"

namespace kenning {

Sentence::Sentence(std::string_view text, const Analyzer& analyzer, Analyzer::Workspace& workspace)
    : text_(text), analyzer_(analyzer) {
  analyzer.tokenizeWords(text, workspace, tokens_);
  analyzer.parse(tokens_, workspace);
}

uint32_t Sentence::child(uint32_t head, Relation relation) const {
  for (uint32_t token = 0; token < size(); ++token) {
    if (tokens_[token].head == head && tokens_[token].relation == relation) return token;
  }
  return kNone;
}

Sentence::Span Sentence::nounPhrase(uint32_t noun) const {
  Span span{noun, noun};
  for (; span.first > 0; --span.first) {
    const Token& before = tokens_[span.first - 1];
    const bool modifies = before.relation == Relation::Det || before.relation == Relation::Amod ||
                          before.relation == Relation::Compound || before.relation == Relation::Nummod ||
                          before.relation == Relation::Nmod;
    if (!modifies || before.head < span.first || before.head > noun) break;
  }
  while (span.last + 1 < size() && tokens_[span.last + 1].head == noun &&
         tokens_[span.last + 1].relation == Relation::Flat)
    ++span.last;
  return span;
}

uint32_t Sentence::contentWords(Span span) const {
  return static_cast<uint32_t>(std::ranges::count_if(
      std::span(tokens_).subspan(span.first, span.size()),
      [](const Token& token) { return isContent(token.tag) || token.tag == Tag::Num; }));
}

std::string Sentence::words(uint32_t begin, uint32_t end) const {
  std::string joined;
  for (uint32_t at = begin; at < end; ++at) {
    const Token& token = tokens_[at];
    const bool negation = token.continuesWord && token.lemma == "not";
    const bool clipped = (token.form == "ca" || token.form == "wo") && token.tag == Tag::Aux;
    const bool touches = at > begin && token.begin == tokens_[at - 1].end && !negation;
    joined.append(joined.empty() || touches ? "" : " ")
        .append(negation || clipped ? token.lemma : token.sourceIn(text_));
  }
  return joined;
}

std::string Sentence::replaced(Span span, std::string_view replacement) const {
  return spaced({words(0, span.first), replacement, words(span.last + 1, size())});
}

std::string spaced(std::initializer_list<std::string_view> parts) {
  std::string joined;
  for (const std::string_view part : parts) {
    // A clitic stays on its word.
    if (!part.empty()) joined.append(joined.empty() || part[0] == '\'' ? "" : " ").append(part);
  }
  return joined;
}

}  // namespace kenning
