#include "runtime/device/core_pool.h"

#include <algorithm>

#include "runtime/base/assert.h"

namespace belay::detail {

void Block::Couple() {
  BELAY_ASSERT(tasks_.size() <= kPeerCount);
  for (Task* task : tasks_) {
    Core& core = *static_cast<Core*>(task);
    for (Task* other : tasks_) static_cast<Core*>(other)->peers[core.place.peer()] = &core;
    core.shared_buffer = shared_buffer_.data();
  }
  if (ArchitectureOf(static_cast<Core*>(tasks_.front())->arch).couples_cores)
    shared_buffer_.fill(OnChipMemory::kPoison);
}

Block& CorePool::Lend(Arch arch, CoreRatio ratio) {
  if (idle_blocks_.empty()) idle_blocks_.push_back(blocks_.emplace_back(std::make_unique<Block>()).get());
  Block& block = *idle_blocks_.back();
  block.tasks_.clear();
  for (uint32_t i = 0; i < ratio.cube; ++i) block.tasks_.push_back(&LendCore(arch, CoreKind::kCube));
  for (uint32_t i = 0; i < ratio.vector; ++i) block.tasks_.push_back(&LendCore(arch, CoreKind::kVector));
  idle_blocks_.pop_back();
  return block;
}

void CorePool::Return(Block& block) {
  for (Task* task : block.tasks_) idle_cores_.push_back(static_cast<Core*>(task));
  idle_blocks_.push_back(&block);
}

Core& CorePool::LendCore(Arch arch, CoreKind kind) {
  const auto idle = std::find_if(idle_cores_.rbegin(), idle_cores_.rend(),
                                 [&](const Core* core) { return core->arch == arch && core->place.kind == kind; });
  if (idle == idle_cores_.rend()) return *cores_.emplace_back(std::make_unique<Core>(arch, kind));
  Core& core = **idle;
  idle_cores_.erase(std::next(idle).base());
  return core;
}

}  // namespace belay::detail
