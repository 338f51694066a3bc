#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>
#include <span>
#include <vector>

#include <pthread.h>
#include <optional>
#include "runtime/core/task.h"
#include "runtime/device/thread_pool.h"

namespace belay::detail {

/// Tasks that start together and share a thread: the cores of one block.
class TaskGroup {
 public:
  virtual std::span<Task* const> tasks() const = 0;

 protected:
  ~TaskGroup() = default;
};

/// The groups of one launch. Calls with different `worker` values come from different threads.
class Workload {
 public:
  /// Null if the group cannot start; the workload has then stopped the scheduler.
  virtual TaskGroup* Start(uint32_t group, uint32_t worker) = 0;
  virtual void Retire(TaskGroup& group, uint32_t worker) = 0;
  /// Called once if no task can ever run again, with the tasks that have not finished.
  virtual void OnDeadlock(std::span<Task* const> stuck, uint32_t unstarted_groups) = 0;
  /// A digest of every memory that the unfinished tasks can read. It is called while none of them runs.
  virtual uint64_t DigestMemory(std::span<Task* const> unfinished) = 0;
  /// Notes where a task is. It may be called from a signal's handler.
  virtual void Sample(const Task& task, const CallStack& calls) = 0;

 protected:
  ~Workload() = default;
};

/// What decides about waiting in place of the scheduler, for a run on one thread whose tasks may wait for the world
/// outside it.
class Surroundings {
 public:
  enum class Verdict : uint8_t { kGoesOn, kIsOver, kDeadlocked };

  /// Both are slow, so they are asked for only when needed.
  struct Unfinished {
    std::function<std::vector<Task*>()> tasks;
    std::function<uint64_t(std::span<Task* const>)> digest_memory;
  };

  /// Called each time that every task has had a turn. It may sleep.
  virtual Verdict AfterRound(bool has_worked, const Unfinished& unfinished) = 0;

 protected:
  ~Surroundings() = default;
};

/// Runs one workload. A thread starts another group only when none of its tasks has work, so groups that never wait run
/// one after another, in the same warm memory.
///
/// Deadlock is decided from state alone. Tasks that all wait for conditions are deadlocked at once. If some spin, each
/// of those must come back to an earlier state of its own between two equal digests of memory.
class Scheduler {
 public:
  /// At most `max_live_groups` are under way at once, as on a chip with that many cores.
  Scheduler(Workload& workload, uint32_t groups, uint32_t max_live_groups, uint32_t threads);

  /// `surroundings` may be null.
  void Run(ThreadPool& pool, Surroundings* surroundings);

  /// To be called after making a Condition hold.
  void Notify();
  /// Ends the run early. Tasks are dropped when they next suspend.
  void Stop();
  bool stopped() const { return stopped_.load(std::memory_order_relaxed); }

  // For a thread that watches the run.
  /// The CPU time that the workers have used since the first call.
  double CpuSeconds();
  /// Asks each worker to show its tasks to Workload::Sample, which a busy one does only in SampleFromSignal.
  void RequestSamples();
  bool HasSamples();
  void SignalWorkers(int number);

  /// From a signal's handler that has interrupted `running` on one of the workers.
  void SampleFromSignal(const Task& running, const CallStack& calls);

 private:
  using Clock = std::chrono::steady_clock;

  struct Worker {
    std::vector<TaskGroup*> groups;
    bool left = false;
    /// The value of `epoch_` at which it found that none of its tasks can move, or 0.
    uint64_t stuck_at = 0;
    /// The rounds since the last digest of memory in which its tasks did nothing but spin.
    uint64_t idle_rounds = 0;
    /// Set while it is in Work.
    std::optional<pthread_t> thread;
    std::optional<double> first_cpu_seconds;
    double cpu_seconds = 0;
    std::atomic<bool> owes_samples = false;
  };

  struct Round {
    bool worked = false;
    bool gave_turn = false;
    bool spun = false;
    /// Every task that spun has come back to an earlier state.
    bool repeated = true;
  };

  void Work(uint32_t index);
  /// Returns false when the run is over.
  bool AskSurroundings(bool has_worked);
  Round RunEachTask(uint32_t index);
  bool StartGroup(uint32_t index);
  void WaitForChange(Worker& worker, uint64_t epoch, bool has_spinners);
  bool IsEveryWorkerStuck() const;
  /// Whether the stuck tasks can never move. If that is not yet certain, it sets them up to show it.
  bool ProveDeadlock();
  std::vector<Task*> UnfinishedTasks() const;
  void SampleTasks(Worker& worker, const Task* running, const CallStack& running_calls);

  Workload& workload_;
  Surroundings* surroundings_ = nullptr;
  const uint32_t group_count_;
  const uint32_t max_live_groups_;
  std::vector<Worker> workers_;
  std::atomic<uint32_t> next_group_ = 0;
  std::atomic<bool> stopped_ = false;
  /// Advances whenever a task elsewhere may have become able to run.
  std::atomic<uint64_t> epoch_ = 1;
  std::atomic<uint32_t> sleepers_ = 0;
  std::mutex mutex_;
  std::condition_variable changed_;
  bool deadlocked_ = false;
  std::optional<uint64_t> memory_digest_;
  /// A digest is slow, so each one that proves nothing doubles the idle rounds before the next.
  uint64_t rounds_before_digest_ = 1;
};

}  // namespace belay::detail
