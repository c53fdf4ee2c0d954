#include "jobs/calibration.h"
#include "jobs/local_ridge.h"
#include "kenning/jobs.h"
#include "random.h"
#include "records/text_store.h"
#include "share_out.h"

namespace kenning {
namespace {

constexpr std::string_view kSection = "EXAMPLES";
constexpr size_t kMostRanked = 10;

/// So many examples are each classified without themselves, and without their label.
constexpr size_t kMostExamplesTried = 150;

/// The chance that another label is right is shared among them as the exponential of this times their
/// outputs.
constexpr float kSharpnessOfOthers = 15;

struct Lessons {
  TextStore texts;
  std::vector<uint32_t> labelOf;  ///< `kNone` for "none of these".
  std::vector<std::string> labels;

  explicit Lessons(std::span<const Example> examples) {
    requireListWithinLimit(examples.size());
    ankerl::unordered_dense::set<std::string_view, WordHash> names;
    for (const Example& example : examples) {
      const std::string_view label = example.label.value_or("");
      for (const std::string_view own : {example.text, label}) requireWithinLimit(own);
      texts.add(example.text);
      const auto name = example.label ? names.insert(label).first : names.end();
      labelOf.push_back(example.label ? static_cast<uint32_t>(name - names.begin()) : kNone);
    }
    if (names.empty())
      throw Error(errors::kInvalidArgument, "a classifier needs at least one example with a label");
    labels.assign(names.begin(), names.end());
  }

  /// Each label's output, best first, and those that the calibration reads.
  [[nodiscard]] std::pair<std::vector<Scored>, Calibration::Outputs> outputsOf(
      std::span<const Scored> weights) const {
    std::vector<Scored> ranked;
    float none = 0;
    for (const auto [example, weight] : weights) {
      const uint32_t label = labelOf[example];
      auto found = std::ranges::find(ranked, label, &Scored::id);
      if (found == ranked.end() && label != kNone) found = ranked.insert(found, {label, 0});
      (label == kNone ? none : found->score) += weight;
    }
    keepBest(ranked, kMostRanked);
    return {ranked, {ranked.empty() ? 0 : ranked[0].score, ranked.size() < 2 ? 0 : ranked[1].score, none}};
  }
};

Calibration calibrate(const Lessons& lessons, const FixedTexts& examples, const Runner& runner) {
  std::vector<uint32_t> sizes(lessons.labels.size());
  size_t labelled = 0;
  for (const uint32_t label : lessons.labelOf) {
    if (label == kNone) continue;
    ++sizes[label];
    ++labelled;
  }
  std::vector<uint32_t> tried = examples.set.vectors.rowsWithDirection();
  std::erase_if(tried, [&](uint32_t example) {
    return lessons.labelOf[example] != kNone && sizes[lessons.labelOf[example]] < 2;
  });
  Random(1).shuffle(tried);
  tried.resize(std::min(tried.size(), kMostExamplesTried));
  std::vector<std::optional<Calibration::Trial>> results(2 * tried.size());
  shareOut(runner, "calibrating", results.size(), [&](Share share) {
    LocalRidge ridge(examples);
    for (uint32_t at = 0; share.next(at);) {
      const uint32_t example = tried[at / 2];
      const uint32_t label = lessons.labelOf[example];
      const bool withoutLabel = at % 2 == 1;
      if (withoutLabel && (label == kNone || sizes.size() == 1)) continue;
      // A copy of the text would make the trial too easy.
      const auto allows = [&](uint32_t other) {
        return (!withoutLabel || lessons.labelOf[other] != label) &&
               lessons.texts[other] != lessons.texts[example];
      };
      const auto [ranked, outputs] = lessons.outputsOf(ridge.weightsFor(lessons.texts[example], allows));
      const bool isRight = !ranked.empty() && ranked[0].id == label;
      results[at] = {outputs, withoutLabel || label == kNone
                                  ? Calibration::kNone
                                  : (isRight ? Calibration::kRight : Calibration::kWrong)};
    }
  });
  std::vector<Calibration::Trial> trials;
  for (const auto& result : results) {
    if (result) trials.push_back(*result);
  }
  return {sizes.size(), labelled, trials};
}

std::vector<std::string_view> textsOf(std::span<const Example> examples) {
  std::vector<std::string_view> texts;
  for (const Example& example : examples) texts.push_back(example.text);
  return texts;
}

}  // namespace

struct ClassifierState {
  ClassifierState(Model ownModel, std::span<const Example> given, const Runner& runner)
      : model(std::move(ownModel)),
        lessons(given),
        examples(model.engine(), textsOf(given), runner),
        calibration(calibrate(lessons, examples, runner)) {}

  Classification classify(std::string_view text, LocalRidge& ridge) const {
    const auto [ranked, outputs] = lessons.outputsOf(ridge.weightsFor(text, [](uint32_t) { return true; }));
    if (ranked.empty()) return {std::nullopt, 1, {}};
    auto [right, wrong, none] = calibration.chancesOf(outputs);
    if (lessons.labels.size() == 1) right += std::exchange(wrong, 0);
    const auto oddsOf = [&outputs](const Scored& other) {
      return std::exp(kSharpnessOfOthers * (other.score - outputs.second));
    };
    float total = 0;
    for (const Scored& other : std::span(ranked).subspan(1)) total += oddsOf(other);
    Classification result{lessons.labels[ranked[0].id], right, {{lessons.labels[ranked[0].id], right}}};
    for (const Scored& other : std::span(ranked).subspan(1))
      result.ranking.push_back({lessons.labels[other.id], std::min(right, wrong * oddsOf(other) / total)});
    if (none > right) std::tie(result.label, result.confidence) = std::pair(std::nullopt, none);
    return result;
  }

  Model model;
  Lessons lessons;
  FixedTexts examples;
  Calibration calibration;
};

Classifier::Classifier(const Model& model, std::span<const Example> examples, const Runner& runner)
    : state_(std::make_shared<const ClassifierState>(model, examples, runner)) {}

const std::vector<std::string>& Classifier::labels() const { return state_->lessons.labels; }

std::vector<Classification> Classifier::classify(Texts texts, const Runner& runner) const {
  std::vector<Classification> results(texts.size());
  shareOut(runner, "classifying", texts.size(), [&](Share share) {
    LocalRidge ridge(state_->examples);
    for (uint32_t at = 0; share.next(at);) results[at] = state_->classify(texts[at], ridge);
  });
  return results;
}

std::string Classifier::save() const {
  const Lessons& lessons = state_->lessons;
  ContainerWriter out;
  out.begin(kSection);
  TextStore labels;
  for (const std::string& label : lessons.labels) labels.add(label);
  labels.write(out);
  lessons.texts.write(out);
  out.array(lessons.labelOf);
  return out.finish();
}

Classifier Classifier::load(const Model& model, const std::string& bytes) {
  const Container file(bytes);
  SectionReader section = file.open(kSection);
  file.requireOnly({&kSection, 1});
  TextStore labels;
  TextStore texts;
  for (TextStore* store : {&labels, &texts}) store->read(section, kMaxIndexTexts);
  std::vector<Example> examples;
  for (const uint32_t label : section.array<uint32_t>(texts.size())) {
    section.require(label == kNone || label < labels.size(), "an example's label is not in the list");
    examples.push_back(
        {texts[examples.size()], label == kNone ? std::nullopt : std::optional(labels[label])});
  }
  return {model, examples};
}

}  // namespace kenning
