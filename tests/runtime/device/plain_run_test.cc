// A run without the checker: what it stops at, what it runs through, and how it uses threads and memory.
#include <sys/wait.h>
#include <unistd.h>

#include <fstream>
#include <thread>

#include "kernel_operator.h"
#include "tests/support/checking.h"

namespace belay::test {
namespace {

using namespace AscendC;
using testing::AllOf;
using testing::Each;
using testing::HasSubstr;

LocalTensor<float> UbAt(uint32_t offset) { return {TPosition::VECCALC, offset, 64}; }

GlobalTensor<float> GlobalAt(float* address) {
  GlobalTensor<float> tensor;
  tensor.SetGlobalBuffer(address);
  return tensor;
}

/// The finding of a plain run, after which the next launch must work.
std::string PlainFinding(Cores cores, const std::function<void()>& body) {
  std::string finding;
  WithThreads(2, [&] {
    finding = TryKernel(cores, body);
    RunKernel({.blocks = 48}, [] { SyncAll(); });
  });
  return finding;
}

std::string PlainFinding(const std::function<void()>& body) { return PlainFinding({}, body); }

TEST(PlainRun, StopsAtTheEndOfUb) {
  constexpr uint32_t kUbBytes = 192 * 1024;
  EXPECT_EQ(PlainFinding([] { Duplicate(UbAt(kUbBytes - 256), 0.0f, 64); }), "");
  EXPECT_THAT(PlainFinding([] { Duplicate(UbAt(kUbBytes - 256), 0.0f, 65); }),
              Finds("out-of-bounds", "UB, which holds 196608 bytes"));
  EXPECT_THAT(PlainFinding([] { UbAt(0).SetValue(kUbBytes / 4, 1.0f); }), Finds("out-of-bounds"));
}

TEST(PlainRun, ToleratesAReadPastAnAllocationButNoWrite) {
  const DeviceBuffer<float> buffer(1024, 1);
  EXPECT_EQ(PlainFinding([&] { DataCopy(UbAt(0), buffer.tensor(), 8192); }), "");
  EXPECT_THAT(PlainFinding([&] { DataCopy(buffer.tensor()[512], UbAt(0), 1024); }),
              Finds("out-of-bounds", "2048 past its end"));
  EXPECT_THAT(buffer.Read(), Each(1));
}

// A tensor remembers how many of its elements are allocated, which must follow it wherever it is moved.
TEST(PlainRun, StopsAScalarStoreJustPastItsAllocation) {
  const DeviceBuffer<float> large(4096), small(64);
  // The allocator's spare block takes eight more.
  constexpr uint32_t kRoom = 64 + 8;
  EXPECT_EQ(PlainFinding({}, [&] { GlobalAt(small.data())[60].SetValue(kRoom - 61, 1); }), "");
  EXPECT_THAT(PlainFinding({}, [&] { GlobalAt(small.data()).SetValue(kRoom, 1); }), Finds("out-of-bounds", "SetValue"));
  EXPECT_THAT(PlainFinding({}, [&] { GlobalAt(small.data())[60].SetValue(kRoom - 60, 1); }), Finds("out-of-bounds"));
  const auto store_after_moving = [&] {
    GlobalTensor<float> tensor = GlobalAt(large.data());
    tensor.address_ = tensor.oriAddress_ = small.data();
    tensor.SetValue(kRoom, 1);
  };
  EXPECT_THAT(PlainFinding({}, store_after_moving), Finds("out-of-bounds", "SetValue"));
}

TEST(PlainRun, NeverWritesHostMemoryOrFreedMemory) {
  std::vector<float> host(64, 1);
  EXPECT_THAT(PlainFinding([&] { DataCopy(GlobalAt(host.data()), UbAt(0), 64); }),
              Finds("out-of-bounds", "not device memory"));
  EXPECT_THAT(PlainFinding([&] { GlobalAt(host.data()).SetValue(0, 2); }), Finds("out-of-bounds", "not device memory"));
  EXPECT_THAT(host, Each(1));
  float* const freed = DeviceBuffer<float>(64).data();
  EXPECT_THAT(PlainFinding([&] { DataCopy(UbAt(0), GlobalAt(freed), 64); }),
              Finds("out-of-bounds", "may have been freed"));
  EXPECT_THAT(PlainFinding([&] { DataCopy(UbAt(0), GlobalAt(nullptr), 64); }), Finds("out-of-bounds", "null pointer"));
}

TEST(PlainRun, ReportsACrashThroughARawPointerWithItsCoreAndLine) {
  const DeviceBuffer<float> buffer(64);
  const std::string finding = PlainFinding({.blocks = 8}, [&] {
    if (GetBlockIdx() == 5) buffer.data()[100000] = 1;
  });
  EXPECT_THAT(finding, AllOf(Finds("out-of-bounds", "offset 400000 of an allocation of 256 bytes"),
                             HasSubstr("data()[100000] = 1"), HasSubstr("vector core 5")));
}

TEST(PlainRun, DoesNotCallAWildPointerNull) {
  const std::string finding = PlainFinding([] { *reinterpret_cast<volatile int*>(0x6B6B6B6B6B6B6B60) = 1; });
  EXPECT_THAT(finding, AllOf(Finds("out-of-bounds", "a raw pointer"), testing::Not(HasSubstr("a null pointer"))));
}

[[gnu::noinline]] int Recurse(int depth) {
  volatile int frame[64] = {depth};
  return depth < 0 ? 0 : Recurse(depth + 1) + frame[0];
}

TEST(PlainRun, SurvivesAStackOverflow) {
  EXPECT_THAT(PlainFinding([] { EXPECT_NE(Recurse(0), 0); }), Finds("capacity", "stack overflows"));
}

TEST(PlainRun, StopsInADestructorToo) {
  struct WaitsAtItsEnd {
    ~WaitsAtItsEnd() { WaitFlag<HardEvent::V_S>(EVENT_ID2); }
  };
  EXPECT_THAT(PlainFinding([] { const WaitsAtItsEnd object; }), Finds("deadlock", "S waits for event 2 of V_S"));
}

TEST(Deadlock, AllowsAWaitBeforeItsSetOnAnotherPipe) {
  const auto wait_then = [](bool sets) {
    return PlainFinding([&] {
      WaitFlag<HardEvent::MTE2_V>(EVENT_ID0);
      if (sets) SetFlag<HardEvent::MTE2_V>(EVENT_ID0);
    });
  };
  EXPECT_EQ(wait_then(true), "");
  EXPECT_THAT(wait_then(false), Finds("deadlock", "WaitFlag<HardEvent::MTE2_V>(EVENT_ID0);"));
}

TEST(Deadlock, SaysWhoWaitsWhereAndWhoHasLeft) {
  const std::string finding = PlainFinding({.blocks = 6}, [] {
    if (GetBlockIdx() < 3) SyncAll();
    if (GetBlockIdx() == 3) CrossCoreWaitFlag(2);
  });
  EXPECT_THAT(finding, AllOf(Finds("deadlock", "SyncAll"), HasSubstr("vector core 0 (and 2 more cores)"),
                             HasSubstr("vector core 3 waits for cross-core flag 2"),
                             HasSubstr("vector core 4 (and 1 more core) has already left")));
}

TEST(Deadlock, FollowsFromABarrierOverMoreBlocksThanCores) {
  EXPECT_THAT(PlainFinding({.blocks = 49}, [] { SyncAll(); }), Finds("deadlock", "1 of the 49 blocks cannot start"));
}

TEST(Launch, RefusesNoBlocksAndTooMany) {
  EXPECT_THAT(PlainFinding({.blocks = 0}, [] {}), Finds("bad-parameter", "the number of blocks is 0"));
  EXPECT_THAT(PlainFinding({.blocks = 65536}, [] {}), Finds("bad-parameter"));
}

TEST(Scheduler, GivesTheSameBitsOnAnyNumberOfThreads) {
  constexpr uint32_t kBlocks = 48, kRounds = 20;
  // Each round, every core adds its right neighbour's value to its own.
  std::vector<float> expected(kBlocks * 8);
  for (size_t i = 0; i < expected.size(); ++i) expected[i] = 1.0f / static_cast<float>(i + 3);
  const std::vector<float> initial = expected;
  for (uint32_t round = 0; round < kRounds; ++round) {
    const std::vector<float> before = expected;
    for (size_t i = 0; i < expected.size(); ++i) expected[i] += before[(i + 8) % before.size()];
  }
  for (const uint32_t threads : {1, 2, 5, 64}) {
    WithThreads(threads, [&] {
      const DeviceBuffer<float> values(initial);
      RunKernel({.blocks = kBlocks}, [&] {
        DataCopy(UbAt(0), values.tensor()[GetBlockIdx() * 8], 8);
        for (uint32_t round = 0; round < kRounds; ++round) {
          DataCopy(UbAt(32), values.tensor()[(GetBlockIdx() + 1) % kBlocks * 8], 8);
          SyncAll();
          Add(UbAt(0), UbAt(0), UbAt(32), 8);
          PipeBarrier<PIPE_ALL>();
          DataCopy(values.tensor()[GetBlockIdx() * 8], UbAt(0), 8);
          SyncAll();
        }
      });
      EXPECT_EQ(values.Read(), expected) << threads << " threads";
    });
  }
}

TEST(Scheduler, GivesEveryCoreFreshMemory) {
  WithThreads(1, [] {
    std::set<float> seen;
    RunKernel({.blocks = 4}, [&] {
      seen.insert({UbAt(0).GetValue(0), reinterpret_cast<float*>(UbAt(0).GetPhyAddr())[40000]});
      Duplicate(UbAt(0), 1.0f, 64);
      reinterpret_cast<float*>(UbAt(0).GetPhyAddr())[40000] = 2;
    });
    EXPECT_THAT(seen, testing::ElementsAre(testing::Gt(1e20f)));
  });
}

TEST(Scheduler, TakesLaunchesFromSeveralHostThreadsAndAfterAFork) {
  WithThreads(2, [] {
    const auto launch = [] { return TryKernel({.blocks = 8}, [] { SyncAll(); }); };
    const auto launch_often = [&] {
      for (int i = 0; i < 50; ++i) EXPECT_EQ(launch(), "");
    };
    std::thread other(launch_often);
    launch_often();
    other.join();
    const pid_t child = fork();
    if (child == 0) _exit(launch().empty() ? 0 : 1);
    int status = -1;
    waitpid(child, &status, 0);
    EXPECT_EQ(status, 0);
  });
}

TEST(Scheduler, KeepsTheWorkAndTheErrorsOfEachHostThreadsStreamApart) {
  WithThreads(2, [] {
    const auto work = [](int thread) {
      aclrtStream stream = nullptr;
      ASSERT_EQ(aclrtSetDevice(0), ACL_SUCCESS);
      ASSERT_EQ(aclrtCreateStream(&stream), ACL_SUCCESS);
      for (int round = 0; round < 20; ++round) {
        const DeviceBuffer<float> out(8 * 64);
        const bool faults = thread == 0 && round % 10 == 0;
        const std::string finding = TryKernel({.blocks = 8, .stream = stream}, [&] {
          Duplicate(UbAt(faults ? 4 : 0), static_cast<float>(100 * thread + round), 64);
          SyncAll();
          DataCopy(out.tensor()[64 * GetBlockIdx()], UbAt(0), 64);
        });
        EXPECT_EQ(finding.empty(), !faults) << finding;
        EXPECT_THAT(out.Read(), testing::Each(faults ? 0 : 100 * thread + round));
      }
      EXPECT_EQ(aclrtDestroyStream(stream), ACL_SUCCESS);
    };
    std::vector<std::jthread> threads;
    for (int thread = 0; thread < 4; ++thread) threads.emplace_back(work, thread);
  });
}

// A stream of stores this long bypasses the host's caches.
TEST(Scheduler, ShowsALongStreamOfStoresToCoresOnOtherThreads) {
  constexpr uint32_t kTile = 2048, kShare = 512 * kTile;
  const DeviceBuffer<float> stream(2 * kShare), seen(2 * kTile);
  WithThreads(2, [&] {
    RunKernel({.blocks = 2}, [&] {
      const int64_t block = GetBlockIdx();
      for (uint32_t at = 0; at < kShare; at += kTile) {
        Duplicate(UbAt(0), static_cast<float>(at + block), kTile);
        DataCopy(stream.tensor()[block * kShare + at], UbAt(0), kTile);
      }
      SyncAll();
      DataCopy(UbAt(0), stream.tensor()[(2 - block) * kShare - kTile], kTile);
      DataCopy(seen.tensor()[block * kTile], UbAt(0), kTile);
    });
  });
  const std::vector<float> all = stream.Read(), last = seen.Read();
  for (uint32_t at = 0; at < 2 * kShare; ++at) ASSERT_EQ(all[at], at % kShare / kTile * kTile + at / kShare) << at;
  for (uint32_t at = 0; at < 2 * kTile; ++at) ASSERT_EQ(last[at], kShare - kTile + 1 - at / kTile) << at;
}

size_t ResidentBytes() {
  size_t size = 0, resident = 0;
  std::ifstream("/proc/self/statm") >> size >> resident;
  return resident * sysconf(_SC_PAGESIZE);
}

TEST(Memory, IsSmallAndStaysFlatOverManyLaunches) {
  if (__has_feature(address_sanitizer) || __has_feature(thread_sanitizer))
    GTEST_SKIP() << "the sanitizer holds on to freed memory";
  WithThreads(2, [] {
    const size_t at_start = ResidentBytes();
    RunKernel({.blocks = 24, .cube = 1, .vector = 2}, [] { SyncAll<false>(); });
    const size_t with_every_core = ResidentBytes();
    for (int i = 0; i < 100000; ++i)
      RunKernel({.blocks = i % 1000 == 0 ? 48U : 1U}, [] { Duplicate(UbAt(0), 0.0f, 64); });
    EXPECT_LT(with_every_core - at_start, 100 << 20);
    EXPECT_LT(ResidentBytes(), with_every_core + (1 << 20));
    RecordProperty("bytes_for_every_core", std::to_string(with_every_core - at_start));
    RecordProperty("growth_over_launches", std::to_string(ResidentBytes() - with_every_core));
  });
}

}  // namespace
}  // namespace belay::test
