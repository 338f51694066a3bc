// Host programs and Python's ctypes find acl's functions by their C names, so a released name must stay exported.
#include <gmock/gmock.h>

#include <sstream>

#include "tests/support/project.h"

namespace belay::test {
namespace {

TEST(ReleasedAclNames, AreAllStillExported) {
  const std::filesystem::path libraries = BuildFolder() / "lib";
  const CommandResult exported = Project().Run({"nm", "--dynamic", "--defined-only", "--format=just-symbols",
                                                libraries / "libbelay_runtime.so", libraries / "libbelay_aclnn.so"});
  std::istringstream released(ReadFile(SourceFolder() / "tests/package/released/acl_names.txt"));
  int count = 0;
  for (std::string name; released >> name; ++count)
    EXPECT_THAT("\n" + exported.output, testing::HasSubstr("\n" + name + "\n"));
  EXPECT_GT(count, 50);
}

}  // namespace
}  // namespace belay::test
