#include "analyzer/score_analyzer.h"

#include <set>

#include "analyzer/fragments.h"
#include "io/progress.h"

namespace kenning {
namespace {

std::string_view universalPart(std::string_view label) { return label.substr(0, label.find(':')); }

/// Returns the sentence's text.
std::string scoreTokens(const ConlluSentence& sentence, const Analyzer& analyzer,
                        Analyzer::Workspace& workspace, AnalyzerScores& scores) {
  std::string text;
  std::set<std::pair<size_t, size_t>> ranges;
  for (const ConlluWord& word : sentence) {
    ranges.emplace(text.size(), text.size() + word.form.size());
    text.append(word.form).append(word.spaceAfter ? " " : "");
  }
  Tokens tokens;
  analyzer.tokenize(text, workspace, tokens);
  for (const Token& token : tokens) scores.tokenPrecision.add(ranges.contains({token.begin, token.end}));
  scores.tokenRecall = {scores.tokenPrecision.right, scores.tokenRecall.total + sentence.size()};
  return text;
}

}  // namespace

std::optional<PhraseType> typeOfPhrase(Tokens& phrase, const Analyzer& analyzer,
                                       Analyzer::Workspace& workspace) {
  if (phrase.size() != 2) return std::nullopt;
  ignoreCapitals(phrase);
  analyzer.parse(phrase, workspace);
  return twoWordTypeAt(phrase, phrase[0].head == kNone ? 1 : 0);
}

AnalyzerScores scoreAnalyzer(const Analyzer& analyzer, std::span<const ConlluSentence> treebank) {
  AnalyzerScores scores;
  Analyzer::Workspace workspace;
  std::vector<std::string> texts;
  for (const ConlluSentence& sentence : treebank) {
    texts.push_back(scoreTokens(sentence, analyzer, workspace, scores));
    const Tokens gold = tokensOf(sentence, analyzer.folding());
    Tokens tokens = gold;
    analyzer.parse(tokens, workspace);
    for (uint32_t i = 0; i < gold.size(); ++i) {
      const bool rightHead = tokens[i].head == gold[i].head;
      scores.tags.add(tokens[i].tag == gold[i].tag);
      scores.lemmas.add(sentence[i].lemma == "_" ||
                        writtenLemma(tokens[i], sentence[i].form, analyzer) == sentence[i].lemma);
      scores.heads.add(rightHead);
      scores.labelledHeads.add(rightHead && universalPart(analyzer.labelName(tokens[i])) ==
                                                universalPart(sentence[i].label));
      if (const auto type = twoWordTypeAt(gold, i)) {
        Tokens phrase = keepOnly(gold, std::array{std::min(i, gold[i].head), std::max(i, gold[i].head)});
        scores.phrases[static_cast<size_t>(*type)].add(typeOfPhrase(phrase, analyzer, workspace) == type);
      }
    }
  }
  const Stopwatch stopwatch;
  Tokens tokens;
  for (const std::string& text : texts) {
    analyzer.tokenize(text, workspace, tokens);
    analyzer.parse(tokens, workspace);
  }
  scores.tokensPerSecond = static_cast<double>(scores.tokenPrecision.total) / stopwatch.seconds();
  return scores;
}

}  // namespace kenning
