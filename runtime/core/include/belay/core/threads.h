// How SIMT code reaches the block of threads that runs it, and what belay-cc rewrites such code into.
#pragma once

#include <cstddef>
#include <cstdint>

#include "belay/core/issue.h"
#include "belay/core/thread_index.h"

namespace belay::detail {

inline constexpr uint32_t kMaxThreads = 2048, kDefaultMaxThreads = 1024;

/// Where a thread is in its code: for each function or loop turn that it is in, outermost first, the number of the
/// call or loop that it has reached and how often. Lanes of a warp at the same place are active together, and those at
/// an earlier place go first. belay-cc keeps it up only in code that can reach a warp function.
struct ThreadPlace {
  static constexpr uint32_t kMaxDepth = 15;

  uint64_t& innermost() { return steps[depth < kMaxDepth ? depth : kMaxDepth - 1]; }

  uint32_t depth;
  uint64_t steps[kMaxDepth];
};

/// What the running thread reads and writes inline.
struct ThreadState {
  uint32_t count;  ///< Of the block; 0 outside SIMT code.
  /// Threads run back to back until threadIdx.x reaches this.
  uint32_t row_end;
  uint64_t operations;  ///< For the profiler, as belay-cc has counted them in the source.
  bool is_traced, discards_result;
  ThreadPlace place;
};

BELAY_EXPORT extern __thread ThreadState current_thread __attribute__((tls_model("initial-exec")));

/// Ends the running thread. Returns true with threadIdx and `row_end` set for the next, or false if none is to start.
BELAY_API bool StartNextThread() noexcept;

/// Runs threads until none is to start. Each gets its own copy of the arguments.
template <typename Body>
void RunThreads(const void* closure) {
  const Body body = *static_cast<const Body*>(closure);
  const uint32_t count = current_thread.count, block = blockIdx.x, threads = blockDim.x, blocks = gridDim.x;
  while (StartNextThread()) {
    for (uint32_t x = threadIdx.x;; threadIdx.x = x) {
      // The compiler cannot know that no store of a thread reaches these, and would load them for each.
      __builtin_assume(current_thread.count == count);
      __builtin_assume(blockIdx.x == block);
      __builtin_assume(blockDim.x == threads);
      __builtin_assume(gridDim.x == blocks);
      Body own = body;
      own();
      if (++x >= current_thread.row_end) break;
    }
  }
}

BELAY_API bool IsOnThreadStack(const volatile void* pointer) noexcept;

using ThreadLoop = void (*)(const void* closure);

/// Runs a block of threads on this core, to its end.
BELAY_API void RunThreadBlock(dim3 shape, ThreadLoop loop, const void* closure) noexcept;
/// Runs this core's block of a SIMT launch.
BELAY_API void RunLaunchedBlock(ThreadLoop loop, const void* closure) noexcept;
BELAY_API void ConfigureThreads(dim3 grid, dim3 block, uint64_t dynamic_ub_bytes = 0, void* stream = nullptr) noexcept;

template <typename Body>
void EnterThreads(const void* arguments) {
  RunLaunchedBlock(RunThreads<Body>, arguments);
}

template <auto kFunction, typename... Args>
void CallThreads(dim3 shape, Args... args) {
  MarkReaches<Unit::kVector>();
  auto body = [=]() mutable { kFunction(args...); };
  RunThreadBlock(shape, RunThreads<decltype(body)>, &body);
}

[[noreturn]] BELAY_API void FailLaunchBounds(uint32_t max_threads) noexcept;

/// Starts each `__simt_vf__` function.
inline void CheckLaunchBounds(uint32_t max_threads) {
  if (__builtin_expect(current_thread.count - 1 >= max_threads, 0)) FailLaunchBounds(max_threads);
}

constexpr uint32_t MaxThreadsWithRegisters(uint32_t registers) {
  return registers <= 16 ? 2048 : registers <= 32 ? 1024 : registers <= 64 ? 512 : 256;
}

/// Counts the operations of one function's loops for the profiler. As a local it costs the loops next to nothing.
struct OperationCounter {
  ~OperationCounter() { current_thread.operations += operations; }
  uint64_t operations = 0;
};

/// Starts each function of code that is built to show its loads and stores.
inline void CountTracedOperations(uint32_t outside_loops) {
  current_thread.operations += outside_loops;
  current_thread.is_traced = true;
}

/// The thread reaches the call or loop with this number.
inline void StepTo(uint32_t number) {
  uint64_t& step = current_thread.place.innermost();
  step = step >> 32 == number ? step + 1 : uint64_t{number} << 32;
}

/// Lasts for a function, or for a turn of the loop with this number.
struct ThreadScope {
  ThreadScope() { Open(); }
  explicit ThreadScope(uint32_t loop) { StepTo(loop), Open(); }
  ThreadScope(const ThreadScope&) = delete;
  ~ThreadScope() { --current_thread.place.depth; }

 private:
  static void Open() {
    ++current_thread.place.depth;
    current_thread.place.innermost() = 0;
  }
};

/// The thread's number in its block.
inline uint32_t ThreadRank() { return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z); }

/// What the lanes that were active together have offered. It lasts until the thread next waits.
struct WarpValues {
  uint32_t active;
  uint32_t non_zero;
  uint64_t values[warpSize];
};

/// What belay-cc adds to a loop that only reads memory which is not volatile. Such a loop waits as any other does,
/// until no core can go on. This then returns true, since the device's compiler may have removed the loop.
BELAY_API bool LeavesPlainWait() noexcept;

/// Waits for the lanes of the warp that are on their way to the same call.
BELAY_API const WarpValues& Converge(uint64_t value) noexcept;
/// Reads as lanes in step do: every active lane reads before any goes on, and so none sees what another then stores.
template <typename T>
T ReadInStep(const volatile T& word) {
  Converge(0);
  const T value = word;
  Converge(0);
  return value;
}
/// The value of lane `source`. The device gives garbage if that lane is not active, and this gives `value`.
BELAY_API uint64_t Shuffle(uint64_t value, uint32_t source) noexcept;
/// Orders the accesses of the active lanes before it against what any thread does once it has seen a later one.
BELAY_API void FenceThreads() noexcept;
/// Waits for the thread's aligned group of `size` threads, or for the whole block if that is 0.
BELAY_API void SyncThreads(uint32_t size = 0) noexcept;
/// The same, and returns what each thread of the group has offered. SyncThreads must follow the reading.
BELAY_API const uint64_t* ShareAcrossWarps(uint64_t value, uint32_t size) noexcept;

enum class ThreadAtomicOp : uint8_t {
  kAdd,
  kSub,
  kMax,
  kMin,
  kExchange,
  kCompareExchange,
  kIncrement,
  kDecrement,
  kAnd,
  kOr,
  kXor
};

/// On `count` elements, one or two, in UB or global memory. Returns the bits that were there.
BELAY_API uint64_t ThreadAtomic(ThreadAtomicOp op, DataType type, uint32_t count, const volatile void* address,
                                uint64_t operand, uint64_t expected) noexcept;

}  // namespace belay::detail
