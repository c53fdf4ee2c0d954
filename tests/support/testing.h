// What the Catch2 tests share.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "engine.h"
#include "io/files.h"
#include "support/temporary_folder.h"
#include "train/matrix.h"

namespace kenning::testing {

using Catch::Matchers::ContainsSubstring;

inline Catch::Approx near(double value, double margin = 1e-4) { return Catch::Approx(value).margin(margin); }

inline Path sourceFile(std::string_view name) { return Path(KENNING_SOURCE) / name; }

inline const Engine& english() {
  static const Engine engine(readFile(sourceFile("models/en.kenning")));
  return engine;
}

/// The code of the error that `action` throws, or "none".
template <class Action>
std::string codeOf(const Action& action) {
  try {
    static_cast<void>(action());
    return "none";
  } catch (const Error& error) {
    return error.code();
  }
}

/// A file of one section, which `write` fills.
template <class Write>
OwnedContainer sectionOf(const Write& write) {
  ContainerWriter out;
  out.begin("test");
  write(out);
  return OwnedContainer(out.finish());
}

}  // namespace kenning::testing
