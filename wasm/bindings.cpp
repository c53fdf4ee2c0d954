// Registration only. Each model has a WebAssembly instance of its own, and so one Session.
#include <emscripten/bind.h>

#include "conversion.h"

namespace kenning {
namespace {

/// What JavaScript has set for the next call, and what it holds by number.
struct Session {
  static constexpr size_t kLeastBytes = 4096;
  static constexpr size_t kKeptBytes = size_t{1} << 18U;

  /// The address of room for the next call's input.
  uintptr_t reserve(size_t bytes) {
    // Freed first, so that the heap need not hold the old room and the new.
    if (bytes > input.size() || input.size() > std::max(kKeptBytes, 2 * bytes)) {
      std::string().swap(input);
      // Filling the room first would take a fifth of the time that a model takes to load.
      input.resize_and_overwrite(std::max(bytes, kLeastBytes), [](char*, size_t size) { return size; });
    }
    return reinterpret_cast<uintptr_t>(input.data());
  }

  std::string takeInput(size_t bytes) {
    input.resize(bytes);
    return std::exchange(input, {});
  }

  /// The address and length of the bytes, which last until the next call.
  std::vector<size_t> answerWith(std::string bytes) {
    input = std::move(bytes);
    return {reinterpret_cast<uintptr_t>(input.data()), input.size()};
  }

  /// The address of room for a vector, which the next query is in place of its first text.
  uintptr_t reserveVector(size_t size) {
    vectors.resize(size);
    hasVector = true;
    return reinterpret_cast<uintptr_t>(vectors.data());
  }

  TextOrVector queryIn(Texts texts) {
    return std::exchange(hasVector, false) ? TextOrVector(vectors) : texts[0];
  }

  template <class Object>
  static size_t keep(std::vector<std::optional<Object>>& places, Object object) {
    auto place = std::ranges::find_if(places, [](const auto& own) { return !own; });
    if (place == places.end()) place = places.emplace(place);
    *place = std::move(object);
    return static_cast<size_t>(place - places.begin());
  }

  // NOLINTBEGIN(bugprone-unchecked-optional-access): JavaScript knows which are live
  const Model& model() const { return *loaded; }
  TextIndex& index(size_t number) { return *indexes[number]; }
  const Classifier& classifier(size_t number) const { return *classifiers[number]; }
  // NOLINTEND(bugprone-unchecked-optional-access)

  std::optional<Model> loaded;
  std::string input;
  Options options;
  IndexOptions indexOptions;
  std::vector<float> vectors;
  bool hasVector = false;
  std::vector<std::optional<TextIndex>> indexes;
  std::vector<std::optional<Classifier>> classifiers;
};

/// In one step, since each may set off a collection of JavaScript's garbage.
void growHeapBy(size_t bytes) {
  void* volatile room = std::malloc(bytes);
  std::free(room);
}

Session& session() {
  static Session own;
  return own;
}

template <class Call, class Result, class... Arguments>
void registerCall(const char* name, Result (Call::*)(Session&, Arguments...) const) {
  emscripten::function(
      name, +[](Arguments... arguments) { return guarded([&] { return Call()(session(), arguments...); }); });
}

template <class Call, class Result, class... Arguments>
void registerCall(const char* name, Result (Call::*)(Session&, Texts, Arguments...) const) {
  emscripten::function(
      name, +[](Arguments... arguments) {
        return guarded([&] { return Call()(session(), textsIn(session().input), arguments...); });
      });
}

/// Registers a lambda that takes the session, perhaps the texts in its input, and then JavaScript's
/// arguments.
template <class Call>
void offer(const char* name, Call) {
  registerCall(name, &Call::operator());
}

void offerSetUp() {
  offer("reserve", [](Session& own, size_t bytes) { return own.reserve(bytes); });
  offer("reserveVector", [](Session& own, size_t size) { return own.reserveVector(size); });
  offer("load", [](Session& own, size_t bytes) { return own.loaded.emplace(own.takeInput(bytes)).info(); });
  // A negative number or an empty string means the default.
  offer("setOptions", [](Session& own, const std::string& method, const std::string& type, double neighbors,
                         float alpha, const std::string& retrieval, const std::string& merge) {
    own.options = {method,
                   type,
                   neighbors < 0 ? std::nullopt : std::optional(static_cast<uint32_t>(toLimit(neighbors))),
                   alpha < 0 ? std::nullopt : std::optional(alpha),
                   retrieval,
                   merge};
  });
}

void offerQueries() {
  offer("similarity",
        [](Session& own, Texts texts) { return own.model().similarity(texts[0], texts[1], own.options); });
  offer("embedAll", [](Session& own, Texts texts) {
    own.vectors.resize(texts.size() * own.model().dimensions());
    own.model().embedAll(texts, own.vectors, own.options);
    return reinterpret_cast<uintptr_t>(own.vectors.data());
  });
  offer("rank", [](Session& own, Texts texts, double limit) {
    return own.model().rank(texts[0], texts.subspan(1), toLimit(limit), own.options);
  });
  offer("neighbors", [](Session& own, Texts texts, double limit, size_t kind) {
    return own.model().neighbors(own.queryIn(texts), toLimit(limit), own.options,
                                 static_cast<NeighborKind>(kind));
  });
  offer("analyze", [](Session& own, Texts texts) { return own.model().analyze(texts[0], own.options); });
  offer("explain", [](Session& own, Texts texts, double limit) {
    return own.model().explain(texts[0], texts.size() > 1 ? std::optional(texts[1]) : std::nullopt,
                               toLimit(limit), own.options);
  });
}

void offerIndexes() {
  offer("startIndex", [](Session& own) { own.indexOptions = {own.options}; });
  offer("addField", [](Session& own, Texts texts, double weight) {
    own.indexOptions.fields.push_back({std::string(texts[0]), static_cast<float>(weight)});
  });
  offer("addSynonyms", [](Session& own, Texts texts) {
    own.indexOptions.synonyms.emplace_back(texts.begin(), texts.end());
  });
  offer("createIndex", [](Session& own) {
    return Session::keep(own.indexes, TextIndex(own.model(), std::move(own.indexOptions)));
  });
  offer("loadIndex", [](Session& own, size_t bytes) {
    growHeapBy(bytes + bytes / 4);
    return Session::keep(own.indexes, TextIndex::load(own.model(), own.takeInput(bytes)));
  });
  offer("saveIndex", [](Session& own, size_t index) { return own.answerWith(own.index(index).save()); });
  offer("disposeIndex", [](Session& own, size_t index) { own.indexes[index].reset(); });
  offer("size", [](Session& own, size_t index) { return own.index(index).size(); });
  offer("add", [](Session& own, Texts texts, size_t index) { return own.index(index).add(itemsIn(texts)); });
  offer("set",
        [](Session& own, Texts texts, size_t index) { return own.index(index).set(itemsIn(texts)[0]); });
  offer("get",
        [](Session& own, Texts texts, size_t index) { return own.index(index).get(itemsIn(texts)[0][0]); });
  offer("remove", [](Session& own, Texts texts, size_t index) {
    return own.index(index).remove(itemsIn(texts)[0][0]);
  });
  offer("truncate", [](Session& own, size_t index, size_t first) { own.index(index).truncate(first); });
  offer("list", [](Session& own, size_t index, size_t first, size_t limit) {
    return own.index(index).list(first, limit);
  });
  // Any texts after the query are a filter.
  offer("search", [](Session& own, Texts texts, size_t index, double limit, double minScore, size_t by) {
    SearchOptions options{toLimit(limit), static_cast<float>(minScore), static_cast<Evidence>(by)};
    if (texts.size() > 1) options.filter = itemsIn(texts.subspan(1))[0];
    return own.index(index).search(own.queryIn(texts), options);
  });
  offer("duplicates", [](Session& own, size_t index, double minScore, size_t ignoreDetails) {
    return own.index(index).duplicates({static_cast<float>(minScore), ignoreDetails != 0});
  });
}

void offerJobs() {
  // NaN stands for the default.
  offer("match", [](Session& own, Texts texts, size_t left, double minScore, size_t unique) {
    const auto least = std::isnan(minScore) ? std::nullopt : std::optional(static_cast<float>(minScore));
    return matchLists(own.model(), texts.first(left), texts.subspan(left), {least, unique != 0});
  });
  offer("cluster", [](Session& own, Texts texts, double count) {
    return findThemes(own.model(), texts, std::isnan(count) ? std::nullopt : std::optional(toLimit(count)));
  });
  offer("keyPhrases", [](Session& own, Texts texts, double limit) {
    return findKeyPhrases(own.model(), texts[0], toLimit(limit));
  });
  // Each text is followed by its label after one character, or by nothing for "none of these".
  offer("createClassifier", [](Session& own, Texts texts) {
    std::vector<Example> examples;
    for (; !texts.empty(); texts = texts.subspan(2))
      examples.push_back({texts[0], texts[1].empty() ? std::nullopt : std::optional(texts[1].substr(1))});
    return Session::keep(own.classifiers, Classifier(own.model(), examples));
  });
  offer("loadClassifier", [](Session& own, size_t bytes) {
    return Session::keep(own.classifiers, Classifier::load(own.model(), own.takeInput(bytes)));
  });
  offer("saveClassifier",
        [](Session& own, size_t number) { return own.answerWith(own.classifier(number).save()); });
  offer("disposeClassifier", [](Session& own, size_t number) { own.classifiers[number].reset(); });
  offer("labels", [](Session& own, size_t number) { return own.classifier(number).labels(); });
  offer("classifyAll",
        [](Session& own, Texts texts, size_t number) { return own.classifier(number).classify(texts); });
}

}  // namespace

EMSCRIPTEN_BINDINGS(kenning) {
  emscripten::constant("maxTextBytes", kMaxTextBytes);
  for (const auto offerGroup : {offerSetUp, offerQueries, offerIndexes, offerJobs}) offerGroup();
}

}  // namespace kenning
