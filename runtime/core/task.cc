#include "runtime/core/task.h"

namespace belay::detail {

// Far more than a core has on the device: unoptimised frames, sanitizers and the runtime's own calls share it.
constexpr size_t kStackBytes = size_t{2} << 20;

Task::Task() : fiber_(kStackBytes) {}

void Task::Restart() {
  state_ = State::kReady;
  running_ = &fiber_;
  suspended_frame_ = nullptr;
  fiber_.Prepare(
      [](void* self) {
        auto* task = static_cast<Task*>(self);
        task->Run();
        task->state_ = State::kFinished;
      },
      this);
}

void Task::Resume() {
  state_ = State::kReady;
  OnSwitchIn();
  fiber_.Resume();
  OnSwitchOut();
}

void Task::Wait(const Condition& condition) {
  condition_ = &condition;
  if (!condition.Holds()) Yield(State::kWaiting);
}

void Task::Yield(State state) {
  state_ = state;
  suspended_frame_ = __builtin_frame_address(0);
  fiber_.Suspend();
}

void Task::RunInner(Fiber& inner) {
  running_ = &inner;
  inner.Resume();
  running_ = &fiber_;
}

void Task::Abandon() {
  state_ = State::kFinished;
  running_->GiveUpFrames();
  fiber_.Exit();
}

}  // namespace belay::detail
