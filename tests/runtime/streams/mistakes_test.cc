// The checker and --shake on the host's mistakes in mistakes.asc.
#include "tests/support/stepped_program.h"

namespace belay::test {
namespace {

using testing::HasSubstr;

class HostCode : public SteppedProgram {
 protected:
  HostCode() : SteppedProgram("tests/runtime/streams/mistakes.asc") {}

  /// How many of the seeds 1 to 8 make the program fail.
  int FailingSeeds(const std::string& steps) const {
    int count = 0;
    for (int seed = 1; seed <= 8; ++seed)
      count += Belay("run --shake " + std::to_string(seed), steps).status != 0 ? 1 : 0;
    return count;
  }
};

struct Mistake {
  std::string step, line, kind;
  /// For a race: the line of its other side, and words of the cure.
  std::string other_line, cure;
};

class HostMistake : public HostCode, public testing::WithParamInterface<Mistake> {};

TEST_P(HostMistake, IsReportedAtItsLineAndNotOnceFixed) {
  const Mistake& mistake = GetParam();
  const CommandResult result = Belay("check", mistake.step);
  EXPECT_NE(result.status, 0);
  EXPECT_THAT(result.errors, HasSubstr(At(mistake.line) + "error: [" + mistake.kind + "]"));
  EXPECT_THAT(result.errors, HasSubstr(mistake.cure));
  if (!mistake.other_line.empty()) EXPECT_THAT(result.errors, HasSubstr(At(mistake.other_line) + "note: "));
  EXPECT_THAT(Belay("check --strict", mistake.step + " fixed"), PassesInSilence());
  EXPECT_EQ(FailingSeeds(mistake.step + " fixed"), 0);
  if (mistake.kind != "stream-race") return;
  EXPECT_THAT(result.errors, HasSubstr("--shake"));
  EXPECT_THAT(Belay("run", mistake.step), PassesInSilence());
  EXPECT_GT(FailingSeeds(mistake.step), 0);
}

const Mistake kMistakes[] = {
    {"copy", "copy_back", "stream-race", "launch", "aclrtSynchronizeStream"},
    {"read_pinned", "read_pinned", "stream-race", "download", "aclrtSynchronizeStream"},
    {"reuse_pinned", "write_pinned", "stream-race", "upload", "aclrtSynchronizeStream"},
    {"small_signal_stack", "write_pinned", "stream-race", "upload", "aclrtSynchronizeStream"},
    {"free", "free", "stream-race", "launch", "aclrtSynchronizeStream"},
    {"streams", "other_launch", "stream-race", "launch", "aclrtStreamWaitEvent"},
    {"graph", "captured_launch", "stream-race", "launch", "aclrtStreamWaitEvent"},
    {"dereference", "dereference", "out-of-bounds", "", "aclrtMemcpy"},
    {"host_memory", "store", "out-of-bounds", "", "aclrtHostRegister"},
    {"direction", "direction", "bad-parameter", "", "ACL_MEMCPY_DEVICE_TO_HOST"},
    {"barrier", "barrier", "deadlock", "barrier", "__schedmode__(1)"},
    {"captured_wait", "captured_wait", "bad-parameter", "", "aclmdlRICaptureEnd"},
    {"unjoined", "unjoined", "bad-parameter", "", "record an event"},
    {"replay", "load", "out-of-bounds"},
    {"callback", "callback", "deadlock", "", "a callback cannot wait"},
};

INSTANTIATE_TEST_SUITE_P(, HostMistake, testing::ValuesIn(kMistakes), [](const auto& each) { return each.param.step; });

TEST_F(HostCode, IsWarnedOfLeakedAndUnusedMemoryOnlyOnRequest) {
  for (const auto& [step, words] : {std::pair("leak", "never freed"), std::pair("unused", "no kernel uses")}) {
    EXPECT_THAT(Belay("check", step), PassesInSilence());
    const CommandResult result = Belay("check --leaks", step);
    EXPECT_THAT(result, Ends(0, At("allocation") + "warning: [leak]"));
    EXPECT_THAT(result.errors, HasSubstr(words));
    EXPECT_THAT(Belay("check --leaks", std::string(step) + " fixed"), PassesInSilence());
  }
}

TEST_F(HostCode, SetsTheModeOfOverflowForTheStreamsThatItCreatesAfterwards) {
  EXPECT_THAT(Belay("run", "saturate"), PassesInSilence());
}

}  // namespace
}  // namespace belay::test
