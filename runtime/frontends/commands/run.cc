#include "runtime/frontends/commands/run.h"

#include <unistd.h>

#include "runtime/base/error.h"
#include "runtime/base/files.h"
#include "runtime/compiler/cache/cached_build.h"

namespace belay::compiler {

void RunProgram(const Command& build_arguments, const Command& program_arguments) {
  const Options options = ParseOptions(build_arguments);
  if (options.goal != Goal::kProgram || !options.output.empty())
    throw Error("this command builds a program and runs it; use belay-cc for other outputs");
  Command command;
  if (options.inputs.size() == 1 && options.inputs[0].kind == Input::Kind::kLinkerFile &&
      fs::is_regular_file(options.inputs[0].text)) {
    const std::string& file = options.inputs[0].text;
    if (access(file.c_str(), X_OK) != 0)
      throw Error("{} is neither a source (.asc, .cpp, .c) nor a program that can be run", file);
    command.push_back(file);
  } else {
    command.push_back(BuildThroughCache(build_arguments));
  }
  Append(command, program_arguments);
  Exec(command);
}

}  // namespace belay::compiler
