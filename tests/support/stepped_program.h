// Runs, through the commands, a program whose arguments name the steps that it takes. It is given by its absolute path,
// so that the cache builds it once for all tests.
#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <string>

#include "tests/support/project.h"

namespace belay::test {

class SteppedProgram : public testing::Test {
 protected:
  /// `source` is relative to the repository.
  explicit SteppedProgram(const std::filesystem::path& source) : source_(SourceFolder() / source) {}

  const std::filesystem::path& Source() const { return source_; }

  /// "FILE:LINE: ", for the line that has the comment @name.
  std::string At(const std::string& name) const {
    const std::string text = ReadFile(Source());
    const std::string before = text.substr(0, text.find("// @" + name + "\n"));
    return source_.filename().string() + ":" + std::to_string(std::ranges::count(before, '\n') + 1) + ": ";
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

 private:
  std::filesystem::path source_;
};

/// Matches a CommandResult.
MATCHER_P2(Ends, status, words, "") {
  return arg.status == status && testing::Value(arg.errors, testing::HasSubstr(words));
}

MATCHER(PassesInSilence, "") { return arg.status == 0 && arg.errors.empty() && arg.output.empty(); }

}  // namespace belay::test
