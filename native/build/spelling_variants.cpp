#include "build/spelling_variants.h"

namespace kenning {
namespace {

constexpr std::array<std::pair<std::string_view, std::string_view>, 27> kBritishToAmerican = {{
    {"our", "or"},  {"ise", "ize"},   {"isa", "iza"},   {"isi", "izi"}, {"yse", "yze"},  {"tre", "ter"},   {"bre", "ber"},
    {"gre", "ger"}, {"ogue", "og"},   {"ence", "ense"}, {"ae", "e"},    {"oe", "e"},     {"ll", "l"},      {"mme", "m"},
    {"oul", "ol"},  {"grey", "gray"}, {"sulph", "sulf"}, {"scep", "skep"}, {"dgem", "dgm"}, {"inium", "inum"}, {"ough", "ow"},
    {"pyj", "paj"}, {"cosy", "cozy"}, {"oeuvre", "euver"}, {"ellery", "elry"}, {"aerop", "airp"}, {"ctise", "ctice"},
}};

bool differOnlyByDialect(std::string_view british, std::string_view american) {
  for (const auto& [from, to] : kBritishToAmerican) {
    for (size_t at = 0; (at = british.find(from, at)) != std::string_view::npos; ++at) {
      if (std::string(british).replace(at, from.size(), to) == american) return true;
    }
  }
  return false;
}

/// Keeps "storey" apart from "story", whose main sense is another.
bool isMainSense(const WordNet& wordNet, const std::string& word, uint32_t synset) {
  const auto senses = wordNet.senses(word, wordNet.synsets()[synset].part);
  return !senses.empty() && senses[0].synset == synset;
}

}  // namespace

StringMap<std::string> spellingVariants(const WordNet& wordNet) {
  StringMap<std::string> variants;
  for (uint32_t id = 0; id < wordNet.synsets().size(); ++id) {
    const auto& words = wordNet.synsets()[id].words;
    for (const std::string& british : words) {
      for (const std::string& american : words) {
        const bool plain = british.size() >= 4 && british.find_first_of(" -") == std::string::npos && !wordNet.synsets()[id].isName;
        if (plain && differOnlyByDialect(british, american) && isMainSense(wordNet, british, id) && isMainSense(wordNet, american, id)) {
          variants.emplace(british, american);
        }
      }
    }
  }
  for (const WordNet::Part part : {WordNet::kNoun, WordNet::kVerb}) {
    for (const auto& [form, lemma] : wordNet.irregular(part)) {
      if (form.size() >= 4 && !wordNet.knows(form) && form.find_first_of(" -") == std::string::npos) variants.emplace(form, lemma);
    }
  }
  for (auto& [variant, usual] : variants) {
    if (const auto further = variants.find(usual); further != variants.end() && further->second != variant) usual = further->second;
  }
  return variants;
}

}  // namespace kenning
