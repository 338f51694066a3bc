#include <fmt/core.h>

#include "runtime/compiler/driver/driver.h"
#include "runtime/compiler/driver/installation.h"

int main(int argc, char** argv) {
  using namespace belay;
  using namespace belay::compiler;
  return RunCommand("belay-cc", [&] {
    const Options options = ParseOptions(Command(argv + 1, argv + argc));
    if (options.goal == Goal::kHelp) return fmt::print("{}", kCompilerUsage);
    if (options.goal == Goal::kVersion) return fmt::print("belay-cc {}\n", Installation::Get().version);
    fmt::print("{}", Build(options));
  });
}
