#include "engine.h"
#include "search/duplicates.h"

namespace kenning {
namespace {

constexpr std::string_view kSection = "INDEX";

/// Texts joined in blocks, at 4 bytes each beyond their own.
class TextStore {
 public:
  [[nodiscard]] std::string_view operator[](size_t id) const {
    const Block& block = blocks_[id / kBlockTexts];
    const size_t at = id % kBlockTexts;
    return std::string_view(block.bytes).substr(0, block.ends[at]).substr(at == 0 ? 0 : block.ends[at - 1]);
  }

  void add(std::string_view text) {
    if (blocks_.empty() || blocks_.back().ends.size() == kBlockTexts) {
      if (!blocks_.empty()) blocks_.back().bytes.shrink_to_fit();
      blocks_.emplace_back();
    }
    Block& block = blocks_.back();
    block.ends.push_back(static_cast<uint32_t>(block.bytes.append(text).size()));
  }

  /// Leaves an empty text, so that a saved index keeps nothing of it.
  void erase(size_t id) {
    Block& block = blocks_[id / kBlockTexts];
    const auto length = static_cast<uint32_t>((*this)[id].size());
    block.bytes.erase(block.ends[id % kBlockTexts] - length, length);
    for (uint32_t& end : std::span(block.ends).subspan(id % kBlockTexts)) end -= length;
  }

  void truncate(size_t size) {
    blocks_.resize((size + kBlockTexts - 1) / kBlockTexts);
    if (blocks_.empty()) return;
    blocks_.back().ends.resize(size - (blocks_.size() - 1) * kBlockTexts);
    blocks_.back().bytes.resize(blocks_.back().ends.back());
  }

  [[nodiscard]] size_t textBytes() const {
    size_t bytes = 0;
    for (const Block& block : blocks_) bytes += block.bytes.size();
    return bytes;
  }

  void write(ContainerWriter& out) const {
    for (const Block& block : blocks_) {
      out.text(block.bytes);
      out.array(block.ends);
    }
  }

  void read(SectionReader& section, size_t count) {
    for (size_t done = 0; done < count; done += kBlockTexts) {
      const std::string_view bytes = section.text();
      const auto ends = section.array<uint32_t>(std::min(kBlockTexts, count - done));
      section.require(std::ranges::is_sorted(ends) && ends.back() == bytes.size(), "the texts do not add up");
      blocks_.push_back({std::string(bytes), {ends.begin(), ends.end()}});
    }
  }

 private:
  static constexpr size_t kBlockTexts = 1024;
  struct Block {
    std::string bytes;
    std::vector<uint32_t> ends;
  };

  std::vector<Block> blocks_;
};

}  // namespace

struct TextIndex::State {
  std::shared_ptr<const Engine> engine;
  Options options;
  Query query;
  VectorStore vectors;
  TextStore texts = {};
  size_t removed = 0;

  void countRemoved() {
    removed = 0;
    for (uint32_t id = 0; id < vectors.size(); ++id) removed += vectors.isRemoved(id) ? 1 : 0;
  }
};

TextIndex::TextIndex(const Model& model, const Options& options)
    : state_(std::make_unique<State>(State{model.engine_, options, model.engine_->resolveDense(options),
                                           VectorStore(widthFor(model.dimensions()))})) {}

TextIndex::TextIndex(TextIndex&& other) noexcept = default;
TextIndex& TextIndex::operator=(TextIndex&& other) noexcept = default;
TextIndex::~TextIndex() = default;

size_t TextIndex::size() const { return state_->vectors.size() - state_->removed; }

uint32_t TextIndex::add(std::span<const std::string_view> texts) {
  const auto first = static_cast<uint32_t>(state_->vectors.size());
  if (texts.size() > kMaxIndexTexts - first) {
    throw Error(errors::kLimitExceeded,
                "an index takes at most " + std::to_string(kMaxIndexTexts) + " texts, counting removed ones");
  }
  try {
    const Engine::Loan scratch(*state_->engine);
    for (const std::string_view text : texts) {
      state_->vectors.add(state_->engine->embed(text, state_->query, *scratch));
      state_->texts.add(text);
    }
  } catch (...) {
    truncate(first);
    throw;
  }
  return first;
}

void TextIndex::truncate(uint32_t index) {
  if (index > state_->vectors.size()) return;
  state_->vectors.truncate(index);
  state_->texts.truncate(index);
  state_->countRemoved();
}

bool TextIndex::remove(uint32_t index) {
  if (index >= state_->vectors.size() || state_->vectors.isRemoved(index)) return false;
  state_->vectors.remove(index);
  state_->texts.erase(index);
  ++state_->removed;
  return true;
}

std::vector<Match> TextIndex::search(std::string_view query, size_t limit, float minScore) const {
  const Engine::Loan scratch(*state_->engine);
  std::vector<Match> matches;
  for (const auto& [id, score] :
       state_->vectors.search(state_->engine->embed(query, state_->query, *scratch), limit, minScore)) {
    matches.push_back({std::string(state_->texts[id]), id, score});
  }
  return matches;
}

std::vector<std::vector<Match>> TextIndex::duplicates(float minScore) const {
  if (!(minScore > 0 && minScore <= 1))
    throw Error(errors::kInvalidArgument, "minScore for duplicates must be above 0 and at most 1");
  std::vector<std::vector<Match>> groups;
  for (const std::vector<uint32_t>& ids : findDuplicates(state_->vectors, minScore)) {
    std::vector<Match>& group = groups.emplace_back();
    for (const uint32_t id : ids)
      group.push_back({std::string(state_->texts[id]), id, state_->vectors.cosine(ids[0], id)});
  }
  return groups;
}

std::string TextIndex::save() const {
  ContainerWriter out;
  out.begin(kSection);
  out.value(state_->engine->fingerprint);
  out.text(state_->options.method);
  out.text(state_->options.type);
  out.number(state_->vectors.size());
  // Beside its vector, a text has its end, and a share of its block's lengths and padding.
  const size_t bytesPerText = widthFor(state_->engine->dense.dimensions) + sizeof(uint32_t) + 1;
  out.reserve(state_->texts.textBytes() + bytesPerText * state_->vectors.size() +
              sizeof(uint32_t) * state_->removed);
  state_->texts.write(out);
  state_->vectors.write(out);
  return out.finish();
}

TextIndex TextIndex::load(const Model& model, const std::string& bytes) {
  const Container file(bytes);
  SectionReader section = file.open(kSection);
  file.requireOnly({&kSection, 1});
  const Engine& engine = *model.engine_;
  const bool sameVectors = section.value<uint64_t>() == engine.fingerprint;
  Options options;
  options.method = section.text();
  options.type = section.text();
  if (!options.method.empty() && !engine.offers(options.method)) options.method.clear();
  if (!engine.analyzer.hasParser()) options.type.clear();
  TextIndex index(model, options);
  State& state = *index.state_;
  const size_t count = section.numberIn(0, kMaxIndexTexts);
  state.texts.read(section, count);
  const auto removed = section.array<uint32_t>();
  section.require(std::ranges::is_sorted(removed), "the removed texts are out of order");
  if (sameVectors) {
    state.vectors.read(section, count, removed);
  } else {
    const Engine::Loan scratch(engine);
    for (uint32_t id = 0; id < count; ++id) {
      state.vectors.add(engine.embed(state.texts[id], state.query, *scratch));
      if (std::ranges::binary_search(removed, id)) state.vectors.remove(id);
    }
  }
  index.state_->countRemoved();
  return index;
}

}  // namespace kenning
