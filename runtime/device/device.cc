#include "runtime/device/device.h"

#include <algorithm>
#include <system_error>

#include "runtime/base/log.h"
#include "runtime/core/allocation_names.h"
#include "runtime/core/garbage.h"
#include "runtime/device/kernel_run.h"
#include "runtime/device/ranks/peer_launch.h"

namespace belay::detail {
namespace {

bool TakesDeviceMemory(const Allocation& allocation) {
  return !allocation.is_host && !allocation.is_reserved && !allocation.is_view;
}

}  // namespace

Device::Device(GlobalMemory& memory, uint32_t id, const DeviceConfig& config, FindingSink& sink)
    : memory_(memory),
      id_(id),
      part_(config.part),
      time_limit_(config.time_limit),
      peers_(std::make_unique<ranks::Peers>(id)),
      sink_(&sink),
      shake_seed_(config.shake_seed) {
  peers_->shake_seed = config.shake_seed;
  SetThreads(config.threads.value_or(ThreadPool::Processors()));
}

Device::~Device() = default;

const Allocation* Device::Allocate(size_t bytes, MemoryKind kind, std::byte* start) {
  const std::lock_guard lock(mutex_);
  const Allocation* allocation = memory_.Allocate(bytes, kind, id_, start);
  if (allocation == nullptr) return nullptr;
  if (TakesDeviceMemory(*allocation)) allocated_bytes_ += bytes;
  // Filling makes every page resident, so a very large allocation gets garbage only at its start.
  constexpr size_t kMostGarbage = size_t{256} << 20;
  if (shake_seed_ && !allocation->is_reserved && !allocation->is_shared)
    FillWithGarbage({allocation->start, std::min(bytes, kMostGarbage)}, *shake_seed_);
  for (Observer* observer : observers_) observer->OnAllocate(*allocation);
  return allocation;
}

void Device::Free(const Allocation& allocation) {
  const std::lock_guard lock(mutex_);
  for (Observer* observer : observers_) observer->OnFree(allocation);
  if (TakesDeviceMemory(allocation)) allocated_bytes_ -= allocation.bytes;
  ForgetName(allocation);
  memory_.Free(allocation);
}

void Device::Show(ranks::View view) {
  const std::lock_guard lock(mutex_);
  if (view.segment != nullptr && !memory_.Map(view.start, view.bytes, view.segment->file().descriptor(),
                                              ranks::Segment::kDataOffset + view.offset))
    throw std::system_error(errno, std::generic_category(), "cannot map memory that ranks share");
  const Allocation& allocation = *memory_.Near(view.start);
  allocation.is_shared = true;
  // Peers write it unseen, so all of it counts as written.
  const size_t bytes = std::min<size_t>(view.bytes, allocation.end() - view.start);
  for (Observer* observer : observers_) observer->OnHostCopy(view.start, nullptr, bytes);
  peers_->AddView(std::move(view));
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
  std::optional<ranks::PeerLaunch> among_peers;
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
    plan.foreign_devices = memory_.owning_devices() & ~accessible_devices & ~(uint64_t{1} << id_);
    if (request.peer_wait != nullptr) plan.peers = &among_peers.emplace(*request.peer_wait, mutex_);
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
  peers_->shake_seed = seed;
  return std::exchange(shake_seed_, seed);
}

void Device::UnlockAfterFork(bool is_child) {
  if (is_child) {
    // These are let go and not destroyed, since they would wait for threads that the child does not have.
    std::ignore = std::exchange(thread_pool_, std::make_unique<ThreadPool>()).release();
    std::ignore = std::exchange(watchdog_, std::make_unique<Watchdog>()).release();
    // To its parent's peers the child is another device.
    auto own_peers = std::make_unique<ranks::Peers>(id_);
    own_peers->order = peers_->order.load();
    own_peers->shake_seed = peers_->shake_seed;
    std::ignore = std::exchange(peers_, std::move(own_peers)).release();
  }
  mutex_.unlock();
}

}  // namespace belay::detail
