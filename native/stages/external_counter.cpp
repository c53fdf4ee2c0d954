#include "stages/external_counter.h"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <queue>
#include <utility>

namespace kenning {
namespace {

constexpr size_t kFilesAtOnce = 24;
constexpr size_t kRecordsAtOnce = 16384;

struct Record {
  uint64_t key;
  uint64_t count;
};

class SpillReader {
 public:
  explicit SpillReader(const Path& path) : path_(path), file_(path, std::ios::binary) {
    if (!file_) failOnFile("open", path);
  }

  /// Null at the end.
  const Record* next() {
    if (at_ == records_.size()) {
      records_.resize(kRecordsAtOnce);
      file_.read(reinterpret_cast<char*>(records_.data()), kRecordsAtOnce * sizeof(Record));
      if (file_.bad()) failOnFile("read", path_);
      records_.resize(static_cast<size_t>(file_.gcount()) / sizeof(Record));
      at_ = 0;
    }
    return records_.empty() ? nullptr : &records_[at_++];
  }

 private:
  Path path_;
  std::ifstream file_;
  std::vector<Record> records_;
  size_t at_ = 0;
};

}  // namespace

ExternalCounter::ExternalCounter(Path folder, size_t bufferKeys)
    : folder_(std::move(folder)), bufferKeys_(bufferKeys) {
  std::filesystem::remove_all(folder_);
  std::filesystem::create_directories(folder_);
  buffer_.reserve(bufferKeys);
}

ExternalCounter::~ExternalCounter() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

void ExternalCounter::add(std::span<const uint64_t> keys) {
  while (!keys.empty()) {
    if (buffer_.size() == bufferKeys_) spill(&ExternalCounter::drainBuffer);
    const auto part = keys.first(std::min(keys.size(), bufferKeys_ - buffer_.size()));
    buffer_.append_range(part);
    keys = keys.subspan(part.size());
  }
}

void ExternalCounter::drainBuffer(const Visit& visit) {
  hwy::VQSort(buffer_.data(), buffer_.size(), hwy::SortAscending());
  for (size_t begin = 0, end = 0; begin < buffer_.size(); begin = end) {
    while (end < buffer_.size() && buffer_[end] == buffer_[begin]) ++end;
    visit(buffer_[begin], end - begin);
  }
  buffer_.clear();
}

void ExternalCounter::spill(void (ExternalCounter::*source)(const Visit&)) {
  const Path path = spillPath(spills_);
  std::ofstream file(path, std::ios::binary);
  std::vector<Record> records;
  const auto flush = [&] {
    if (!file.write(reinterpret_cast<const char*>(records.data()),
                    std::ssize(records) * std::streamsize{sizeof(Record)})
             .flush())
      failOnFile("write", path);
    records.clear();
  };
  (this->*source)([&](uint64_t key, uint64_t count) {
    records.push_back({key, count});
    if (records.size() == kRecordsAtOnce) flush();
  });
  flush();
  ++spills_;
}

void ExternalCounter::mergeOldest(const Visit& visit) {
  const size_t end = std::min(spills_, merged_ + kFilesAtOnce);
  std::vector<SpillReader> readers;
  for (size_t number = merged_; number < end; ++number) readers.emplace_back(spillPath(number));
  using Head = std::tuple<uint64_t, uint64_t, size_t>;
  std::priority_queue<Head, std::vector<Head>, std::greater<>> heads;
  const auto advance = [&](size_t reader) {
    if (const Record* record = readers[reader].next()) heads.emplace(record->key, record->count, reader);
  };
  for (size_t reader = 0; reader < readers.size(); ++reader) advance(reader);
  for (uint64_t total = 0; !heads.empty();) {
    const auto [key, count, reader] = heads.top();
    heads.pop();
    advance(reader);
    total += count;
    if (heads.empty() || std::get<0>(heads.top()) != key) visit(key, std::exchange(total, 0));
  }
  for (; merged_ < end; ++merged_) std::filesystem::remove(spillPath(merged_));
}

void ExternalCounter::finish(const Visit& visit) {
  if (spills_ == 0) {
    drainBuffer(visit);
    return;
  }
  spill(&ExternalCounter::drainBuffer);
  buffer_.shrink_to_fit();
  while (spills_ - merged_ > kFilesAtOnce) spill(&ExternalCounter::mergeOldest);
  mergeOldest(visit);
}

}  // namespace kenning
