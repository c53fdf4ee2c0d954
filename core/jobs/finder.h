#pragma once

#include "jobs/cells.h"
#include "search/text_set.h"

namespace kenning {

/// Texts that do not change, for jobs that look up many others in them. Each look-up costs about the same
/// however many they are.
struct FixedTexts {
  FixedTexts(const Engine& engine, Texts texts, const Runner& runner);

  TextSet set;
  Cells cells;
};

/// Finds the texts that are nearest to a query by meaning and letters. One thread uses one at a time.
class Finder {
 public:
  explicit Finder(const FixedTexts& texts)
      : texts_(texts),
        scratch_(texts.set.letters.engine()),
        letters_(texts.set.letters),
        coverage_(texts.set.vectors.size()) {}

  /// The best `count` of the rows that `allows`, best first, each with its sum of evidence. None for a query
  /// with no word in it.
  std::vector<Scored> find(std::string_view query, size_t count, const std::function<bool(uint32_t)>& allows);

  // These are of the last query.
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access)
  [[nodiscard]] const VectorStore::Probe& probe() const { return *probe_; }
  [[nodiscard]] const LetterQuery& letters() const { return letters_; }

 private:
  void findHolders();

  const FixedTexts& texts_;
  Engine::Loan scratch_;
  LetterQuery letters_;
  Coverage coverage_;
  std::optional<VectorStore::Probe> probe_;
  std::vector<Scored> near_;
};

}  // namespace kenning
