#include "runtime/tools/check/polling.h"

#include "runtime/tools/check/limits.h"

namespace belay::detail::check {

namespace {

PipeClock OwnClockOf(const CoreClocks& clocks, Pipe pipe) {
  PipeClock own = clocks.KnownTo(pipe);
  if (pipe == Pipe::kScalar) own[pipe] = 0;  // See fills this in for each write.
  return own;
}

}  // namespace

bool FlagWrites::HasLearntNothing(CoreId core, Pipe pipe, const CoreClocks& clocks) {
  const std::vector<Snapshot>& snapshots = writes_[{core, pipe}];
  return !snapshots.empty() && snapshots.back().own == OwnClockOf(clocks, pipe) &&
         snapshots.back().remote == clocks.RemoteKnownTo(pipe);
}

Timestamp FlagWrites::Issue(CoreId core, Pipe pipe, CoreClocks& clocks) {
  if (HasLearntNothing(core, pipe, clocks)) return clocks.Issue(pipe);

  std::vector<Snapshot>& snapshots = writes_[{core, pipe}];
  if (snapshots.size() == 2 * kMostFlagWrites) snapshots.erase(snapshots.begin(), snapshots.begin() + kMostFlagWrites);
  clocks.EndEpoch(pipe);
  const Timestamp write = clocks.Issue(pipe);
  snapshots.push_back({write.epoch, OwnClockOf(clocks, pipe), clocks.RemoteKnownTo(pipe)});
  return write;
}

bool FlagWrites::HasBeenSeen(const Timestamp& write) const {
  const auto seen = last_seen_.find({write.core, write.pipe});
  return seen != last_seen_.end() && write.epoch <= seen->second;
}

std::optional<VectorClock> FlagWrites::See(const Timestamp& write) {
  Epoch& last_seen = last_seen_[{write.core, write.pipe}];
  last_seen = std::max(last_seen, write.epoch);
  const std::vector<Snapshot>& snapshots = writes_.at({write.core, write.pipe});
  const auto later = std::ranges::upper_bound(snapshots, write.epoch, {}, &Snapshot::first_epoch);
  if (later == snapshots.begin()) return std::nullopt;
  const Snapshot& snapshot = *std::prev(later);
  PipeClock own = snapshot.own;
  // The scalar unit finishes each store before it starts the next.
  if (write.pipe == Pipe::kScalar) own[write.pipe] = write.epoch;
  VectorClock known(write.core, own);
  known.Join(snapshot.remote);
  return known;
}

}  // namespace belay::detail::check
