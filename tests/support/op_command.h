// A fixture that runs `belay op` as a user would.
#pragma once

#include <gmock/gmock.h>

#include <ranges>

#include "tests/support/project.h"

namespace belay::test {

class OpCommandTest : public testing::Test {
 protected:
  /// The folder of the example, or of one of the tests' own projects.
  static std::filesystem::path FolderOf(const std::string& name) {
    return SourceFolder() / (name == "scaled_add" ? "docs/examples" : "tests/runtime/operators/projects") / name;
  }

  /// `line` is split at spaces. Its first word is a name for FolderOf, or a path in the scratch folder.
  CommandResult Op(const std::string& line) const {
    std::vector<std::string> command = {"belay", "op"};
    for (const auto word : std::views::split(line, ' ')) command.emplace_back(word.begin(), word.end());
    if (std::filesystem::exists(FolderOf(command[2]))) command[2] = FolderOf(command[2]);
    return project_.Run(command);
  }

  void CopyProject(const std::string& name, const std::filesystem::path& to) const {
    std::filesystem::create_directories(project_.folder() / to);
    std::filesystem::copy(FolderOf(name), project_.folder() / to, std::filesystem::copy_options::recursive);
  }

  std::string Read(const std::string& file) const { return ReadFile(project_.folder() / file); }

  Project project_;
};

MATCHER_P(Prints, output, "") {
  return arg.status == 0 && testing::Value(arg.output, output) && arg.errors.find("warning") == std::string::npos;
}
MATCHER_P(FailsWith, cause, "") { return arg.status == 1 && testing::Value(arg.errors, testing::HasSubstr(cause)); }

}  // namespace belay::test
