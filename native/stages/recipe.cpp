#include "stages/recipe.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <toml++/toml.h>
#include <numeric>
#include <sstream>

#include "format/names.h"
#include "io/strings.h"
#include "kenning/error.h"
#include "train/cooccurrence.h"

namespace kenning {
namespace {

constexpr size_t kLongestKey = 100;

struct Range {
  double lowest = 0;
  double highest = UINT32_MAX;
  double multiple = 0;
};

using Choices = std::vector<std::string_view>;

void forEachCountSetting(auto& space, const std::string& table, const char* reach, double maxReach,
                         auto&& visit) {
  visit(table + ".words", space.words, Range{0, Cooccurrence::kMaxWords});
  visit(table + reach, space.reach, Range{1, maxReach});
  visit(table + ".function_words", space.functionWords, Range{});
  visit(table + ".min_count", space.minCount, Range{1});
  visit(table + ".min_features", space.minFeatures, Range{});
  visit(table + ".shift", space.shift, Range{1e-3, 1e6});
  visit(table + ".per_path", space.perPath, Range{});
  visit(table + ".features", space.features, Range{});
  visit(table + ".distinct_features", space.distinctFeatures, Range{1});
  visit(table + ".stored_neighbors", space.storedNeighbors, Range{0, 10'000});
  visit(table + ".online_neighbors", space.onlineNeighbors, Range{0, 1000});
  for (size_t kind = 0; kind <= kPhraseTypeCount; ++kind) {
    const std::string type(kind < kPhraseTypeCount ? kPhraseShapes[kind].name : "other");
    visit(fmt::format("{}.union_neighbors.{}", table, type), space.neighbors[0][kind], Range{0, 10'000});
    visit(fmt::format("{}.intersection_neighbors.{}", table, type), space.neighbors[1][kind],
          Range{0, 10'000});
  }
}

void forEachEncoderSetting(auto& encoder, auto&& visit) {
  constexpr Range kWidth{kWidthMultiple, Encoder::kMaxWidth, kWidthMultiple};
  constexpr Range kShare{0, 1};
  visit("encoder.dimensions", encoder.dimensions,
        Range{VectorTable::kOneBitMultiple, kMaxDimensions, VectorTable::kOneBitMultiple});
  visit("encoder.from_corpus", encoder.fromCorpus, Range{});
  visit("encoder.state", encoder.state, kWidth);
  visit("encoder.rank", encoder.rank, kWidth);
  visit("encoder.layers", encoder.layers, Range{0, Encoder::kMaxLayers});
  visit("encoder.pieces", encoder.pieces, Range{0, 1e6});
  visit("encoder.pairs", encoder.pairs, Range{0, 1e6});
  visit("encoder.forms", encoder.forms, Range{0, 1e6});
  visit("encoder.teacher_weights", encoder.teacherWeights, Range{1e-3, 100});
  visit("encoder.base_share", encoder.baseShare, kShare);
  visit("encoder.whitening", encoder.whitening, kShare);
  visit("encoder.letters_in_target", encoder.lettersInTarget, Range{0, 10});
  visit("encoder.digits_in_target", encoder.digitsInTarget, Range{0, 10});
  visit("encoder.tensor_dimensions", encoder.tensorDimensions, kWidth);
  visit("encoder.epochs", encoder.epochs, Range{0, 10'000});
  visit("encoder.batch", encoder.batch, Range{1, 1e5});
  visit("encoder.rate", encoder.rate, kShare);
  visit("encoder.row_rate", encoder.rowRate, Range{0, 10});
  visit("encoder.row_memory", encoder.rowMemory, kShare);
  visit("encoder.rounding", encoder.rounding, kShare);
  visit("encoder.contrast_share", encoder.contrastShare, Range{0, 10});
  visit("encoder.contrast_weight", encoder.contrastWeight, Range{0, 100});
  visit("encoder.contrast_gap", encoder.contrastGap, Range{0, 0.5});
  visit("encoder.pair_share", encoder.pairShare, Range{0, 10});
  visit("encoder.pair_weight", encoder.pairWeight, Range{0, 100});
}

void forEachSetting(auto& recipe, auto&& visit) {
  constexpr Range kWeight{0, 100};
  visit("name", recipe.name, Range{});
  visit("credits", recipe.credits, Range{});
  visit("seed", recipe.seed, Range{});
  visit("size", recipe.size, Range{});
  visit("parser", recipe.parser, Range{});
  visit("words.max", recipe.words.max, Range{1, Cooccurrence::kMaxWords});
  visit("words.min_count", recipe.words.minCount, Range{1});
  visit("words.private", recipe.words.isPrivate, Range{});
  visit("words.min_corpus", recipe.words.minCorpus, Range{});
  visit("words.verb_senses", recipe.words.verbSenses, Range{});
  visit("words.popularity_from_vectors", recipe.words.popularityFromVectors, Range{0, 1});
  visit("words.negations", recipe.words.negations, Range{});
  visit("words.offensive", recipe.words.offensive, Range{});
  visit("phrases.source", recipe.phrases.source, Choices{"pairs", "anchors-full-text", "anchors-only"});
  visit("phrases.min_count", recipe.phrases.minCount, Range{});
  visit("phrases.max", recipe.phrases.max, Range{0, 1e7});
  visit("skip_gram.dimensions", recipe.skipGram.dimensions, Range{2, kMaxDimensions});
  visit("skip_gram.window", recipe.skipGram.window, Range{1, 50});
  visit("skip_gram.negatives", recipe.skipGram.negatives, Range{1, 100});
  visit("skip_gram.sample", recipe.skipGram.sample, Range{0, 1});
  visit("skip_gram.rate", recipe.skipGram.rate, Range{1e-6, 1e6});
  visit("skip_gram.epochs", recipe.skipGram.epochs, Range{0, 1000});
  visit("skip_gram.replace_phrases", recipe.skipGram.replacePhrases, Range{});
  visit("space.dimensions", recipe.space.dimensions, Range{2, kMaxDimensions});
  visit("space.center", recipe.space.center, Range{});
  visit("space.whitening", recipe.space.whitening, Range{0, 1});
  visit("space.vector_weights", recipe.space.vectorWeights, kWeight);
  visit("space.spelling_of_numbers", recipe.space.spellingOfNumbers, kWeight);
  visit("inference.neighbors", recipe.inference.neighbors, Range{0, 1000});
  visit("inference.retrieval", recipe.inference.retrieval, Choices{"top", "density", "apt"});
  visit("inference.alpha", recipe.inference.alpha, Range{0, 1e6});
  visit("inference.online", recipe.inference.online, Range{});
  visit("inference.synonyms", recipe.inference.synonyms, kWeight);
  visit("inference.related", recipe.inference.related, kWeight);
  visit("inference.definitions", recipe.inference.definitions, kWeight);
  visit("inference.antonyms", recipe.inference.antonyms, kWeight);
  visit("inference.phrase_definitions", recipe.inference.phraseDefinitions, kWeight);
  visit("inference.other_sense", recipe.inference.otherSense, kWeight);
  visit("tensors.as_published", recipe.tensors.asPublished, Range{});
  visit("tensors.identity_term", recipe.tensors.identityTerm, Range{});
  visit("tensors.form", recipe.tensors.form, Choices{"shared", "sliced"});
  visit("tensors.loss", recipe.tensors.loss, Choices{"squared", "contrastive"});
  visit("tensors.rank", recipe.tensors.rank, Range{1, 1024});
  visit("tensors.epochs", recipe.tensors.epochs, Range{0, 10'000});
  visit("tensors.rate", recipe.tensors.rate, Range{1e-9, 1e6});
  visit("tensors.penalty", recipe.tensors.penalty, kWeight);
  visit("tensors.temperature", recipe.tensors.temperature, Range{1e-3, 100});
  visit("tensors.vector_length", recipe.tensors.vectorLength, Range{0.1, 100});
  visit("tensors.max_phrases", recipe.tensors.maxPhrases, Range{});
  visit("tensors.frequency_power", recipe.tensors.frequencyPower, Range{0, 1});
  visit("weights.rarity", recipe.weights.rarity, Range{1e-9, 1e9});
  visit("weights.function_words", recipe.weights.functionWords, Range{0, 1});
  forEachEncoderSetting(recipe.encoder, visit);
  visit("base.fixed_words", recipe.base.fixedWords, Range{});
  visit("base.count_spaces", recipe.base.countSpaces, Range{});
  forEachCountSetting(recipe.apt, "apt", ".order", Cooccurrence::kMaxOrder, visit);
  forEachCountSetting(recipe.window, "window", ".width", 20, visit);
}

[[noreturn]] void expected(std::string_view what) {
  throw Error(errors::kBadInput, fmt::format("expected {}", what));
}

template <class Value>
void read(const toml::node& node, Value& value, const Range& range) {
  if constexpr (std::is_same_v<Value, bool> || std::is_same_v<Value, std::string>) {
    if (!node.is<Value>()) expected(std::is_same_v<Value, bool> ? "true or false" : "text in quotes");
    value = node.value_or(value);
  } else if constexpr (std::is_arithmetic_v<Value>) {
    const double number = node.is_number() ? node.value_or(0.0) : -1;
    if (!(number >= range.lowest && number <= range.highest) ||
        (std::is_integral_v<Value> && number != std::floor(number))) {
      expected(fmt::format("a {}number from {} to {}", std::is_integral_v<Value> ? "whole " : "",
                           range.lowest, range.highest));
    }
    if (range.multiple > 0 && std::fmod(number, range.multiple) != 0)
      expected(fmt::format("a multiple of {}", range.multiple));
    value = static_cast<Value>(number);
  } else {
    if (!node.is_array()) expected("a list in square brackets");
    value.clear();
    for (const toml::node& item : *node.as_array()) read(item, value.emplace_back(), range);
  }
}

template <class Choice>
void read(const toml::node& node, Choice& value, const Choices& choices) {
  value = static_cast<Choice>(positionOfName(node.value_or(std::string()), choices, "value"));
}

template <class Value>
std::string written(const Value& value, const Range& range) {
  if constexpr (std::is_same_v<Value, std::string>) {
    std::ostringstream quoted;
    quoted << toml::toml_formatter(toml::value<std::string>(value),
                                   toml::format_flags::allow_unicode_strings);
    return quoted.str();
  } else if constexpr (std::is_arithmetic_v<Value>) {
    return fmt::to_string(value);
  } else {
    std::vector<std::string> items;
    for (const auto& item : value) items.push_back(written(item, range));
    return fmt::format("[{}]", fmt::join(items, ", "));
  }
}

template <class Choice>
std::string written(const Choice& value, const Choices& choices) {
  return fmt::format("\"{}\"", choices[static_cast<size_t>(value)]);
}

size_t editDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::ranges::iota(row, 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j <= b.size(); ++j) {
      diagonal = std::exchange(
          row[j], std::min({row[j] + 1, row[j - 1] + 1, diagonal + (letter == b[j - 1] ? 0 : 1)}));
    }
  }
  return row.back();
}

void applySetting(Recipe& recipe, const std::string& key, const toml::node& node) {
  if (key.starts_with("blend."))
    throw Error(errors::kBadInput, "the blend settings are no longer used. Remove them");
  if (key == "base.shift")
    throw Error(errors::kBadInput,
                "text alone no longer moves known words. Remove this, and give --teacher or --examples");
  const std::string_view start = std::string_view(key).substr(0, kLongestKey);
  std::string nearest;
  forEachSetting(recipe, [&](const std::string& name, auto& value, const auto& rule) {
    if (name == key) read(node, value, rule);
    if (nearest.empty() || editDistance(start, name) < editDistance(start, nearest)) nearest = name;
  });
  if (nearest != key)
    throw Error(errors::kBadInput, fmt::format("no such setting. Did you mean {}?", nearest));
}

}  // namespace

void Recipe::apply(std::string_view toml, const std::string& source) {
  // Each dot of a key nests a table, and toml++ frees those by recursion, with no limit of its own.
  constexpr int kMaxDots = 5000;
  if (std::ranges::count(toml, '.') > kMaxDots)
    throw Error(errors::kLimitExceeded,
                fmt::format("{} has more than the limit of {} dots", source, kMaxDots));
  toml::table document;
  try {
    document = toml::parse(toml);
  } catch (const toml::parse_error& error) {
    throw Error(errors::kBadInput,
                fmt::format("{}, line {}: {}", source, error.source().begin.line, error.description()));
  }
  std::vector<std::pair<std::string, const toml::table*>> tables{{"", &document}};
  while (!tables.empty()) {
    const auto [prefix, table] = tables.back();
    tables.pop_back();
    for (const auto& [name, node] : *table) {
      const std::string key = prefix + std::string(name.str());
      try {
        if (node.is_table()) {
          tables.emplace_back(key + ".", node.as_table());
        } else {
          applySetting(*this, key, node);
        }
      } catch (const Error& error) {
        throw Error(errors::kBadInput, fmt::format("{}, line {}: {}: {}", source, node.source().begin.line,
                                                   key.substr(0, kLongestKey), error.what()));
      }
    }
  }
}

std::string Recipe::text(std::initializer_list<std::string_view> prefixes) const {
  std::string text;
  forEachSetting(*this, [&](const std::string& key, const auto& value, const auto& rule) {
    if (std::ranges::any_of(prefixes, [&](auto prefix) { return key.starts_with(prefix); })) {
      text += fmt::format("{} = {}\n", key, written(value, rule));
    }
  });
  return text;
}

std::string Recipe::textWithin(std::span<const std::byte> member) const {
  std::string text;
  forEachSetting(*this, [&](const std::string& key, const auto& value, const auto& rule) {
    const std::byte* at = std::as_bytes(std::span(&value, 1)).data();
    if (at >= member.data() && at < member.data() + member.size())
      text += fmt::format("{} = {}\n", key, written(value, rule));
  });
  return text;
}

uint64_t parseByteSize(std::string_view text) {
  const std::string lower = asciiLower(trim(text));
  const size_t unitAt = std::min(lower.find_first_not_of("0123456789."), lower.size());
  const auto number = parseNumber<double>(std::string_view(lower).substr(0, unitAt));
  const std::string_view unit = trim(std::string_view(lower).substr(unitAt), " b");
  const size_t power = unit.empty() ? 0 : std::string_view(" kmgt").find(unit);
  if (!number || unit.size() > 1 || power == std::string_view::npos ||
      *number * std::pow(1000, power) > 1e15) {
    throw Error(errors::kInvalidArgument,
                fmt::format("\"{}\" is not a size. Write it like 5MB or 4GB", text));
  }
  return static_cast<uint64_t>(std::llround(*number * std::pow(1000, power)));
}

}  // namespace kenning
