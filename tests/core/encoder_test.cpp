#include "stages/pack.h"
#include "support/testing.h"
#include "train/encoder_training.h"

namespace kenning::testing {
namespace {

constexpr EncoderShape kEncoderShape{.dimensions = 64, .state = 32, .rank = 32, .layers = 2};

/// Between them they use every kind of row, both signatures and several windows.
const std::vector<std::string> kTexts = {
    "dog",
    "the small dogs bite a cat",
    "zorpish dog -5.25",
    "",
    "US cat ab12cd \U0001F389 \u6771",
    fmt::format("{}", fmt::join(std::vector<std::string>(9, "small dog, the cat bite dogs"), " "))};

/// A model whose every weight is random, with 8 bits for each row.
const Engine& randomModel() {
  static const Engine engine([] {
    Random random(1);
    Draft draft;
    for (const char* word : {"the", "a", "us", "small", "dog", "cat", "bite", "25"})
      draft.lexis.words.push_back({.text = word, .encoderWeight = random.uniform() - 0.5F});
    const std::vector<std::string> keys = {"?",   "^z",          "-orp",   "-ish",     "~s",
                                           "=US", "=\U0001F389", "#-0.00", "small dog"};
    const Index words = std::ssize(draft.lexis.words);
    draft.wordVectors = randomMatrix(kEncoderShape.dimensions, words, 1, random);
    draft.hasParser = false;
    draft.dropPhrases();
    draft.encoder = {keys,
                     randomMatrix(kEncoderShape.dimensions, std::ssize(keys), 0.1F, random),
                     randomMatrix(std::ssize(keys), 1, 0.5F, random),
                     {},
                     EncoderWeights::start(kEncoderShape, random)};
    for (Matrix* part : draft.encoder->weights.parts())
      *part += randomMatrix(part->rows(), part->cols(), 0.1F, random);
    return writeModel(draft, {.words = {draft.lexis.words.size()}, .keys = {keys.size()}}, english().file);
  }());
  return engine;
}

// NOLINTNEXTLINE(bugprone-unchecked-optional-access): the model is made with one
const Encoder& randomEncoder() { return randomModel().encoder.value(); }

struct Twin {
  Twin() : weights(randomEncoder()) {
    const Engine& model = randomModel();
    const Draft draft = Draft::fromModel(model);
    rows = draft.encoderRows();
    Scratch scratch;
    for (const std::string& text : kTexts) {
      model.readTerms(text, {}, scratch);
      randomEncoder().rowReader.read(scratch.terms, lessons.input);
      lessons.bounds.push_back(lessons.input.size());
      ranges.push_back(lessons.termsOf(lessons.texts() - 1));
    }
  }

  [[nodiscard]] EncoderPass pass() const { return {weights, rows, lessons.input, ranges}; }

  EncoderWeights weights;
  RowTable rows;
  Lessons lessons;
  std::vector<TermRange> ranges;
};

/// Compares a gradient with central differences along a random direction.
template <class Values>
void checkGradient(Values& values, const Matrix& gradient, const std::function<float()>& loss) {
  Random random(static_cast<uint64_t>(values.size()));
  const Values start = values;
  const Matrix direction =
      (gradient.normalized() + randomMatrix(start.rows(), start.cols(), 1, random).normalized() / 2)
          .normalized();
  constexpr float kStep = 2e-3F;
  values = start + kStep * direction;
  const float above = loss();
  values = start - kStep * direction;
  const float below = loss();
  values = start;
  const float expected = gradient.cwiseProduct(direction).sum();
  CHECK(expected > 0.01);
  CHECK((above - below) / (2 * kStep) == near(expected, 0.02 * expected + 1e-3));
}

std::string rowsOf(std::string_view text) {
  const Engine& model = randomModel();
  Scratch scratch;
  model.readTerms(text, {}, scratch);
  EncoderInput input;
  randomEncoder().rowReader.read(scratch.terms, input);
  std::string names;
  for (uint32_t term = 0; term < input.size(); ++term) {
    for (const uint32_t row : input.rows(term)) {
      const uint32_t words = model.vocabulary.size();
      names += fmt::format(
          "[{}]", row < words ? model.vocabulary.text(row) : randomEncoder().rowReader.keys()[row - words]);
    }
    names += std::array{"letters ", "exact ", " "}[static_cast<size_t>(input.signatureKind(term))];
  }
  return names;
}

void runInTurn(size_t count, const std::function<void(size_t)>& work) {
  for (size_t i = 0; i < count; ++i) work(i);
}

}  // namespace

TEST_CASE("every term is a list of rows") {
  CHECK(rowsOf("small dogs") == "[small] [dog][~s][small dog] ");
  CHECK(rowsOf("small, dog") == "[small] [dog] ");
  CHECK(rowsOf("zorpish zbiteish") == "[^z][-orp][-ish][?]letters [^z][bite][-ish][?]letters ");
  CHECK(rowsOf("25 -5.25") == "[25]exact [#-0.00][25]exact ");
  CHECK(rowsOf("US cat \U0001F389\U0001F389 \u6771") == "[us][=US] [cat] [=\U0001F389] letters ");
}

TEST_CASE("the integer encoder agrees with its float twin, and with the sum of its parts") {
  const Engine& model = randomModel();
  const Twin twin;
  const EncoderPass pass = twin.pass();
  REQUIRE(twin.lessons.input.endOfWindow(twin.ranges.back().begin) < twin.ranges.back().end);
  Scratch scratch;
  for (Index i = 0; const std::string& text : kTexts) {
    const Vector vector = model.embed(text, {}, scratch);
    CHECK((vector - pass.vectors().col(i++)).norm() < 3e-3);
    CHECK((vector - randomEncoder().partsOfSum(scratch.terms, scratch.encoder).rowwise().sum().normalized())
              .norm() < 1e-4);
  }
}

TEST_CASE("a tensor layer on a case worked on paper") {
  // With a and b of ones and of alternating signs, the state is (1, 1, ...) for a and (1, -1, ...) for b.
  Twin twin;
  twin.weights = EncoderWeights({64, 32, 32, 1});
  twin.weights.toState.weights.setIdentity();
  EncoderWeights::TensorLayer& layer = twin.weights.layers[0];
  layer.factors.weights(0, 0) = 1;         // u is the state's first value,
  layer.factors.weights(32, 1) = 1;        // v its second,
  layer.gate(0, Encoder::kReach - 1) = 1;  // and the gate is v of the term before.
  layer.output.weights.col(0).setConstant(-2);
  twin.weights.fromState.setIdentity();
  twin.rows.weights.setZero();
  const Vector a = Vector::Ones(64);
  const Vector b = Vector::NullaryExpr(64, [](Index i) { return i % 2 == 0 ? 1.0F : -1.0F; });
  const auto vectorFor = [&](const Vector& first, const Vector& second) -> Vector {
    Scratch scratch;
    randomModel().readTerms("bite a", {}, scratch);
    EncoderInput input;
    randomEncoder().rowReader.read(scratch.terms, input);
    twin.rows.vectors.col(input.rows(0)[0]) = first;
    twin.rows.vectors.col(input.rows(1)[0]) = second;
    return EncoderPass(twin.weights, twin.rows, input, std::array{TermRange{0, 2}}).vectors();
  };
  // After a, the gate is 1, so b's state becomes (-1, -3, ...) / √5. With a's (1, 1, ...), the sum is along
  // (√5 - 1, √5 - 3).
  const Vector afterA = vectorFor(a, b);
  CHECK(afterA[1] / afterA[0] == near((std::sqrt(5) - 3) / (std::sqrt(5) - 1)));
  // After b, the gate is shut, and the sum is (1, -1, ...) + (1, 1, ...).
  const Vector afterB = vectorFor(b, a);
  CHECK((afterB[0] == near(0.25) && afterB[1] == near(0)));
}

TEST_CASE("the encoder's gradient matches finite differences") {
  Twin twin;
  Random random(2);
  const Matrix change = randomMatrix(kEncoderShape.dimensions, std::ssize(kTexts), 1, random);
  EncoderWeights gradient(kEncoderShape);
  RowGradients rowGradients(twin.rows.vectors.rows(), twin.rows.vectors.cols());
  twin.pass().addGradient(change, gradient, rowGradients);
  const auto loss = [&] { return twin.pass().vectors().cwiseProduct(change).sum(); };
  for (size_t i = 0; Matrix* part : twin.weights.parts()) checkGradient(*part, *gradient.parts()[i++], loss);

  RowTable ofRows{Matrix::Zero(twin.rows.vectors.rows(), twin.rows.vectors.cols()),
                  Vector::Zero(twin.rows.weights.size())};
  for (const uint32_t row : rowGradients.rows()) {
    ofRows.vectors.col(row) = rowGradients.vector(row);
    ofRows.weights[row] = rowGradients.weight(row);
  }
  checkGradient(twin.rows.vectors, ofRows.vectors, loss);
  checkGradient(twin.rows.weights, ofRows.weights, loss);
}

TEST_CASE("the losses on cases worked on paper, and their gradients") {
  Matrix vectors{{1, 0.6F, 0.8F, 0}, {0, 0.8F, 0.6F, 1}};
  const Matrix targets = Matrix{{1, 1, 1, 1}, {0, 0, 0, 0}};
  const std::array contrasts = {
      Contrast{.anchor = 0, .near = 1, .far = {2, 3}, .least = 0.7F, .most = 0.75F}};
  const std::vector<std::pair<std::function<float(Matrix&)>, double>> cases = {
      {[&](Matrix& change) { return targetLoss(vectors, targets, change); }, 0 + 0.4 + 0.2 + 1},
      // In squares, the near text is 0.8 away and may be 0.6. The first far one is 0.4 away and must be 0.5.
      {[&](Matrix& change) { return contrastLoss(vectors, contrasts, change); },
       2 * std::sqrt(0.8) - std::sqrt(0.6) + std::sqrt(0.5) - 2 * std::sqrt(0.4) + kContrastMargin},
      // Each pair scores 0.6, and the texts of different pairs 0 and 0.96.
      {[&](Matrix& change) { return pairLoss(vectors, change); },
       2 * (kLeastOfPair - 0.6) + kPairTemperature * (std::log1p(std::exp(-0.6 / kPairTemperature)) +
                                                      std::log1p(std::exp(0.36 / kPairTemperature)))},
  };
  for (const auto& [loss, expected] : cases) {
    Matrix change = Matrix::Zero(2, 4);
    CHECK(loss(change) == near(expected));
    checkGradient(vectors, Matrix(change), [&] { return loss(change); });
  }
}

TEST_CASE("training nears its targets, leaves rows as they are stored, and goes on from a saved state") {
  Twin twin;
  Random random(3);
  Matrix targets = randomMatrix(kEncoderShape.dimensions, 3, 1, random);
  normalizeColumns(targets);
  twin.lessons.targets = targets.cast<Eigen::half>();
  twin.lessons.contrasts = {{.anchor = 0, .far = {4, Contrast::kAbsent}, .most = -0.2F}};
  twin.lessons.pairs = {{1, 4}};
  const auto start = [&] {
    return EncoderTrainer(twin.lessons, twin.weights, twin.rows,
                          {.wordTiers = {2, 2, 2, 2}, .keyTiers = {0, 0, 4, 5}},
                          {.epochs = 12, .batch = 2, .rate = 0.01F}, 1, 2);
  };
  EncoderTrainer whole = start();
  EncoderTrainer resumed = start();
  while (!whole.isDone()) {
    whole.step(runInTurn);
    if (whole.progress() == 0.375)
      resumed.read(sectionOf([&](ContainerWriter& out) { whole.write(out); })->open("test"));
  }
  REQUIRE(resumed.progress() == 0.375);
  while (!resumed.isDone()) resumed.step(runInTurn);
  CHECK((resumed.rows.vectors == whole.rows.vectors && resumed.weights.fromState == whole.weights.fromState));

  const Matrix vectors = EncoderPass(whole.weights, whole.rows, twin.lessons.input, twin.ranges).vectors();
  CHECK(vectors.leftCols(3).cwiseProduct(targets).sum() / 3 > 0.7);
  for (Index word = 0; word < whole.rows.words; ++word) {
    const Vector row = whole.rows.vectors.col(word);
    CHECK(roundedDirection(row, whole.rounding.wordScales,
                           VectorTable::kTierBits[static_cast<size_t>(word / 2)])
              .isApprox(row));
  }
}

}  // namespace kenning::testing
