// `belay op --sweep`.
#include "tests/support/op_command.h"

namespace belay::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;
using Sweep = OpCommandTest;

TEST_F(Sweep, FindsTheShapesWhereTilingTakesAFaultyBranch) {
  const CommandResult sweep = Op("sum_list --input x=float32:N --attr weights=1 --dim N=500..2000 --sweep");
  EXPECT_EQ(sweep.status, 1);
  EXPECT_THAT(sweep.output,
              AllOf(HasSubstr("N=700: key 10, blocks 1: ok"), HasSubstr("N=701: key 11, blocks 1: FAILED"),
                    HasSubstr("N=1000: key 11"), Not(HasSubstr("N=1001")), HasSubstr("sum_list.cpp:")));
  const size_t start = sweep.output.find("  belay op --check");
  ASSERT_NE(start, std::string::npos);
  EXPECT_THAT(project_.Run({"sh", "-c", sweep.output.substr(start, sweep.output.find('\n', start) - start)}),
              FailsWith("[out-of-bounds]"));
}

TEST_F(Sweep, VariesEqualExtentsTogetherWhenNoneHasAName) {
  const CommandResult sweep =
      Op("partial_copy --input x=float16:16:1 --expect y=float16:16:1 --attr count=16 --dim D16=16..17 --sweep");
  EXPECT_THAT(sweep.output,
              AllOf(HasSubstr("D16=16: key 0, blocks 1: ok"), HasSubstr("D16=17: key 0, blocks 1: FAILED"),
                    HasSubstr("--input x=float16:D16:1 --attr count=16 --expect y=float16:D16:1 --dim D16=17")));
}

TEST_F(Sweep, FailsWhereTilingSucceedsAndAsksForNoBlocks) {
  const CommandResult sweep = Op("partial_copy --input x=float16:N --attr count=16 --dim N=15..16 --sweep");
  EXPECT_EQ(sweep.status, 1);
  EXPECT_THAT(sweep.output, AllOf(HasSubstr("N=15: FAILED"), HasSubstr("N=16: key 0, blocks 1: ok")));
}

TEST_F(Sweep, TriesEmptyTensorsEachTypeAndBothModesAndNamesTheKeysThatItNeverReached) {
  EXPECT_THAT(Op("doubling --input x=float32:N --dim N=0..3 --sweep"),
              Prints(AllOf(HasSubstr("N=0: ok"), HasSubstr("N=3, deterministic: key 2, blocks 2: ok"),
                           HasSubstr("float16: key 1"), HasSubstr("NaN and infinity: key 1"),
                           HasSubstr("0 failed, 0 gave warnings; tiling keys 1, 2;"),
                           HasSubstr("tiling keys that no case reached: 77\n"))));
}

TEST_F(Sweep, FindsAFaultOfTheDeterministicBranch) {
  const CommandResult sweep = Op("doubling --input x=float32:N --dim N=8..8 --attr mistake=4 --sweep");
  EXPECT_EQ(sweep.status, 1);
  EXPECT_THAT(sweep.output, AllOf(HasSubstr("N=8: key 1, blocks 2: ok"), HasSubstr("[pipe-race]"),
                                  HasSubstr("N=8, deterministic: key 2, blocks 2: FAILED"),
                                  ContainsRegex("belay op --check .*--deterministic")));
}

TEST_F(Sweep, PrintsEachDistinctFindingOnce) {
  const std::string output = Op("doubling --input x=float32:N --dim N=6..66 --attr mistake=5 --sweep").output;
  EXPECT_THAT(output, AllOf(HasSubstr("[pipe-race]"), HasSubstr("[out-of-bounds]")));
  EXPECT_EQ(output.find("[pipe-race]"), output.rfind("[pipe-race]"));
}

TEST_F(Sweep, FindsAFaultThatOnlyNanBringsOut) {
  EXPECT_THAT(Op("doubling --input x=float32:N --dim N=999..999 --attr mistake=6 --sweep").output,
              AllOf(HasSubstr("N=999: key 1, blocks 2: ok"), HasSubstr("NaN and infinity: key 1, blocks 2: FAILED")));
}

TEST_F(Sweep, NamesTheLineOfTilingThatCutsAHugeCount) {
  const CommandResult sweep = Op("doubling --input x=float32:N --dim N=4096..5000000000 --attr mistake=1 --sweep");
  EXPECT_EQ(sweep.status, 1);
  EXPECT_THAT(sweep.output, AllOf(HasSubstr("N=4096: key 1, blocks 2: ok"), HasSubstr("doubling.cpp:12:"),
                                  HasSubstr("2147483648"), HasSubstr("--tile-only")));
}

}  // namespace
}  // namespace belay::test
