// Runs steps.asc through the commands. It is named by its absolute path, so that the cache builds it once for all
// tests.
#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <string>

#include "tests/support/project.h"

namespace belay::test {

class Steps : public testing::Test {
 protected:
  static std::filesystem::path Source() { return SourceFolder() / "tests/runtime/verdict/steps.asc"; }

  /// "steps.asc:LINE: ", for the line that has the comment @name.
  static std::string At(const std::string& name) {
    const std::string text = ReadFile(Source());
    const std::string before = text.substr(0, text.find("// @" + name + "\n"));
    return "steps.asc:" + std::to_string(std::ranges::count(before, '\n') + 1) + ": ";
  }

  /// Runs a line of shell, in which $STEPS is the source.
  CommandResult Shell(const std::string& line) const {
    return project_.Run({"STEPS=" + Source().string(), "bash", "-c", line});
  }

  /// `command` is such as "check --strict".
  CommandResult Belay(const std::string& command, const std::string& steps) const {
    return Shell("belay " + command + " \"$STEPS\" -- " + steps);
  }

  /// Leaves ./steps, which is built with --sanitizer.
  void Build() const { ASSERT_EQ(Shell("belay-cc --sanitizer \"$STEPS\" -o steps").status, 0); }

  std::string Read(const std::string& file) const { return ReadFile(project_.folder() / file); }

  Project project_;
};

/// Matches a CommandResult.
MATCHER_P2(Ends, status, words, "") {
  return arg.status == status && testing::Value(arg.errors, testing::HasSubstr(words));
}

MATCHER(PassesInSilence, "") { return arg.status == 0 && arg.errors.empty() && arg.output.empty(); }

}  // namespace belay::test
