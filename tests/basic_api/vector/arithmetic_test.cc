// Edge values, accuracy and registers of the element-wise calls. Their masks and strides are in lanes_test.cc.
#include <bit>
#include <cmath>

#include "belay/basic_api/vector/binary_scalar.h"
#include "belay/basic_api/vector/mask.h"
#include "belay/basic_api/vector/multiply_add.h"
#include "belay/basic_api/vector/operators.h"
#include "belay/basic_api/vector/saturation.h"
#include "belay/basic_api/vector/unary.h"
#include "tests/support/device.h"
#include "tests/support/numbers.h"
#include "tests/support/project.h"

namespace belay::test {
namespace {

using namespace AscendC;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr Exact kInf = INFINITY, kNan = NAN, kMaxHalf = 65504;

/// Expects `call(dst, a, b, count)` to give `expected` on every SIMD target. dst starts as a copy of b.
template <typename T>
void ExpectResults(const std::vector<Exact>& a, const std::vector<Exact>& b, const std::vector<Exact>& expected,
                   void (*call)(const LocalTensor<T>&, const LocalTensor<T>&, const LocalTensor<T>&, const int32_t&)) {
  constexpr DataType kType = detail::kDataTypeOf<T>;
  ForEachSimdTarget([&] {
    RunKernel([&] {
      const auto dst = PlaceInUb(0, Encode(kType, b));
      call(dst.template ReinterpretCast<T>(), PlaceInUb(256, Encode(kType, a)).template ReinterpretCast<T>(),
           PlaceInUb(512, Encode(kType, b)).template ReinterpretCast<T>(), a.size());
      for (size_t i = 0; i < a.size(); ++i)
        EXPECT_PRED2(AreIdentical, GetElement(ReadOnChip(dst), kType, i), expected[i]) << i;
    });
  });
}

TEST(MaxAndMin, PassNanOnAndOrderTheZeros) {
  ExpectResults<float>({kNan, 1, 0.0, -0.0}, {1, kNan, -0.0, 0.0}, {kNan, kNan, 0.0, 0.0}, Max);
  ExpectResults<half>({kNan, 1, 0.0, -0.0}, {1, kNan, -0.0, 0.0}, {kNan, kNan, -0.0, -0.0}, Min);
}

TEST(AddRelu, KeepsNanAndGivesOnlyPositiveZero) {
  ExpectResults<half>({kNan, -0.0, -kInf}, {1, -0.0, 1}, {kNan, 0.0, 0.0}, AddRelu);
}

TEST(MulAddDst, OverflowsInTheProduct) { ExpectResults<half>({-2}, {kMaxHalf}, {-kInf}, MulAddDst); }

TEST(Saturation, IsOffAtFirst) {
  ExpectResults<half>({kMaxHalf, kInf}, {kMaxHalf, -kInf}, {kInf, kNan}, Add);
  ExpectResults<int16_t>({32767, -32768}, {32767, -32768}, {-2, 0}, Add);
}

TEST(Saturation, ClampsHalfButNeverFloat) {
  const auto divide = [](const auto& dst, const auto& a, const auto& b, const int32_t& count) {
    SetCtrlSpr<48, 48>(0);
    EXPECT_TRUE(GetSaturationFlag<SaturationMode::FLOAT>());
    Div(dst, a, b, count);
    SetCtrlSpr<48, 48>(1);
    ResetCtrlSpr<48, 48>();
    EXPECT_EQ((GetCtrlSpr<48, 48>()), 0);
  };
  ExpectResults<half>({1, -1, 0, 1}, {0, 0, 0, 2}, {kMaxHalf, -kMaxHalf, 0, 0.5}, divide);
  ExpectResults<float>({1, 0}, {0, 0}, {kInf, kNan}, divide);
}

TEST(Saturation, ClampsIntegers) {
  ExpectResults<int32_t>({INT32_MIN, INT32_MIN, 3}, {INT32_MIN, INT32_MAX, -4}, {INT32_MAX, INT32_MIN, -12},
                         [](const auto& dst, const auto& a, const auto& b, const int32_t& count) {
                           SetSaturationFlag<SaturationMode::INT>(true);
                           Mul(dst, a, b, count);
                         });
}

template <int kBits>
constexpr auto kShiftLeft = [](const auto& dst, const auto& a, const auto& /*b*/, const int32_t& count) {
  ShiftLeft<int16_t>(dst, a, kBits, count);
};

TEST(Shift, MovesBitsIntoTheSignOfASignedElement) {
  ExpectResults<int16_t>({int16_t(0xAAAA), 0x5001}, {0, 0}, {0x5550, int16_t(0x8008)}, kShiftLeft<3>);
  ExpectResults<int16_t>({-1, 1}, {0, 0}, {0, 0}, kShiftLeft<16>);
}

TEST(Shift, RoundsToTheRightOnRequest) {
  ExpectResults<int16_t>({17, 15, -17, 32767}, {0, 0, 0, 0}, {1, 0, -1, 1024},
                         [](const auto& dst, const auto& a, const auto& /*b*/, const int32_t& count) {
                           ShiftRight<int16_t>(dst, a, 5, count, 1, {}, true);
                         });
}

TEST(Shift, StopsAtACountBeyondTheWidth) {
  const std::string finding = TryKernel([] {
    const auto tile = PlaceInUb<int16_t>(0, {1});
    kShiftLeft<17>(tile, tile, tile, 1);
  });
  EXPECT_THAT(finding, Finds("bad-parameter", "scalarValue is 17, and must be from 0 to 16"));
}

/// Over floats of every exponent, the function is within one unit in the last place, with the same bits on each target.
void ExpectAccurate(void (*call)(const LocalTensor<float>&, const LocalTensor<float>&, const int32_t&),
                    double (*exact)(double)) {
  std::vector<float> inputs = {0.0F, -0.0F, INFINITY, -INFINITY}, first;
  for (uint64_t bits = 1; bits <= UINT32_MAX; bits += 214'749)
    inputs.push_back(std::bit_cast<float>(static_cast<uint32_t>(bits)));
  ForEachSimdTarget([&] {
    RunKernel([&] {
      const auto tile = PlaceInUb(0, inputs);
      call(tile, tile, inputs.size());
      const std::vector<float> results = ReadOnChip(tile);
      if (first.empty()) first = results;
      for (size_t i = 0; i < inputs.size(); ++i) {
        const auto nearest = static_cast<float>(exact(inputs[i]));
        ASSERT_PRED2(AreIdentical, results[i], first[i]) << inputs[i];
        if (AreIdentical(results[i], nearest)) continue;
        ASSERT_LE(std::fabs(results[i] - exact(inputs[i])),
                  std::nextafter(std::fabs(nearest), INFINITY) - std::fabs(nearest))
            << inputs[i];
      }
    });
  });
}

TEST(Exp, IsWithinOneUlpOnEveryTarget) { ExpectAccurate(Exp, std::exp); }
TEST(Ln, IsWithinOneUlpOnEveryTarget) { ExpectAccurate(Ln, std::log); }

TEST(MaskRegister, IsLeftByAMaskedCallAndResetByACountedOne) {
  RunKernel([] {
    const auto tile = PlaceInUb(0, std::vector<float>(64));
    const auto step = [&](auto call) { call(), PipeBarrier<PIPE_V>(); };
    step([&] { Adds(tile, tile, 1.0F, 2, 1, {}); });
    step([&] { Adds<float, false>(tile, tile, 10.0F, MASK_PLACEHOLDER, 1, {}); });
    SetMaskCount();
    SetVectorMask<float, MaskMode::COUNTER>(3);
    step([&] { Adds<float, false>(tile, tile, 100.0F, 1); });
    step([&] { Adds(tile, tile, 1000.0F, 1); });
    step([&] { Adds<float, false>(tile, tile, 0.5F, MASK_PLACEHOLDER, 1, {}); });
    EXPECT_THAT(ReadOnChip(tile, 4), ElementsAre(1111.5, 111.5, 100.5, 0.5));
  });
}

TEST(And, CountsSixteenBitUnitsOfAWiderType) {
  ExpectResults<uint32_t>({0x12345678, 0xFFFF}, {0xFF00FF00, 0xF0000}, {0x12005600, 0xF0000}, And);
}

TEST(TensorOperators, CoverTheWholeDestination) {
  RunKernel([] {
    auto quotient = PlaceInUb<float>(0, {0, 0});
    quotient = PlaceInUb<float>(32, {6, 8, 1}) / PlaceInUb<float>(64, {3, 2, 1});
    EXPECT_THAT(ReadOnChip(quotient), ElementsAre(2, 4));
    auto either = PlaceInUb<uint32_t>(0, {0, 0});
    either = PlaceInUb<uint32_t>(32, {1, 1 << 20}) | PlaceInUb<uint32_t>(64, {2, 4});
    EXPECT_THAT(ReadOnChip(either), ElementsAre(3, (1 << 20) + 4));
  });
}

TEST(Adds, TakesTensorsWithATrait) {
  RunKernel([] {
    const auto tile = PlaceInUb<float>(0, {1, 2});
    Adds(tile.ReinterpretCast<TensorTrait<float>>(), tile.ReinterpretCast<TensorTrait<float>>(), 2.0F, 2);
    EXPECT_THAT(ReadOnChip(tile), ElementsAre(3, 4));
  });
}

TEST(Add, StopsAtAnOperandOffABlockBoundary) {
  const std::string finding = TryKernel([] {
    const auto tile = PlaceInUb(0, std::vector<float>(64));
    Add(tile, tile[1], tile, 8);
  });
  EXPECT_THAT(finding, Finds("misaligned", "Add: src0 starts at offset 4 of UB"));
  EXPECT_THAT(finding, HasSubstr("Add(tile, tile[1], tile, 8);"));
}

TEST(ElementWiseCalls, RefuseTypesThatTheChipLacksByName) {
  const CommandResult result = Project().CheckSyntax(R"(
    void Use(AscendC::LocalTensor<bfloat16_t> a) {
      AscendC::Add(a, a, a, 16);
    })");
  EXPECT_THAT(result.errors, HasSubstr("Add does not take this element type on dav-2201"));
}

// A large neighbour takes a lane off the fast path.
TEST(Exp, GivesALaneTheSameBitsWhateverItsNeighboursHold) {
  std::vector<float> alone(16384), mixed(alone.size(), 100);
  for (size_t i = 0; i < alone.size(); ++i) alone[i] = -86 + 172 * static_cast<float>(i) / 16385;
  for (size_t i = 0; i < alone.size(); i += 2) mixed[i] = alone[i];
  ForEachSimdTarget([&] {
    RunKernel([&] {
      const LocalTensor<float> a = PlaceInUb(0, alone), b = PlaceInUb(1 << 16, mixed);
      for (const auto& each : {a, b}) Exp(each, each, 16384);
      const std::vector<float> fast = ReadOnChip(a), slow = ReadOnChip(b);
      for (size_t i = 0; i < fast.size(); i += 2) ASSERT_EQ(fast[i], slow[i]) << alone[i];
    });
  });
}

}  // namespace
}  // namespace belay::test
