#include "runtime/device/device.h"

#include <algorithm>
#include <system_error>

#include "runtime/base/log.h"
#include "runtime/core/allocation_names.h"
#include "runtime/core/garbage.h"
#include "runtime/device/kernel_run.h"

namespace belay::detail {

Device::Device(GlobalMemory& memory, uint32_t id, const DeviceConfig& config, FindingSink& sink)
    : memory_(memory),
      id_(id),
      part_(config.part),
      time_limit_(config.time_limit),
      sink_(&sink),
      shake_seed_(config.shake_seed) {
  SetThreads(config.threads.value_or(ThreadPool::Processors()));
}

Device::~Device() = default;

const Allocation* Device::Allocate(size_t bytes, MemoryKind kind) {
  const std::lock_guard lock(mutex_);
  const Allocation* allocation = memory_.Allocate(bytes, kind, id_);
  if (allocation == nullptr) return nullptr;
  if (!allocation->is_host && !allocation->is_reserved) allocated_bytes_ += bytes;
  // Filling makes every page resident, so a very large allocation gets garbage only at its start.
  constexpr size_t kMostGarbage = size_t{256} << 20;
  if (shake_seed_ && !allocation->is_reserved)
    FillWithGarbage({allocation->start, std::min(bytes, kMostGarbage)}, *shake_seed_);
  for (Observer* observer : observers_) observer->OnAllocate(*allocation);
  return allocation;
}

void Device::Free(const Allocation& allocation) {
  const std::lock_guard lock(mutex_);
  for (Observer* observer : observers_) observer->OnFree(allocation);
  if (!allocation.is_host && !allocation.is_reserved) allocated_bytes_ -= allocation.bytes;
  ForgetName(allocation);
  memory_.Free(allocation);
}

void Device::AnnounceHostCopy(const void* to, const void* from, size_t bytes) {
  const std::lock_guard lock(mutex_);
  for (Observer* observer : observers_) observer->OnHostCopy(to, from, bytes);
}

void Device::AnnounceResults(std::span<const TensorBytes> written, std::span<const UndefinedBytes> undefined) {
  const std::lock_guard lock(mutex_);
  for (Observer* observer : observers_) {
    for (const TensorBytes& region : written)
      region.ForEachRun([&](std::byte* start) { observer->OnHostCopy(start, nullptr, region.run_bytes); });
    for (const UndefinedBytes& each : undefined) observer->OnUndefinedResult(each);
  }
}

std::vector<UndefinedBytes> Device::FindUndefined(const TensorBytes& region) {
  const std::lock_guard lock(mutex_);
  std::vector<UndefinedBytes> found;
  for (Observer* observer : observers_) observer->FindUndefined(region, found);
  return found;
}

std::optional<StreamError> Device::Launch(const LaunchRequest& request) {
  // The watch may deliver a signal to the program when it ends, and the device must be free by then.
  std::optional<KernelRun> run;
  std::optional<Watchdog::Watch> watch;
  const std::lock_guard lock(mutex_);
  std::optional<StreamError> error;
  const auto refuse = [&](FindingKind kind, std::string message) {
    error = Report(StreamError::Cause::kRefused, MakeFinding(kind, request.kernel, {}, std::move(message)));
  };
  try {
    LaunchPlan plan = PlanLaunch(request, part_);
    if (observers_.empty()) plan.shake_seed = shake_seed_;
    Log(LogLevel::kInfo, "launch {} on {}: {} blocks of {} cube and {} vector cores", plan.kernel.name, plan.part.name,
        plan.blocks, plan.ratio.cube, plan.ratio.vector);
    run.emplace(*this, plan);
    watch.emplace(*watchdog_, *run, time_limit_);
    run->Run();
    if (run->finding()) {
      error = Report(StreamError::Cause::kFaulted, *run->finding());
      error->core = run->faulted_core().value_or(plan.ratio.cube != 0 ? CoreKind::kCube : CoreKind::kVector);
    }
  } catch (Fault& refusal) {
    refuse(refusal.kind, std::move(refusal.message));
  } catch (const std::system_error& failure) {
    refuse(FindingKind::kIncomplete,
           fmt::format("the host cannot run it: {}{}", failure.what(), Mapping::DescribeLimit()));
  }
  if (watch) watch->End();
  return error;
}

StreamError Device::Refuse(Finding finding) {
  const std::lock_guard lock(mutex_);
  return Report(StreamError::Cause::kRefused, std::move(finding));
}

StreamError Device::Report(StreamError::Cause cause, Finding finding) {
  if (cause == StreamError::Cause::kRefused) finding.effect = Effect::kStopsLaunch;
  bool is_taken = false;
  for (Observer* observer : observers_) is_taken |= observer->TakeFinding(finding);
  if (!is_taken) sink_->OnFinding(finding, IdentityOf(finding), 1);
  return {.cause = cause, .finding = std::move(finding)};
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

std::optional<uint64_t> Device::SetShakeSeed(std::optional<uint64_t> seed) {
  const std::lock_guard lock(mutex_);
  return std::exchange(shake_seed_, seed);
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
