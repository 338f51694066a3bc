// belay-cc replaces no source, and leaves a file's permissions as they were.
#include <gmock/gmock.h>

#include "tests/support/project.h"

namespace belay::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class CompilerOutputs : public testing::Test {
 protected:
  void SetUp() override {
    for (const auto& [name, contents] : kSources) project_.Write(name, contents);
  }

  CommandResult Shell(const std::string& commands) const { return project_.Run({"bash", "-c", commands}); }

  static constexpr std::pair<const char*, const char*> kSources[] = {
      {"a.c", "#include \"table\"\nint main(void) { return kValue; }"},
      {"table", "enum { kValue };"},
      {"other.asc", "// Precious."},
      {"sub/a.c", "int b;"}};
  Project project_;
};

TEST_F(CompilerOutputs, ReplaceNoSourceWhetherOrNotItIsAnInput) {
  fs::create_symlink("other.asc", project_.folder() / "link");
  const std::pair<const char*, const char*> slips[] = {{"a.c -o other.asc", "other.asc is a source file"},
                                                       {"-c a.c -o link", "link is a source file"},
                                                       {"-E a.c -o other.asc", "other.asc is a source file"},
                                                       {"-lib a.c -o other.asc", "other.asc is a source file"},
                                                       {"-c a.c -MD -MF other.asc", "other.asc is a source file"},
                                                       {"-c a.c -MD -MF ./a.c", "a.c is an input"},
                                                       {"-c a.c -MD -MF table", "table is an input"},
                                                       {"a.c -o table", "table is an input"},
                                                       {"-E a.c -o table", "table is an input"},
                                                       {"-c a.c sub/a.c", "a.o would be written twice"},
                                                       {"-E a.c sub/a.c -o both.i", "both.i would be written twice"},
                                                       {"-c table", "no source among the inputs"}};
  for (const auto& [arguments, cause] : slips) {
    const CommandResult result = Shell(std::string("belay-cc ") + arguments);
    EXPECT_EQ(result.status, 1) << arguments;
    EXPECT_THAT(result.errors, HasSubstr(cause)) << arguments;
  }
  for (const auto& [name, contents] : kSources) EXPECT_EQ(ReadFile(project_.folder() / name), contents);
  EXPECT_EQ(Shell("belay-cc -E a.c -o plain.c && belay-cc -E a.c -o plain.c && belay-cc -c a.c -o /dev/null").status,
            0);
}

TEST_F(CompilerOutputs, KeepThePermissionsOfTheFilesThatTheyReplace) {
  const CommandResult result = Shell(R"(umask 022; touch a.o a.d a.a app; chmod 640 a.o a.d a.a; chmod 710 app
      belay-cc -c a.c -MD && belay-cc -lib a.o -o a.a && belay-cc a.a -o app && ./app && stat -c %a a.o a.d a.a app)");
  EXPECT_EQ(result.output, "640\n640\n640\n710\n") << result;
}

}  // namespace
}  // namespace belay::test
