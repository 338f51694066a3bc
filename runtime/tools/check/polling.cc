#include "runtime/tools/check/polling.h"

namespace belay::detail::check {

void FlagWrites::Add(const Moment& write, CoreClocks& clocks) {
  constexpr size_t kRemembered = 16;
  std::vector<Write>& writes = writes_[{write.core, write.pipe}];
  // A pipe's stores are taken to land in order, so a flag also publishes the data that its pipe wrote before it.
  PipeClock own = clocks.KnownTo(write.pipe);
  own[write.pipe] = write.epoch;
  if (!writes.empty() && writes.back().epoch == write.epoch) writes.pop_back();
  if (writes.size() == kRemembered) writes.erase(writes.begin());
  writes.push_back({write.epoch, own, clocks.RemoteKnownTo(write.pipe)});
}

VectorClock FlagWrites::KnownAt(const Moment& write) const {
  const std::vector<Write>& writes = writes_.at({write.core, write.pipe});
  const auto found = std::ranges::lower_bound(writes, write.epoch, {}, &Write::epoch);
  const Write& nearest = found != writes.end() ? *found : writes.back();
  VectorClock known(write.core, nearest.own);
  known.Join(nearest.remote);
  return known;
}

}  // namespace belay::detail::check
