// What orders the accesses of SIMT threads: barriers, the meetings of a warp, fences, and whatever orders their cores.
#pragma once

#include <array>
#include <unordered_map>
#include <vector>

#include "belay/core/threads.h"
#include "runtime/isa/thread_steps.h"
#include "runtime/tools/check/clocks.h"
#include "runtime/tools/check/word_history.h"

namespace belay::detail::check {

/// A warp starts a new epoch whenever its lanes meet. The epochs of a core rise, and no two cores of a launch share
/// one, so an epoch also names its core.
class ThreadOrder {
 public:
  static uint32_t NumberOf(const Core& core) { return core.place.index(); }
  uint32_t CoreOf(ThreadRecord record) const { return core_of_range_[record.epoch / kEpochsPerRange]; }

  void Note(const Core& core, CoreClocks& clocks, const ThreadEvent& event);
  /// The block has done something by which it may have seen another's flag.
  void NoteAcquire(const Core& core) { blocks_[core].has_acquired = true; }

  Epoch EpochOf(const Core& core, uint32_t thread) { return blocks_[core].now[thread / warpSize]; }
  /// Whether the last that the thread's warp did together was a fence.
  bool FollowsFence(const Core& core, uint32_t thread) {
    return (blocks_[core].fenced_warps >> (thread / warpSize) & 1) != 0;
  }
  /// Whether `earlier` has ended before the next access of `thread` starts.
  bool Orders(ThreadRecord earlier, const Core& core, const CoreClocks& clocks, uint32_t thread);

  /// Whether the launch has used up its epochs, after which Orders is no longer right.
  bool has_overflowed() const { return has_overflowed_; }

  void Reset(const Core& core) { blocks_[core] = {}; }
  void EndLaunch();

 private:
  static constexpr uint32_t kMaxWarps = kMaxThreads / warpSize;
  static_assert(kMaxWarps <= 64, "Block::fenced_warps has a bit for each warp");
  /// Cores take their epochs from the launch in ranges of this length.
  static constexpr Epoch kEpochsPerRange = 64;

  /// An epoch for each warp. It covers the warp's accesses in lower epochs.
  using WarpClock = std::array<Epoch, kMaxWarps>;

  struct Block {
    uint32_t threads = 0;
    Epoch latest = 0;
    WarpClock now = {};
    /// What barriers of the whole block have ordered.
    WarpClock before_barrier = {};
    /// For each warp, what barriers of smaller groups have ordered before it. Empty until the first such barrier.
    std::vector<WarpClock> before_group_barrier;
    uint64_t fenced_warps = 0;
    bool has_acquired = false;
  };

  /// One call of a SIMT function by a kernel.
  struct Call {
    Epoch first_epoch;
    Timestamp on_vector_pipe;
  };

  /// What other cores may ask about a core, even after it has ended.
  struct Published {
    WarpClock before_fence = {};
    std::vector<Call> calls;
  };

  static void Join(WarpClock& clock, const WarpClock& other);
  Epoch NextEpoch(const Core& core, Block& block);
  static void NoteBlockBarrier(Block& block, Epoch epoch);
  static void NoteGroupBarrier(Block& block, const ThreadEvent& barrier, Epoch epoch);
  void NoteFence(const Core& core, Block& block, uint32_t warp);

  PerCore<Block> blocks_;
  std::unordered_map<uint32_t, Published> published_;
  /// The first range belongs to no core, so that no epoch is 0.
  std::vector<uint32_t> core_of_range_ = {0};
  bool has_overflowed_ = false;
};

}  // namespace belay::detail::check
