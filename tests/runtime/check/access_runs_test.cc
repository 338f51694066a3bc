// Accesses that are collected into runs must draw the very findings that they draw one by one.
#include <numeric>
#include <set>

#include "belay/core/threads.h"
#include "belay/core/vector_function.h"
#include "kernel_operator.h"
#include "runtime/device/observer.h"
#include "runtime/host/process.h"
#include "runtime/tools/check/checker.h"
#include "tests/support/checking.h"
#include "tests/support/random.h"

// What code that is built with --sanitizer calls before it loads and stores.
extern "C" void belay_hook_load4(const void* at);
extern "C" void belay_hook_store4(const void* at);

namespace belay::test {
namespace {

using namespace AscendC;
using namespace detail;

/// Each array, in global memory or in UB, has this many words. That is a little over two pages.
constexpr uint32_t kWords = 2240, kArrays = 2, kCores = 2;

/// One of the accesses in the body of a loop, at word `first + i * stride` of its array.
struct Walk {
  enum class Kind : uint8_t { kLoad, kStore, kReference, kRawLoad, kRawStore, kByteLoad, kByteStore, kCount };

  uint32_t WordAt(uint32_t i) const { return (first + i * stride) % kWords; }
  bool stores() const { return IsAmong(kind, Kind::kStore, Kind::kRawStore, Kind::kByteStore); }

  Kind kind;
  bool is_global;
  uint32_t array, first, stride;
};

struct Step {
  enum class Kind : uint8_t { kScalars, kThreads, kRegisters, kCopyIn, kCopyOut, kFill, kBarrier, kFlush, kCount };

  Kind kind;
  uint32_t count;
  bool polls, has_barrier_within;
  std::vector<Walk> walks;
};

Step RandomStep(Random& random, uint32_t core, Arch arch) {
  const int last_loop = arch == Arch::kDav3510 ? 2 : 0;
  Step step = {
      .kind = static_cast<Step::Kind>(random.Between(0, 1) == 0 ? random.Between(0, last_loop) : random.Between(3, 7)),
      .count = random.Between<uint32_t>(20, 300),
      .polls = random.Between(0, 3) == 0,
      .has_barrier_within = random.Between(0, 3) == 0};
  for (int i = random.Between(1, 3); i > 0; --i) {
    constexpr uint32_t kStrides[] = {1, 1, 1, 0, 2, 3, 9, kWords - 1};
    // The cores mostly keep to their own halves of global memory, and meet at the borders.
    step.walks.push_back(
        {.kind = static_cast<Walk::Kind>(random.Between(0, static_cast<int>(Walk::Kind::kCount) - 1)),
         .is_global = random.Between(0, 1) == 0,
         .array = random.Between<uint32_t>(0, kArrays - 1),
         .first = core * kWords / kCores + random.Between<uint32_t>(0, 3) * 290 + random.Between<uint32_t>(0, 9),
         .stride = kStrides[random.Between(0, 7)]});
  }
  return step;
}

/// Runs the steps of one core.
class Machine {
 public:
  explicit Machine(const std::array<uint32_t*, kArrays>& global) : global_(global) {
    for (TBuf<>& buffer : buffers_) pipe_.InitBuffer(buffer, kWords * sizeof(uint32_t));
  }

  void Run(const Step& step) {
    const Walk& walk = step.walks.front();
    const uint32_t first = walk.first / 8 * 8, count = std::min(step.count / 8 * 32, kWords - first);
    switch (step.kind) {
      case Step::Kind::kScalars:
        return RunScalars(step);
      case Step::Kind::kThreads:
        return CallThreads<RunThread>(dim3(40), this, &step);
      case Step::Kind::kRegisters:
        return RunRegisters(step);
      case Step::Kind::kCopyIn:
        return DataCopy(Local(walk)[first], Global(walk)[first], count);
      case Step::Kind::kCopyOut:
        return DataCopy(Global(walk)[first], Local(walk)[first], count);
      case Step::Kind::kFill:
        return Duplicate(Local(walk), uint32_t{7}, kWords - step.count);
      case Step::Kind::kBarrier:
        return PipeBarrier<PIPE_ALL>();
      default:
        return DataCacheCleanAndInvalid<uint32_t, CacheLine::ENTIRE_DATA_CACHE>(Global(walk));
    }
  }

 private:
  GlobalTensor<uint32_t> Global(const Walk& walk) const {
    return GlobalTensorAt<uint32_t>(global_[walk.array], kWords);
  }
  LocalTensor<uint32_t> Local(const Walk& walk) { return buffers_[walk.array].Get<uint32_t>(); }
  uint32_t* Pointer(const Walk& walk) {
    return walk.is_global ? global_[walk.array] : reinterpret_cast<uint32_t*>(Local(walk).GetPhyAddr());
  }

  /// Each kind has a line of its own, by which findings tell them apart.
  template <typename Tensor>
  void Access(const Walk& walk, Tensor tensor, uint32_t word) {
    auto bytes = tensor.template ReinterpretCast<uint8_t>();
    if (walk.kind == Walk::Kind::kLoad) tensor.GetValue(word);
    if (walk.kind == Walk::Kind::kStore) tensor.SetValue(word, ++stored_);
    if (walk.kind == Walk::Kind::kReference) tensor(word) = ++stored_;
    if (walk.kind == Walk::Kind::kByteLoad) bytes.GetValue(4 * word + 1);
    if (walk.kind == Walk::Kind::kByteStore) bytes.SetValue(4 * word + 1, static_cast<uint8_t>(++stored_));
    if (IsAmong(walk.kind, Walk::Kind::kRawLoad, Walk::Kind::kRawStore)) AccessRaw(walk, word);
  }

  void AccessRaw(const Walk& walk, uint32_t word) {
    uint32_t* const element = Pointer(walk) + word;
    if (!walk.stores()) return belay_hook_load4(element);
    belay_hook_store4(element);
    *element = ++stored_;
  }

  void RunScalars(const Step& step) {
    for (uint32_t i = 0; i < step.count; ++i) {
      if (step.polls) Poll();
      for (const Walk& walk : step.walks) {
        if (walk.is_global) Access(walk, Global(walk), walk.WordAt(i));
        if (!walk.is_global) Access(walk, Local(walk), walk.WordAt(i));
      }
    }
  }

  static void RunThread(Machine* machine, const Step* step) {
    for (uint32_t i = threadIdx.x; i < RoundUpTo(step->count, blockDim.x); i += blockDim.x) {
      if (step->polls) Poll();
      for (const Walk& walk : step->walks) {
        machine->AccessRaw(walk, walk.WordAt(i));
        if (step->has_barrier_within) SyncThreads();
      }
    }
  }

  void RunRegisters(const Step& step) {
    constexpr uint32_t kLanes = BELAY_REG_BYTES / sizeof(uint32_t);
    const bool has_entered = belay_enter_vector_function();
    alignas(64) uint32_t registers[2][kLanes] = {};
    const belay_mask mask = belay_mask_of_lanes(4, step.polls ? 13 : kLanes, 1);
    for (uint32_t i = 0; i < step.count / 8; ++i) {
      for (const Walk& walk : step.walks) {
        auto* at = reinterpret_cast<uint32_t*>(Local(walk).GetPhyAddr()) + walk.WordAt(i * kLanes) / kLanes * kLanes;
        if (walk.stores()) belay_reg_store(BELAY_REG_WHOLE, 4, at, registers[walk.array], nullptr, &mask);
        if (!walk.stores()) belay_reg_load(BELAY_REG_WHOLE, 4, registers[walk.first % 2], nullptr, at);
        if (step.has_barrier_within) belay_reg_barrier(BELAY_VECTOR_ACCESSES, BELAY_VECTOR_ACCESSES);
      }
    }
    belay_leave_vector_function(&has_entered);
  }

  std::array<uint32_t*, kArrays> global_;
  TPipe pipe_;
  std::array<TBuf<>, kArrays> buffers_;
  uint32_t stored_ = 0;
};

class RunCounter final : public Observer {
 public:
  explicit RunCounter(bool forbids_runs) : forbids_runs_(forbids_runs) {}

  RunNeeds NeedsOfRuns(const Core& /*core*/, const Footprint& /*footprint*/) override {
    return {.forbids_runs = forbids_runs_, .each_access = true};
  }
  void OnAccessInRun(const Core& /*core*/, const Footprint& /*footprint*/) override { ++collected; }

  uint64_t collected = 0;

 private:
  bool forbids_runs_;
};

struct Transcript final : FindingSink {
  void OnFinding(const Finding& finding, const std::string& /*identity*/, uint64_t count) override {
    findings.insert(Format(finding) + std::to_string(count) + " times\n");
  }
  /// Sorted, since one access may meet the earlier ones within a block in either order.
  std::multiset<std::string> findings;
};

using Program = std::array<std::vector<Step>, kCores>;

/// The findings of a program, and of the host's reading its arrays back. The first array starts defined.
std::string Check(const Program& program, Arch arch, RunCounter& counter) {
  Transcript transcript;
  const check::Checker checker(CurrentDevice(), transcript, check::Faults::kStopTheLaunch);
  CurrentDevice().Attach(counter);
  std::vector<uint32_t> host(kWords, 1);
  constexpr size_t kBytes = kWords * sizeof(uint32_t);
  std::array<uint32_t*, kArrays> global = {};
  for (uint32_t*& array : global) aclrtMalloc(reinterpret_cast<void**>(&array), kBytes, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemcpy(global[0], kBytes, host.data(), kBytes, ACL_MEMCPY_HOST_TO_DEVICE);
  RunKernel({.blocks = kCores, .auto_sync = program[0].size() % 2 == 0, .arch = arch}, [&] {
    Machine machine(global);
    for (const Step& step : program[GetBlockIdx()]) machine.Run(step);
  });
  for (uint32_t* array : global) {
    aclrtMemcpy(host.data(), kBytes, array, kBytes, ACL_MEMCPY_DEVICE_TO_HOST);
    aclrtFree(array);
  }
  CurrentDevice().Detach(counter);
  return std::accumulate(transcript.findings.begin(), transcript.findings.end(), std::string());
}

void ExpectRunsToChangeNoFinding(Arch arch, const std::vector<std::string>& kinds) {
  RunCounter with_runs(/*forbids_runs=*/false), one_by_one(/*forbids_runs=*/true);
  std::string all_findings;
  for (uint32_t seed = 0; seed < 300; ++seed) {
    Random random(seed);
    Program program;
    for (uint32_t core = 0; core < kCores; ++core) {
      for (int steps = random.Between(2, 9); steps > 0; --steps)
        program[core].push_back(RandomStep(random, core, arch));
    }
    const std::string expected = Check(program, arch, one_by_one);
    ASSERT_EQ(Check(program, arch, with_runs), expected) << "seed " << seed;
    all_findings += expected;
  }
  EXPECT_EQ(one_by_one.collected, 0);
  EXPECT_GT(with_runs.collected, 50000);
  for (const std::string& kind : kinds) EXPECT_NE(all_findings.find(kind), std::string::npos) << kind;
}

TEST(AccessRuns, OfScalarsChangeNoFinding) {
  WithoutChecker([] {
    ExpectRunsToChangeNoFinding(Arch::kDav2201, {"[pipe-race]", "[core-race]", "[cache-coherence]", "[uninitialized]"});
  });
}

TEST(AccessRuns, OfThreadsAndRegistersChangeNoFinding) {
  WithoutChecker([] { ExpectRunsToChangeNoFinding(Arch::kDav3510, {"[thread-race]", "LocalMemBar"}); });
}

TEST(AccessRuns, EndWithTheirBuffer) {
  const std::string findings = CheckKernel([] {
    TPipe pipe;
    TBuf<> first, second;
    pipe.InitBuffer(first, 512);
    pipe.InitBuffer(second, 512);
    for (uint32_t i = 0; i < 128; ++i) second.Get<float>().SetValue(i, 1);
    for (uint32_t i = 0; i <= 128; ++i) first.Get<float>().SetValue(i, 1);
  });
  EXPECT_THAT(findings, Finds("out-of-bounds", "4 bytes past the end of its buffer"));
}

TEST(AccessRuns, EndWithTheirAllocation) {
  const DeviceBuffer<float> array(100);
  const std::string findings = CheckKernel([&] {
    for (uint32_t i = 0; i <= 100; ++i) array.tensor().GetValue(i);
  });
  EXPECT_THAT(findings, Finds("out-of-bounds", "4 bytes past the end of"));
}

TEST(AccessRuns, AreKeptBeyondTheMostPagesThatAreCollectedAtOnce) {
  constexpr uint32_t kPages = 5000, kPageWords = 1024;
  const DeviceBuffer<float> array(kPages * kPageWords);
  for (const uint32_t page : {100U, kPages - 1}) {
    const std::string findings = CheckKernel({.blocks = 2}, [&] {
      if (GetBlockIdx() == 1) return array.tensor().SetValue(page * kPageWords, 1);
      for (uint32_t i = 0; i < kPages; ++i) array.tensor().GetValue(i * kPageWords);
    });
    EXPECT_THAT(findings, Finds("core-race")) << page;
  }
}

}  // namespace
}  // namespace belay::test
