#include "words/reading.h"

#include "words/terms.h"

namespace kenning {
namespace {

/// Dependents after the head come first, so that a verb takes its object before its subject.
void linkChildren(Reading& reading) {
  const auto count = static_cast<uint32_t>(reading.tokens.size());
  reading.firstChild.assign(count, kNone);
  reading.nextSibling.assign(count, kNone);
  reading.firstRoot = kNone;
  const auto prepend = [&](uint32_t token) {
    const uint32_t head = reading.tokens[token].head;
    reading.nextSibling[token] =
        std::exchange(head == kNone ? reading.firstRoot : reading.firstChild[head], token);
  };
  const auto followsHead = [&](uint32_t token) {
    return reading.tokens[token].head == kNone || reading.tokens[token].head < token;
  };
  for (uint32_t token = 0; token < count; ++token) {
    if (!followsHead(token)) prepend(token);
  }
  for (uint32_t token = count; token-- > 0;) {
    if (followsHead(token)) prepend(token);
  }
}

/// Stops and quotes round a phrase would only sway the parser: "Win battle!" is read as "win battle".
std::span<Token> withoutOuterMarks(Tokens& tokens) {
  const auto first = std::ranges::find_if(tokens, &Token::isWord);
  if (first == tokens.end()) return tokens;
  return {first, std::find_if(tokens.rbegin(), tokens.rend(), std::mem_fn(&Token::isWord)).base()};
}

}  // namespace

void Reader::readTokens(std::string_view text, Reading& reading) const {
  requireWithinLimit(text);
  analyzer_->tokenizeWords(text, reading.workspace, reading.tokens);
  reading.words.assign(reading.tokens.size(), kNone);
  for (Token& token : reading.tokens) {
    // Capitals inside a word show that it was meant: "useId".
    if (!token.isWord() || token.capitals == Capitals::Mixed) continue;
    const uint32_t word = vocabulary_->findForm(token.form);
    if (word != kNone && !vocabulary_->isDoubtful(token.form, word)) continue;
    if (auto correction = speller_->correct(token.form)) {
      token.form = std::move(correction->text);
      token.corrected = true;
    }
  }
}

void Reader::readTree(std::string_view text, std::optional<PhraseType> type, Reading& reading) const {
  readTokens(text, reading);
  Tokens& tokens = reading.tokens;
  ignoreCapitals(tokens);
  const std::span<Token> inner = withoutOuterMarks(tokens);
  const auto skipped = static_cast<uint32_t>(inner.data() - tokens.data());
  analyzer_->parse(inner, reading.workspace, type);
  const auto root =
      skipped + static_cast<uint32_t>(std::ranges::find(inner, kNone, &Token::head) - inner.begin());
  for (uint32_t i = 0; i < tokens.size(); ++i) {
    Token& token = tokens[i];
    if (i < skipped || i >= skipped + inner.size()) {
      analyzer_->attachAsPunctuation(token, root);
    } else if (token.head != kNone) {
      token.head += skipped;
    }
    if (token.isWord()) reading.words[i] = vocabulary_->findTagged(token.form, token.lemma, token.tag);
  }
  for (uint32_t i = 1; i < tokens.size(); ++i) {
    // An object takes no preposition, so in "turn on the light" the word after the verb is its particle.
    const uint32_t head = tokens[i].head;
    if (tokens[i].relation == Relation::Case && head != kNone && tokens[head].relation == Relation::Obj &&
        tokens[head].head == i - 1) {
      analyzer_->reattach(tokens[i], i - 1, Relation::Particle);
    }
  }
  for (const Token& token : tokens) {
    if (token.relation != Relation::Particle || token.head == kNone) continue;
    const uint32_t phrasal = vocabulary_->findPhrasal(reading.words[token.head], token.lemma);
    if (phrasal != kNone) reading.words[token.head] = phrasal;
  }
  linkChildren(reading);
}

}  // namespace kenning
