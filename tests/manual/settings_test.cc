#include "runtime/base/settings.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/project.h"

namespace belay::test {
namespace {

TEST(SettingsPage, IsTheTableOfSettings) {
  using enum SettingDescription::Scope;
  std::string page =
      "# Settings\n\n"
      "Each setting is an environment variable, so that it works under ctest, pytest and scripts. An option of `belay` "
      "sets\n"
      "the variable for the program that it runs. A switch is 1 or 0, and an empty variable counts as unset. A value "
      "that\n"
      "makes no sense ends the process with status 2. This page is made from `runtime/base/settings.inc`.\n"
      "\nBelay also reads the vendor's `ASCEND_RT_VISIBLE_DEVICES` and `HCCL_` variables, which "
      "[Several devices](ranks.md) lists.\n";
  for (const auto& [scope, title] : {std::pair(kRun, "Running"), std::pair(kCheck, "The checker"),
                                     std::pair(kProfile, "The profiler"), std::pair(kBuild, "Building")}) {
    page += fmt::format("\n## {}\n\n| Variable | Option | Meaning |\n|---|---|---|\n", title);
    for (const SettingDescription& setting : DescribeSettings()) {
      if (setting.scope != scope) continue;
      const std::string option =
          fmt::format("`{}{}{}`", setting.option, setting.value_name.empty() ? "" : " ", setting.value_name);
      page += fmt::format("| `{}` | {} | {} |\n", setting.variable, setting.option.empty() ? "" : option, setting.help);
    }
  }
  ExpectRecorded(SourceFolder() / "docs/settings.md", page);
}

}  // namespace
}  // namespace belay::test
