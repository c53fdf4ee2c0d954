#include "stages/spelling_variants.h"

namespace kenning {
namespace {

constexpr std::array<std::pair<std::string_view, std::string_view>, 27> kBritishToAmerican = {{
    {"our", "or"},     {"ise", "ize"},     {"isa", "iza"},   {"isi", "izi"},      {"yse", "yze"},
    {"tre", "ter"},    {"bre", "ber"},     {"gre", "ger"},   {"ogue", "og"},      {"ence", "ense"},
    {"ae", "e"},       {"oe", "e"},        {"ll", "l"},      {"mme", "m"},        {"oul", "ol"},
    {"grey", "gray"},  {"sulph", "sulf"},  {"scep", "skep"}, {"dgem", "dgm"},     {"inium", "inum"},
    {"ough", "ow"},    {"pyj", "paj"},     {"cosy", "cozy"}, {"oeuvre", "euver"}, {"ellery", "elry"},
    {"aerop", "airp"}, {"ctise", "ctice"},
}};

bool differOnlyByDialect(std::string_view british, std::string_view american) {
  for (const auto& [from, to] : kBritishToAmerican) {
    for (size_t at = 0; (at = british.find(from, at)) != std::string_view::npos; ++at) {
      if (std::string(british).replace(at, from.size(), to) == american) return true;
    }
  }
  return false;
}

/// Whether they share most of their senses. "storey" has only one of those of "story", and stays apart.
bool areOneWord(const WordNet& wordNet, const std::string& british, const std::string& american,
                WordNet::Part part) {
  const auto ours = wordNet.senses(british, part);
  const auto theirs = wordNet.senses(american, part);
  const auto shared = static_cast<size_t>(std::ranges::count_if(ours, [&](const WordNet::Sense& sense) {
    return std::ranges::contains(theirs, sense.synset, &WordNet::Sense::synset);
  }));
  return shared > 0 &&
         (ours[0].synset == theirs[0].synset || 2 * shared > std::max(ours.size(), theirs.size()));
}

}  // namespace

StringMap<std::string> spellingVariants(const WordNet& wordNet) {
  StringMap<std::string> variants;
  for (const WordNet::Synset& synset : wordNet.synsets()) {
    const auto& words = synset.words;
    for (const std::string& british : words) {
      for (const std::string& american : words) {
        const bool plain =
            british.size() >= 4 && british.find_first_of(" -") == std::string::npos && !synset.isName;
        if (plain && differOnlyByDialect(british, american) &&
            areOneWord(wordNet, british, american, synset.part)) {
          variants.emplace(british, american);
        }
      }
    }
  }
  for (const WordNet::Part part : {WordNet::kNoun, WordNet::kVerb}) {
    for (const auto& [form, lemma] : wordNet.irregular(part)) {
      if (form.size() >= 3 && !wordNet.knows(form) && form.find_first_of(" -") == std::string::npos)
        variants.emplace(form, lemma);
    }
  }
  for (auto& [variant, usual] : variants) {
    if (const auto further = variants.find(usual); further != variants.end() && further->second != variant)
      usual = further->second;
  }
  return variants;
}

}  // namespace kenning
