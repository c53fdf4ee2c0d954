// Between JavaScript's values and the core's.
#pragma once

#include <emscripten/em_js.h>
#include <emscripten/val.h>

#include "result_fields.h"
#include "words/terms.h"

// Embind's own conversion drops a leading byte-order mark, or else builds a string a character at a time.
// clang-format off
EM_JS(emscripten::EM_VAL, decodeText, (const char* start, size_t size), {  // NOLINT
  return Emval.toHandle(Module['decode'](HEAPU8.subarray(start >>> 0, (start >>> 0) + size)));
})
// clang-format on

namespace kenning {

using emscripten::val;

inline val textToJs(std::string_view text) {
  return val::take_ownership(decodeText(text.data(), text.size()));
}

/// For a literal, whose address stands for it.
[[gnu::noinline]] inline const val& nameToJs(const char* name) {
  static std::vector<std::pair<const char*, val>> names;
  const auto found = std::ranges::find(names, name, &std::pair<const char*, val>::first);
  return found != names.end() ? found->second : names.emplace_back(name, textToJs(name)).second;
}

template <class Result>
val toJs(const Result& result) {
  if constexpr (HasFields<Result>) {
    val object = val::object();
    forEachField(result, [&object](const char* name, const auto& field) {
      const val converted = toJs(field);
      object.set(nameToJs(name), converted);
    });
    return object;
  } else if constexpr (requires { result.has_value(); }) {
    return result ? toJs(*result) : val::null();
  } else if constexpr (requires(Result list) { list.emplace_back(); }) {
    val array = val::array();
    for (unsigned i = 0; const auto& item : result) array.set(i++, toJs(item));
    return array;
  } else if constexpr (std::is_same_v<Result, std::string>) {
    return textToJs(result);
  } else {
    return val(result);
  }
}

/// The exception in flight, as JavaScript expects a failure.
[[gnu::noinline]] inline val currentFailure() {
  val failure = val::object();
  const auto fail = [&failure](const char* code, const char* message) {
    failure.set("failure", code);
    failure.set("message", textToJs(message));
  };
  try {
    throw;
  } catch (const Error& error) {
    fail(error.code(), error.what());
  } catch (const std::exception&) {  // bad_alloc or length_error
    fail(errors::kOutOfMemory.name,
         "WebAssembly ran out of memory. Dispose of an index, or pass fewer texts at once");
  }
  return failure;
}

/// A failure is returned and not thrown: an exception that leaves WebAssembly would leak its stack.
template <class Action>
val guarded(const Action& action) {
  try {
    if constexpr (std::is_void_v<decltype(action())>) {
      action();
      return val::undefined();
    } else {
      return toJs(action());
    }
  } catch (const std::exception&) {
    return currentFailure();
  }
}

/// JavaScript passes Infinity for no limit.
inline size_t toLimit(double limit) {
  return limit < static_cast<double>(kNoLimit) ? static_cast<size_t>(limit) : kNoLimit;
}

/// The input holds a count, each text's length in UTF-16 units, and the texts in UTF-8 with a byte after
/// each. JavaScript can then encode any number of texts in one step.
[[gnu::noinline]] inline std::vector<std::string_view> textsIn(const std::string& input) {
  const auto* header = reinterpret_cast<const uint32_t*>(input.data());
  const char* at = input.data() + sizeof(uint32_t) * (1 + header[0]);
  std::vector<std::string_view> texts;
  texts.reserve(header[0]);
  for (uint32_t units : std::span(header + 1, header[0])) {
    const char* start = at;
    while (units > 0) {
      const int bytes = std::max(1, std::countl_one(static_cast<uint8_t>(*at)));
      units -= bytes == 4 ? 2 : 1;
      at += bytes;
    }
    requireWithinLimit(texts.emplace_back(start, at++));
  }
  return texts;
}

/// Each value is two texts. The first is a digit and the name, where the digit's bits say that the value is
/// JSON (1), in a list (2), and the first of its item (4).
[[gnu::noinline]] inline std::vector<Item> itemsIn(Texts texts) {
  std::vector<Item> items;
  for (; !texts.empty(); texts = texts.subspan(2)) {
    const unsigned bits = static_cast<unsigned char>(texts[0][0]);
    if ((bits & 4U) != 0) items.emplace_back();
    items.back().push_back({texts[0].substr(1), texts[1], (bits & 1U) != 0, (bits & 2U) != 0});
  }
  return items;
}

}  // namespace kenning
