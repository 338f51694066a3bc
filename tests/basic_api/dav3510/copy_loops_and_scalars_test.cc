// Loops around a copy, the path from L1 to UB, scalar atomics, and the smaller calls that dav-3510 adds.
#include "kernel_operator.h"
#include "tests/support/checking.h"
#include "tests/support/random.h"

namespace belay::test {
namespace {

using namespace AscendC;
using testing::Each;
using testing::ElementsAre;

// The figures are those of the documentation's example: two bursts of 48 bytes, in two loops of two iterations.
TEST(LoopMode, RepeatsALoadUntilItIsReset) {
  const std::vector<uint8_t> values = Random(1).Values<uint8_t>(384, 1, 255);
  const DeviceBuffer<uint8_t> in(values);
  std::vector<uint8_t> looped(512), plain(512);
  for (const size_t outer : {0, 1}) {
    for (const size_t inner : {0, 1})
      std::copy_n(&values[192 * outer + 96 * inner], 96, &looped[288 * outer + 128 * inner]);
  }
  std::copy_n(values.begin(), 96, plain.begin());
  RunKernel([&] {
    const auto load = [&] {
      const LocalTensor<uint8_t> ub = PlaceInUb(0, std::vector<uint8_t>(512));
      DataCopyPad<uint8_t, PaddingMode::Compact>(ub, in.tensor(), DataCopyExtParams(2, 48, 0, 0, 0),
                                                 DataCopyPadExtParams<uint8_t>(false, 0, 0, 0));
      return ReadOnChip(ub);
    };
    SetLoopModePara({2, 2, 96, 128, 192, 288}, DataCopyMVType::OUT_TO_UB);
    EXPECT_EQ(load(), looped);
    ResetLoopModePara(DataCopyMVType::OUT_TO_UB);
    EXPECT_EQ(load(), plain);
  });
}

TEST(LoopMode, RepeatsOnlyTheDirectionThatItNames) {
  const DeviceBuffer<int32_t> in(Counting<int32_t>(24)), out(30);
  RunKernel([&] {
    const LocalTensor<int32_t> ub(TPosition::VECCALC, 0, 24);
    SetLoopModePara({3, 1, 32, 40, 0, 0}, DataCopyMVType::UB_TO_OUT);
    DataCopy(ub, in.tensor(), 24);
    PipeBarrier<PIPE_ALL>();
    DataCopy(out.tensor(), ub, 8);
    ResetLoopModePara(DataCopyMVType::UB_TO_OUT);
  });
  std::vector<int32_t> expected(30);
  for (int i = 0; i < 24; ++i) expected[i / 8 * 10 + i % 8] = i + 1;
  EXPECT_EQ(out.Read(), expected);
}

TEST(LoopMode, RefusesAStrideThatItsRegisterCannotHold) {
  constexpr uint64_t kTooLongForUb = 1 << 21;
  EXPECT_THAT(TryKernel([] { SetLoopModePara({1, 1, 0, kTooLongForUb, 0, 0}, DataCopyMVType::OUT_TO_UB); }),
              Finds("bad-parameter", "loop1DstStride"));
  EXPECT_THAT(TryKernel([] { SetLoopModePara({1, 1, 0, 0, kTooLongForUb, 0}, DataCopyMVType::UB_TO_OUT); }),
              Finds("bad-parameter", "loop2SrcStride"));
  EXPECT_EQ(TryKernel([] { SetLoopModePara({1, 1, 0, kTooLongForUb, 0, 0}, DataCopyMVType::UB_TO_OUT); }), "");
}

TEST(DataCopyL1ToUB, ReachesTheVectorCoreThatItNames) {
  const DeviceBuffer<int32_t> in(Counting<int32_t>(32));
  std::vector<int32_t> received[2];
  RunKernel({.cube = 1, .vector = 2, .auto_sync = false}, [&] {
    const LocalTensor<int32_t> l1(TPosition::A1, 0, 32), ub(TPosition::VECIN, 0, 16);
    if (detail::RunsHere(detail::Unit::kCube)) {
      DataCopy(l1, in.tensor(), 32);
      TQueSync<PIPE_MTE2, PIPE_MTE1> loaded;
      loaded.SetFlag(0);
      loaded.WaitFlag(0);
      DataCopyL1ToUB(ub, l1, 16);
      // The second and the fourth block.
      DataCopyL1ToUB<int32_t, 1>(ub, l1[8], DataCopyParams(2, 1, 1, 0));
      CrossCoreSetFlag<2, PIPE_MTE1>(0);
    } else {
      CrossCoreWaitFlag(0);
      received[GetSubBlockIdx()] = ReadOnChip(ub);
    }
  });
  EXPECT_EQ(received[0], Counting<int32_t>(16));
  EXPECT_THAT(received[1], ElementsAre(9, 10, 11, 12, 13, 14, 15, 16, 25, 26, 27, 28, 29, 30, 31, 32));
}

TEST(ScalarAtomics, ReturnTheOldValueAndSwapOnlyOnAMatch) {
  const DeviceBuffer<uint64_t> word(1, 5);
  const DeviceBuffer<int32_t> number(1, -3);
  RunKernel([&] {
    constexpr uint64_t kWide = uint64_t{1} << 40;
    EXPECT_EQ(AtomicCas<uint64_t>(word.data(), kWide + 5, 9), 5);
    EXPECT_EQ(AtomicCas<uint64_t>(word.data(), 5, kWide), 5);
    EXPECT_EQ(AtomicExch<uint64_t>(word.data(), 7), kWide);
    EXPECT_EQ(AtomicMin(number.data(), 2), -3);
    EXPECT_EQ(AtomicMin(number.data(), -8), -3);
    EXPECT_EQ(AtomicAdd(number.data(), 10), -8);
  });
  EXPECT_THAT(word.Read(), ElementsAre(7));
  EXPECT_THAT(number.Read(), ElementsAre(2));
}

TEST(ScalarAtomics, LetExactlyOneCoreWinACompareAndSwap) {
  const DeviceBuffer<uint32_t> lock(1), winners(1);
  RunKernel({.blocks = 8}, [&] {
    if (AtomicCas<uint32_t>(lock.data(), 0, GetBlockIdx() + 1) == 0) AtomicAdd<uint32_t>(winners.data(), 1);
  });
  EXPECT_THAT(winners.Read(), ElementsAre(1));
}

TEST(ScalarOnEitherSide, SubtractsDividesAndMasksInTheOrderGiven) {
  RunKernel([] {
    const auto x = PlaceInUb(0, std::vector<float>(8, 8)), y = PlaceInUb(32, std::vector<float>(8));
    const auto bits = PlaceInUb(64, std::vector<int16_t>(16, 0b1100)), masked = PlaceInUb(96, std::vector<int16_t>(16));
    Subs(y, x, 2.0F, 8);
    EXPECT_THAT(ReadOnChip(y), Each(6));
    Subs(y, 2.0F, x, 8);
    EXPECT_THAT(ReadOnChip(y), Each(-6));
    Divs(y, x, 2.0F, 8);
    EXPECT_THAT(ReadOnChip(y), Each(4));
    Divs(y, 2.0F, x, 8);
    EXPECT_THAT(ReadOnChip(y), Each(0.25F));
    Ands(masked, bits, int16_t{0b1010}, 16);
    EXPECT_THAT(ReadOnChip(masked), Each(0b1000));
    Ors(masked, bits, int16_t{0b1010}, 16);
    EXPECT_THAT(ReadOnChip(masked), Each(0b1110));
  });
}

TEST(MutexIds, AreLentLowestFirstAndRunOutAfter28) {
  const auto body = [] {
    for (int id = 0; id < 28; ++id) EXPECT_EQ(AllocMutexID(), id);
    ReleaseMutexID(5);
    EXPECT_EQ(AllocMutexID(), 5);
    AllocMutexID();
  };
  EXPECT_THAT(TryKernel(body), Finds("capacity", "ReleaseMutexID"));
}

TEST(SystemQueries, DescribeThisChip) {
  static_assert(GetUBSizeInBytes() == 248 * 1024);
  RunKernel([] {
    uint32_t version = 0;
    GetArchVersion(version);
    EXPECT_EQ(version, 0x310);
    EXPECT_EQ(GetRuntimeUBSize(), 248 * 1024);
    SetSaturationStrategy<OverrideStrategy::USE_API>();
    EXPECT_EQ(GetSaturationStrategy(), OverrideStrategy::USE_API);
    SetSaturationStrategy<OverrideStrategy::USE_GLOBAL>();
    EXPECT_EQ(GetSaturationStrategy(), OverrideStrategy::USE_GLOBAL);
  });
}

}  // namespace
}  // namespace belay::test
