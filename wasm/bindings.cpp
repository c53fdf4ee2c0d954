// Registration and conversion only. Each model has a WebAssembly instance of its own, and so one Session.
#include <emscripten/bind.h>
#include <emscripten/val.h>

#include <map>

#include "records.h"

namespace kenning {
namespace {

using emscripten::val;

template <class Value>
val toJs(const Value& value) {
  if constexpr (Record<Value>) {
    val object = val::object();
    forEachField(value, [&object](const char* name, const auto& field) { object.set(name, toJs(field)); });
    return object;
  } else if constexpr (requires(Value list) { list.emplace_back(); }) {
    val array = val::array();
    for (unsigned i = 0; const auto& item : value) array.set(i++, toJs(item));
    return array;
  } else {
    return val(value);
  }
}

/// A failure is returned and not thrown: an exception that leaves WebAssembly would leak its stack.
template <class Action>
val guarded(const Action& action) {
  val failure;
  const auto fail = [&failure](const char* code, const char* message) {
    failure = val::object();
    failure.set("failure", code);
    failure.set("message", val::u8string(message));
  };
  try {
    return toJs(action());
  } catch (const Error& error) {
    fail(error.code(), error.what());
  } catch (const std::exception&) {  // bad_alloc or length_error
    fail(errors::kOutOfMemory.name,
         "WebAssembly ran out of memory. Dispose of an index, or pass fewer texts at once");
  }
  return failure;
}

/// JavaScript passes Infinity for no limit.
size_t toLimit(double limit) {
  return limit < static_cast<double>(kNoLimit) ? static_cast<size_t>(limit) : kNoLimit;
}

class Session {
 public:
  /// The address of room for the next call's input.
  val reserve(size_t bytes) {
    return guarded([&] {
      // Freed first, so that the heap need not hold the old room and the new.
      if (bytes > input_.size() || input_.size() > std::max(kKeptBytes, 2 * bytes)) {
        std::string().swap(input_);
        // Filling the room first would take a fifth of the time that a model takes to load.
        input_.resize_and_overwrite(std::max(bytes, kLeastBytes), [](char*, size_t size) { return size; });
      }
      return reinterpret_cast<uintptr_t>(input_.data());
    });
  }

  val load(size_t bytes) {
    return guarded([&] {
      model_ = std::make_unique<Model>(takeInput(bytes));
      return model_->info();
    });
  }

  /// For the calls that follow. A negative number or an empty string means the default.
  void setOptions(std::string method, std::string type, double neighbors, float alpha, std::string retrieval,
                  std::string merge) {
    options_ = {std::move(method),
                std::move(type),
                neighbors < 0 ? std::nullopt : std::optional(static_cast<uint32_t>(toLimit(neighbors))),
                alpha < 0 ? std::nullopt : std::optional(alpha),
                std::move(retrieval),
                std::move(merge)};
  }

  val similarity() {
    return onTexts([this](Texts texts) { return model_->similarity(texts[0], texts[1], options_); });
  }

  /// The address of the vectors.
  val embedAll() {
    return onTexts([this](Texts texts) {
      vectors_.resize(texts.size() * model_->dimensions());
      model_->embedAll(texts, vectors_, options_);
      return reinterpret_cast<uintptr_t>(vectors_.data());
    });
  }

  val rank(double limit) {
    return onTexts(
        [&](Texts texts) { return model_->rank(texts[0], texts.subspan(1), toLimit(limit), options_); });
  }

  val neighbors(double limit) {
    return onTexts([&](Texts texts) { return model_->neighbors(texts[0], toLimit(limit), options_); });
  }

  val analyze() {
    return onTexts([this](Texts texts) { return model_->analyze(texts[0], options_); });
  }

  val explain(double limit) {
    return onTexts([&](Texts texts) {
      return model_->explain(texts[0], texts.size() > 1 ? std::optional(texts[1]) : std::nullopt,
                             toLimit(limit), options_);
    });
  }

  val createIndex() {
    return guarded([this] { return keep(TextIndex(*model_, options_)); });
  }

  val loadIndex(size_t bytes) {
    return guarded([&] { return keep(TextIndex::load(*model_, takeInput(bytes))); });
  }

  val add(uint32_t index) {
    return onTexts([&](Texts texts) { return indexes_.at(index).add(texts); });
  }

  val search(uint32_t index, double limit, float minScore) {
    return onTexts(
        [&](Texts texts) { return indexes_.at(index).search(texts[0], toLimit(limit), minScore); });
  }

  val duplicates(uint32_t index, float minScore) {
    return guarded([&] { return indexes_.at(index).duplicates(minScore); });
  }

  /// The address and length of the bytes, which last until the next call.
  val save(uint32_t index) {
    return guarded([&] {
      input_ = indexes_.at(index).save();
      return std::vector<size_t>{reinterpret_cast<uintptr_t>(input_.data()), input_.size()};
    });
  }

  bool remove(uint32_t index, double text) {
    return indexes_.at(index).remove(static_cast<uint32_t>(toLimit(text)));
  }
  void truncate(uint32_t index, uint32_t text) { indexes_.at(index).truncate(text); }
  [[nodiscard]] size_t size(uint32_t index) const { return indexes_.at(index).size(); }
  void disposeIndex(uint32_t index) { indexes_.erase(index); }

 private:
  using Texts = std::span<const std::string_view>;

  static constexpr size_t kLeastBytes = 4096;
  static constexpr size_t kKeptBytes = size_t{1} << 18U;

  std::string takeInput(size_t bytes) {
    input_.resize(bytes);
    return std::exchange(input_, {});
  }

  uint32_t keep(TextIndex index) { return indexes_.emplace(nextIndex_++, std::move(index)).first->first; }

  /// The input holds a count, each text's length in UTF-16 units, and the texts in UTF-8 with a byte after
  /// each. JavaScript can then encode any number of texts in one step.
  template <class Action>
  val onTexts(const Action& action) {
    return guarded([&] {
      const auto* header = reinterpret_cast<const uint32_t*>(input_.data());
      const char* at = input_.data() + sizeof(uint32_t) * (1 + header[0]);
      std::vector<std::string_view> texts;
      texts.reserve(header[0]);
      for (uint32_t units : std::span(header + 1, header[0])) {
        const char* start = at;
        while (units > 0) {
          const int bytes = std::max(1, std::countl_one(static_cast<uint8_t>(*at)));
          units -= bytes == 4 ? 2 : 1;
          at += bytes;
        }
        texts.emplace_back(start, at++);
      }
      return action(texts);
    });
  }

  std::unique_ptr<Model> model_;
  std::string input_;
  Options options_;
  std::vector<float> vectors_;
  std::map<uint32_t, TextIndex> indexes_;
  uint32_t nextIndex_ = 0;
};

}  // namespace

EMSCRIPTEN_BINDINGS(kenning) {
  emscripten::constant("maxTextBytes", kMaxTextBytes);
  emscripten::class_<Session>("Session")
      .constructor()
      .function("reserve", &Session::reserve)
      .function("load", &Session::load)
      .function("setOptions", &Session::setOptions)
      .function("similarity", &Session::similarity)
      .function("embedAll", &Session::embedAll)
      .function("rank", &Session::rank)
      .function("neighbors", &Session::neighbors)
      .function("analyze", &Session::analyze)
      .function("explain", &Session::explain)
      .function("createIndex", &Session::createIndex)
      .function("loadIndex", &Session::loadIndex)
      .function("add", &Session::add)
      .function("search", &Session::search)
      .function("duplicates", &Session::duplicates)
      .function("save", &Session::save)
      .function("remove", &Session::remove)
      .function("truncate", &Session::truncate)
      .function("size", &Session::size)
      .function("disposeIndex", &Session::disposeIndex);
}

}  // namespace kenning
