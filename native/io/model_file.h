// Models from files. Errors name the file.
#pragma once

#include "engine.h"
#include "io/files.h"

namespace kenning {

inline Model loadModel(const Path& path) {
  return namingFile(path, kMaxModelBytes, [](std::string bytes) { return Model(std::move(bytes)); });
}

inline std::unique_ptr<Engine> loadEngine(const Path& path) {
  return namingFile(path, kMaxModelBytes,
                    [](std::string bytes) { return std::make_unique<Engine>(std::move(bytes)); });
}

}  // namespace kenning
