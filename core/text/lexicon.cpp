#include "text/lexicon.h"

namespace kenning {

Lexicon::Lexicon(const Container& file) {
  SectionReader section = file.open(kSection);
  const auto bucketSizes = section.array<uint8_t>();
  fingerprints_ = section.array<uint16_t>();
  codes_ = section.array<Codes>(fingerprints_.size());
  uint64_t total = 0;
  bucketStarts_.reserve(bucketSizes.size() + 1);
  bucketStarts_.push_back(0);
  for (const uint8_t size : bucketSizes) bucketStarts_.push_back(static_cast<uint32_t>(total += size));
  section.require(!bucketSizes.empty() && total == fingerprints_.size(), "the hash buckets do not add up");
}

const Lexicon::Codes* Lexicon::find(std::string_view form) const {
  const Place place = placeOf(form, bucketStarts_.size() - 1);
  for (uint32_t i = bucketStarts_[place.bucket]; i < bucketStarts_[place.bucket + 1]; ++i) {
    if (fingerprints_[i] == place.fingerprint) return &codes_[i];
  }
  return nullptr;
}

}  // namespace kenning
