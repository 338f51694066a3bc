// SinCos and the bitwise and logical routines of dav-3510, against the host's own operators.
#include <cmath>

#include "kernel_operator.h"
#include "tests/support/device.h"
#include "tests/support/random.h"

namespace belay::test {
namespace {

using namespace AscendC;
using testing::ElementsAre;

TEST(SinCos, GivesTheSinesFirstAndLeavesTheRestOfBothResults) {
  constexpr size_t kCount = 100, kRoom = 104;
  const std::vector<float> angles = Random(2).Values<float>(kRoom, -5000, 5000, 100);
  RunKernel([&] {
    const TPipe pipe;
    const auto x = PlaceInUb(0, angles);
    const auto sines = PlaceInUb(512, std::vector<float>(kRoom, 9)),
               cosines = PlaceInUb(1024, std::vector<float>(kRoom, 9));
    SinCos(sines, cosines, x, kCount);
    const std::vector<float> got_sines = ReadOnChip(sines), got_cosines = ReadOnChip(cosines);
    for (size_t i = 0; i < kRoom; ++i) {
      EXPECT_NEAR(got_sines[i], i < kCount ? std::sin(double{angles[i]}) : 9, 2e-7) << i;
      EXPECT_NEAR(got_cosines[i], i < kCount ? std::cos(double{angles[i]}) : 9, 2e-7) << i;
    }
  });
}

TEST(BitwiseRoutines, CombineEveryBitOfWideIntegers) {
  constexpr int64_t kLeft = 0x7C00'0000'0000'000C, kRight = -0x5A00'0000'0000'0006;
  RunKernel([&] {
    const auto x = PlaceInUb<int64_t>(0, {kLeft}), y = PlaceInUb<int64_t>(32, {kRight}),
               z = PlaceInUb<int64_t>(64, {0});
    BitwiseAnd(z, x, y, 1);
    EXPECT_THAT(ReadOnChip(z), ElementsAre(kLeft & kRight));
    BitwiseOr(z, x, y, 1);
    EXPECT_THAT(ReadOnChip(z), ElementsAre(kLeft | kRight));
    BitwiseXor(z, x, y, 1);
    EXPECT_THAT(ReadOnChip(z), ElementsAre(kLeft ^ kRight));
  });
}

TEST(BitwiseRoutines, SumTheExclusiveOrOfTwoTensors) {
  RunKernel([] {
    const auto x = PlaceInUb(0, std::vector<int16_t>(16, 0b1100)), y = PlaceInUb(32, std::vector<int16_t>(16, 0b1010));
    const auto sum = PlaceInUb<int16_t>(64, {0});
    ReduceXorSum(sum, x, y, PlaceInUb(1024, std::vector<uint8_t>(2048)), 10);
    EXPECT_THAT(ReadOnChip(sum), ElementsAre(10 * 0b0110));
  });
}

TEST(LogicalRoutines, TakeAnythingButZeroAsTrue) {
  RunKernel([] {
    const auto x = PlaceInUb<float>(0, {0, -0.0F, 0.5F, -INFINITY}), y = PlaceInUb<float>(32, {0, 3, 0, 3});
    const auto bytes = PlaceInUb<uint8_t>(64, {7, 7, 7, 7});
    const auto truth = bytes.ReinterpretCast<bool>();
    LogicalAnd(truth, x, y, 4);
    EXPECT_THAT(ReadOnChip(bytes), ElementsAre(0, 0, 0, 1));
    LogicalOr(truth, x, y, 4);
    EXPECT_THAT(ReadOnChip(bytes), ElementsAre(0, 1, 1, 1));
    LogicalNot(truth, x, 4);
    EXPECT_THAT(ReadOnChip(bytes), ElementsAre(1, 1, 0, 0));
    LogicalOrs(truth, x, 0.0F, 4);
    EXPECT_THAT(ReadOnChip(bytes), ElementsAre(0, 0, 1, 1));
    IsInf(truth, x, 4);
    EXPECT_THAT(ReadOnChip(bytes), ElementsAre(0, 0, 0, 1));
  });
}

}  // namespace
}  // namespace belay::test
