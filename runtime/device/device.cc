#include "runtime/device/device.h"

#include <algorithm>
#include <system_error>

#include "runtime/base/log.h"
#include "runtime/device/kernel_run.h"

namespace belay::detail {

Device::Device(GlobalMemory& memory, uint32_t id, const DeviceConfig& config, FindingSink& sink)
    : memory_(memory), id_(id), part_(config.part), time_limit_(config.time_limit), sink_(&sink) {
  SetThreads(config.threads.value_or(ThreadPool::Processors()));
}

Device::~Device() = default;

const Allocation* Device::Allocate(size_t bytes, bool is_host) {
  const std::lock_guard lock(mutex_);
  const Allocation* allocation = memory_.Allocate(bytes, is_host, id_);
  if (allocation == nullptr) return nullptr;
  if (!is_host) allocated_bytes_ += bytes;
  for (Observer* observer : observers_) observer->OnAllocate(*allocation);
  return allocation;
}

void Device::Free(const Allocation& allocation) {
  const std::lock_guard lock(mutex_);
  for (Observer* observer : observers_) observer->OnFree(allocation);
  if (!allocation.is_host) allocated_bytes_ -= allocation.bytes;
  memory_.Free(allocation);
}

void Device::AnnounceHostCopy(const void* to, const void* from, size_t bytes) {
  const std::lock_guard lock(mutex_);
  for (Observer* observer : observers_) observer->OnHostCopy(to, from, bytes);
}

void Device::Launch(Stream& stream, const LaunchRequest& request) {
  // The watch may deliver a signal to the program when it ends, and the device must be free by then.
  std::optional<KernelRun> run;
  std::optional<Watchdog::Watch> watch;
  const std::lock_guard lock(mutex_);
  const auto refuse = [&](FindingKind kind, std::string message) {
    Finding finding = MakeFinding(kind, request.kernel, {}, std::move(message));
    finding.effect = Effect::kStopsLaunch;
    Report(stream, {.finding = std::move(finding)});
  };
  try {
    const LaunchPlan plan = PlanLaunch(request, part_);
    Log(LogLevel::kInfo, "launch {} on {}: {} blocks of {} cube and {} vector cores", plan.kernel.name, plan.part.name,
        plan.blocks, plan.ratio.cube, plan.ratio.vector);
    run.emplace(*this, plan);
    watch.emplace(*watchdog_, *run, time_limit_);
    run->Run();
    if (run->finding()) Report(stream, {.finding = *run->finding(), .has_run = true, .core = run->faulted_core()});
  } catch (Fault& refusal) {
    refuse(refusal.kind, std::move(refusal.message));
  } catch (const std::system_error& error) {
    refuse(FindingKind::kIncomplete,
           fmt::format("the host cannot run it: {}{}", error.what(), Mapping::DescribeLimit()));
  }
  if (watch) watch->End();
}

void Device::Refuse(Stream& stream, Finding finding) {
  const std::lock_guard lock(mutex_);
  finding.effect = Effect::kStopsLaunch;
  Report(stream, {.finding = std::move(finding)});
}

void Device::Report(Stream& stream, LaunchError error) {
  bool is_taken = false;
  for (Observer* observer : observers_) is_taken |= observer->TakeFinding(error.finding);
  if (!is_taken) sink_->OnFinding(error.finding, IdentityOf(error.finding), 1);
  if (!stream.error) stream.error = std::move(error);
}

std::optional<LaunchError> Device::ErrorOf(Stream& stream, bool take) {
  const std::lock_guard lock(mutex_);
  return take ? std::exchange(stream.error, std::nullopt) : stream.error;
}

void Device::Attach(Observer& observer) {
  const std::lock_guard lock(mutex_);
  observers_.push_back(&observer);
}

void Device::Detach(Observer& observer) {
  const std::lock_guard lock(mutex_);
  std::erase(observers_, &observer);
}

FindingSink& Device::SetSink(FindingSink& sink) {
  const std::lock_guard lock(mutex_);
  return *std::exchange(sink_, &sink);
}

uint32_t Device::SetThreads(uint32_t threads) {
  // No launch has more blocks under way than this.
  constexpr uint32_t kMostUseful = 128;
  const std::lock_guard lock(mutex_);
  const uint32_t earlier = std::exchange(threads_, std::min(threads, kMostUseful));
  if (core_pools_.size() < threads_) core_pools_.resize(threads_);
  return earlier;
}

void Device::UnlockAfterFork(bool is_child) {
  if (is_child) {
    // These are let go and not destroyed, since they would wait for threads that the child does not have.
    std::ignore = std::exchange(thread_pool_, std::make_unique<ThreadPool>()).release();
    std::ignore = std::exchange(watchdog_, std::make_unique<Watchdog>()).release();
  }
  mutex_.unlock();
}

}  // namespace belay::detail
