#include "runtime/core/event_flags.h"

#include <algorithm>

#include "runtime/core/core.h"

namespace belay::detail {

std::string NameOf(const Event& event) { return fmt::format("{}_{}", NameOf(event.from), NameOf(event.to)); }

void EventFlags::Reset() {
  raised_.fill(0);
  waiters_.clear();
}

void EventFlags::Set(const Event& event) {
  const size_t slot = SlotOf(event);
  const auto waiter = std::ranges::find(waiters_, slot, [](const Waiter& each) { return SlotOf(each.event); });
  if (waiter != waiters_.end()) {
    waiters_.erase(waiter);
  } else if (raised_[slot] != UINT8_MAX) {
    // On the device a second set may or may not be lost. Counting it lets the program run; the checker reports it.
    ++raised_[slot];
  }
}

void EventFlags::Wait(Core& core, const Event& event) {
  // A pipe's queue holds few instructions, and once it is full the scalar unit stops too.
  constexpr size_t kMaxWaiters = 64;
  if (uint8_t& raised = raised_[SlotOf(event)]; raised != 0) {
    --raised;
    return;
  }
  waiters_.push_back({event, core.CaptureCalls()});
  if (event.to == Pipe::kScalar) FailAt(core, waiters_.back());
  if (waiters_.size() > kMaxWaiters) FailAt(core, waiters_.front());
}

void EventFlags::RequireNoWaiters(Core& core) const {
  if (!waiters_.empty()) FailAt(core, waiters_.front());
}

void EventFlags::FailAt(Core& core, const Waiter& waiter) {
  const Event& event = waiter.event;
  core.Fail({FindingKind::kDeadlock,
             fmt::format("{} waits for event {} of {}, which nothing sets", NameOf(event.to), event.id, NameOf(event))},
            waiter.calls);
}

void Execute(const SetEvent& insn) { Core::Current().events().Set(insn.event); }

void Execute(const WaitEvent& insn) {
  Core& core = Core::Current();
  core.events().Wait(core, insn.event);
}

// A lock follows the unlock that it waits for in the program, so program order already keeps it.
void Execute(const MutexStep& /*insn*/) {}

void Execute(const Barrier& insn) {
  Core& core = Core::Current();
  if (insn.all_pipes) core.events().RequireNoWaiters(core);
}

}  // namespace belay::detail
