// The routines and overloads that only dav-3510 has.
#include <cmath>

#include "kernel_operator.h"
#include "tests/support/device.h"

namespace belay::test {
namespace {

using namespace AscendC;
using testing::ElementsAre;

template <typename T>
LocalTensor<T> Result(uint32_t count, uint32_t offset = 0x8000) {
  return LocalTensor<T>(TPosition::VECCALC, offset, count);
}

std::vector<uint8_t> ReadBools(const LocalTensor<bool>& tensor) {
  return ReadOnChip(tensor.ReinterpretCast<uint8_t>());
}

// In order, each 1 is lost against 2^24. In Sklansky's tree the last two meet each other first.
TEST(Dav3510Routines, CumSumAddsInTheOrderOfItsAlgorithm) {
  static constexpr CumSumConfig kTree = {true, false, false, CumSumAlgorithm::CUMSUM_ALGORITHM_SKLANSKY}, kInOrder = {};
  RunKernel([] {
    constexpr float kLarge = 0x1p24;
    const LocalTensor<float> x = PlaceInUb<float>(0, {kLarge, 0, 1, 1, 2, 2, 4, 8}), sums = Result<float>(8);
    const auto scratch = Result<uint8_t>(0x4000, 0x9000);
    CumSum<float, kInOrder>(sums, sums, x, scratch, {1, 8});
    EXPECT_EQ(ReadOnChip(sums).back(), kLarge + 16);
    CumSum<float, kTree>(sums, sums, x, scratch, {1, 8});
    EXPECT_THAT(ReadOnChip(sums),
                ElementsAre(kLarge, kLarge, kLarge, kLarge + 2, kLarge + 4, kLarge + 6, kLarge + 10, kLarge + 18));
  });
}

TEST(Dav3510Routines, ComputeElementByElement) {
  RunKernel([] {
    const LocalTensor<float> x = PlaceInUb<float>(0, {3, 0, -INFINITY, 2.5}), y = PlaceInUb<float>(32, {4, 1, NAN, 0});
    const LocalTensor<float> z = Result<float>(4);
    const LocalTensor<bool> truth = Result<bool>(4, 0x9000);
    Hypot(z, x, y);
    EXPECT_THAT(ReadOnChip(z), ElementsAre(5, 1, INFINITY, 2.5));
    Clamp(z, x, 1.0F, y, 4);
    EXPECT_THAT(ReadOnChip(z), ElementsAre(3, 1, 1, 0));
    Rint(z, x, 4);
    EXPECT_THAT(ReadOnChip(z), ElementsAre(3, 0, -INFINITY, 2));
    Fma(z, x, y, x, 2);
    EXPECT_THAT(ReadOnChip(z, 2), ElementsAre(15, 0));
    IsNan(z, y, 4);
    EXPECT_THAT(ReadOnChip(z), ElementsAre(0, 0, 1, 0));
    LogicalXor(truth, x, y, 4);
    EXPECT_THAT(ReadBools(truth), ElementsAre(0, 1, 0, 1));
    LogicalAnds(truth, x, y[1], 4);
    EXPECT_THAT(ReadBools(truth), ElementsAre(1, 0, 1, 1));
    IsFinite(truth, x, 4);
    Where(z, x, -1.0F, truth, 4);
    EXPECT_THAT(ReadOnChip(z), ElementsAre(3, 0, -1, 2.5));

    const LocalTensor<int8_t> bytes = PlaceInUb<int8_t>(64, {3, -2, 0}), out = Result<int8_t>(3);
    BitwiseNot(out, bytes, 3);
    EXPECT_THAT(ReadOnChip(out), ElementsAre(-4, 1, -1));
    Power<int8_t, false, defaultPowerConfig>(out, bytes, int8_t{3});
    EXPECT_THAT(ReadOnChip(out), ElementsAre(27, -8, 0));
  });
}

// The known answers that the authors of Philox publish with Random123.
TEST(Dav3510Routines, GiveTheKnownAnswersOfPhilox) {
  RunKernel([] {
    const LocalTensor<uint32_t> words = Result<uint32_t>(8);
    PhiloxRandom<10>(words, {0, 0}, {0, 0, 0, 0}, 4);
    EXPECT_THAT(ReadOnChip(words, 4), ElementsAre(0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8));
    PhiloxRandom<10>(words, {~0U, ~0U}, {~2U, ~0U, ~0U, ~0U}, PhiloxRandomParams{8, 2, 4});
    EXPECT_THAT(ReadOnChip(words[4], 4), ElementsAre(0x408F276D, 0x41C83B0E, 0xA20BC7C6, 0x6D5451FD));
  });
}

TEST(Dav3510Routines, QuantizeByGroupAndBack) {
  static constexpr QuantizeConfig kDown = {QuantizePolicy::PER_GROUP, true, RoundMode::CAST_FLOOR};
  static constexpr AntiQuantizeConfig kUp = {AntiQuantizePolicy::PER_TOKEN, true, -1};
  RunKernel([] {
    const LocalTensor<float> x = PlaceInUb(0, std::vector<float>(128, 1.75)),
                             scales = PlaceInUb<float>(512, {1, 2, -1, 100});
    const LocalTensor<int8_t> codes = Result<int8_t>(128);
    const LocalTensor<half> back = Result<half>(128, 0x9000);
    Quantize<kDown>(codes, x, scales, 10.0F, {2, 64, 32});
    AntiQuantize<kUp>(back, codes, scales, scales, {2, 64});
    const int8_t expected[] = {11, 13, 8, 127};
    const std::vector<int8_t> quantized = ReadOnChip(codes);
    const std::vector<half> restored = ReadOnChip(back);
    for (int i = 0; i < 128; ++i) {
      const float factor = i < 64 ? 1 : 2;
      const auto whole = expected[i / 32];
      ASSERT_EQ(quantized[i], whole);
      ASSERT_EQ(static_cast<float>(restored[i]), (whole + factor) * factor);
    }
    AscendQuant<fp8_e5m2_t, float>(codes.ReinterpretCast<fp8_e5m2_t>(), x, 2.0F, 0.5F);
    EXPECT_THAT(ReadOnChip(codes), testing::Each(0x44));
  });
}

TEST(Dav3510Routines, ReduceDenseRowsOfAnyLength) {
  RunKernel([] {
    const LocalTensor<float> x = PlaceInUb(0, std::vector<float>{1, 2, 3, 4, 5, 6});
    const LocalTensor<float> rows(TPosition::VECCALC, 64, 2), columns(TPosition::VECCALC, 128, 3);
    const LocalTensor<uint8_t> scratch(TPosition::VECCALC, 1024, 4096);
    const uint32_t shape[] = {2, 3};
    ReduceSum<float, Pattern::Reduce::AR>(rows, x, scratch, shape, true);
    ReduceProd<float, Pattern::Reduce::RA>(columns, x, scratch, shape, false);
    EXPECT_THAT(ReadOnChip(rows), testing::ElementsAre(6, 15));
    EXPECT_THAT(ReadOnChip(columns), testing::ElementsAre(4, 10, 18));
    ReduceMean<float, Pattern::Reduce::RA>(columns, x, scratch, shape, false);
    EXPECT_THAT(ReadOnChip(columns), testing::ElementsAre(2.5, 3.5, 4.5));
  });
}

TEST(Dav3510Routines, SortReduceAndBroadcastLongIntegers) {
  static constexpr SortConfig kDescending = {SortType::RADIX_SORT, true};
  static constexpr TopKConfig kSmallest = {TopKAlgo::RADIX_SELECT, TopKOrder::SMALLEST};
  RunKernel([] {
    constexpr int64_t kLarge = int64_t{1} << 50;
    const LocalTensor<int64_t> x = PlaceInUb<int64_t>(0, {5, -kLarge, kLarge, 5}), out = Result<int64_t>(8);
    const LocalTensor<uint32_t> indices = Result<uint32_t>(4, 0x9000);
    Sort<int64_t, false, kDescending>(out, indices, x, 4);
    EXPECT_THAT(ReadOnChip(out, 4), ElementsAre(kLarge, 5, 5, -kLarge));
    EXPECT_THAT(ReadOnChip(indices), ElementsAre(2, 0, 3, 1));

    TopK<int64_t, false, false, false, TopKMode::TOPK_NORMAL, kSmallest>(out, indices.ReinterpretCast<int32_t>(), x, {},
                                                                         {}, 2, {}, {1, 32, 4});
    EXPECT_THAT(ReadOnChip(indices, 2), ElementsAre(1, 0));

    const uint32_t row[] = {1, 4};
    ReduceSum<int64_t, Pattern::Reduce::AR>(out, x, row, true);
    EXPECT_THAT(ReadOnChip(out, 1), ElementsAre(10));

    const uint32_t from[] = {2, 1, 2}, to[] = {2, 2, 2};
    BroadcastTiling tiling;
    GetBroadcastTilingInfo<int64_t>(3, to, from, false, tiling);
    Broadcast(out, x, to, from, &tiling);
    EXPECT_THAT(ReadOnChip(out), ElementsAre(5, -kLarge, 5, -kLarge, kLarge, 5, kLarge, 5));
  });
}

TEST(Dav3510Routines, RefuseShapesThatDoNotFit) {
  static constexpr DequantizeConfig kByGroup = {DequantizePolicy::PER_GROUP};
  EXPECT_THAT(TryKernel([] { BitwiseNot(Result<int8_t>(32), Result<int8_t>(64, 0), 1 << 20); }),
              Finds("bad-parameter", "1048576 elements of dst"));
  EXPECT_THAT(TryKernel([] { PhiloxRandom(Result<float>(32), {}, {}, PhiloxRandomParams{6, 2, 4}); }),
              Finds("bad-parameter", "stride is 6"));
  EXPECT_THAT(TryKernel([] {
                Dequantize<kByGroup>(Result<float>(32), Result<int32_t>(32, 0), Result<float>(8, 512), 0, {1, 32});
              }),
              Finds("bad-parameter", "groupSize"));
}

}  // namespace
}  // namespace belay::test
