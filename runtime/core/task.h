#pragma once

#include <cstdint>
#include <string>

#include "runtime/core/fiber.h"
#include "runtime/report/call_stack.h"

namespace belay::detail {

/// Something to wait for. It is tested on the waiting task's thread, and again after each Scheduler::Notify.
class Condition {
 public:
  virtual bool Holds() const = 0;
  /// Completes "waits for ...", in a report of deadlock.
  virtual std::string Describe() const = 0;

 protected:
  ~Condition() = default;
};

/// A line of execution that the scheduler runs on a fiber.
class Task {
 public:
  enum class State : uint8_t {
    kReady,
    kWaiting,   ///< For its condition.
    kSpinning,  ///< It can run, but seems only to watch memory.
    kBusy,      ///< It can run, and has given others a turn.
    kFinished,
  };

  Task();
  virtual ~Task() = default;

  /// Makes the task start afresh when next resumed.
  void Restart();

  // For the scheduler.
  void Resume();
  State state() const { return state_; }
  bool CanRun() const { return state_ == State::kWaiting ? condition_->Holds() : state_ != State::kFinished; }
  /// While spinning: whether its own state has come round again since ForgetStates.
  virtual bool RepeatsItself() const = 0;
  virtual void ForgetStates() = 0;
  /// When all tasks are stuck: whether this one has other work that it can turn to, which it then will.
  virtual bool TurnToOtherWork() = 0;

  // For the task itself.
  /// The one way to wait.
  void Wait(const Condition& condition);
  void Yield(State state);
  /// Runs a fiber of the task's own until that suspends or exits.
  void RunInner(Fiber& inner);
  bool is_in_inner() const { return running_ != &fiber_; }
  /// Ends the task at once. Its stack is not unwound.
  [[noreturn]] void Abandon();
  __attribute__((always_inline)) CallStack CaptureCalls() const {
    return CallStack::Walk(__builtin_frame_address(0), fiber().stack());
  }

  // For reports on a suspended task.
  const Condition& condition() const { return *condition_; }
  virtual CallStack SuspendedCalls() const { return CallStack::Walk(suspended_frame_, fiber_.stack()); }
  /// The one that runs the task's code just now.
  const Fiber& fiber() const { return *running_; }
  Fiber& fiber() { return *running_; }
  const Fiber& outer_fiber() const { return fiber_; }

 private:
  virtual void Run() = 0;
  /// Called on the thread, before and after each stretch that the task runs.
  virtual void OnSwitchIn() = 0;
  virtual void OnSwitchOut() = 0;

  Fiber fiber_;
  Fiber* running_ = &fiber_;
  State state_ = State::kFinished;
  const Condition* condition_ = nullptr;
  const void* suspended_frame_ = nullptr;
};

}  // namespace belay::detail
