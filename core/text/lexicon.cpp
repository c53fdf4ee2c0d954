#include "text/lexicon.h"

#include "format/string_table.h"

namespace kenning {

FingerprintSet::FingerprintSet(SectionReader& section) {
  const auto bucketSizes = section.array<uint8_t>();
  fingerprints_ = section.array<uint16_t>();
  uint64_t total = 0;
  bucketStarts_.reserve(bucketSizes.size() + 1);
  bucketStarts_.push_back(0);
  for (const uint8_t size : bucketSizes) bucketStarts_.push_back(static_cast<uint32_t>(total += size));
  section.require(!bucketSizes.empty() && total == fingerprints_.size(), "the hash buckets do not add up");
}

uint32_t FingerprintSet::find(std::string_view text) const {
  const Place place = placeOf(text, bucketStarts_.size() - 1);
  for (uint32_t i = bucketStarts_[place.bucket]; i < bucketStarts_[place.bucket + 1]; ++i) {
    if (fingerprints_[i] == place.fingerprint) return i;
  }
  return kNone;
}

Lexicon::Lexicon(const Container& file) {
  SectionReader section = file.open(kSection);
  forms_ = FingerprintSet(section);
  codes_ = section.array<Codes>(forms_.size());
}

const Lexicon::Codes* Lexicon::find(std::string_view form) const {
  const uint32_t position = forms_.find(form);
  return position == kNone ? nullptr : &codes_[position];
}

}  // namespace kenning
