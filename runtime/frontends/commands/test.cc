#include "runtime/frontends/commands/test.h"

#include "runtime/base/error.h"
#include "runtime/compiler/driver/installation.h"
#include "runtime/compiler/driver/options.h"
#include "runtime/frontends/commands/supervisor.h"

namespace belay::frontends {

using namespace compiler;

void RunOperatorTests(const Variables& variables, Command test_options, const Command& others) {
  Command compiler_options;
  bool has_path = false;
  for (size_t i = 0; i < others.size(); ++i) {
    const bool is_option = others[i].starts_with('-') || (i > 0 && TakesSeparateValue(others[i - 1]));
    if (is_option) compiler_options.push_back(others[i]);
    test_options.push_back((is_option ? "--compiler-option=" : "--path=") + others[i]);
    has_path = has_path || !is_option;
  }
  ParseOptions(compiler_options);
  if (!has_path) throw Error("name an operator's folder or a repository; see belay test --help");
  // The command that repeats a case needs the settings that change its verdict.
  for (const SettingDescription& setting : DescribeSettings()) {
    const std::string variable(setting.variable);
    const std::string value = variables.contains(variable) ? variables.at(variable) : Variable(variable.c_str());
    const bool is_output =
        variable == "BELAY_COVER" || variable == "BELAY_CHECK_SARIF" || variable == "BELAY_CHECK_WRITE_SUPPRESSIONS";
    const bool is_off = value.empty() || (setting.value_name.empty() && value == "0");
    if (setting.option.empty() || setting.scope == SettingDescription::Scope::kProfile || is_output || is_off) continue;
    test_options.push_back(
        fmt::format("--setting={}{}", setting.option, setting.value_name.empty() ? "" : "=" + value));
  }

  const Installation& belay = Installation::Get();
  const std::string python = FindProgram("python3");
  if (python.empty()) throw Error("the references of the cases are written in Python, and there is no python3 on PATH");
  Command command = {python, "-B", "-Xutf8", belay.library_folder / "belay/cases",
                     "--belay=" + (belay.program_folder / "belay").string()};
  Append(command, test_options);
  Supervisor(variables).Run(command);
}

}  // namespace belay::frontends
