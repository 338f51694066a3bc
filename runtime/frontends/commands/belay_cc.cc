#include <fmt/core.h>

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

void Main(const Command& arguments) {
  const compiler::Options options = compiler::ParseOptions(arguments);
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
                                      [&] { belay::frontends::Main(belay::Command(argv + 1, argv + argc)); });
}
