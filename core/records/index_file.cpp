// A saved index is its records, and a section that saves embedding them again. See docs/format.md.
#include "records/index_state.h"

namespace kenning {
namespace {

constexpr std::string_view kRecordsSection = "RECORDS";
constexpr std::string_view kPassagesSection = "passages";
constexpr std::string_view kTextsSection = "INDEX";  // Of format 1.

/// Raise this with any change that gives the same records other passages or other words.
constexpr uint64_t kPassageRevision = 1;

/// More vectors than this are left out, since WebAssembly's 4 GB could not hold them beside the index itself.
constexpr size_t kMostSavedVectorBytes = 1'000'000'000;

uint64_t keyOfPassages(const Engine& engine) { return engine.fingerprint + kPassageRevision; }

/// A method or a type that the model lacks gives way to the default.
Options readEmbedding(SectionReader& section, const Engine& engine) {
  Options options;
  options.method = section.text();
  options.type = section.text();
  if (!options.method.empty() && !engine.offers(options.method)) options.method.clear();
  if (!engine.analyzer.hasParser()) options.type.clear();
  return options;
}

IndexOptions readOptions(SectionReader& section, const Engine& engine) {
  IndexOptions options{.embedding = readEmbedding(section, engine)};
  for (const float weight : section.array<float>())
    options.fields.push_back({std::string(section.text()), weight});
  for (const uint32_t size : section.array<uint32_t>()) {
    for (auto& group = options.synonyms.emplace_back(); group.size() < size;)
      group.emplace_back(section.text());
  }
  return options;
}

void writeOptions(const IndexOptions& options, ContainerWriter& out) {
  out.text(options.embedding.method);
  out.text(options.embedding.type);
  std::vector<float> weights;
  for (const auto& field : options.fields) weights.push_back(field.weight);
  out.array(weights);
  for (const auto& field : options.fields) out.text(field.name);
  std::vector<uint32_t> sizes;
  for (const auto& group : options.synonyms) sizes.push_back(static_cast<uint32_t>(group.size()));
  out.array(sizes);
  for (const auto& group : options.synonyms) {
    for (const std::string& synonym : group) out.text(synonym);
  }
}

std::unique_ptr<IndexState> readTexts(SectionReader section, const Model& model) {
  section.text();  // The model's checksum.
  auto state =
      std::make_unique<IndexState>(model, IndexOptions{.embedding = readEmbedding(section, model.engine())});
  TextStore texts;
  texts.read(section, kMaxIndexTexts);
  const auto removed = section.array<uint32_t>();
  section.require(std::ranges::is_sorted(removed), "the removed texts are out of order");
  std::string bytes;
  for (uint32_t& index = state->nextIndex; index < texts.size(); ++index) {
    if (std::ranges::binary_search(removed, index)) continue;
    Record::encode({{kTextName, texts[index]}}, bytes);
    state->entries.push_back({index, state->store.add(bytes)});
    state->layOut(state->live++);
  }
  return state;
}

std::unique_ptr<IndexState> readRecords(SectionReader section, const Model& model) {
  auto state = std::make_unique<IndexState>(model, readOptions(section, model.engine()));
  state->store.read(section, kMaxIndexTexts);
  state->entries.reserve(state->store.size());
  state->rows.reserve(state->store.size());
  for (uint32_t& index = state->nextIndex;
       const uint32_t gap : section.array<uint32_t>(state->store.size())) {
    const Record record(state->store[state->live]);
    section.require(gap < kNone - index && record.isSound(), "a record is not whole");
    const auto id = record.id();
    section.require(!id || !state->indexOfId.contains(keyOf(*id)), "two records have one id");
    state->entries.push_back({index += gap, state->live});
    state->layOut(state->live++);
    ++index;
  }
  state->nextIndex = section.numberIn(state->nextIndex, kNone);
  return state;
}

}  // namespace

std::string saveIndex(const IndexState& state) {
  const size_t vectorBytes = state.passages.vectors.bytes();
  const bool withPassages = vectorBytes <= kMostSavedVectorBytes;
  ContainerWriter out;
  // The words of prose take fewer bytes than its text does.
  out.reserve(state.store.bytes() + 4 * sizeof(uint32_t) * state.rows.size() +
              (withPassages ? state.store.bytes() + vectorBytes : 0));
  out.begin(kRecordsSection);
  writeOptions(state.options, out);
  state.store.write(out);
  std::vector<uint32_t> gaps;  // Mostly zeros, which compress.
  for (uint32_t next = 0; const IndexState::Entry& entry : state.entries)
    gaps.push_back(entry.index - std::exchange(next, entry.index + 1));
  out.array(gaps);
  out.number(state.nextIndex);
  if (withPassages) {
    out.begin(kPassagesSection);
    out.value(keyOfPassages(state.model.engine()));
    state.passages.letters.write(out);
    state.passages.vectors.write(out);
  }
  return out.finish();
}

std::unique_ptr<IndexState> loadIndex(const Model& model, const std::string& bytes) {
  const Container file(bytes);
  const std::string_view tag = file.has(kTextsSection) ? kTextsSection : kRecordsSection;
  const SectionReader section = file.open(tag);
  file.requireOnly({&tag, 1});
  auto state = tag == kTextsSection ? readTexts(section, model) : readRecords(section, model);
  if (file.has(kPassagesSection)) {
    SectionReader passages = file.open(kPassagesSection);
    if (passages.value<uint64_t>() == keyOfPassages(model.engine())) {
      state->passages.letters.read(passages, state->rows.size());
      state->passages.vectors.read(passages, state->rows.size());
    }
  }
  state->embedNewRows({});
  return state;
}

}  // namespace kenning
