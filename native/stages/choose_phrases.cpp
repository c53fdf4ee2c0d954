#include "stages/choose_phrases.h"

#include "stages/choose_words.h"
#include "stages/parsed_corpus.h"
#include "stages/wordnet_neighbors.h"

namespace kenning {
namespace {

constexpr std::string_view kEncodedSection = "encoded";
constexpr uint64_t kBytesPerCountedPair = 160;
constexpr uint64_t kLeastAnchors = 1000;

std::vector<uint32_t> wordsOf(const ParsedBlock& block, const Vocabulary& vocabulary) {
  std::vector<uint32_t> ofType;
  for (const auto& [form, lemma, tag] : block.types)
    ofType.push_back(form.empty() ? kNone : vocabulary.findTagged(form, lemma, tag));
  std::vector<uint32_t> words(block.size());
  for (size_t i = 0; i < words.size(); ++i) words[i] = ofType[block.typeIds[i]];
  for (size_t i = 0; i < words.size(); ++i) {
    if (block.arcs[i].relation != Relation::Particle) continue;
    uint32_t& verb = words[i + block.arcs[i].toHead];
    if (const uint32_t phrasal = vocabulary.findPhrasal(verb, block.typeAt(i).lemma); phrasal != kNone)
      verb = phrasal;
  }
  return words;
}

struct Occurrence {
  Phrase phrase;
  uint32_t dependent;  // Positions in the block.
  uint32_t head;
  bool inAnchor;
};

/// With anchors as the source, a modifier and noun are two adjacent words typed by their tags, as in Zhao et
/// al.
std::vector<Occurrence> phrasesIn(const ParsedBlock& block, std::span<const uint32_t> words,
                                  const Vocabulary& vocabulary, bool byAnchors) {
  std::vector<Occurrence> found;
  for (uint32_t i = 0; i < block.size(); ++i) {
    uint32_t head = i + block.arcs[i].toHead;
    const Tag tag = block.typeAt(i).tag;
    auto type = head == i ? std::nullopt : phraseTypeOf(block.arcs[i].relation, block.typeAt(head).tag, tag);
    if (byAnchors && type != PhraseType::VerbObject) {
      head = i + 1;
      const bool pair = head < block.size() &&
                        (block.arcs[head].flags & ParsedBlock::kStartsParagraph) == 0 &&
                        isNoun(block.typeAt(head).tag) && (isNoun(tag) || tag == Tag::Adj);
      type =
          pair ? std::optional(isNoun(tag) ? PhraseType::NounNoun : PhraseType::AdjectiveNoun) : std::nullopt;
    }
    const auto usable = [&](uint32_t at) {
      return words[at] != kNone && !vocabulary.is(words[at], Vocabulary::kFunctionWord) &&
             !vocabulary.is(words[at], Vocabulary::kNegates);
    };
    if (type && usable(i) && usable(head)) {
      found.push_back({{*type, words[i], words[head]},
                       i,
                       head,
                       (block.arcs[i].flags & ParsedBlock::kStartsTwoWordAnchor) != 0});
    }
  }
  return found;
}

/// How this occurrence would read as a phrase on its own, or empty if it would not.
std::string wording(const ParsedBlock& block, const Occurrence& at, const Vocabulary& vocabulary) {
  const PhraseType type = at.phrase.type;
  const bool verbHead = block.typeAt(at.head).tag == Tag::Verb && type != PhraseType::SubjectVerb;
  const std::string_view head = verbHead ? vocabulary.lemma(at.phrase.head) : block.typeAt(at.head).form;
  std::string dependent(block.typeAt(at.dependent).form);
  if (type == PhraseType::Prepositional) {
    uint32_t marker = at.dependent;
    const auto marks = [&](uint32_t i) {
      return block.arcs[i].relation == Relation::Case && i + block.arcs[i].toHead == at.dependent;
    };
    while (marker > at.head && !marks(marker)) --marker;
    if (marker <= at.head) return {};
    dependent.insert(0, std::string(block.typeAt(marker).form).append(" "));
  }
  return plainText(type, dependent, head);
}

void keepFirstInEachText(std::vector<Occurrence>& found, const ParsedBlock& block) {
  ankerl::unordered_dense::set<uint64_t> seen;
  size_t token = 0;
  std::erase_if(found, [&](const Occurrence& at) {
    for (; token <= at.dependent; ++token) {
      if (block.startsText(token)) seen = {};
    }
    return !seen.insert(at.phrase.key()).second;
  });
}

struct PairCount {
  uint64_t count = 0;
  uint32_t anchors = 0;
  int32_t nounNounLead = 0;
};

using PairCounts = ankerl::unordered_dense::map<uint64_t, PairCount>;

PairCounts countPairs(const BlockFile& parsed, const Vocabulary& vocabulary, bool byAnchors,
                      PhraseLimits limits, Lexis& lexis) {
  PairCounts counts;
  forEachBlock(
      parsed, "counting phrases",
      [&](OwnedContainer file) {
        const ParsedBlock block(std::move(file));
        std::vector<Occurrence> found = phrasesIn(block, wordsOf(block, vocabulary), vocabulary, byAnchors);
        if (limits.isPrivate) keepFirstInEachText(found, block);
        return found;
      },
      [&](const std::vector<Occurrence>& found) {
        for (const Occurrence& at : found) {
          PairCount& pair = counts[at.phrase.key()];
          ++pair.count;
          pair.anchors += at.inAnchor ? 1 : 0;
          pair.nounNounLead += at.phrase.type == PhraseType::NounNoun ? 1 : -1;
        }
        if (const size_t pruned =
                pruneRarest(counts, limits.memory / kBytesPerCountedPair, std::mem_fn(&PairCount::count))) {
          lexis.skipped["rare phrases, pruned to stay within --memory"] += pruned;
        }
      });
  return counts;
}

ankerl::unordered_dense::set<uint64_t> keysOf(std::span<const std::string> texts, const Analyzer& analyzer,
                                              const Vocabulary& vocabulary) {
  ankerl::unordered_dense::set<uint64_t> keys;
  Analyzer::Workspace workspace;
  Tokens tokens;
  for (const std::string& text : texts) {
    analyzer.tokenizeWords(text, workspace, tokens);
    if (tokens.size() < 2) continue;
    // Its first and last words, under every type, since the corpus knows the type better than a parse of two
    // words.
    for (size_t type = 0; type < kPhraseTypeCount; ++type) {
      const PhraseShape& shape = kPhraseShapes[type];
      const auto wordAt = [&](bool first, Tag tag) {
        const std::string& form = (first ? tokens.front() : tokens.back()).form;
        const uint32_t usual = vocabulary.findForm(form);
        return usual == kNone ? kNone : vocabulary.findTagged(form, vocabulary.lemma(usual), tag);
      };
      const Phrase phrase{static_cast<PhraseType>(type), wordAt(!shape.headFirst, shape.dependent),
                          wordAt(shape.headFirst, shape.head)};
      if (phrase.dependent != kNone && phrase.head != kNone) keys.insert(phrase.key());
    }
  }
  return keys;
}

using PhraseIds = ankerl::unordered_dense::map<uint64_t, uint32_t>;

PhraseIds idsOf(const Lexis& lexis) {
  PhraseIds ids;
  for (const ListedPhrase& listed : lexis.phrases)
    ids.emplace(listed.phrase.key(), static_cast<uint32_t>(ids.size()));
  return ids;
}

/// A majority vote (Boyer and Moore), which needs one string a phrase.
void chooseWordings(const BlockFile& parsed, const Vocabulary& vocabulary, bool byAnchors, Lexis& lexis) {
  const PhraseIds ids = idsOf(lexis);
  std::vector<uint64_t> leads(ids.size());
  forEachBlock(
      parsed, "wording phrases",
      [&](OwnedContainer file) {
        const ParsedBlock block(std::move(file));
        std::vector<std::pair<uint32_t, std::string>> votes;
        for (const Occurrence& at : phrasesIn(block, wordsOf(block, vocabulary), vocabulary, byAnchors)) {
          if (const auto id = ids.find(at.phrase.key()); id != ids.end())
            votes.emplace_back(id->second, wording(block, at, vocabulary));
        }
        return votes;
      },
      [&](auto& votes) {
        for (auto& [id, text] : votes) {
          if (leads[id] == 0) lexis.phrases[id].text = text;
          leads[id] += lexis.phrases[id].text == text ? 1 : -1;
        }
      });
  std::erase_if(lexis.phrases, [](const ListedPhrase& listed) { return listed.text.empty(); });
}

}  // namespace

void choosePhrases(const BlockFile& parsed, const Analyzer& analyzer, const WordNet* wordNet,
                   const PhraseRecipe& recipe, std::span<const std::string> wanted, PhraseLimits limits,
                   Lexis& lexis) {
  const OwnedVocabulary vocabulary(lexis, analyzer.lemmatizer());
  const bool byAnchors = recipe.source != PhraseSource::Pairs;
  const PairCounts counts = countPairs(parsed, *vocabulary, byAnchors, limits, lexis);
  uint64_t anchors = 0;
  for (const auto& [key, pair] : counts) anchors += pair.anchors;
  lexis.hasAnchors = anchors >= kLeastAnchors;
  const auto required = keysOf(wanted, analyzer, *vocabulary);
  const uint64_t least =
      recipe.minCount > 0 ? recipe.minCount : std::clamp<uint64_t>(lexis.corpusWords / 1'000'000, 5, 25);
  for (const auto& [key, pair] : counts) {
    Phrase phrase = Phrase::withKey(key);
    if (phrase.type == PhraseType::AdjectiveNoun && pair.nounNounLead > 0) phrase.type = PhraseType::NounNoun;
    const bool sourced =
        !byAnchors || !lexis.hasAnchors || pair.anchors > 0 || phrase.type == PhraseType::VerbObject;
    const bool inDictionary = wordNet != nullptr && !byAnchors && pair.count > 1 &&
                              !sensesOf(phrase, *vocabulary, *wordNet).empty();
    const bool mayBePerson = limits.isPrivate && lexis.words[phrase.dependent].tag == Tag::Propn &&
                             lexis.words[phrase.head].tag == Tag::Propn;
    if ((pair.count >= least && sourced && !mayBePerson) || inDictionary || required.contains(key))
      lexis.phrases.push_back({phrase, pair.count, "", inDictionary});
  }
  std::ranges::sort(lexis.phrases, std::greater(), [&](const ListedPhrase& listed) {
    return std::tuple(required.contains(listed.phrase.key()), listed.inDictionary, listed.count,
                      listed.phrase.key());
  });
  lexis.phrases.resize(std::min(lexis.phrases.size(), limits.maxPhrases));
  std::ranges::stable_sort(lexis.phrases, std::greater(), &ListedPhrase::count);
  chooseWordings(parsed, *vocabulary, byAnchors, lexis);
}

void encodeCorpus(const BlockFile& parsed, const Lexis& lexis, const Lemmatizer& lemmatizer,
                  PhraseSource source, BlockWriter& out) {
  const OwnedVocabulary vocabulary(lexis, lemmatizer);
  const PhraseIds ids = idsOf(lexis);
  const bool anchorsOnly = source == PhraseSource::AnchorsOnly && lexis.hasAnchors;
  const auto encode = [&](OwnedContainer file) {
    const ParsedBlock block(std::move(file));
    const std::vector<uint32_t> words = wordsOf(block, *vocabulary);
    std::vector<EncodedToken> tokens(block.size());
    for (size_t i = 0; i < tokens.size(); ++i) {
      const ParsedBlock::Arc& arc = block.arcs[i];
      tokens[i] = {words[i], kNone, arc.toHead, arc.relation,
                   (arc.flags & ParsedBlock::kStartsParagraph) != 0};
    }
    for (const Occurrence& at : phrasesIn(block, words, *vocabulary, source != PhraseSource::Pairs)) {
      const auto id = ids.find(at.phrase.key());
      if (id == ids.end() || (anchorsOnly && !at.inAnchor && at.phrase.type != PhraseType::VerbObject))
        continue;
      // An adjacent pair that the tree does not join, as in "new york times", is not the phrase.
      if (at.head == at.dependent + tokens[at.dependent].toHead) tokens[at.dependent].phrase = id->second;
    }
    return encodedBlock(tokens);
  };
  forEachBlock(parsed, "encoding", encode, [&](const std::string& block) { out.add(block); });
}

std::span<const EncodedToken> encodedTokens(const OwnedContainer& block) {
  return block->open(kEncodedSection).array<EncodedToken>();
}

std::string encodedBlock(std::span<const EncodedToken> tokens) {
  ContainerWriter out;
  out.begin(kEncodedSection);
  out.array(tokens);
  return out.finish();
}

}  // namespace kenning
