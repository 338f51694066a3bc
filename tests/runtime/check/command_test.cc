// What `belay check` and BELAY_CHECK=1 do with findings.
#include <gmock/gmock.h>

#include "tests/support/project.h"

namespace belay::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

/// Ignores every status. It has an over-read on line 6, and with any argument a race on line 10 and a misalignment on
/// line 11.
constexpr const char* kProgram = R"(#include "acl/acl.h"
#include "kernel_operator.h"
using namespace AscendC;
__aicore__ inline void Work(GlobalTensor<float> global, bool is_faulty) {
  const LocalTensor<float> tile(TPosition::VECCALC, 0, 64);
  DataCopy(tile, global, 16);
  PipeBarrier<PIPE_ALL>();
  if (!is_faulty) return;
  DataCopy(tile, global, 8);
  Muls(tile, tile, 2.0f, 8);
  Muls(tile[1], tile, 2.0f, 8);
}
__global__ __vector__ void kernel(__gm__ float* data, bool is_faulty) {
  GlobalTensor<float> global;
  global.SetGlobalBuffer(data);
  Work(global, is_faulty);
}
int main(int argc, char**) {
  void* data = nullptr;
  aclrtMalloc(&data, 40, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemset(data, 40, 0, 40);
  for (int i = 0; i < 3; ++i) kernel<<<4>>>((float*)data, argc > 1);
}
)";

class CheckCommand : public testing::Test {
 protected:
  CheckCommand() { project_.Write("my kernel.asc", kProgram); }

  CommandResult Check(std::vector<std::string> options, bool is_faulty = true) const {
    options.insert(options.begin(), {"belay", "check", "my kernel.asc"});
    if (is_faulty) options.insert(options.end(), {"--", "faulty"});
    return project_.Run(options);
  }

  CommandResult Suppress(const std::string& rules) const {
    project_.Write("known.txt", rules);
    return Check({"--suppressions", "known.txt"});
  }

  Project project_;
};

TEST_F(CheckCommand, ReportsEveryDistinctFindingOnceAndFailsTheProgram) {
  const CommandResult result = Check({});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.errors,
              AllOf(HasSubstr("my kernel.asc:6: warning: [out-of-bounds]"),
                    HasSubstr("my kernel.asc:10: error: [pipe-race]"), HasSubstr("my kernel.asc:9: note: written here"),
                    HasSubstr("my kernel.asc:16: note: in Work, called from here"),
                    HasSubstr("my kernel.asc:11: error: [misaligned]"),
                    HasSubstr("belay: 2 errors and 1 warning, met 36 times")));
  EXPECT_EQ(project_.Run({"BELAY_THREADS=1", "belay", "check", "my kernel.asc", "--", "faulty"}).errors, result.errors);
}

TEST_F(CheckCommand, FailsOnAWarningOnlyWhenStrict) {
  EXPECT_EQ(Check({}, false).status, 0);
  EXPECT_EQ(Check({"--strict"}, false).status, 1);
}

TEST_F(CheckCommand, ReportsOnlyTheKindsAskedFor) {
  EXPECT_THAT(Check({"--only", "misaligned,deadlock"}).errors,
              AllOf(HasSubstr("[misaligned]"), Not(HasSubstr("[pipe-race]"))));
  const CommandResult result = Check({"--only", "races"});
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.errors, HasSubstr("'races' is no kind of finding; the kinds are pipe-race,"));
}

TEST_F(CheckCommand, ReadsVersion1OfTheSuppressionFormat) {
  const CommandResult result = Suppress(
      "\xEF\xBB\xBF# known\r\nbelay-suppressions 1\r\n\r\npipe-race file:my kernel.asc:9  # either side\r\n"
      "misaligned\tfunction:Wo*\r\n* kernel:other\r\nout-of-bounds file:*.asc:7");
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.errors, HasSubstr("0 errors and 1 warning, met 12 times; 2 suppressed"));
  EXPECT_EQ(Suppress("belay-suppressions 1\n* kernel:kernel\n").errors, "");
}

TEST_F(CheckCommand, NamesTheLineOfABadSuppression) {
  EXPECT_THAT(Suppress("pipe-race file:a\n").errors,
              HasSubstr("known.txt:1: a suppression file starts with 'belay-suppressions 2'"));
  EXPECT_THAT(Suppress("belay-suppressions 3\n").errors, HasSubstr("format version '3'"));
  EXPECT_THAT(Suppress("belay-suppressions 1\n* in:a/b\n").errors, HasSubstr("known.txt:2: a file with an in: rule"));
  EXPECT_THAT(Suppress("belay-suppressions 1\n\npipe-race a.asc\n").errors,
              HasSubstr("known.txt:3: a rule is a kind, and then"));
  EXPECT_THAT(Suppress("belay-suppressions 1\npipe-race file:a.asc:x\n").errors, HasSubstr("'x' is no line number"));
  EXPECT_THAT(Check({"--suppressions", "absent.txt"}).errors, HasSubstr("cannot read the suppression file absent.txt"));
}

TEST_F(CheckCommand, WritesSarif) {
  Check({"--sarif", "findings.sarif"});
  const auto query = [&](const std::string& path) {
    project_.Write("query.cmake", "file(READ findings.sarif log)\nstring(JSON value GET \"${log}\" " + path +
                                      ")\nmessage(\"${value}\")");
    return project_.Run({"cmake", "-P", "query.cmake"}).errors;
  };
  EXPECT_EQ(query("version"), "2.1.0\n");
  EXPECT_EQ(query("runs 0 results 1 ruleId"), "pipe-race\n");
  EXPECT_EQ(query("runs 0 results 1 locations 0 physicalLocation artifactLocation uri"), "my%20kernel.asc\n");
  EXPECT_EQ(query("runs 0 results 1 locations 0 physicalLocation region startLine"), "10\n");
  EXPECT_THAT(Check({"--sarif", "absent/findings.sarif"}).errors, HasSubstr("cannot write absent/findings.sarif"));
}

TEST_F(CheckCommand, ChecksABuiltProgramAndSaysWhatItCannotSee) {
  ASSERT_EQ(project_.Run({"belay-cc", "my kernel.asc", "-o", "program"}).status, 0);
  const CommandResult result = project_.Run({"BELAY_CHECK=1", "./program", "faulty"});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.errors,
              AllOf(HasSubstr("built without --sanitizer"), HasSubstr("my kernel.asc:10: error: [pipe-race]")));
}

}  // namespace
}  // namespace belay::test
