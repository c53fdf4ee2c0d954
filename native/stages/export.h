#pragma once

#include "engine.h"
#include "io/files.h"

namespace kenning {

inline constexpr std::array<std::string_view, 4> kExportFormats = {"word2vec", "word2vec-binary", "projector",
                                                                   "apt"};

/// Writes the words and the phrases that have vectors. In word2vec files a space in a name becomes "_".
void exportVectors(const Engine& model, std::string_view format, const Path& path);

}  // namespace kenning
