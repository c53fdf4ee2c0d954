#include "analyzer/lemma_rules.h"

#include <map>

#include "text/folding.h"
#include "text/lemmatizer.h"

namespace kenning {
namespace {

constexpr size_t kRegularRules = 20;
constexpr size_t kMaxWordBytes = 40;

/// "ies\ty" for "cities" and "city".
std::string ruleFor(std::string_view form, std::string_view lemma) {
  auto same = static_cast<size_t>(std::ranges::mismatch(form, lemma).in1 - form.begin());
  while (same > 0 && same < form.size() && isContinuationByte(form[same])) --same;
  return std::string(form.substr(same)).append("\t").append(lemma.substr(same));
}

uint8_t tagIn(std::string_view key) { return static_cast<uint8_t>(key[0] - 1); }

/// Lemmas are keyed as `Lemmatizer::keyOf` keys them.
class RuleLearner {
 public:
  explicit RuleLearner(const StringMap<std::string>& lemmas) {
    std::array<std::array<int, 2>, 256> changedByTag{};
    StringMap<int> ruleUses;
    for (const auto& [key, lemma] : lemmas) {
      const bool changed = key.substr(1) != lemma;
      ++changedByTag[tagIn(key)][changed ? 1 : 0];
      if (changed) ++ruleUses[ruleFor(key.substr(1), lemma)];
    }
    for (size_t tag = 0; tag < inflects.size(); ++tag) {
      inflects[tag] = changedByTag[tag][1] >= 10 && changedByTag[tag][1] > changedByTag[tag][0];
    }
    for (const std::string& rule : commonest(ruleUses, kRegularRules, 5)) intern(rules_, rule);
    regularRules_ = rules_.size();

    StringMap<StringMap<int>> rulesBySuffix;
    for (const auto& [key, lemma] : lemmas) {
      const std::string form = key.substr(1);
      const std::string rule = ruleFor(form, lemma);
      if (!inflects[tagIn(key)] || (form != lemma && ruleUses[rule] < 3)) continue;
      for (size_t length = std::max<size_t>(1, rule.find('\t'));
           length <= std::min(form.size(), Lemmatizer::kLongestSuffix); ++length) {
        ++rulesBySuffix[Lemmatizer::keyOf(tagIn(key), form.substr(form.size() - length))][rule];
      }
    }
    for (const auto& [suffix, counts] : rulesBySuffix) {
      const auto best = commonest(counts, 2, 3);
      if (best.empty()) continue;
      suffixes_.push_back(suffix);
      suffixRules_.push_back({ruleId(best.front()), ruleId(best.back())});
    }
  }

  void addException(const std::string& key, std::string_view lemma) {
    if (rules_.size() < UINT16_MAX) exceptions_.emplace(key, ruleId(ruleFor(key.substr(1), lemma)));
  }

  void write(ContainerWriter& out) const {
    out.begin(Lemmatizer::kSection);
    for (const size_t side : {0, 1}) {
      std::vector<std::string_view> halves;
      for (const std::string& rule : rules_) halves.push_back(split(rule, "\t")[side]);
      out.strings(halves);
    }
    out.number(regularRules_);
    std::vector<std::string_view> keys;
    std::vector<uint16_t> rules;
    for (const auto& [key, rule] : exceptions_) {
      keys.push_back(key);
      rules.push_back(rule);
    }
    out.strings(keys);
    out.array(rules);
    out.strings(suffixes_);
    out.array(suffixRules_);
  }

  std::array<bool, 256> inflects{};

 private:
  uint16_t ruleId(std::string_view rule) { return static_cast<uint16_t>(intern(rules_, rule)); }

  StringSet rules_;
  size_t regularRules_ = 0;
  std::map<std::string, uint16_t> exceptions_;
  std::vector<std::string> suffixes_;
  std::vector<std::array<uint16_t, 2>> suffixRules_;
};

/// The commonest lemma of each form and tag.
StringMap<std::string> lemmasIn(std::span<const Tokens> treebank) {
  StringMap<StringMap<int>> counts;
  for (const Tokens& sentence : treebank) {
    for (const Token& token : sentence) {
      if (token.form.empty() || token.form.size() > kMaxWordBytes || token.lemma.size() > kMaxWordBytes)
        continue;
      ++counts[Lemmatizer::keyOf(token.fineTag, token.form)][token.lemma];
    }
  }
  StringMap<std::string> lemmas;
  for (const auto& [key, uses] : counts) lemmas[key] = commonest(uses, 1)[0];
  return lemmas;
}

/// The lemma that WordNet supports, or else `guess`.
std::string checkedLemma(const Token& token, const std::string& guess, const Lemmatizer& rules,
                         const WordNet& wordNet) {
  const auto part = WordNet::partOf(token.tag);
  if (!part || token.tag == Tag::Propn) return guess;
  const auto known = [&](const std::string& word) { return !wordNet.senses(word, *part).empty(); };
  const auto& irregular = wordNet.irregular(*part);
  if (guess != token.form && known(guess)) return guess;
  if (const auto found = irregular.find(token.form); found != irregular.end()) return found->second;
  for (const Lemmatizer::Rule& rule : rules.regularRules()) {
    if (rule.fits(token.form) && known(rule.apply(token.form))) return rule.apply(token.form);
  }
  return known(token.form) ? token.form : guess;
}

}  // namespace

void writeLemmaRules(std::span<const Tokens> treebank, std::span<const Tokens> tagged, const Lexicon& lexicon,
                     const WordNet* wordNet, ContainerWriter& out) {
  const StringMap<std::string> lemmas = lemmasIn(treebank);
  RuleLearner learner(lemmas);
  ContainerWriter rulesOnly;
  learner.write(rulesOnly);
  const OwnedContainer file(rulesOnly.finish());
  const Lemmatizer rules(*file);
  for (const auto& [key, lemma] : lemmas) {
    if (rules.lemmaOf(key.substr(1), tagIn(key), lexicon) != lemma) learner.addException(key, lemma);
  }
  for (const Tokens& sentence : wordNet != nullptr ? tagged : std::span<const Tokens>()) {
    for (const Token& token : sentence) {
      if (!learner.inflects[token.fineTag] || token.form.size() > kMaxWordBytes) continue;
      const std::string key = Lemmatizer::keyOf(token.fineTag, token.form);
      if (lemmas.contains(key) || !lexicon.contains(token.form)) continue;
      const std::string guess = rules.lemmaOf(token.form, token.fineTag, lexicon);
      if (const std::string lemma = checkedLemma(token, guess, rules, *wordNet); lemma != guess)
        learner.addException(key, lemma);
    }
  }
  learner.write(out);
}

}  // namespace kenning
