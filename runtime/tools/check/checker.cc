#include "runtime/tools/check/checker.h"

#include "runtime/device/kernel_run.h"
#include "runtime/report/remarks.h"
#include "runtime/tools/check/observers.h"
#include "runtime/tools/check/ranks/rank_observers.h"

namespace belay::detail::check {
namespace {

/// Frames each launch for the reporter, and passes it the machine's own faults.
class LaunchObserver final : public CheckObserver {
 public:
  LaunchObserver(Context& context, Faults faults) : CheckObserver(context), faults_(faults) {}

  Needs needs() const override {
    return {.one_thread = true, .skips_faults = faults_ == Faults::kAreSkipped, .every_access = true};
  }

  ControlSet interests() const override { return ControlSet::Of<>(); }

  void OnLaunchBegin(const KernelRun& run) override {
    reporter_.BeginLaunch(run.plan().kernel);
    for (const Finding& remark : RemarksOn(run.plan().kernel, run.plan().thread_stack_bytes)) reporter_.Add(remark);
  }

  void OnLaunchEnd(const KernelRun& /*run*/) override { reporter_.Flush(); }

  void OnFault(const Core& core, const Fault& fault) override {
    const SiteId site = sites_.Current(core, Pipe::kScalar);
    reporter_.Report(core, {Severity::kError, fault.kind, site}, [&] { return Explain(site, fault); });
  }

  bool Excuses(const Core& core, const Fault& fault) override {
    const SiteId site = sites_.Current(core, Pipe::kScalar);
    return reporter_.IsSuppressed(core, {Severity::kError, fault.kind, site}, [&] { return Explain(site, fault); });
  }

  bool TakeFinding(const Finding& finding) override {
    if (finding.effect == Effect::kStopsLaunch) reporter_.Add(finding);
    reporter_.Flush();
    return true;
  }

 private:
  Explanation Explain(SiteId site, const Fault& fault) {
    return {.message = WithCallName(sites_.Locate(site), fault.message), .effect = Effect::kSkipsInstruction};
  }

  Faults faults_;
};

}  // namespace

Checker::Checker(Device& device, FindingSink& sink, Faults faults)
    : device_(device), context_(std::make_unique<Context>(sink)) {
  // The clocks are brought up to date first, and the findings are handed over last.
  for (const auto make : {MakeEventObserver, MakeMutexObserver, MakeSignalObserver, MakeSharedBufferObserver,
                          MakeBoundsObserver, MakeRaceObserver, MakeVectorFunctionObserver, MakeThreadObserver,
                          MakeCacheObserver, MakeParameterObserver, MakeModeObserver, MakeUndefinedObserver}) {
    observers_.push_back(make(*context_));
  }
  AddRankObservers(device, sink, *context_, observers_);
  observers_.push_back(std::make_unique<LaunchObserver>(*context_, faults));
  // What was allocated earlier has been written unseen, so it counts as defined.
  device_.memory().ForEachAllocation([&](const Allocation& allocation) {
    if (allocation.device != device_.id() || allocation.is_reserved) return;
    for (const auto& observer : observers_) {
      observer->OnAllocate(allocation);
      observer->OnHostCopy(allocation.start, nullptr, allocation.bytes);
    }
  });
  for (const auto& observer : observers_) device_.Attach(*observer);
}

Checker::~Checker() {
  for (const auto& observer : observers_) device_.Detach(*observer);
}

}  // namespace belay::detail::check
