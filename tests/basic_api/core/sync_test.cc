#include "belay/basic_api/sync/cross_core.h"
#include "belay/basic_api/sync/event.h"
#include "belay/basic_api/sync/through_memory.h"
#include "belay/basic_api/system/cache.h"
#include "belay/basic_api/system/core_index.h"
#include "tests/support/device.h"

namespace belay::test {
namespace {

using namespace AscendC;

constexpr uint32_t kBlocks = 6;
constexpr int kLine = 16;  ///< Words in a cache line.

LocalTensor<int32_t> Scratch() { return {TPosition::VECCALC, 0, 256}; }

void Store(GlobalTensor<int32_t> at, int32_t value) {
  at.SetValue(0, value);
  DataCacheCleanAndInvalid<int32_t, CacheLine::SINGLE_CACHE_LINE>(at);
}

int32_t Load(const GlobalTensor<int32_t>& at) {
  DataCacheCleanAndInvalid<int32_t, CacheLine::SINGLE_CACHE_LINE>(at);
  return at.GetValue(0);
}

/// Every core writes its line, and after `barrier` reads all the others, three times over.
void ExpectBarrier(Cores cores, const std::function<void(GlobalTensor<int32_t>)>& barrier) {
  const uint32_t count = cores.blocks * (cores.cube + cores.vector);
  for (const uint32_t threads : {1, 3}) {
    const DeviceBuffer<int32_t> lines(size_t{count} * kLine), workspace(1024);
    const auto body = [&] {
      const int64_t own = GetBlockIdx() + (detail::RunsHere(detail::Unit::kCube) ? cores.blocks * cores.vector : 0);
      for (int round = 1; round <= 3; ++round) {
        Store(lines.tensor()[own * kLine], round);
        barrier(workspace.tensor());
        for (uint64_t i = 0; i < count; ++i) EXPECT_EQ(Load(lines.tensor()[i * kLine]), round);
        barrier(workspace.tensor());
      }
    };
    WithThreads(threads, [&] { RunKernel(cores, body); });
  }
}

TEST(SyncAll, JoinsVectorCores) {
  ExpectBarrier({.blocks = kBlocks}, [](auto) { SyncAll(); });
}

TEST(SyncAll, JoinsBothKindsOfCore) {
  ExpectBarrier({.blocks = kBlocks, .cube = 1, .vector = 2}, [](auto) { SyncAll<false>(); });
}

TEST(SyncAll, JoinsCoresThroughMemory) {
  ExpectBarrier({.blocks = kBlocks}, [](auto workspace) { SyncAll(workspace, Scratch()); });
}

TEST(SyncAll, ReportsACoreThatNeverArrives) {
  const DeviceBuffer<int32_t> workspace(64);
  EXPECT_THAT(TryKernel({.blocks = 3}, [] { GetBlockIdx() != 1 ? SyncAll() : void(); }), Finds("deadlock"));
  EXPECT_THAT(TryKernel({.blocks = 3}, [&] { SyncAll(workspace.tensor(), Scratch(), 4); }), Finds("deadlock"));
}

TEST(WaitFlag, ReportsAFlagThatNothingSets) {
  const auto body = [] {
    set_flag(PIPE_V, PIPE_S, EVENT_ID1);
    WaitFlag<HardEvent::V_S>(1);
    WaitFlag<HardEvent::V_S>(2);
  };
  EXPECT_THAT(TryKernel(body), Finds("deadlock", "event 2 of V_S"));
}

TEST(CrossCoreFlag, HandsValuesFromTheCubeCoreToItsVectorCores) {
  const DeviceBuffer<int32_t> lines(size_t{kBlocks} * kLine);
  RunKernel({.blocks = kBlocks, .cube = 1, .vector = 2}, [&] {
    const GlobalTensor<int32_t> line = lines.tensor()[get_block_idx() * kLine];
    for (int round = 1; round <= 20; ++round) {
      if (detail::RunsHere(detail::Unit::kCube)) {
        Store(line, round);
        ffts_cross_core_sync(PIPE_FIX, GetffstMsg(2, 5));
        CrossCoreWaitFlag(6);
      } else {
        wait_flag_dev(5);
        EXPECT_EQ(Load(line), round);
        CrossCoreSetFlag<2, PIPE_MTE3>(6);
      }
    }
  });
}

TEST(CrossCoreFlag, LetsTheVectorCoresKeepUpWithACubeCoreThatNeverWaits) {
  const DeviceBuffer<int32_t> line(kLine);
  // This is a race, which the checker would report.
  WithThreads(1, [&] {
    RunKernel({.cube = 1, .vector = 2}, [&] {
      for (int round = 1; round <= 8; ++round) {
        if (detail::RunsHere(detail::Unit::kCube)) {
          Store(line.tensor(), round);
          CrossCoreSetFlag<2, PIPE_FIX>(5);
        } else {
          CrossCoreWaitFlag(5);
          EXPECT_EQ(Load(line.tensor()), round);
        }
      }
    });
  });
}

/// Appends this core's index to the decimal digits of a number.
void AppendIndex(const DeviceBuffer<int32_t>& number) {
  Store(number.tensor(), Load(number.tensor()) * 10 + static_cast<int32_t>(GetBlockIdx()) + 1);
}

TEST(IBWait, LetsCoresRunInReverse) {
  const DeviceBuffer<int32_t> order(kLine), workspace(256);
  RunKernel({.blocks = 4}, [&] {
    const auto own = static_cast<int32_t>(GetBlockIdx());
    if (own != 3) IBWait(workspace.tensor(), Scratch(), own + 1, 2);
    AppendIndex(order);
    IBSet(workspace.tensor(), Scratch(), own, 2);
  });
  EXPECT_EQ(order.Read()[0], 4321);
}

TEST(WaitPreBlock, TakesCoresInTurnWhateverTheWorkspaceHeld) {
  const DeviceBuffer<int32_t> order(kLine), workspace(32, 2);
  const auto body = [&] {
    GlobalTensor<int32_t> shared = workspace.tensor();
    LocalTensor<int32_t> scratch = Scratch();
    InitDetermineComputeWorkspace(shared, scratch);
    for (int round = 0; round < 3; ++round) {
      WaitPreBlock(shared, scratch);
      AppendIndex(order);
      NotifyNextBlock(shared, scratch);
    }
  };
  WithThreads(3, [&] { RunKernel({.blocks = 3}, body); });
  EXPECT_EQ(order.Read()[0], 123'123'123);
}

TEST(GroupBarrier, HoldsOneGroupUntilTheOtherHasArrived) {
  constexpr uint64_t kRounds = 3, kArrivers = 2;
  const DeviceBuffer<int32_t> lines(kRounds * kArrivers * kLine);
  const DeviceBuffer<uint8_t> workspace(size_t{3} * 512);
  RunKernel({.blocks = 5}, [&] {
    GroupBarrier<PipeMode::MTE3_MODE> barrier(workspace.data(), kArrivers, 3);
    for (uint64_t round = 0; round < kRounds; ++round) {
      const GlobalTensor<int32_t> row = lines.tensor()[round * kArrivers * kLine];
      if (GetBlockIdx() >= 3) {
        Store(row[(GetBlockIdx() - 3) * kLine], 1);
        barrier.Arrive(GetBlockIdx() - 3);
      } else {
        barrier.Wait(GetBlockIdx());
        EXPECT_EQ(Load(row) + Load(row[kLine]), 2);
      }
    }
  });
}

}  // namespace
}  // namespace belay::test
