#include "analyzer/train_analyzer.h"

#include <fmt/format.h>

#include <ranges>

#include "analyzer/form_statistics.h"
#include "analyzer/fragments.h"
#include "analyzer/lemma_rules.h"
#include "analyzer/network_training.h"
#include "analyzer/text_rules.h"
#include "io/parallel.h"
#include "io/progress.h"
#include "kenning/error.h"

namespace kenning {
namespace {

constexpr size_t kCommonWords = 1000;
constexpr size_t kMaxTags = 96;
constexpr size_t kMaxLabels = 64;

/// The treebank's tags and relations, numbered, and its sentences in those numbers.
struct Treebank {
  std::vector<Tokens> sentences;
  std::vector<std::string> tags;  // "NOUN\tNNS"
  std::vector<std::string> labels;
  std::vector<std::string> commonWords;
  StringMap<std::string> casedLemmas;
};

/// The commonest names, after one name of each group, so that a rare name always has a stand-in.
std::vector<std::string> inventory(const StringMap<int>& counts, size_t most, char groupEnd) {
  std::vector<std::string> names = commonest(counts, SIZE_MAX);
  StringSet groups;
  std::vector<std::string> leaders;
  std::vector<std::string> others;
  for (std::string& name : names) {
    (groups.insert(name.substr(0, name.find(groupEnd))).second ? leaders : others).push_back(std::move(name));
  }
  leaders.append_range(others);
  leaders.resize(std::min(most, leaders.size()));
  return leaders;
}

uint8_t numberIn(const std::vector<std::string>& names, const std::string& name, char groupEnd) {
  auto found = std::ranges::find(names, name);
  const auto groupOf = [groupEnd](const std::string& text) { return text.substr(0, text.find(groupEnd)); };
  if (found == names.end()) found = std::ranges::find(names, groupOf(name), groupOf);
  return found == names.end() ? 0 : static_cast<uint8_t>(found - names.begin());
}

Treebank numberTreebank(const std::vector<ConlluSentence>& sentences, const Folding& folding) {
  Treebank treebank;
  StringMap<int> tags;
  StringMap<int> labels{{"root", 1}};
  StringMap<int> forms;
  StringMap<StringMap<int>> spellings;
  for (const ConlluSentence& sentence : sentences) {
    const Tokens& tokens = treebank.sentences.emplace_back(tokensOf(sentence, folding));
    for (size_t i = 0; i < tokens.size(); ++i) {
      ++tags[sentence[i].tag + "\t" + sentence[i].fineTag];
      ++labels[sentence[i].label];
      ++forms[tokens[i].form];
      if (tokens[i].tag != Tag::Propn && tokens[i].isWord()) ++spellings[tokens[i].lemma][sentence[i].lemma];
    }
  }
  treebank.tags = inventory(tags, kMaxTags, '\t');
  treebank.labels = inventory(labels, kMaxLabels, ':');
  treebank.commonWords = commonest(forms, kCommonWords, 2);
  for (const auto& [lemma, written] : spellings) {
    const std::string usual = commonest(written, 1)[0];
    if (usual != asciiLower(usual)) treebank.casedLemmas[lemma] = usual;
  }
  for (size_t s = 0; s < sentences.size(); ++s) {
    for (size_t i = 0; i < sentences[s].size(); ++i) {
      const ConlluWord& word = sentences[s][i];
      treebank.sentences[s][i].fineTag = numberIn(treebank.tags, word.tag + "\t" + word.fineTag, '\t');
      treebank.sentences[s][i].label = numberIn(treebank.labels, word.label, ':');
    }
  }
  return treebank;
}

void writeParser(const Treebank& treebank, const NetworkWeights& weights, ContainerWriter& out) {
  out.begin(Analyzer::kSection);
  weights.write(out);
  out.strings(treebank.commonWords);
  std::vector<Tag> tags;
  std::vector<std::string_view> fineTags;
  for (const std::string& name : treebank.tags) {
    tags.push_back(tagNamed(split(name, "\t")[0]));
    fineTags.push_back(split(name, "\t")[1]);
  }
  out.array(tags);
  out.strings(fineTags);
  out.strings(treebank.labels);
  out.strings(std::views::keys(treebank.casedLemmas));
  out.strings(std::views::values(treebank.casedLemmas));
}

ContainerWriter copyOf(const Container& file) {
  ContainerWriter out;
  for (const auto& section : file.sections()) out.copy(section);
  return out;
}

/// Trains one network and returns the whole analyzer.
std::string assemble(const Container& rules, const Treebank& treebank, const FormStatistics& forms,
                     const WordNet* wordNet, NetworkTraining training, Random& random) {
  ContainerWriter tables;
  forms.write(tables);
  tables.begin("words");
  tables.strings(treebank.commonWords);
  const OwnedContainer file(tables.finish());
  const Lexicon lexicon(*file);
  SectionReader words = file->open("words");

  training.shape.rows = static_cast<uint32_t>(Features::kFirstWordRow + treebank.commonWords.size());
  training.shape.tags = static_cast<uint32_t>(treebank.tags.size());
  training.shape.labels = static_cast<uint32_t>(treebank.labels.size());
  training.treebank = treebank.sentences;
  training.rootLabel = numberIn(treebank.labels, "root", ':');
  NetworkWeights weights(training.shape);
  weights.randomize(random);
  weights.embeddings.middleCols(Features::kFirstCodeRow, forms.codeVectors().cols()) =
      forms.codeVectors().topRows(training.shape.embedding);
  trainNetwork(training, lexicon, StringTable(words), weights, random);

  ContainerWriter out = copyOf(rules);
  forms.write(out);
  writeLemmaRules(treebank.sentences, training.parsed, lexicon, wordNet, out);
  writeParser(treebank, weights, out);
  return out.finish();
}

void parseAll(std::vector<Tokens>& sentences, const Analyzer& analyzer) {
  Progress progress("parsing the sample");
  std::atomic<size_t> done = 0;
  forEachRun(sentences.size(), 512, [&](size_t begin, size_t end) {
    Analyzer::Workspace workspace;
    for (size_t i = begin; i < end; ++i) analyzer.parse(sentences[i], workspace);
    progress.update(static_cast<double>(done += end - begin) / static_cast<double>(sentences.size()));
  });
}

}  // namespace

std::string trainAnalyzer(const AnalyzerTraining& settings) {
  Random random(settings.seed);
  const std::vector<ConlluSentence> sentences = readTreebank(settings.treebank);
  const auto wordNet = settings.wordNet ? std::make_unique<WordNet>(*settings.wordNet) : nullptr;
  ContainerWriter out;
  writeFolding(out);
  const OwnedContainer foldingFile(out.finish());
  const Folding folding(*foldingFile);
  out = copyOf(*foldingFile);
  writeTokenRules(sentences, folding, out);
  const OwnedContainer rules(out.finish());
  const Treebank treebank = numberTreebank(sentences, folding);
  FormStatistics forms(treebank.sentences, settings.texts, *rules, settings.forms, random);

  NetworkTraining student{.name = "training the parser",
                          .shape = {.embedding = settings.hidden < 48 ? settings.hidden : 64,
                                    .hidden = settings.hidden,
                                    .pair = 2 * settings.hidden},
                          .epochs = settings.epochs};
  if (!forms.sample.empty()) {
    const NetworkTraining teacher{
        .name = "training the large parser",
        .shape = {.embedding = 96, .hidden = std::max(128U, settings.hidden), .pair = 160},
        .epochs = settings.epochs,
        .dropout = 0.3F,
        .fragmentTries = 0,
        .hiddenCase = 0.05F};
    const OwnedContainer teacherFile(assemble(*rules, treebank, forms, nullptr, teacher, random));
    parseAll(forms.sample, Analyzer(*teacherFile));
    forms.classifyByTags(forms.sample, std::ssize(treebank.tags), random);
    student.parsed = forms.sample;
    student.dropout = 0.08F;
  }
  return assemble(*rules, treebank, forms, wordNet.get(), student, random);
}

}  // namespace kenning
