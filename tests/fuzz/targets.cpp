// libFuzzer targets for each parser that Kenning has. KENNING_FUZZ names the one to run.
#include <sys/mman.h>
#include <unistd.h>

#include <cmath>
#include <cstring>
#include <map>

#include "corpus/npy_file.h"
#include "corpus/record_files.h"
#include "corpus/vector_file.h"
#include "corpus/wikitext.h"
#include "engine.h"
#include "eval/evaluate.h"
#include "kenning/text_index.h"
#include "stages/spelling_variants.h"
#include "stages/word_flags.h"
#include "support/temporary_folder.h"

namespace kenning {
namespace {

constexpr std::string_view kSentence = "The smal dog won't turn on a big hous, e.g. 5kg. Zq\u00E9!";

constexpr size_t kVersionAt = 8;

std::string fixture(const char* name, const char* format = "format-1") {
  return readFile(Path(KENNING_SOURCE) / "tests/fixtures" / format / name);
}

const Model& tinyModel() {
  static const Model model(fixture("tiny.kenning"));
  return model;
}

void requireScore(float score) {
  if (!(score >= -1 && score <= 1)) std::abort();
}

/// The input is a list of edits to a sound file: a section, a place and a byte. The checksum is then made
/// right, so that the edits reach the validator. Most of a model is weights, so half of the places are near a
/// field's start.
std::string edited(const OwnedContainer& file, std::string_view edits) {
  std::vector<std::string> payloads;
  for (const auto& section : file->sections()) payloads.emplace_back(section.payload);
  for (std::array<uint8_t, 5> edit{}; edits.size() >= edit.size(); edits.remove_prefix(edit.size())) {
    std::memcpy(edit.data(), edits.data(), edit.size());
    const Container::Section& section = file->sections()[edit[0] % payloads.size()];
    SectionReader fields(section.tag, section.payload);
    std::string_view field = fields.text();
    for (size_t skip = edit[1] % 48; skip > 0 && section.payload.end() - field.end() >= 8; --skip)
      field = fields.text();
    const size_t within =
        edit[3] < 128 ? edit[2] % 24 : (edit[2] + size_t{256} * edit[3]) % (field.size() + 8);
    std::string& payload = payloads[edit[0] % payloads.size()];
    payload[(static_cast<size_t>(field.data() - section.payload.data()) - 8 + within) % payload.size()] =
        static_cast<char>(edit[4]);
  }
  ContainerWriter out;
  for (size_t i = 0; i < payloads.size(); ++i) out.copy({file->sections()[i].tag, payloads[i]});
  return out.finish().replace(kVersionAt, 1, 1, static_cast<char>(file->version()));
}

void query(const Model& model, std::string_view text, size_t choice) {
  const std::vector<std::string> methods = model.info().methods;
  Options options;
  options.method = methods[choice % methods.size()];
  if (choice / 9 % 8 < kPhraseTypeCount) options.type = kPhraseShapes[choice / 9 % 8].name;
  const bool sparse = options.method.contains('-');
  if (sparse) options.retrieval = std::array{"top", "density", "wordnet", "dense", "offset"}[choice / 72 % 5];
  requireScore(model.similarity(text, "small house", options));
  for (const Neighbor& neighbor : model.neighbors(text, 1, options)) requireScore(neighbor.score);
  if (sparse || options.method == "auto") requireScore(model.explain(text, std::nullopt, 3, options).score);
  if (std::ranges::count(methods, "tim") == 0) return;
  const auto tokens = model.analyze(text, options);
  if (!std::ranges::all_of(tokens,
                           [&](const AnalyzedToken& token) { return token.head < std::ssize(tokens); }))
    std::abort();
}

void fuzzModel(std::string_view input) {
  static const OwnedContainer sound(fixture("tiny.kenning"));
  query(Model(edited(sound, input)), kSentence, hashBytes(input) % 360);
}

void fuzzEncoder(std::string_view input) {
  static const OwnedContainer sound(fixture("tiny.kenning", "format-2"));
  query(Model(edited(sound, input)), kSentence, hashBytes(input) % 2 == 0 ? 0 : hashBytes(input) % 360);
}

void fuzzIndex(std::string_view input) {
  // The model embeds the first two afresh, and reads the third one's words and vectors.
  static const std::array sound = {
      OwnedContainer(fixture("tiny.index")), OwnedContainer(fixture("records.index", "format-2")),
      OwnedContainer(TextIndex::load(tinyModel(), fixture("records.index", "format-2")).save())};
  TextIndex index = TextIndex::load(tinyModel(), edited(sound[input.size() % 3], input));
  index.remove({.text = "2", .isJson = true});
  index.add(Texts(&kSentence, 1));
  index.set({{"id", "dog"}, {"title", kSentence}});
  for (const Hit& hit : index.search("smal hous")) requireScore(hit.score);
  for (const Hit& hit : index.search("big", {.filter = {{"tags", "pet"}}})) requireScore(hit.score);
  for (const auto& group : index.duplicates({0.5F})) requireScore(group.back().score);
  if (TextIndex::load(tinyModel(), index.save()).list(0, kNoLimit).size() != index.size()) std::abort();
}

void fuzzClassifier(std::string_view input) {
  static const OwnedContainer sound(fixture("tiny.classifier", "format-2"));
  requireScore(Classifier::load(tinyModel(), edited(sound, input)).classify({&kSentence, 1})[0].confidence);
}

/// Each line is a text.
void fuzzJobs(std::string_view input) {
  const std::vector<std::string_view> texts = split(input, "\n");
  TextIndex index(tinyModel(), {.synonyms = {{"big dog", "hound"}}});
  index.add(texts);
  index.add(Texts(&input, 1));
  for (const Hit& hit : index.search(texts[0])) {
    if (!(hit.score >= 0 && (hit.ranges.empty() || hit.ranges.back().end <= hit.text.size()))) std::abort();
  }
  for (const auto& group : findDuplicates(tinyModel(), texts, {0.3F, input.size() % 4 == 0}))
    requireScore(group.back().score);
  for (const auto& match : matchLists(tinyModel(), texts, texts, {0, true}))
    requireScore(match ? match->score : 0);
  for (const Theme& theme : findThemes(tinyModel(), Texts(texts).first(std::min<size_t>(texts.size(), 12))))
    requireScore(theme.members[0].score);
  for (const Neighbor& phrase : findKeyPhrases(tinyModel(), texts[0])) requireScore(phrase.score);
}

/// The bundled model has the typos, phrasal verbs and rules that the tiny one lacks.
void fuzzAnalyzer(std::string_view input) {
  static const Model english(readFile(Path(KENNING_SOURCE) / "models/en.kenning"));
  requireScore(english.similarity(input, ""));
  query(tinyModel(), input, hashBytes(input) % 360);
}

void fuzzWikitext(std::string_view input) {
  Prose prose;
  addWikitext(input, prose);
  addExtractedLine(input, prose);
  for (const Paragraph& paragraph : prose) {
    if (!std::ranges::all_of(paragraph.anchors,
                             [&](auto anchor) { return anchor.end <= paragraph.text.size(); }))
      std::abort();
  }
}

Path asFile(std::string_view input) {
  static const int file = memfd_create("input", 0);
  if (ftruncate(file, 0) != 0 || pwrite(file, input.data(), input.size(), 0) != std::ssize(input))
    std::abort();
  return "/proc/self/fd/" + std::to_string(file);
}

void fuzzConllu(std::string_view input) {
  static const OwnedContainer file(fixture("tiny.kenning"));
  static const Folding folding(*file);
  for (const ConlluSentence& sentence : readTreebank(asFile(input))) tokensOf(sentence, folding);
}

void fuzzVectors(std::string_view input) {
  SkipCounts skipped;
  readVectorFile(asFile(input), skipped, [](std::string_view, std::span<const float> vector) {
    if (!std::ranges::all_of(vector, [](float value) { return std::isfinite(value); })) std::abort();
    return true;
  });
}

void fuzzNpy(std::string_view input) {
  const NpyFile file(asFile(input));
  if (file.rows() > 0 && !file.read(std::array{static_cast<uint32_t>(file.rows() - 1)}).allFinite())
    std::abort();
}

void fuzzCorpus(std::string_view input) {
  // Through a link, since the name of a file decides how it is read.
  static const testing::TemporaryFolder folder;
  const Path link =
      folder.path / std::array{"a", "a", "a.csv", "a.md", "a.txt", "a.html", "a.json"}[input.size() % 7];
  std::error_code exists;
  std::filesystem::create_symlink(asFile(input), link, exists);
  if (input.size() % 3 == 0) {
    readRecords({link}, {});
    return;
  }
  Corpus corpus({link}, input.size() % 4 == 0 ? "" : "text");
  while (const auto batch = corpus.next()) corpus.clean(*batch);
}

void fuzzTables(std::string_view input) {
  evaluate(readBenchmark(asFile(input)), [](uint32_t a, uint32_t b) { return a % 3 * 0.5 - b % 2; }, 0);
}

/// The parts of the input between form feeds are the database's files. A missing part is an empty file.
void fuzzWordNet(std::string_view input) {
  static const testing::TemporaryFolder folder;
  auto parts = split(input, "\f");
  parts.resize(10);
  for (size_t i = 0; const char* name : {"data.noun", "index.noun", "noun.exc", "cntlist.rev", "data.verb",
                                         "index.verb", "data.adj", "index.adj", "data.adv", "index.adv"})
    static_cast<void>(folder.file(name, parts[i++]));
  const WordNet wordNet(folder.path);
  spellingVariants(wordNet);
  flagsOf({.text = "color"}, true, &wordNet, {});
}

}  // namespace
}  // namespace kenning

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace kenning;
  static const std::map<std::string, void (*)(std::string_view)> targets = {
      {"model", fuzzModel},   {"encoder", fuzzEncoder},   {"npy", fuzzNpy},
      {"index", fuzzIndex},   {"analyzer", fuzzAnalyzer}, {"wikitext", fuzzWikitext},
      {"conllu", fuzzConllu}, {"vectors", fuzzVectors},   {"corpus", fuzzCorpus},
      {"tables", fuzzTables}, {"wordnet", fuzzWordNet},   {"classifier", fuzzClassifier},
      {"jobs", fuzzJobs}};
  static const char* const name = std::getenv("KENNING_FUZZ");
  try {
    targets.at(name != nullptr ? name : "analyzer")({reinterpret_cast<const char*>(data), size});
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a coded error is a right answer to bad input
  }
  return 0;
}
