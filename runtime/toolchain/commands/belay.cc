#include <CLI/CLI.hpp>
#include <algorithm>

#include "runtime/toolchain/commands/describe.h"
#include "runtime/toolchain/commands/run.h"
#include "runtime/toolchain/driver.h"
#include "runtime/toolchain/error.h"
#include "runtime/toolchain/installation.h"

namespace belay::toolchain {
namespace {

CLI::App* AddRunningCommand(CLI::App& app, const std::string& name, const std::string& description) {
  return app.add_subcommand(name, description)
      ->allow_extras()
      ->footer(fmt::format(
          "belay {} [OPTIONS] FILE [-- ARGS]\n\nFILE is a source, compiled through a cache, or a built program. ARGS "
          "go to the program.\n"
          "Compiler options (-I, -D, --npu-arch=, --cce-auto-sync=off, ...) pass through; see belay-cc --help.",
          name));
}

void Main(int argc, char** argv) {
  char** const separator = std::find(argv, argv + argc, std::string_view("--"));
  const Command program_arguments(std::min(separator + 1, argv + argc), argv + argc);

  CLI::App app("Runs Ascend C kernels on the CPU.", "belay");
  app.set_version_flag("--version", "belay " + Installation::Get().version);
  app.require_subcommand(0, 1);
  const CLI::App* run = AddRunningCommand(app, "run", "Build a program and run it");
  app.add_subcommand("env", "Print the variables for vendor-style projects; use as eval \"$(belay env)\"")
      ->callback(PrintEnvironment);
  app.add_subcommand("info", "Show the versions, the folders and the parts that can be simulated")->callback(PrintInfo);
  try {
    app.parse(static_cast<int>(separator - argv), argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return;
  } catch (const CLI::ParseError& error) {
    throw Error("{}; see belay --help", error.what());
  }
  if (app.get_subcommands().empty()) {
    fmt::print(stderr, "{}", app.help());
    throw ToolFailed{2};
  }
  if (run->parsed()) RunProgram(run->remaining(), program_arguments);
}

}  // namespace
}  // namespace belay::toolchain

int main(int argc, char** argv) {
  return belay::toolchain::RunCommand("belay", [&] { belay::toolchain::Main(argc, argv); });
}
