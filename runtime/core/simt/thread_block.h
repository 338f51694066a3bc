// The SIMT threads of one core.
//
// They run one after another on one stack, in a loop that inlines their code. A thread that must wait has the few
// bytes of that stack copied out, and the loop starts again with the next. So a thread that never waits costs a few
// instructions, and memory follows the threads that do.
#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "belay/core/stride_loop.h"
#include "belay/core/threads.h"
#include "runtime/core/fiber.h"
#include "runtime/core/simt/thread_watcher.h"
#include "runtime/isa/thread_steps.h"
#include "runtime/report/call_stack.h"

namespace belay::detail {

class Core;

/// Saturates, so that an absurd shape cannot wrap around to a legal one.
constexpr int64_t VolumeOf(dim3 shape) {
  return static_cast<int64_t>(std::min<uint64_t>(uint64_t{shape.x} * shape.y, INT32_MAX) * shape.z);
}

/// What SIMT leaves of UB for arrays: the rest is reserved, or is its data cache.
inline constexpr uint32_t kSharedUbBytes = (256 - 8 - 32) * kKiB;

class ThreadBlock {
 public:
  explicit ThreadBlock(Core& core);

  /// The block that runs the calling thread. Stops the launch if there is none.
  static ThreadBlock& Current();

  /// From the core: runs every thread to its end, or until StepAside. Returns whether threads are left.
  bool Run(dim3 shape, dim3 grid, ThreadLoop loop, const void* closure);
  /// Makes Run return, if its threads are stalled, since they may wait for the kernel's later code.
  bool StepAside();
  /// From the core, after that: gives each warp a turn, and returns whether threads are left.
  bool RunRound();
  /// From the core, after that: runs every thread to its end.
  void Finish();
  /// For when no core can go on: makes threads leave their plain waits, and returns whether any is in one. The first
  /// call only asks for another try, in which other cores may yet step aside.
  bool GiveUpPlainWaits();

  // From a thread. See belay/core/threads.h.
  bool StartNext();
  const WarpValues& Converge(uint64_t value, bool is_fence);
  void Sync(uint32_t size);
  /// Returns its place, among those of all threads in order.
  const uint64_t* Offer(uint64_t value) { return &(offered_[ThreadRank()] = value); }
  /// The core's polls have run out. Lets other threads run if this one has used them all.
  void YieldIfSpinning();
  bool LeavesPlainWait();

  /// Null unless the profiler is on.
  ThreadWatcher* watcher() const { return watcher_; }

  /// "thread 3 of block 7", in the shapes of this block and its grid.
  std::string NameThread(uint32_t thread, uint32_t block) const;
  /// Where a thread spins, while the core has yielded because of that.
  const CallStack* spinning_calls() const { return is_stalled_ ? &spinning_calls_ : nullptr; }

 private:
  struct Thread {
    Fiber::SavedFrames frames;
    ThreadPlace place;
    dim3 index;
    const void* frame;  ///< The innermost on its stack.
  };

  /// A bit for each lane in each state. A lane in none is running, has ended or has not started.
  struct Warp {
    uint32_t ready, converging, fencing, spinning, at_barrier;
    WarpValues shared;
  };

  /// The threads that have arrived at a barrier, for each size of group.
  uint32_t& ArrivalsAt(uint32_t first, uint32_t size);

  /// Tells the observers that the last thread has ended.
  void End();
  /// Starts the threads again if any has paused its loop, and returns whether it did.
  bool ResumeLoops();
  void RunWarp(uint32_t warp);
  /// Makes the earliest group of converging lanes ready, unless another lane may yet join it.
  bool ReleaseLanes(uint32_t warp);
  void Resume(uint32_t thread);
  void Enter();
  /// From a thread: sets its bit in one of its warp's states, and returns once it is resumed.
  void Wait(uint32_t Warp::* state);
  void Stall();
  /// Adds what has been counted since the last call to the work of this thread.
  void CollectOperations(uint32_t thread);
  uint64_t OperationsOfWarps() const;
  [[noreturn]] void FailAtBarrier();
  void Show(const ThreadEvent& event) const;

  Core& core_;
  Fiber fiber_;
  std::vector<Thread> threads_;
  std::vector<uint64_t> offered_;
  std::array<Warp, kMaxThreads / warpSize> warps_;
  std::array<uint32_t, 2 * kMaxThreads / warpSize> arrivals_;

  dim3 shape_, index_, grid_;
  ThreadLoop loop_ = nullptr;
  const void* closure_ = nullptr;
  uint32_t count_ = 0;
  /// The threads from here on have not started, as of the last that has ended or waited.
  uint32_t next_ = 0;
  uint32_t waiting_ = 0;
  /// The thread that the fiber left to wait, or kMaxThreads.
  uint32_t suspended_ = kMaxThreads;
  uint32_t last_to_poll_ = kMaxThreads;
  bool is_observed_ = false;
  bool has_thread_ = false;
  bool has_progressed_ = false, has_polled_ = false, is_stalled_ = false;
  bool may_step_aside_ = false, steps_aside_ = false;
  bool has_plain_wait_ = false;  ///< In the last round.
  uint32_t times_stuck_ = 0;
  ThreadWatcher* watcher_ = nullptr;
  std::vector<uint64_t> operations_;  ///< Of each thread. It is kept only for a watcher.
  uint64_t threads_at_barriers_ = 0;
  CallStack spinning_calls_;
  PausedLoops loops_;
};

}  // namespace belay::detail
