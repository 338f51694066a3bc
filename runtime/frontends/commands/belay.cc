#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdlib>

#include "runtime/base/error.h"
#include "runtime/compiler/driver/installation.h"
#include "runtime/frontends/commands/describe.h"
#include "runtime/frontends/commands/op.h"
#include "runtime/frontends/commands/ranks.h"
#include "runtime/frontends/commands/run.h"
#include "runtime/frontends/commands/test.h"
#include "runtime/frontends/project/new_project.h"
#include "runtime/frontends/run_command.h"

namespace belay::frontends {
namespace {

using namespace compiler;
using Scope = SettingDescription::Scope;

CLI::App* AddRunningCommand(CLI::App& app, const std::string& name, const std::string& description) {
  return app.add_subcommand(name, description)
      ->allow_extras()
      ->footer(fmt::format(
          "belay {} [OPTIONS] FILE [-- ARGS]\n\nFILE is a source, compiled through a cache, or a program such as "
          "ctest. ARGS "
          "go to the program.\n"
          "Compiler options (-I, -D, --npu-arch=, --cce-auto-sync=off, ...) pass through; see belay-cc --help.",
          name));
}

/// Adds the options of one scope of settings. Each sets its variable, since that is how a setting reaches a program.
void AddSettings(CLI::App& command, Scope scope, Variables& variables) {
  for (const SettingDescription& setting : DescribeSettings()) {
    if (setting.scope != scope || setting.option.empty()) continue;
    const std::string option(setting.option), variable(setting.variable), help(setting.help);
    const auto set = [&variables, option, variable](const std::string& value) {
      if (value.empty()) throw Error("{} needs a value", option);
      variables[variable] = value;
    };
    if (setting.value_name.empty()) {
      command.add_flag_callback(option, [set] { set("1"); }, help);
    } else {
      command.add_option_function<std::string>(option, set, help)->type_name(std::string(setting.value_name));
    }
  }
}

CLI::App* AddOperatorCommand(CLI::App& app, OperatorRequest& request, Variables& variables) {
  CLI::App* op = app.add_subcommand("op", "Run an operator project with its own tiling")->allow_extras();
  op->footer(R"(belay op DIR [OPTIONS]

DIR holds op_host and op_kernel. A TENSOR is one of
  x.npy                    a file
  bfloat16:x.npy           a file, converted to a type or holding its bits
  float16:8,1024:x.bin     a raw file, with its type and shape
  float16:8,1024           generated, with that shape
  int32:M,N:0..10          the same, with named extents and from a range of values
  int64:2:0,1              the same, with these values repeated
  float32:N+1:0..1,nan     the same, with arithmetic, and with these values mixed into the range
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
  op->add_option_function<std::string>(
        "--profile", [&variables](const std::string& folder) { variables["BELAY_PROFILE"] = folder; },
        "Estimate the time on the device, and write the report there")
      ->type_name("[DIR]")
      ->expected(0, 1)
      ->default_str("belay-profile");
  AddSettings(*op, Scope::kRun, variables);
  AddSettings(*op, Scope::kCheck, variables);
  op->get_option("--sweep")->excludes("--profile");
  op->get_option("--ranks")->check(CLI::Range(1U, kMostStartedRanks).description(""))->excludes("--sweep");
  return op;
}

std::string ProjectRunner() { return Installation::Get().library_folder / "belay/belay-project"; }

void AddPackageCommand(CLI::App& app) {
  CLI::App* package =
      app.add_subcommand("package", "Make the aclnn calls of operators, for C++ and PyTorch")->allow_extras();
  package->footer(R"(belay package PATH... --out DIR

PATH is an operator's folder, or a folder of operators. Hand-written aclnn layers are compiled too.
Compiler options (-I, -D, --npu-soc=, ...) pass through; see belay-cc --help.)");
  const CLI::Option* out = package->add_option("--out", "The package's folder")->type_name("DIR")->required();
  package->callback([package, out] {
    Command command = {ProjectRunner(), "package", out->as<std::string>()};
    Append(command, package->remaining());
    Exec(command);
  });
}

void AddNewCommand(CLI::App& app) {
  CLI::App* command = app.add_subcommand("new", "Write an operator project to start from");
  const auto request = std::make_shared<NewProject>();
  command->add_option("name", request->name, "The operator's type, such as MyScale")->type_name("");
  command->add_option("--definition", request->definition, "Its inputs, outputs and attributes, in msopgen's JSON")
      ->type_name("FILE");
  command->add_option("--out", request->folder, "The project's folder; by default it is named after the operator")
      ->type_name("DIR");
  command->add_option("--soc", request->soc, "Only for the family of this part")->type_name("PART");
  command->callback(
      [request] { Exec({ProjectRunner(), "new", request->name, request->definition, request->folder, request->soc}); });
}

void AddCalibrateCommand(CLI::App& app) {
  CLI::App* command = app.add_subcommand("calibrate", "Fit the profiler's constants to times measured on a device");
  const auto add = [command](const char* name, const char* value_name, const std::string& help) {
    return command->add_option(name, help)->type_name(value_name);
  };
  const std::vector<const CLI::Option*> options = {
      add("table", "", "A CSV file of recordings and times, or op_summary.csv of the vendor's profiler")->required(),
      add("--recordings", "DIR", "Where belay profile --record wrote; by default the table's folder"),
      add("--costs", "FILE", "The constants to start from, in place of Belay's own"),
      add("--out", "FILE", "Where to write the new constants")->default_str("belay-costs.json"),
      add("--report", "FILE", "Also write the table with each row's estimates")};
  command->callback([options] {
    Command arguments = {Installation::Get().library_folder / "belay/belay-calibrate"};
    for (const CLI::Option* option : options) arguments.push_back(option->as<std::string>());
    Exec(arguments);
  });
}

CLI::App* AddTestCommand(CLI::App& app, Command& options, Variables& variables) {
  CLI::App* test = app.add_subcommand("test", "Run the test cases that operators carry")->allow_extras();
  test->footer(R"(belay test PATH... [OPTIONS]

PATH is an operator's folder or a repository of operators. Their references are Python, which this runs with python3.
Compiler options (-I, -D, --cce-auto-sync=off, ...) pass through; see belay-cc --help.)");
  for (const TestOption& option : kTestOptions) {
    const auto add = [&options, &option](const std::string& value) {
      options.push_back(fmt::format("{}={}", option.name, value));
    };
    test->add_option_function<std::string>(option.name, add, option.help)
        ->type_name(option.value_name)
        ->trigger_on_parse();
  }
  AddSettings(*test, Scope::kRun, variables);
  AddSettings(*test, Scope::kCheck, variables);
  return test;
}

void Main(int argc, char** argv) {
  char** const separator = std::find(argv, argv + argc, std::string_view("--"));
  const Command program_arguments(std::min(separator + 1, argv + argc), argv + argc);

  CLI::App app("Runs Ascend C kernels on the CPU.", "belay");
  app.set_version_flag("--version", "belay " + Installation::Get().version);
  app.require_subcommand(0, 1);
  Variables variables;
  CLI::App* run = AddRunningCommand(app, "run", "Build a program and run it");
  CLI::App* check = AddRunningCommand(app, "check", "Run a program and find races, overruns and undefined data");
  OperatorRequest operator_request;
  const CLI::App* op = AddOperatorCommand(app, operator_request, variables);
  Command test_options;
  const CLI::App* test = AddTestCommand(app, test_options, variables);
  CLI::App* profile = AddRunningCommand(app, "profile", "Run a program and estimate its kernels' time on the device");
  CLI::App* cover = AddRunningCommand(app, "cover", "Run a program and show which lines of its kernels ran");
  for (CLI::App* command : {run, check, profile, cover}) AddSettings(*command, Scope::kRun, variables);
  cover->remove_option(cover->get_option("--cover"));
  cover
      ->add_option_function<std::string>(
          "--out", [&variables](const std::string& folder) { variables["BELAY_COVER"] = folder; },
          "Where to write coverage.info and index.html; the default is belay-coverage")
      ->type_name("DIR");
  AddSettings(*check, Scope::kCheck, variables);
  check->remove_option(check->get_option("--check"));
  AddSettings(*profile, Scope::kProfile, variables);
  profile->get_option("--threshold")->needs("--baseline");
  AddCalibrateCommand(app);
  AddNewCommand(app);
  AddPackageCommand(app);
  uint32_t ranks = 0;
  for (CLI::App* command : {run, check, profile, cover}) {
    command->add_option("--ranks", ranks, "Start the program once for each of N ranks")
        ->check(CLI::Range(1U, kMostStartedRanks).description(""))
        ->type_name("N");
  }
  app.add_subcommand(kStartRanksCommand)
      ->group("")
      ->callback([&] { StartRanks(program_arguments, ranks); })
      ->add_option("count", ranks);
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
  // An option of the checker asks for it, even where the environment has turned it off.
  const auto is_given = [&](const SettingDescription& setting) {
    return setting.scope == Scope::kCheck && variables.contains(std::string(setting.variable));
  };
  if (check->parsed() || std::ranges::any_of(DescribeSettings(), is_given)) variables["BELAY_CHECK"] = "1";
  if (profile->parsed()) variables.try_emplace("BELAY_PROFILE", ProcessSettings().profile_folder());
  if (cover->parsed())
    variables.try_emplace("BELAY_COVER", ProcessSettings().cover.empty() ? "belay-coverage" : ProcessSettings().cover);
  if (test->parsed()) RunOperatorTests(variables, test_options, test->remaining());
  if (op->parsed()) RunOperator(variables, operator_request, op->remaining());
  for (const CLI::App* command : {run, check, profile, cover}) {
    if (command->parsed()) RunProgram(Supervisor(variables), command->remaining(), program_arguments, ranks);
  }
}

}  // namespace
}  // namespace belay::frontends

int main(int argc, char** argv) {
  return belay::frontends::RunCommand("belay", [&] { belay::frontends::Main(argc, argv); });
}
