#include "benchmarks/comparison.h"
#include "runtime/base/files.h"
#include "runtime/base/process.h"

namespace belay::bench {
namespace {

/// Runs the command once beforehand, to warm the caches.
void Time(benchmark::State& state, Command command) {
  const ScratchFolder scratch;
  belay::Append(command, {"-o", scratch / "output"});
  bool succeeded = belay::Run(command) == 0;
  for ([[maybe_unused]] auto _ : state) succeeded = belay::Run(command) == 0 && succeeded;
  Verify(state, succeeded);
}

/// The example with these layers alone.
Side CompileAddWith(const std::vector<std::string>& layers) {
  return [=](benchmark::State& state) {
    const std::string build = BELAY_BUILD_DIR, source = BELAY_SOURCE_DIR;
    Command command = {build + "/bin/belay-cc",
                       "--belay-linked-layers-only",
                       "-c",
                       source + "/docs/examples/add.asc",
                       "-I" + source + "/runtime/isa/include",
                       "-I" + source + "/tiling/data/include"};
    for (const std::string& layer : layers)
      belay::Append(command,
                    {"-I" BELAY_SOURCE_DIR "/" + layer + "/include", "-I" BELAY_BUILD_DIR "/include/belay/" + layer});
    Time(state, command);
  };
}

Side BuildExample(const std::string& name) {
  return [=](benchmark::State& state) {
    Time(state, {BELAY_BUILD_DIR "/bin/belay-cc", BELAY_SOURCE_DIR "/docs/examples/" + name});
  };
}

void CompileStandardHeaders(benchmark::State& state) {
  const ScratchFolder scratch;
  WriteFile(scratch / "headers.cc", "#include <algorithm>\n#include <iostream>\n#include <vector>\n");
  Time(state, {BELAY_CLANG, "-O2", "-c", scratch / "headers.cc"});
}

const bool registered =
    CompareByWallClock("Compile and link add.asc", BuildExample("add.asc"), "clang++ on three headers",
                       CompileStandardHeaders, 2.0) &&
    CompareByWallClock("Compile add.asc with adv_api", CompileAddWith({"runtime", "basic_api", "adv_api"}),
                       "without it", CompileAddWith({"runtime", "basic_api"}), 1.1) &&
    CompareByWallClock("Compile and link matmul.asc", BuildExample("matmul.asc"), "add.asc", BuildExample("add.asc"),
                       3.0);

}  // namespace
}  // namespace belay::bench
