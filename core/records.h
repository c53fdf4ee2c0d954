// The field names of the public results, which JavaScript objects and the command line's JSON share.
#pragma once

#include "kenning/kenning.h"

namespace kenning {

void forEachField(const Match& match, auto&& visit) {
  visit("text", match.text);
  visit("index", match.index);
  visit("score", match.score);
}

void forEachField(const Neighbor& neighbor, auto&& visit) {
  visit("text", neighbor.text);
  visit("score", neighbor.score);
}

void forEachField(const AnalyzedToken& token, auto&& visit) {
  visit("text", token.text);
  visit("lemma", token.lemma);
  visit("tag", token.tag);
  visit("head", token.head);
  visit("relation", token.relation);
  visit("known", token.known);
  if (token.correction) visit("correction", *token.correction);
  if (token.type) visit("type", *token.type);
}

void forEachField(const Feature& feature, auto&& visit) {
  visit("path", feature.path);
  visit("word", feature.word);
  visit("description", feature.description);
  visit("share", feature.share);
  visit("inferred", feature.inferred);
  visit("from", feature.from);
  visit("words", feature.words);
}

void forEachField(const Explanation& explanation, auto&& visit) {
  visit("score", explanation.score);
  visit("features", explanation.features);
  visit("rest", explanation.rest);
  visit("featureCount", explanation.featureCount);
}

void forEachField(const ModelInfo& info, auto&& visit) {
  visit("name", info.name);
  visit("methods", info.methods);
  visit("types", info.types);
  visit("dimensions", info.dimensions);
  visit("vocabularySize", info.vocabularySize);
  visit("phrases", info.phrases);
  visit("bytes", info.bytes);
  visit("formatVersion", info.formatVersion);
  visit("credits", info.credits);
  visit("fingerprint", info.fingerprint);
}

template <class T>
concept Record = requires(const T& value) { forEachField(value, [](const char*, const auto&) {}); };

}  // namespace kenning
