#include "belay/basic_api/vector/reduce.h"

#include <bit>
#include <optional>

#include "belay/basic_api/vector/mask.h"
#include "tests/support/device.h"
#include "tests/support/random.h"

namespace belay::test {
namespace {

using namespace AscendC;
using testing::ElementsAre;

template <typename T>
using BitsOf = std::conditional_t<sizeof(T) == 2, uint16_t, uint32_t>;

/// The documented tree, over lanes that are empty where inactive.
template <typename T>
std::optional<T> Tree(ReduceType type, std::span<const std::optional<T>> lanes) {
  if (lanes.size() == 1) return lanes[0];
  const auto left = Tree(type, lanes.first(lanes.size() / 2));
  const auto right = Tree(type, lanes.last(lanes.size() / 2));
  if (!left || !right) return left ? left : right;
  if (type == ReduceType::SUM) return static_cast<T>(*left + *right);
  return type == ReduceType::MAX ? std::max(*left, *right) : std::min(*left, *right);
}

template <typename T, ReduceType kType>
void ExpectRandomReductionsToMatchTheTree(Random& random) {
  constexpr int kLanes = 256 / sizeof(T);
  constexpr int kBlock = kLanes / 8;
  const auto values = random.Values<T>(24 * 4 * kLanes, -3000, 3000, 37);
  const int repeats = random.Between(1, 20);
  const int block_stride = random.Between(0, 2);
  const int repeat_stride = random.Between(0, 24);
  const int dst_stride = random.Between(1, 2);
  const int group = std::array{kLanes, kBlock, 2}[random.Between(0, kType == ReduceType::SUM ? 2 : 1)];
  const auto order = static_cast<ReduceOrder>(kType == ReduceType::SUM || group != kLanes ? 2 : random.Between(0, 3));
  const detail::LaneMask lanes =
      random.Flip() ? detail::FirstLanes(random.Flip() ? kLanes : random.Between(1, kLanes))
                    : detail::JoinMask(random.Bits() & random.Bits(), (random.Bits() & random.Bits()) << 20 | 2);
  const uint64_t mask[] = {static_cast<uint64_t>(lanes), static_cast<uint64_t>(lanes >> 64)};

  std::vector<BitsOf<T>> expected(40 * kLanes / 2, 7);
  for (int repeat = 0; repeat < repeats; ++repeat) {
    std::vector<std::optional<T>> active(kLanes);
    for (int lane = 0; lane < kLanes; ++lane) {
      if ((lanes >> lane & 1) != 0)
        active[lane] = values[(repeat * repeat_stride + lane / kBlock * block_stride) * kBlock + lane % kBlock];
    }
    for (int i = 0; i < kLanes / group; ++i) {
      const auto result = Tree<T>(kType, std::span(active).subspan(i * group, group));
      if (!result) continue;
      const auto value = std::bit_cast<BitsOf<T>>(*result);
      const auto index = static_cast<BitsOf<T>>(std::ranges::find(active, result) - active.begin());
      const std::vector<BitsOf<T>> layouts[] = {{value, index}, {index, value}, {value}, {index, 0}};
      const size_t size =
          order == ReduceOrder::ORDER_ONLY_INDEX ? 4 / sizeof(T) : layouts[static_cast<int>(order)].size();
      std::copy_n(layouts[static_cast<int>(order)].begin(), size,
                  &expected[(repeat * dst_stride * kLanes / group + i) * size]);
    }
  }

  RunKernel([&] {
    const auto src = PlaceInUb(0, values);
    const auto bits = PlaceInUb(32768, std::vector<BitsOf<T>>(expected.size(), 7));
    const auto dst = bits.template ReinterpretCast<T>();
    if (group == kLanes) ReduceRepeat<kType>(dst, src, mask, repeats, dst_stride, block_stride, repeat_stride, order);
    if (group == kBlock) ReduceDataBlock<kType>(dst, src, mask, repeats, dst_stride, block_stride, repeat_stride);
    if (group == 2) PairReduceSum(dst, src, repeats, mask, dst_stride, block_stride, repeat_stride);
    EXPECT_EQ(ReadOnChip(bits), expected) << "group " << group;
  });
}

TEST(Reduce, FollowsTheDocumentedTreeUnderAnyMaskAndStrides) {
  ForEachSimdTarget([] {
    Random random(4);
    for (int trial = 0; trial < 40; ++trial) {
      ExpectRandomReductionsToMatchTheTree<half, ReduceType::SUM>(random);
      ExpectRandomReductionsToMatchTheTree<half, ReduceType::MAX>(random);
      ExpectRandomReductionsToMatchTheTree<float, ReduceType::SUM>(random);
      ExpectRandomReductionsToMatchTheTree<float, ReduceType::MIN>(random);
    }
  });
}

TEST(Reduce, SaturatesEachStepOfAHalfSumOnRequest) {
  RunKernel([] {
    const auto src = PlaceInUb<half>(0, {60000, 60000, -30000, 100});
    const auto dst = PlaceInUb<half>(32, {0});
    detail::CurrentCore().vector.saturation.floats = true;
    BlockReduceSum(dst, src, 1, 4, 1, 1, 8);
    EXPECT_EQ(static_cast<float>(ReadOnChip(dst)[0]), 35584);  // 65504 - 29904, rounded to half.
  });
}

TEST(Reduce, LetsNanWinAndGivesItsIndex) {
  ForEachSimdTarget([] {
    RunKernel([] {
      const auto dst = PlaceInUb<float>(32, {0, 0});
      WholeReduceMax(dst, PlaceInUb<float>(0, {1, INFINITY, NAN, 4}), 4, 1, 1, 1, 8);
      const auto result = ReadOnChip(dst);
      EXPECT_TRUE(std::isnan(result[0]));
      EXPECT_EQ(std::bit_cast<uint32_t>(result[1]), 2U);
    });
  });
}

TEST(Reduce, TakesItsLanesFromTheRegisterInCounterMode) {
  RunKernel([] {
    const auto src = PlaceInUb(0, std::vector<float>(192, 1));
    const auto dst = PlaceInUb(1024, std::vector<float>(4, -1));
    SetMaskCount();
    SetVectorMask<float, MaskMode::COUNTER>(0, 133);
    WholeReduceSum<float, false>(dst, src, MASK_PLACEHOLDER, 1, 1, 1, 8);
    SetMaskNorm();
    EXPECT_THAT(ReadOnChip(dst), ElementsAre(64, 64, 5, -1));
  });
}

TEST(ReduceAll, GivesTheSumAndTheFirstIndexOfEachExtreme) {
  Random random(5);
  for (const int count : {1, 63, 64, 65, 1500, 20000}) {
    const auto values = random.Values<float>(count, -500, 500);
    RunKernel([&] {
      const auto src = PlaceInUb(0, values);
      const auto scratch = PlaceInUb(100000, std::vector<float>(1024));
      const auto dst = PlaceInUb(110016, std::vector<float>(6));
      ReduceMax(dst, src, scratch, count, true);
      PipeBarrier<PIPE_V>();
      ReduceMin(dst[2], src, scratch, count, true);
      ReduceSum(dst[4], src, scratch, count);
      const float sum = std::accumulate(values.begin(), values.end(), 0.0F);
      const auto index = [&](auto at) { return std::bit_cast<float>(static_cast<uint32_t>(at - values.begin())); };
      const auto high = std::ranges::max_element(values);
      const auto low = std::ranges::min_element(values);
      EXPECT_THAT(ReadOnChip(dst), ElementsAre(*high, index(high), *low, index(low), sum, 0));
      EXPECT_EQ(GetAccVal<float>(), sum);
    });
  }
}

TEST(ReduceAll, CountsAnIndexAcrossTheGapsBetweenRepeats) {
  RunKernel([] {
    const auto src = PlaceInUb(0, Counting<float>(300 * 16));
    const auto scratch = PlaceInUb(32768, std::vector<float>(600));
    const auto dst = PlaceInUb(65536, std::vector<float>(3));
    ReduceMax(dst, src, scratch, 3, 300, 2, true);
    ReduceSum(dst[2], src, scratch, 1, 300, 2);
    EXPECT_THAT(ReadOnChip(dst), ElementsAre(299 * 16 + 3, std::bit_cast<float>(299 * 16 + 2), 300 + 16 * 299 * 150));
  });
}

TEST(Reduce, LeavesTheExtremeOfAllRepeatsInARegister) {
  RunKernel([] {
    std::vector<half> values(40 * 128, 1);
    values[4000] = values[4500] = 9;
    const auto src = PlaceInUb(0, values);
    WholeReduceMax(src, src, 128, 40, 1, 1, 8);
    half value;
    half index;
    GetReduceMaxMinCount(value, index);
    EXPECT_EQ(static_cast<float>(value), 9);
    EXPECT_EQ(std::bit_cast<uint16_t>(index), 4000);
  });
}

TEST(Reduce, RefusesTooManyRepeatsAndAMisalignedResult) {
  const auto reduce = [](uint32_t offset, int32_t repeats) {
    return TryKernel([=] {
      const auto tile = PlaceInUb(0, std::vector<float>(64));
      WholeReduceMax(tile[offset], tile, 64, repeats, 1, 1, 0);
    });
  };
  EXPECT_THAT(reduce(0, 256), Finds("bad-parameter", "repeatTime is 256"));
  EXPECT_THAT(reduce(1, 1), Finds("misaligned", "not a multiple of 8 bytes"));
}

}  // namespace
}  // namespace belay::test
