#include "runtime/compiler/cache/cached_build.h"

#include <sys/stat.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "runtime/base/error.h"
#include "runtime/base/files.h"
#include "runtime/compiler/driver/driver.h"
#include "runtime/compiler/driver/installation.h"

namespace belay::compiler {
namespace {

const fs::path& RequireCache() {
  if (!CacheFolder()) throw Error("there is no folder to build in; set BELAY_CACHE to one that you can write");
  return *CacheFolder();
}

Hash KeyOf(Hash request, const std::set<std::string>& files) {
  for (const std::string& file : files) request.Add(file).AddContents(file);
  return request.Add("result");
}

/// A rename or a restored date changes this time too.
std::pair<time_t, long> ChangeTimeOf(const fs::path& file) {
  struct stat status = {};
  stat(file.c_str(), &status);
  return {status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
}

std::set<std::string> ReadList(const fs::path& list) {
  std::set<std::string> files;
  std::ifstream stream(list);
  for (std::string file; std::getline(stream, file, '\0');) files.insert(file);
  return files;
}

bool MayBeRelativePath(std::string_view word) {
  for (const std::string_view option :
       {"-I", "-L", "-isystem", "-iquote", "-idirafter", "-include", "-imacros", "-Wp,"}) {
    if (word.starts_with(option) && word != option && word != "-include-pch") return word[option.size()] != '/';
  }
  return !word.starts_with('-') && !word.starts_with('/');
}

}  // namespace

Hash HashRequest(const Command& arguments) {
  const Installation& belay = Installation::Get();
  Hash hash;
  hash.Add(arguments)
      .Add(std::ranges::any_of(arguments, MayBeRelativePath) ? fs::current_path().string() : "")
      .AddIdentity(belay.FindCompiler())
      .AddIdentity(belay.program_folder / "belay-cc");
  for (const char* variable : {"CPATH", "CPLUS_INCLUDE_PATH", "C_INCLUDE_PATH"}) {
    const char* value = std::getenv(variable);
    if (value != nullptr) hash.Add(variable).Add(value).Add(fs::current_path().string());
  }
  return hash;
}

CachedFile BuildThroughCache(const Hash& request, const Builder& build, bool may_reuse) {
  const fs::path& cache = RequireCache();
  if (const std::optional<fs::path> list = may_reuse ? FindInCache(request) : std::nullopt) {
    std::set<std::string> sources = ReadList(*list);
    if (const std::optional<fs::path> result = FindInCache(KeyOf(request, sources)))
      return {*result, std::move(sources)};
  }

  const ScratchFolder scratch(cache);
  const auto started = ChangeTimeOf(scratch.path());
  CachedFile built = {.sources = build(scratch / "output")};
  const Hash key = KeyOf(request, built.sources);
  // A file saved during the build may differ from what was compiled; then no later run may find this result.
  const bool is_settled = std::ranges::none_of(built.sources, [&](const std::string& file) {
    return fs::path(file).parent_path() / "" != cache / "" && ChangeTimeOf(file) > started;
  });
  built.path = KeepInCache(is_settled ? key : Hash().Add(scratch.path().string()), scratch / "output", ".program");
  std::string names;
  for (const std::string& file : built.sources) names.append(file).push_back('\0');
  WriteFile(scratch / "sources", names);
  KeepInCache(request, scratch / "sources", ".sources");
  return built;
}

fs::path BuildThroughCache(const Command& arguments, const std::function<void()>& announce) {
  Options options = ParseOptions(arguments);
  const auto build = [&](const fs::path& output) {
    if (announce) announce();
    options.output = output;
    std::set<std::string> files = Build(options);
    for (const Input& input : options.inputs) {
      if (IsSource(input)) files.insert(input.text);
    }
    return files;
  };
  // Libraries and objects are not tracked, so a program that has any is always linked anew.
  return BuildThroughCache(HashRequest(arguments), build, std::ranges::all_of(options.inputs, IsSource)).path;
}

fs::path StoreInCache(std::string_view contents, std::string_view extension) {
  const fs::path& cache = RequireCache();
  const Hash key = Hash().Add(contents).Add(extension);
  if (const std::optional<fs::path> known = FindInCache(key)) return *known;
  const ScratchFolder scratch(cache);
  WriteFile(scratch / "contents", contents);
  return KeepInCache(key, scratch / "contents", extension);
}

}  // namespace belay::compiler
