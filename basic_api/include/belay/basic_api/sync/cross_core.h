// Signals between cores, through the hardware's counters.
#pragma once

#include "belay/basic_api/sync/barrier.h"
#include "belay/isa/device_assert.h"
#include "belay/isa/target.h"

namespace belay::detail {

BELAY_API void SyncAllCores(bool of_one_kind) noexcept;

}  // namespace belay::detail

namespace AscendC {

/// The flags that SyncAll uses.
inline constexpr uint16_t SYNC_AIC_FLAG = 11, SYNC_AIV_FLAG = 12, SYNC_AIC_AIV_FLAG = 13, SYNC_AIV_ONLY_ALL = 14;

/// Signals flag `flagId` (0 to 15) once `pipe` has finished its earlier instructions. Mode 0 joins all cores of one
/// kind, mode 1 the vector cores of a block, mode 2 a cube core and its vector cores, and on dav-3510 mode 4 a cube
/// core and one of them: to the cube core, the flags of the second are 16 higher.
template <uint8_t modeId, pipe_t pipe>
void CrossCoreSetFlag(uint16_t flagId) {
  belay::detail::SetCrossCoreFlag(modeId, pipe, flagId);
}

/// Holds back `pipe` until every sender has set the flag. dav-2201 ignores both template arguments, and holds back all.
template <uint8_t modeId = 0, pipe_t pipe = PIPE_S>
void CrossCoreWaitFlag(uint16_t flagId) {
  belay::detail::WaitCrossCoreFlag(modeId, pipe, flagId);
}

/// Is the older spelling of CrossCoreSetFlag in mode 2.
template <pipe_t pipe>
void NotifyEvent(uint16_t flagId) {
  CrossCoreSetFlag<2, pipe>(flagId);
}
/// Is the older spelling of CrossCoreWaitFlag.
inline void WaitEvent(uint16_t flagId) { CrossCoreWaitFlag(flagId); }

/// Gives the argument of ffts_cross_core_sync.
constexpr uint16_t GetffstMsg(uint16_t mode, uint16_t flagId) { return 1 | (mode & 3) << 4 | (flagId & 15) << 8; }

/// The pipe that SyncAll waits for on each core, and the pipe that it holds back.
struct SyncAllConfig {
  pipe_t triggerPipe, waitPipe;
};
inline constexpr SyncAllConfig DEFAULT_SYNC_ALL_CONFIG = {PIPE_ALL, PIPE_ALL};

/// Waits for every pipe, and then for all vector cores or, with `isAIVOnly` false, for all cores of a mixed kernel.
/// It does not flush the data cache.
template <bool isAIVOnly = true, const SyncAllConfig& config = DEFAULT_SYNC_ALL_CONFIG>
void SyncAll() {
  if constexpr (isAIVOnly && (config.triggerPipe != PIPE_ALL || config.waitPipe != PIPE_ALL)) {
    static_assert(belay::detail::kTargetChip.couples_cores || !isAIVOnly,
                  "SyncAll takes no SyncAllConfig on " BELAY_ARCH_NAME);
    BELAY_DEVICE_ASSERT(belay::detail::IsAmong(config.triggerPipe, PIPE_ALL, PIPE_MTE2, PIPE_MTE3) &&
                            belay::detail::IsAmong(config.waitPipe, PIPE_ALL, PIPE_MTE2, PIPE_MTE3),
                        "the pipes of a SyncAllConfig are PIPE_MTE2, PIPE_MTE3 or PIPE_ALL");
    CrossCoreSetFlag<0, config.triggerPipe>(SYNC_AIV_ONLY_ALL);
    CrossCoreWaitFlag<0, config.waitPipe>(SYNC_AIV_ONLY_ALL);
  } else {
    belay::detail::SyncAllCores(isAIVOnly);
  }
}

/// Takes the address of the hardware's counters, which the host gets from rtGetC2cCtrlAddr.
inline void SetSyncBaseAddr(uint64_t config) { set_ffts_base_addr(config); }

/// These let the parts of a fused kernel overlap. Launches here never overlap, so they do nothing.
///@{
template <pipe_t AIV_PIPE = PIPE_MTE3, pipe_t AIC_PIPE = PIPE_FIX, bool FORCE = false>
void SetNextTaskStart() {}
template <bool FORCE = false>
void WaitPreTaskEnd() {}
///@}

}  // namespace AscendC
