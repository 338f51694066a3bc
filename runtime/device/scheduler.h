#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <span>
#include <vector>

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

 protected:
  ~Workload() = default;
};

/// Runs one workload. A thread starts another group only when none of its tasks has work, so groups that never wait run
/// one after another, in the same warm memory.
class Scheduler {
 public:
  /// At most `max_live_groups` are under way at once, as on a chip with that many cores.
  Scheduler(Workload& workload, uint32_t groups, uint32_t max_live_groups, uint32_t threads);

  void Run(ThreadPool& pool);

  /// To be called after making a Condition hold.
  void Notify();
  /// Ends the run early. Tasks are dropped when they next suspend.
  void Stop();
  bool stopped() const { return stopped_.load(std::memory_order_relaxed); }

 private:
  using Clock = std::chrono::steady_clock;

  struct Worker {
    std::vector<TaskGroup*> groups;
    bool left = false;
    /// The value of `epoch_` at which it found that none of its tasks can move, or 0.
    uint64_t stuck_at = 0;
  };

  struct Round {
    bool worked = false;
    bool gave_turn = false;
    bool spun = false;
    std::chrono::seconds stall_limit = {};
  };

  void Work(uint32_t index);
  Round RunEachTask(uint32_t index);
  bool StartGroup(uint32_t index);
  void WaitForChange(Worker& worker, uint64_t epoch, bool has_spinners);
  bool IsEveryWorkerStuck() const;

  Workload& workload_;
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
};

}  // namespace belay::detail
