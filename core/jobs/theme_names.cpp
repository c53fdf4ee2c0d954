#include "jobs/theme_names.h"

namespace kenning {
namespace {

constexpr size_t kMembersRead = 200;
constexpr size_t kTermsRead = 60;
constexpr size_t kMostWordsOfName = 3;
constexpr size_t kNamesTried = 40;

/// What a name gains by being in all of the members, against its cosine with the theme.
constexpr float kWorthOfUse = 0.35F;

struct PossibleName {
  std::string_view text;  ///< The plainest way that a member writes it.
  float members = 0;
  size_t lastMember = SIZE_MAX;
};

using PossibleNames = ankerl::unordered_dense::map<std::string, PossibleName, WordHash>;

/// Capitals and inflections make a name less plain.
size_t strangenessOf(std::string_view written, std::string_view lemmas) {
  return static_cast<size_t>(std::ranges::count_if(written, isCapitalLetter)) +
         (lemmas.starts_with(written) ? 0 : 1);
}

/// Runs of up to three content words, with perhaps an "of" between them, by their lemmas.
PossibleNames candidatesOf(const Theme& theme, const Engine& engine, Scratch& scratch) {
  const Vocabulary& vocabulary = engine.vocabulary;
  const auto isContent = [&](const Term& term) {
    return term.kind != Term::Kind::Number && !vocabulary.is(term.word, Vocabulary::kFunctionWord);
  };
  PossibleNames candidates;
  const size_t step = (theme.members.size() + kMembersRead - 1) / kMembersRead;
  for (size_t member = 0; member < theme.members.size(); member += step) {
    const std::string_view text = theme.members[member].text;
    engine.readTerms(text, {}, scratch);
    const auto terms = std::span(scratch.terms).first(std::min(kTermsRead, scratch.terms.size()));
    for (size_t first = 0; first < terms.size(); ++first) {
      std::string key;
      for (size_t last = first;
           last < std::min(terms.size(), first + kMostWordsOfName) && isContent(terms[first]); ++last) {
        const Term& term = terms[last];
        if ((last > first && term.afterPunctuation) || (!isContent(term) && term.form != "of")) break;
        key.append(term.word == kNone ? term.form : vocabulary.lemma(term.word)) += ' ';
        if (!isContent(term)) continue;
        const std::string_view written = text.substr(terms[first].begin, term.end - terms[first].begin);
        PossibleName& candidate = candidates.try_emplace(key, PossibleName{written}).first->second;
        if (strangenessOf(written, key) < strangenessOf(candidate.text, key)) candidate.text = written;
        candidate.members +=
            std::exchange(candidate.lastMember, member) == member ? 0 : static_cast<float>(step);
      }
    }
  }
  return candidates;
}

}  // namespace

void nameThemes(std::span<Theme> themes, const Eigen::MatrixXf& centres, const Engine& engine) {
  const Engine::Loan scratch(engine);
  ankerl::unordered_dense::set<std::string, WordHash> used;
  for (Eigen::Index at = 0; Theme& theme : themes) {
    const auto centre = centres.col(at++);
    const PossibleNames candidates = candidatesOf(theme, engine, *scratch);
    std::vector<Scored> ranked;
    for (uint32_t id = 0; const auto& [key, candidate] : candidates)
      ranked.push_back({id++, used.contains(key) ? 0 : candidate.members});
    keepBest(ranked, kNamesTried);
    for (auto& [id, score] : ranked) {
      const float share = score / static_cast<float>(theme.members.size());
      const float cosine = centre.dot(engine.embed(candidates.values()[id].second.text, {}, *scratch));
      score = share == 0 ? -2 : cosine + kWorthOfUse * std::sqrt(share);
    }
    keepBest(ranked, 1);
    // With no words of its own to go by, a theme is named by its most typical member.
    const bool hasName = !ranked.empty() && used.insert(candidates.values()[ranked[0].id].first).second;
    theme.name = hasName ? candidates.values()[ranked[0].id].second.text : theme.members[0].text;
  }
}

}  // namespace kenning
