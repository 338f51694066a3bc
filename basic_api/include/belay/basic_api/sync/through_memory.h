// Signals between vector cores, through counters in global memory. Each does nothing on a cube core.
// The device stages the counters in `ubWorkspace`, so its contents are unspecified afterwards.
#pragma once

#include "belay/basic_api/tensor/global_tensor.h"
#include "belay/basic_api/tensor/local_tensor.h"

namespace belay::detail {

BELAY_API void MeetInMemory(int32_t* counters, int32_t cores, bool by_block) noexcept;
/// Waits until the signal is not `value`, and makes it so.
BELAY_API void FlipSignal(int32_t* signals, int32_t block, int32_t event, bool by_block, int32_t value) noexcept;

struct GroupBarrierState {
  uint8_t* workspace;
  uint32_t arrivers, waiters;
  int32_t arrivals = 0, waits = 0;  ///< Of this core, so far.
};

inline constexpr uint32_t kGroupBarrierSlotBytes = 512;

BELAY_API void Arrive(GroupBarrierState& barrier, uint32_t index) noexcept;
BELAY_API void WaitForArrivals(GroupBarrierState& barrier, uint32_t index) noexcept;

}  // namespace belay::detail

namespace AscendC {

/// Waits for every pipe, and then for `usedCores` cores; 0 means all. `gmWorkspace` starts as 32 zero bytes a core.
template <bool isAIVOnly = true>
void SyncAll(const GlobalTensor<int32_t>& gmWorkspace, const LocalTensor<int32_t>& /*ubWorkspace*/,
             int32_t usedCores = 0) {
  belay::detail::MarkReaches<belay::detail::Unit::kVector>();
  belay::detail::MeetInMemory(gmWorkspace.address_, usedCores, isAIVOnly);
}

/// Raises the signal of core `blockIdx`, once an IBWait has lowered the last one. `gmWorkspace` starts as 32 zero bytes
/// for each core and event.
template <bool isAIVOnly = true>
void IBSet(const GlobalTensor<int32_t>& gmWorkspace, const LocalTensor<int32_t>& /*ubWorkspace*/, int32_t blockIdx,
           int32_t eventID) {
  belay::detail::MarkReaches<belay::detail::Unit::kVector>();
  belay::detail::FlipSignal(gmWorkspace.address_, blockIdx, eventID, isAIVOnly, 1);
}

/// Waits for the signal of core `blockIdx`, and lowers it.
template <bool isAIVOnly = true>
void IBWait(const GlobalTensor<int32_t>& gmWorkspace, const LocalTensor<int32_t>& /*ubWorkspace*/, int32_t blockIdx,
            int32_t eventID) {
  belay::detail::MarkReaches<belay::detail::Unit::kVector>();
  belay::detail::FlipSignal(gmWorkspace.address_, blockIdx, eventID, isAIVOnly, 0);
}

/// Prepares the cores to work in a fixed order. After this, the code between WaitPreBlock and NotifyNextBlock runs on
/// one core at a time, in the order of their indices. `gmWorkspace` needs 32 bytes a block, of any contents.
/// `ubWorkspace` needs 32 more, and must be left alone.
BELAY_API void InitDetermineComputeWorkspace(GlobalTensor<int32_t>& gmWorkspace,
                                             LocalTensor<int32_t>& ubWorkspace) noexcept;
/// Waits until the block before this one has called NotifyNextBlock.
BELAY_API void WaitPreBlock(GlobalTensor<int32_t>& gmWorkspace, LocalTensor<int32_t>& ubWorkspace) noexcept;
/// Lets the next block pass its WaitPreBlock.
BELAY_API void NotifyNextBlock(GlobalTensor<int32_t>& gmWorkspace, LocalTensor<int32_t>& ubWorkspace) noexcept;

enum class PipeMode : uint8_t { SCALAR_MODE = 0, MTE3_MODE = 1, MAX };

/// Lets one group of cores wait for the stores of another. The workspace starts as zeros.
template <PipeMode pipeMode>
class GroupBarrier {
  static_assert(pipeMode == PipeMode::MTE3_MODE, "GroupBarrier supports only MTE3_MODE");

 public:
  GroupBarrier(uint8_t* groupWorkspace, uint32_t arriveSizeIn, uint32_t waitSizeIn)
      : state_{groupWorkspace, arriveSizeIn, waitSizeIn} {}

  /// Says that this core has arrived. `arriveIndex` is its index among the cores that arrive.
  void Arrive(uint32_t arriveIndex) { belay::detail::Arrive(state_, arriveIndex); }
  /// Waits until all of those cores have arrived. `waitIndex` is this core's index among the cores that wait.
  void Wait(uint32_t waitIndex) { WaitForArrivals(state_, waitIndex); }

  /// Gives the bytes of workspace that the barrier uses: 512 for each core of the larger group.
  uint64_t GetWorkspaceLen() const {
    return uint64_t{state_.arrivers > state_.waiters ? state_.arrivers : state_.waiters} *
           belay::detail::kGroupBarrierSlotBytes;
  }

 private:
  belay::detail::GroupBarrierState state_;
};

}  // namespace AscendC
