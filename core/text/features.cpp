#include "text/features.h"

namespace kenning {

Features featuresOf(const Token& token, const Lexicon& lexicon, const StringTable& commonWords) {
  Features features;
  const auto set = [&features](size_t slot, size_t row) { features.rows[slot] = static_cast<uint16_t>(row); };
  const std::string_view form = token.form;
  set(Features::kShape, Features::shapeRow(token.capitals, token.makeup));
  if (const uint32_t word = commonWords.find(form); word != kNone)
    set(Features::kWord, Features::kFirstWordRow + word);
  if (const Lexicon::Codes* codes = lexicon.find(form)) {
    for (size_t i = 0; i < codes->size(); ++i) {
      set(Features::kContext + i, Features::kFirstCodeRow + i * Features::kCodeRows + (*codes)[i]);
    }
  }
  for (size_t length = 1; length <= 3 && length < form.size(); ++length) {
    const uint64_t hash = hashBytes(form.substr(form.size() - length));
    set(Features::kSuffix + length - 1,
        Features::kFirstSuffixRow + static_cast<size_t>(hash % Features::kSuffixRows));
  }
  return features;
}

}  // namespace kenning
