#include "runtime/compiler/driver/outputs.h"

#include <vector>

#include "runtime/base/error.h"
#include "runtime/base/files.h"

namespace belay::compiler {
namespace {

std::vector<fs::path> AllOutputs(const Options& options) {
  std::vector<fs::path> outputs;
  if (CombinesObjects(options.goal)) outputs.push_back(OutputOf(options, {}));
  for (const Input& source : options.inputs) {
    if (!IsSource(source)) continue;
    const fs::path output = OutputOf(options, source);
    if (!CombinesObjects(options.goal) && !output.empty()) outputs.push_back(output);
    if (options.goal == Goal::kObject && options.dependencies.wanted && options.dependencies.file.empty())
      outputs.push_back(fs::path(output).replace_extension(".d"));
  }
  if (options.dependencies.wanted && !options.dependencies.file.empty())
    outputs.emplace_back(options.dependencies.file);
  return outputs;
}

/// The result of an earlier -E may have a source's name, and starts with a line marker.
bool IsPreprocessed(const fs::path& file) { return ReadFile(file).starts_with("# 1 \""); }

}  // namespace

fs::path OutputOf(const Options& options, const Input& source) {
  switch (options.goal) {
    case Goal::kHelp:
    case Goal::kVersion:
    case Goal::kSyntaxCheck:
      return {};
    case Goal::kPreprocess:
    case Goal::kStaticLibrary:
      return options.output;
    case Goal::kObject:
      if (options.output.empty()) return fs::path(source.text).filename().replace_extension(".o");
      return options.output;
    case Goal::kProgram:
    case Goal::kSharedLibrary:
      return options.output.empty() ? "a.out" : options.output;
  }
  __builtin_unreachable();
}

void CheckOutputs(const Options& options, const std::set<std::string>& files_read) {
  std::set<std::string> inputs = files_read;
  for (const Input& input : options.inputs) {
    if (input.kind != Input::Kind::kLinkerOption) inputs.insert(input.text);
  }
  std::set<fs::path> written;
  for (const fs::path& output : AllOutputs(options)) {
    if (output.empty() || fs::is_other(output)) continue;
    if (!written.insert(fs::weakly_canonical(fs::absolute(output))).second)
      throw Error("{} would be written twice; compile each source by itself, to a file of its own", output.string());
    if (!fs::is_regular_file(output)) continue;
    for (const std::string& input : inputs) {
      std::error_code missing;
      if (fs::equivalent(input, output, missing))
        throw Error("{} is an input; name another file to write", output.string());
    }
    if (options.goal != Goal::kPreprocess || !IsPreprocessed(output)) RefuseToReplaceSource(output);
  }
}

}  // namespace belay::compiler
