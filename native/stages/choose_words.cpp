#include "stages/choose_words.h"

#include <fmt/format.h>

#include <numeric>

#include "corpus/vector_file.h"
#include "kenning/error.h"
#include "stages/parsed_corpus.h"
#include "stages/spelling_variants.h"
#include "stages/word_flags.h"

namespace kenning {
namespace {

constexpr uint64_t kBytesPerCountedType = 700;  // With what is later derived from it.
constexpr uint64_t kLeastCountOfSense = 100;
constexpr double kLeastShareOfSense = 0.04;
constexpr uint64_t kLeastCountOfPhrasal = 30;
constexpr uint64_t kLeastCountOfRareWord = 4;
constexpr float kNameDiscount = 0.3F;
constexpr float kPhrasalBoost =
    4;  // They are commoner in speech than in writing, and no word list counts them.
constexpr size_t kLongestOutsideWord = 30;

struct TypeCount {
  uint64_t uses = 0;
  uint64_t texts = 0;  ///< Those in which it is the first use of its lemma, so that a lemma's add up.
};

/// Keys are a tag's byte, a lemma, a tab and a form.
using TypeCounts = StringMap<TypeCount>;

struct BlockCounts {
  std::vector<std::pair<std::string, TypeCount>> types;
  uint64_t words = 0;
  SkipCounts skipped;
};

std::string typeKey(Tag tag, std::string_view lemma, std::string_view form) {
  return std::string(1, static_cast<char>(tag)).append(lemma).append("\t").append(form);
}

BlockCounts countBlock(const ParsedBlock& block) {
  BlockCounts counts{.types = {}, .words = 0, .skipped = block.skipped};
  StringSet lemmas;
  std::vector<uint32_t> lemmaOfType;
  for (const ParsedBlock::Type& type : block.types) lemmaOfType.push_back(intern(lemmas, type.lemma));
  std::vector<uint32_t> lastText(lemmas.size(), kNone);
  std::vector<TypeCount> uses(block.types.size());
  for (uint32_t i = 0, text = 0; i < block.size(); ++i) {
    const uint32_t type = block.typeIds[i];
    text += block.startsText(i) ? 1 : 0;
    ++uses[type].uses;
    uses[type].texts += std::exchange(lastText[lemmaOfType[type]], text) == text ? 0 : 1;
    const auto& head = block.typeAt(i + block.arcs[i].toHead);
    if (block.arcs[i].relation == Relation::Particle && head.tag == Tag::Verb && !head.form.empty() &&
        !block.typeAt(i).form.empty()) {
      counts.types.emplace_back(
          typeKey(Tag::Verb, std::string(head.lemma).append(" ").append(block.typeAt(i).lemma), ""),
          TypeCount{1, 1});
    }
  }
  for (size_t id = 0; id < uses.size(); ++id) {
    const auto& [form, lemma, tag] = block.types[id];
    if (form.empty()) continue;
    counts.types.emplace_back(typeKey(tag, lemma, form), uses[id]);
    counts.words += uses[id].uses;
  }
  return counts;
}

class WordChooser {
 public:
  WordChooser(const WordSources& sources, const WordRecipe& recipe)
      : sources_(sources),
        recipe_(recipe),
        variants_(sources.wordNet != nullptr ? spellingVariants(*sources.wordNet)
                                             : StringMap<std::string>()) {
    if (sources.base == nullptr) return;
    for (const Word& word : sources.base->words) lexis.words[idOf(word.text)] = word;
    lexis.forms = sources.base->forms;
    lexis.rareWords = sources.base->rareWords;
    for (const Form& form : lexis.forms) {
      if (!ids_.contains(form.text)) variants_.emplace(form.text, lexis.words[form.word].text);
    }
  }

  void addCorpus(const TypeCounts& types) {
    for (const auto& [key, count] : types)
      attested_.insert(std::string_view(key).substr(key.find('\t', 1) + 1));
    StringMap<std::array<uint64_t, 2>> uses;  // As something else, and as a verb.
    StringMap<uint64_t> evidence;
    for (const std::string& word : sources_.keptWords)
      evidence[sources_.analyzer.folding().fold(word)] = recipe_.minCount;
    forEachType(types, [&](Tag tag, const std::string& lemma, std::string_view, TypeCount count) {
      uses[lemma][tag == Tag::Verb ? 1 : 0] += count.uses;
      evidence[lemma] += recipe_.isPrivate ? count.texts : count.uses;
    });
    StringMap<std::array<uint64_t, kTagNames.size()>> tags;
    StringMap<uint64_t> forms;
    StringSet tooFewTexts;
    forEachType(types, [&](Tag tag, const std::string& lemma, std::string_view form, TypeCount counted) {
      const uint64_t count = counted.uses;
      const auto [other, verb] = uses[lemma];
      const bool phrasal = lemma.contains(' ');
      if (evidence[lemma] < (phrasal ? kLeastCountOfPhrasal : recipe_.minCount) && !ids_.contains(lemma)) {
        if (!recipe_.isPrivate && count >= kLeastCountOfRareWord && tag == Tag::Propn)
          lexis.rareWords.push_back(lemma);
        if (!phrasal && other + verb >= recipe_.minCount) tooFewTexts.insert(lemma);
        return;
      }
      const std::string sense = std::string(Vocabulary::kVerbPrefix) + lemma;
      const std::string& text =
          tag == Tag::Verb && (ids_.contains(sense) || hasTwoSenses(other, verb)) ? sense : lemma;
      tags[text][static_cast<size_t>(tag)] += count;
      if (!form.empty()) forms[std::string(form).append("\t").append(text)] += count;
    });
    if (!tooFewTexts.empty()) lexis.skipped["common words that are in too few texts"] = tooFewTexts.size();
    for (const auto& [text, counts] : tags) {
      Word& word = lexis.words[idOf(text)];
      word.count = std::accumulate(counts.begin(), counts.end(), uint64_t{0});
      word.tag = static_cast<Tag>(std::ranges::max_element(counts) - counts.begin());
    }
    for (const std::string& key : commonest(forms, SIZE_MAX)) {
      const auto parts = split(key, "\t");
      const uint32_t word = idOf(parts.back());
      // A form seen once or twice for a common word is more likely the analyzer's slip than a spelling.
      if (forms[key] >= std::min<uint64_t>(3, lexis.words[word].count / 3))
        lexis.forms.push_back({std::string(parts[0]), word, forms[key]});
    }
    const auto total = static_cast<float>(std::max<uint64_t>(1, lexis.corpusWords));
    for (Word& word : lexis.words) word.share = std::max(word.share, static_cast<float>(word.count) / total);
  }

  /// `forEachWord(visit)` lists words in everyday use, commonest first, until `visit` gives false.
  void addList(size_t maxWords, const auto& forEachWord) {
    const float trust = lexis.corpusWords == 0 ? 1 : recipe_.popularityFromVectors;
    for (Word& word : lexis.words) word.share *= 1 - trust;
    StringMap<uint32_t> usualWord;
    for (const Form& form : lexis.forms) usualWord.emplace(form.text, form.word);
    StringSet seen;
    forEachWord([&](std::string_view key) {
      const std::string text = foldedKey(key, sources_.analyzer.folding());
      const float share = trust * shareAtRank(seen.size());
      if (text.empty() || text.size() > kLongestOutsideWord || !seen.insert(text).second) return true;
      if (const auto known = usualWord.find(text); known != usualWord.end()) {
        lexis.words[known->second].share += share;
      } else if (const auto lemma = outsideLemma(text)) {
        const uint32_t word = idOf(*lemma);
        lexis.words[word].share += share;
        lexis.forms.push_back({text, word, 0});
      }
      return seen.size() < 2 * maxWords;
    });
  }

  void finish(size_t maxWords) {
    for (const auto& [variant, usual] : variants_) {
      if (ids_.contains(usual)) lexis.forms.push_back({variant, idOf(usual), 0});
    }
    std::vector<float> priorities;
    for (size_t id = 0; id < lexis.words.size(); ++id) {
      Word& word = lexis.words[id];
      const bool inBase = sources_.base != nullptr && id < sources_.base->words.size();
      if (!inBase) word.flags = flagsOf(word, lexis.corpusWords > 0, sources_.wordNet, recipe_);
      word.mayBeTypo = !inBase && word.tag != Tag::Propn && sources_.wordNet != nullptr &&
                       !sources_.wordNet->knows(word.text);
      priorities.push_back(word.share * (inBase ? 1 : demandFor(word)));
    }
    std::vector<uint32_t> order(lexis.words.size());
    std::ranges::iota(order, 0);
    std::ranges::stable_sort(order, std::greater(), [&](uint32_t id) { return priorities[id]; });
    if (const size_t wanted = std::min<size_t>(order.size(), recipe_.max); wanted > maxWords)
      lexis.skipped["words left out to stay within --memory"] = wanted - maxWords;
    order.resize(std::min(order.size(), maxWords));
    lexis.select(order);
    if (sources_.wordNet == nullptr) return;
    for (const WordNet::Synset& synset : sources_.wordNet->synsets()) {
      std::ranges::copy_if(synset.words, std::back_inserter(lexis.rareWords), [&](const std::string& word) {
        return !word.contains(' ') && !ids_.contains(word);
      });
    }
  }

  Lexis lexis;

 private:
  /// How much more or less often it is typed than its share of the corpus suggests. A domain's own names
  /// matter.
  [[nodiscard]] float demandFor(const Word& word) const {
    if (word.isPhrasal()) return kPhrasalBoost;
    const bool name = (word.tag == Tag::Propn || word.tag == Tag::Num || word.tag == Tag::X) &&
                      !isCommonWord(word.text, sources_.wordNet);
    return name && sources_.base == nullptr && lexis.corpusWords > 0 ? kNameDiscount : 1;
  }

  uint32_t idOf(std::string_view text) {
    const uint32_t id = intern(ids_, text);
    if (id == lexis.words.size()) lexis.words.push_back({.text = std::string(text)});
    return id;
  }

  [[nodiscard]] std::string usualSpelling(std::string_view lemma) const {
    const auto variant = variants_.find(lemma);
    return std::string(variant == variants_.end() ? lemma : variant->second);
  }

  template <class Visit>
  void forEachType(const TypeCounts& types, const Visit& visit) const {
    for (const auto& [key, count] : types) {
      const size_t tab = key.find('\t', 1);
      const auto tag = static_cast<Tag>(key[0]);
      const std::string_view lemma = std::string_view(key).substr(1, tab - 1);
      const std::string_view form = std::string_view(key).substr(tab + 1);
      // A lemma that is never written, such as "coliti" for "colitis", is the lemmatiser's slip.
      const bool real = form.empty() || attested_.contains(lemma) || ids_.contains(lemma) ||
                        sources_.analyzer.lexicon().contains(lemma) || isCommonWord(lemma, sources_.wordNet);
      visit(tag, uninflected(usualSpelling(real ? lemma : form), tag), form, count);
    }
  }

  /// A form that the tagger took for a lemma, such as "batteries" for a name, joins its real lemma.
  [[nodiscard]] std::string uninflected(const std::string& lemma, Tag tag) const {
    const WordNet* wordNet = sources_.wordNet;
    if (wordNet == nullptr || !isContent(tag) || lemma.size() < 5 || wordNet->knows(lemma)) return lemma;
    const bool verbal = lemma.ends_with("ed") || lemma.ends_with("ing");
    for (const Lemmatizer::Rule& rule : sources_.analyzer.lemmatizer().regularRules()) {
      if (!rule.fits(lemma) || !(verbal || rule.strip.ends_with('s'))) continue;
      const std::string base = rule.apply(lemma);
      if (verbal ? !wordNet->senses(base, WordNet::kVerb).empty() : isCommonWord(base, sources_.wordNet))
        return usualSpelling(base);
    }
    return lemma;
  }

  [[nodiscard]] bool hasTwoSenses(uint64_t other, uint64_t verb) const {
    const uint64_t rarer = std::min(other, verb);
    return recipe_.verbSenses && sources_.base == nullptr && rarer >= kLeastCountOfSense &&
           static_cast<double>(rarer) >= kLeastShareOfSense * static_cast<double>(other + verb);
  }

  /// Empty for what no query could contain, such as two words or a mark.
  std::optional<std::string> outsideLemma(const std::string& text) {
    sources_.analyzer.tokenizeWords(text, workspace_, tokens_);
    if (tokens_.size() != 1 || !tokens_[0].isWord()) {
      ++lexis.skipped[sources_.commonWords.empty() ? "vectors that are not one word"
                                                   : "lines of --words that are not one word"];
      return std::nullopt;
    }
    const std::string lemma = uninflected(usualSpelling(tokens_[0].form), Tag::Noun);
    return ids_.contains(lemma) ? lemma : usualSpelling(tokens_[0].form);
  }

  const WordSources& sources_;
  const WordRecipe& recipe_;
  StringMap<std::string> variants_;
  StringSet ids_;
  ankerl::unordered_dense::set<std::string_view> attested_;  // Valid only in `addCorpus`.
  Analyzer::Workspace workspace_;
  Tokens tokens_;
};

}  // namespace

std::string foldedKey(std::string_view key, const Folding& folding) {
  std::string text = folding.fold(key);
  std::ranges::replace(text, '_', ' ');
  return std::string(trim(text));
}

void requireEnoughText(const Lexis& lexis, const WordRecipe& recipe, bool hasCorpus, bool hasHelp) {
  const bool empty = hasCorpus && lexis.corpusWords == 0;
  if (!empty && !lexis.words.empty() && (hasHelp || lexis.corpusWords >= recipe.minCorpus)) return;
  reportSkipped(lexis.skipped);
  if (empty || hasHelp) throw Error(errors::kBadInput, "found no words in the input");
  throw Error(errors::kBadInput,
              fmt::format("the corpus has {} words, and training from nothing needs {}. Add `--base en` to "
                          "adapt the bundled model to it",
                          lexis.corpusWords, recipe.minCorpus));
}

Lexis chooseWords(const WordSources& sources, const WordRecipe& recipe, size_t maxWords, uint64_t memory) {
  WordChooser chooser(sources, recipe);
  Lexis& lexis = chooser.lexis;
  TypeCounts types;
  forEachBlock(
      sources.parsed, "counting words",
      [](OwnedContainer block) { return countBlock(ParsedBlock(std::move(block))); },
      [&](const BlockCounts& counts) {
        for (const auto& [key, count] : counts.types) {
          TypeCount& total = types[key];
          total = {total.uses + count.uses, total.texts + count.texts};
        }
        lexis.corpusWords += counts.words;
        for (const auto& [what, count] : counts.skipped) lexis.skipped[what] += count;
        if (const size_t pruned =
                pruneRarest(types, memory / kBytesPerCountedType, std::mem_fn(&TypeCount::uses))) {
          lexis.skipped["rare words, pruned to stay within --memory"] += pruned;
        }
      });
  chooser.addCorpus(std::exchange(types, {}));
  if (!sources.commonWords.empty()) {
    chooser.addList(maxWords,
                    [&](const auto& visit) { return std::ranges::all_of(sources.commonWords, visit); });
  } else if (sources.vectors) {
    chooser.addList(maxWords, [&](const auto& visit) {
      readVectorFile(*sources.vectors, lexis.skipped,
                     [&](std::string_view key, std::span<const float>) { return visit(key); });
    });
  }
  chooser.finish(maxWords);
  return std::move(lexis);
}

}  // namespace kenning
