// How a task waits for other ranks: asleep, and never for ever.
//
// Deadlock is judged from state. A rank that finds every device that it is tied to, directly or not, to be idle sets
// about showing that it is stuck. Once all have shown that, with no doorbell rung meanwhile, none can ever go on. A
// rank whose host is not waiting for it is never idle, so one that is slow or still compiling is no deadlock.
#pragma once

#include <chrono>
#include <functional>
#include <future>
#include <string>
#include <vector>

#include "runtime/device/ranks/peers.h"

namespace belay::detail::ranks {

/// Thrown when a task cannot be finished because of another rank.
struct PeerFault {
  FindingKind kind;
  std::string message;
  std::vector<Note> notes = {};
};

/// One of the vendor's time limits, in seconds, from the environment. A value that is no such number ends the process.
std::chrono::seconds TimeLimitFrom(const char* variable, std::chrono::seconds otherwise);

/// Stands for one running task of a device that has peers. Only the task's thread uses it.
class PeerWait {
 public:
  enum class Wake : uint8_t {
    kRung,
    kQuiet,
    kEveryoneIsIdle,  ///< Nothing will change unless this task, or another that seems to wait, is really at work.
  };

  explicit PeerWait(Peers& peers);
  PeerWait(const PeerWait&) = delete;
  ~PeerWait();

  Peers& peers() const { return peers_; }

  /// In place of HCCL_EXEC_TIMEOUT.
  std::optional<std::chrono::seconds> time_limit;

  /// Ready once the task has first had to wait, or has called LetHostGoOn.
  std::future<void> HostMayGoOn() { return host_may_go_on_.get_future(); }
  void LetHostGoOn();

  /// To be called before looking at what the task waits for. A ring after this ends the next Rest.
  void Listen();
  /// The task is making progress.
  void Work();

  /// Sleeps until the doorbell rings, for at most `longest`. `whereabouts` says where the task waits and for whom, and
  /// is slow. Throws PeerFault if the wait cannot end.
  Wake Rest(Mood mood, std::chrono::nanoseconds longest, const std::function<Note()>& whereabouts);
  /// A pause for a task that only a ring should wake. It grows while nothing happens.
  std::chrono::nanoseconds NextPause();

  /// Returns once `is_over` has returned true. That may throw PeerFault too.
  void Await(const std::function<bool()>& is_over, const std::function<Note()>& whereabouts);

  /// Under --shake, waits while a rank that the seed puts ahead of this one is at work. One that has no task yet gets
  /// `patience` to start it.
  void GiveWayToRanksAhead(std::chrono::milliseconds patience);

 private:
  friend class Peers;
  using Clock = std::chrono::steady_clock;

  void SetMood(Mood mood);
  void ThrowIfDeadlocked() const;
  Wake Judge(const std::function<Note()>& whereabouts);

  Peers& peers_;
  Presence& presence_;
  const uint32_t earlier_deadlocks_;
  std::promise<void> host_may_go_on_;
  bool has_let_host_go_ = false, has_given_notice_ = false;
  /// These two are written under the lock of `peers_`.
  Mood mood_ = Mood::kBusy;
  uint32_t heard_ = 0;
  /// Since then no ring has come and no peer has been seen at work.
  Clock::time_point quiet_since_ = Clock::now();
  std::chrono::nanoseconds pause_ = {};
};

}  // namespace belay::detail::ranks
