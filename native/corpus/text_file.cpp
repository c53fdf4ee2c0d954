#include "corpus/text_file.h"

#include "io/strings.h"

namespace kenning {

TextFile::TextFile(const Path& path, std::string field) : input_(path), field_(std::move(field)) {
  input_.requireText();
  if (isJson(input_)) {
    json_.emplace(input_).requireField(field_);
  } else if (kenning::isTable(input_, field_)) {
    column_ = std::make_unique<ColumnReader>(input_, field_);
  }
}

std::optional<std::string> TextFile::nextLine() {
  while (const auto line = json_ ? json_->next() : input_.line()) {
    const std::string_view text = trim(*line);
    if (text.empty()) continue;
    if (!json_) return std::string(text);
    JsonText found = textInJsonRecord(text, field_);
    if (!found.problem.empty()) input_.fail("cannot use " + found.problem);
    return std::move(found.text);
  }
  return std::nullopt;
}

std::optional<std::string> TextFile::next() {
  auto text = column_ ? column_->next() : nextLine();
  if (text) input_.requireQuery(*text);
  return text;
}

}  // namespace kenning
