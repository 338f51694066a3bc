#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdlib>

#include "runtime/base/error.h"
#include "runtime/compiler/driver/driver.h"
#include "runtime/compiler/driver/installation.h"
#include "runtime/frontends/commands/describe.h"
#include "runtime/frontends/commands/op.h"
#include "runtime/frontends/commands/run.h"

namespace belay::compiler {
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

/// The runtime reads its settings from the environment, so that they also work under ctest and pytest.
std::function<void(const std::string&)> Set(const char* variable) {
  return [=](const std::string& value) { setenv(variable, value.c_str(), 1); };
}

void AddCheckerOptions(CLI::App& command) {
  command.add_flag_callback("--strict", [] { Set("BELAY_CHECK_STRICT")("1"); }, "Fail on warnings too");
  command.add_option_function("--only", Set("BELAY_CHECK_ONLY"), "Report only these kinds")->type_name("KIND,...");
  command
      .add_option_function("--suppressions", Set("BELAY_CHECK_SUPPRESSIONS"), "Hide the findings that this file names")
      ->type_name("FILE");
  command.add_option_function("--sarif", Set("BELAY_CHECK_SARIF"), "Also write the findings as SARIF 2.1.0")
      ->type_name("FILE");
}

CLI::App* AddOperatorCommand(CLI::App& app, OperatorRequest& request) {
  CLI::App* op = app.add_subcommand("op", "Run an operator project with its own tiling")->allow_extras();
  op->footer(R"(belay op DIR [OPTIONS]

DIR holds op_host and op_kernel. A TENSOR is one of
  x.npy                    a file
  bfloat16:x.npy           a file, converted to a type or holding its bits
  float16:8,1024:x.bin     a raw file, with its type and shape
  float16:8,1024           generated, with that shape
  int32:M,N:0..10          the same, with named extents and from a range of values
  int64:2:0,1              the same, with these values repeated
Compiler options (-I, -D, --cce-auto-sync=off, ...) pass through; see belay-cc --help.)");
  for (const OperatorOption& option : kOperatorOptions) {
    if (option.help == nullptr) continue;
    OperatorRequest::Values& values = request.*option.values;
    if (option.value_name == nullptr) {
      op->add_flag_callback(option.name, [&values] { values = {"1"}; }, option.help);
    } else {
      op->add_option_function<std::string>(
            option.name, [&values](const std::string& value) { values.push_back(value); }, option.help)
          ->type_name(option.value_name)
          ->trigger_on_parse();
    }
  }
  op->add_option_function("--soc", Set("BELAY_SOC"), "The part to run on, and so the chip")->type_name("PART");
  op->add_option_function("--profile", Set("BELAY_PROFILE"),
                          "Estimate the time on the device, and write the report there")
      ->type_name("[DIR]")
      ->expected(0, 1)
      ->default_str("belay-profile");
  op->add_flag_callback("--check", [] { Set("BELAY_CHECK")("1"); }, "Run under the checker");
  AddCheckerOptions(*op);
  // Each case would overwrite the last one's report.
  op->get_option("--sweep")->excludes("--profile")->excludes("--sarif");
  return op;
}

void Main(int argc, char** argv) {
  char** const separator = std::find(argv, argv + argc, std::string_view("--"));
  const Command program_arguments(std::min(separator + 1, argv + argc), argv + argc);

  CLI::App app("Runs Ascend C kernels on the CPU.", "belay");
  app.set_version_flag("--version", "belay " + Installation::Get().version);
  app.require_subcommand(0, 1);
  const CLI::App* run = AddRunningCommand(app, "run", "Build a program and run it");
  CLI::App* check = AddRunningCommand(app, "check", "Run a program and find races, overruns and undefined data");
  AddCheckerOptions(*check);
  OperatorRequest operator_request;
  const CLI::App* op = AddOperatorCommand(app, operator_request);
  CLI::App* profile = AddRunningCommand(app, "profile", "Run a program and estimate its kernels' time on the device");
  std::string profile_folder = "belay-profile";
  profile->add_option("--out", profile_folder, "The folder for summary.json, trace.json and report.html")
      ->type_name("DIR")
      ->capture_default_str();
  profile
      ->add_option_function<std::string>("--baseline", Set("BELAY_PROFILE_BASELINE"),
                                         "Fail if a kernel is slower than in this summary.json")
      ->type_name("FILE");
  profile
      ->add_option_function<std::string>("--threshold", Set("BELAY_PROFILE_THRESHOLD"),
                                         "The slowdown that --baseline allows; 5 unless given")
      ->type_name("PERCENT")
      ->needs("--baseline");
  app.add_subcommand("env", "Print the variables for vendor-style projects; use as eval \"$(belay env)\"")
      ->callback(PrintEnvironment);
  const CLI::App* flags =
      app.add_subcommand("flags", "Print a compile_flags.txt for clangd; takes compiler options")->allow_extras();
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
  if (flags->parsed()) PrintEditorFlags(flags->remaining());
  if (op->parsed()) RunOperator(operator_request, op->remaining());
  if (run->parsed()) RunProgram(run->remaining(), program_arguments);
  if (profile->parsed()) {
    if (profile_folder.empty()) throw Error("--out needs the name of a folder");
    Set("BELAY_PROFILE")(profile_folder);
    RunProgram(profile->remaining(), program_arguments);
  }
  if (check->parsed()) {
    Set("BELAY_CHECK")("1");
    Command arguments = check->remaining();
    arguments.emplace_back("--sanitizer");
    RunProgram(arguments, program_arguments);
  }
}

}  // namespace
}  // namespace belay::compiler

int main(int argc, char** argv) {
  return belay::compiler::RunCommand("belay", [&] { belay::compiler::Main(argc, argv); });
}
