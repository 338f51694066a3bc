#pragma once

#include <memory>
#include <span>
#include <vector>

#include "runtime/core/core.h"
#include "runtime/device/scheduler.h"

namespace belay::detail {

/// The cores of one block of a launch.
class Block final : public TaskGroup {
 public:
  std::span<Task* const> tasks() const override { return tasks_; }

  /// Introduces its cores to each other, once each has been assigned.
  void Couple();

 private:
  friend class CorePool;
  std::vector<Task*> tasks_;
  alignas(kBlockBytes) std::array<std::byte, kSharedBufferBytes> shared_buffer_;
};

/// The idle cores of one host thread. The last one returned is the next one lent, while it is still in the cache.
class CorePool {
 public:
  /// The cube core comes first, if there is one. Throws std::system_error if memory for a new core is refused.
  Block& Lend(Arch arch, CoreRatio ratio);
  void Return(Block& block);

 private:
  Core& LendCore(Arch arch, CoreKind kind);

  std::vector<std::unique_ptr<Core>> cores_;
  std::vector<std::unique_ptr<Block>> blocks_;
  std::vector<Core*> idle_cores_;
  std::vector<Block*> idle_blocks_;
};

}  // namespace belay::detail
