#include "runtime/device/ranks/server.h"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/device/device.h"

namespace belay::detail::ranks {
namespace {

bool IsMet(const Server::Dependency& dependency) {
  if (dependency.server == nullptr) return true;
  const std::deque<Server::Request>& requests = dependency.server->requests();
  return dependency.handle < requests.size() &&
         dependency.server->FinishedTurnsOf(dependency.handle) == requests[dependency.handle].turns;
}

}  // namespace

Server::Request& Server::Prepare(std::vector<Transfer> turns, const CallStack& calls) {
  requests_.push_back({static_cast<uint32_t>(turns_.size()), static_cast<uint32_t>(turns.size()), calls});
  for (Transfer& transfer : turns) turns_.push_back({std::move(transfer), next_dependency_});
  return requests_.back();
}

bool Server::Advance() {
  const uint32_t before = finished_turns_;
  for (; has_work(); ++finished_turns_) {
    const Turn& turn = turns_[finished_turns_];
    if (!turn.is_committed || !IsMet(turn.dependency)) break;
    if (turn.transfer.routes.empty()) continue;
    if (!exchange_) exchange_.emplace(group_, Lane::kServerCollectives, turn.transfer);
    if (!exchange_->Advance()) break;
    exchange_.reset();
  }
  return finished_turns_ != before;
}

void Server::Abandon() const {
  if (has_work()) group_->Break();
}

uint32_t Server::FinishedTurnsOf(uint32_t handle) const {
  if (handle >= requests_.size()) return 0;
  const Request& request = requests_[handle];
  return std::clamp(finished_turns_, request.first_turn, request.first_turn + request.turns) - request.first_turn;
}

const Server::Request* Server::current_request() const {
  const auto later = std::ranges::upper_bound(requests_, finished_turns_, {}, &Request::first_turn);
  return later != requests_.begin() ? &*std::prev(later) : nullptr;
}

std::string Server::DescribeWait() const {
  if (exchange_) return exchange_->DescribeWait();
  if (!has_work()) return "a handle that the core which signals the server has not prepared";
  const Turn& turn = turns_[finished_turns_];
  return fmt::format("{}, which {}", turn.transfer.routes.empty() ? "BatchWrite" : turn.transfer.operation.Describe(),
                     turn.is_committed ? "follows a collective of another group"
                                       : "the core that signals the server has not committed");
}

}  // namespace belay::detail::ranks
