// Quantisation and choices by a mask. The scales are powers of two, so that the results are exact.
#include "belay/tiling/routines/elementwise.h"

#include "belay/adv_api/filter/select.h"
#include "belay/adv_api/quantization/anti_quant.h"
#include "belay/adv_api/quantization/dequant.h"
#include "belay/adv_api/quantization/quant.h"
#include "tests/adv_api/routines/harness.h"

namespace belay::test {
namespace {

using namespace AscendC;

constexpr uint32_t kRows = 4, kColumns = 192, kCount = kRows * kColumns;

Numbers Tabulate(size_t count, const std::function<double(size_t)>& value) {
  Numbers values(count);
  for (size_t i = 0; i < count; ++i) values[i] = value(i);
  return values;
}

Numbers Scales(size_t count) {
  return Tabulate(count, [](size_t i) { return std::ldexp(1, static_cast<int>(i % 5) - 2); });
}

template <typename T>
void ExpectQuant() {
  const Numbers x = Draw<int32_t>(kCount, -100, 100), scales = Scales(kColumns),
                offsets = Draw<int32_t>(kColumns, -9, 9, 2);
  const auto rounded = [](double value) { return std::clamp(std::nearbyint(value), -128.0, 127.0); };
  ScratchRange scratch;
  GetAscendQuantMaxMinTmpSize(ShapeOf(kRows, kColumns), sizeof(T), scratch.max, scratch.min);
  for (const uint32_t bytes : scratch.both()) {
    RunWithUb([&](Ub& ub) {
      const auto dst = ub.Take<int8_t>(kCount);
      const auto src = ub.Place<T>(x);
      AscendQuant(dst, src, ub.Scratch(bytes), 1.5F, -3.0F);
      EXPECT_EQ(Read(dst), Tabulate(kCount, [&](size_t i) { return rounded(x[i] * 1.5 - 3); }));
      AscendQuant(dst, src, ub.Scratch(bytes), ub.Place<T>(scales), ub.Place<T>(offsets));
      EXPECT_EQ(Read(dst), Tabulate(kCount, [&](size_t i) {
                  return rounded(x[i] * scales[i % kColumns] + offsets[i % kColumns]);
                }));
    });
  }
}

TEST(AscendQuant, RoundsTiesToEvenAndSaturates) {
  ExpectQuant<half>();
  ExpectQuant<float>();
}

template <typename Dst, typename Scale>
void ExpectDequant(DequantParams params, uint32_t src_pitch, uint32_t dst_pitch) {
  const uint32_t rows = params.m * params.n / src_pitch, columns = params.calCount;
  const Numbers x = Draw<int32_t>(rows * src_pitch, -200, 200), scales = Scales(columns);
  ScratchRange scratch;
  GetAscendDequantMaxMinTmpSize(ShapeOf(params.m, params.n), sizeof(Dst), scratch.max, scratch.min);
  for (const uint32_t bytes : scratch.both()) {
    RunWithUb([&](Ub& ub) {
      const auto dst = ub.Take<Dst>(rows * dst_pitch);
      // The high word of a uint64_t scale is to be ignored.
      const auto scale =
          sizeof(Scale) < 8
              ? ub.Place<Scale>(scales)
              : ub.Place<float>(Tabulate(
                                    2 * columns, [&](size_t i) { return i % 2 == 0 ? scales[i / 2] : -1; }))
                    .template ReinterpretCast<Scale>();
      AscendDequant(dst, ub.Place<int32_t>(x), scale, ub.Scratch(bytes), params);
      EXPECT_EQ(Unpadded(Read(dst), columns, dst_pitch), Tabulate(rows * columns, [&](size_t i) {
                  return x[i / columns * src_pitch + i % columns] * scales[i % columns];
                }));
    });
  }
}

TEST(AscendDequant, ScalesTheFirstColumnsOfPaddedRows) {
  ExpectDequant<float, float>({5, 136, 130}, 136, 136);
  ExpectDequant<bfloat16_t, bfloat16_t>({4, 8, 4}, 8, 16);
  ExpectDequant<half, uint64_t>({3, 72, 72}, 72, 80);
}

TEST(AscendDequant, SplitsASingleRow) { ExpectDequant<float, bfloat16_t>({1, 48, 8}, 8, 8); }

template <typename Src, typename Dst>
void ExpectAntiQuant() {
  const Numbers x = Draw<int32_t>(kCount, -8, 8), scales = Scales(2 * kColumns),
                offsets = Draw<int32_t>(2 * kColumns, -9, 9, 2);
  const auto expected = [&](auto factor_of) {
    return Tabulate(kCount, [&](size_t i) { return (x[i] + offsets[factor_of(i)]) * scales[factor_of(i)]; });
  };
  ScratchRange scratch;
  GetAscendAntiQuantMaxMinTmpSize(ShapeOf(kRows, kColumns), ShapeOf(2, kColumns), false, ge::DT_INT8,
                                  std::is_same_v<Dst, half> ? ge::DT_FLOAT16 : ge::DT_BF16, scratch.max, scratch.min);
  for (const uint32_t bytes : scratch.both()) {
    RunWithUb([&](Ub& ub) {
      const auto dst = ub.Take<Dst>(kCount), scale = ub.Place<Dst>(scales), offset = ub.Place<Dst>(offsets);
      const auto src = ub.Place<Src>(x);
      AscendAntiQuant<Src, Dst, false>(dst, src, offset, scale, ub.Scratch(bytes), kRows, {2, kColumns, 2, kColumns});
      EXPECT_EQ(Read(dst), expected([](size_t i) { return i / (2 * kColumns) * kColumns + i % kColumns; }));
      AscendAntiQuant<Src, Dst, true>(dst, src, offset, scale, ub.Scratch(bytes), kColumns, {kRows, 3, kRows, 3});
      EXPECT_EQ(Read(dst), expected([](size_t i) { return i / 64; }));
      AscendAntiQuant<Src, Dst, false>(dst, src, static_cast<Dst>(offsets[0]), static_cast<Dst>(scales[0]),
                                       ub.Scratch(bytes), kRows);
      EXPECT_EQ(Read(dst), expected([](size_t) { return 0; }));
    });
  }
}

TEST(AscendAntiQuant, SharesFactorsWithinGroupsOfK) {
  ExpectAntiQuant<int8_t, half>();
  ExpectAntiQuant<int4b_t, half>();
  ExpectAntiQuant<int8_t, bfloat16_t>();
}

template <typename T, typename Mask>
void ExpectSelect(uint32_t columns, uint32_t mask_pitch) {
  const Numbers x = Draw<T>(kRows * columns, 1, 2), flags = Draw<int32_t>(kRows * mask_pitch, -2, 3);
  const auto is_set = [&](size_t i) { return flags[i / columns * mask_pitch + i % columns] != 0; };
  ScratchRange scratch;
  GetSelectMaxMinTmpSize(ShapeOf(kRows, columns), ShapeOf(1), sizeof(T), ShapeOf(kRows, mask_pitch), sizeof(Mask),
                         false, scratch.max, scratch.min);
  for (const uint32_t bytes : scratch.both()) {
    RunWithUb([&](Ub& ub) {
      const auto dst = ub.Take<T>(x.size()), src = ub.Place<T>(x);
      const auto mask = ub.Place<Mask>(flags);
      Select(dst, src, T{7}, mask, ub.Scratch(bytes), {kRows, columns, mask_pitch});
      EXPECT_EQ(Read(dst), Tabulate(x.size(), [&](size_t i) { return is_set(i) ? 7 : x[i]; }));
      SelectWithBytesMask(src, T{7}, src, mask, ub.Scratch(bytes), {kRows, columns, mask_pitch});
      EXPECT_EQ(Read(src), Tabulate(x.size(), [&](size_t i) { return is_set(i) ? x[i] : 7; }));
    });
  }
}

TEST(Select, TakesAMaskOfAnyWidthWithLongerRows) {
  ExpectSelect<float, int8_t>(8, 32);
  ExpectSelect<half, uint16_t>(144, 160);
  ExpectSelect<half, int32_t>(80, 80);
}

TEST(DropOut, InfersBytesOrBitsFromTheShape) {
  const Numbers x = Draw<float>(kCount, 1, 2), bytes = Draw<int32_t>(kCount, 0, 2),
                bits = Draw<int32_t>(kRows * 32, 0, 256);
  RunWithUb([&](Ub& ub) {
    const auto dst = ub.Take<float>(kCount), src = ub.Place<float>(x);
    const auto scratch = ub.Scratch(GetDropOutMinTmpSize(ShapeOf(kRows, kColumns), 4, false));
    DropOut(dst, src, ub.Place<uint8_t>(bytes), scratch, 0.25F, {kRows, kColumns, kColumns});
    EXPECT_EQ(Read(dst), Tabulate(kCount, [&](size_t i) { return 4 * x[i] * bytes[i]; }));
    DropOut(dst, src, ub.Place<uint8_t>(bits), scratch, 0.5F, {kRows, kColumns, 32});
    EXPECT_EQ(Read(dst), Tabulate(kCount, [&](size_t i) {
                return 2 * x[i] * (static_cast<int>(bits[i / kColumns * 32 + i % kColumns / 8]) >> i % 8 & 1);
              }));
  });
}

}  // namespace
}  // namespace belay::test
