// The rounding of each pair of types is tested in tests/runtime/numeric, whose conversion is the model here.
#include <cmath>

#include "belay/basic_api/dav3510/reg/former_names.h"
#include "belay/numeric/conversion.h"
#include "tests/support/registers.h"

namespace belay::test {
namespace {

using namespace AscendC::Reg;
using AscendC::RoundMode;
using detail::DataType;
using detail::Rounding;

uint64_t BitsAt(const void* data, size_t index, uint32_t bits) {
  uint64_t word = 0;
  std::memcpy(&word, static_cast<const char*>(data) + index * bits / 8, (bits + 7) / 8);
  return bits == 4 ? word >> index % 2 * 4 & 15 : word;
}

DataType Unpaired(DataType type) { return type == DataType::kInt4Pair ? DataType::kInt4 : type; }

void CheckConversion(DataType dst_type, DataType src_type, Rounding rounding, uint8_t part, uint8_t flags,
                     Random& random) {
  const DataType to = Unpaired(dst_type), from = Unpaired(src_type);
  const uint32_t wide = std::max(BitsOf(to), BitsOf(from)), narrow = std::min(BitsOf(to), BitsOf(from));
  const size_t group = narrow == 4 ? 2 : 1, parts = wide / narrow;
  auto src = Holding<RegTensor<uint64_t>>(Tabulate<uint64_t>(32, [&](size_t) { return random.Bits(); }));
  if (from == DataType::kFloat)
    std::memcpy(static_cast<void*>(&src), random.Values<float>(32, -4000, 4000, 8).data(), 128);
  auto before = Holding<RegTensor<uint64_t>>(std::vector<uint64_t>(32, 0x5555555555555555)), dst = before;
  const MaskReg mask = random.Flip() ? kEveryBit : RandomMask(random);
  belay_reg_convert({uint8_t(dst_type), uint8_t(src_type), flags, uint8_t(rounding), part}, &dst, &src, &mask);

  for (size_t i = 0; i < 2048 / BitsOf(to); ++i) {
    const bool widens = BitsOf(to) > BitsOf(from);
    const size_t source =
        widens ? (i / group * parts + part) * group + i % group : i / group / parts * group + i % group;
    const bool is_written =
        (widens || i / group % parts == part) && BitOf(mask, source / group * group * BitsOf(from) / 8);
    const bool clamps = (flags & BELAY_REG_SATURATES) != 0 || (widens && IsInteger(from));
    const uint64_t input = BitsAt(&src, source, BitsOf(from));
    uint64_t expected = (flags & BELAY_REG_MERGES) != 0 ? BitsAt(&before, i, BitsOf(to)) : 0;
    if (is_written)
      expected = ConvertBits(input, to, from, rounding, clamps ? detail::Overflow::kClamp : detail::Overflow::kPass);
    const uint64_t got = BitsAt(&dst, i, BitsOf(to));
    ASSERT_TRUE(got == (expected & (UINT64_MAX >> (64 - BitsOf(to)))) ||
                (std::isnan(ValueOf(got, to)) && std::isnan(ValueOf(expected, to))))
        << NameOf(from) << " " << std::hex << input << " to " << NameOf(to) << " gives " << got << ", not " << expected
        << ", in mode " << int(rounding) << " with flags " << int(flags);
  }
}

TEST(RegisterCast, PlacesEveryPairOfTypesInEveryPartAndMode) {
  RunVectorFunction([] {
    detail::CurrentCore().vector.saturation.is_global = false;
    Random random(1);
    int pairs = 0;
    for (int from = 0; from < int(DataType::kOther); ++from) {
      for (int to = 0; to < int(DataType::kOther); ++to) {
        const auto src = DataType(from), dst = DataType(to);
        if (!detail::reg::CastTargetsOf(src).Contains(dst)) continue;
        ++pairs;
        const uint32_t a = BitsOf(Unpaired(src)), b = BitsOf(Unpaired(dst));
        for (int round = 0; round < 20 && !testing::Test::HasFailure(); ++round) {
          const Rounding rounding = dst == DataType::kHiFloat8
                                        ? (round % 2 ? Rounding::kHybrid : Rounding::kNearestAway)
                                        : Rounding(round % 5);
          // Only a result that can overflow has a saturating form.
          const bool may_saturate = IsInteger(Unpaired(dst)) || (b <= a && !IsInteger(src) && dst != DataType::kFloat);
          const uint8_t flags =
              (random.Flip() ? BELAY_REG_MERGES : 0) | (may_saturate && random.Flip() ? BELAY_REG_SATURATES : 0);
          CheckConversion(dst, src, rounding, random.Between<uint8_t>(0, std::max(a, b) / std::min(a, b) - 1), flags,
                          random);
        }
      }
    }
    // The documentation's summary has 55 pairs, and its table of modes adds int32_t to uint16_t.
    EXPECT_EQ(pairs, 56);
  });
}

constexpr CastTrait kOdd = {RegLayout::ONE, SatMode::NO_SAT, MaskMergeMode::ZEROING, RoundMode::CAST_FLOOR};
constexpr CastTrait kEven = {RegLayout::ZERO, SatMode::SAT, MaskMergeMode::MERGING, RoundMode::CAST_ROUND};

TEST(RegisterCast, ObeysItsOwnSaturationOnlyOnceTheGlobalModeIsOff) {
  RunVectorFunction([] {
    MaskReg all = kEveryBit;
    auto src = Holding<RegTensor<half>>({257, half(2.5)});
    RegTensor<uint8_t> dst;
    const auto cast = [&] {
      Cast<uint8_t, half, kOdd>(dst, src, all);
      Cast<uint8_t, half, kEven>(dst, src, all);
      return Tabulate<int>(4, [&](size_t i) { return ValuesIn(dst)[i]; });
    };
    EXPECT_THAT(cast(), testing::ElementsAre(255, 255, 3, 2));
    detail::CurrentCore().vector.saturation.is_global = false;
    EXPECT_THAT(cast(), testing::ElementsAre(255, 1, 3, 2));
  });
}

TEST(RegisterCast, HasTheTraitsThatKernelsBorrowFromTheLibrary) {
  RunVectorFunction([] {
    MaskReg all = kEveryBit;
    auto narrow = Holding<RegTensor<half>>({3, 9, -5, 9});
    RegTensor<float> wide;
    Cast<float, half, AscendC::layoutZMrgZ>(wide, narrow, all);
    EXPECT_EQ(ValuesIn(wide)[1], -5);
    wide = Holding<RegTensor<float>>({2049, 2051});
    Cast<half, float, AscendC::LayoutZMrgZRndRSatNS>(narrow, wide, all);
    EXPECT_TRUE(ValuesIn(narrow) == ValuesIn(Holding<RegTensor<half>>({2048, 0, 2052, 0})));
  });
}

TEST(RegisterCast, KeepsSixtyFourLanesWithAPair) {
  RunVectorFunction([] {
    MaskReg low_lanes = MaskWhere([](size_t bit) { return bit < 4 * 50; });
    auto words = Holding<RegTensor<int32_t>>(Tabulate<int32_t>(64, [](int i) { return -70000 * i; }));
    Pair<int64_t> longs;
    RegTensor<float> floats;
    Cast<int64_t, int32_t, kOdd>(longs, words, low_lanes);
    EXPECT_EQ(ValuesIn(longs), Tabulate<int64_t>(64, [](int i) { return i < 50 ? -70000 * i : 0; }));
    Cast<float, int64_t, kOdd>(floats, longs, low_lanes);
    EXPECT_EQ(ValuesIn(floats), Tabulate<float>(64, [](int i) { return i < 50 ? -70000 * i : 0; }));
  });
}

TEST(RegisterCast, IsFusedIntoExpSubAndMulsCast) {
  RunVectorFunction([] {
    MaskReg all = kEveryBit;
    auto a = Holding<RegTensor<half>>({9, 3, 9, 1}), b = Holding<RegTensor<half>>({9, 1, 9, 1});
    RegTensor<float> wide;
    FusedExpSub<float, half, RegLayout::ONE>(wide, a, b, all);
    EXPECT_FLOAT_EQ(ValuesIn(wide)[0], std::exp(2.0F));
    // 2049 lies midway between two halves.
    wide = Holding<RegTensor<float>>({1024.5F, -1});
    MulsCast<half, float, float, RegLayout::ONE>(a, wide, 2.0F, all);
    EXPECT_TRUE(ValuesIn(a) == ValuesIn(Holding<RegTensor<half>>({0, 2050, 0, -2})));
  });
}

}  // namespace
}  // namespace belay::test
