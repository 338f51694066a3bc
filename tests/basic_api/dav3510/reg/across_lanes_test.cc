#include <cmath>
#include <numeric>

#include "belay/basic_api/dav3510/reg/former_names.h"
#include "belay/basic_api/vector/mask.h"
#include "tests/support/registers.h"

namespace belay::test {
namespace {

using namespace AscendC::Reg;

template <typename Register>
bool IsActive(const MaskReg& mask, size_t lane) {
  return BitOf(mask, lane * 256 / kLanes<Register>);
}

template <typename Register>
std::vector<double> NumbersIn(const Register& source) {
  return Tabulate<double>(kLanes<Register>, [values = ValuesIn(source)](size_t i) { return values[i]; });
}

/// The results of each run of `group` lanes, and then zeros.
std::vector<double> Reduced(const std::vector<double>& values, size_t group, size_t size,
                            const std::function<double(std::vector<double>)>& reduce) {
  return Tabulate<double>(size, [&](size_t i) {
    return i < values.size() / group ? reduce({values.begin() + i * group, values.begin() + (i + 1) * group}) : 0;
  });
}

template <typename Register, typename Sum = Register>
void CheckReductions(Random& random) {
  using T = typename Register::ActualT;
  constexpr size_t kCount = kLanes<Register>;
  Register src = Holding<Register>(random.Values<T>(kCount, std::is_unsigned_v<T> ? 0 : -15, 15)), dst;
  Sum sums;
  MaskReg mask = RandomMask(random);
  for (uint64_t& word : mask.words) word |= 0x0000010000000100;
  const auto active_or = [&, values = NumbersIn(src)](double filler) {
    return Tabulate<double>(kCount, [&](size_t i) { return IsActive<Register>(mask, i) ? values[i] : filler; });
  };
  const auto sum = [](const std::vector<double>& some) { return std::accumulate(some.begin(), some.end(), 0.0); };
  const auto check_extreme = [&](const std::vector<double>& values, const auto& find) {
    std::vector<T> expected(kCount);
    const uint64_t index = find(values) - values.begin();
    expected[0] = values[index];
    std::memcpy(&expected[1], &index, sizeof(T));
    EXPECT_TRUE(ValuesIn(dst) == expected) << NameOf(detail::kDataTypeOf<T>);
  };
  ReduceSum(sums, src, mask);
  EXPECT_EQ(NumbersIn(sums), Reduced(active_or(0), kCount, kLanes<Sum>, sum));
  ReduceMax(dst, src, mask);
  check_extreme(active_or(-99), std::ranges::max_element);
  Reduce<ReduceType::MIN>(dst, src, mask);
  check_extreme(active_or(99), std::ranges::min_element);
  if constexpr (sizeof(T) < 8) {
    ReduceDataBlock(sums, src, mask);
    EXPECT_EQ(NumbersIn(sums), Reduced(active_or(0), kCount / 8, kLanes<Sum>, sum));
    ReduceMaxWithDataBlock(dst, src, mask);
    EXPECT_EQ(NumbersIn(dst),
              Reduced(active_or(-99), kCount / 8, kCount, [](auto some) { return std::ranges::max(some); }));
    ReduceDataBlock<ReduceType::MIN, T, MaskMergeMode::ZEROING>(dst, src, mask);
    EXPECT_EQ(NumbersIn(dst),
              Reduced(active_or(99), kCount / 8, kCount, [](auto some) { return std::ranges::min(some); }));
  }
  if constexpr (!std::is_integral_v<T>) {
    PairReduceSum(src, src, mask);
    EXPECT_EQ(NumbersIn(src), Reduced(active_or(0), 2, kCount, sum));
  }
}

TEST(RegisterReductions, CombineOnlyActiveLanes) {
  RunVectorFunction([] {
    Random random(1);
    for (int round = 0; round < 8; ++round) {
      CheckReductions<RegTensor<half>>(random);
      CheckReductions<RegTensor<float>>(random);
      CheckReductions<RegTensor<int16_t>, RegTensor<int32_t>>(random);
      CheckReductions<RegTensor<uint32_t>>(random);
      CheckReductions<RegTensor<int64_t>>(random);
      CheckReductions<Pair<int64_t>>(random);
    }
  });
}

TEST(RegisterReductions, AddInATreeAndLetTheFirstNanWin) {
  RunVectorFunction([] {
    MaskReg all = kEveryBit, none = {};
    // In a row, each 1 would be lost against 2048.
    auto halves = Holding<RegTensor<half>>({2048, 0, 1, 1});
    Reduce(halves, halves, all);
    EXPECT_EQ(NumbersIn(halves)[0], 2050);
    RegTensor<float> src = Holding<RegTensor<float>>({INFINITY, -0.0F, -NAN, NAN}), dst;
    Reduce<ReduceType::MAX>(dst, src, all);
    EXPECT_TRUE(std::isnan(ValuesIn(dst)[0]));
    EXPECT_EQ(std::bit_cast<int>(ValuesIn(dst)[1]), 2);
    Reduce<ReduceType::MAX>(dst, src, none);
    EXPECT_EQ(ValuesIn(dst)[0], -INFINITY);
  });
}

TEST(RegisterHistograms, AddToTheirCounts) {
  RunVectorFunction([] {
    Random random(2);
    const std::vector<uint8_t> bytes = random.Values<uint8_t>(256, 100, 160);
    auto src = Holding<RegTensor<uint8_t>>(bytes);
    auto low = Holding<RegTensor<uint16_t>>(Counting<uint16_t>(128)), high = low;
    MaskReg mask = RandomMask(random);
    const auto count = [&](size_t from, size_t to) {
      return std::ranges::count(
          Tabulate<int>(256, [&](size_t i) { return BitOf(mask, i) && bytes[i] >= from && bytes[i] <= to; }), 1);
    };
    Histograms<uint8_t, uint16_t, HistogramsBinType::BIN0, HistogramsType::FREQUENCY>(low, src, mask);
    Histograms<uint8_t, uint16_t, HistogramsBinType::BIN1, HistogramsType::ACCUMULATE>(high, src, mask);
    EXPECT_EQ(ValuesIn(low), Tabulate<uint16_t>(128, [&](size_t i) { return i + 1 + count(i, i); }));
    EXPECT_EQ(ValuesIn(high), Tabulate<uint16_t>(128, [&](size_t i) { return i + 1 + count(0, 128 + i); }));
  });
}

template <typename Register>
void CheckPermutations(Random& random) {
  using T = typename Register::ActualT;
  constexpr size_t kCount = kLanes<Register>;
  const auto both = Tabulate<T>(2 * kCount, [&](size_t) { return random.Bits(); });
  const auto expect = [](const Register& got, const std::function<T(size_t)>& value) {
    EXPECT_EQ(ValuesIn(got), Tabulate<T>(kCount, value));
  };
  Register a = Holding<Register>({both.begin(), both.begin() + kCount}),
           b = Holding<Register>({both.begin() + kCount, both.end()}), c, d;
  DeInterleave(c, d, a, b);
  expect(c, [&](size_t i) { return both[2 * i]; });
  expect(d, [&](size_t i) { return both[2 * i + 1]; });
  Interleave(c, d, c, d);
  expect(c, [&](size_t i) { return both[i]; });
  expect(d, [&](size_t i) { return both[kCount + i]; });
  Arange(c, -100);
  expect(c, [](size_t i) { return i - 100; });
  Arange<T, IndexOrder::DECREASE_ORDER>(c, 5);
  expect(c, [](size_t i) { return 5 + kCount - 1 - i; });
  if constexpr (sizeof(T) <= 4) {
    MaskReg mask = RandomMask(random);
    std::vector<T> kept, below;
    for (size_t i = 0; i < kCount; ++i) {
      below.push_back(kept.size());
      if (IsActive<Register>(mask, i)) kept.push_back(both[i]);
    }
    GatherMask(c, a, mask);
    expect(c, [&](size_t i) { return i < kept.size() ? kept[i] : 0; });
    PrefixSum(c, mask);
    expect(c, [&](size_t i) { return below[i]; });
    Gather(a, a, b);
    expect(a, [&](size_t i) { return both[static_cast<size_t>(both[kCount + i]) % kCount]; });
  }
}

template <typename Narrow, typename Wide>
void CheckPacking() {
  using T = typename Narrow::ActualT;
  constexpr size_t kCount = kLanes<Wide>, kHalf = Wide::REG_NUM == 1 ? kCount : 0;
  constexpr HighLowPart kPart = kHalf != 0 ? HighLowPart::HIGHEST : HighLowPart::LOWEST;
  const auto values = Tabulate<T>(kLanes<Narrow>, [](int i) { return 40 - i; });
  Narrow narrow = Holding<Narrow>(values);
  Wide wide;
  UnPack<DefaultType, DefaultType, kPart>(wide, narrow);
  EXPECT_EQ(ValuesIn(wide), Tabulate<typename Wide::ActualT>(kCount, [&](size_t i) { return values[kHalf + i]; }));
  Pack<DefaultType, DefaultType, kPart>(narrow, wide);
  EXPECT_EQ(ValuesIn(narrow), Tabulate<T>(kLanes<Narrow>, [&](size_t i) { return i < kHalf ? 0 : values[i]; }));
}

TEST(RegisterPermutations, MoveLanesOfEveryWidth) {
  RunVectorFunction([] {
    Random random(3);
    CheckPermutations<RegTensor<int8_t>>(random);
    CheckPermutations<RegTensor<int16_t>>(random);
    CheckPermutations<RegTensor<int32_t>>(random);
    CheckPermutations<RegTensor<int64_t>>(random);
    CheckPermutations<Pair<int64_t>>(random);
    CheckPacking<RegTensor<int8_t>, RegTensor<int16_t>>();
    CheckPacking<RegTensor<uint16_t>, RegTensor<uint32_t>>();
    CheckPacking<RegTensor<int32_t>, RegTensor<int64_t>>();
    CheckPacking<RegTensor<int32_t>, Pair<int64_t>>();
    CheckPacking<RegTensor<uint32_t>, Pair<uint64_t>>();
  });
}

MaskReg Lanes(size_t width, size_t count, size_t period = 1) {
  return MaskWhere([=](size_t bit) { return bit % (width * period) == 0 && bit < width * count; });
}

TEST(Masks, FollowTheirPatternsAndCounts) {
  RunVectorFunction([] {
    EXPECT_EQ(CreateMask<half>(), Lanes(2, 128));
    EXPECT_EQ((CreateMask<int8_t, MaskPattern::VL128>()), Lanes(1, 128));
    EXPECT_EQ((CreateMask<float, MaskPattern::VL3>()), Lanes(4, 3));
    EXPECT_EQ((CreateMask<float, MaskPattern::M3>()), Lanes(4, 64, 3));
    EXPECT_EQ((CreateMask<half, MaskPattern::M4>()), Lanes(2, 128, 4));
    EXPECT_EQ((CreateMask<int64_t, MaskPattern::H>()), Lanes(8, 16));
    EXPECT_EQ((CreateMask<int64_t, MaskPattern::Q, RegTraitNumTwo>()), Lanes(4, 16));
    EXPECT_EQ((CreateMask<float, MaskPattern::ALLF>()), Lanes(4, 0));
    for (uint32_t count = 0; count < 200; ++count) {
      uint32_t left = count;
      EXPECT_EQ(UpdateMask<half>(left), Lanes(2, count));
      EXPECT_EQ(left, count - std::min(count, 128U));
    }
    AscendC::SetVectorMask<half>(1, 6);
    EXPECT_EQ(MoveMask<half>(), MaskWhere([](size_t bit) { return bit / 2 == 1 || bit / 2 == 2 || bit / 2 == 64; }));
    auto bits = Holding<RegTensor<uint32_t>>({0, 0, 0b101});
    MaskReg made;
    MaskGenWithRegTensor<uint32_t, 1>(made, bits);
    EXPECT_EQ(made, MaskWhere([](size_t bit) { return bit / 4 == 0 || bit / 4 == 2; }));
  });
}

TEST(Masks, CombineAndMoveBitByBit) {
  RunVectorFunction([] {
    Random random(4);
    MaskReg a = RandomMask(random), b = RandomMask(random), m = RandomMask(random), d, e;
    const auto both = [&](size_t i) { return i < 256 ? BitOf(a, i) : BitOf(b, i - 256); };
#define EXPECT_BITS(call, ...) EXPECT_EQ(call, MaskWhere([&](size_t i) { return __VA_ARGS__; }))
    EXPECT_BITS((MaskAnd(d, a, b, m), d), BitOf(m, i) && BitOf(a, i) && BitOf(b, i));
    EXPECT_BITS((MaskOr(d, a, b, m), d), BitOf(m, i) && (BitOf(a, i) || BitOf(b, i)));
    EXPECT_BITS((MaskXor(d, a, b, m), d), BitOf(m, i) && BitOf(a, i) != BitOf(b, i));
    EXPECT_BITS((MaskNot(d, a, m), d), BitOf(m, i) && !BitOf(a, i));
    EXPECT_BITS((MaskMov(d, a, m), d), BitOf(m, i) && BitOf(a, i));
    EXPECT_BITS((Move(d, a), d), BitOf(a, i));
    EXPECT_BITS((MaskSel(d, a, b, m), d), BitOf(BitOf(m, i) ? a : b, i));
    EXPECT_BITS((MaskPack(d, a), d), i < 128 && BitOf(a, 2 * i));
    EXPECT_BITS((Pack<HighLowPart::HIGHEST>(d, a), d), i >= 128 && BitOf(a, 2 * (i - 128)));
    EXPECT_BITS((MaskUnPack<HighLowPart::HIGHEST>(d, a), d), i % 2 == 0 && BitOf(a, 128 + i / 2));
    EXPECT_BITS((MaskDeInterleave<float>(d, e, a, b), d), both(i / 4 * 8 + i % 4));
    EXPECT_BITS(e, both(i / 4 * 8 + 4 + i % 4));
    EXPECT_BITS((MaskInterleave<half>(d, e, a, b), d), BitOf(i / 2 % 2 == 0 ? a : b, i / 4 * 2 + i % 2));
    EXPECT_BITS(e, BitOf(i / 2 % 2 == 0 ? a : b, 128 + i / 4 * 2 + i % 2));
  });
}

}  // namespace
}  // namespace belay::test
