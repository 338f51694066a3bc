#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include "runtime/core/peer_context.h"
#include "runtime/device/ranks/peer_wait.h"
#include "runtime/device/ranks/server.h"
#include "runtime/device/scheduler.h"

namespace belay::detail::ranks {

/// What a launch needs besides its cores if its device shares memory with others. Such a launch has one thread, since
/// the ranks run side by side. When its cores only wait, that thread sleeps and lets go of the device.
class PeerLaunch final : public PeerContext, public Surroundings {
 public:
  /// The caller holds `device_lock`.
  PeerLaunch(PeerWait& wait, std::mutex& device_lock);
  PeerLaunch(const PeerLaunch&) = delete;
  ~PeerLaunch();

  Peers& peers() const { return wait_.peers(); }
  /// Null for an address that no other device can reach.
  const View* ViewAt(const void* address) const;

  /// A group may have several servers in one launch, each started after the one before was finalized. Null unless the
  /// address is a group's context.
  Server* FindServer(const void* context, uint32_t generation);
  /// How many of the group's servers have been finalized.
  uint32_t CountFinalized(const void* context) const;

  void Enter(Core& core, const Footprint& footprint) override;
  void Leave() override;
  /// Lets go of what Leave has kept for a scalar access.
  void Unlock();
  /// For the checker. Enter calls it while no segment is locked.
  std::function<void(const Core&, const Footprint&)> before_locking;
  int64_t ReadVirtualClock() override;

  Verdict AfterRound(bool has_worked, const Unfinished& unfinished) override;
  /// Completes the report of a run that has ended with Verdict::kDeadlocked.
  std::string DescribeCause() const;
  void Amend(Finding& finding, std::span<Task* const> stuck) const;

 private:
  bool AdvanceServers();
  Verdict AfterIdleRound(const Unfinished& unfinished);
  /// Whether the cores, which all repeat themselves, have done so between two equal digests of their memory.
  bool ProveStuck(std::span<Task* const> tasks, const Unfinished& unfinished);
  PeerWait::Wake Rest(Mood mood, std::chrono::nanoseconds longest, std::span<Task* const> tasks);
  void LookAgain(std::span<Task* const> tasks);
  Note DescribeWhereabouts(std::span<Task* const> tasks) const;
  const Server* BusyServer() const;

  PeerWait& wait_;
  std::mutex& device_lock_;
  const std::vector<View> views_;
  std::map<std::pair<const void*, uint32_t>, Server> servers_;
  std::optional<PeerFault> fault_;

  std::vector<Segment*> locked_;
  bool keeps_locks_ = false;
  /// An instruction has written shared memory since the peers were last rung, or anything may have.
  bool has_written_ = false, has_news_ = false;

  uint64_t idle_rounds_ = 0, computing_rounds_ = 0;
  std::chrono::steady_clock::time_point round_start_;
  bool is_everyone_idle_ = false, is_stuck_ = false;
  std::optional<uint64_t> memory_digest_;
};

}  // namespace belay::detail::ranks
