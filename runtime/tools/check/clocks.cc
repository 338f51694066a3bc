#include "runtime/tools/check/clocks.h"

namespace belay::detail::check {

const PipeClock* VectorClock::Find(CoreId core) const {
  if (clocks_ == nullptr) return nullptr;
  const auto found = std::ranges::lower_bound(*clocks_, core, {}, &Clocks::value_type::first);
  return found != clocks_->end() && found->first == core ? &found->second : nullptr;
}

bool VectorClock::Covers(const Timestamp& timestamp) const {
  const PipeClock* clock = Find(timestamp.core);
  return clock != nullptr && timestamp.epoch <= (*clock)[timestamp.pipe];
}

void VectorClock::Join(const VectorClock& other) {
  if (other.clocks_ == nullptr || other.clocks_ == clocks_) return;
  if (clocks_ == nullptr) {
    clocks_ = other.clocks_;
    return;
  }
  auto joined = std::make_shared<Clocks>();
  joined->reserve(std::max(clocks_->size(), other.clocks_->size()) + 1);
  auto mine = clocks_->begin();
  for (const auto& [core, clock] : *other.clocks_) {
    for (; mine != clocks_->end() && mine->first < core; ++mine) joined->push_back(*mine);
    joined->emplace_back(core, clock);
    if (mine != clocks_->end() && mine->first == core) {
      joined->back().second.Join(mine->second);
      ++mine;
    }
  }
  joined->insert(joined->end(), mine, clocks_->end());
  clocks_ = std::move(joined);
}

VectorClock CoreClocks::RemoteKnownTo(Pipe pipe) const {
  VectorClock known = remote_;
  known.Join(remote_of_pipe_[Index(pipe)]);
  return known;
}

VectorClock CoreClocks::Publish(Pipe pipe) {
  PipeClock clock = Release(pipe).own;
  clock.Join(Release(Pipe::kScalar).own);
  VectorClock known(id_, clock);
  known.Join(RemoteKnownTo(pipe));
  return known;
}

void CoreClocks::Acquire(Pipe pipe, const VectorClock& known) {
  VectorClock& remote = HoldsBackAllPipes(pipe) ? remote_ : remote_of_pipe_[Index(pipe)];
  remote.Join(known);
  // The other cores may have waited for this one's own pipes.
  if (const PipeClock* own = known.Find(id_)) Acquire(pipe, *own);
}

void CoreClocks::FinishAllPipes() {
  for (VectorClock& each : remote_of_pipe_) remote_.Join(std::exchange(each, {}));
  is_open_ = {};
  known_.fill(issued_);
}

}  // namespace belay::detail::check
