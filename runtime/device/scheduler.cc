#include "runtime/device/scheduler.h"

#include <algorithm>
#include <thread>

namespace belay::detail {
namespace {

using std::chrono_literals::operator""ms;
using std::chrono_literals::operator""us;

/// How long a thread watches for a change before it sleeps: about what waking it would cost.
constexpr auto kBusyWait = 50us;

}  // namespace

Scheduler::Scheduler(Workload& workload, uint32_t groups, uint32_t max_live_groups, uint32_t threads)
    : workload_(workload),
      group_count_(groups),
      max_live_groups_(std::min(groups, max_live_groups)),
      workers_(std::min(threads, max_live_groups_)) {}

void Scheduler::Run(ThreadPool& pool) {
  pool.Run(workers_.size(), [this](uint32_t index) { Work(index); });
  if (deadlocked_) {
    std::vector<Task*> stuck;
    for (const Worker& worker : workers_) {
      for (const TaskGroup* group : worker.groups) {
        std::ranges::copy_if(group->tasks(), std::back_inserter(stuck),
                             [](Task* task) { return task->state() != Task::State::kFinished; });
      }
    }
    workload_.OnDeadlock(stuck, group_count_ - std::min(group_count_, next_group_.load()));
  }
  for (uint32_t index = 0; index < workers_.size(); ++index) {
    for (TaskGroup* group : workers_[index].groups) workload_.Retire(*group, index);
  }
}

void Scheduler::Notify() {
  ++epoch_;
  if (sleepers_ == 0) return;
  const std::lock_guard lock(mutex_);
  changed_.notify_all();
}

void Scheduler::Stop() {
  stopped_ = true;
  Notify();
}

void Scheduler::Work(uint32_t index) {
  Worker& worker = workers_[index];
  bool has_news = false;
  uint64_t quiet_epoch = 0;
  Clock::time_point quiet_since;
  while (!stopped()) {
    const uint64_t epoch = epoch_;
    const Round round = RunEachTask(index);
    const bool started = (!round.worked || round.gave_turn) && StartGroup(index);
    if (round.worked || started) {
      has_news = true;
    } else if (worker.groups.empty()) {
      break;
    } else if (has_news) {
      // What its tasks wrote may end a spin on another thread, which must not pass for stuck meanwhile.
      has_news = false;
      Notify();
    } else if (!round.spun) {
      WaitForChange(worker, epoch, false);
    } else if (epoch != quiet_epoch || round.stall_limit == Task::kNotStalled) {
      quiet_epoch = epoch;
      quiet_since = Clock::now();
    } else if (Clock::now() - quiet_since > round.stall_limit) {
      WaitForChange(worker, epoch, true);
    } else {
      std::this_thread::yield();
    }
  }
  {
    const std::lock_guard lock(mutex_);
    worker.left = true;
  }
  Notify();
}

Scheduler::Round Scheduler::RunEachTask(uint32_t index) {
  Round round;
  std::erase_if(workers_[index].groups, [&](TaskGroup* group) {
    bool finished = true;
    for (Task* task : group->tasks()) {
      if (!stopped() && task->CanRun()) {
        const bool was_spinning = task->state() == Task::State::kSpinning;
        task->Resume();
        if (was_spinning && task->state() == Task::State::kSpinning) {
          round.spun = true;
          round.stall_limit = std::max(round.stall_limit, task->StallLimit());
        } else {
          round.worked = true;
          round.gave_turn = round.gave_turn || task->state() == Task::State::kBusy;
        }
      }
      finished = finished && task->state() == Task::State::kFinished;
    }
    if (finished) workload_.Retire(*group, index);
    return finished;
  });
  return round;
}

bool Scheduler::StartGroup(uint32_t index) {
  // Groups never change thread, so each thread holds no more than its share of those that wait.
  const size_t share = (max_live_groups_ + workers_.size() - 1 - index) / workers_.size();
  std::vector<TaskGroup*>& groups = workers_[index].groups;
  if (stopped() || groups.size() >= share || next_group_.load(std::memory_order_relaxed) >= group_count_) return false;
  const uint32_t number = next_group_++;
  TaskGroup* group = number < group_count_ ? workload_.Start(number, index) : nullptr;
  if (group != nullptr) groups.push_back(group);
  return group != nullptr;
}

void Scheduler::WaitForChange(Worker& worker, uint64_t epoch, bool has_spinners) {
  const auto has_changed = [&] { return epoch_ != epoch; };
  for (const auto deadline = Clock::now() + kBusyWait; Clock::now() < deadline; std::this_thread::yield()) {
    if (has_changed()) return;
  }
  std::unique_lock lock(mutex_);
  worker.stuck_at = epoch;
  ++sleepers_;
  if (IsEveryWorkerStuck()) {
    deadlocked_ = true;
    stopped_ = true;
    ++epoch_;
    changed_.notify_all();
  } else if (has_spinners) {
    changed_.wait_for(lock, 1ms, has_changed);
  } else {
    changed_.wait(lock, has_changed);
  }
  --sleepers_;
  worker.stuck_at = 0;
}

bool Scheduler::IsEveryWorkerStuck() const {
  const uint64_t epoch = epoch_;
  return !stopped() &&
         std::ranges::all_of(workers_, [&](const Worker& worker) { return worker.left || worker.stuck_at == epoch; });
}

}  // namespace belay::detail
