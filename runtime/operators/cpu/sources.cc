#include "runtime/operators/cpu/sources.h"

#include <algorithm>

#include "runtime/base/error.h"
#include "runtime/base/files.h"
#include "runtime/compiler/cache/cached_build.h"
#include "runtime/operators/repository.h"
#include "runtime/operators/source_files.h"

namespace belay::operators {
namespace {

using Paths = std::vector<fs::path>;

bool IsDefinition(const fs::path& file) { return file.extension() == ".cpp" && file.stem().string().ends_with("_def"); }
bool IsPrototype(const fs::path& file) { return file.filename().string().ends_with("_proto.h"); }
bool IsInference(const fs::path& file) {
  return file.extension() == ".cpp" && file.stem().string().find("infer") != std::string::npos;
}

Paths Select(Paths files, bool (*is_wanted)(const fs::path&)) {
  std::erase_if(files, std::not_fn(is_wanted));
  return files;
}

/// A source in which the project's REG_OP defines the operator.
fs::path DefineByPrototype(const fs::path& prototype) {
  return compiler::StoreInCache(
      fmt::format("#include \"belay/tiling/op/prototype_as_definition.h\"\n#include \"{}\"\n", prototype.string()),
      ".cpp");
}

}  // namespace

Paths CpuKernelSourcesOf(const fs::path& project, detail::Arch arch) {
  Paths sources = FindSources(project / kCpuKernelFolder, arch);
  std::erase_if(sources, IsDefinition);
  return sources;
}

Paths HostSourcesForCpu(const fs::path& project, const Paths& in_op_host) {
  const Paths in_op_graph = EntriesOf(project / "op_graph");
  Paths sources = Select(EntriesOf(project / kCpuKernelFolder), IsDefinition);
  if (sources.empty()) sources = Select(in_op_host, IsDefinition);
  if (sources.empty())
    std::ranges::transform(Select(in_op_graph, IsPrototype), std::back_inserter(sources), DefineByPrototype);
  // A project that follows none of these conventions may define its operator in any file.
  if (sources.empty()) return in_op_host;
  for (const Paths& files : {in_op_host, in_op_graph})
    std::ranges::copy_if(files, std::back_inserter(sources), IsInference);
  return sources;
}

CpuCases FindCpuCases(const fs::path& project, detail::Arch arch) {
  constexpr const char* kCaseFolder = "tests/ut/op_kernel_aicpu";
  constexpr const char* kHelperFolder = "tests/ut/op_kernel_aicpu/utils";
  CpuCases cases = {.sources = FindSources(project / kCaseFolder, arch)};
  if (cases.sources.empty()) throw Error("there are no cases in {}", (project / kCaseFolder).string());
  if (const std::optional<fs::path> root = FindFolderAbove(project.parent_path(), {kHelperFolder})) {
    cases.helper_sources = FindSources(*root / kHelperFolder, arch);
    cases.include_folders = {*root / kCaseFolder, *root / kHelperFolder};
  }
  return cases;
}

}  // namespace belay::operators
