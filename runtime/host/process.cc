#include "runtime/host/process.h"

#include <pthread.h>

#include <sstream>

#include "runtime/base/error.h"
#include "runtime/base/loaded_code.h"
#include "runtime/host/process_report.h"
#include "runtime/tools/check/checker.h"
#include "runtime/tools/check/host_checker.h"

namespace belay::detail {
namespace {

constexpr uint32_t kMostDevices = 64;

std::atomic<uint32_t> last_chosen_device = 0;
thread_local std::optional<uint32_t> chosen_device;

/// The list ends at the first number that is no device, as the vendor's does.
const std::vector<uint32_t>& VisibleDevices() {
  static const auto* const visible = [] {
    auto* const ids = new std::vector<uint32_t>;
    const std::string text = Variable("ASCEND_RT_VISIBLE_DEVICES");
    std::istringstream list(text);
    for (std::string item; std::getline(list, item, ',');) {
      int64_t id = -1;
      std::istringstream(item) >> id;
      if (item.find_first_of("0123456789") == std::string::npos || id < 0 || id >= ProcessSettings().devices ||
          std::ranges::count(*ids, id) != 0)
        break;
      ids->push_back(id);
    }
    for (uint32_t id = 0; text.empty() && id < ProcessSettings().devices; ++id) ids->push_back(id);
    if (ids->empty()) {
      RefuseSettings(fmt::format("ASCEND_RT_VISIBLE_DEVICES is \"{}\", and must list devices from 0 to {}", text,
                                 ProcessSettings().devices - 1));
    }
    return ids;
  }();
  return *visible;
}

std::vector<DeviceConfig> ConfigureDevices(const Settings& settings) {
  try {
    if (settings.devices > kMostDevices)
      throw Error("BELAY_DEVICES is {}, and must be at most {}", settings.devices.value, kMostDevices);
    return std::vector(VisibleDevices().size(), DeviceConfig{.part = PartNamedBy(settings.soc),
                                                             .threads = settings.threads,
                                                             .time_limit = settings.time_limit,
                                                             .shake_seed = settings.shake});
  } catch (const Error& error) {
    RefuseSettings(error.what());
  }
}

class Process {
 public:
  static Process& Get() {
    static auto* const process = new Process;
    return *process;
  }

  System& system() { return system_; }
  check::HostChecker* host_checker() { return host_checker_ ? &*host_checker_ : nullptr; }

  Device& device(uint32_t id) {
    Device& device = system_.device(id);
    std::call_once(tools_[id].attached, [&] { Attach(tools_[id], device); });
    return device;
  }

 private:
  struct Tools {
    std::once_flag attached;
    std::optional<check::Checker> checker;
    std::optional<profile::Profiler> profiler;
  };

  Process() : system_(ConfigureDevices(ProcessSettings()), ProcessReport::Get()), tools_(system_.devices().size()) {
    const Settings& settings = ProcessSettings();
    if (settings.shake && !settings.checks()) system_.streams().Shake(*settings.shake);
    if (settings.checks()) {
      using Leaks = check::HostChecker::Leaks;
      host_checker_.emplace(system_, ProcessReport::Get(), settings.leaks ? Leaks::kAreReported : Leaks::kAreIgnored);
      ProcessReport::Get().BeforeFinishing([this] { host_checker_->ReportLeaks(); });
    }
    pthread_atfork([] { Get().LockForFork(); }, [] { Get().UnlockAfterFork(/*is_child=*/false); },
                   [] { Get().UnlockAfterFork(/*is_child=*/true); });
  }

  static void Attach(Tools& tools, Device& device) {
    ProcessReport& report = ProcessReport::Get();
    if (ProcessSettings().checks()) tools.checker.emplace(device, report, check::Faults::kAreSkipped);
    if (report.profile() != nullptr) device.Attach(tools.profiler.emplace(*report.profile()));
  }

  void LockForFork() {
    for (Device& device : system_.devices()) device.LockForFork();
    system_.streams().LockForFork();
  }

  void UnlockAfterFork(bool is_child) {
    system_.streams().UnlockAfterFork(is_child);
    for (Device& device : system_.devices()) device.UnlockAfterFork(is_child);
  }

  System system_;
  std::vector<Tools> tools_;
  std::optional<check::HostChecker> host_checker_;
};

}  // namespace

System& ProcessSystem() { return Process::Get().system(); }

void ShareWithHost(const Allocation& allocation) {
  if (check::HostChecker* checker = Process::Get().host_checker()) checker->Share(allocation);
}

Device& ProcessDevice(uint32_t id) { return Process::Get().device(id); }

uint32_t PhysicalDeviceOf(uint32_t id) { return VisibleDevices().at(id); }

Device& CurrentDevice() { return ProcessDevice(chosen_device.value_or(last_chosen_device)); }

void UseDeviceOnThisThread(uint32_t id) { chosen_device = id; }

void SetCurrentDevice(std::optional<uint32_t> id) {
  chosen_device = id;
  if (id) last_chosen_device = *id;
}

}  // namespace belay::detail
