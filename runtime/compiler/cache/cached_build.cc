#include "runtime/compiler/cache/cached_build.h"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "runtime/base/error.h"
#include "runtime/base/files.h"
#include "runtime/compiler/cache/dependency_list.h"
#include "runtime/compiler/driver/clang_flags.h"
#include "runtime/compiler/driver/driver.h"
#include "runtime/compiler/driver/installation.h"
#include "runtime/compiler/driver/language_rules.h"

namespace belay::compiler {
namespace {

bool MayBeRelativePath(std::string_view word) {
  for (const std::string_view option :
       {"-I", "-L", "-isystem", "-iquote", "-idirafter", "-include", "-imacros", "-Wp,", "--sysroot="}) {
    if (word.starts_with(option) && word != option && word != "-include-pch") return word[option.size()] != '/';
  }
  return !word.starts_with('-') && !word.starts_with('/');
}

}  // namespace

Hash HashRequest(const Command& arguments) {
  Hash hash = HashClangRequest(arguments).AddIdentity(Installation::Get().program_folder / "belay-cc");
  if (fs::exists(RulesPlugIn())) hash.AddIdentity(RulesPlugIn());
  return hash;
}

Hash HashClangRequest(const Command& arguments) {
  Hash hash;
  hash.Add(arguments)
      .Add(std::ranges::any_of(arguments, MayBeRelativePath) ? fs::current_path().string() : "")
      .AddIdentity(Installation::Get().FindCompiler());
  for (const char* variable : {"CPATH", "CPLUS_INCLUDE_PATH", "C_INCLUDE_PATH"}) {
    const std::string value = Variable(variable);
    if (!value.empty()) hash.Add(variable).Add(value).Add(fs::current_path().string());
  }
  return hash;
}

CachedFile BuildThroughCache(const Hash& request, const Builder& build) {
  const fs::path& cache = RequireCacheFolder();
  if (const std::optional<fs::path> list = FindInCache(request)) {
    std::ostringstream text;
    text << std::ifstream(*list).rdbuf();
    DependencyState state = ExamineDependencies(request, text.view());
    if (const std::optional<fs::path> result = FindInCache(state.key)) return {*result, std::move(state.files)};
  }

  const ScratchFolder scratch;
  const ChangeTime started = ChangeTimeOf(scratch.path());
  const Dependencies dependencies = build(scratch / "output");
  const std::string list = ListDependencies(dependencies.paths, started);
  DependencyState state = ExamineDependencies(request, list);
  // A file saved or deleted during the build may differ from what was compiled.
  const bool has_changed = std::ranges::any_of(state.files, [&](const std::string& file) {
    return fs::path(file).parent_path() != cache && ChangeTimeOf(file) > started;
  });
  const bool has_lost_file = !std::ranges::includes(state.files, dependencies.files_read);
  // No later run asks for this key.
  if (has_changed || has_lost_file || !dependencies.is_complete) state.key.Add("not to be reused");
  WriteFile(scratch / "sources", list);
  KeepInCache(request, scratch / "sources", ".sources");
  return {KeepInCache(state.key, scratch / "output", ".program"), std::move(state.files)};
}

fs::path BuildThroughCache(const Command& arguments, const std::function<void()>& announce,
                           const std::optional<SourceFilter>& filter) {
  Options options = ParseOptions(arguments);
  options.filter = filter;
  const auto build = [&](const fs::path& output) {
    if (announce) announce();
    options.output = output;
    // Libraries and objects are not tracked, so a program that has any is always built anew.
    Dependencies dependencies = {.is_complete = std::ranges::all_of(options.inputs, IsSource)};
    Build(options, [&](const Input& source, const std::set<std::string>& files_read) {
      dependencies.Merge(FindDependencies(PreprocessCommand(options, source, detail::CoreKind::kVector), files_read));
    });
    return dependencies;
  };
  return BuildThroughCache(HashRequest(arguments).Add(filter ? filter->identity : ""), build).path;
}

fs::path StoreInCache(std::string_view contents, std::string_view extension) {
  const Hash key = Hash().Add(contents).Add(extension);
  if (const std::optional<fs::path> known = FindInCache(key)) return *known;
  const ScratchFolder scratch;
  WriteFile(scratch / "contents", contents);
  return KeepInCache(key, scratch / "contents", extension);
}

}  // namespace belay::compiler
