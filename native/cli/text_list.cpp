#include "cli/text_list.h"

#include "corpus/json_lines.h"
#include "io/strings.h"

namespace kenning {

TextList::TextList(CLI::App& command, const std::string& name) {
  CLI::Option* texts = command.add_option(
      name, arguments_, "The texts (default: each line of standard input that is not blank)");
  command.add_option("-i,--input", file_, "A list with a text on each line, a table or JSON lines")
      ->excludes(texts);
  command.add_option("--field", field_, "The JSON field or table column that holds the text");
}

void TextList::open() {
  input_ = std::make_unique<Input>(file_);
  input_->requireText();
  const std::string extension = contentExtension(file_);
  isJson_ = isJsonExtension(extension) || (!field_.empty() && startsWithJsonObject(*input_));
  if (isJson_) {
    checkFirstJsonLine(*input_, field_);
  } else if (!field_.empty() || extension == ".csv" || extension == ".tsv") {
    column_ = std::make_unique<ColumnReader>(*input_, field_);
  }
}

std::optional<std::string> TextList::nextInFile() {
  if (!input_) open();
  if (column_) return column_->next();
  while (const auto line = input_->line()) {
    const std::string_view text = trim(*line);
    if (text.empty()) continue;
    if (!isJson_) return std::string(text);
    JsonText found = textInJsonLine(text, field_);
    if (!found.problem.empty()) input_->fail("cannot use " + found.problem);
    return std::move(found.text);
  }
  return std::nullopt;
}

std::optional<std::string> TextList::next() {
  if (!arguments_.empty())
    return nextArgument_ < arguments_.size() ? std::optional(arguments_[nextArgument_++]) : std::nullopt;
  auto text = nextInFile();
  if (text) input_->requireQuery(*text);
  return text;
}

}  // namespace kenning
