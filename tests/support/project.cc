#include "tests/support/project.h"

#include <gtest/gtest.h>

#include <cstdlib>

#include "runtime/base/process.h"

namespace belay::test {

std::filesystem::path SourceFolder() { return BELAY_SOURCE_DIR; }
std::filesystem::path BuildFolder() { return BELAY_BUILD_DIR; }

void ExpectRecorded(const std::filesystem::path& file, const std::string& contents) {
  if (std::getenv("BELAY_UPDATE") != nullptr) UpdateFile(file, contents);
  EXPECT_TRUE(ReadFile(file) == contents) << file << " is out of date; run this test with BELAY_UPDATE=1";
}

void Project::Write(const std::filesystem::path& name, std::string_view contents) const {
  std::filesystem::create_directories((scratch_ / name).parent_path());
  WriteFile(scratch_ / name, contents);
}

CommandResult Project::Run(const std::vector<std::string>& command) const {
  const ScratchFolder streams;
  Command full = {"env", "-C", folder(), "PATH=" + (BuildFolder() / "bin").string() + ":" + std::getenv("PATH"),
                  "BELAY_CACHE=" + (BuildFolder() / "test_cache").string()};
  belay::Append(full, command);
  const int status =
      belay::Run(full, {.input = "/dev/null", .output = streams / "output", .errors = streams / "errors"});
  return {status, ReadFile(streams / "output"), ReadFile(streams / "errors")};
}

CommandResult Project::CheckSyntax(std::string_view source, const std::string& chip) const {
  Write("snippet.asc", "#include \"kernel_operator.h\"\nusing namespace AscendC;\n" + std::string(source));
  return Run({"belay-cc", "--npu-arch=" + chip, "-fsyntax-only", "snippet.asc"});
}

}  // namespace belay::test
