// Names that only the vendor's compiler keeps apart, by address space or by the side that they run on.
#include <gmock/gmock.h>

#include "tests/support/project.h"

namespace belay::test {
namespace {

using testing::HasSubstr;

TEST(Overloads, AreChosenByTheAddressAndByTheSide) {
  const Project project;
  project.Write("k.asc", R"(#include <cstdio>
#include "acl/acl.h"
__aicore__ inline int Where(__gm__ int* at, int32_t base) { return base + 1; }
template <typename T, int kBase> __aicore__ T Which(__ubuf__ T* at) { return kBase + 2; }
__aicore__ inline int Where(__ubuf__ int* place, int start) { return start + 2; }
template <typename T, int kBase> __aicore__ T Which(__gm__ T* at) { return kBase + 1; }
using half = __fp16;
struct Finder {
  __aicore__ int printf() const { return 0; }
  __aicore__ int Find(__gm__ int* at) const { return 1; }
  __aicore__ int Find(__ubuf__ int* at) const { return 2; }
};
extern "C" {
long Where(int* at, int base);
}
[[bisheng::core_ratio(0, 1)]] __global__ __aicore__ void Ask(__gm__ int* x) {
  __ubuf__ int tile[8];
  printf("%d %d %d\n", Where(x, 10), Where(tile, 10), Where((__ubuf__ int*)64, 10));
  printf("%d %d %d %d\n", Which<int, 20>(x), Which<int, 20>(tile), Finder().Find(x), Finder().Find(tile));
}
long Where(int*, int base) { return -base; }
int main(int argc, char**) {
  int* x = nullptr;
  if (argc == 1) aclrtMalloc((void**)&x, 32, ACL_MEM_MALLOC_HUGE_FIRST);
  Ask<<<1>>>(x);
  aclrtSynchronizeDevice();
  printf("%ld\n", Where(x, 10));
})");
  const CommandResult result = project.Run({"belay", "run", "k.asc"});
  EXPECT_EQ(result.output, "11 12 12\n21 22 1 2\n-10\n") << result;
  EXPECT_THAT(project.Run({"belay", "run", "k.asc", "--", "null"}).errors, HasSubstr("which a null pointer is for"));
}

TEST(VendorsCompiler, TakesPlainSourcesForTheHostAndStillBuildsKernels) {
  const Project project;
  project.Write("host.cpp", R"(#include "acl/acl.h"
#ifdef __CCE_AICORE__
#error This is for the host.
#endif
int main() {
  int32_t major = 0, minor = 0, patch = 1;
  uint32_t id = 0;
  aclrtStream stream = nullptr;
  aclrtStreamAttrValue stops = {ACL_STOP_ON_FAILURE}, unknown = {7};
  aclrtSetDevice(0), aclrtCreateStream(&stream), aclrtGetVersion(&major, &minor, &patch);
  return !(major == 1 && minor == 17 && patch == 0 && aclrtGetNotifyId(nullptr, &id) == ACL_ERROR_RT_FEATURE_NOT_SUPPORT &&
           aclrtSetStreamAttribute(stream, ACL_STREAM_ATTR_FAILURE_MODE, &stops) == ACL_SUCCESS &&
           aclrtSetStreamAttribute(stream, ACL_STREAM_ATTR_FAILURE_MODE, &unknown) != ACL_SUCCESS &&
           aclrtSetStreamAttribute(stream, ACL_STREAM_ATTR_PRIORITY, &stops) != ACL_SUCCESS);
})");
  project.Write("kernel.cpp", "__global__ __vector__ void Idle() {}");
  const CommandResult result = project.Run({"bash", "-c", R"sh(eval "$(belay env)" && bisheng -c host.cpp -o host.o &&
    bisheng -c kernel.cpp -o kernel.o && bisheng host.o kernel.o -o main && ./main)sh"});
  EXPECT_EQ(result.status, 0) << result;
}

}  // namespace
}  // namespace belay::test
