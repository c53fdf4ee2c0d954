#include "dense/dense_space.h"

namespace kenning {
namespace {

constexpr std::string_view kNegationMark = "not";
constexpr float kWordsOfPhrase = 3;

// The workspace's slots. A tree's node at depth n is in `kTotal + n`.
enum Slot : uint8_t { kDependent, kHead, kExtra, kTotal };

Blend readBlend(SectionReader& section) {
  std::array<float, sizeof(Blend) / sizeof(float)> settings{};
  std::ranges::copy(section.array<float>(settings.size()), settings.begin());
  section.require(std::ranges::all_of(settings, [](float value) { return value >= 0 && value <= 100; }),
                  "a setting is out of range");
  return std::bit_cast<Blend>(settings);
}

}  // namespace

/// Each node's vector is its words' weighted sum in length, and is turned from the sum's direction toward the
/// tensor's and the learned phrase's. So a wrong parse changes a direction a little, and loses no word.
class DenseSpace::TreeComposer {
 public:
  TreeComposer(const DenseSpace& space, const Reading& reading, DenseMethod method, Workspace& workspace)
      : space_(space), reading_(reading), method_(method), workspace_(workspace) {}

  DenseRef run() {
    slot(kTotal).setZero();
    foldTrees(
        reading_,
        [this](uint32_t token, size_t depth) { space_.leaf(reading_, token, slot(kTotal + depth)); },
        [this](uint32_t token, size_t depth) {
          if (method_ != DenseMethod::Observed) mark(token, slot(kTotal + depth));
          attach(token, slot(kTotal + depth), slot(kTotal + depth - 1));
        });
    return slot(kTotal);
  }

 private:
  DenseRef slot(size_t index) { return space_.slot(workspace_, index); }

  /// Negation, particles and prepositions change a meaning more than their own vectors say.
  void mark(uint32_t token, DenseRef node) const {
    const Blend& blend = space_.blend;
    bool negated = false;
    const Token* particle = nullptr;
    for (uint32_t child = reading_.firstChild[token]; child != kNone; child = reading_.nextSibling[child]) {
      const Token& dependent = reading_.tokens[child];
      if (space_.vocabulary_->is(reading_.words[child], Vocabulary::kNegates)) {
        negated = true;
      } else if (dependent.relation == Relation::Particle) {
        particle = &dependent;
      } else if (dependent.relation == Relation::Case) {
        turn(node, dependent.lemma, blend.prepositionAngle);
      }
    }
    if (particle != nullptr) turn(node, particle->lemma, blend.particleAngle);
    if (negated) turn(node, kNegationMark, blend.negationAngle);
    // A learned tensor stays close to the sum, so by itself it would hardly tell "house boat" from "boat
    // house".
    const auto type = reading_.typeAt(token);
    if (!type || method_ != DenseMethod::Auto) return;
    const PhraseType role = type == PhraseType::NounNoun ? PhraseType::AdjectiveNoun : *type;
    turn(node, shapeOf(role).name, emphasis_ * blend.roleAngle[static_cast<size_t>(*type)]);
  }

  /// The word that a node still is, if it has taken no dependent before `next`.
  [[nodiscard]] uint32_t plainWord(uint32_t token, uint32_t next) const {
    return reading_.firstChild[token] == next ? reading_.words[token] : kNone;
  }

  void attach(uint32_t token, const DenseRef& dependent, DenseRef head) {
    const auto type = reading_.typeAt(token);
    if (!type) {
      head += dependent;
      return;
    }
    const uint32_t headToken = reading_.tokens[token].head;
    const auto& tensor = space_.tensors[static_cast<size_t>(*type)];
    const bool isAuto = method_ == DenseMethod::Auto;
    const float dependentLength = dependent.norm();
    const float headLength = head.norm();
    // 1 for parts of equal weight, and near 0 where one hardly counts.
    const float balance = 2 * dependentLength * headLength /
                          (dependentLength * dependentLength + headLength * headLength + 1e-12F);
    const float tensorWeight =
        isAuto ? emphasis_ * balance * space_.blend.tensor[static_cast<size_t>(*type)] : 1;

    DenseRef extra = slot(kExtra);
    const bool useTensor = tensor && method_ != DenseMethod::Observed && tensorWeight > 0 && balance > 0;
    if (useTensor) {
      slot(kDependent) = dependent / dependentLength;
      slot(kHead) = head / headLength;
      tensor->apply({slot(kDependent), type == PhraseType::SubjectVerb ? kNone : plainWord(token, kNone)},
                    {slot(kHead), plainWord(headToken, token)}, workspace_.tensor, extra);
    }
    head += dependent;
    const float length = head.norm();
    const float sumWeight = isAuto ? 1 : 0;
    if (useTensor) head = sumWeight * head + length * tensorWeight * extra;
    const uint32_t phrase =
        method_ == DenseMethod::Tim
            ? kNone
            : space_.phrases_->findLearned({*type, reading_.words[token], reading_.words[headToken]});
    if (phrase != kNone) observe(phrase, token, headToken, head, length);
    setLength(head, length);
  }

  /// Moves the part of `node` that the phrase's two words account for toward the phrase's own vector.
  void observe(uint32_t phrase, uint32_t token, uint32_t headToken, DenseRef node, float length) {
    DenseRef pair = slot(kHead);
    space_.leaf(reading_, headToken, pair);
    space_.leaf(reading_, token, slot(kDependent));
    pair += slot(kDependent);
    DenseRef learned = slot(kExtra);
    space_.phraseVectors.decode(phrase, pair.norm(), learned);
    if (method_ == DenseMethod::Observed) {
      node += learned - pair;
    } else {
      setLength(node, length);
      node += std::sqrt(emphasis_) * space_.blend.observed * space_.phrases_->trust(phrase) * learned;
    }
  }

  const DenseSpace& space_;
  const Reading& reading_;
  DenseMethod method_;
  Workspace& workspace_;
  // Turns add up along a tree, and would carry two wordings of one long sentence apart.
  float emphasis_ =
      kWordsOfPhrase /
      std::max(kWordsOfPhrase,
               static_cast<float>(std::ranges::count(
                   reading_.tokens, true, [](const Token& token) { return isContent(token.tag); })));
};

DenseSpace::DenseSpace(SectionReader section, const Vocabulary& vocabulary, const PhraseList& phrases)
    : dimensions(section.numberIn(1, kMaxDimensions)),
      blend(readBlend(section)),
      wordVectors(section, dimensions),
      phraseVectors(section, dimensions),
      vocabulary_(&vocabulary),
      phrases_(&phrases) {
  section.require(wordVectors.size() == vocabulary.size() && phraseVectors.size() == phrases.learned(),
                  "the vectors do not match the words and phrases");
  for (auto& tensor : tensors) {
    if (section.numberIn(0, 1) == 1) tensor.emplace(section, dimensions);
  }
}

DenseRef DenseSpace::slot(Workspace& workspace, size_t index) const {
  const size_t width = widthFor(dimensions);
  if (workspace.values.size() < (index + 1) * width) workspace.values.resize((index + 4) * width);
  return {&workspace.values[index * width], static_cast<Eigen::Index>(width)};
}

void DenseSpace::leaf(const Reading& reading, uint32_t token, DenseRef out) const {
  if (const uint32_t word = reading.words[token]; word != kNone) {
    wordVectors.decode(word, vocabulary_->weight(word), out);
    return;
  }
  out.setZero();
  if (!reading.tokens[token].isWord()) return;
  spell(reading.tokens[token].form, {out.data(), static_cast<Eigen::Index>(dimensions)});
  out *= blend.unknownWeight;
}

DenseRef DenseSpace::composePointwise(const Reading& reading, DenseMethod method,
                                      Workspace& workspace) const {
  DenseRef total = slot(workspace, kTotal);
  const DenseRef word = slot(workspace, kExtra);
  const auto isContentWord = [&](uint32_t token) {
    return reading.tokens[token].isWord() &&
           !vocabulary_->is(reading.words[token], Vocabulary::kFunctionWord);
  };
  total.setZero();
  bool multiplying = false;
  for (uint32_t token = 0; token < reading.tokens.size(); ++token) {
    leaf(reading, token, word);
    // A weight does nothing in a product, so function words are left out of one, unless there is nothing
    // else.
    if (method == DenseMethod::Multiply && isContentWord(token)) {
      total = std::exchange(multiplying, true) ? total.cwiseProduct(word).eval() : word.eval();
      setLength(total, 1);
    } else if (!multiplying) {
      total += word;
    }
  }
  return total;
}

DenseRef DenseSpace::compose(const Reading& reading, DenseMethod method, Workspace& workspace) const {
  const bool pointwise = method == DenseMethod::Add || method == DenseMethod::Multiply;
  DenseRef result = pointwise ? composePointwise(reading, method, workspace)
                              : TreeComposer(*this, reading, method, workspace).run();
  result.tail(result.size() - static_cast<Eigen::Index>(dimensions)).setZero();
  setLength(result, 1);
  return result;
}

}  // namespace kenning
