#include "adapt/fine_tune.h"

#include <fmt/format.h>

#include "corpus/screen.h"
#include "distil/lessons.h"

namespace kenning {
namespace {

/// With fewer held back than this, a trial says little, and it is made on the examples themselves.
constexpr size_t kLeastHeldBack = 20;
constexpr size_t kMostTextsForMap = 30'000;

/// How far a labelled text's target is from its own vector, towards its label's direction.
constexpr float kShareOfLabel = 0.65F;

/// How far labels that are near one another are drawn apart, towards right angles.
constexpr float kShareApart = 0.9F;

// So many general texts are held in place for each that is learned from, and at least so many in all.
constexpr size_t kGeneralForEach = 3;
constexpr size_t kLeastGeneral = 6000;

/// Few rows are rounded, so little of the training is needed to make up for it.
constexpr float kShareOfRounding = 0.1F;

// The cosines that the lowest and the highest rating stand for, and how far from its own a pair may be.
constexpr float kCosineOfLowest = 0.15F;
constexpr float kCosineOfHighest = 0.95F;
constexpr float kSlackOfRating = 0.05F;

/// What is to be learned. The first `targets.cols()` of the texts have targets, and any others are pairs.
struct Task {
  std::vector<std::string> texts;
  Matrix targets;
  std::vector<float> ratings;
};

/// In how many of a task's texts each word is, and each pair of neighbours.
struct Uses {
  StringMap<uint32_t> words;
  StringMap<uint32_t> pairs;
};

/// A short text that is one side of a pair is given on purpose, and so counts as enough.
Uses usesIn(const Task& task, const Draft& draft, const AdaptInputs& inputs) {
  constexpr size_t kLongestSynonym = 3;
  const WordRecipe& recipe = inputs.recipe.words;
  const bool arePairs = task.targets.cols() == 0;
  std::vector<std::string> texts = task.texts;
  for (Screen screen(inputs.keep); std::string& text : texts) {
    if (recipe.isPrivate && (!arePairs || splitWords(text).size() > kLongestSynonym))
      text = screen.apply(text);
  }
  const DraftReader reader(draft, inputs.analyzer);
  const Vocabulary& vocabulary = reader.vocabulary();
  Uses uses;
  reader.forEachText(texts, [&](size_t, const Terms& terms) {
    const uint32_t worth = arePairs && terms.size() <= kLongestSynonym ? recipe.minCount : 1;
    StringSet seen;
    const auto count = [&](StringMap<uint32_t>& counts, const std::string& key) {
      counts[key] += seen.insert(key).second ? worth : 0;
    };
    for (uint32_t before = kNone; const Term& term : terms) {
      const uint32_t first = std::exchange(before, term.word);
      if (term.word == kNone) continue;
      if (!vocabulary.is(term.word, Vocabulary::kFunctionWord) &&
          !vocabulary.is(term.word, Vocabulary::kNegates))
        count(uses.words, std::string(vocabulary.text(term.word)));
      const auto mayIdentify = [&](uint32_t word) {
        return vocabulary.is(word, Vocabulary::kName) || isDigit(vocabulary.text(word)[0]);
      };
      if (first != kNone && !term.afterPunctuation && !vocabulary.is(first, Vocabulary::kNegates) &&
          !vocabulary.is(term.word, Vocabulary::kNegates) &&
          !(recipe.isPrivate && (mayIdentify(first) || mayIdentify(term.word))))
        count(uses.pairs, std::string(keys::ofPair(vocabulary.lemma(first), vocabulary.lemma(term.word))));
    }
  });
  return uses;
}

/// For each row, whether it is trained. Pairs that the base lacks get rows, which start as nothing.
std::vector<bool> prepareRows(Adapted& adapted, const Uses& uses, const Recipe& recipe) {
  Draft& draft = adapted.draft;
  const std::vector<std::string> listed = commonest(uses.words, SIZE_MAX, recipe.words.minCount);
  const StringSet words(listed.begin(), listed.end());
  const auto wordsToTrain = [&] {
    std::vector<bool> trained;
    for (const Word& word : draft.lexis.words) trained.push_back(words.contains(word.text));
    return trained;
  };
  adapted.promote(wordsToTrain());
  EncoderDraft& encoder = encoderOf(draft);
  StringSet keys(encoder.keys.begin(), encoder.keys.end());
  std::vector<bool> trained = wordsToTrain();
  const size_t firstKey = trained.size();
  for (const std::string& pair : commonest(uses.pairs, recipe.encoder.pairs, recipe.words.minCount)) {
    const size_t row = firstKey + intern(keys, pair);
    trained.resize(firstKey + keys.size());
    trained[row] = true;
  }
  trained.resize(firstKey + keys.size());
  adapted.layout.keys.back() += keys.size() - encoder.keys.size();
  encoder.keys = std::move(keys).extract();
  encoder.keyVectors.conservativeResizeLike(
      Matrix::Zero(encoder.keyVectors.rows(), std::ssize(encoder.keys)));
  encoder.keyWeights.conservativeResizeLike(Vector::Zero(std::ssize(encoder.keys)));
  return trained;
}

Adapted trainedOn(Adapted adapted, const Task& task, const AdaptInputs& inputs) {
  const auto before = adapted.model(inputs.analyzerFile);
  const std::vector<bool> trained = prepareRows(adapted, usesIn(task, adapted.draft, inputs), inputs.recipe);
  Draft& draft = adapted.draft;
  const std::vector<std::string> kept =
      generalTexts(inputs.base, std::max(kLeastGeneral, kGeneralForEach * task.texts.size()),
                   Random(inputs.recipe.seed, 1));
  LessonWriter writer(draft, inputs.analyzer);
  Lessons& lessons = writer.lessons;
  const std::span texts = task.texts;
  writer.append(kept);
  writer.append(texts.first(static_cast<size_t>(task.targets.cols())));
  lessons.targets.resize(draft.wordVectors.rows(), lessons.texts());
  lessons.targets.leftCols(std::ssize(kept)) = embedAll(*before, kept).cast<Eigen::half>();
  if (task.targets.cols() > 0)
    lessons.targets.rightCols(task.targets.cols()) = task.targets.cast<Eigen::half>();
  std::vector<Contrast> contrasts;
  for (uint32_t pair = 0; pair < task.ratings.size(); ++pair) {
    const float cosine = std::lerp(kCosineOfLowest, kCosineOfHighest, task.ratings[pair]);
    contrasts.push_back({.anchor = 2 * pair, .near = 2 * pair + 1, .least = cosine - kSlackOfRating});
    contrasts.push_back(
        {.anchor = 2 * pair, .far = {2 * pair + 1, Contrast::kAbsent}, .most = cosine + kSlackOfRating});
  }
  if (task.targets.cols() == 0)
    contrasts.empty() ? writer.appendPairs(texts) : writer.appendContrasts(texts, contrasts);
  RowTable rows = draft.encoderRows();
  lessons.fixedRows = trained;
  lessons.fixedRows.flip();
  EncoderTrainingSettings settings = inputs.recipe.encoder;
  settings.rate = 0;
  settings.rounding = kShareOfRounding;
  settings.pairShare = settings.contrastShare = 1;
  settings.pairWeight = settings.contrastWeight = 1;
  trainEncoder(draft, std::move(rows), adapted.layout, lessons, settings, inputs.recipe.seed);
  return adapted;
}

/// The rotation of the teachers' vectors that brings them nearest to the model's. It keeps their angles,
/// which a fitted map would bend towards the model's own.
Matrix rotationOnto(const Matrix& own, const Matrix& taught) {
  // The polar factor of the product, by Newton and Schulz's iteration.
  constexpr int kSteps = 30;
  Matrix rotation = own * taught.transpose();
  rotation /= std::max(rotation.norm(), Encoder::kLeastEnergy);
  for (int step = 0; step < kSteps; ++step)
    rotation = (1.5F * rotation - 0.5F * (rotation * rotation.transpose()) * rotation).eval();
  return rotation;
}

Task taskOf(const Examples& examples, const Engine& model) {
  Task task{examples.texts, {}, examples.ratings};
  if (examples.kind != Examples::Kind::Labelled) return task;
  task.targets = embedAll(model, examples.texts);
  Matrix directions = Matrix::Zero(task.targets.rows(), std::ranges::max(examples.labels) + 1);
  for (Index at = 0; const uint32_t label : examples.labels) directions.col(label) += task.targets.col(at++);
  normalizeColumns(directions);
  directions = (1 - kShareApart) * directions +
               kShareApart * rotationOnto(directions, Matrix::Identity(directions.cols(), directions.cols()));
  normalizeColumns(directions);
  for (Index at = 0; const uint32_t label : examples.labels) {
    auto target = task.targets.col(at++);
    target = ((1 - kShareOfLabel) * target + kShareOfLabel * directions.col(label)).normalized();
  }
  return task;
}

}  // namespace

void learnFromTeachers(Adapted& adapted, const AdaptInputs& inputs, std::vector<Outcome>& outcomes) {
  const Teachers& teachers = *inputs.teachers;
  const auto before = adapted.model(inputs.analyzerFile);
  const Split split(teachers.texts.size(), inputs.recipe.seed);
  Task task{selectTexts(teachers.texts, split.rest)};
  const Matrix own = task.targets = embedAll(*before, task.texts);
  const std::span rest = split.rest;
  const auto sample = rest.first(std::min(rest.size(), kMostTextsForMap));
  const Matrix rotation = rotationOnto(task.targets.leftCols(std::ssize(sample)), teachers.vectorsOf(sample));
  const float share = inputs.recipe.encoder.baseShare;
  forEachRun(rest.size(), kMostTextsForMap, [&](size_t first, size_t end) {
    auto targets = task.targets.middleCols(static_cast<Index>(first), static_cast<Index>(end - first));
    targets = share * targets + (1 - share) * rotation * teachers.vectorsOf(rest.subspan(first, end - first));
  });
  // Teachers are nearly blind to negation, which the base is not.
  DraftReader(adapted.draft, inputs.analyzer).forEachText(task.texts, [&](size_t at, const Terms& terms) {
    const auto negates = [&](const Term& term) {
      return before->vocabulary.is(term.word, Vocabulary::kNegates);
    };
    if (std::ranges::any_of(terms, negates))
      task.targets.col(static_cast<Index>(at)) = own.col(static_cast<Index>(at));
  });
  normalizeColumns(task.targets);
  const Trial trial =
      neighborsTrial(fmt::format("the share of the teacher's ten nearest that {} held-back texts have",
                                 split.heldBack.size()),
                     selectTexts(teachers.texts, split.heldBack), teachers.vectorsOf(split.heldBack));
  Adapted trained = trainedOn(adapted, task, inputs);
  Outcome& outcome = outcomes.emplace_back("The teacher", trial.name, trial.measure(*before),
                                           trial.measure(*trained.model(inputs.analyzerFile)));
  outcome.isKept = outcome.after > outcome.before;
  if (outcome.isKept) adapted = std::move(trained);
}

void learnFromExamples(Adapted& adapted, const AdaptInputs& inputs, std::vector<Outcome>& outcomes) {
  const Examples& all = *inputs.examples;
  const auto before = adapted.model(inputs.analyzerFile);
  const Split split(all.size(), inputs.recipe.seed);
  // One pair of synonyms says nothing of the next, so there is no use in holding any back.
  const bool areSynonyms =
      all.kind == Examples::Kind::Pairs && std::ranges::all_of(all.texts, [](const std::string& text) {
        return std::ranges::count(text, ' ') < 3;
      });
  const bool holdsBack = split.heldBack.size() >= kLeastHeldBack && !areSynonyms;
  const Examples known = holdsBack ? all.select(split.rest) : all;
  const Trial trial =
      examplesTrial(split.heldBack.size() >= kLeastHeldBack ? all.select(split.heldBack) : all, known);
  Adapted trained = trainedOn(adapted, taskOf(known, *before), inputs);
  Outcome& outcome =
      outcomes.emplace_back("The examples", trial.name + (holdsBack ? ", held back" : ", not held back"),
                            trial.measure(*before), trial.measure(*trained.model(inputs.analyzerFile)));
  outcome.isKept = outcome.after >= outcome.before;
  if (outcome.isKept)
    adapted = holdsBack ? trainedOn(adapted, taskOf(all, *before), inputs) : std::move(trained);
}

}  // namespace kenning
