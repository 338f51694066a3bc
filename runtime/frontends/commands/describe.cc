#include "runtime/frontends/commands/describe.h"

#include "belay/chip/parts.h"
#include "runtime/base/error.h"
#include "runtime/base/settings.h"
#include "runtime/compiler/cache/cache.h"
#include "runtime/compiler/driver/clang_flags.h"
#include "runtime/compiler/driver/installation.h"

namespace belay::frontends {

using namespace compiler;

namespace {

/// Projects look for PyTorch's headers in the package torch, and conda keeps them among all others of its environment.
/// Returns the folders that hold those headers alone, or "" if python3 is not from such an environment.
std::string TorchHeadersOfConda() {
  std::error_code missing;
  const std::filesystem::path python = std::filesystem::canonical(FindProgram("python3"), missing);
  const std::filesystem::path headers = python.parent_path().parent_path() / "include";
  if (python.empty() || !is_directory(headers / "ATen") || !is_directory(headers / "../conda-meta")) return "";
  std::map<std::filesystem::path, std::filesystem::path> links;
  for (const char* name : {"ATen", "c10", "caffe2", "torch", "pybind11"}) links[name] = headers / name;
  return fmt::format("{}:{}", LinksInCache(Hash().Add(headers.native()), links, "empty").string(),
                     (headers / "torch/csrc/api/include").string());
}

}  // namespace

void PrintEnvironment() {
  const Installation& belay = Installation::Get();
  const std::string toolkit = belay.toolkit_folder;
  const auto prepend = [](std::string_view variable, const std::string& folders) {
    fmt::print("export {0}={1}\"${{{0}:+:${0}}}\"\n", variable, QuoteForShell(folders));
  };
  for (const char* variable : {"ASCEND_HOME_PATH", "ASCEND_TOOLKIT_HOME"})
    fmt::print("export {}={}\n", variable, QuoteForShell(toolkit));
  // Operator packages install here, since the toolkit's own folder may be read-only.
  fmt::print("export ASCEND_OPP_PATH=\"${{XDG_DATA_HOME:-$HOME/.local/share}}/belay/opp\"\n");
  prepend("PATH", toolkit + "/bin:" + belay.program_folder.string());
  prepend("CMAKE_PREFIX_PATH", toolkit + ":" + toolkit + "/tools/tikicpulib/lib/cmake:" + belay.prefix.string());
  prepend("LD_LIBRARY_PATH", toolkit + "/lib64");
  prepend("PYTHONPATH", toolkit + "/python/site-packages");
  if (const std::string folders = TorchHeadersOfConda(); !folders.empty()) prepend("CPLUS_INCLUDE_PATH", folders);
}

void PrintEditorFlags(const Command& arguments) {
  for (const std::string& flag : EditorFlags(ParseOptions(arguments))) fmt::print("{}\n", flag);
}

void PrintInfo() {
  using namespace detail;
  const Installation& belay = Installation::Get();
  const std::string& soc = ProcessSettings().soc;
  const Part* selected = FindPart(soc.empty() ? ArchitectureOf(kDefaultArch).default_part : soc);
  if (selected == nullptr) fmt::print(stderr, "belay: warning: BELAY_SOC={} is none of the parts below\n", soc);
  fmt::print("Belay {}\n  prefix    {}\n  compiler  {}\n  cache     {}\n\nLayers\n", belay.version,
             belay.prefix.string(), belay.FindCompiler(), CacheFolder().value_or("none").string());
  for (const Layer& layer : belay.layers) fmt::print("  {:<10}{}\n", layer.name, layer.version);

  fmt::print("\n{:<26}", "Memories, in KiB");
  for (const Architecture& chip : kArchitectures) fmt::print("{:>10}", chip.name);
  for (size_t i = 0; i < kOnChipMemoryCount; ++i) {
    fmt::print("\n  {:<24}", NameOf(static_cast<Memory>(i)));
    for (const Architecture& chip : kArchitectures) fmt::print("{:>10}", chip.capacities[i] / kKiB);
  }
  fmt::print("\n\nParts, for BELAY_SOC   cube cores  vector cores  chip\n");
  for (const Part& part : kParts) {
    fmt::print("{} {:<20} {:>10}  {:>12}  {}\n", &part == selected ? '*' : ' ', part.name, part.cube_cores,
               part.vector_cores, ArchitectureOf(part.arch).name);
  }
}

}  // namespace belay::frontends
