// The oracle lists each format's values from its definition, and rounds by searching that list.
#include "belay/numeric/conversion.h"

#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <map>
#include <vector>

namespace belay::detail {
namespace {

/// The finite values that are not negative, with their codes.
using Ladder = std::map<double, uint32_t>;

Ladder PlainLadder(int fraction_bits, int bias, uint32_t codes) {
  Ladder ladder;
  for (uint32_t code = 0; code < codes; ++code) {
    const int exponent = static_cast<int>(code >> fraction_bits);
    const double fraction = (code & ((1U << fraction_bits) - 1)) / std::exp2(fraction_bits);
    ladder[exponent == 0 ? fraction * std::exp2(1 - bias) : (1 + fraction) * std::exp2(exponent - bias)] = code;
  }
  return ladder;
}

Ladder HiFloatLadder() {
  Ladder ladder = {{0, 0}};
  for (int m = 1; m < 8; ++m) ladder[std::exp2(m - 23)] = m;
  const auto add = [&](uint32_t high_bits, int exponent, int fraction_bits) {
    for (uint32_t m = 0; m < 1U << fraction_bits; ++m)
      ladder[std::exp2(exponent) * (1 + m / std::exp2(fraction_bits))] = high_bits << fraction_bits | m;
  };
  add(0b0001, 0, 3), add(0b001'0, 1, 3), add(0b001'1, -1, 3);
  for (int e = 0; e < 2; ++e) add(0b01'00 | e, 2 + e, 3), add(0b01'10 | e, -2 - e, 3);
  for (int e = 0; e < 4; ++e) add(0b10'000 | e, 4 + e, 2), add(0b10'100 | e, -4 - e, 2);
  for (int e = 0; e < 8; ++e) add(0b11'0000 | e, 8 + e, 1), add(0b11'1000 | e, -8 - e, 1);
  ladder.erase(49152);  // That code is infinity.
  return ladder;
}

struct Format {
  DataType type;
  Ladder ladder;
  double greatest;  ///< From the documentation's table of ranges.
};

const std::vector<Format> kFormats = {{DataType::kFloat8E4M3, PlainLadder(3, 7, 127), 448},
                                      {DataType::kFloat8E5M2, PlainLadder(2, 15, 124), 57344},
                                      {DataType::kFloat4E2M1, PlainLadder(1, 1, 8), 6},
                                      {DataType::kFloat4E1M2, PlainLadder(2, 1, 8), 1.75},
                                      {DataType::kHiFloat8, HiFloatLadder(), 32768}};

uint64_t FromFloat(float value, DataType type, Rounding rounding = Rounding::kNearestEven,
                   Overflow overflow = Overflow::kPass) {
  return ConvertBits(std::bit_cast<uint32_t>(value), type, DataType::kFloat, rounding, overflow);
}

TEST(SmallFloats, DecodeEveryCode) {
  for (const auto& [type, ladder, greatest] : kFormats) {
    EXPECT_EQ(ladder.rbegin()->first, greatest);
    const uint32_t sign = 1U << (BitsOf(type) - 1);
    size_t finite = 0;
    for (uint32_t code = 0; code < sign; ++code) finite += std::isfinite(ValueOf(code, type)) ? 1 : 0;
    EXPECT_EQ(finite, ladder.size()) << NameOf(type);
    for (const auto& [value, code] : ladder) {
      EXPECT_EQ(ValueOf(code, type), value) << NameOf(type);
      if (code != 0) EXPECT_EQ(ValueOf(sign | code, type), -value) << NameOf(type);
    }
  }
  EXPECT_TRUE(std::isnan(ValueOf(0xFF, DataType::kFloat8E4M3)) && std::isnan(ValueOf(0x7D, DataType::kFloat8E5M2)));
  EXPECT_TRUE(std::isnan(ValueOf(0x80, DataType::kHiFloat8)) && std::isnan(ValueOf(0xFF, DataType::kFloat8E8M0)));
  EXPECT_EQ(ValueOf(0xFC, DataType::kFloat8E5M2), -INFINITY);
  EXPECT_EQ(ValueOf(0xEF, DataType::kHiFloat8), -INFINITY);
}

TEST(SmallFloats, RoundEveryValueEveryTieAndTheirNeighbours) {
  for (const auto& [type, ladder, greatest] : kFormats) {
    const bool is_hifloat = type == DataType::kHiFloat8;
    for (auto above = std::next(ladder.begin()); above != ladder.end(); ++above) {
      const auto [low, low_code] = *std::prev(above);
      const auto [high, high_code] = *above;
      const auto tie = static_cast<float>((low + high) / 2);
      for (const float x : {static_cast<float>(low), std::nextafter(tie, 0.0F), tie, std::nextafter(tie, 1e9F),
                            static_cast<float>(high)}) {
        for (const bool negative : {false, true}) {
          const auto expect = [&](Rounding rounding, bool outwards) {
            const uint32_t code = x == high || (x != low && outwards) ? high_code : low_code;
            const bool is_signed = negative && !(is_hifloat && code == 0);
            EXPECT_EQ(FromFloat(negative ? -x : x, type, rounding), code | uint32_t{is_signed} << (BitsOf(type) - 1))
                << NameOf(type) << " " << x << " mode " << static_cast<int>(rounding);
          };
          expect(Rounding::kNearestAway, x >= tie);
          if (is_hifloat) continue;
          expect(Rounding::kNearestEven, x > tie || (x == tie && high_code % 2 == 0));
          expect(Rounding::kFloor, negative), expect(Rounding::kCeil, !negative), expect(Rounding::kTruncate, false);
        }
      }
    }
  }
}

TEST(SmallFloats, ScalesKeepOnlyTheExponent) {
  for (uint32_t code = 0; code < 255; ++code) {
    EXPECT_EQ(ValueOf(code, DataType::kFloat8E8M0), std::exp2(static_cast<int>(code) - 127));
    for (const uint32_t rest : {0x0000, 0x0040, 0x807F})
      EXPECT_EQ(ConvertBits(code << 7 | rest, DataType::kFloat8E8M0, DataType::kBFloat16, {}, Overflow::kPass), code);
  }
  EXPECT_EQ(FromFloat(-INFINITY, DataType::kFloat8E8M0), 0xFE);
  EXPECT_EQ(FromFloat(NAN, DataType::kFloat8E8M0), 0xFF);
}

TEST(SmallFloats, OverflowAsTheModeSays) {
  using enum DataType;
  const struct {
    DataType type;
    float value;
    uint64_t passed, clamped, clamped_keeping_nan;
  } cases[] = {{kFloat8E4M3, 464, 0x7E, 0x7E, 0x7E},
               {kFloat8E4M3, 465, 0x7F, 0x7E, 0x7E},
               {kFloat8E4M3, NAN, 0x7F, 0, 0x7F},
               {kFloat8E5M2, -61440, 0xFC, 0xFB, 0xFB},
               {kHiFloat8, 41000, 0x6F, 0x6E, 0x6E},
               {kHiFloat8, NAN, 0x80, 0, 0},
               {kFloat4E2M1, -INFINITY, 0xF, 0xF, 0xF},
               {kFloat4E1M2, NAN, 0, 0, 0},
               {kHalf, 70000, 0x7C00, 0x7BFF, 0x7BFF},
               {kInt8, 511, 0xFF, 0x7F, 0x7F},
               {kUint8, -10, 0xF6, 0, 0},
               {kInt16, INFINITY, 0x7FFF, 0x7FFF, 0x7FFF}};
  for (const auto& [type, value, passed, clamped, kept] : cases) {
    EXPECT_EQ(FromFloat(value, type), passed) << NameOf(type) << value;
    EXPECT_EQ(FromFloat(value, type, {}, Overflow::kClamp), clamped) << NameOf(type) << value;
    EXPECT_EQ(FromFloat(value, type, {}, Overflow::kClampKeepingNan), kept) << NameOf(type) << value;
  }
}

TEST(SmallFloats, HybridRoundingComparesWhatIsDroppedWithTheLastBits) {
  const auto hybrid = [](uint64_t bits, DataType src) {
    return ValueOf(ConvertBits(bits, DataType::kHiFloat8, src, Rounding::kHybrid, Overflow::kPass),
                   DataType::kHiFloat8);
  };
  // 17 is a quarter of the way from 16 to 20.
  EXPECT_EQ(hybrid(0x41880000 | 0x0FFF, DataType::kFloat), 20);
  EXPECT_EQ(hybrid(0x41880000 | 0x2000, DataType::kFloat), 16);
  EXPECT_EQ(hybrid(0x4C40, DataType::kHalf), 20);
  EXPECT_EQ(hybrid(0x4C41, DataType::kHalf), 16);
  EXPECT_EQ(hybrid(std::bit_cast<uint32_t>(1.03125F), DataType::kFloat), 1);
}

TEST(Conversion, RoundsWideIntegersOnce) {
  const auto convert = [](uint64_t bits, DataType dst, DataType src, Rounding rounding) {
    return ValueOf(ConvertBits(bits, dst, src, rounding, Overflow::kClamp), dst);
  };
  constexpr uint64_t kPastTie = (uint64_t{1} << 60) + (uint64_t{1} << 36) + 1;
  EXPECT_EQ(convert(kPastTie, DataType::kFloat, DataType::kInt64, Rounding::kNearestEven), 0x1.000002p60);
  EXPECT_EQ(convert(-kPastTie, DataType::kDouble, DataType::kInt64, Rounding::kFloor), -(0x1p60 + 0x1p36 + 256));
  EXPECT_EQ(convert(UINT64_MAX, DataType::kDouble, DataType::kUint64, Rounding::kTruncate), 0x1p64 - 2048);
  EXPECT_EQ(convert(0xFFFF, DataType::kUint32, DataType::kInt16, {}), 0);
}

}  // namespace
}  // namespace belay::detail
