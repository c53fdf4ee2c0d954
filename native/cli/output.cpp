#include "cli/output.h"

#include <fmt/compile.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "dense/vector.h"
#include "io/strings.h"

namespace kenning {
namespace {

constexpr int kSteps = 10'000;
constexpr size_t kWidth = 8;  // A sign, "0.1234" and a separator.

/// Each value from -1 to 1, to four decimals. Formatting each afresh would take longer than embedding does.
template <char Separator>
const char* valuesEndedBy() {
  static const std::string table = [] {
    std::string all;
    for (int step = -kSteps; step <= kSteps; ++step) {
      const int size = std::abs(step);
      all += fmt::format(FMT_COMPILE("{}{}.{:04}{}"), step < 0 ? "-" : "", size / kSteps, size % kSteps,
                         Separator);
      if (step >= 0) all += ' ';
    }
    return all;
  }();
  return table.data();
}

void appendUnitValues(std::span<const float> values, const char* table, std::string& out) {
  std::array<int, kMaxDimensions> steps;  // Apart from the copying, so that rounding uses SIMD.
  std::ranges::transform(values, steps.begin(), [](float value) {
    return std::clamp(static_cast<int>(std::rint(value * kSteps)), -kSteps, kSteps);
  });
  std::array<char, kWidth * kMaxDimensions> line;
  char* end = line.data();
  for (const int step : std::span(steps).first(values.size())) {
    std::memcpy(end, table + kWidth * static_cast<size_t>(step + kSteps), kWidth);
    end += step < 0 ? kWidth : kWidth - 1;
  }
  out.append(line.data(), end - 1);
}

}  // namespace

std::string jsonLine(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

void print(const std::string& text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) failOnFile("write", "standard output");
}

std::string vectorLines(std::span<const std::string> texts, std::span<const float> values, bool json) {
  const size_t dimensions = values.size() / texts.size();
  const char* table = json ? valuesEndedBy<','>() : valuesEndedBy<'\t'>();
  std::string out;
  out.reserve(9 * values.size());
  for (size_t i = 0; i < texts.size(); ++i) {
    out +=
        json ? fmt::format(R"({{"text":{},"vector":[)", trim(jsonLine(texts[i]))) : textCell(texts[i]) + "\t";
    appendUnitValues(values.subspan(i * dimensions, dimensions), table, out);
    out += json ? "]}\n" : "\n";
  }
  return out;
}

}  // namespace kenning
