#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "corpus/corpus.h"

namespace kenning {

/// Reads word2vec text or binary, GloVe or fastText .vec, compressed or not, and calls `visit` for each row
/// until it returns false. A key may hold spaces. A malformed row is an error that names it; a row whose key
/// is blank or not UTF-8 is counted in `skipped`.
void readVectorFile(const Path& path, SkipCounts& skipped,
                    const std::function<bool(std::string_view key, std::span<const float> vector)>& visit);

}  // namespace kenning
