#include "corpus/wordnet.h"

#include <charconv>

#include "format/hash.h"
#include "io/input.h"

namespace kenning {
namespace {

constexpr std::array<std::string_view, WordNet::kParts> kPartNames = {"noun", "verb", "adj", "adv"};

/// A line's space-separated fields, taken in order.
class Fields {
 public:
  Fields(std::string_view line, const Input& input) : fields_(splitWords(line)), input_(input) {}

  std::string_view text() {
    if (next_ == fields_.size()) input_.fail("the line is too short for a WordNet file");
    return fields_[next_++];
  }

  uint32_t number(int base = 10) {
    const std::string_view field = text();
    uint32_t value = 0;
    if (std::from_chars(field.data(), field.data() + field.size(), value, base).ec != std::errc()) {
      input_.fail("expected a number, as in a WordNet file");
    }
    return value;
  }

  void skip(size_t count) {
    while (count-- > 0) text();
  }

  [[noreturn]] void fail(std::string_view problem) const { input_.fail(problem); }

 private:
  std::vector<std::string_view> fields_;
  const Input& input_;
  size_t next_ = 0;
};

std::string plainWord(std::string_view entry) {
  std::string word = asciiLower(entry.substr(0, entry.find('(')));
  std::ranges::replace(word, '_', ' ');
  return word;
}

/// Lines of the licence start with a space.
template <class Visit>
void forEachEntry(const Path& path, const Visit& visit) {
  Input input(path);
  while (const auto line = input.line()) {
    if (line->empty() || line->starts_with(' ')) continue;
    Fields fields(line->substr(0, line->find('|')), input);
    visit(fields, *line);
  }
}

uint32_t addressOf(uint32_t offset, size_t part) {
  return offset * WordNet::kParts + static_cast<uint32_t>(part);
}

/// Its pointers hold addresses until every synset is numbered.
WordNet::Synset readSynset(Fields& fields, std::string_view line, WordNet::Part part) {
  WordNet::Synset synset{.part = part, .words = {}, .pointers = {}, .definition = {}};
  fields.skip(2);
  for (uint32_t words = fields.number(16); words > 0; --words) {
    synset.words.push_back(plainWord(fields.text()));
    fields.skip(1);
  }
  if (synset.words.empty()) fields.fail("a synset has no words");
  for (uint32_t pointers = fields.number(); pointers > 0; --pointers) {
    const std::string symbol(fields.text());
    const uint32_t offset = fields.number();
    const size_t target = std::string_view("nvar").find(fields.text()[0]);
    const uint32_t words = fields.number(16);
    synset.isName = synset.isName || symbol == "@i";
    synset.pointers.push_back(
        {symbol, addressOf(offset, target < WordNet::kParts ? target : size_t{WordNet::kAdjective}),
         static_cast<uint8_t>(words >> 8U), static_cast<uint8_t>(words)});
  }
  const std::string_view gloss = line.substr(line.find('|') + 1);
  synset.definition = trim(gloss.substr(0, gloss.find('"')), " ;:");
  return synset;
}

}  // namespace

WordNet::WordNet(const Path& folder) {
  ankerl::unordered_dense::map<uint32_t, uint32_t> synsetAt;
  for (size_t part = 0; part < kParts; ++part) {
    const std::string name(kPartNames[part]);
    forEachEntry(folder / ("data." + name), [&](Fields& fields, std::string_view line) {
      synsetAt[addressOf(fields.number(), part)] = static_cast<uint32_t>(synsets_.size());
      synsets_.push_back(readSynset(fields, line, static_cast<Part>(part)));
    });
    forEachEntry(folder / ("index." + name), [&](Fields& fields, std::string_view) {
      auto& senses = senses_[part][plainWord(fields.text())];
      fields.skip(1);
      const uint32_t count = fields.number();
      fields.skip(fields.number() + 2);
      for (uint32_t i = 0; i < count; ++i) {
        const auto found = synsetAt.find(addressOf(fields.number(), part));
        if (found != synsetAt.end()) senses.push_back({found->second, 0});
      }
    });
    if (!std::filesystem::exists(folder / (name + ".exc"))) continue;
    forEachEntry(folder / (name + ".exc"), [&](Fields& fields, std::string_view) {
      const std::string form = plainWord(fields.text());
      irregular_[part].emplace(form, plainWord(fields.text()));
    });
  }
  for (Synset& synset : synsets_) {
    std::erase_if(synset.pointers,
                  [&](const Pointer& pointer) { return !synsetAt.contains(pointer.synset); });
    for (Pointer& pointer : synset.pointers) pointer.synset = synsetAt[pointer.synset];
  }
  if (std::filesystem::exists(folder / "cntlist.rev")) readSenseCounts(folder / "cntlist.rev");
}

void WordNet::readSenseCounts(const Path& path) {
  forEachEntry(path, [&](Fields& fields, std::string_view) {
    const std::string_view key = fields.text();
    const size_t sense = fields.number() - size_t{1};
    const size_t type = std::string_view("1234").find(key.substr(key.find('%') + 1, 1));
    auto& words = senses_[type < kParts ? type : size_t{kAdjective}];
    const auto found = words.find(plainWord(key.substr(0, key.find('%'))));
    if (found != words.end() && sense < found->second.size()) found->second[sense].uses = fields.number();
  });
}

uint64_t WordNet::fingerprint(const Path& folder) {
  uint64_t hash = 0;
  for (const std::string_view part : kPartNames) hash ^= hashFile(folder / ("data." + std::string(part)));
  return hash;
}

std::optional<WordNet::Part> WordNet::partOf(Tag tag) {
  if (isNoun(tag)) return kNoun;
  if (tag == Tag::Verb) return kVerb;
  if (tag == Tag::Adj) return kAdjective;
  return tag == Tag::Adv ? std::optional(kAdverb) : std::nullopt;
}

std::span<const WordNet::Sense> WordNet::senses(std::string_view word, Part part) const {
  const auto found = senses_[part].find(word);
  return found == senses_[part].end() ? std::span<const Sense>() : found->second;
}

bool WordNet::knows(std::string_view word) const {
  return std::ranges::any_of(senses_, [word](const auto& words) { return words.contains(word); });
}

}  // namespace kenning
