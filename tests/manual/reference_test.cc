// The reference is generated from the headers' comments, so a public call without one would have an empty entry.
#include <gmock/gmock.h>

#include "tests/support/project.h"

namespace belay::test {
namespace {

/// One header is replaced by a copy with calls that are known to lack a comment. Exactly those must be listed, which
/// shows both that the scan finds such calls and that Belay's own headers have none.
TEST(Reference, HasACommentForEveryPublicCall) {
  const std::string header = "belay/basic_api/system/core_index.h";
  const Project project;
  project.Write(header, ReadFile(SourceFolder() / "basic_api/include" / header) + R"(
#line 1000
namespace AscendC {
/// This comment is not for the next call.
inline void Commented() {}
inline void Bare() {}
struct Class {
  void Member();

 private:
  void Hidden();
};
}
#define BARE_MACRO(x)
)");
  // The system's Python is the one for which its packages install clang's bindings.
  const CommandResult result =
      project.Run({"/usr/bin/python3", "-B", SourceFolder() / "docs/site/headers.py", "-isystem", project.folder()});
  EXPECT_EQ(result.output, header + ":1003: Bare is public, and has no /// comment\n" +               //
                               header + ":1005: Class::Member is public, and has no /// comment\n" +  //
                               header + ":1011: BARE_MACRO is public, and has no /// comment\n")
      << result.errors;
  EXPECT_EQ(result.status, 1);
}

}  // namespace
}  // namespace belay::test
