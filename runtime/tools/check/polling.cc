#include "runtime/tools/check/polling.h"

#include "runtime/tools/check/limits.h"

namespace belay::detail::check {

Timestamp FlagWrites::Issue(CoreId core, Pipe pipe, CoreClocks& clocks) {
  std::vector<Snapshot>& snapshots = writes_[{core, pipe}];
  PipeClock own = clocks.KnownTo(pipe);
  own[pipe] = 0;  // KnownAt fills this in for each write.
  VectorClock remote = clocks.RemoteKnownTo(pipe);
  if (!snapshots.empty() && snapshots.back().own == own && snapshots.back().remote == remote) return clocks.Issue(pipe);

  if (snapshots.size() == 2 * kMostFlagWrites) snapshots.erase(snapshots.begin(), snapshots.begin() + kMostFlagWrites);
  clocks.EndEpoch(pipe);
  const Timestamp write = clocks.Issue(pipe);
  snapshots.push_back({write.epoch, own, std::move(remote)});
  return write;
}

std::optional<VectorClock> FlagWrites::KnownAt(const Timestamp& write) const {
  const std::vector<Snapshot>& snapshots = writes_.at({write.core, write.pipe});
  const auto later = std::ranges::upper_bound(snapshots, write.epoch, {}, &Snapshot::first_epoch);
  if (later == snapshots.begin()) return std::nullopt;
  const Snapshot& snapshot = *std::prev(later);
  // A pipe's stores are taken to land in order, so a flag also publishes the data that its pipe wrote before it.
  PipeClock own = snapshot.own;
  own[write.pipe] = write.epoch;
  VectorClock known(write.core, own);
  known.Join(snapshot.remote);
  return known;
}

}  // namespace belay::detail::check
