#include "belay/basic_api/vector/compare.h"

#include <cmath>
#include <random>

#include "belay/basic_api/vector/mask.h"
#include "belay/basic_api/vector/operators.h"
#include "belay/basic_api/vector/select.h"
#include "tests/support/checking.h"
#include "tests/support/device.h"

namespace belay::test {
namespace {

using namespace AscendC;
using testing::Each;
using testing::ElementsAre;

bool Holds(CMPMODE mode, float a, float b) {
  const bool by_mode[] = {(a < b), (a > b), a == b, a <= b, a >= b, std::islessgreater(a, b)};
  return by_mode[static_cast<int>(mode)];
}

template <typename T>
void ExpectEveryModeToMatchTheModel() {
  constexpr uint32_t kLanes = 256 / sizeof(T), kCount = 3 * kLanes;
  constexpr float kValues[] = {-INFINITY, -1, -0.0F, 0, 1, INFINITY, NAN};
  std::mt19937 random(1);
  std::vector<T> a(kCount), b(kCount);
  for (uint32_t i = 0; i < kCount; ++i) a[i] = kValues[random() % 7], b[i] = kValues[random() % 7];
  for (const CMPMODE mode : {CMPMODE::LT, CMPMODE::GT, CMPMODE::EQ, CMPMODE::LE, CMPMODE::GE, CMPMODE::NE}) {
    ForEachSimdTarget([&] {
      RunKernel([&] {
        const auto lhs = PlaceInUb(0, a), rhs = PlaceInUb(1024, b);
        const LocalTensor<uint8_t> dst(TPosition::VECCALC, 2048, kCount / 8);
        const auto expect_bits = [&](auto operand_of) {
          const std::vector<uint8_t> bits = ReadOnChip(dst);
          for (uint32_t i = 0; i < kCount; ++i)
            ASSERT_EQ((bits[i / 8] >> i % 8 & 1) != 0, Holds(mode, a[i], operand_of(i))) << i;
        };
        Compare(dst, lhs, rhs, mode, kCount);
        expect_bits([&](uint32_t i) { return b[i]; });
        Compare(dst, lhs, rhs, mode, 1, 3, {1, 1, 0, 8, 8, 1});
        expect_bits([&](uint32_t i) { return b[i / kLanes * (kLanes / 8) + i % (kLanes / 8)]; });
        Compares(dst, lhs, T{1}, mode, kCount);
        expect_bits([](uint32_t) { return 1; });
      });
    });
  }
}

TEST(Compare, GivesABitForEachElementAndIsFalseForNan) {
  ExpectEveryModeToMatchTheModel<float>();
  ExpectEveryModeToMatchTheModel<half>();
}

TEST(Compare, RoundsItsCountDownToWholeRepeats) {
  const auto compare_100 = [] {
    const auto dst = PlaceInUb(1024, std::vector<uint8_t>(9, 5));
    CompareScalar(dst, PlaceInUb(0, std::vector<int32_t>(128, 7)), 7, CMPMODE::EQ, 100);
    EXPECT_THAT(ReadOnChip(dst), ElementsAre(255, 255, 255, 255, 255, 255, 255, 255, 5));
  };
  EXPECT_THAT(CheckKernel(compare_100), Finds("bad-parameter", "only 64 elements"));
}

TEST(Compare, OrdersNoIntegers) {
  const std::string finding = TryKernel([] {
    const auto tile = PlaceInUb(0, std::vector<int32_t>(64));
    auto dst = PlaceInUb(1024, std::vector<uint8_t>(8));
    dst = tile < tile;
  });
  EXPECT_THAT(finding, Finds("bad-parameter", "compares int32_t only with CMPMODE::EQ"));
}

TEST(CompareRegister, CarriesAComparisonToSelectAndToMemory) {
  RunKernel([] {
    std::vector<float> values(64);
    values[1] = values[63] = 9;
    const auto a = PlaceInUb(0, values), b = PlaceInUb(256, std::vector<float>(64, 4));
    const LocalTensor<float> dst(TPosition::VECCALC, 512, 64);
    const LocalTensor<uint64_t> bits(TPosition::VECCALC, 1024 + 16, 2);
    Compare(a, b, CMPMODE::GT, 64, {});
    PipeBarrier<PIPE_V>();
    Select<float, SELMODE::VSEL_CMPMASK_SPR>(dst, a, b, 1, {});
    GetCmpMask(bits);
    EXPECT_THAT(ReadOnChip(dst, 3), ElementsAre(4, 9, 4));
    EXPECT_THAT(ReadOnChip(bits), ElementsAre(0x8000000000000002, 0));
  });
}

class SelectOverTwoRepeats : public testing::Test {
 protected:
  using Floats = const LocalTensor<float>&;
  static constexpr uint32_t kSelectorOffset = 4096;

  /// The bits choose 1 in the first repeat and 2 in the second.
  static void Expect(float first, float second,
                     void (*select)(Floats dst, const LocalTensor<uint64_t>& bits, Floats ones, Floats twos)) {
    RunKernel([&] {
      const LocalTensor<float> dst(TPosition::VECCALC, 0, 128);
      select(dst, PlaceInUb<uint64_t>(kSelectorOffset, {UINT64_MAX, 0}), PlaceInUb(1024, std::vector<float>(128, 1)),
             PlaceInUb(2048, std::vector<float>(128, 2)));
      EXPECT_THAT(ReadOnChip(dst, 64), Each(first));
      EXPECT_THAT(ReadOnChip(dst[64], 64), Each(second));
    });
  }
};

TEST_F(SelectOverTwoRepeats, ReusesItsBitsOnlyInModeZero) {
  Expect(1, 1, [](Floats dst, const auto& bits, Floats a, Floats b) {
    Select(dst, bits, a, b, SELMODE::VSEL_CMPMASK_SPR, 128);
  });
  Expect(1, 2, [](Floats dst, const auto& bits, Floats a, Floats b) {
    Select(dst, bits, a, b, SELMODE::VSEL_TENSOR_TENSOR_MODE, 128);
  });
}

TEST_F(SelectOverTwoRepeats, FindsItsScalarInTheCompareRegister) {
  Expect(1, 2, [](Floats dst, const auto& bits, Floats a, Floats b) {
    SetCmpMask(b);
    PipeBarrier<PIPE_V>();
    Select(dst, bits, a, 2, {});
  });
}

TEST_F(SelectOverTwoRepeats, FindsTheAddressOfItsBitsInTheCompareRegister) {
  Expect(1, 2, [](Floats dst, const auto& /*bits*/, Floats a, Floats b) {
    SetCmpMask(PlaceInUb(8192, std::vector<uint32_t>(4, kSelectorOffset)));
    PipeBarrier<PIPE_V>();
    Select<float, SELMODE::VSEL_TENSOR_TENSOR_MODE>(dst, a, b, 2, {});
  });
}

TEST(Select, StopsAtAModeThatDisagreesWithItsSecondSource) {
  const std::string finding = TryKernel([] {
    const auto tile = PlaceInUb(0, std::vector<float>(64));
    Select(tile, PlaceInUb<uint64_t>(256, {0}), tile, 0.0F, SELMODE::VSEL_TENSOR_TENSOR_MODE, 64);
  });
  EXPECT_THAT(finding, Finds("bad-parameter", "src1 is a scalar, so selMode must be VSEL_TENSOR_SCALAR_MODE"));
}

}  // namespace
}  // namespace belay::test
