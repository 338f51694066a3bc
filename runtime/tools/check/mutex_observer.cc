#include "runtime/tools/check/observers.h"

namespace belay::detail::check {
namespace {

class MutexObserver final : public CheckObserver {
 public:
  using CheckObserver::CheckObserver;

  void OnCoreBegin(const Core& core) override { mutexes_[core].clear(); }

  ControlSet interests() const override { return ControlSet::Of<MutexStep>(); }

  void OnInstruction(const Core& core, const Footprint& footprint) override {
    const MutexStep* step = &std::get<MutexStep>(footprint.control);
    mutexes_[core].resize(kMutexCount);
    Mutex& mutex = mutexes_[core][step->id];
    const SiteId site = sites_.Current(core, step->pipe);
    if (step->locks == mutex.is_locked || (mutex.is_locked && mutex.pipe != step->pipe))
      ReportUnpaired(core, *step, site, mutex);
    CoreClocks& clocks = clocks_[core];
    if (!step->locks) {
      // A later lock waits for every earlier unlock, also for those that this pipe has passed by.
      const ReleasedClock passed = std::exchange(mutex.clock, clocks.Release(step->pipe));
      if (mutex.has_passed_unlock) {
        mutex.clock.own.Join(passed.own);
        mutex.clock.remote.Join(passed.remote);
      }
    } else if (!step->blocks) {
      mutex.has_passed_unlock = true;
    } else if (std::exchange(mutex.has_passed_unlock, false) || mutex.pipe != step->pipe) {
      // Otherwise the last unlock is this pipe's own, for which it does not wait.
      clocks.Acquire(step->pipe, mutex.clock);
    }
    mutex.is_locked = step->locks;
    mutex.pipe = step->pipe;
    mutex.site = site;
  }

  void OnCoreEnd(const Core& core) override {
    for (uint32_t id = 0; const Mutex& mutex : mutexes_[core]) {
      if (mutex.is_locked) {
        reporter_.Report(core, {Severity::kError, FindingKind::kUnpairedEvent, mutex.site}, [&] {
          return Explanation{
              fmt::format("mutex {} is still locked when the kernel ends; unlock it on {}", id, NameOf(mutex.pipe))};
        });
      }
      ++id;
    }
  }

 private:
  struct Mutex {
    bool is_locked = false;
    bool has_passed_unlock = false;  ///< The last lock did not block.
    Pipe pipe = Pipe::kScalar;       ///< Of the last step.
    SiteId site = SiteTable::kUnknown;
    ReleasedClock clock;
  };

  void ReportUnpaired(const Core& core, const MutexStep& step, SiteId site, const Mutex& mutex) {
    reporter_.Report(core, {Severity::kError, FindingKind::kUnpairedEvent, site, mutex.site}, [&] {
      const std::string state = mutex.is_locked ? fmt::format("{} holds it", NameOf(mutex.pipe)) : "it is not locked";
      return Explanation{
          fmt::format("{} {} mutex {} while {}; each lock needs an unlock on the same pipe before the next",
                      NameOf(step.pipe), step.locks ? "locks" : "unlocks", step.id, state),
          {{mutex.site, mutex.is_locked ? "locked here" : "unlocked here"}}};
    });
  }

  /// Empty until the core first uses one.
  PerCore<std::vector<Mutex>> mutexes_;
};

}  // namespace

std::unique_ptr<Observer> MakeMutexObserver(Context& context) { return std::make_unique<MutexObserver>(context); }

}  // namespace belay::detail::check
