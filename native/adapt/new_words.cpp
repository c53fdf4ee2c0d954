#include "adapt/new_words.h"

#include "corpus/screen.h"
#include "distil/lessons.h"
#include "stages/word_flags.h"

namespace kenning {
namespace {

constexpr size_t kReach = 8;

/// How far a word may move towards its contexts, and how many uses take it half of that way.
constexpr std::array<float, 3> kShares = {0, 0.35F, 0.6F};
constexpr float kUsesForHalf = 3;

/// Of the trial, what the next share must gain to be taken. The first needs only to lose nothing.
constexpr std::array<double, 3> kLeastGains = {0, -0.001, 0.005};

struct NewWord {
  std::string text;
  std::vector<std::string> forms;
};

/// Whether the base has no row for the word, and does not read it as two that it has.
bool isNew(const std::string& text, const Engine& base, Scratch& scratch) {
  if (base.vocabulary.find(text) != kNone) return false;
  base.readTerms(text, {}, scratch);
  if (scratch.terms.size() != 1 || scratch.terms[0].kind != Term::Kind::Word) return false;
  return scratch.terms[0].word == kNone || scratch.terms[0].form != text;
}

std::vector<NewWord> wordsOfCorpus(const AdaptInputs& inputs, Scratch& scratch) {
  const Lexis& lexis = inputs.lexis;
  std::vector<NewWord> words;
  std::vector<uint32_t> places(lexis.words.size(), kNone);
  StringMap<uint64_t> counts;
  for (const Word& word : lexis.words) counts[word.text] = word.count;
  for (size_t id = 0; id < lexis.words.size(); ++id) {
    const Word& word = lexis.words[id];
    if (word.count == 0 || !isNew(word.text, inputs.base, scratch)) continue;
    // It is a typo, if what it would be corrected to is commoner here.
    const uint32_t corrected = scratch.terms[0].word;
    if (corrected != kNone && counts[std::string(inputs.base.vocabulary.text(corrected))] > word.count)
      continue;
    places[id] = static_cast<uint32_t>(words.size());
    words.push_back({word.text});
  }
  for (const Form& form : lexis.forms) {
    if (places[form.word] != kNone && isNew(form.text, inputs.base, scratch))
      words[places[form.word]].forms.push_back(form.text);
  }
  return words;
}

/// Those that are given on purpose, as one side of a pair or by `--keep`, and those in enough examples.
std::vector<std::string> wordsGiven(const AdaptInputs& inputs, Scratch& scratch) {
  const Recipe& recipe = inputs.recipe;
  StringMap<uint32_t> counts;
  for (const std::string& word : inputs.keep)
    counts[inputs.analyzer.folding().fold(word)] = recipe.words.minCount;
  Screen screen(inputs.keep);
  for (std::string text : inputs.examples != nullptr ? inputs.examples->texts : std::vector<std::string>()) {
    if (recipe.words.isPrivate) text = screen.apply(text);
    inputs.base.readTerms(text, {}, scratch);
    if (scratch.terms.size() == 1 && inputs.examples->kind != Examples::Kind::Labelled)
      counts[inputs.analyzer.folding().fold(scratch.terms[0].sourceIn(text))] = recipe.words.minCount;
    StringSet unknown;
    for (const Term& term : scratch.terms) {
      if (term.word == kNone && unknown.insert(term.form).second) ++counts[term.form];
    }
  }
  return commonest(counts, SIZE_MAX, recipe.words.minCount);
}

/// The word's vector and its weight, as the base finds them for one that it does not know.
std::pair<Vector, float> rowFromLetters(const std::string& text, const Engine& base, const RowTable& rows) {
  Vector vector = Vector::Zero(static_cast<Index>(base.dense.dimensions));
  if (!base.encoder) {
    spell(text, {vector.data(), vector.size()});
    return {vector.normalized(), 0};
  }
  const Encoder& encoder = *base.encoder;
  EncoderInput input;
  encoder.rowReader.read({{.form = text}}, input);
  if (input.signatureKind(0) != SignatureKind::None) input.writeSignature(0, {vector.data(), vector.size()});
  vector *= encoder.signatureLengths[static_cast<size_t>(SignatureKind::Letters)];
  float weight = 0;
  for (const uint32_t row : input.rows(0)) {
    vector += rows.vectors.col(row);
    weight += rows.weights[row];
  }
  return {vector.normalized(), weight};
}

struct Contexts {
  Matrix directions;  ///< For each word from `first` on: of the words around it, less those around any word.
  Vector uses;
};

Contexts contextsOf(const Draft& draft, uint32_t first, std::span<const std::string> texts,
                    const Analyzer& analyzer) {
  const Index count = draft.wordVectors.cols() - first;
  Contexts contexts{Matrix::Zero(draft.wordVectors.rows(), count), Vector::Zero(count)};
  Vector common = Vector::Zero(draft.wordVectors.rows());
  const auto weighted = [&draft](uint32_t word) {
    return draft.lexis.words[word].weight * draft.wordVectors.col(word);
  };
  DraftReader(draft, analyzer).forEachText(texts, [&](size_t, const Terms& terms) {
    for (size_t at = 0; at < terms.size(); ++at) {
      const uint32_t word = terms[at].word;
      if (word < first) common += weighted(word);
      if (word < first || word == kNone) continue;
      ++contexts.uses[word - first];
      for (size_t other = at - std::min(at, kReach); other < std::min(terms.size(), at + kReach + 1);
           ++other) {
        if (terms[other].word < first) contexts.directions.col(word - first) += weighted(terms[other].word);
      }
    }
  });
  common.normalize();
  contexts.directions -= common * (common.transpose() * contexts.directions).eval();
  normalizeColumns(contexts.directions);
  return contexts;
}

void listPhrases(Draft& draft, const Lexis& corpus) {
  StringMap<uint32_t> ids;
  for (const Word& word : draft.lexis.words) ids.emplace(word.text, static_cast<uint32_t>(ids.size()));
  ankerl::unordered_dense::set<uint64_t> listed;
  StringSet texts;
  for (const ListedPhrase& own : draft.lexis.phrases) {
    listed.insert(own.phrase.key());
    texts.insert(own.text);
  }
  for (ListedPhrase found : corpus.phrases) {
    for (uint32_t* word : {&found.phrase.dependent, &found.phrase.head}) {
      const auto id = ids.find(corpus.words[*word].text);
      *word = id == ids.end() ? kNone : id->second;
    }
    if (found.phrase.dependent != kNone && found.phrase.head != kNone &&
        listed.insert(found.phrase.key()).second && texts.insert(found.text).second)
      draft.lexis.phrases.push_back(std::move(found));
  }
}

void appendWords(Draft& draft, const AdaptInputs& inputs) {
  Scratch scratch;
  std::vector<NewWord> words = wordsOfCorpus(inputs, scratch);
  StringSet seen;
  for (const NewWord& word : words) seen.insert(word.text);
  for (const std::string& text : wordsGiven(inputs, scratch)) {
    if (text.size() <= Vocabulary::kMaxWordBytes && isNew(text, inputs.base, scratch) &&
        seen.insert(text).second)
      words.push_back({text});
  }
  const RowTable rows = draft.encoderRows();
  draft.wordVectors.conservativeResize(Eigen::NoChange, draft.wordVectors.cols() + std::ssize(words));
  for (const auto& [text, forms] : words) {
    const auto id = static_cast<uint32_t>(draft.lexis.words.size());
    Word& word = draft.lexis.words.emplace_back(Word{.text = text, .count = 1, .tag = Tag::Noun});
    word.flags = flagsOf(word, true, nullptr, inputs.recipe.words);
    const auto [vector, weight] = rowFromLetters(text, inputs.base, rows);
    draft.wordVectors.col(id) = vector;
    word.encoderWeight = weight;
    for (const std::string& form : forms) draft.lexis.forms.push_back({form, id, 1});
  }
}

}  // namespace

void addNewWords(Adapted& adapted, const AdaptInputs& inputs, std::vector<Outcome>& outcomes) {
  const auto first = static_cast<uint32_t>(adapted.draft.lexis.words.size());
  appendWords(adapted.draft, inputs);
  if (adapted.draft.hasParser) listPhrases(adapted.draft, inputs.lexis);
  std::vector<bool> isAdded(adapted.draft.lexis.words.size(), true);
  std::fill_n(isAdded.begin(), first, false);
  if (isAdded.size() == first) return;

  const Split split(inputs.texts.size(), inputs.recipe.seed);
  const Contexts contexts =
      contextsOf(adapted.draft, first, selectTexts(inputs.texts, split.rest), inputs.analyzer);
  const auto movedBy = [&](float share) {
    Adapted moved = adapted;
    auto vectors = moved.draft.wordVectors.rightCols(contexts.uses.size());
    const Vector shares = share * contexts.uses.array() / (contexts.uses.array() + kUsesForHalf);
    vectors =
        vectors * (1 - shares.array()).matrix().asDiagonal() + contexts.directions * shares.asDiagonal();
    normalizeColumns(vectors);
    moved.promote(isAdded);
    return moved;
  };
  const Trial trial = halvesTrial(selectTexts(inputs.texts, split.heldBack));
  Outcome outcome{"New words' contexts", trial.name, trial.measure(inputs.base), 0, false};
  float chosen = 0;
  for (size_t at = 1; at < kShares.size() && !inputs.texts.empty(); ++at) {
    const double result = trial.measure(*movedBy(kShares[at]).model(inputs.analyzerFile));
    const bool helps = result >= (outcome.isKept ? outcome.after : outcome.before) + kLeastGains[at];
    if (helps || at == 1) outcome.after = result;
    if (helps) std::tie(chosen, outcome.isKept) = std::pair(kShares[at], true);
  }
  adapted = movedBy(chosen);
  if (!inputs.texts.empty()) outcomes.push_back(outcome);
}

}  // namespace kenning
