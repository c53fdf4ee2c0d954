#include "cli/query_options.h"

#include "cli/commands.h"
#include "io/model_file.h"

namespace kenning {

ModelOption::ModelOption(CLI::App& command) {
  command.add_option("-m,--model", name_, "A model file, en, en-mini or en-full")->capture_default_str();
}

Path ModelOption::file() const { return modelPath(name_); }
Model ModelOption::load() const { return loadModel(file()); }

QueryOptions::QueryOptions(CLI::App& command) {
  command.add_option("-m,--model", model,
                     "A model file, en, en-mini or en-full (default: a bundled one that has the method)");
  command.add_option("--method", options.method,
                     "auto (default), tim, add, multiply, observed, apt-union, apt-intersection, window-add "
                     "or window-multiply");
  command.add_option("--type", options.type,
                     "A phrase type, such as verb-object, in place of the analyzer's");
  command.add_option("--neighbors", options.neighbors,
                     "Sparse methods: neighbours for inference; 0 turns it off");
  command.add_option("--retrieval", options.retrieval,
                     "Sparse methods: top (default), density, wordnet, dense or offset");
  command.add_option("--alpha", options.alpha,
                     "Sparse methods: a word's own weight (default: the number of neighbours)");
  command.add_option("--merge", options.merge, "Intersections: add, min or product");
  command.add_flag("--json", json, "Print JSON");
}

Path QueryOptions::modelFile() const {
  const bool needsSparse = options.method.starts_with("apt-") || options.method.starts_with("window-");
  return modelPath(model.value_or(needsSparse ? "en-full" : "en"));
}

Model QueryOptions::load() const { return loadModel(modelFile()); }

}  // namespace kenning
