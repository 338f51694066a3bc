#include "runtime/check/clocks.h"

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

Knowledge CoreClocks::Publish(Pipe pipe) {
  PipeClock clock = Release(pipe);
  clock.Join(Release(Pipe::kScalar));
  Knowledge knowledge(id_, clock);
  knowledge.Join(remote_);
  return knowledge;
}

void CoreClocks::Acquire(const Knowledge& knowledge) {
  remote_.Join(knowledge);
  // The other cores may have waited for this one's own pipes.
  if (const PipeClock* own = knowledge.Find(id_)) Acquire(Pipe::kScalar, *own);
}

void CoreClocks::FinishAllPipes() {
  is_open_ = {};
  known_.fill(issued_);
}

}  // namespace belay::detail::check
