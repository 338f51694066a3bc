#include "runtime/operators/host_compile.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <utility>

#include "runtime/base/error.h"
#include "runtime/base/files.h"
#include "runtime/compiler/driver/installation.h"

namespace belay::operators {
namespace {

using namespace compiler;

/// The files that a rule for make depends on.
std::set<std::string> ParseDependencies(const std::string& rule) {
  std::set<std::string> files;
  std::string name;
  for (size_t at = rule.find(": ") + 2; at < rule.size(); ++at) {
    const bool is_escape = (rule[at] == '\\' && rule[at + 1] != '\n') || rule[at] == '$';
    if (is_escape || rule.find_first_of(" \\\n", at) != at) {
      name += rule[is_escape ? ++at : at];
    } else if (!name.empty()) {
      files.insert(std::exchange(name, {}));
    }
  }
  return files;
}

}  // namespace

Command Joined(Command first, const Command& second) {
  Append(first, second);
  return first;
}

Command HostOptions() {
  const Installation& belay = Installation::Get();
  Command command = {"-std=gnu++17", "-fPIC", "-g1", "-w"};
  for (const Layer& layer : belay.layers) {
    if (layer.name != "runtime" && layer.name != "tiling") continue;
    for (const fs::path& folder : layer.include_folders) Append(command, {"-isystem", folder});
  }
  return command;
}

// Host code is written for g++, so that gets a turn at what clang rejects. Only clang's errors are shown. g++
// must not make the statics of inline functions unique in the process, or every project would share them.
CachedFile CompileForHost(const Command& clang, const Command& options, const fs::path& source,
                          const std::function<void()>& announce) {
  return BuildThroughCache(HashClangRequest(Joined(Joined(clang, options), {source})), [&](const fs::path& output) {
    announce();
    const std::string rule = output.string() + ".d", errors = output.string() + ".errors";
    const Command rest = Joined(options, {"-c", source, "-MD", "-MF", rule, "-o", output});
    if (const int status = Run(Joined(clang, rest), {.errors = errors}); status != 0) {
      const std::string gcc = Installation::Get().FindTool("g++", "g++");
      if (gcc.empty() || Run(Joined({gcc, "-fno-gnu-unique"}, rest), {.errors = "/dev/null"}) != 0) {
        fmt::print(stderr, "{}", ReadFile(errors));
        throw ToolFailed{status};
      }
    }
    return FindDependencies(Joined(clang, options), ParseDependencies(ReadFile(rule)));
  });
}

CachedFile TryCompileForHost(const Command& clang, const fs::path& source, const std::function<void()>& announce) {
  return BuildThroughCache(HashClangRequest(Joined(clang, {source})), [&](const fs::path& output) {
    announce();
    const std::string rule = output.string() + ".d";
    if (Run(Joined(clang, {"-c", source, "-MD", "-MF", rule, "-o", output}), {.errors = "/dev/null"}) == 0)
      return FindDependencies(clang, ParseDependencies(ReadFile(rule)));
    WriteFile(output, "");
    return Dependencies{.paths = {source}, .files_read = {source}};
  });
}

void ForEachInParallel(size_t count, const std::function<void(size_t)>& work) {
  std::atomic<size_t> next = 0;
  const auto take_turns = [&] {
    for (size_t i = next++; i < count; i = next++) work(i);
  };
  std::vector<std::future<void>> workers(std::min<size_t>(std::max(std::thread::hardware_concurrency(), 1U), count));
  for (std::future<void>& worker : workers) worker = std::async(std::launch::async, take_turns);
  for (std::future<void>& worker : workers) worker.get();
}

}  // namespace belay::operators
