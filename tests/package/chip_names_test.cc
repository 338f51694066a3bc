// Holds code to asking for features. A comparison with a chip's name would silently send a third chip down one branch.
#include <gmock/gmock.h>

#include <fstream>
#include <regex>
#include <set>

#include "tests/support/project.h"

namespace belay::test {
namespace {

namespace fs = std::filesystem;

/// Whether a line of code decides something by a chip's name. A `case` may, because the compiler checks its switch.
bool DecidesByName(const std::string& line) {
  static const std::regex kByName(R"(Arch::kDav\d+\b(?!:))"
                                  R"(|__(NPU_ARCH|CCE_AICORE)__\s*(==|!=|<|>)|(==|!=)\s*__(NPU_ARCH|CCE_AICORE)__)"
                                  R"(|(==|!=)\s*[\w:]*(DAV_\d+|ASCEND\d+|"dav-\d+"|\b(2201|3510)\b))");
  const std::string code = line.substr(0, line.find("//"));
  const auto holds = [&](const char* word) { return code.find(word) != std::string::npos; };
  return std::ranges::any_of(std::array{"2201", "3510", "Dav", "DAV_", "ASCEND", "_ARCH__", "_AICORE__"}, holds) &&
         std::regex_search(code, kByName);
}

TEST(ChipNames, TheScanTellsDecisionsFromSwitchesAndComments) {
  for (const char* line :
       {"if (core.arch == Arch::kDav3510) return;", "Arch arch = Arch::kDav2201;", "#if __NPU_ARCH__ != 2201",
        "return version == SocVersion::ASCEND950;", "if (name == \"dav-3510\")", "Index(arch) == 3510"}) {
    EXPECT_TRUE(DecidesByName(line)) << line;
  }
  for (const char* line : {"case Arch::kDav3510:", "x = 1;  // As if arch == Arch::kDav2201.", "#ifdef __NPU_ARCH__"})
    EXPECT_FALSE(DecidesByName(line)) << line;
}

TEST(ChipNames, AreComparedOnlyInTheTables) {
  const std::set<fs::path> tables = {"architecture.h", "parts.h", "target_features.h"};
  int files = 0;
  for (const char* layer : {"runtime", "basic_api", "adv_api", "c_api", "tiling", "cmake"}) {
    for (const fs::directory_entry& file : fs::recursive_directory_iterator(SourceFolder() / layer)) {
      if (!file.is_regular_file() || tables.contains(file.path().filename())) continue;
      ++files;
      std::ifstream stream(file.path());
      int number = 0;
      for (std::string line; std::getline(stream, line);) {
        ++number;
        EXPECT_FALSE(DecidesByName(line))
            << file.path().string() << ":" << number << ": ask for a field of Architecture in place of: " << line;
      }
    }
  }
  EXPECT_GT(files, 500);
}

}  // namespace
}  // namespace belay::test
