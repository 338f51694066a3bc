// Runs Belay's commands as a user would, in a scratch folder.
#pragma once

#include <filesystem>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/files.h"

namespace belay::test {

std::filesystem::path SourceFolder();
std::filesystem::path BuildFolder();

struct CommandResult {
  int status;
  std::string output;
  std::string errors;

  friend std::ostream& operator<<(std::ostream& stream, const CommandResult& result) {
    return stream << "status " << result.status << "\n" << result.output << result.errors;
  }
};

/// For a file of the repository that a test generates. With BELAY_UPDATE=1 it is rewritten.
void ExpectRecorded(const std::filesystem::path& file, const std::string& contents);

class Project {
 public:
  const std::filesystem::path& folder() const { return scratch_.path(); }
  void Write(const std::filesystem::path& name, std::string_view contents) const;

  /// Runs in the project's folder, with the built commands first on PATH. Leading NAME=VALUE words set the environment.
  CommandResult Run(const std::vector<std::string>& command) const;

  /// Compiles `source` after kernel_operator.h without linking: for calls that must be refused when compiled.
  CommandResult CheckSyntax(std::string_view source, const std::string& chip = "dav-2201") const;

 private:
  ScratchFolder scratch_;
};

}  // namespace belay::test
