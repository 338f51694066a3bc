#include "belay/basic_api/copy/data_copy.h"

#include "belay/basic_api/copy/atomic.h"
#include "belay/basic_api/copy/data_copy_pad.h"
#include "belay/basic_api/copy/layout_copy.h"
#include "belay/basic_api/copy/vector_copy.h"
#include "tests/support/checking.h"
#include "tests/support/device.h"
#include "tests/support/project.h"
#include "tests/support/random.h"

namespace belay::test {
namespace {

using namespace AscendC;
using testing::Each;
using testing::ElementsAre;

/// What UB holds after `copy(ub, gm)`, having held `size` times -1.
template <typename T, typename Copy>
std::vector<T> Load(const std::vector<T>& global, size_t size, Copy copy) {
  const DeviceBuffer<T> source(global);
  std::vector<T> result;
  RunKernel([&] {
    const auto tile = PlaceInUb(0, std::vector<T>(size, -1));
    copy(tile, source.tensor());
    result = ReadOnChip(tile);
  });
  return result;
}

/// What global memory holds after `copy(gm, ub)`, having held `size` times -1.
template <typename T, typename Copy>
std::vector<T> Store(const std::vector<T>& local, size_t size, Copy copy) {
  const DeviceBuffer<T> target(size, -1);
  RunKernel([&] {
    const auto tile = PlaceInUb(0, local);
    PipeBarrier<PIPE_ALL>();
    copy(target.tensor(), tile);
  });
  return target.Read();
}

TEST(DataCopy, RoundsACountDownToWholeBlocks) {
  EXPECT_THAT(Load(Counting<int64_t>(8), 8, [](auto ub, auto gm) { DataCopy(ub, gm, 7); }),
              ElementsAre(1, 2, 3, 4, -1, -1, -1, -1));
  EXPECT_THAT(TakeFindings(), Finds("bad-parameter", "only 32 are copied"));
}

TEST(DataCopy, LeavesGapsBetweenBurstsOnEveryPath) {
  Random random(1);
  const auto values = Counting<int32_t>(512);
  for (int trial = 0; trial < 40; ++trial) {
    const DataCopyParams params(random.Between(0, 5), random.Between(0, 4), random.Between(0, 3), random.Between(0, 3));
    std::vector<int32_t> expected(512, -1);
    for (int burst = 0; burst < params.blockCount; ++burst) {
      std::copy_n(&values[burst * (params.blockLen + params.srcGap) * 8], params.blockLen * 8,
                  &expected[burst * (params.blockLen + params.dstGap) * 8]);
    }
    EXPECT_EQ(Load(values, 512, [&](auto ub, auto gm) { DataCopy(ub, gm, params); }), expected);
    EXPECT_EQ(Store(values, 512, [&](auto gm, auto ub) { DataCopy(gm, ub, params, {}); }), expected);
    EXPECT_EQ(Load(values, 512, [&](auto ub, auto) { DataCopy(ub, PlaceInUb(4096, values), params); }), expected);
  }
}

TEST(DataCopy, StopsBeforeItWritesPastAnAllocation) {
  const DeviceBuffer<float> out(20);
  EXPECT_THAT(TryKernel([&] { DataCopy(out.tensor(), PlaceInUb(0, Counting<float>(512)), 512); }),
              Finds("out-of-bounds", "past its end"));
  EXPECT_THAT(out.Read(), Each(0));
  EXPECT_THAT(TryKernel([&] { DataCopy(PlaceInUb(0, Counting<float>(8)), out.tensor(), {4096, 1, 0, 0}); }),
              Finds("bad-parameter", "blockCount is 4096"));
}

TEST(DataCopyPad, PadsEachBurstToWholeBlocks) {
  Random random(2);
  const auto values = Counting<int16_t>(512);
  for (int trial = 0; trial < 100; ++trial) {
    const auto [rows, length, src_gap, dst_gap] =
        std::array{random.Between(1, 4), random.Between(1, 40), random.Between(0, 9), random.Between(0, 2)};
    const auto left = random.Between<uint8_t>(0, 1) * random.Between<uint8_t>(0, 16);
    const auto right = random.Between<uint8_t>(0, 1) * random.Between<uint8_t>(0, 16);
    const int padded = (left + length + right + 15) / 16 * 16;
    std::vector<int16_t> expected(512, -1);
    for (int row = 0; row < rows; ++row) {
      const int16_t* from = &values[row * (length + src_gap)];
      int16_t* to = &expected[row * (padded + 16 * dst_gap)];
      std::fill_n(to, padded, left + right == 0 ? from[0] : -7);
      std::copy_n(from, length, to + left);
    }
    const DataCopyExtParams wide(rows, 2 * length, 2 * src_gap, dst_gap, 0);
    const DataCopyParams narrow(rows, 2 * length, 2 * src_gap, dst_gap);
    const DataCopyPadExtParams<int16_t> value(true, left, right, -7);
    const DataCopyPadParams from_register(false, left, right, 0);
    EXPECT_EQ(Load(values, 512, [&](auto ub, auto gm) { DataCopyPad(ub, gm, wide, value); }), expected);
    EXPECT_EQ(Load(values, 512,
                   [&](auto ub, auto gm) {
                     SetPadValue<int16_t>(-7);
                     DataCopyPad(ub, gm, narrow, from_register);
                   }),
              expected);
  }
}

TEST(DataCopyPad, StoresExactLengthsFromWholeBlocks) {
  EXPECT_THAT(
      Store(Counting<int64_t>(16), 8, [](auto gm, auto ub) { DataCopyPad(gm, ub, DataCopyExtParams(2, 24, 1, 8, 0)); }),
      ElementsAre(1, 2, 3, -1, 9, 10, 11, -1));
}

TEST(DataCopyPad, RefusesMoreThanABlockOfPadding) {
  const DeviceBuffer<float> in(8);
  EXPECT_THAT(
      TryKernel([&] { DataCopyPad(PlaceInUb(0, Counting<float>(32)), in.tensor(), {1, 4, 0, 0}, {true, 0, 9, 0}); }),
      Finds("bad-parameter", "rightPadding is 9"));
}

TEST(DataCopy, CutsRowsIntoZeroPaddedPiecesForNz) {
  Random random(3);
  const auto values = Counting<int16_t>(4096);
  for (int trial = 0; trial < 60; ++trial) {
    Nd2NzParams p(random.Between(1, 2), random.Between(1, 19), random.Between(1, 64), 1500, 70, 0, random.Between(1, 2),
                  4096);
    p.dstNzC0Stride = p.nValue * p.dstNzNStride + random.Between(0, 3);
    std::vector<int16_t> expected(8192, -1);
    for (int matrix = 0; matrix < p.ndNum; ++matrix) {
      for (int row = 0; row < p.nValue; ++row) {
        for (int column = 0; column < (p.dValue + 15) / 16 * 16; ++column) {
          expected[matrix * 4096 + (column / 16 * p.dstNzC0Stride + row * p.dstNzNStride) * 16 + column % 16] =
              column < p.dValue ? values[matrix * 1500 + row * 70 + column] : 0;
        }
      }
    }
    EXPECT_EQ(Load(values, 8192, [&](auto ub, auto gm) { DataCopy(ub, gm, p); }), expected);
    // This is the documented result. The vendor's library gives it only for one matrix without strides.
    EXPECT_THAT(TakeFindings(), Finds("bad-parameter", "into UB"));
  }
}

template <typename T>
void ExpectNzToNdUndoesNdToNz() {
  constexpr uint16_t kRowBlocks = sizeof(T) / 2;
  const auto values = Counting<T>(2 * 8 * 32);
  const auto nz = Load(values, values.size(), [&](auto ub, auto gm) {
    DataCopy(ub, gm, Nd2NzParams(2, 8, 32, 256, 32, 8 * kRowBlocks, kRowBlocks, 256));
  });
  EXPECT_THAT(TakeFindings(), Finds("bad-parameter", "into UB"));
  EXPECT_EQ(nz[16], 33);
  EXPECT_EQ(Store(nz, nz.size(), [](auto gm, auto ub) { DataCopy(gm, ub, Nz2NdParamsFull(2, 8, 32, 1, 8, 32, 256)); }),
            values);
}

TEST(DataCopy, NzToNdUndoesNdToNz) {
  ExpectNzToNdUndoesNdToNz<int16_t>();
  ExpectNzToNdUndoesNdToNz<float>();
}

TEST(DataCopy, TakesASliceAndPutsItBack) {
  const SliceInfo wide[] = {{16, 70, 7, 3, 87}, {0, 2, 1, 1, 3}};
  const SliceInfo packed[] = {{0, 47, 0, 3, 48}, {0, 1, 0, 1, 2}};
  const auto values = Counting<float>(3 * 87);
  std::vector<float> slice;
  std::vector<float> restored(values.size(), -1);
  for (const int first : {16, 47, 2 * 87 + 16, 2 * 87 + 47}) {
    std::copy_n(&values[first], 24, std::back_inserter(slice));
    std::copy_n(&values[first], 24, &restored[first]);
  }
  EXPECT_EQ(Load(values, 96, [&](auto ub, auto gm) { DataCopy(ub, gm, packed, wide, 2); }), slice);
  EXPECT_EQ(Store(slice, values.size(), [&](auto gm, auto ub) { DataCopy(gm, ub, wide, packed, 2); }), restored);
}

TEST(Copy, MovesOnlyActiveLanes) {
  RunKernel([] {
    const auto src = PlaceInUb(0, Counting<int32_t>(64));
    const auto dst = PlaceInUb(256, std::vector<int32_t>(32, -1));
    const uint64_t mask[] = {0b10'0000'0001, 0};
    Copy(dst, src, mask, 2, {1, 2, 2, 1});
    std::vector<int32_t> expected(32, -1);
    expected[0] = 1, expected[9] = 18, expected[16] = 9, expected[25] = 26;
    EXPECT_EQ(ReadOnChip(dst), expected);
  });
}

TEST(Copy, CountsTheElementsOfEachRepeatInCounterMode) {
  RunKernel([] {
    const auto values = Counting<int32_t>(256);
    const auto dst = PlaceInUb(1024, std::vector<int32_t>(256, -1));
    detail::CurrentCore().vector.counter_mode = true;
    Copy(dst, PlaceInUb(0, values), 70, 2, {1, 1, 10, 16});
    detail::CurrentCore().vector.counter_mode = false;
    std::vector<int32_t> expected(256, -1);
    std::copy_n(&values[0], 70, &expected[0]);
    std::copy_n(&values[128], 70, &expected[80]);
    EXPECT_EQ(ReadOnChip(dst), expected);
  });
}

template <typename T>
void ExpectAtomicStoresToCombine() {
  constexpr uint32_t kCount = 4200;  // More than a page, with a tail.
  const DeviceBuffer<T> sum(kCount + 1, 1), high(kCount + 1, 1), low(kCount + 1, 1);
  RunKernel({.blocks = 12}, [&] {
    const auto tile = PlaceInUb(0, std::vector<T>(kCount, static_cast<T>(block_idx - 2)));
    const DataCopyExtParams all(1, kCount * sizeof(T), 0, 0, 0);
    PipeBarrier<PIPE_ALL>();
    SetAtomicAdd<T>();
    DataCopyPad(sum.tensor()[1], tile, all);
    SetAtomicMax<T>();
    DataCopyPad(high.tensor()[1], tile, all);
    SetAtomicMin<T>();
    DataCopyPad(low.tensor()[1], tile, all);
    DisableDmaAtomic();
  });
  for (const auto& [buffer, value] : {std::pair{&sum, 43}, {&high, 9}, {&low, -2}}) {
    std::vector<T> expected(kCount + 1, static_cast<T>(value));
    expected[0] = 1;
    EXPECT_TRUE(buffer->Read() == expected) << detail::NameOf(detail::kDataTypeOf<T>) << " " << value;
  }
}

TEST(AtomicStore, CombinesTheStoresOfAllCores) {
  ForEachSimdTarget([] {
    ExpectAtomicStoresToCombine<int8_t>();
    ExpectAtomicStoresToCombine<int16_t>();
    ExpectAtomicStoresToCombine<int32_t>();
    ExpectAtomicStoresToCombine<half>();
    ExpectAtomicStoresToCombine<bfloat16_t>();
    ExpectAtomicStoresToCombine<float>();
  });
}

TEST(AtomicStore, LosesNothingBetweenHostThreads) {
  WithThreads(4, [] {
    const DeviceBuffer<int32_t> sum(64);
    RunKernel({.blocks = 8}, [&] {
      const auto ones = PlaceInUb(0, std::vector<int32_t>(64, 1));
      PipeBarrier<PIPE_ALL>();
      SetAtomicAdd<int32_t>();
      for (int i = 0; i < 5000; ++i) DataCopy(sum.tensor(), ones, 64);
      SetAtomicNone();
    });
    EXPECT_THAT(sum.Read(), Each(40000));
  });
}

TEST(AtomicStore, StopsAtATypeThatTheChipLacks) {
  const DeviceBuffer<uint32_t> sum(8);
  const std::string finding = TryKernel([&] {
    const auto ones = PlaceInUb(0, std::vector<uint32_t>(8, 1));
    SetAtomicAdd<uint32_t>();
    DataCopy(sum.tensor(), ones, 8);
  });
  EXPECT_THAT(finding, Finds("bad-parameter", "dav-2201 has no such instruction for uint32"));
  EXPECT_THAT(sum.Read(), Each(0U));
}

TEST(AtomicStore, RefusesSuchATypeWhenCompilingOnlyForDav3510) {
  const Project project;
  const char* const source = "void Unused() { AscendC::SetAtomicMax<int64_t>(); }";
  EXPECT_EQ(project.CheckSyntax(source, "dav-2201").errors, "");
  EXPECT_THAT(project.CheckSyntax(source, "dav-3510").errors,
              testing::HasSubstr("atomic stores do not take this element type on dav-3510"));
}

TEST(AtomicStore, EndsWhenDisabled) {
  const auto stored = Store(Counting<int32_t>(8), 8, [](auto gm, auto ub) {
    SetAtomicAdd<int32_t>();
    DisableDmaAtomic();
    DataCopy(gm, ub, 8);
  });
  EXPECT_EQ(stored, Counting<int32_t>(8));
}

}  // namespace
}  // namespace belay::test
