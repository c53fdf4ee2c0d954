#include "cli/text_list.h"

namespace kenning {

TextList::TextList(CLI::App& command, const std::string& name) {
  CLI::Option* texts = command.add_option(
      name, arguments_, "The texts (default: each line of standard input that is not blank)");
  command.add_option("-i,--input", file_, "A list with a text on each line, a table or JSON lines")
      ->excludes(texts);
  command.add_option("--field", field_, "The JSON field or table column that holds the text");
}

std::optional<std::string> TextList::next() {
  if (!arguments_.empty())
    return nextArgument_ < arguments_.size() ? std::optional(arguments_[nextArgument_++]) : std::nullopt;
  if (!input_) input_ = std::make_unique<TextFile>(file_, field_);
  return input_->next();
}

}  // namespace kenning
