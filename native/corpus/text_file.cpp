#include "corpus/text_file.h"

#include "corpus/json_lines.h"
#include "io/strings.h"

namespace kenning {

TextFile::TextFile(const Path& path, std::string field) : input_(path), field_(std::move(field)) {
  input_.requireText();
  const std::string extension = contentExtension(path);
  isJson_ = isJsonExtension(extension) || (!field_.empty() && startsWithJsonObject(input_));
  if (isJson_) {
    checkFirstJsonLine(input_, field_);
  } else if (!field_.empty() || extension == ".csv" || extension == ".tsv") {
    column_ = std::make_unique<ColumnReader>(input_, field_);
  }
}

std::optional<std::string> TextFile::nextLine() {
  while (const auto line = input_.line()) {
    const std::string_view text = trim(*line);
    if (text.empty()) continue;
    if (!isJson_) return std::string(text);
    JsonText found = textInJsonLine(text, field_);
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
