#include "runtime/toolchain/commands/run.h"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "runtime/toolchain/cache.h"
#include "runtime/toolchain/driver.h"
#include "runtime/toolchain/error.h"
#include "runtime/toolchain/files.h"
#include "runtime/toolchain/installation.h"

namespace belay::toolchain {
namespace {

/// All that decides a program, but for the contents of its files.
Hash HashRequest(const Command& arguments) {
  const Installation& belay = Installation::Get();
  Hash hash;
  hash.Add(arguments)
      .Add(fs::current_path().string())
      .AddIdentity(belay.FindCompiler())
      .AddIdentity(belay.program_folder / "belay");
  for (const char* variable : {"CPATH", "CPLUS_INCLUDE_PATH", "C_INCLUDE_PATH"}) {
    const char* value = std::getenv(variable);
    hash.Add(value != nullptr ? value : "");
  }
  return hash;
}

fs::path EntryFor(Hash request, const std::set<std::string>& files) {
  for (const std::string& file : files) request.Add(file).Add(fs::is_regular_file(file) ? ReadFile(file) : "missing");
  return *CacheFolder() / (request.Hex() + ".program");
}

std::set<std::string> ReadList(const fs::path& list) {
  std::set<std::string> files;
  std::ifstream stream(list);
  for (std::string file; std::getline(stream, file, '\0');) files.insert(file);
  return files;
}

fs::path BuildThroughCache(Options options, const Command& arguments) {
  if (!CacheFolder()) throw Error("there is no folder to build in; set BELAY_CACHE to one that you can write");
  const Hash request = HashRequest(arguments);
  const fs::path list = *CacheFolder() / (request.Hex() + ".sources");
  // Libraries and objects are not tracked, so a program that has any is always linked anew.
  if (std::ranges::all_of(options.inputs, IsSource) && UseCacheEntry(list)) {
    if (fs::path program = EntryFor(request, ReadList(list)); UseCacheEntry(program)) return program;
  }

  const ScratchFolder scratch(*CacheFolder());
  const fs::file_time_type started = fs::last_write_time(scratch.path());
  options.output = scratch / "program";
  std::set<std::string> files = Build(options);
  for (const Input& input : options.inputs) {
    if (IsSource(input)) files.insert(input.text);
  }
  // A file saved during the build may differ from what was compiled; then no later run may find this program.
  const bool is_settled = std::ranges::none_of(
      files, [&](const std::string& file) { return fs::exists(file) && fs::last_write_time(file) > started; });
  fs::path program = EntryFor(is_settled ? request : Hash().Add(scratch.path().string()), files);
  fs::rename(options.output, program);
  std::string names;
  for (const std::string& file : files) names.append(file).push_back('\0');
  WriteFile(scratch / "list", names);
  fs::rename(scratch / "list", list);
  TrimCache();
  return program;
}

}  // namespace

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
    command.push_back(BuildThroughCache(options, build_arguments));
  }
  Append(command, program_arguments);
  Exec(command);
}

}  // namespace belay::toolchain
