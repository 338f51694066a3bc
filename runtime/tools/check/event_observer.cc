#include "runtime/tools/check/observers.h"

namespace belay::detail::check {
namespace {

class EventObserver final : public CheckObserver {
 public:
  using CheckObserver::CheckObserver;

  void OnCoreBegin(const Core& core) override {
    clocks_[core] = CoreClocks(IdOf(core.place), TimestampFormat(core.place).last_epoch());
    for (Flag& flag : flags_[core]) flag.balance = 0;
  }

  ControlSet interests() const override { return ControlSet::Of<SetEvent, WaitEvent, Barrier>(); }

  void OnInstruction(const Core& core, const Footprint& footprint) override {
    if (const auto* set = std::get_if<SetEvent>(&footprint.control)) return Set(core, set->event);
    if (const auto* wait = std::get_if<WaitEvent>(&footprint.control)) return Wait(core, wait->event);
    const Barrier& barrier = std::get<Barrier>(footprint.control);
    CoreClocks& clocks = clocks_[core];
    if (barrier.all_pipes) {
      clocks.FinishAllPipes();
    } else {
      clocks.Acquire(barrier.pipe, clocks.Release(barrier.pipe));
    }
  }

  void OnCoreEnd(const Core& core) override {
    if (clocks_[core].has_overflowed()) reporter_.ReportIncomplete(Limit::kEpochs);
    for (const Flag& flag : flags_[core]) {
      if (flag.balance <= 0) continue;
      reporter_.Report(core, {Severity::kError, FindingKind::kUnpairedEvent, flag.site}, [&] {
        const std::string name = NameOf(flag.event);
        return Explanation{
            fmt::format("event {} of {} is still set when the kernel ends, so the next kernel on this core inherits it",
                        flag.event.id, name),
            {{flag.site,
              fmt::format("consume it with WaitFlag<HardEvent::{}>({}) before the kernel ends", name, flag.event.id)}}};
      });
    }
  }

 private:
  struct Flag {
    /// Sets less waits. A wait is shown only once its set has run.
    int32_t balance = 0;
    SiteId site = SiteTable::kUnknown;
    Event event = {};
    ReleasedClock clock;
  };

  Flag& FlagOf(const Core& core, const Event& event) {
    std::vector<Flag>& flags = flags_[core];
    const size_t slot = EventFlags::SlotOf(event);
    if (slot >= flags.size()) flags.resize(slot + 1);
    return flags[slot];
  }

  void Set(const Core& core, const Event& event) {
    CoreClocks& clocks = clocks_[core];
    Flag& flag = FlagOf(core, event);
    const SiteId site = sites_.Current(core, event.from);
    if (flag.balance > 0) {
      reporter_.Report(core, {Severity::kError, FindingKind::kUnpairedEvent, site, flag.site, Variant::kSetTwice}, [&] {
        return Explanation{
            fmt::format("event {} of {} is set while it is still set; a flag holds one signal, so the device may hang",
                        event.id, NameOf(event)),
            {{flag.site, "set here before; wait for it in between, or use another event ID"}}};
      });
    }
    flag = {flag.balance + 1, site, event, clocks.Release(event.from)};
  }

  void Wait(const Core& core, const Event& event) {
    Flag& flag = FlagOf(core, event);
    if (flag.balance-- > 0) clocks_[core].Acquire(event.to, flag.clock);
  }

  PerCore<std::vector<Flag>> flags_;
};

}  // namespace

std::unique_ptr<Observer> MakeEventObserver(Context& context) { return std::make_unique<EventObserver>(context); }

}  // namespace belay::detail::check
