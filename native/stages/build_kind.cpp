#include "stages/build_kind.h"

#include <fmt/format.h>

#include "io/strings.h"
#include "kenning/error.h"

namespace kenning {
namespace {

struct Use {
  std::string_view description;
  std::string_view keys;  ///< How they start.
};

constexpr std::string_view kAlwaysUsed =
    "name credits seed size parser words.max words.min_count words.private words.negations words.offensive";

constexpr std::array<Use, 5> kUses = {{
    {"from a corpus",
     "words. phrases. skip_gram. space. inference. tensors. weights. apt. window. encoder.from_corpus "
     "encoder.state "
     "encoder.rank encoder.layers encoder.epochs encoder.batch encoder.rate"},
    {"from vectors alone", "space. inference. weights."},
    {"from a teacher", "words. phrases. tensors. weights. encoder. base.fixed_words base.count_spaces"},
    {"on a base", "phrases. apt. window."},
    {"on a base with an encoder",
     "phrases. apt. window. encoder.epochs encoder.batch encoder.pairs encoder.row_ encoder.teacher_weights "
     "encoder.base_share"},
}};

bool isUsed(std::string_view setting, BuildKind kind) {
  const auto starts = [setting](std::string_view start) { return setting.starts_with(start); };
  return std::ranges::any_of(splitWords(kAlwaysUsed), starts) ||
         std::ranges::any_of(splitWords(kUses[static_cast<size_t>(kind)].keys), starts);
}

void require(bool holds, const char* problem) {
  if (!holds) throw Error(errors::kInvalidArgument, problem);
}

void requireSpacesOfBase(const Recipe& recipe, const Engine* base) {
  require(recipe.base.fixedWords == 0 || base != nullptr, "base.fixed_words needs --base");
  if (!recipe.base.countSpaces) return;
  require(base != nullptr && (base->typed || base->window), "base.count_spaces needs a base that has them");
  for (const auto* space : {&base->typed, &base->window})
    require(!*space || (*space)->rows() <= recipe.base.fixedWords,
            "base.fixed_words must cover the words of the base's count spaces");
}

}  // namespace

BuildKind kindOfBuild(const BuildInputs& inputs, const Engine* base) {
  const Recipe& recipe = inputs.recipe;
  require(recipe.parser || !(recipe.apt.words > 0 || recipe.window.words > 0 || recipe.base.countSpaces),
          "the count spaces need parser = true");
  if (base != nullptr && base->encoder) {
    require(inputs.commonWords.empty(),
            "--words has no effect on a base with an encoder. Give new words with --keep");
    return inputs.teachers.empty() && !inputs.examples ? BuildKind::AdaptWords : BuildKind::AdaptRows;
  }
  if (!inputs.teachers.empty()) {
    requireSpacesOfBase(recipe, base);
    return BuildKind::FromTeachers;
  }
  require(!inputs.examples, "--examples needs --teacher, or a base with an encoder, such as --base en");
  if (base != nullptr) return BuildKind::AdaptWords;
  return inputs.corpus.empty() ? BuildKind::FromVectors : BuildKind::FromCorpus;
}

std::string usedSettings(const Recipe& recipe, BuildKind kind) {
  std::string used;
  for (const std::string all = recipe.text(); const std::string_view line : linesOf(all)) {
    if (isUsed(line, kind)) used.append(line) += '\n';
  }
  return used;
}

void refuseUnusedSettings(const Recipe& recipe, BuildKind kind) {
  const std::string defaults = '\n' + Recipe().text();
  for (const std::string all = recipe.text(); const std::string_view line : linesOf(all)) {
    if (line.empty() || isUsed(line, kind) || defaults.contains(fmt::format("\n{}\n", line))) continue;
    throw Error(errors::kInvalidArgument,
                fmt::format("{} has no effect on a build {}. Remove it", line.substr(0, line.find(' ')),
                            kUses[static_cast<size_t>(kind)].description));
  }
}

}  // namespace kenning
