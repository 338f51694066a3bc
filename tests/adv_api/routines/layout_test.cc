#include "belay/tiling/routines/layout.h"

#include <numeric>

#include "belay/adv_api/layout/broadcast.h"
#include "belay/adv_api/layout/pad.h"
#include "belay/adv_api/layout/transpose.h"
#include "belay/basic_api/pipe/tpipe.h"
#include "tests/adv_api/routines/harness.h"

namespace belay::test {
namespace {

using namespace AscendC;
using testing::ElementsAre;
using Axes = std::vector<uint32_t>;

Numbers Counting(size_t count) {
  Numbers values(count);
  std::iota(values.begin(), values.end(), 1);
  return values;
}

/// As numpy's reshape(shape).transpose(order).
Numbers Permuted(const Numbers& values, const Axes& shape, const Axes& order) {
  Numbers result(values.size());
  for (size_t i = 0; i < values.size(); ++i) {
    size_t rest = i, from = 0;
    for (auto axis = order.rbegin(); axis != order.rend(); rest /= shape[*axis++]) {
      from +=
          rest % shape[*axis] * std::accumulate(shape.begin() + *axis + 1, shape.end(), size_t{1}, std::multiplies());
    }
    result[i] = values[from];
  }
  return result;
}

TEST(Broadcast, RepeatsAlongEitherAxisWithoutPadding) {
  RunWithUb([](Ub& ub) {
    const uint32_t matrix[] = {2, 3}, column[] = {2, 1}, row[] = {1, 3};
    const auto dst = ub.Take<int8_t>(6), src = ub.Place<int8_t>({1, 2, 3});
    Broadcast<int8_t, 2, 1>(dst, src, matrix, column, ub.Scratch(1088));
    EXPECT_THAT(Read(dst), ElementsAre(1, 1, 1, 2, 2, 2));
    BroadCast<int8_t, 2, 0>(dst, src, matrix, row, ub.Scratch(96));
    EXPECT_THAT(Read(dst), ElementsAre(1, 2, 3, 1, 2, 3));
    Broadcast<int8_t, 1, 0>(dst, src, &matrix[1], &column[1], ub.Scratch(96));
    EXPECT_THAT(Read(dst), ElementsAre(1, 1, 1, 1, 2, 3));
  });
}

TEST(Broadcast, StopsAtAnAxisThatIsNotOne) {
  const std::string finding = TryKernel([] {
    Ub ub;
    const uint32_t to[] = {4, 8}, from[] = {2, 8};
    Broadcast<float, 2, 0>(ub.Take<float>(32), ub.Place<float>(Counting(16)), to, from);
  });
  EXPECT_THAT(finding, Finds("bad-parameter", "[2, 8] does not broadcast to [4, 8] along axis 0"));
}

TEST(Arange, StepsFromTheFirstValue) {
  RunWithUb([](Ub& ub) {
    const auto integers = ub.Take<int32_t>(200);
    const auto halves = ub.Take<half>(3);
    Arange(integers, (1 << 30) + 1, 3, 200);
    ArithProgression<half>(halves, -1, 0.5, 3);
    EXPECT_EQ(Read(integers)[199], (1 << 30) + 598);
    EXPECT_THAT(Read(halves), ElementsAre(-1, -0.5, 0));
    Arange(integers[3], 10, -4, 2);
    EXPECT_EQ(Read(integers)[4], 6);
  });
}

TEST(Fill, WritesExactlyItsElementsOfGlobalMemory) {
  const DeviceBuffer<float> memory(5, -1);
  RunKernel([&] {
    const TPipe pipe;
    InitGlobalMemory(memory.tensor()[1], 3, 2.0F);
  });
  EXPECT_THAT(memory.Read(), ElementsAre(-1, 2, 2, 2, -1));
}

TEST(Pad, WidensPackedRowsAndUnPadPacksThemAgain) {
  PadTiling packed, aligned;
  UnPadTiling unpad;
  PadTilingFunc(ShapeOf(2, 5), ShapeOf(2, 5), 32, 4, packed);
  PadTilingFunc(ShapeOf(2, 8), ShapeOf(2, 6), 32, 4, aligned);
  UnPadTilingFunc(ShapeOf(2, 8), 32, 4, unpad);
  RunWithUb([&](Ub& ub) {
    const auto rows = ub.Take<float>(16), narrow = ub.Take<float>(6);
    Pad(rows, ub.Place<float>(Counting(10)), {1, 2, -1}, ub.Scratch(1024), packed);
    EXPECT_THAT(Read(rows), ElementsAre(-1, 1, 2, 3, 4, 5, -1, -1, -1, 6, 7, 8, 9, 10, -1, -1));
    Pad(rows, rows, {0, 2, 0}, ub.Scratch(32), aligned);
    EXPECT_THAT(Read(rows), ElementsAre(-1, 1, 2, 3, 4, 5, 0, 0, -1, 6, 7, 8, 9, 10, 0, 0));
    UnPad(narrow, rows, {0, 5}, unpad);
    EXPECT_THAT(Read(narrow), ElementsAre(-1, 1, 2, -1, 6, 7));
  });
}

Numbers Transposed(int type, const TensorShape& shape, const Numbers& values, size_t result_size) {
  ConfusionTransposeTiling tiling;
  GetTransposeTilingInfo(shape, 32, 2, type, tiling);
  Numbers result;
  RunWithUb([&](Ub& ub) {
    const auto dst = ub.Place<int16_t>(Numbers(result_size));
    Transpose(dst, ub.Place<int16_t>(values), ub.Scratch(8192), static_cast<TransposeType>(type), tiling);
    result = Read(dst);
  });
  return result;
}

TEST(Transpose, PermutesTheAxesAsDocumented) {
  constexpr uint32_t kB = 2, kN = 16, kS = 16, kStrips = 2;
  const Numbers x = Counting(kB * kN * kStrips * kS * 16);
  // For the first six types the source is [B, N, D / 16, S, 16], since [H / 16] is [N, D / 16].
  const Axes orders[] = {{0, 3, 1, 2, 4}, {0, 3, 2, 1, 4}, {0, 1, 2, 3, 4},
                         {0, 1, 3, 2, 4}, {0, 3, 1, 2, 4}, {0, 1, 2, 3, 4}};
  for (int type = 1; type <= 6; ++type) {
    EXPECT_EQ(Transposed(type, ShapeOf(kB, kN, kS, 16 * kStrips), x, x.size()),
              Permuted(x, {kB, kN, kStrips, kS, 16}, orders[type - 1]))
        << type;
  }
  EXPECT_EQ(Transposed(7, ShapeOf(32, 512), x, x.size()), Permuted(x, {32, 512}, {1, 0}));
}

TEST(Transpose, SplitsAndMergesHeadsThatStraddleFractals) {
  constexpr uint32_t kN = 4, kS = 16, kD = 12;
  const Numbers rows = Counting(kS * kN * kD), merged = Permuted(rows, {kS, 3, 16}, {1, 0, 2});
  const auto shape = ShapeOf(1, kN, kS, kD);
  const Numbers heads = Transposed(3, shape, merged, kN * kS * 16);
  EXPECT_EQ(Unpadded(heads, kD, 16), Permuted(rows, {kS, kN, kD}, {1, 0, 2}));
  EXPECT_EQ(Transposed(5, shape, heads, rows.size()), rows);
  EXPECT_EQ(Transposed(6, shape, heads, rows.size()), merged);
}

template <DataFormat kFrom, DataFormat kTo>
constexpr TransDataConfig kConfig = {kFrom, kTo};

/// `order` permutes [N, C1, C0, D, H * W], in which `stored_batches` stands for N.
template <DataFormat kBlocked>
void ExpectTransData(uint32_t stored_batches, const Axes& order) {
  constexpr uint32_t kN = 3, kC = 18, kD = 2, kArea = 6;
  const Numbers x = Counting(kN * kC * kD * 16), valid = Unpadded(x, kArea, 16);
  Numbers padded(stored_batches * 32 * kD * kArea);
  for (uint32_t n = 0; n < kN; ++n)
    std::copy_n(&valid[n * kC * kD * kArea], kC * kD * kArea, &padded[n * 32 * kD * kArea]);
  RunWithUb([&](Ub& ub) {
    const auto layout = MakeLayout(MakeShape(kN, kC, kD, 2, 3), MakeStride());
    const TransDataParams<decltype(layout), decltype(layout)> params = {layout, layout};
    const auto blocked = ub.Take<int16_t>(padded.size()), back = ub.Take<int16_t>(x.size());
    const auto scratch = ub.Scratch(65536);
    TransData<kConfig<DataFormat::NCDHW, kBlocked>>(blocked, ub.Place<int16_t>(x), scratch, params);
    TransData<kConfig<kBlocked, DataFormat::NCDHW>>(back, blocked, scratch, params);
    EXPECT_EQ(Read(blocked), Permuted(padded, {stored_batches, 2, 16, kD, kArea}, order));
    EXPECT_EQ(Unpadded(Read(back), kArea, 16), valid);
  });
}

TEST(TransData, BlocksChannelsWithZerosAndUndoesThat) {
  ExpectTransData<DataFormat::NDC1HWC0>(3, {0, 3, 1, 4, 2});
  ExpectTransData<DataFormat::FRACTAL_Z_3D>(16, {3, 1, 4, 0, 2});
}

}  // namespace
}  // namespace belay::test
