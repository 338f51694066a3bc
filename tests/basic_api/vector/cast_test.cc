#include "belay/basic_api/vector/cast.h"

#include <algorithm>
#include <cmath>
#include <random>

#include "belay/basic_api/vector/compound_cast.h"
#include "belay/basic_api/vector/saturation.h"
#include "tests/support/checking.h"
#include "tests/support/device.h"
#include "tests/support/numbers.h"

namespace belay::test {
namespace {

using namespace AscendC;
using detail::kDataTypeOf;
using testing::ElementsAre;
using enum RoundMode;

/// The values of a type on either side of a number, which the oracle finds by search and never from bits.
struct Neighbours {
  Exact below, above;
  bool below_is_even;
};

Exact ValueOfBits(DataType type, uint32_t bits) {
  static Bytes bytes(sizeof(bits));
  std::memcpy(bytes.data(), &bits, sizeof(bits));
  return GetElement(bytes, type, 0);
}

/// For `x` >= 0. Beyond the largest finite value lies the power of two that infinity stands in for.
Neighbours FloatNeighbours(DataType type, Exact x) {
  const uint32_t infinity = type == DataType::kHalf ? 0x7C00 : type == DataType::kFloat ? 0x7F800000 : 0x7F80;
  uint32_t low = 0;
  for (uint32_t high = infinity; high - low > 1;) {
    const uint32_t middle = low + (high - low) / 2;
    (ValueOfBits(type, middle) <= x ? low : high) = middle;
  }
  const Exact below = ValueOfBits(type, low);
  return {below, low + 1 == infinity ? 2 * below - ValueOfBits(type, low - 1) : ValueOfBits(type, low + 1),
          low % 2 == 0};
}

Exact Choose(Exact x, const Neighbours& magnitudes, RoundMode mode) {
  const auto [below, above, below_is_even] = magnitudes;
  const Exact size = std::fabs(x), middle = below / 2 + above / 2;
  const bool goes_out = mode == CAST_FLOOR   ? x < 0
                        : mode == CAST_CEIL  ? x > 0
                        : mode == CAST_TRUNC ? false
                        : mode == CAST_ODD   ? below_is_even
                        : mode == CAST_ROUND ? size >= middle
                                             : size > middle || (size == middle && !below_is_even);
  return std::copysign(goes_out && size != below ? above : below, x);
}

struct Pair {
  DataType dst, src;
  std::vector<RoundMode> modes;
  void (*cast)(RoundMode mode, uint32_t count);
};

constexpr uint32_t kTile = 8192, kDstOffset = kTile * sizeof(int64_t);
const std::vector<RoundMode> kNone = {CAST_NONE}, kNamed = {CAST_RINT, CAST_FLOOR, CAST_CEIL, CAST_ROUND, CAST_TRUNC},
                             kNamedOrNone = {CAST_NONE, CAST_RINT, CAST_FLOOR, CAST_CEIL, CAST_ROUND, CAST_TRUNC};

template <typename Src, typename Dst>
Pair PairOf(const std::vector<RoundMode>& modes) {
  return {kDataTypeOf<Dst>, kDataTypeOf<Src>, modes, [](RoundMode mode, uint32_t count) {
            Cast(LocalTensor<Dst>(TPosition::VECCALC, kDstOffset, count),
                 LocalTensor<Src>(TPosition::VECCALC, 0, count), mode, count);
          }};
}

const std::vector<Pair> kPairs = {
    PairOf<int4b_t, half>(kNone),
    PairOf<int8_t, half>(kNone),
    PairOf<uint8_t, half>(kNone),
    PairOf<int16_t, half>(kNamedOrNone),
    PairOf<int16_t, float>(kNone),
    PairOf<half, int4b_t>(kNamedOrNone),
    PairOf<half, int8_t>(kNamedOrNone),
    PairOf<half, uint8_t>(kNamedOrNone),
    PairOf<half, int16_t>(kNamed),
    PairOf<half, int32_t>(kNamed),
    PairOf<half, float>(kNone),
    PairOf<bfloat16_t, int32_t>(kNamed),
    PairOf<bfloat16_t, float>(kNone),
    PairOf<int32_t, int16_t>(kNone),
    PairOf<int32_t, float>(kNamedOrNone),
    PairOf<int32_t, int64_t>(kNone),
    PairOf<float, int16_t>(kNamed),
    PairOf<float, int32_t>(kNamed),
    PairOf<float, int64_t>(kNamed),
    PairOf<float, float>(kNamed),
    PairOf<float, bfloat16_t>(kNamed),
    PairOf<float, half>({CAST_NONE, CAST_RINT, CAST_FLOOR, CAST_CEIL, CAST_ROUND, CAST_TRUNC, CAST_ODD}),
    PairOf<int64_t, int32_t>(kNone),
    PairOf<int64_t, float>(kNamed),
};

/// Every value of a narrow type. For a wide one, every leading 16 bits or every length, with tails on and beside ties.
Bytes SourcesOf(DataType type) {
  constexpr uint32_t kCount = 1 << 16;
  constexpr uint64_t kTails[] = {0, 1, 0xFFF, 0x1000, 0x1001, 0x3000, 0x7FFF, 0x8000, 0x8001, 0xE000, 0xF000, 0xFFFF};
  const uint32_t size = std::max(BitsOf(type) / 8, 1U);
  std::mt19937_64 random(7);
  Bytes bytes(kCount * size);
  for (uint64_t i = 0; i < kCount; ++i) {
    uint64_t bits = i;
    if (type == DataType::kFloat) bits = i << 16 | (i % 128 == 0 ? 0 : kTails[random() % std::size(kTails)]);
    if (size >= 4 && !IsFloat(type)) {
      const int64_t head = static_cast<int64_t>(random()) >> (37 + random() % 27);
      bits = (static_cast<uint64_t>(head) << random() % (8 * size - 24)) + random() % 3 - 1;
    }
    std::memcpy(&bytes[i * size], &bits, size);
  }
  return bytes;
}

std::vector<Bytes> ExpectedInEachMode(const Pair& pair, const Bytes& sources, size_t count) {
  const bool is_integral = !IsFloat(pair.dst) || pair.src == pair.dst;
  const Exact span = std::ldexp(Exact{1}, static_cast<int>(BitsOf(pair.dst)));
  const Exact lowest = pair.dst == DataType::kUint8 ? 0 : -span / 2;
  std::vector<Bytes> expected(pair.modes.size(), Bytes(count * BitsOf(pair.dst) / 8));
  for (size_t i = 0; i < count; ++i) {
    const Exact x = GetElement(sources, pair.src, i), whole = std::floor(std::fabs(x));
    Neighbours neighbours = {whole, whole + 1, std::floor(whole / 2) == whole / 2};
    if (!is_integral && std::isfinite(x)) neighbours = FloatNeighbours(pair.dst, std::fabs(x));
    for (size_t m = 0; m < pair.modes.size(); ++m) {
      Exact result = std::isfinite(x) ? Choose(x, neighbours, pair.modes[m]) : x;
      if (!IsFloat(pair.dst)) result = std::isnan(x) ? 0 : std::clamp(result, lowest, lowest + span - 1);
      SetElement(expected[m], pair.dst, i, pair.src == pair.dst && x == 0 ? 0 : result);
    }
  }
  return expected;
}

TEST(Cast, RoundsEverySourceValueCorrectlyInEveryMode) {
  for (const Pair& pair : kPairs) {
    const Bytes sources = SourcesOf(pair.src);
    const size_t count = sources.size() * 8 / BitsOf(pair.src), tile_bytes = kTile * BitsOf(pair.src) / 8;
    const std::vector<Bytes> expected = ExpectedInEachMode(pair, sources, count);
    for (size_t m = 0; m < pair.modes.size(); ++m) {
      ForEachSimdTarget([&] {
        Bytes actual;
        RunKernel([&] {
          for (auto tile = sources.begin(); tile != sources.end(); tile += tile_bytes) {
            PlaceInUb(0, Bytes(tile, tile + tile_bytes));
            pair.cast(pair.modes[m], kTile);
            const Bytes results =
                ReadOnChip(LocalTensor<uint8_t>(TPosition::VECCALC, kDstOffset, kTile * BitsOf(pair.dst) / 8));
            actual.insert(actual.end(), results.begin(), results.end());
          }
        });
        if (actual == expected[m]) return;
        for (size_t i = 0; i < count; ++i) {
          ASSERT_PRED2(AreIdentical, GetElement(actual, pair.dst, i), GetElement(expected[m], pair.dst, i))
              << NameOf(pair.src) << " " << GetElement(sources, pair.src, i) << " to " << NameOf(pair.dst)
              << " in mode " << static_cast<int>(pair.modes[m]);
        }
      });
    }
  }
}

template <typename Dst, typename Src>
std::vector<Dst> CastOnDevice(const std::vector<Src>& values, RoundMode mode, const std::function<void()>& prepare) {
  std::vector<Dst> results;
  RunKernel([&] {
    prepare();
    const LocalTensor<Dst> dst(TPosition::VECCALC, 1024, values.size());
    Cast(dst, PlaceInUb(0, values), mode, values.size());
    results = ReadOnChip(dst);
  });
  return results;
}

TEST(Cast, ReplacesInfinitiesAndNanInSaturatingMode) {
  EXPECT_THAT((CastOnDevice<half, float>({1e9F, -INFINITY, NAN, 2}, CAST_NONE,
                                         [] { SetSaturationFlag<SaturationMode::FLOAT>(true); })),
              ElementsAre(65504, -65504, 0, 2));
}

TEST(Cast, KeepsTheLowBitsWhenCastsDoNotSaturate) {
  const auto wrap = [] { SetSaturationFlag<SaturationMode::CAST>(false); };
  EXPECT_THAT((CastOnDevice<int16_t, int32_t>({0x12345, -40000}, CAST_NONE, wrap)), ElementsAre(0x2345, 25536));
  EXPECT_THAT((CastOnDevice<uint8_t, half>({300.5, -1}, CAST_CEIL, wrap)), ElementsAre(45, 255));
}

TEST(Cast, ScalesFromInt32ToHalfWithoutOverflowingOnTheWay) {
  EXPECT_THAT((CastOnDevice<half, int32_t>({1 << 20, -6}, CAST_NONE, [] { SetDeqScale(half{0x1p-10}); })),
              ElementsAre(1024, -6.0F / 1024));
}

TEST(Cast, NamesTheModesThatAPairOfTypesTakes) {
  EXPECT_THAT(CheckKernel([] { PairOf<float, bfloat16_t>({}).cast(CAST_NONE, 8); }),
              Finds("bad-parameter", "converts float to bfloat16_t only with CAST_RINT, CAST_FLOOR"));
}

TEST(Cast, RefusesHalfAByteOfInt4) {
  EXPECT_THAT(TryKernel([] { PairOf<half, int4b_t>({}).cast(CAST_NONE, 7); }), Finds("bad-parameter", "in pairs"));
}

TEST(Cast, ConvertsScalars) {
  EXPECT_EQ((ScalarCast<float, int32_t, CAST_ROUND>(-2.5F)), -3);
  EXPECT_EQ((Cast<float, int32_t, CAST_RINT>(2.5F)), 2);
  EXPECT_EQ(static_cast<float>(Cast<float, half, CAST_ODD>(2048.5F)), 2050);
  EXPECT_EQ(ToFloat(ToBfloat16(257.0F)), 256);
  EXPECT_EQ(Cast(Cast(259.0F)), 260);
}

TEST(CastDequant, FillsHalfOfEachBlockWithATruncatedScale) {
  RunKernel([] {
    std::vector<int16_t> values(32, 10);
    values[1] = -3000, values[17] = 30000;
    const auto dst = PlaceInUb(1024, std::vector<int8_t>(64, 99));
    SetDeqScale(0x1.001p-8F, -7, true);
    CastDequant<int8_t, int16_t, false, true>(dst, PlaceInUb(0, values), 18);
    std::vector<int8_t> expected(64, 99);
    std::fill_n(&expected[16], 16, -7);
    expected[17] = -19, expected[48] = -7, expected[49] = 110;
    EXPECT_EQ(ReadOnChip(dst), expected);
  });
}

TEST(CastDequant, TakesParametersForEachLaneOfABlock) {
  RunKernel([] {
    VdeqInfo info;
    std::vector<uint8_t> expected(64, 99);
    for (int lane = 0; lane < 16; ++lane) {
      info.vdeqScale[lane] = static_cast<float>(lane);
      info.vdeqOffset[lane] = -25;
      expected[lane] = expected[32 + lane] = std::clamp(20 * lane - 25, 0, 255);
    }
    SetDeqScale(LocalTensor<uint64_t>(TPosition::VECCALC, 2048, 16), info);
    const auto dst = PlaceInUb(1024, std::vector<uint8_t>(64, 99));
    CastDeq<uint8_t, int16_t, true, true, false>(dst, PlaceInUb(0, std::vector<int16_t>(32, 20)), 32, 1, {});
    EXPECT_EQ(ReadOnChip(dst), expected);
  });
}

}  // namespace
}  // namespace belay::test
