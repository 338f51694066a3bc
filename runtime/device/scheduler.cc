#include "runtime/device/scheduler.h"

#include <algorithm>
#include <csignal>
#include <ctime>
#include <thread>

#include "runtime/base/assert.h"
#include "runtime/device/signal_loan.h"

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

void Scheduler::Run(ThreadPool& pool, Surroundings* surroundings) {
  BELAY_ASSERT(surroundings == nullptr || workers_.size() == 1);
  surroundings_ = surroundings;
  pool.Run(workers_.size(), [this](uint32_t index) { Work(index); });
  if (deadlocked_) workload_.OnDeadlock(UnfinishedTasks(), group_count_ - std::min(group_count_, next_group_.load()));
  for (uint32_t index = 0; index < workers_.size(); ++index) {
    for (TaskGroup* group : workers_[index].groups) workload_.Retire(*group, index);
  }
}

std::vector<Task*> Scheduler::UnfinishedTasks() const {
  std::vector<Task*> unfinished;
  for (const Worker& worker : workers_) {
    for (const TaskGroup* group : worker.groups) {
      std::ranges::copy_if(group->tasks(), std::back_inserter(unfinished),
                           [](Task* task) { return task->state() != Task::State::kFinished; });
    }
  }
  return unfinished;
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
  {
    const std::lock_guard lock(mutex_);
    worker.thread = pthread_self();
  }
  ProvideSignalStack();
  bool has_news = false;
  while (!stopped()) {
    const uint64_t epoch = epoch_;
    if (worker.owes_samples) SampleTasks(worker, nullptr, {});
    const Round round = RunEachTask(index);
    const bool started = (!round.worked || round.gave_turn) && StartGroup(index);
    if (surroundings_ != nullptr) {
      if (stopped() || !AskSurroundings(round.worked || started)) break;
    } else if (round.worked || started) {
      has_news = true;
    } else if (worker.groups.empty()) {
      break;
    } else if (has_news) {
      // What its tasks wrote may end a spin on another thread, which must not pass for stuck meanwhile.
      has_news = false;
      Notify();
    } else if (!round.spun) {
      WaitForChange(worker, epoch, /*has_spinners=*/false);
    } else if (round.repeated && ++worker.idle_rounds >= rounds_before_digest_) {
      WaitForChange(worker, epoch, /*has_spinners=*/true);
    } else if (workers_.size() > 1) {
      std::this_thread::yield();
    }
  }
  {
    const std::lock_guard lock(mutex_);
    worker.left = true;
    worker.thread.reset();
  }
  Notify();
}

bool Scheduler::AskSurroundings(bool has_worked) {
  const Surroundings::Verdict verdict = surroundings_->AfterRound(
      has_worked, {.tasks = [this] { return UnfinishedTasks(); },
                   .digest_memory = [this](std::span<Task* const> tasks) { return workload_.DigestMemory(tasks); }});
  deadlocked_ = verdict == Surroundings::Verdict::kDeadlocked;
  return verdict == Surroundings::Verdict::kGoesOn;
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
          round.repeated = round.repeated && task->RepeatsItself();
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
    deadlocked_ = ProveDeadlock();
    if (deadlocked_) stopped_ = true;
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

bool Scheduler::ProveDeadlock() {
  const std::vector<Task*> tasks = UnfinishedTasks();
  if (std::ranges::none_of(tasks, [](const Task* task) { return task->state() == Task::State::kSpinning; }))
    return true;
  const uint64_t digest = workload_.DigestMemory(tasks);
  if (memory_digest_ == digest) {
    if (std::ranges::count_if(tasks, &Task::TurnToOtherWork) == 0) return true;
  } else if (memory_digest_) {
    rounds_before_digest_ *= 2;
  }
  memory_digest_ = digest;
  for (Task* task : tasks) task->ForgetStates();
  for (Worker& worker : workers_) worker.idle_rounds = 0;
  return false;
}

double Scheduler::CpuSeconds() {
  const std::lock_guard lock(mutex_);
  double total = 0;
  for (Worker& worker : workers_) {
    clockid_t clock = {};
    timespec used = {};
    if (worker.thread && pthread_getcpuclockid(*worker.thread, &clock) == 0 && clock_gettime(clock, &used) == 0) {
      const double seconds = static_cast<double>(used.tv_sec) + 1e-9 * static_cast<double>(used.tv_nsec);
      if (!worker.first_cpu_seconds) worker.first_cpu_seconds = seconds;
      worker.cpu_seconds = seconds - *worker.first_cpu_seconds;
    }
    total += worker.cpu_seconds;
  }
  return total;
}

void Scheduler::RequestSamples() {
  {
    const std::lock_guard lock(mutex_);
    for (Worker& worker : workers_) worker.owes_samples = worker.thread.has_value();
  }
  Notify();
}

bool Scheduler::HasSamples() {
  const std::lock_guard lock(mutex_);
  return std::ranges::none_of(workers_, [](const Worker& worker) { return worker.thread && worker.owes_samples; });
}

void Scheduler::SignalWorkers(int number) {
  const std::lock_guard lock(mutex_);
  for (const Worker& worker : workers_) {
    if (worker.thread) pthread_kill(*worker.thread, number);
  }
}

void Scheduler::SampleFromSignal(const Task& running, const CallStack& calls) {
  for (Worker& worker : workers_) {
    if (worker.owes_samples && worker.thread == pthread_self()) SampleTasks(worker, &running, calls);
  }
}

void Scheduler::SampleTasks(Worker& worker, const Task* running, const CallStack& running_calls) {
  for (const TaskGroup* group : worker.groups) {
    for (const Task* task : group->tasks()) {
      if (task->state() != Task::State::kFinished)
        workload_.Sample(*task, task == running ? running_calls : task->SuspendedCalls());
    }
  }
  worker.owes_samples = false;
}

}  // namespace belay::detail
