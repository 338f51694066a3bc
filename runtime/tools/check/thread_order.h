// What orders the accesses of SIMT threads: barriers, the meetings of a warp, fences, and whatever orders their cores.
#pragma once

#include <array>
#include <unordered_map>
#include <vector>

#include "belay/core/threads.h"
#include "runtime/isa/thread_steps.h"
#include "runtime/tools/check/clocks.h"

namespace belay::detail::check {

/// One access to some of the bytes of a word.
struct ThreadRecord {
  uint64_t bytes : 4;  ///< A bit for each; none in an empty record.
  uint64_t is_atomic : 1;
  uint64_t thread : 11;
  uint64_t core : 16;
  uint64_t epoch : 16;  ///< Of the thread's warp.
  uint64_t site : 16;
};

class ThreadOrder {
 public:
  /// Accesses from this epoch on are not remembered.
  static constexpr uint16_t kLastEpoch = UINT16_MAX;

  static uint16_t NumberOf(const Core& core) { return static_cast<uint16_t>(core.place.index()); }

  void Note(const Core& core, CoreClocks& clocks, const ThreadEvent& event);
  /// The block has done something by which it may have seen another's flag.
  void NoteAcquire(const Core& core) { blocks_[core].has_acquired = true; }

  uint16_t EpochOf(const Core& core, uint32_t thread) { return blocks_[core].now[thread / warpSize]; }
  /// Whether the last that the thread's warp did together was a fence.
  bool FollowsFence(const Core& core, uint32_t thread) {
    return (blocks_[core].fenced_warps >> thread / warpSize & 1) != 0;
  }
  bool Orders(ThreadRecord earlier, const Core& core, const CoreClocks& clocks, uint32_t thread);

  void Reset(const Core& core) { blocks_[core] = {}; }
  void ForgetLaunch() { pasts_.clear(); }

 private:
  /// For each warp. An access is covered if its epoch is lower.
  using Epochs = std::array<uint16_t, kMaxThreads / warpSize>;

  struct Block {
    Epochs now = {}, before_barrier = {};
    uint64_t fenced_warps = 0;
    bool has_acquired = false;
  };

  /// What outlives a core.
  struct Past {
    Epochs before_fence = {};
    /// The first epoch of each SIMT function that a kernel has called, and its moment on the vector pipe.
    std::vector<std::pair<uint16_t, Moment>> functions;
  };

  PerCore<Block> blocks_;
  std::unordered_map<uint16_t, Past> pasts_;
};

}  // namespace belay::detail::check
