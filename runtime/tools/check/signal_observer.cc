#include <list>
#include <map>
#include <optional>
#include <tuple>

#include "runtime/base/assert.h"
#include "runtime/core/cross_core_flags.h"
#include "runtime/device/kernel_run.h"
#include "runtime/tools/check/observers.h"

namespace belay::detail::check {
namespace {

class SignalObserver final : public CheckObserver {
 public:
  using CheckObserver::CheckObserver;

  ControlSet interests() const override {
    return ControlSet::Of<CrossCoreSet, CrossCoreWait, SendMessage, ReceiveMessage>();
  }

  void OnInstruction(const Core& core, const Footprint& footprint) override {
    if (const auto* set = std::get_if<CrossCoreSet>(&footprint.control)) Set(core, *set);
    if (const auto* wait = std::get_if<CrossCoreWait>(&footprint.control)) Wait(core, *wait);
    if (const auto* send = std::get_if<SendMessage>(&footprint.control)) {
      messages_[{core.place.block, core.place.peer(), send->to, send->channel}].push_back(
          clocks_[core].Publish(send->pipe));
    }
    if (const auto* receive = std::get_if<ReceiveMessage>(&footprint.control)) {
      std::list<VectorClock>& queue =
          messages_[{core.place.block, *receive->from, core.place.peer(), receive->channel}];
      BELAY_ASSERT(!queue.empty());
      clocks_[core].Acquire(queue.front());
      queue.pop_front();
    }
  }

  void OnLaunchBegin(const KernelRun& run) override {
    needs_batch_mode_ = run.plan().operator_type != nullptr && !run.plan().is_batch_mode;
  }

  void OnLaunchEnd(const KernelRun& /*run*/) override {
    for (auto& [key, counter] : counters_) {
      if (counter.signals.size() > kCrossCoreFlagLimit) ReportOverflow(counter, FirstExcess(counter));
      if (counter.unguarded && !counter.has_overflowed) WarnOfOverflow(*counter.unguarded);
    }
    pending_.clear();
    messages_.clear();
    counters_.clear();
  }

 private:
  struct Signal {
    VectorClock known;
    /// Of each set that it is made from.
    std::vector<Timestamp> timestamps;
    CorePlace sender;
    SiteId site;
    uint32_t flag;
  };

  /// One flag of one receiver.
  struct Counter {
    /// Those that have been sent and not yet taken.
    std::list<Signal> signals;
    /// The waits that have taken the signals before those. Together they are the latest kCrossCoreFlagLimit.
    std::vector<Timestamp> waits;
    /// The first signal that may be sent while the counter is full.
    std::optional<Signal> unguarded;
    bool has_overflowed = false;
  };

  static const Signal& FirstExcess(const Counter& counter) {
    return *std::next(counter.signals.begin(), kCrossCoreFlagLimit);
  }

  /// A signal is sure to find room if it is ordered after the wait that takes the fifteenth signal before it.
  static void Deliver(Counter& counter, const Signal& signal) {
    if (!counter.unguarded && counter.waits.size() + counter.signals.size() == kCrossCoreFlagLimit) {
      if (!counter.waits.empty() && signal.known.Covers(counter.waits.front())) {
        counter.waits.erase(counter.waits.begin());
      } else {
        counter.unguarded = signal;
      }
    }
    counter.signals.push_back(signal);
  }

  /// An operator runs in programs that its author does not see, which may keep other streams busy.
  void WarnOfBarrier(const Core& core, const CrossCoreSet& set) {
    needs_batch_mode_ = false;
    reporter_.Report(core, {Severity::kWarning, FindingKind::kDeadlock, sites_.Current(core, set.pipe)}, [] {
      return Explanation{
          "this barrier needs all of the operator's cores at once, and can hang if another stream holds "
          "some; call SetScheduleMode(1) in the tiling function"};
    });
  }

  bool needs_batch_mode_ = false;

  using CoreAndFlag = std::tuple<CoreKind, uint32_t, uint32_t>;

  void Set(const Core& core, const CrossCoreSet& set) {
    CoreClocks& clocks = clocks_[core];
    const auto [senders, receivers, flag] = RouteOf(core.place, set.scope, set.flag);
    const auto pending = [&](uint32_t index) -> auto& { return pending_[{{senders.kind, index, flag}, set.scope}]; };
    if (set.scope == FlagScope::kAllOfKind && core.place.block_count > 1 && needs_batch_mode_) WarnOfBarrier(core, set);
    const Timestamp timestamp = clocks.Issue(set.pipe);
    pending(core.place.index())
        .push_back({clocks.Publish(set.pipe), {timestamp}, core.place, sites_.Current(core, set.pipe), flag});
    for (uint32_t i = senders.count; i-- > 0;) {
      if (pending(senders.first + i).empty()) return;
    }
    Signal joined = pending(core.place.index()).front();
    joined.timestamps.clear();
    for (uint32_t i = 0; i < senders.count; ++i) {
      std::list<Signal>& queue = pending(senders.first + i);
      joined.known.Join(queue.front().known);
      joined.timestamps.push_back(queue.front().timestamps.front());
      queue.pop_front();
    }
    for (uint32_t i = 0; i < receivers.count; ++i)
      Deliver(counters_[{receivers.kind, receivers.first + i, flag}], joined);
  }

  // How far a sender runs ahead here says nothing about the device. A counter surely overflows only if the receiver
  // cannot take its first signal before the sixteenth has been sent.
  void Wait(const Core& core, const CrossCoreWait& wait) {
    const uint32_t flag = CounterOf(wait.scope, wait.flag, core.place.kind);
    CoreClocks& clocks = clocks_[core];
    Counter& counter = counters_[{core.place.kind, core.place.index(), flag}];
    std::list<Signal>& signals = counter.signals;
    BELAY_ASSERT(!signals.empty());
    if (signals.size() > kCrossCoreFlagLimit) {
      const Signal& excess = FirstExcess(counter);
      const auto precedes = [&](const Timestamp& timestamp) { return clocks.Orders(timestamp, Pipe::kScalar); };
      if (std::ranges::all_of(excess.timestamps, precedes)) ReportOverflow(counter, excess);
    }
    clocks.Acquire(wait.pipe, signals.front().known);
    signals.pop_front();
    if (!counter.unguarded) counter.waits.push_back(clocks.Issue(wait.pipe));
  }

  void WarnOfOverflow(const Signal& signal) {
    reporter_.Report(&signal.sender, {Severity::kWarning, FindingKind::kCapacity, signal.site}, [&] {
      return Explanation{
          fmt::format("nothing keeps {} from being set more than {} times before it is waited for, so its "
                      "counter overflows if this core runs far enough ahead",
                      NameOfCounter(signal.flag), kCrossCoreFlagLimit),
          {{signal.site, fmt::format("wait for a reply after every {} signals", kCrossCoreFlagLimit)}}};
    });
  }

  void ReportOverflow(Counter& counter, const Signal& signal) {
    counter.has_overflowed = true;
    reporter_.Report(&signal.sender, {Severity::kError, FindingKind::kCapacity, signal.site}, [&] {
      return Explanation{
          fmt::format("{} is set more than {} times before it is waited for, which overflows its counter",
                      NameOfCounter(signal.flag), kCrossCoreFlagLimit),
          {{signal.site, fmt::format("spread the signals over more flags, or wait for a reply after every {}",
                                     kCrossCoreFlagLimit)}}};
    });
  }

  std::map<std::pair<CoreAndFlag, FlagScope>, std::list<Signal>> pending_;
  std::map<CoreAndFlag, Counter> counters_;
  /// By block, sender, receiver and channel.
  std::map<std::array<uint32_t, 4>, std::list<VectorClock>> messages_;
};

}  // namespace

std::unique_ptr<Observer> MakeSignalObserver(Context& context) { return std::make_unique<SignalObserver>(context); }

}  // namespace belay::detail::check
