// Tables 3 to 7 of Kober et al. 2016, as Markdown.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "bench.h"
#include "eval/tune.h"

namespace kenning {
namespace {

constexpr uint32_t kNeighbors = 30;
constexpr Participants kTest{1, 108};
constexpr Participants kDevelopment{109, 162};
constexpr std::array<std::string_view, 4> kGroups = {"adjective-noun", "noun-noun", "verb-object", "all"};

/// The columns of Tables 4 and 6: no inference, the density window, the top n, and WordNet.
std::array<SparseSettings, 4> retrievals(std::optional<Merge> intersection) {
  const auto with = [&](uint32_t neighbors, Retrieval retrieval) {
    return SparseSettings{true, intersection, neighbors, {}, retrieval};
  };
  return {with(0, Retrieval::Top), with(1000, Retrieval::Density), with(kNeighbors, Retrieval::Top),
          with(1000, Retrieval::WordNet)};
}

class Tables {
 public:
  Tables(BuildInputs inputs, const Path& sets)
      : stages_(std::move(inputs)), development_(readBenchmark(sets / "ml2010.txt", kDevelopment)) {
    for (const char* name :
         {"MEN_dataset_lemma_form_full", "SimLex-999.txt", "EN-WS-353-REL.txt", "EN-WS-353-SIM.txt"})
      sets_.push_back(readBenchmark(sets / name));
    sets_.push_back(readBenchmark(sets / "ml2010.txt", kTest));
  }

  void printWordAndRetrievalTables() {
    CountRecipe settings = stages_.inputs().recipe.apt;
    const float usualShift = settings.shift;
    settings.storedNeighbors = 200;
    std::string others;
    fmt::print(
        "Table 3 (without / with inference)\n\n| Shift | MEN | SimLex | WS-353 rel | WS-353 sim "
        "|\n|---|---|---|---|---|\n");
    for (const float shift : TuningGrid().shifts) {
      settings.shift = shift;
      const TrialSpace space(stages_, CountKind::Typed, settings, sets_);
      fmt::print("| {} |", shift);
      for (const Benchmark& set : wordSets())
        fmt::print(" {:.2f} / {:.2f} |", spearman(space, set, retrievals({})[0]),
                   spearman(space, set, retrievals({})[2]));
      fmt::print("\n");
      if (shift == usualShift) others = table4(space, "APT") + table5(space) + table6(space);
    }
    settings = stages_.inputs().recipe.window;
    settings.storedNeighbors = 200;
    fmt::print("{}{}", table4(TrialSpace(stages_, CountKind::Window, settings, wordSets()), "window"),
               others);
  }

  void printTable7() {
    fmt::print(
        "\nTable 7 (with inference, and in brackets without)\n\n| Model | AN | NN | VO | Average | Settings "
        "|\n|---|---|---|---|---|---|\n");
    for (const CountKind kind : {CountKind::Typed, CountKind::Window}) {
      const bool typed = kind == CountKind::Typed;
      TuningGrid grid;
      grid.shifts = typed ? std::vector<float>{1, 2, 5, 10} : std::vector<float>{1, 5};
      const CountRecipe tuned = tuneCountSpace(stages_, kind, grid, {&development_, 1});
      const TrialSpace space(stages_, kind, tuned, {&sets_.back(), 1});
      const Merge merge = typed ? Merge::Add : Merge::Product;
      for (const auto intersection : {std::optional<Merge>(), std::optional(merge)}) {
        const auto with = pooled(space, {typed, intersection, {}, {}});
        const auto without = pooled(space, {typed, intersection, 0, {}});
        fmt::print("| {} {} |", typed ? "APT" : "window", intersection ? "intersection" : "union");
        for (size_t i = 0; i < with.size(); ++i) fmt::print(" {:.3f} ({:.2f}) |", with[i], without[i]);
        fmt::print(" reach {}, shift {}, neighbours {} |\n", tuned.reach, tuned.shift,
                   fmt::join(std::span(tuned.neighbors[intersection ? 1 : 0]).first(3), "/"));
      }
      if (typed)
        fmt::print("| APT intersection, offset inference | {:.3f} | |\n",
                   fmt::join(pooled(space, {true, merge, {}, {}, Retrieval::Offset}), " | "));
    }
  }

 private:
  [[nodiscard]] std::span<const Benchmark> wordSets() const { return std::span(sets_).first(4); }

  static double spearman(const TrialSpace& space, const Benchmark& set, const SparseSettings& settings) {
    return valueOf(evaluate(set, space.similarity(set, settings), 0), "all", "spearman");
  }

  [[nodiscard]] std::array<double, 4> pooled(const TrialSpace& space, const SparseSettings& settings) const {
    const auto measures = evaluate(sets_.back(), space.similarity(sets_.back(), settings), 0);
    std::array<double, 4> values{};
    std::ranges::transform(kGroups, values.begin(),
                           [&](std::string_view group) { return valueOf(measures, group, "pooled"); });
    return values;
  }

  [[nodiscard]] std::string table4(const TrialSpace& space, std::string_view name) const {
    std::string table = fmt::format(
        "\nTable 4, {}\n\n| Set | None | Density | Top n | WordNet |\n|---|---|---|---|---|\n", name);
    for (const Benchmark& set : wordSets()) {
      table += fmt::format("| {} |", set.name);
      for (const SparseSettings& settings : retrievals({}))
        table += fmt::format(" {:.2f} |", spearman(space, set, settings));
      table += "\n";
    }
    return table;
  }

  /// The nearest three among all words and the set's own phrases.
  [[nodiscard]] std::string nearest(const TrialSpace& space, uint32_t query,
                                    std::span<const SparseVector> phrases) const {
    SparseSpace::Sum sum;
    std::vector<float> scores = space.space().scoreAll(phrases[query], sum);
    const auto words = static_cast<uint32_t>(scores.size());
    for (const SparseVector& phrase : phrases) scores.push_back(dot(phrases[query], phrase));
    scores[words + query] = 0;
    std::vector<std::string_view> names;
    for (const auto& [id, score] : bestOf(scores, 3, 0))
      names.push_back(id < words ? space.vocabulary().lemma(id) : sets_.back().texts[id - words].text);
    return fmt::to_string(fmt::join(names, ", "));
  }

  [[nodiscard]] std::string table5(const TrialSpace& space) const {
    const std::array<std::string_view, 6> queries = {"national government", "small house", "party leader",
                                                     "training programme",  "win battle",  "emphasise need"};
    const auto& texts = sets_.back().texts;
    std::vector<std::string> rows(queries.begin(), queries.end());
    Scratch scratch;
    for (const SparseSettings& settings :
         {retrievals({})[0], retrievals({})[2], retrievals(Merge::Add)[0], retrievals(Merge::Add)[2]}) {
      std::vector<SparseVector> phrases;
      for (const Benchmark::Text& text : texts) phrases.push_back(space.compose(text, settings, scratch));
      for (size_t i = 0; i < queries.size(); ++i) {
        rows[i] +=
            " | " + nearest(space,
                            static_cast<uint32_t>(
                                std::ranges::find(texts, queries[i], &Benchmark::Text::text) - texts.begin()),
                            phrases);
      }
    }
    return fmt::format(
        "\nTable 5\n\n| Phrase | Union | with inference | Intersection | with inference "
        "|\n|---|---|---|---|---|\n| {} |\n",
        fmt::join(rows, " |\n| "));
  }

  [[nodiscard]] std::string table6(const TrialSpace& space) const {
    std::vector<std::string> rows(kGroups.begin(), kGroups.end());
    for (size_t column = 0; column < 4; ++column) {
      const auto intersection = pooled(space, retrievals(Merge::Add)[column]);
      const auto united = pooled(space, retrievals({})[column]);
      for (size_t i = 0; i < rows.size(); ++i)
        rows[i] += fmt::format(" | {:.2f} / {:.2f}", intersection[i], united[i]);
    }
    return fmt::format(
        "\nTable 6 (intersection / union)\n\n| Type | None | Density | Top n | WordNet "
        "|\n|---|---|---|---|---|\n| {} |\n",
        fmt::join(rows, " |\n| "));
  }

  Stages stages_;
  Benchmark development_;
  std::vector<Benchmark> sets_;  // Four of word pairs, and then the phrases' test participants.
};

}  // namespace

void addKober(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("kober", "Reproduce Tables 3 to 7 of Kober et al. 2016");
  const auto options = std::make_shared<BuildOptions>(command);
  const auto sets = std::make_shared<Path>();
  command.add_option("--sets", *sets, "The folder of evaluation sets")->required();
  runOnThreads(command, [=] {
    Tables tables(options->inputsFor("kober", Product::Other), *sets);
    tables.printWordAndRetrievalTables();
    tables.printTable7();
  });
}

}  // namespace kenning
