#include "corpus/corpus.h"

#include <fmt/format.h>

#include <ranges>

#include "corpus/wiki_dump.h"
#include "corpus/wikitext.h"
#include "io/markup.h"
#include "io/strings.h"
#include "io/table.h"
#include "kenning/error.h"

namespace kenning {
namespace {

constexpr size_t kBatchBytes = size_t{128} << 10U;
constexpr size_t kFormatSampleBytes = 16384;
constexpr size_t kLongestOpening = 16;

/// In a corpus of fewer files, each paragraph is a text of its own.
constexpr size_t kLeastFilesAsTexts = 20;

bool hasRecords(TextFormat format) {
  return format == TextFormat::Json || format == TextFormat::Table || format == TextFormat::WikiDump;
}

bool looksLikeConllu(std::string_view text) {
  while ((text = trim(text)).starts_with('#')) text.remove_prefix(firstLineOf(text).size());
  return text.starts_with('1') && std::ranges::count(firstLineOf(text), '\t') == 9;
}

TextFormat formatOf(Input& input, std::string_view field) {
  const std::string extension = contentExtension(input.name());
  const std::string_view start = trim(input.peek(kFormatSampleBytes).substr(0, kFormatSampleBytes));
  const std::string opening = asciiLower(start.substr(0, kLongestOpening));
  if (isMarkdownExtension(extension)) return TextFormat::Markdown;
  if (isHtmlExtension(extension) || opening.starts_with("<!doctype html") || opening.starts_with("<html"))
    return TextFormat::Html;
  if (extension == ".csv" || extension == ".tsv") return TextFormat::Table;
  if (extension == ".conllu" || looksLikeConllu(start)) return TextFormat::Conllu;
  if (start.starts_with("<mediawiki") || start.starts_with("<?xml")) return TextFormat::WikiDump;
  if (start.starts_with("<doc ")) return TextFormat::Extracted;
  if (isJson(input)) return TextFormat::Json;
  return isTable(input, field) ? TextFormat::Table : TextFormat::Plain;
}

/// Whether `line` goes on from `previous` in text that was wrapped at a fixed width.
bool continuesWrapped(std::string_view previous, std::string_view line) {
  const bool fullWidth = previous.size() >= 50 && previous.size() <= 100;
  return fullWidth && previous.find_last_of(".!?") != previous.size() - 1 && line[0] >= 'a' && line[0] <= 'z';
}

}  // namespace

void reportSkipped(const SkipCounts& skipped) {
  for (const auto& [what, count] : skipped) fmt::print(stderr, "skipped {}: {}\n", what, count);
}

void writeSkipped(const SkipCounts& skipped, ContainerWriter& out) {
  out.strings(std::views::keys(skipped));
  for (const uint64_t count : std::views::values(skipped)) out.value(count);
}

SkipCounts readSkipped(SectionReader& section) {
  SkipCounts skipped;
  for (const std::string_view what : section.strings())
    skipped[std::string(what)] = section.value<uint64_t>();
  return skipped;
}

/// One open file.
class Corpus::Source {
 public:
  Source(const Path& path, std::string field) : input(path), field_(std::move(field)) {}

  void start() {
    input.requireText();
    format_ = formatOf(input, field_);
    if (format_ == TextFormat::WikiDump) dump_ = std::make_unique<WikiDump>(input);
    if (format_ == TextFormat::Table) column_ = std::make_unique<ColumnReader>(input, field_);
    if (format_ == TextFormat::Json) json_.emplace(input).requireField(field_);
  }

  CorpusBatch read() {
    CorpusBatch batch{.format = format_, .records = {}, .parsed = {}};
    for (size_t bytes = 0; bytes < kBatchBytes;) {
      if (format_ == TextFormat::Conllu) {
        auto sentence = readConlluSentence(input);
        if (!sentence) break;
        bytes += sizeof(ConlluWord) * batch.parsed.emplace_back(std::move(*sentence)).size() / 8;
      } else {
        auto record = nextRecord();
        if (!record) break;
        bytes += batch.records.emplace_back(std::move(*record)).size() + 1;
      }
    }
    if (dump_) batch.hiddenSpaces = dump_->hiddenSpaces();
    return batch;
  }

  [[nodiscard]] uint64_t otherPages() const { return dump_ ? dump_->otherPages() : 0; }

  Input input;

 private:
  /// Markdown is cut only at an empty line outside a code fence, or at the line limit.
  std::optional<std::string> nextMarkdown() {
    std::string text;
    bool fenced = false;
    while (const auto line = input.linePiece()) {
      if (trim(*line).starts_with("```") || trim(*line).starts_with("~~~")) fenced = !fenced;
      text.append(*line).push_back('\n');
      if (text.size() > (line->empty() && !fenced ? kBatchBytes : 16 * kBatchBytes)) break;
    }
    return text.empty() ? std::nullopt : std::optional(text);
  }

  std::optional<std::string> nextRecord() {
    if (dump_) return dump_->nextArticle();
    if (format_ == TextFormat::Markdown) return nextMarkdown();
    if (column_) return column_->next();
    if (format_ == TextFormat::Html)
      return input.peek(1).empty() ? std::nullopt : std::optional(input.rest());
    const auto line = json_ ? json_->next() : input.linePiece();
    return line ? std::optional(std::string(*line)) : std::nullopt;
  }

  std::string field_;
  TextFormat format_ = TextFormat::Plain;
  std::unique_ptr<WikiDump> dump_;
  std::unique_ptr<ColumnReader> column_;
  std::optional<JsonRecords> json_;
};

Corpus::Corpus(const std::vector<Path>& paths, std::string field) : field_(std::move(field)) {
  for (const Path& path : paths) {
    if (path != "-" && !std::filesystem::exists(path))
      throw Error(errors::kBadInput, path.string() + " does not exist");
    if (path != "-" && std::filesystem::is_directory(path)) {
      for (Path& found : filesUnder(path, skipped_)) files_.push_back({std::move(found), false});
    } else {
      files_.push_back({path, true});
    }
  }
  for (const File& file : files_) {
    if (std::filesystem::is_regular_file(file.path)) totalBytes_ += std::filesystem::file_size(file.path);
  }
}

Corpus::~Corpus() = default;

std::vector<Path> filesUnder(const Path& folder, SkipCounts& skipped) {
  std::vector<Path> found;
  for (std::filesystem::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
    const std::string name = entry->path().filename().string();
    // A model and its work folder may sit beside the corpus, and must not become part of it.
    if (name.starts_with('.') || name == "node_modules" || name.contains(".kenning")) {
      entry.disable_recursion_pending();
    } else if (entry->is_regular_file()) {
      found.push_back(entry->path());
    } else if (entry->is_symlink()) {
      ++skipped["links that are broken or lead to folders"];
    }
  }
  std::ranges::sort(found);
  return found;
}

void Corpus::openNextFile() {
  const File& file = files_[nextFile_++];
  source_ = std::make_unique<Source>(file.path, field_);
  auto other = source_->input.startText();
  const std::string_view start = trim(source_->input.peek(kFormatSampleBytes).substr(0, kFormatSampleBytes));
  if (!other && start.starts_with("<?xml") && !start.contains("<mediawiki") &&
      !isHtmlExtension(contentExtension(file.path)))
    other = "XML files that are not wiki dumps";
  if (!file.named && other) {
    skip(*other);
    source_.reset();
  } else {
    source_->start();
  }
}

std::optional<CorpusBatch> Corpus::next() {
  while (source_ || nextFile_ < files_.size()) {
    if (!source_) {
      openNextFile();
      continue;
    }
    CorpusBatch batch = source_->read();
    batch.isOneText = files_.size() >= kLeastFilesAsTexts && !hasRecords(batch.format);
    fractionRead_ = totalBytes_ == 0
                        ? 0
                        : static_cast<double>(finishedBytes_ + source_->input.storedBytesRead()) /
                              static_cast<double>(totalBytes_);
    if (!batch.records.empty() || !batch.parsed.empty()) return batch;
    finishedBytes_ += source_->input.storedBytesRead();
    skip("redirects and pages that are not articles", source_->otherPages());
    source_.reset();
  }
  return std::nullopt;
}

Prose Corpus::clean(const CorpusBatch& batch) {
  Prose prose;
  std::string_view previous;
  for (const std::string& record : batch.records) {
    const std::string_view text = trim(record);
    const std::string_view before = std::exchange(previous, text);
    if (text.empty()) continue;
    const size_t first = prose.size();
    if (!isUtf8(text)) {
      skip("records that are not UTF-8");
      previous = {};
    } else if (batch.format == TextFormat::WikiDump) {
      addWikitext(text, prose, batch.hiddenSpaces);
    } else if (batch.format == TextFormat::Markdown || batch.format == TextFormat::Html) {
      Page page = batch.format == TextFormat::Html ? readHtml(record) : readMarkdown(record);
      if (page.isCutShort) skip("ends of pages, from where they nest over 2048 deep");
      addPage(std::move(page), prose);
    } else if (batch.format == TextFormat::Json) {
      const JsonText found = textInJsonRecord(text, field_);
      if (!found.problem.empty()) skip(found.problem);
      for (const std::string_view line : linesOf(found.text)) addFieldLine(line, prose);
    } else if (batch.format == TextFormat::Extracted) {
      if (!text.starts_with("<doc ")) addExtractedLine(text, prose);
    } else if (batch.format == TextFormat::Plain && continuesWrapped(before, text)) {
      prose.back().text.append(" ").append(text);
    } else {
      prose.push_back({std::string(text), {}});
    }
    for (size_t at = first; at < prose.size(); ++at)
      prose[at].continuesText = batch.isOneText ? at > 0 : at > first && hasRecords(batch.format);
  }
  return prose;
}

void Corpus::skip(const std::string& what, uint64_t count) {
  const std::scoped_lock lock(skippedMutex_);
  if (count > 0) skipped_[what] += count;
}

SkipCounts Corpus::skipped() {
  const std::scoped_lock lock(skippedMutex_);
  return skipped_;
}

std::optional<uint64_t> Corpus::fingerprint() const {
  uint64_t hash = hashBytes(field_);
  for (const File& file : files_) {
    if (file.path == "-" || !std::filesystem::is_regular_file(file.path)) return std::nullopt;
    hash = hashBytes(fmt::format("{} {}", hashFile(file.path), contentExtension(file.path)), hash);
  }
  return hash;
}

}  // namespace kenning
