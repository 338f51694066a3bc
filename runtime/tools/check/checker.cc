#include "runtime/tools/check/checker.h"

#include "runtime/device/device.h"
#include "runtime/device/kernel_run.h"
#include "runtime/tools/check/observers.h"

namespace belay::detail::check {
namespace {

/// Frames each launch for the reporter, and passes it the machine's own faults.
class LaunchObserver final : public CheckObserver {
 public:
  LaunchObserver(Context& context, bool keeps_going) : CheckObserver(context), keeps_going_(keeps_going) {}

  Needs needs() const override { return {.one_thread = true, .skips_faults = keeps_going_, .every_access = true}; }

  ControlSet interests() const override { return ControlSet::Of<>(); }

  void OnLaunchBegin(const KernelRun& run) override { reporter_.BeginLaunch(run.plan().kernel); }
  void OnLaunchEnd(const KernelRun& /*run*/) override { reporter_.Flush(); }

  void OnFault(const Core& core, const Fault& fault) override {
    const SiteId site = sites_.Current(core, Pipe::kScalar);
    reporter_.Report(core, {Severity::kError, fault.kind, site},
                     [&] { return Explanation{WithCallName(sites_.Locate(site), fault.message)}; });
  }

  bool TakeFinding(const Finding& finding, bool was_skipped) override {
    if (!was_skipped) reporter_.Add(finding);
    reporter_.Flush();
    return true;
  }

 private:
  bool keeps_going_;
};

}  // namespace

Checker::Checker(FindingSink& sink, bool keeps_going) : context_(std::make_unique<Context>(sink)) {
  // The clocks are brought up to date first, and the findings are handed over last.
  for (const auto make : {MakeEventObserver, MakeMutexObserver, MakeSignalObserver, MakeBoundsObserver,
                          MakeRaceObserver, MakeVectorFunctionObserver, MakeThreadObserver, MakeCacheObserver,
                          MakeParameterObserver, MakeUndefinedObserver}) {
    observers_.push_back(make(*context_));
  }
  observers_.push_back(std::make_unique<LaunchObserver>(*context_, keeps_going));
  const Device::Lock device = Device::Acquire();
  for (const auto& observer : observers_) device->Attach(*observer);
}

Checker::~Checker() {
  const Device::Lock device = Device::Acquire();
  for (const auto& observer : observers_) device->Detach(*observer);
}

}  // namespace belay::detail::check
