// A profile that cannot be right is refused.
#include <gmock/gmock.h>

#include "tests/support/project.h"

namespace belay::test {
namespace {

/// Issues an instruction from each of 2^depth call stacks.
constexpr char kBranches[] = R"(#include "acl/acl.h"
#include "kernel_operator.h"
using namespace AscendC;
template <int kDepth>
[[gnu::noinline, clang::optnone]] __aicore__ void BranchOut() {
  if constexpr (kDepth == 0) {
    Duplicate(LocalTensor<float>(TPosition::VECCALC, 0, 8), 0.0f, 8);
  } else {
    BranchOut<kDepth - 1>();
    BranchOut<kDepth - 1>();
  }
}
__global__ __vector__ void kernel() { BranchOut<17>(); }
int main() {
  kernel<<<1>>>();
  return aclrtSynchronizeDevice();
})";

TEST(ProfileLimits, ALaunchWithTooManyCallStacksFailsAndSaysWhy) {
  const Project project;
  project.Write("branches.asc", kBranches);
  const CommandResult result = project.Run({"belay", "profile", "branches.asc"});
  EXPECT_NE(result.status, 0);
  EXPECT_THAT(result.errors, testing::HasSubstr("more than 65,535 call stacks"));
}

}  // namespace
}  // namespace belay::test
