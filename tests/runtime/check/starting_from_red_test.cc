// --write-suppressions, and the findings that need --sanitizer's hooks on registers and on division.
#include <gmock/gmock.h>

#include "tests/support/project.h"

namespace belay::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

constexpr std::string_view kDivisions = R"(#include "acl/acl.h"
template <typename T> __aicore__ inline void Share(T n) { volatile T share = 100 / n; }
__aicore__ inline void Rest(int n) { volatile int rest = 100 % n; }
__global__ __vector__ void first(int n, int m) {
  Share(n);
  volatile int own = 7 / n;
  Rest(m);
}
__global__ __vector__ void second(int n) { Share(n); }
int main(int argc, char**) {
  first<<<1>>>(0, 2 - argc);
  second<<<1>>>(0);
  return aclrtSynchronizeDevice();
})";

class WriteSuppressions : public testing::Test {
 protected:
  WriteSuppressions() { project_.Write("k.asc", kDivisions); }

  CommandResult Record() const { return project_.Run({"belay", "check", "--write-suppressions", "known", "k.asc"}); }
  std::string Known() const { return ReadFile(project_.folder() / "known"); }

  const Project project_;
};

TEST_F(WriteSuppressions, HidesTodaysFindingsAfterAnEditAndNoNewOne) {
  const CommandResult red = Record();
  EXPECT_EQ(red.status, 1);
  EXPECT_THAT(red.errors, HasSubstr("k.asc:2: error: [bad-parameter] an integer is divided by zero"));
  const std::string expected =
      "belay-suppressions 2\nbad-parameter in:first/Share\nbad-parameter in:first/first\nbad-parameter "
      "in:second/Share\n";
  EXPECT_EQ(Known(), expected);
  Record();
  EXPECT_EQ(Known(), expected);

  project_.Write("k.asc", "\n\n" + std::string(kDivisions));
  const CommandResult green = project_.Run({"belay", "check", "--suppressions", "known", "k.asc"});
  EXPECT_EQ(green.status, 0) << green;
  const CommandResult worse = project_.Run({"belay", "check", "--suppressions", "known", "k.asc", "--", "rest"});
  EXPECT_EQ(worse.status, 1);
  EXPECT_THAT(worse.errors, AllOf(HasSubstr("k.asc:5: error:"), HasSubstr("belay: 1 error")));
}

TEST_F(WriteSuppressions, KeepsWhatAFileOfTheFirstVersionHolds) {
  project_.Write("known", "\xEF\xBB\xBF# ours\r\nbelay-suppressions 1\r\n* kernel:first # since May");
  Record();
  EXPECT_EQ(
      Known(),
      "\xEF\xBB\xBF# ours\r\nbelay-suppressions 2\r\n* kernel:first # since May\r\nbad-parameter in:second/Share\r\n");
}

TEST_F(WriteSuppressions, LeavesAnyOtherFileAsItIs) {
  const CommandResult result = project_.Run({"belay", "check", "--write-suppressions", "k.asc", "k.asc"});
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.errors, HasSubstr("a suppression file starts with"));
  EXPECT_EQ(ReadFile(project_.folder() / "k.asc"), kDivisions);
}

TEST(StickyModes, AreReportedWithTheLineThatSetThem) {
  const Project project;
  project.Write("modes.asc", R"(#include "acl/acl.h"
    #include "kernel_operator.h"
    using namespace AscendC;
    __global__ __cube__ void modes(bool restores) {
      SetHF32Mode(true);
      SetMMLayoutTransform(true);
      SetLoadDataBoundary(1024);
      if (!restores) return;
      SetHF32Mode(false), SetMMLayoutTransform(false), SetLoadDataBoundary(0);
    }
    int main(int argc, char**) { modes<<<1>>>(argc > 1); return aclrtSynchronizeDevice(); })");
  EXPECT_EQ(project.Run({"belay", "check", "modes.asc", "--", "restore"}).errors, "");
  EXPECT_THAT(project.Run({"belay", "check", "modes.asc"}).errors,
              AllOf(HasSubstr("warning: [unpaired-event] HF32 is still on"),
                    HasSubstr("warning: [unpaired-event] the order in which Mmad"),
                    HasSubstr("warning: [unpaired-event] a boundary of L1"), HasSubstr("0 errors and 3 warnings")));
}

}  // namespace
}  // namespace belay::test
