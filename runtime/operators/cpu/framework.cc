#include "runtime/operators/cpu/framework.h"

#include "runtime/base/error.h"
#include "runtime/base/files.h"
#include "runtime/compiler/cache/cached_build.h"
#include "runtime/compiler/driver/installation.h"
#include "runtime/operators/source_files.h"

namespace belay::operators {
namespace {

constexpr const char* kSourceFolder = "aicpu_common/context";
constexpr const char* kHeaderFolder = "pkg_inc/op_common/aicpu_common/context";
constexpr const char* kSystemEigen = "/usr/include/eigen3";
/// The code that protoc writes fits only its own version of the library. PyTorch from conda puts another on PATH.
constexpr const char* kSystemProtoc = "/usr/bin/protoc";

/// These unpack the tasks of the device's driver and send it the log. Belay has stand-ins for both.
bool IsForDriver(const fs::path& source) {
  return source.stem() == "cpu_kernel_cache" || source.stem() == "device_cpu_kernel" ||
         source.parent_path().filename() == "cust_op";
}

/// Adds the classes that protoc makes of the framework's messages. They are the lite kind, which registers nothing, so
/// that the libraries of several operators can each have a copy in one process.
void AddMessages(const fs::path& folder, CpuFramework& framework) {
  Command messages;
  for (const fs::path& file : EntriesOf(folder)) {
    if (file.extension() == ".proto") messages.push_back(file);
  }
  if (messages.empty()) return;
  const std::string protoc = compiler::FindProgram(kSystemProtoc);
  if (protoc.empty())
    throw Error("the framework of AI CPU operators needs protoc; install protobuf-compiler and libprotobuf-dev");
  const ScratchFolder scratch;
  Command command = {protoc, "--proto_path=" + folder.string(), "--cpp_out=lite:" + scratch.path().string()};
  Append(command, messages);
  RunChecked(command);

  std::map<fs::path, fs::path> links;
  compiler::Hash key;
  for (const fs::path& file : EntriesOf(scratch.path())) {
    if (file.extension() != ".h" && file.extension() != ".cc") continue;
    const fs::path stored = compiler::StoreInCache(ReadFile(file), file.extension().string());
    if (file.extension() == ".cc") framework.sources.push_back(stored);
    links.emplace("proto" / file.filename(), stored);
    key.Add(stored.string());
  }
  const fs::path root = compiler::LinksInCache(key, links, "proto");
  Append(framework.includes, {"-I" + root.string(), "-I" + (root / "proto").string()});
  framework.libraries.emplace_back("-lprotobuf-lite");
}

}  // namespace

fs::path StandIn(std::string_view name) {
  return compiler::StoreInCache(fmt::format("#include \"belay/tiling/op/stand_ins/{}.inc\"\n", name), ".cpp");
}

CpuFramework CpuFramework::Find(const CpuSources& sources) {
  const fs::path root = sources.opbase / kSourceFolder;
  if (sources.opbase.empty() || !fs::is_directory(root)) {
    throw Error(
        "an AI CPU operator needs the framework in opbase's {}; put a checkout of opbase beside the repository, or "
        "name it with -I",
        kSourceFolder);
  }
  CpuFramework framework;
  for (const char* below : {"", "common", "cpu_proto", "utils", "cust_op"})
    framework.includes.push_back("-I" + (sources.opbase / kHeaderFolder / below).string());
  // It comes last, so that any copy which the user names wins.
  framework.includes.push_back("-idirafter" + (sources.eigen.empty() ? kSystemEigen : sources.eigen).string());
  for (const fs::path& source : FindSources(root, detail::kDefaultArch)) {
    if (IsForDriver(source)) continue;
    (source.parent_path().filename() == "utils" ? framework.helper_sources : framework.sources).push_back(source);
  }
  framework.sources.push_back(StandIn("cpu_log"));
  AddMessages(root / "cpu_proto/proto", framework);
  return framework;
}

}  // namespace belay::operators
