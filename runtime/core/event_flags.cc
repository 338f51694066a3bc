#include "runtime/core/event_flags.h"

#include "runtime/core/core.h"

namespace belay::detail {

std::string NameOf(const Event& event) { return fmt::format("{}_{}", NameOf(event.from), NameOf(event.to)); }

void EventFlags::Raise(const Event& event) {
  // On the device a second set may or may not be lost. Counting it lets the program run; the checker reports it.
  if (uint8_t& count = raised_[SlotOf(event)]; count != UINT8_MAX) ++count;
}

void EventFlags::FailUnset(Core& core, const Event& event, const CallStack& calls) {
  core.Fail({FindingKind::kDeadlock,
             fmt::format("{} waits for event {} of {}, which nothing sets", NameOf(event.to), event.id, NameOf(event))},
            calls);
}

void Execute(const SetEvent& insn) { Core::Current().events().Raise(insn.event); }

// PipeQueues keeps back a wait of any other pipe until its flag is raised, so only the scalar unit's can fail here.
void Execute(const WaitEvent& insn) {
  Core& core = Core::Current();
  if (!core.events().IsRaised(insn.event)) EventFlags::FailUnset(core, insn.event, core.CaptureCalls());
  core.events().Lower(insn.event);
}

// These only order other instructions, which is the work of PipeQueues.
void Execute(const MutexStep& /*insn*/) {}
void Execute(const Barrier& /*insn*/) {}

}  // namespace belay::detail
