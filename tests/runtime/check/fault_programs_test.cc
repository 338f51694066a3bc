// Each program in faults/ has one fault, on the line marked `// FAULT: kind`. -DFIXED selects the correct version.
#include <gmock/gmock.h>

#include <fstream>

#include "tests/support/project.h"

namespace belay::test {
namespace {

namespace fs = std::filesystem;

const fs::path kFolder = SourceFolder() / "tests/runtime/check/faults";

std::vector<std::string> ProgramNames() {
  std::vector<std::string> names;
  for (const fs::path& file : fs::directory_iterator(kFolder)) {
    if (file.extension() == ".asc") names.push_back(file.stem());
  }
  std::ranges::sort(names);
  return names;
}

class FaultProgram : public testing::TestWithParam<std::string> {
 protected:
  struct Mark {
    int line;
    std::string kind;
  };

  Mark FindMark() const {
    constexpr std::string_view kMark = "// FAULT: ";
    std::ifstream file(source_);
    std::string line;
    int number = 1;
    while (std::getline(file, line) && line.find(kMark) == std::string::npos) ++number;
    EXPECT_TRUE(file) << "no line is marked";
    return {number, file ? line.substr(line.find(kMark) + kMark.size()) : ""};
  }

  /// The build is that of a check, which the cache has already.
  int FailingSeeds(const std::string& variant) const {
    int count = 0;
    for (int seed = 1; seed <= 8; ++seed) {
      std::vector<std::string> command = Command(variant);
      command[1] = "run";
      command.insert(command.end(), {"--sanitizer", "--shake", std::to_string(seed)});
      count += project_.Run(command).status != 0 ? 1 : 0;
    }
    return count;
  }

  std::vector<std::string> Command(const std::string& variant) const {
    std::vector<std::string> command = {"belay", "check", variant, source_};
    if (GetParam().ends_with("_without_auto_sync")) command.emplace_back("--cce-auto-sync=off");
    return command;
  }

  const fs::path source_ = kFolder / (GetParam() + ".asc");
  const Project project_;
};

TEST_P(FaultProgram, IsReportedAtItsLineWithItsKindAndNothingElse) {
  const auto [number, kind] = FindMark();
  const CommandResult result = project_.Run(Command("-UFIXED"));
  EXPECT_NE(result.status, 0);
  EXPECT_THAT(result.errors,
              testing::HasSubstr(source_.string() + ":" + std::to_string(number) + ": error: [" + kind + "]"));
  EXPECT_THAT(result.errors, testing::HasSubstr("belay: 1 error and"));
  EXPECT_THAT(result.errors, testing::Not(testing::HasSubstr("belay_hook_")));
}

TEST_P(FaultProgram, IsSilentOnceFixed) {
  const CommandResult result = project_.Run(Command("-DFIXED"));
  EXPECT_EQ(result.status, 0);
  EXPECT_EQ(result.errors, "");
}

TEST_P(FaultProgram, GoesWrongWhenShakenIfItsFaultIsOneOfOrderAndNeverOnceFixed) {
  const std::string kind = FindMark().kind;
  if (kind.ends_with("-race") || kind == "cache-coherence") EXPECT_GT(FailingSeeds("-UFIXED"), 0);
  EXPECT_EQ(FailingSeeds("-DFIXED"), 0);
}

INSTANTIATE_TEST_SUITE_P(, FaultProgram, testing::ValuesIn(ProgramNames()),
                         [](const auto& each) { return each.param; });

}  // namespace
}  // namespace belay::test
