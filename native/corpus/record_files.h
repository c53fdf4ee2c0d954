// Files as the records of a search index.
#pragma once

#include "corpus/corpus.h"
#include "io/json_records.h"

namespace kenning {

struct RecordSettings {
  std::string idColumn;  ///< By default "id", or else a row's number.
  std::vector<std::string>
      fields;                     ///< Those that will be searched. A heading matches one in any letter case.
  std::string baseUrl;            ///< What each page's link starts with.
  std::string markdownExtension;  ///< What a Markdown page's link ends with.
};

struct FileRecords {
  std::vector<Json> records;  ///< Objects with an id, or strings from a list.
  bool hasPages = false;
  SkipCounts skipped;
};

/// A table or JSON gives a record for each row, and a page one for each section: `{ id, url, page, title,
/// body }`. Of a folder, only the Markdown and HTML are read.
FileRecords readRecords(const std::vector<Path>& inputs, const RecordSettings& settings);

}  // namespace kenning
