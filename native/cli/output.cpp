#include "cli/output.h"

#include <fmt/compile.h>

#include <cstring>

#include "io/strings.h"

namespace kenning {
namespace {

/// Values within 1 of zero, to four decimals. Formatting each afresh would take longer than embedding does.
void appendUnitValues(std::span<const float> values, char separator, std::string& out) {
  constexpr int kSteps = 10'000;
  constexpr size_t kWidth = 8;  // "0.1234", the separator, and room for a sign.
  static const std::string texts = [] {
    std::string all;
    for (int step = 0; step <= kSteps; ++step)
      all += fmt::format(FMT_COMPILE("{}.{:04}  "), step / kSteps, step % kSteps);
    return all;
  }();
  // Local, since a store through `at` could otherwise have changed where the table is.
  const char* const table = texts.data();
  const size_t start = out.size();
  out.resize(start + kWidth * values.size() + 1);
  char* at = &out[start];
  for (const float value : values) {
    *at = '-';
    at += value < 0 ? 1 : 0;
    const int step = std::min(kSteps, static_cast<int>(std::rint(std::abs(value) * kSteps)));
    std::memcpy(at, table + kWidth * static_cast<size_t>(step), kWidth);
    at[6] = separator;
    at += 7;
  }
  out.resize(static_cast<size_t>(at - out.data()) - 1);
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
  std::string out;
  out.reserve(9 * values.size());
  for (size_t i = 0; i < texts.size(); ++i) {
    out +=
        json ? fmt::format(R"({{"text":{},"vector":[)", trim(jsonLine(texts[i]))) : textCell(texts[i]) + "\t";
    appendUnitValues(values.subspan(i * dimensions, dimensions), json ? ',' : '\t', out);
    out += json ? "]}\n" : "\n";
  }
  return out;
}

}  // namespace kenning
