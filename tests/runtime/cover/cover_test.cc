// `belay cover` and `belay op --cover`. The expected counts follow from the loops and the numbers of cores.
#include "tests/support/op_command.h"

namespace belay::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using Cover = OpCommandTest;

constexpr std::string_view kMixedKernel = R"(#include "acl/acl.h"
#include "kernel_operator.h"
template <typename T>
__aicore__ inline T Sum(T count) {
  T sum = 0;
  for (T i = 0; i < count; ++i)
    sum += i;
  return sum;
}
__aicore__ inline int Unused() { return 1 < 2; }
__global__ __mix__(1, 2) void count(__gm__ int* out, int choice) {
  if ASCEND_IS_AIC {
    Sum<int>(4);
    return;
  }
  switch (choice) {
    case 0:
    case 1:
      Sum<short>(5);
      break;
    default:
      out[1 << 28] = 1;
  }
  if (choice == 0) Sum<int>(0);
}
int main(int argc, char**) {
  void* out = nullptr;
  aclrtMalloc(&out, 64, ACL_MEM_MALLOC_HUGE_FIRST);
  count<<<3, nullptr, nullptr>>>(static_cast<int*>(out), argc);
  return aclrtSynchronizeStream(nullptr);
}
)";

TEST_F(Cover, CountsLinesBranchesAndFunctionsOverBothKindsOfCore) {
  project_.Write("my <kernel>.asc", kMixedKernel);
  for (int run = 0; run < 2; ++run) {
    const CommandResult result = project_.Run({"belay", "cover", "my <kernel>.asc", "--out", "out"});
    ASSERT_EQ(result.status, 0) << result;
    EXPECT_THAT(result.errors, HasSubstr("belay: covered "));
    // Three cube cores add four times each, and six vector cores five times. A second run starts afresh.
    EXPECT_THAT(Read("out/coverage.info"),
                AllOf(HasSubstr("\nDA:7,42\n"), HasSubstr("\nDA:13,3\n"), HasSubstr("\nDA:19,6\n"),
                      HasSubstr("\nDA:22,0\n"), HasSubstr("\nFNDA:0,Unused@10\n"), HasSubstr("\nFNDA:9,Sum@4\n"),
                      HasSubstr("\nBRDA:16,0,0,6\nBRDA:16,0,1,0\n"), HasSubstr("\nBRDA:24,0,0,0\nBRDA:24,0,1,6\n"),
                      Not(HasSubstr("\nDA:28,"))));
  }
  EXPECT_THAT(Read("out/index.html"), AllOf(HasSubstr("my &lt;kernel>.asc"), HasSubstr("return 1 &lt; 2;")));
}

TEST_F(Cover, FailsForAProgramThatWasBuiltWithoutCounters) {
  project_.Write("kernel.asc", kMixedKernel);
  ASSERT_EQ(project_.Run({"belay-cc", "-O0", "kernel.asc", "-o", "program"}).status, 0);
  EXPECT_THAT(project_.Run({"belay", "cover", "./program"}), FailsWith("no kernel was built with --cover"));
}

TEST_F(Cover, CountsTheKeysThatNeverRanAndTheirBranchesAsMissed) {
  const CommandResult result = Op("doubling --input x=float32:8 --cover out");
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_THAT(result.errors, HasSubstr("1 of 3 tiling keys"));
  EXPECT_THAT(Read("out/index.html"), HasSubstr("<td>Doubling<td>1 of 3<td>2, 77\n"));
  EXPECT_THAT(Read("out/coverage.info"),
              AllOf(HasSubstr("\nDA:38,1\n"), HasSubstr("\nDA:40,0\n"), HasSubstr("\nDA:42,0\n")));
}

}  // namespace
}  // namespace belay::test
