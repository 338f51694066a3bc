#include "runtime/tools/check/clocks.h"

namespace belay::detail::check {

const PipeClock* Knowledge::Find(CoreId core) const {
  if (clocks_ == nullptr) return nullptr;
  const auto found = std::ranges::lower_bound(*clocks_, core, {}, &Clocks::value_type::first);
  return found != clocks_->end() && found->first == core ? &found->second : nullptr;
}

bool Knowledge::Covers(const Moment& moment) const {
  const PipeClock* clock = Find(moment.core);
  return clock != nullptr && moment.epoch <= (*clock)[moment.pipe];
}

void Knowledge::Join(const Knowledge& other) {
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
    if (mine != clocks_->end() && mine->first == core) joined->back().second.Join(mine++->second);
  }
  joined->insert(joined->end(), mine, clocks_->end());
  clocks_ = std::move(joined);
}

Knowledge CoreClocks::RemoteKnownTo(Pipe pipe) const {
  Knowledge knowledge = remote_;
  knowledge.Join(remote_of_pipe_[Index(pipe)]);
  return knowledge;
}

Knowledge CoreClocks::Publish(Pipe pipe) {
  PipeClock clock = Release(pipe).own;
  clock.Join(Release(Pipe::kScalar).own);
  Knowledge knowledge(id_, clock);
  knowledge.Join(RemoteKnownTo(pipe));
  return knowledge;
}

void CoreClocks::Acquire(Pipe pipe, const Knowledge& knowledge) {
  (pipe == Pipe::kScalar ? remote_ : remote_of_pipe_[Index(pipe)]).Join(knowledge);
  // The other cores may have waited for this one's own pipes.
  if (const PipeClock* own = knowledge.Find(id_)) Acquire(pipe, *own);
}

void CoreClocks::FinishAllPipes() {
  for (Knowledge& each : remote_of_pipe_) remote_.Join(std::exchange(each, {}));
  is_open_ = {};
  known_.fill(issued_);
}

}  // namespace belay::detail::check
