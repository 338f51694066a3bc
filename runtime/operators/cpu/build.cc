#include "runtime/operators/cpu/build.h"

#include <dlfcn.h>

#include <mutex>

#include "runtime/base/error.h"
#include "runtime/base/files.h"
#include "runtime/base/settings.h"
#include "runtime/compiler/driver/installation.h"
#include "runtime/operators/cpu/framework.h"
#include "runtime/operators/host_compile.h"

namespace belay::operators {
namespace {

using compiler::Installation;
using Paths = std::vector<fs::path>;

Command Clang() {
  const Installation& belay = Installation::Get();
  return Joined({belay.FindCompiler(), "--driver-mode=g++", "-Wno-everything"}, belay.shared_flags);
}

/// Collects the objects of one library or program. Of two copies of an inline function the first is kept, so code that
/// the checker is to see must be added first.
class CpuBuild {
 public:
  explicit CpuBuild(const CompileNotice& on_compile) : on_compile_(on_compile) {}

  /// With belay-cc. `what` names the sources for the user.
  void AddForDevice(const std::string& what, const Paths& sources, const Command& options) {
    Add(what, sources, [&](const fs::path& source, const auto& announce) {
      // Kernels instantiate Eigen for every type, which higher levels take far longer to optimise.
      return compiler::BuildThroughCache(Joined({"-c", "-w", "-O1", "-xaicpu", source}, options), announce);
    });
  }

  void AddForHost(const std::string& what, const Paths& sources, const Command& options) {
    Add(what, sources, [&](const fs::path& source, const auto& announce) {
      return CompileForHost(Clang(), Joined(Joined(HostOptions(), options), {"-xc++"}), source, announce).path;
    });
  }

  fs::path Link(const Command& options) const {
    const Installation& belay = Installation::Get();
    Command command = Joined(Joined(Clang(), objects_), options);
    if (const std::string lld = belay.FindTool("ld.lld", ""); !lld.empty()) command.push_back("--ld-path=" + lld);
    Append(command, {"-Wl,--no-undefined", "-pthread", "-ldl", "-L", belay.library_folder, "-Xlinker", "-rpath",
                     "-Xlinker", belay.library_folder, "-lbelay_tiling", "-lbelay_runtime"});
    const auto link = [&](const fs::path& output) {
      RunChecked(Joined(command, {"-o", output}));
      return compiler::Dependencies();
    };
    return compiler::BuildThroughCache(compiler::HashRequest(command), link).path;
  }

 private:
  using Compile = std::function<fs::path(const fs::path& source, const std::function<void()>& announce)>;

  void Add(const std::string& what, const Paths& sources, const Compile& compile) {
    std::once_flag announced;
    const auto announce = [&] {
      if (on_compile_) std::call_once(announced, on_compile_, what);
    };
    Command objects(sources.size());
    ForEachInParallel(sources.size(), [&](size_t i) { objects[i] = compile(sources[i], announce); });
    Append(objects_, objects);
  }

  const CompileNotice& on_compile_;
  Command objects_;
};

/// Only the user's own options reach the framework, so that all operators share its objects.
Command OptionsOf(const CpuFramework& framework, const KernelSource& source) {
  return Joined(compiler::ParseOptions(source.cpu.user_options).preprocessor_flags, framework.includes);
}

void* Load(const fs::path& library, const Signature& signature) {
  void* const handle = dlopen(library.c_str(), RTLD_NOW);
  if (handle == nullptr) throw Error("cannot load the kernel of {}: {}", signature.type, dlerror());
  return handle;
}

/// The framework asks for this library by its name, and so finds the one that is loaded already.
void LoadSharder(const Signature& signature) {
  const CompileNotice silent;
  CpuBuild build(silent);
  build.AddForHost("", {StandIn("cpu_sharder")}, {});
  Load(build.Link({"-shared", "-Wl,-soname,libaicpu_sharder.so"}), signature);
}

}  // namespace

LoadedKernel LoadCpuKernel(const Signature& signature, const KernelVariant& variant, const KernelSource& source,
                           const CompileNotice& on_compile) {
  const CpuFramework framework = CpuFramework::Find(source.cpu);
  const Command shared_options = OptionsOf(framework, source);
  const bool is_checked = variant.instrumentation == Instrumentation::kForChecker;
  const Command instrumentation = is_checked ? Command{"--sanitizer"} : Command();
  Command own_options = Joined(Joined(source.options, framework.includes), instrumentation);
  if (!ProcessSettings().cover.empty()) own_options.emplace_back("--cover");

  CpuBuild build(on_compile);
  build.AddForDevice("the AI CPU kernel", source.cpu.files, own_options);
  if (is_checked) {
    build.AddForDevice("opbase's helpers", framework.helper_sources, Joined(shared_options, instrumentation));
  } else {
    build.AddForHost("opbase's helpers", framework.helper_sources, shared_options);
  }
  build.AddForDevice("the AI CPU's entry", {StandIn("cpu_scheduler")},
                     Joined(Joined(shared_options, instrumentation), {"--cce-aicpu-launch-with-interface"}));
  build.AddForHost("opbase's framework", framework.sources, shared_options);

  LoadSharder(signature);
  void* const handle = Load(build.Link(Joined({"-shared", "-Wl,-Bsymbolic"}, framework.libraries)), signature);
  if (!reinterpret_cast<bool (*)(const char*)>(dlsym(handle, "belay_has_cpu_kernel"))(signature.type.c_str()))
    throw Error("no source in {} has a REGISTER_CPU_KERNEL for {}", kCpuKernelFolder, signature.type);
  return {.declared_keys = {variant.key},
          .launch_on_cpu = reinterpret_cast<CpuLauncher>(dlsym(handle, "belay_launch_cpu_operator"))};
}

fs::path BuildCpuCaseProgram(const KernelSource& source, const CpuCases& cases, const CompileNotice& on_compile) {
  const CpuFramework framework = CpuFramework::Find(source.cpu);
  const Command shared_options = OptionsOf(framework, source);
  const Command own_options = Joined(source.options, framework.includes);
  Command case_includes;
  for (const fs::path& folder : cases.include_folders) case_includes.push_back("-I" + folder.string());

  CpuBuild build(on_compile);
  build.AddForDevice("the AI CPU kernel", source.cpu.files, own_options);
  build.AddForHost("the cases", cases.sources,
                   Joined(case_includes, compiler::ParseOptions(own_options).preprocessor_flags));
  build.AddForHost("the cases' helpers", cases.helper_sources, Joined(case_includes, shared_options));
  build.AddForHost("opbase's helpers", framework.helper_sources, shared_options);
  build.AddForHost("opbase's framework", framework.sources, shared_options);
  return build.Link(Joined({"-lgtest_main", "-lgtest"}, framework.libraries));
}

}  // namespace belay::operators
