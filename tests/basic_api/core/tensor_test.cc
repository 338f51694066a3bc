#include <bit>

#include "belay/basic_api/scalar/integer.h"
#include "belay/basic_api/std/numeric_limits.h"
#include "belay/basic_api/system/init_output.h"
#include "belay/basic_api/tensor/tensor_list.h"
#include "belay/basic_api/vector/operators.h"
#include "tests/support/device.h"

namespace belay::test {
namespace {

using namespace AscendC;
using Std::Int;
using testing::ElementsAre;

TEST(LocalTensor, ViewsShareTheirBytes) {
  RunKernel([] {
    const LocalTensor<uint32_t> words = PlaceInUb<uint32_t>(64, {0x87654321, 0, 0, 0, 0, 0, 0, 0});
    const LocalTensor<int4b_t> nibbles = words.ReinterpretCast<int4b_t>();
    EXPECT_EQ(nibbles.GetSize(), 64);
    EXPECT_EQ(nibbles[2].GetValue(1), 4);
    EXPECT_EQ(nibbles.GetValue(7), -8);
    nibbles.SetValue(1, -1);
    words[1](1) = 7;
    *reinterpret_cast<uint32_t*>(words.GetPhyAddr(3)) = 9;
    EXPECT_THAT(ReadOnChip(words, 4), ElementsAre(0x876543F1, 0, 7, 9));
  });
}

TEST(LocalTensor, ScalarAccessToUbDoesNothingOnACubeCore) {
  RunKernel({.cube = 1, .vector = 0}, [] {
    const LocalTensor<float> tensor(TPosition::VECCALC, 0, 8);
    tensor.SetValue(0, 1);
    tensor(1) = 2;
    EXPECT_EQ(tensor.GetValue(0) + tensor(1), 0);
  });
}

TEST(LocalTensor, OperatorsWorkOnEveryElementOfTheDestination) {
  RunKernel([] {
    const LocalTensor<float> x = PlaceInUb<float>(0, {1, 2, 3}), y = PlaceInUb<float>(32, {10, 20, 30});
    LocalTensor<float> result = PlaceInUb<float>(64, {0, 0, 0});
    result = y - x;
    result = result * x;
    EXPECT_THAT(ReadOnChip(result), ElementsAre(9, 36, 81));
  });
}

TEST(Tensor, ScalarAccessOutsideMemoryStopsTheLaunch) {
  const DeviceBuffer<float> buffer(8);
  EXPECT_THAT(TryKernel([&] { buffer.tensor().SetValue(1 << 24, 1); }), Finds("out-of-bounds"));
  EXPECT_THAT(TryKernel([] { LocalTensor<float>(TPosition::VECIN, 0, 8).SetValue(48 * 1024, 1); }),
              Finds("out-of-bounds"));
}

TEST(Layout, MapsNestedCoordinatesToOffsets) {
  // Fractals of 2 by 4, two down and three across, with columns of fractals outermost.
  const auto layout =
      MakeLayout(MakeShape(MakeShape(2, 2), MakeShape(4, 3)), MakeStride(MakeStride(4, 8), MakeStride(1, 16)));
  for (int row = 0; row < 4; ++row) {
    for (int column = 0; column < 12; ++column)
      EXPECT_EQ(layout(MakeCoord(row, column)), column / 4 * 16 + row * 4 + column % 4);
  }
  EXPECT_EQ(Crd2Idx(7, MakeShape(3, 5), MakeStride(5, 1)), 1 * 5 + 2);
  EXPECT_EQ(layout.GetSize(), 48);

  using Trait = TensorTrait<half, TPosition::VECIN, Layout<Shape<Int<4>, Int<16>>, Stride<Int<32>, Int<1>>>>;
  static_assert(std::is_same_v<PrimT<Trait>, half>);
  EXPECT_EQ(LocalTensor<Trait>(256).GetSize(), 128);
}

TEST(ListTensorDesc, ReadsShapesAndPointers) {
  const DeviceBuffer<float> first(6, 1.5F), second(20, 2.5F);
  const auto address = [](const auto& buffer) { return reinterpret_cast<uint64_t>(buffer.data()); };
  const DeviceBuffer<uint64_t> words({56, 2, 2, 3, 2 | uint64_t{1} << 32, 4, 5, address(first), address(second)});
  const auto body = [&] {
    const ListTensorDesc list(words.data());
    EXPECT_EQ(list.GetSize(), 2);
    uint64_t shape[2];
    TensorDesc<float> desc;
    desc.SetShapeAddr(shape);
    list.GetDesc(desc, 1);
    EXPECT_THAT(shape, ElementsAre(4, 5));
    EXPECT_EQ(desc.GetDataObj().GetValue(19), 2.5F);
    list.GetDataPtr<float>(2);
  };
  EXPECT_THAT(TryKernel(body), Finds("bad-parameter", "index is 2"));
}

TEST(InitOutput, FillsExactlyTheElementsAsked) {
  const DeviceBuffer<int16_t> output(10'010, 1);
  RunKernel({.auto_sync = false}, [&] { InitOutput<int16_t>(output.tensor()[3], 10'001, 7); });
  std::vector<int16_t> expected(10'010, 1);
  std::fill_n(expected.begin() + 3, 10'001, 7);
  EXPECT_EQ(output.Read(), expected);
}

TEST(Scalar, CountsBitsAsDocumented) {
  EXPECT_EQ(GetSFFValue<1>(0x1000000000000100), 8);
  EXPECT_EQ(GetSFFValue<0>(~uint64_t{0}), -1);
  EXPECT_EQ(GetBitCount<0>(0xFF), 56);
  EXPECT_EQ(CountLeadingZero(0), 64);
  EXPECT_EQ(CountBitsCntSameAsSignBit(0x0100000000000020), 6);
  EXPECT_EQ(CountBitsCntSameAsSignBit(-1), -1);
  EXPECT_EQ(CeilDivision(INT32_MAX, 2), 1 << 30);
  EXPECT_EQ(CeilDivision(5, 0), 0);
}

TEST(NumericLimits, HasTheBitsOfHalf) {
  using Limits = NumericLimits<half>;
  const std::array values = {Limits::Max(), Limits::Lowest(), Limits::Min(), Limits::DeNormMin(),
                             Limits::NegativeInfinity()};
  EXPECT_THAT((std::bit_cast<std::array<uint16_t, 5>>(values)), ElementsAre(0x7BFF, 0xFBFF, 0x0400, 1, 0xFC00));
}

}  // namespace
}  // namespace belay::test
