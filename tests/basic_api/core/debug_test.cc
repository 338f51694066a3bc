#include "belay/basic_api/debug/assert.h"
#include "belay/basic_api/debug/dump.h"
#include "belay/basic_api/sync/cross_core.h"
#include "tests/support/device.h"

namespace belay::test {
namespace {

using namespace AscendC;

std::string OutputOf(const std::function<void()>& body, Cores cores = {}) {
  testing::internal::CaptureStdout();
  RunKernel(cores, body);
  return testing::internal::GetCapturedStdout();
}

TEST(Printf, ReadsEachArgumentAsItsOwnType) {
  const auto body = [] {
    printf("%d %x %5.2f %f|%-3s|%lu%% %d", int64_t{-5'000'000'000}, -1, half(1.5), bfloat16_t(-2), "a", uint8_t{200});
  };
  EXPECT_EQ(OutputOf(body), "-5000000000 ffffffff  1.50 -2.000000|a  |200% %d");
}

TEST(Printf, KeepsTheLinesOfCoresApart) {
  const auto body = [] {
    printf("before ");
    SyncAll();
    printf("after\n");
  };
  EXPECT_EQ(OutputOf(body, {.blocks = 2}), "before after\nbefore after\n");
}

TEST(Printf, IsTheCLibrarysOnTheHost) {
  testing::internal::CaptureStdout();
  EXPECT_EQ(printf("%*d %.1f", 3, 7, half(0.5)), 7);
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "  7 0.5");
}

TEST(Assert, StopsAKernelEvenWithNdebug) {
  const int rows = 3;
  EXPECT_EQ(TryKernel([] { assert(rows == 3); }), "");
  EXPECT_THAT(TryKernel([] { assert(rows > 4, "only %d rows\n", rows); }),
              Finds("assertion", "`rows > 4` is false: only 3 rows"));
  EXPECT_THAT(TryKernel([] { Trap(); }), Finds("assertion"));
}

TEST(DumpTensor, PrintsInTheDocumentedFormat) {
  const auto body = [] {
    const LocalTensor<half> tensor = PlaceInUb<half>(256, {1, 2.5, 3});
    const uint32_t extents[] = {2, 2};
    DumpAccChkPoint(tensor, 5, 1, 2);
    DumpTensor(tensor, 6, 3, ShapeInfo(2, extents));
  };
  EXPECT_EQ(OutputOf(body),
            "DumpTensor: desc=5, addr=0x102, data_type=float16, position=UB, dump_size=2\n"
            "[2.500000, 3.000000]\n"
            "DumpTensor: desc=6, addr=0x100, data_type=float16, position=UB, dump_size=3\n"
            "shape is [2, 2], dumpSize is 3, data is not enough.\n"
            "[[1.000000,2.500000],\n[3.000000,-]]\n");
  EXPECT_THAT(TryKernel([] { DumpTensor(LocalTensor<float>(TPosition::VECIN, 0, 8), 0, 1 << 20); }),
              Finds("out-of-bounds"));
}

}  // namespace
}  // namespace belay::test
