#include "runtime/host/scoped_tools.h"

#include <list>

#include "runtime/device/crash_handler.h"
#include "runtime/host/process.h"
#include "runtime/host/process_report.h"
#include "runtime/tools/check/checker.h"
#include "runtime/tools/check/host_checker.h"
#include "runtime/tools/profile/formats.h"

namespace belay::detail {
namespace {

std::atomic<bool> has_scoped_checker = false;

class ScopedChecker {
 public:
  ScopedChecker() {
    for (Device& device : ProcessSystem().devices())
      checkers_.emplace_back(device, ProcessReport::Get(), check::Faults::kAreSkipped);
    has_scoped_checker = true;
  }

  ~ScopedChecker() {
    has_scoped_checker = false;
    ProcessSystem().memory().ForEachAllocation([&](const Allocation& allocation) { host_checker_.Share(allocation); });
  }

 private:
  check::HostChecker host_checker_{ProcessSystem(), ProcessReport::Get(), check::HostChecker::Leaks::kAreIgnored};
  std::list<check::Checker> checkers_;
};

class ScopedProfiler final : public profile::Recorder {
 public:
  ScopedProfiler(Device& device, ProfileListener listener)
      : Recorder(std::filesystem::temp_directory_path()), device_(device), listener_(std::move(listener)) {
    device_.Attach(*this);
  }

  ~ScopedProfiler() override { device_.Detach(*this); }

 private:
  void OnRecorded(const profile::Recording& recording, SiteTable& sites) override {
    profile::KernelProfile result = profile::ProfileOf(recording, sites, /*slice_limit=*/0);
    result.advice = profile::AdviceFor(result, recording, sites);
    listener_.on_launch(profile::Dump(profile::SummaryOf(result, sources_)));
  }

  void OnFailure(const std::string& why) override { listener_.on_failure(why); }

  Device& device_;
  const ProfileListener listener_;
  profile::SourceFiles sources_;
};

class ScopedShake {
 public:
  ScopedShake(Device& device, uint64_t seed) : device_(device), earlier_(device.SetShakeSeed(seed)) {}
  ~ScopedShake() { device_.SetShakeSeed(earlier_); }

 private:
  Device& device_;
  const std::optional<uint64_t> earlier_;
};

template <typename Tool, typename Argument>
AttachedTool AttachToEachDevice(const Argument& argument) {
  const auto tools = std::make_shared<std::list<Tool>>();
  for (Device& device : ProcessSystem().devices()) tools->emplace_back(device, argument);
  return tools;
}

}  // namespace

AttachedTool AttachChecker() { return IsChecking() ? nullptr : std::make_shared<ScopedChecker>(); }

bool IsChecking() { return has_scoped_checker || ProcessSettings().checks(); }

AttachedTool AttachProfiler(ProfileListener listener) { return AttachToEachDevice<ScopedProfiler>(listener); }

AttachedTool AttachShake(uint64_t seed) { return AttachToEachDevice<ScopedShake>(seed); }

AttachedTool AttachCrashHandler() {
  ProvideSignalStack();
  return std::make_shared<CrashHandler>();
}

void SetFindingListener(FindingListener listener) { ProcessReport::Get().listener = listener; }

}  // namespace belay::detail
