#include "distil/contrasts.h"

#include "distil/contrast_rules.h"
#include "encoder/rows.h"
#include "io/parallel.h"

namespace kenning {
namespace {

constexpr size_t kTextsInRun = 2048;
constexpr size_t kLongestText = 160;
constexpr size_t kTextsForParticiples = 400'000;
constexpr double kContrastsForEachText = 0.4;

/// How far below 1 a rewording may score, against how far a changed text must.
constexpr float kDropOfNear = 0.65F;

/// A rule that finds few contrasts has each used up to this many times.
constexpr size_t kMostRepeats = 6;

/// Parses the texts on all threads. `work(sentence, random, result)` adds to a run's result, and `consume`
/// takes the results in order.
template <class Result, class Work, class Consume>
void forEachSentence(std::span<const std::string> texts, const Analyzer& analyzer, uint64_t seed,
                     const Work& work, const Consume& consume) {
  const auto parseRun = [&](size_t first, size_t end) {
    Analyzer::Workspace workspace;
    Random random(seed, first);
    Result result;
    for (const std::string& text : texts.subspan(first, end - first)) {
      if (text.size() <= kLongestText) work(Sentence(text, analyzer, workspace), random, result);
    }
    return result;
  };
  forEachRunInOrder(texts.size(), kTextsInRun, parseRun, consume);
}

/// How often each word follows "the" in capitals, as a name does and a stressed word does not.
StringMap<uint64_t> capitalsAfterArticles(std::span<const std::string> texts) {
  constexpr std::string_view kArticle = "the ";
  StringMap<uint64_t> counts;
  for (std::string_view rest : texts) {
    for (size_t at = 0; (at = rest.find(kArticle)) != std::string_view::npos;) {
      rest.remove_prefix(at + kArticle.size());
      const std::string_view word = rest.substr(0, rest.find_first_of(" ,.?"));
      if (std::ranges::none_of(word, isSmallLetter)) ++counts[std::string(word)];
    }
  }
  return counts;
}

WordUses findWordUses(std::span<const std::string> texts, const Analyzer& analyzer) {
  enum Kind : uint8_t { kSmallWord, kPhrasalVerb, kParticiple, kKindsOfUse = kParticiple };
  using Found = std::vector<std::tuple<Kind, std::string, std::string>>;
  StringMap<StringMap<uint64_t>> participles;
  std::array<StringMap<uint64_t>, kKindsOfUse> counts;
  const auto find = [](const Sentence& sentence, Random&, Found& found) {
    for (uint32_t at = 0; at < sentence.size(); ++at) {
      const Token& token = sentence[at];
      if (sentence.fineTag(at) == "VBN") found.emplace_back(kParticiple, token.form, token.lemma);
      if (token.tag == Tag::Pron || token.tag == Tag::Adp || token.tag == Tag::Aux)
        found.emplace_back(kSmallWord, token.form, "");
      if (token.relation == Relation::Particle && token.head < at)
        found.emplace_back(kPhrasalVerb, spaced({sentence[token.head].lemma, token.form}), "");
    }
  };
  const auto sample = texts.first(std::min(texts.size(), kTextsForParticiples));
  forEachSentence<Found>(sample, analyzer, 0, find, [&](const Found& found) {
    for (const auto& [kind, form, lemma] : found)
      ++(kind == kParticiple ? participles[lemma] : counts[kind])[form];
  });
  constexpr size_t kSmallWords = 100;
  constexpr uint64_t kLeastUses = 2;
  WordUses uses;
  const StringMap<uint64_t> names = capitalsAfterArticles(texts);
  for (const std::string& word : commonest(counts[kSmallWord], kSmallWords)) {
    const auto found = names.find(keys::ofCapitals(word).substr(1));
    if (word.size() > 1 && found != names.end() && found->second >= kLeastUses) uses.names.push_back(word);
  }
  for (const std::string& verb : commonest(counts[kPhrasalVerb], SIZE_MAX, kLeastUses))
    uses.phrasalVerbs.insert(verb);
  for (const auto& [lemma, forms] : participles) uses.participles[lemma] = commonest(forms, 1)[0];
  return uses;
}

std::vector<std::string> symbolsAmong(std::span<const std::string> examples, const Folding& folding) {
  StringSet symbols;
  FoldedText folded;
  for (const std::string& text : examples) {
    folding.fold(text, folded);
    const auto kinds = std::span(folded.origins).first(folded.text.size());
    if (std::ranges::count(kinds, CharClass::Symbol, &FoldedText::Origin::kind) == std::ssize(kinds))
      symbols.insert(text);
  }
  return std::move(symbols).extract();
}

void append(WrittenContrast written, float gap, ContrastTexts& out) {
  const auto add = [&out](std::string& text) {
    if (text.empty()) return Contrast::kAbsent;
    out.texts.push_back(std::move(text));
    return static_cast<uint32_t>(out.texts.size() - 1);
  };
  const float drop = gap * written.distance;
  out.contrasts.push_back({add(written.anchor),
                           add(written.near),
                           {add(written.far[0]), add(written.far[1])},
                           1 - kDropOfNear * drop,
                           1 - drop});
}

}  // namespace

ContrastTexts makeContrasts(std::span<const std::string> texts, std::span<const std::string> examples,
                            const ContrastSources& sources, float gap, uint32_t seed) {
  const Opposites opposites(sources.wordNet);
  WordUses uses = findWordUses(texts, sources.analyzer);
  uses.symbols = symbolsAmong(examples, sources.analyzer.folding());
  const std::span<const ContrastRule> rules = contrastRules();
  using ByRule = std::vector<std::vector<WrittenContrast>>;
  ByRule found(rules.size());
  const auto applyRules = [&](const Sentence& sentence, Random& random, ByRule& result) {
    result.resize(rules.size());
    for (size_t rule = 0; rule < rules.size(); ++rule) {
      for (uint32_t token = 0; token < sentence.size(); ++token)
        rules[rule].apply(sentence, token, {opposites, uses, random, result[rule]});
    }
  };
  forEachSentence<ByRule>(texts, sources.analyzer, seed, applyRules, [&](ByRule& result) {
    for (size_t rule = 0; rule < result.size(); ++rule)
      std::ranges::move(result[rule], std::back_inserter(found[rule]));
  });

  ContrastTexts made;
  Random random(seed);
  for (size_t rule = 0; rule < rules.size(); ++rule) {
    std::erase_if(found[rule], [](const WrittenContrast& written) { return written.anchor.empty(); });
    random.shuffle(found[rule]);
    const auto quota =
        static_cast<size_t>(kContrastsForEachText * rules[rule].share * static_cast<double>(texts.size()));
    const size_t distinct = std::min(quota, found[rule].size());
    for (size_t i = 0; i < distinct; ++i) append(std::move(found[rule][i]), gap, made);
    for (size_t i = distinct; i < std::min(quota, kMostRepeats * distinct); ++i)
      made.contrasts.push_back(Contrast(made.contrasts[made.contrasts.size() - distinct]));
  }
  return made;
}

void ContrastTexts::write(ContainerWriter& out) const {
  // A text may hold a zero byte, so the texts cannot be a list of strings.
  out.number(texts.size());
  for (const std::string& text : texts) out.text(text);
  out.array(contrasts);
}

ContrastTexts ContrastTexts::read(SectionReader section) {
  ContrastTexts made{std::vector<std::string>(section.value<uint32_t>()), {}};
  for (std::string& text : made.texts) text = section.text();
  const auto contrasts = section.array<Contrast>();
  made.contrasts.assign(contrasts.begin(), contrasts.end());
  return made;
}

}  // namespace kenning
