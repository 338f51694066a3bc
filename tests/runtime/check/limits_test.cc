// The checker remembers all that a later access may race with, at any size, and says so when it cannot.
#include "runtime/tools/check/limits.h"
#include "kernel_operator.h"
#include "runtime/tools/check/clocks.h"
#include "tests/support/checking.h"

namespace belay::test {
namespace {

using namespace AscendC;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

LocalTensor<float> Tile(uint32_t offset = 0) { return {TPosition::VECCALC, offset, 64}; }

LocalTensor<float> TileOf(float value) { return PlaceInUb(0, std::vector<float>(64, value)); }

void Store(const GlobalTensor<float>& dst, const LocalTensor<float>& src, uint32_t count) {
  DataCopyPad(dst, src, DataCopyExtParams(1, count * sizeof(float), 0, 0, 0));
}

void WaitForFlag(GlobalTensor<float> flag) {
  do {
    detail::Poll();
    DataCacheCleanAndInvalid<float, CacheLine::SINGLE_CACHE_LINE, DcciDst::CACHELINE_OUT>(flag);
  } while (flag.GetValue(0) == 0);
}

TEST(History, FindsARaceAfterMillionsOfRowsThatEndInsideBlocks) {
  constexpr uint32_t kCores = 8, kRowsPerCore = 250'000, kRow = 7;
  const DeviceBuffer<float> out((kCores * kRowsPerCore + 1) * kRow);
  const std::string findings = CheckKernel({.blocks = kCores}, [&] {
    const LocalTensor<float> tile = TileOf(GetBlockIdx() + 1);
    for (uint32_t i = 0; i < kRowsPerCore; ++i) Store(out.tensor()[(i * kCores + GetBlockIdx()) * kRow], tile, kRow);
    // The first row has been through every collection of the history by now.
    if (GetBlockIdx() == kCores - 1) Store(out.tensor(), tile, kRow);
  });
  EXPECT_THAT(findings, AllOf(Finds("core-race", "writes 28 bytes"), Not(HasSubstr("[incomplete]"))));
}

TEST(History, RemembersEachOfManyReadersOfTheSameBytes) {
  constexpr int kCores = 40;
  // Each reader reports through a flag of its own. The last core waits for all but one, and overwrites what they read.
  const auto overwrite_without_waiting_for = [](int skipped) {
    const DeviceBuffer<float> shared(64), flags(kCores * 16);
    return CheckKernel({.blocks = kCores}, [&] {
      if (GetBlockIdx() != kCores - 1) {
        // Reads from several lines make the history long enough to be compacted.
        DataCopy(Tile(1024), shared.tensor(), 64);
        DataCopy(Tile(2048), shared.tensor(), 32);
        DataCopy(Tile(3072), shared.tensor()[32], 32);
        return Store(flags.tensor()[GetBlockIdx() * 16], TileOf(1), 1);
      }
      for (int reader = 0; reader < kCores - 1; ++reader) {
        if (reader != skipped) WaitForFlag(flags.tensor()[reader * 16]);
      }
      Store(shared.tensor(), TileOf(2), 64);
    });
  };
  EXPECT_EQ(overwrite_without_waiting_for(-1), "");
  for (int reader = 0; reader < kCores - 1; ++reader) {
    EXPECT_THAT(overwrite_without_waiting_for(reader),
                Finds("core-race", "vector core " + std::to_string(reader) + " may still be reading"));
  }
}

TEST(History, KeepsReadersThroughCompactionAndCollection) {
  // Far more blocks than cores, of which only one, early on, reads the last element of each tile.
  constexpr uint32_t kBlocks = 600, kTiles = 2048;
  const DeviceBuffer<float> shared(kTiles * 64);
  const std::string findings = CheckKernel({.blocks = kBlocks}, [&] {
    if (GetBlockIdx() == kBlocks - 1) return Store(shared.tensor()[63], TileOf(1), 1);
    for (uint32_t tile = 0; tile < kTiles / 8; ++tile) {
      const uint32_t count = GetBlockIdx() == 9 ? 64 : 63;
      DataCopyPad(Tile(tile * 256), shared.tensor()[tile * 64], DataCopyExtParams(1, count * 4, 0, 0, 0), {});
    }
  });
  EXPECT_THAT(findings, Finds("core-race", "vector core 9 may still be reading"));
}

TEST(History, KeepsAPlainStoreBehindTheSameCoresAtomics) {
  const DeviceBuffer<float> sums(64);
  const auto clear_and_add = [&](bool has_barrier) {
    return CheckKernel({.blocks = 4}, [&] {
      if (GetBlockIdx() == 0) Store(sums.tensor(), TileOf(0), 64);
      if (has_barrier) SyncAll();
      const LocalTensor<float> ones = TileOf(1);
      SetAtomicAdd<float>();
      Store(sums.tensor(), ones, 64);
      SetAtomicNone();
    });
  };
  EXPECT_EQ(clear_and_add(true), "");
  EXPECT_THAT(clear_and_add(false), Finds("core-race"));
}

TEST(History, TellsApartTheCoresOfTheLargestLaunch) {
  const DeviceBuffer<float> out(64);
  // Their numbers differ by 2^17.
  const auto is_writer = [] {
    const auto id = detail::check::IdOf(detail::CurrentCore().place);
    return id == 2 || id == 2 + (1U << 17);
  };
  const std::string findings = CheckKernel({.blocks = 43'700, .cube = 1, .vector = 2}, [&] {
    if (is_writer()) Store(out.tensor(), TileOf(GetBlockIdx()), 64);
  });
  EXPECT_THAT(findings, Finds("core-race", "on vector core 1 may"));
}

TEST(Flags, DoNotPublishWhatTheirWriterDoesLater) {
  const auto exchange = [](bool flag_comes_first) {
    const DeviceBuffer<float> data(64), flag(16);
    return CheckKernel({.blocks = 2}, [&] {
      if (GetBlockIdx() == 1) {
        WaitForFlag(flag.tensor());
        return DataCopy(Tile(), data.tensor(), 64);
      }
      const LocalTensor<float> tile = TileOf(1);
      if (flag_comes_first) Store(flag.tensor(), tile, 1);
      Store(data.tensor(), tile, 64);
      PipeBarrier<PIPE_MTE3>();
      if (!flag_comes_first) Store(flag.tensor(), tile, 1);
    });
  };
  EXPECT_EQ(exchange(false), "");
  EXPECT_THAT(exchange(true), Finds("core-race", "reads 256 bytes"));
}

/// The second core waits for the first of many flags, and reads data that was written after that one.
std::string ReadDataBehindOldFlag(uint32_t flag_count) {
  const DeviceBuffer<float> data(64), flags(flag_count * 16);
  return CheckKernel({.blocks = 2}, [&] {
    if (GetBlockIdx() == 1) {
      WaitForFlag(flags.tensor());
      return DataCopy(Tile(), data.tensor(), 64);
    }
    for (uint32_t i = 0; i < flag_count; ++i) {
      Store(flags.tensor()[i * 16], TileOf(1), 1);
      if (i == 1) Store(data.tensor(), Tile(), 64);
    }
  });
}

TEST(Flags, PassOnOnlyTheirOwnPastUntilTheyAreTooOldToTell) {
  EXPECT_THAT(ReadDataBehindOldFlag(100), AllOf(Finds("core-race"), Not(HasSubstr("[incomplete]"))));
  EXPECT_THAT(ReadDataBehindOldFlag(3 * detail::check::kMostFlagWrites), Finds("incomplete", "reads a flag after"));
}

TEST(Cache, FollowsStoresToAnyOfManyLines) {
  constexpr uint32_t kLines = 600'000, kLine = 16;
  const DeviceBuffer<float> out(kLines * kLine);
  const std::string findings = CheckKernel([&] {
    for (uint32_t i = 0; i < kLines; ++i) out.tensor().SetValue(i * kLine, 1.0f);
    DataCopy(Tile(), out.tensor()[(kLines - 1) * kLine], kLine);
  });
  EXPECT_THAT(findings, Finds("cache-coherence", "may still be in the data cache"));
}

/// Issues an instruction from each of 2^depth call stacks, of which each frame is one of two calls.
[[gnu::noinline, clang::optnone]] void BranchOut(int depth) {
  if (depth == 0) return Duplicate(Tile(), 0.0f, 8);
  BranchOut(depth - 1);
  BranchOut(depth - 1);
}

TEST(Sites, AreReusedFromLaunchToLaunchAndRunOutOnlyWithinOne) {
  EXPECT_THAT(CheckKernel([] { BranchOut(17); }), Finds("incomplete", "more call stacks"));
  EXPECT_EQ(CheckKernel([] { BranchOut(15); }), "");
  const DeviceBuffer<float> out(64);
  const std::string findings = CheckKernel([&] {
    BranchOut(15);
    DataCopy(out.tensor(), Tile(), 8);
  });
  EXPECT_THAT(findings, AllOf(Finds("pipe-race", "DataCopy on MTE3"), Not(HasSubstr("[incomplete]"))));
}

TEST(Epochs, StopAtTheLastThatShadowMemoryHolds) {
  using namespace detail::check;
  EXPECT_EQ(TimestampFormat(72).last_epoch(), UINT32_MAX);
  const TimestampFormat widest(3 * 65535);
  const uint64_t packed = widest.Pack(3 * 65535 - 1, widest.last_epoch());
  EXPECT_EQ(widest.CoreOf(packed), 3 * 65535 - 1);
  EXPECT_EQ(widest.EpochOf(packed), (1U << 26) - 1);

  CoreClocks clocks(0, /*last_epoch=*/3);
  for (const Epoch expected : {1, 2, 3, 3}) {
    EXPECT_EQ(clocks.Issue(detail::Pipe::kVector).epoch, expected);
    EXPECT_EQ(clocks.has_overflowed(), expected == 3);
    clocks.EndEpoch(detail::Pipe::kVector);
  }
}

}  // namespace
}  // namespace belay::test
