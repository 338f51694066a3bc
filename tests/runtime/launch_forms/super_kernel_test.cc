#include <gmock/gmock.h>

#include "tests/support/project.h"

namespace belay::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

constexpr char kProgram[] = R"(#include "acl/acl.h"
#include "kernel_operator.h"
using namespace AscendC;
__global__ __vector__ void Count(__gm__ int* y, int8_t mode, int16_t step) { y[GetBlockIdx() * 16] = -step; }
struct Arguments { __gm__ int* y; alignas(4) int8_t mode; alignas(4) int16_t step; };
template <int>
__sk__ __vector__ void Part(const Arguments* arguments, sk::SkSystemArgs* system) {
  GlobalTensor<int> y;
  y.SetGlobalBuffer(arguments->y + GetBlockIdx() * 16);
  y.SetValue(0, arguments->step * system->SkGetNumBlocks());
  if (arguments->mode != 1) DataCacheCleanAndInvalid<int, CacheLine::SINGLE_CACHE_LINE>(y);
  if (arguments->mode == 2) SyncAll();
#ifdef CARELESS
  TPipe pipe;
  if (block_idx > 99) return;
#endif
}
SK_BIND(Count, 4, Part<0>, Part<1>);
int main(int, char** argv) {
  int *y, host[64];
  aclrtMalloc((void**)&y, sizeof(host), ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemset(y, sizeof(host), 0, sizeof(host));
  Count<<<2>>>(y, atoi(argv[1]), 300);
  aclrtSynchronizeDevice();
  aclrtMemcpy(host, sizeof(host), y, sizeof(host), ACL_MEMCPY_DEVICE_TO_HOST);
  ::printf("%d %d %d\n", host[0], host[16], host[32]);
})";

TEST(SuperKernel, RunsABoundFunctionUnderTheRulesOfAFusedLaunch) {
  const Project project;
  project.Write("k.asc", kProgram);
  const auto check = [&](const char* blocks, const char* mode) {
    const CommandResult result = project.Run({"belay", "check", "--superkernel", blocks, "k.asc", "--", mode});
    return result.output + result.errors;
  };
  EXPECT_EQ(project.Run({"belay", "check", "k.asc", "--", "0"}).output, "-300 -300 0\n");
  EXPECT_EQ(check("4", "0"), "600 600 0\n");
  EXPECT_THAT(check("4", "1"), HasSubstr("k.asc:10: error: [cache-coherence]"));
  EXPECT_EQ(check("2", "2"), "600 600 0\n");
  EXPECT_THAT(check("4", "2"), HasSubstr("[deadlock]"));
  EXPECT_THAT(project.Run({"belay-cc", "--sanitizer", "-fsyntax-only", "-DCARELESS", "k.asc"}).errors,
              AllOf(HasSubstr("DestroyWithoutPipeAll"), HasSubstr("block_idx is of the whole fused launch")));
}

TEST(SuperKernel, RefusesAStructThatDoesNotMatchItsKernel) {
  constexpr char kSource[] = R"(__global__ __vector__ void Kernel(int16_t a, int16_t b) {}
    struct Packed { int16_t a, b; };
    __sk__ __vector__ void Part(const Packed*) {}
    SK_BIND(Kernel, 0, Part);)";
  EXPECT_THAT(Project().CheckSyntax(kSource).errors, HasSubstr("alignas(4)"));
}

}  // namespace
}  // namespace belay::test
