// Text as people have it, streamed in batches. See docs/building.md for the formats.
#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "corpus/conllu.h"
#include "corpus/prose.h"

namespace kenning {

enum class TextFormat : uint8_t { Plain, Extracted, Json, Table, Markdown, Html, Conllu, WikiDump };

/// Records of one file that are cut apart but not yet cleaned, so that cleaning can run in parallel.
struct CorpusBatch {
  TextFormat format = TextFormat::Plain;
  std::vector<std::string> records;
  std::vector<ConlluSentence> parsed;
  std::vector<std::string> hiddenSpaces;  ///< A wiki's names for files and categories.
  bool isOneText = false;  ///< Its file is one of many, and so is taken for one message or page.
};

/// How many things were passed over, by what they were.
using SkipCounts = std::map<std::string, uint64_t>;

/// Prints the counts on standard error.
void reportSkipped(const SkipCounts& skipped);

void writeSkipped(const SkipCounts& skipped, ContainerWriter& out);
SkipCounts readSkipped(SectionReader& section);

/// In order, without hidden files, packages, and Kenning's own models and work folders.
std::vector<Path> filesUnder(const Path& folder, SkipCounts& skipped);

class Corpus {
 public:
  /// `paths` are files, folders or "-". `field` names the JSON field or table column that holds the text.
  Corpus(const std::vector<Path>& paths, std::string field);
  ~Corpus();

  std::optional<CorpusBatch> next();

  /// Any thread may call this.
  Prose clean(const CorpusBatch& batch);

  /// 0 if the size is unknown.
  [[nodiscard]] double fractionRead() const { return fractionRead_; }
  [[nodiscard]] SkipCounts skipped();

  /// Changes when the content does. Empty for a pipe, which can be read only once.
  [[nodiscard]] std::optional<uint64_t> fingerprint() const;

 private:
  class Source;

  struct File {
    Path path;
    bool named;  // False if it was found in a folder.
  };

  void openNextFile();
  void skip(const std::string& what, uint64_t count = 1);

  std::vector<File> files_;
  std::string field_;
  size_t nextFile_ = 0;
  std::unique_ptr<Source> source_;
  uint64_t totalBytes_ = 0;
  uint64_t finishedBytes_ = 0;
  std::atomic<double> fractionRead_ = 0;
  std::mutex skippedMutex_;
  SkipCounts skipped_;
};

}  // namespace kenning
