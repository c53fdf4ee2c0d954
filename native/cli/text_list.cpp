#include "cli/text_list.h"

#include "io/strings.h"

namespace kenning {

TextList::TextList(CLI::App& command, const std::string& name) {
  CLI::Option* texts = command.add_option(
      name, arguments_, "The texts (default: each line of standard input that is not blank)");
  command.add_option("-i,--input", file_, "A list with a text on each line, or a table")->excludes(texts);
  command.add_option("--field", field_, "The table's column that holds the text");
}

void TextList::open() {
  input_ = std::make_unique<Input>(file_);
  input_->requireText();
  const std::string extension = contentExtension(file_);
  if (!field_.empty() || extension == ".csv" || extension == ".tsv")
    column_ = std::make_unique<ColumnReader>(*input_, field_);
}

std::optional<std::string> TextList::nextInFile() {
  if (!input_) open();
  if (column_) return column_->next();
  const auto line = input_->line();
  return line ? std::optional(std::string(trim(*line))) : std::nullopt;
}

std::optional<std::string> TextList::next() {
  if (!arguments_.empty())
    return nextArgument_ < arguments_.size() ? std::optional(arguments_[nextArgument_++]) : std::nullopt;
  auto text = nextInFile();
  while (text && text->empty()) text = nextInFile();
  if (text) input_->requireQuery(*text);
  return text;
}

}  // namespace kenning
