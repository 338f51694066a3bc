// A wrong kernel cannot harm the host, and the host's own state cannot change a kernel's result.
#include <cfenv>

#include "kernel_operator.h"
#include "tests/runtime/verdict/steps.h"
#include "tests/support/checking.h"

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

namespace belay::test {
namespace {

using testing::AllOf;
using testing::Field;
using testing::HasSubstr;
using testing::Not;

using HostMemory = Steps;

auto IsStoppedAt(const std::string& place) {
  return AllOf(Ends(1, place + "error: [out-of-bounds]"), Field(&CommandResult::output, ""));
}

TEST_F(HostMemory, GivenAsAnArgumentFaultsWhenItIsUsed) {
  if (__has_feature(address_sanitizer)) GTEST_SKIP() << "the sanitizer's own look-up of the address faults first";
  for (const char* command : {"run", "check"}) {
    EXPECT_THAT(Belay(command, "store-host"), AllOf(IsStoppedAt(At("store_host")), Ends(1, "the host's memory")));
    EXPECT_THAT(Belay(command, "load-host"), IsStoppedAt(At("load_host")));
  }
  project_.Write("store.c", R"(#include "acl/acl.h"
__global__ __vector__ void store(int count, __gm__ int* const out) { out[0] = count; }
int main(void) { static int host = 0; store<<<1>>>(5, &host); return host; })");
  EXPECT_THAT(Shell("belay run store.c"), IsStoppedAt("store.c:2: "));
}

TEST_F(HostMemory, ReachedInAnyOtherWayIsAFindingOfTheChecker) {
  EXPECT_THAT(Belay("check", "store-indirectly"), IsStoppedAt(At("store_indirectly")));
}

TEST_F(Steps, AnOverrunOfALocalArrayIsStoppedWhateverItsSize) {
  if (__has_feature(address_sanitizer)) GTEST_SKIP() << "the sanitizer stops at the overrun";
  EXPECT_THAT(Belay("check", "subscript=8 pointer=8"), PassesInSilence());
  for (const std::string count : {"9", "100000"}) {
    EXPECT_THAT(Belay("check", "subscript=" + count), IsStoppedAt(At("subscript")));
    EXPECT_THAT(Belay("check", "pointer=" + count), IsStoppedAt(At("ramp")));
  }
  EXPECT_THAT(Belay("run", "pointer=100000 first"),
              AllOf(IsStoppedAt(At("ramp")), Ends(1, "runs off the core's stack")));
}

TEST_F(Steps, AFrameworksSignalHandlersAndBelaysDoNotDisplaceEachOther) {
  if (__has_feature(undefined_behavior_sanitizer)) GTEST_SKIP() << "the sanitizer stops at the division";
  EXPECT_THAT(Belay("run", "framework framework first framework"), PassesInSilence());
}

TEST_F(Steps, AHundredThousandAllocationsCanBeLive) {
  EXPECT_THAT(Belay("run", "allocate=100000 first"), PassesInSilence());
  EXPECT_THAT(Belay("check", "allocate=100000 first"), PassesInSilence());
}

TEST_F(Steps, ALimitOnAddressSpaceIsNamed) {
  if (__has_feature(address_sanitizer)) GTEST_SKIP() << "the sanitizer cannot start under such a limit";
  Build();
  EXPECT_THAT(Shell("ulimit -v 4194304; belay run ./steps -- first"),
              Ends(1, "ulimit -v, or RLIMIT_AS, allows 4096 MiB"));
  EXPECT_THAT(Shell("ulimit -v 16777216; belay check ./steps -- first"), PassesInSilence());
}

TEST_F(Steps, LongLinesOfOutputArriveWhole) {
  std::string line;
  for (int i = 0; i < 1000; ++i) line += std::to_string(i % 10) + (i == 999 ? "\n" : " ");
  EXPECT_EQ(Belay("run", "print=2002").output, line + line + "0 1 ");
}

TEST(FloatingPointMode, OfTheHostDoesNotReachAKernelAndIsKept) {
  using namespace AscendC;
  std::vector<float> results;
  std::fenv_t usual;
  std::fegetenv(&usual);
  std::fesetround(FE_UPWARD);
#if defined(__x86_64__)
  constexpr unsigned kFlushesSubnormals = 0x8040;
  _mm_setcsr(_mm_getcsr() | kFlushesSubnormals);
#endif
  RunKernel([&] {
    const LocalTensor<float> values = PlaceInUb<float>(0, {0x1p-140f, 1.0f});
    Add(values, values, PlaceInUb<float>(32, {0x1p-140f, 0x1p-30f}), 2);
    results = ReadOnChip(values);
  });
  EXPECT_EQ(std::fegetround(), FE_UPWARD);
  std::fesetenv(&usual);
  EXPECT_THAT(results, testing::ElementsAre(0x1p-139f, 1.0f));
}

}  // namespace
}  // namespace belay::test
