// The field names of the public results, which JavaScript objects and the command line's JSON share.
#pragma once

#include <array>
#include <bit>

#include "kenning/jobs.h"
#include "kenning/text_index.h"

namespace kenning {

/// Ranges in order, as JavaScript's strings count them.
inline std::vector<std::vector<uint32_t>> inUtf16Units(std::span<const Range> ranges, std::string_view text) {
  uint32_t at = 0;
  uint32_t units = 0;
  const auto unitsBefore = [&](uint32_t end) {
    // A character of four bytes takes two units.
    for (; at < end; ++at)
      units += std::array{1, 0, 1, 1, 2}[std::min(4, std::countl_one(static_cast<uint8_t>(text[at])))];
    return units;
  };
  std::vector<std::vector<uint32_t>> converted;
  for (const auto [begin, end] : ranges) converted.push_back({unitsBefore(begin), unitsBefore(end)});
  return converted;
}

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
  visit("positions", feature.positions);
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

void forEachField(const Theme& theme, auto&& visit) {
  visit("name", theme.name);
  visit("members", theme.members);
}

void forEachField(const Guess& guess, auto&& visit) {
  visit("label", guess.label);
  visit("confidence", guess.confidence);
}

void forEachField(const Classification& classification, auto&& visit) {
  visit("label", classification.label);
  visit("confidence", classification.confidence);
  visit("ranking", classification.ranking);
}

void forEachField(const Listed& listed, auto&& visit) {
  visit("index", listed.index);
  visit("record", listed.record);
}

void forEachField(const Hit& hit, auto&& visit) {
  visit("index", hit.index);
  visit("text", hit.text);
  visit("score", hit.score);
  visit("record", hit.record);
  visit("field", hit.field);
  visit("ranges", inUtf16Units(hit.ranges, hit.text));
}

void forEachField(const Duplicate& duplicate, auto&& visit) {
  visit("text", duplicate.text);
  visit("index", duplicate.index);
  visit("score", duplicate.score);
  visit("record", duplicate.record);
}

template <class T>
concept HasFields = requires(const T& value) { forEachField(value, [](const char*, const auto&) {}); };

}  // namespace kenning
