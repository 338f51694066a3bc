// Finds the mistakes of host code: races between streams, between a stream and the host, and use of device memory.
//
// Tasks run in the order of submission, so none of these shows by itself. Each stream has a vector clock, and each task
// leaves the bytes that it touched until the host has waited for it. All host threads share one clock, since the
// joins and locks by which they tell each other of a wait cannot be seen.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <mutex>

#include "runtime/device/system.h"
#include "runtime/tools/check/byte_set.h"
#include "runtime/tools/check/host_fences.h"

namespace belay::detail::check {

class BELAY_EXPORT HostChecker final : private StreamObserver {
 public:
  enum class Leaks : uint8_t { kAreIgnored, kAreReported };

  /// It watches the system's streams and devices for as long as it lives.
  HostChecker(System& system, FindingSink& sink, Leaks leaks);
  ~HostChecker();

  /// The host may touch this device memory directly from now on.
  void Share(const Allocation& allocation);
  /// For the end of the process.
  void ReportLeaks();

 private:
  class DeviceObserver;

  /// A task that the host has not waited for, or an access by the host itself.
  struct Actor {
    std::string name;
    CallStack calls;
    /// Empty for the host.
    std::optional<uint32_t> stream;
    StreamClock clock;
    /// The share of its device's cores that a kernel takes, and whether they all wait for each other.
    double core_share = 0;
    bool is_kernel = false, has_barrier = false, is_batch_mode = false;

    /// Where the host made the access, or submitted the task.
    SourceSite Site() const;
    bool IsKnownTo(const StreamClock& later) const;
  };

  enum class Mode : uint8_t { kReads, kWrites, kUpdatesAtomically, kFrees };

  struct Use {
    std::shared_ptr<const Actor> actor;
    Mode mode;
    ByteSet bytes;
  };

  /// What a task has touched so far, by the start of the allocation.
  struct Touched {
    ByteSet& Of(const Allocation& allocation, Mode mode);

    std::shared_ptr<Actor> actor;
    std::map<std::pair<const std::byte*, Mode>, ByteSet> sets;
  };

  struct Origin {
    CallStack calls;
    bool is_used = false;
  };

  void OnSubmit(StreamTask& task) override;
  void OnTaskBegin(const Stream& stream, const StreamTask& task) override;
  void OnTaskEnd(const Stream& stream, const StreamTask& task) override;
  void OnHostWait(const Marker& marker) override;
  void OnHostCopyBegin(const CopyTask& copy) override;
  void OnHostCopyEnd() override;
  void OnAllocate(const Allocation& allocation);
  void OnFree(const Allocation& allocation);
  void OnHostFault(const void* owner, const CallStack& calls);

  void NoteCopy(const CopyTask& copy, Touched& touched);
  /// The caller of these holds the lock.
  void NotePeerTask(const PeerTask& work, Touched& touched);
  void FindRaces(const Actor& actor, const std::byte* allocation, Mode mode, const ByteSet* bytes);
  void Remember(Touched& touched);
  void CheckBarriers(const Stream& stream, const std::shared_ptr<const Actor>& kernel);
  void LearnOfHost(const StreamClock& clock);
  void ReportRace(const Actor& later, const std::string& deed, const Actor& earlier, Mode earlier_mode);

  static thread_local Touched* running_;

  System& system_;
  FindingSink& sink_;
  const Leaks leaks_;
  std::vector<std::unique_ptr<DeviceObserver>> observers_;
  HostFences fences_;

  std::recursive_mutex mutex_;
  StreamClock host_clock_;
  std::map<uint32_t, StreamClock> stream_clocks_;
  std::map<const std::byte*, std::vector<Use>> uses_;
  /// The copies whose pinned memory is fenced.
  std::map<const void*, std::shared_ptr<const Actor>> fence_owners_;
  /// By device and stream: its last kernel, and its last one with a barrier over all cores.
  std::map<std::tuple<uint32_t, uint32_t, bool>, std::shared_ptr<const Actor>> last_kernels_;
  std::map<const Allocation*, Origin> origins_;
};

}  // namespace belay::detail::check
