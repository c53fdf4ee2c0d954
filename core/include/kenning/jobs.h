// Whole jobs on lists of texts. docs/jobs.md describes each.
#pragma once

#include "kenning/kenning.h"

namespace kenning {

struct DuplicateOptions {
  float minScore = 0.85F;

  /// Lets texts be duplicates though they disagree on a number, code, name, negation or direction.
  bool ignoreDetails = false;
};

/// Groups of two or more, the largest first. A group's first text is its earliest, and each other is a
/// duplicate of that one, with its score against it.
std::vector<std::vector<Match>> findDuplicates(const Model& model, Texts texts,
                                               const DuplicateOptions& options = {},
                                               const Options& embedding = {}, const Runner& runner = {});

struct MatchOptions {
  std::optional<float> minScore;  ///< By default it follows from how well the lists fit.
  bool unique = false;            ///< Gives each of `right` at most once.
};

/// For each of `left`, its partner in `right`, if it has one.
std::vector<std::optional<Match>> matchLists(const Model& model, Texts left, Texts right,
                                             const MatchOptions& options = {}, const Runner& runner = {});

struct Theme {
  std::string name;
  std::vector<Match> members;  ///< The most typical first. A score is the cosine with the members' mean.
};

/// The largest theme first. With no `count`, it is chosen. A text with no word in it is in no theme.
std::vector<Theme> findThemes(const Model& model, Texts texts, std::optional<size_t> count = {},
                              const Runner& runner = {});

/// The text's main phrases, as it writes them, and none a near repeat of another. It needs the parser.
std::vector<Neighbor> findKeyPhrases(const Model& model, std::string_view text, size_t limit = 5);

struct Example {
  std::string_view text;
  std::optional<std::string_view> label;  ///< Empty for "none of these".
};

struct Guess {
  std::string label;
  float confidence;
};

struct Classification {
  std::optional<std::string> label;  ///< Empty for "none of these".
  float confidence;                  ///< The chance that `label` is right.
  std::vector<Guess> ranking;        ///< The likeliest labels, best first.
};

/// It may be used from many threads at once.
class Classifier {
 public:
  Classifier(const Model& model, std::span<const Example> examples, const Runner& runner = {});

  /// Opens what `save` wrote, under any model.
  static Classifier load(const Model& model, const std::string& bytes);

  [[nodiscard]] std::vector<Classification> classify(Texts texts, const Runner& runner = {}) const;

  /// In order of their first examples.
  [[nodiscard]] const std::vector<std::string>& labels() const;

  /// The bytes hold the examples themselves.
  [[nodiscard]] std::string save() const;

 private:
  std::shared_ptr<const struct ClassifierState> state_;
};

}  // namespace kenning
