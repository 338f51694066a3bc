#include "runtime/frontends/commands/run.h"

#include <unistd.h>

#include "runtime/base/error.h"
#include "runtime/base/files.h"
#include "runtime/compiler/cache/cached_build.h"
#include "runtime/compiler/driver/installation.h"
#include "runtime/frontends/commands/ranks.h"

namespace belay::frontends {
namespace {

using namespace compiler;

/// The program that is to be run as it is, or "" if the inputs are to be built.
std::string FindBuiltProgram(const Options& options) {
  if (options.inputs.size() != 1 || options.inputs[0].kind != Input::Kind::kLinkerFile) return "";
  const std::string& name = options.inputs[0].text;
  if (!fs::is_regular_file(name)) return FindProgram(name);
  if (access(name.c_str(), X_OK) != 0)
    throw Error("{} is neither a source (.asc, .cpp, .c) nor a program that can be run", name);
  return name;
}

}  // namespace

void RunProgram(const Supervisor& supervisor, Command build_arguments, const Command& program_arguments,
                uint32_t ranks) {
  const Options options = ParseOptions(build_arguments);
  if (options.goal != Goal::kProgram || !options.output.empty())
    throw Error("this command builds a program and runs it; use belay-cc for other outputs");
  if (supervisor.settings().checks()) build_arguments.emplace_back("--sanitizer");
  if (supervisor.settings().profiles()) build_arguments.emplace_back("--profile");
  if (!supervisor.settings().cover.empty()) build_arguments.emplace_back("--cover");
  const std::string built = FindBuiltProgram(options);
  Command command = {!built.empty() ? built : BuildThroughCache(build_arguments).string()};
  Append(command, program_arguments);
  supervisor.Run(AsRanks(command, ranks));
}

}  // namespace belay::frontends
