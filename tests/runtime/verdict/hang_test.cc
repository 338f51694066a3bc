// A launch that does not end is never silent, and one that does end is never called a deadlock.
#include "tests/runtime/verdict/steps.h"

namespace belay::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

using Loops = Steps;

TEST_F(Loops, OfEveryFormGiveWayToTheCoreThatTheyWaitFor) {
  EXPECT_THAT(Shell("BELAY_THREADS=1 belay run --time-limit 20 \"$STEPS\" -- wait=0 wait=1 wait=2 wait=3"),
              PassesInSilence());
  EXPECT_THAT(Belay("check --time-limit 20", "wait=0"), PassesInSilence());
}

TEST_F(Loops, WhoseProgressIsInMemoryOrInTheClockAreNoDeadlock) {
  EXPECT_THAT(Belay("run", "progress=0 progress=1 progress=2"), PassesInSilence());
}

TEST_F(Loops, ThatNothingCanEndAreADeadlock) {
  for (const char* command : {"run", "check"})
    EXPECT_THAT(Belay(command, "spin"), Ends(1, At("spin") + "error: [deadlock]")) << command;
}

using EndlessLaunch = Steps;

TEST_F(EndlessLaunch, StopsAtItsTimeLimitAndTheNextOneRuns) {
  for (const std::string form : {"0", "1"}) {
    const CommandResult result = Belay("run --time-limit 0.2", "endless=" + form + " print=3");
    EXPECT_THAT(result, AllOf(Ends(1, At("endless" + form) + "error: [incomplete]"), Ends(1, "time limit of 0.2 s"),
                              Ends(1, At("waiter") + "note: vector core 0 waits here")));
    EXPECT_EQ(result.output, "0 1 2 ");
  }
  EXPECT_THAT(Belay("run --time-limit soon", ""), Ends(2, "--time-limit is 'soon'"));
}

TEST_F(EndlessLaunch, OnCtrlCSaysWhereItIsAndWhatWasFoundSoFar) {
  const CommandResult result = Shell("belay check \"$STEPS\" -- interrupt=1500 endless=1 print=3; echo $?");
  EXPECT_EQ(result.output, "130\n");
  EXPECT_THAT(result.errors, AllOf(HasSubstr(At("store") + "error: [pipe-race]"), HasSubstr("was interrupted"),
                                   HasSubstr(At("endless1")), HasSubstr("belay: 2 errors")));
}

TEST_F(EndlessLaunch, IsNamedOnceAfterTenSeconds) {
  const std::string errors = Belay("run --time-limit 10.5", "endless=0").errors;
  EXPECT_THAT(errors, AllOf(HasSubstr("kernel endless has used 10 s of CPU"),
                            HasSubstr(At("endless0") + "note: vector core 1 runs here")));
  EXPECT_EQ(errors.find("has used"), errors.rfind("has used"));
}

}  // namespace
}  // namespace belay::test
