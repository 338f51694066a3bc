#include <bit>

#include "belay/basic_api/vector/bilinear.h"
#include "belay/basic_api/vector/gather.h"
#include "belay/basic_api/vector/register_utils.h"
#include "belay/basic_api/vector/sort.h"
#include "belay/basic_api/vector/transpose.h"
#include "tests/support/device.h"
#include "tests/support/random.h"

namespace belay::test {
namespace {

using namespace AscendC;
using testing::ElementsAre;

TEST(Brcb, FillsABlockWithEachElement) {
  RunKernel([] {
    const auto dst = PlaceInUb(64, std::vector<int32_t>(256, -1));
    Brcb(dst, PlaceInUb(0, Counting<int32_t>(16)), 2, {2, 17});
    std::vector<int32_t> expected(256, -1);
    for (int i = 0; i < 16; ++i) std::fill_n(&expected[(i / 8 * 17 + i % 8 * 2) * 8], 8, i + 1);
    EXPECT_EQ(ReadOnChip(dst), expected);
  });
}

TEST(Gather, TakesElementsAndBlocksAtByteOffsets) {
  Random random(6);
  auto offsets = random.Values<uint32_t>(256, 0, 400);
  for (uint32_t& offset : offsets) offset *= 2;
  RunKernel([&] {
    const auto src = PlaceInUb(0, Counting<uint16_t>(512));
    const auto dst = PlaceInUb(1024, std::vector<uint16_t>(512));
    std::vector<uint16_t> expected(512);
    Gather(dst, src, PlaceInUb(4096, offsets), 6, 200);
    for (int i = 0; i < 200; ++i) expected[i] = offsets[i] / 2 + 4;
    EXPECT_EQ(ReadOnChip(dst), expected);

    const uint64_t mask[] = {4, 1};
    Gather(dst, src, PlaceInUb(4096, offsets), 0, mask, 2, 16);
    for (const int i : {2, 64, 130, 192}) expected[i / 128 * 256 + i % 128] = offsets[i] / 2 + 1;
    EXPECT_EQ(ReadOnChip(dst), expected);

    const std::vector<uint32_t> blocks = {64, 0, 992, 32, 32, 128, 96, 640};
    Gatherb(dst, src, PlaceInUb(4096, blocks), 1, {2, 8});
    for (int i = 0; i < 128; ++i) expected[i / 16 * 32 + i % 16] = blocks[i / 16] / 2 + i % 16 + 1;
    EXPECT_EQ(ReadOnChip(dst), expected);
  });
}

TEST(Gather, StopsAtAnOffsetOutsideUb) {
  EXPECT_THAT(TryKernel([] {
                const auto tile = PlaceInUb(0, Counting<float>(16));
                Gather(tile[8], tile, PlaceInUb<uint32_t>(64, {0, 1 << 20}), 0, 2);
              }),
              Finds("out-of-bounds", "src is read"));
}

TEST(GatherMask, PacksTheSelectedElements) {
  Random random(7);
  const auto values = Counting<int32_t>(4096);
  for (int trial = 0; trial < 100; ++trial) {
    const auto words = random.Values<uint32_t>(128, 0, UINT32_MAX);
    const auto fixed = random.Flip() ? uint8_t{0} : random.Between<uint8_t>(1, 7);
    const bool counts = random.Flip();
    const uint32_t mask = random.Between(1, 200);
    const GatherMaskParams p(random.Between(1, 2), random.Between(0, 4), random.Between(0, 60), random.Between(0, 2));
    constexpr uint32_t kFixed[] = {0,          0x55555555, 0xAAAAAAAA, 0x11111111,
                                   0x22222222, 0x44444444, 0x88888888, 0xFFFFFFFF};
    std::vector<int32_t> expected;
    for (uint32_t repeat = 0; repeat < p.repeatTimes; ++repeat) {
      for (uint32_t i = 0; i < (counts ? mask : 64); ++i) {
        const uint32_t word = fixed != 0 ? kFixed[fixed] : words[repeat * p.src1RepeatStride * 8 + i / 32];
        if ((word >> i % 32 & 1) != 0)
          expected.push_back(values[(repeat * p.src0RepeatStride + i / 8 * p.src0BlockStride) * 8 + i % 8]);
      }
    }
    RunKernel([&] {
      const auto src = PlaceInUb(0, values);
      const auto dst = PlaceInUb(16384, std::vector<int32_t>(1024, -1));
      uint64_t kept = 9999;
      if (fixed != 0) GatherMask(dst, src, fixed, counts, mask, p, kept);
      if (fixed == 0) GatherMask(dst, src, PlaceInUb(32768, words), counts, mask, p, kept);
      EXPECT_EQ(kept, expected.size());
      EXPECT_EQ(AscendCUtils::GetRsvdCnt(), kept);
      expected.resize(1024, -1);
      EXPECT_EQ(ReadOnChip(dst), expected);
    });
  }
}

template <typename T>
std::vector<T> Transposed(const std::vector<T>& values, size_t rows, size_t columns) {
  std::vector<T> result(values.size());
  for (size_t i = 0; i < values.size(); ++i) {
    const size_t within = i % (rows * columns);
    result[i - within + within % columns * rows + within / columns] = values[i];
  }
  return result;
}

template <typename T>
void ExpectChannelsToMove(uint16_t channels) {
  const auto values = Random(8).Values<T>(2 * channels * 64, 0, 127);
  RunKernel([&] {
    const auto first = PlaceInUb(0, values);
    const auto second = PlaceInUb(16384, std::vector<T>(values.size()));
    const LocalTensor<uint8_t> scratch(TPosition::VECCALC, 32768, 65536);
    Transpose(second, first, scratch, {2, channels, 8, 8, TransposeType::TRANSPOSE_NCHW2NHWC});
    EXPECT_EQ(ReadOnChip(second), Transposed(values, channels, 64));
    Transpose(second, first, scratch, {2, channels, 8, 8, TransposeType::TRANSPOSE_NHWC2NCHW});
    EXPECT_EQ(ReadOnChip(second), Transposed(values, 64, channels));
  });
}

TEST(Transpose, MovesChannelsInAndOut) {
  for (const uint16_t channels : {3, 16, 21}) {
    ExpectChannelsToMove<uint8_t>(channels);
    ExpectChannelsToMove<int16_t>(channels);
    ExpectChannelsToMove<float>(channels);
  }
}

TEST(Transpose, WorksInPlace) {
  RunKernel([] {
    const auto tile = PlaceInUb(0, Counting<int16_t>(256));
    Transpose(tile, tile);
    EXPECT_EQ(ReadOnChip(tile), Transposed(Counting<int16_t>(256), 16, 16));
  });
}

template <typename T>
void ExpectSixteenRowsToTranspose() {
  constexpr uint32_t kBlock = 32 / sizeof(T);
  const auto values = Counting<T>(16 * 3 * kBlock);
  RunKernel([&] {
    const auto src = PlaceInUb(0, values);
    const auto dst = PlaceInUb(4096, std::vector<T>(values.size()));
    uint64_t to[16];
    uint64_t from[16];
    for (uint32_t i = 0; i < 16; ++i) {
      to[i] = (uint64_t)dst[i * kBlock].GetPhyAddr();
      from[i] = (uint64_t)src[i * 3 * kBlock].GetPhyAddr();
    }
    TransDataTo5HD<T>(to, from, {false, false, 3, 16, 1});
    EXPECT_EQ(ReadOnChip(dst), Transposed(values, 16, 3 * kBlock));
  });
}

TEST(TransDataTo5HD, TransposesSixteenRows) {
  ExpectSixteenRowsToTranspose<int16_t>();
  ExpectSixteenRowsToTranspose<int32_t>();
}

TEST(TransDataTo5HD, MovesHalfBlocksOfBytesAndOffsetsALoneRepeat) {
  const auto values = Random(9).Values<uint8_t>(512, 1, 255);
  RunKernel([&] {
    const auto src = PlaceInUb(0, values);
    const auto dst = PlaceInUb(512, std::vector<uint8_t>(544));
    LocalTensor<uint8_t> to[16];
    LocalTensor<uint8_t> from[16];
    std::vector<uint8_t> expected(544);
    for (uint32_t i = 0; i < 16; ++i) {
      to[i] = dst[32 * i];
      from[i] = src[32 * i];
      for (uint32_t j = 0; j < 16; ++j) expected[32 + 32 * j + i] = values[32 * i + 16 + j];
    }
    TransDataTo5HD(to, from, {false, true, 1, 1, 0});
    EXPECT_EQ(ReadOnChip(dst), expected);
  });
}

template <typename T>
void ExpectAStableDescendingSort(uint32_t groups) {
  const auto scores = Random(groups).Values<T>(32 * groups, -300, 300, 4);
  std::vector<uint32_t> order(scores.size());
  std::iota(order.begin(), order.end(), 0);
  RunKernel([&] {
    const auto values = PlaceInUb(0, scores);
    const auto indices = PlaceInUb(16384, order);
    const LocalTensor<T> records(TPosition::VECCALC, 32768, GetSortLen<T>(scores.size()));
    const LocalTensor<T> scratch(TPosition::VECCALC, 65536, GetSortLen<T>(scores.size()));
    Sort<T, true>(records, values, indices, scratch, groups);
    PipeBarrier<PIPE_V>();
    Extract(values, indices, records, groups);
    std::ranges::sort(order,
                      [&](uint32_t a, uint32_t b) { return scores[a] != scores[b] ? scores[a] > scores[b] : a < b; });
    EXPECT_EQ(ReadOnChip(indices), order);
    EXPECT_TRUE(std::ranges::equal(ReadOnChip(values), order, [&](T value, uint32_t i) { return value == scores[i]; }));
  });
}

TEST(Sort, IsDescendingAndStable) {
  for (const uint32_t groups : {1, 2, 4, 5, 17, 100}) {
    ExpectAStableDescendingSort<half>(groups);
    ExpectAStableDescendingSort<float>(groups);
  }
}

TEST(MrgSort, StopsWhenAListEnds) {
  RunKernel([] {
    const auto lists = PlaceInUb<float>(0, {9, 0, 5, 0, 1, 0, 7, 0, 4, 0, 8, 0, 2, 0});
    const auto dst = PlaceInUb(64, std::vector<float>(14, -1));
    const uint16_t lengths[] = {3, 2, 2, 0};
    MrgSort(dst, MrgSortSrcList<float>(lists, lists[6], lists[10], lists), {lengths, true, 7, 1});
    std::array<uint16_t, 4> taken;
    GetMrgSortResult(taken[0], taken[1], taken[2], taken[3]);
    EXPECT_THAT(taken, ElementsAre(2, 2, 1, 0));
    EXPECT_THAT(ReadOnChip(dst, 11), ElementsAre(9, 0, 8, 0, 7, 0, 5, 0, 4, 0, -1));
  });
}

TEST(BilinearInterpolation, SumsWeightedBlocks) {
  Random random(10);
  const auto values = random.Values<half>(512, -9, 9);
  const auto weights = random.Values<half>(32, -9, 9);
  auto offsets = random.Values<uint32_t>(32, 0, 31);
  for (uint32_t& offset : offsets) offset *= 32;
  for (const bool per_block : {false, true}) {
    std::vector<half> expected(272);
    for (int term = 0; term < 4; ++term) {
      for (int lane = 0; lane < 100; ++lane) {
        const int block = term * 8 + lane / 16;
        expected[term / 2 * 144 + lane] += values[offsets[block] / 2 + lane % 16] * weights[per_block ? block : term];
      }
    }
    RunKernel([&] {
      const auto dst = PlaceInUb(0, std::vector<half>(272));
      BilinearInterpolation(dst, PlaceInUb(1024, values), PlaceInUb(2048, offsets), PlaceInUb(3072, weights), 100, 2,
                            per_block, 1, 144, 2, LocalTensor<uint8_t>(TPosition::VECCALC, 4096, 32768));
      EXPECT_TRUE(ReadOnChip(dst) == expected);
    });
  }
}

}  // namespace
}  // namespace belay::test
