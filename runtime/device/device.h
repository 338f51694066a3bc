#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "runtime/device/core_pool.h"
#include "runtime/device/global_memory.h"
#include "runtime/device/launch_request.h"
#include "runtime/device/observer.h"
#include "runtime/device/stream_task.h"
#include "runtime/device/thread_pool.h"
#include "runtime/device/watchdog.h"
#include "runtime/report/finding_sink.h"

namespace belay::detail {

namespace ranks {
class Peers;
struct View;
}  // namespace ranks

struct DeviceConfig {
  /// Null for a device that is whichever part its kernels were built for.
  const Part* part = nullptr;
  /// Host threads for a launch. The default is one for each processor.
  std::optional<uint32_t> threads;
  /// For one launch, in seconds of CPU.
  std::optional<double> time_limit;
  /// Shakes the launches that no observer watches, and fills fresh memory with garbage.
  std::optional<uint64_t> shake_seed;
};

/// A simulated chip. It runs one launch at a time. Any thread may call it, and waits for the launch that is under way.
class BELAY_EXPORT Device {
 public:
  /// The sink gets what stops a launch, unless an observer takes that. It must outlive its use.
  Device(GlobalMemory& memory, uint32_t id, const DeviceConfig& config, FindingSink& sink);
  ~Device();

  uint32_t id() const { return id_; }
  /// What the host's queries describe.
  const Part& part() const { return part_ != nullptr ? *part_ : PartOfLoadedKernels(); }
  const GlobalMemory& memory() const { return memory_; }
  /// Pinned host memory does not count.
  size_t allocated_bytes() const { return allocated_bytes_; }

  /// Null if the host has no room.
  const Allocation* Allocate(size_t bytes, MemoryKind kind, std::byte* start = nullptr);
  void Free(const Allocation& allocation);
  /// For memory that has no addresses of its own. A negative count gives it back.
  void CountAsAllocated(ptrdiff_t bytes) { allocated_bytes_ += bytes; }

  ranks::Peers& peers() { return *peers_; }
  /// Makes addresses of one of its allocations show shared memory. Throws std::system_error.
  void Show(ranks::View view);
  /// A bit for each other device whose own memory its kernels may use.
  std::atomic<uint64_t> accessible_devices = 0;

  /// Shows the observers a copy that the host is about to make or, if `from` is null, a fill.
  void AnnounceHostCopy(const void* to, const void* from, size_t bytes);
  /// The same for what a StreamWork has written, of which `undefined` was made from bytes that FindUndefined gave.
  void AnnounceResults(std::span<const TensorBytes> written, std::span<const UndefinedBytes> undefined);
  std::vector<UndefinedBytes> FindUndefined(const TensorBytes& region);

  /// Runs a kernel to its end. If it fails, the finding goes to the sink too.
  std::optional<StreamError> Launch(const LaunchRequest& request);
  /// The same for a task that cannot start.
  StreamError Refuse(Finding finding);

  /// What streams that are created from now on take for Stream::saturates.
  std::atomic<bool> saturates = false;

  /// The observer must outlive its attachment.
  void Attach(Observer& observer);
  void Detach(Observer& observer);
  /// These return the earlier value.
  FindingSink& SetSink(FindingSink& sink);
  FindingSink& sink() const { return *sink_; }
  uint32_t SetThreads(uint32_t threads);
  std::optional<uint64_t> SetShakeSeed(std::optional<uint64_t> seed);

  /// For fork, whose child inherits the device but not its threads.
  void LockForFork() { mutex_.lock(); }
  void UnlockAfterFork(bool is_child);

 private:
  friend class KernelRun;

  StreamError Report(StreamError::Cause cause, Finding finding);

  GlobalMemory& memory_;
  const uint32_t id_;
  const Part* const part_;
  const std::optional<double> time_limit_;
  std::atomic<size_t> allocated_bytes_ = 0;
  std::unique_ptr<ranks::Peers> peers_;

  std::mutex mutex_;
  FindingSink* sink_;
  std::optional<uint64_t> shake_seed_;
  std::vector<Observer*> observers_;
  uint32_t threads_ = 0;
  std::vector<CorePool> core_pools_;
  std::unique_ptr<ThreadPool> thread_pool_ = std::make_unique<ThreadPool>();
  std::unique_ptr<Watchdog> watchdog_ = std::make_unique<Watchdog>();
};

}  // namespace belay::detail
