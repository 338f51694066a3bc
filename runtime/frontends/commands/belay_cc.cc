#include <fmt/core.h>

#include <algorithm>

#include "runtime/base/files.h"
#include "runtime/compiler/driver/driver.h"
#include "runtime/compiler/driver/installation.h"
#include "runtime/frontends/run_command.h"

namespace belay::frontends {
namespace {

constexpr std::string_view kUsage = R"(usage: belay-cc [OPTIONS] FILE...

Compiles and links Ascend C (.asc, .cce, .cpp, .cc) to run on the CPU.

  -o FILE               where to write the result
  -c                    compile to an object; do not link
  -dc                   like -c, for device functions that other files call
  -shared               link a shared library
  -lib                  build a static library
  -E                    print the C++ that a source is rewritten to
  --npu-arch=ARCH       dav-2201, which is the default, or dav-3510
  --npu-soc=PART        the chip, by the name of a part such as Ascend910B1
  --cce-auto-sync=off   tell the checker that the device's compiler adds no synchronisation
  --sanitizer           refuse what the device's compiler refuses, and let the checker see raw pointers
  --profile             let the profiler see the loads and stores of SIMT threads
  --cover               let BELAY_COVER count the lines and branches of device code
  -v                    print each command that is run

clang's options (-I, -D, -O, -g, -W..., -f..., -l, -L, -MD, ...) pass through; the default is -O2.
Options of the vendor's compiler that mean nothing on a CPU are accepted.
)";

/// The vendor's compiler takes a C++ source with no option for the device as code of the host alone, and does not
/// define the device's macros for it.
bool MayBeForHostAlone(const fs::path& program, const Command& arguments, const compiler::Options& options) {
  const auto is_for_device = [](const std::string& word) {
    return word.starts_with("--cce") || word.starts_with("--npu") || word == "--sanitizer" || word == "-dc" ||
           word.ends_with("asc") || word.ends_with("cce") || word.ends_with("aicpu") || word.ends_with(".c");
  };
  return (program.filename() == "bisheng" || program.filename() == "ccec") && options.goal == compiler::Goal::kObject &&
         std::ranges::none_of(arguments, is_for_device) && !compiler::IsForCpuDebugging(options);
}

/// Returns false, in silence, if the source does not compile so. It may hold kernels, which Belay needs no option for.
bool CompileForHost(const Command& arguments) {
  const compiler::Installation& belay = compiler::Installation::Get();
  // These objects are linked with belay-cc's own, and so must name templates as those do.
  Command command = {belay.FindCompiler(),
                     "--driver-mode=g++",
                     "-fclang-abi-compat=17",
                     "-fPIC",
                     "-isystem",
                     belay.toolkit_folder / "include"};
  Append(command, belay.shared_flags);
  Append(command, arguments);
  const ScratchFolder scratch;
  if (Run(command, {.errors = scratch / "errors"}) != 0) return false;
  fmt::print(stderr, "{}", ReadFile(scratch / "errors"));
  return true;
}

void Main(const fs::path& program, const Command& arguments) {
  const compiler::Options options = compiler::ParseOptions(arguments);
  if (MayBeForHostAlone(program, arguments, options) && CompileForHost(arguments)) return;
  if (options.goal == compiler::Goal::kHelp) {
    fmt::print("{}", kUsage);
  } else if (options.goal == compiler::Goal::kVersion) {
    fmt::print("belay-cc {}\n", compiler::Installation::Get().version);
  } else {
    fmt::print("{}", compiler::Build(options));
  }
}

}  // namespace
}  // namespace belay::frontends

int main(int argc, char** argv) {
  return belay::frontends::RunCommand("belay-cc",
                                      [&] { belay::frontends::Main(argv[0], belay::Command(argv + 1, argv + argc)); });
}
