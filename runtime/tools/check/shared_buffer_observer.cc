// Finds races in the scratchpad that the cores of a block share on dav-3510. Only their scalar units reach it, and its
// usual use is for messages, so a read in or beside a loop that may wait counts as a poll, as in global memory.
#include <map>
#include <optional>

#include "runtime/tools/check/observers.h"

namespace belay::detail::check {
namespace {

class SharedBufferObserver final : public CheckObserver {
 public:
  using CheckObserver::CheckObserver;

  ControlSet interests() const override { return kAllButEvents; }

  void OnCoreBegin(const Core& core) override {
    states_[core] = {.polls_left = core.activity.polls_left};
    if (core.place.peer() == 0 || core.place.ratio.cube == 0) last_stores_.erase(core.shared_buffer);
  }

  void OnInstruction(const Core& core, const Footprint& /*footprint*/) override {
    if (!last_stores_.empty()) Settle(core);
  }
  RunNeeds NeedsOfRuns(const Core& /*core*/, const Footprint& /*footprint*/) override {
    return {.forbids_runs = !last_stores_.empty()};
  }
  void OnCoreEnd(const Core& core) override { Settle(core); }
  void OnLaunchEnd(const KernelRun& /*run*/) override { last_stores_.clear(); }

  void OnSharedBufferAccess(const Core& core, uint32_t offset, uint32_t bytes, bool writes) override {
    const bool follows_loop = Settle(core);
    CoreClocks& clocks = clocks_[core];
    const SiteId site = sites_.Current(core, Pipe::kScalar);
    std::map<uint32_t, Store>& stores = last_stores_[core.shared_buffer];
    for (auto each = stores.lower_bound(offset); each != stores.end() && each->first < offset + bytes; ++each) {
      const Store& store = each->second;
      if (clocks.Orders(store.timestamp, Pipe::kScalar)) continue;
      if (writes) {
        Report(core, site, /*writes=*/true, store);
      } else if (follows_loop) {
        clocks.Acquire(store.known);
      } else {
        states_[core].undecided = {site, store};
      }
    }
    if (!writes) return;
    const Timestamp timestamp = clocks.Issue(Pipe::kScalar);
    const Store store = {site, core.place, timestamp, clocks.Publish(Pipe::kScalar)};
    for (uint32_t i = 0; i < bytes; ++i) stores.insert_or_assign(offset + i, store);
  }

 private:
  struct Store {
    SiteId site;
    CorePlace core;
    Timestamp timestamp;
    VectorClock known;
  };

  struct State {
    /// Each turn of a loop that may wait changes the core's own count.
    int32_t polls_left = 0;
    /// A read that nothing orders after its store. It is a poll if a loop follows.
    std::optional<std::pair<SiteId, Store>> undecided;
  };

  /// Returns whether the core has gone round a loop since it was last seen.
  bool Settle(const Core& core) {
    State& state = states_[core];
    const bool has_looped = std::exchange(state.polls_left, core.activity.polls_left) != core.activity.polls_left;
    if (const auto read = std::exchange(state.undecided, std::nullopt); read && has_looped) {
      clocks_[core].Acquire(read->second.known);
    } else if (read) {
      Report(core, read->first, /*writes=*/false, read->second);
    }
    return has_looped;
  }

  void Report(const Core& core, SiteId site, bool writes, const Store& store) {
    reporter_.Report(core, {Severity::kError, FindingKind::kCoreRace, site, store.site}, [&] {
      return Explanation{fmt::format("this {} bytes of the shared scratchpad that {} may still be writing",
                                     writes ? "writes" : "reads", NameCores(store.core)),
                         {{store.site, "written here"},
                          {site, "order the two with CrossCoreSetFlag and CrossCoreWaitFlag on PIPE_S"}}};
    });
  }

  PerCore<State> states_;
  /// For each block's scratchpad, the last store to each byte.
  std::map<const std::byte*, std::map<uint32_t, Store>> last_stores_;
};

}  // namespace

std::unique_ptr<Observer> MakeSharedBufferObserver(Context& context) {
  return std::make_unique<SharedBufferObserver>(context);
}

}  // namespace belay::detail::check
