#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "runtime/device/ranks/exchange.h"
#include "runtime/report/call_stack.h"

namespace belay::detail::ranks {

/// Runs the collectives that one launch asks of one group. On the device this is a program on the AI CPU or the CCU.
/// Like that, it takes turns in the order in which they were prepared, each once it has been committed.
class Server {
 public:
  /// A point in the work of another group's server.
  struct Dependency {
    const Server* server = nullptr;
    uint32_t handle = 0;
  };

  /// What one Prepare call has asked for.
  struct Request {
    uint32_t first_turn, turns;
    CallStack calls;
    /// For BatchWrite, whose one turn has no routes.
    const std::byte* items = nullptr;
    uint32_t item_count = 0;
  };

  explicit Server(std::shared_ptr<Group> group) : group_(std::move(group)) {}

  Group& group() const { return *group_; }
  /// By handle.
  const std::deque<Request>& requests() const { return requests_; }
  const Transfer& TransferOf(uint32_t turn) const { return turns_[turn].transfer; }

  Request& Prepare(std::vector<Transfer> turns, const CallStack& calls);
  void Commit(uint32_t turn) { turns_[turn].is_committed = true; }
  /// Turns that are prepared from now on start after all of those of the other server's handle.
  void Follow(Dependency dependency) { next_dependency_ = dependency; }
  void Finalize() { is_finalized_ = true; }

  /// Does what it can without waiting, and returns whether a turn has ended. Throws PeerFault.
  bool Advance();
  /// For a launch that has stopped. Other ranks must not go on waiting for the turns that are left.
  void Abandon() const;

  uint32_t finished_turns() const { return finished_turns_; }
  uint32_t FinishedTurnsOf(uint32_t handle) const;
  bool has_work() const { return finished_turns_ < turns_.size(); }
  bool awaits_peers() const { return exchange_.has_value(); }
  bool is_finalized() const { return is_finalized_; }
  /// The request that it is working on, or else the last, or null.
  const Request* current_request() const;
  /// Completes "waits for ...".
  std::string DescribeWait() const;

 private:
  struct Turn {
    Transfer transfer;
    Dependency dependency;
    bool is_committed = false;
  };

  const std::shared_ptr<Group> group_;
  std::deque<Request> requests_;
  std::deque<Turn> turns_;
  Dependency next_dependency_;
  uint32_t finished_turns_ = 0;
  std::optional<Exchange> exchange_;
  bool is_finalized_ = false;
};

}  // namespace belay::detail::ranks
