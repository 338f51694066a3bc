// What AscendC::Hccl is made of: one core's side of the server that runs its device's collectives.
#pragma once

#include <cstdint>

#include "belay/export.h"

namespace belay::detail {

/// The context of one of the launch's two groups, as this core sees it.
BELAY_API uint8_t*& HcclContextOfCore(uint32_t index) noexcept;

/// The arguments of a Prepare call. Counts and strides are in elements.
struct CollectiveRequest {
  /// These three are values of HcclCMDType, HcclDataType and HcclReduceOp.
  uint32_t command, type = 0, reduction = 0;
  uint8_t *send, *receive = nullptr;
  uint64_t count = 0, stride = 0;
  uint8_t repeats = 1;
  /// For AlltoAllV.
  const void *send_counts = nullptr, *send_offsets = nullptr, *receive_counts = nullptr, *receive_offsets = nullptr;
  uint32_t receive_type = 0;
  /// For BatchWrite.
  uint16_t queue = 0;
};

/// Every core that takes part makes the same calls and counts them, and only one of them signals the server.
class HcclClient {
 public:
  struct Role {
    bool uses_ccu;
    /// Which kinds of core may signal, and the index of the one that does.
    bool is_for_vector, is_for_cube;
    int64_t core;
  };

  static constexpr int32_t kMostHandles = 63;

  /// `tiling` is an Mc2InitTiling, or null.
  BELAY_API void Init(uint8_t* context, const void* tiling, const Role& role) noexcept;
  /// These two take an Mc2CcTiling.
  BELAY_API int32_t SetTiling(const void* tiling) noexcept;
  BELAY_API int32_t SetTilingAt(uint64_t offset) noexcept;

  BELAY_API int8_t Prepare(const CollectiveRequest& request, bool commits) noexcept;
  BELAY_API void Commit(int8_t handle) noexcept;
  BELAY_API int32_t Wait(int8_t handle) noexcept;
  BELAY_API int32_t Query(int8_t handle) noexcept;
  BELAY_API int32_t Iterate(int8_t handle, uint16_t* slices, uint16_t count, bool waits) noexcept;
  BELAY_API void Follow(int8_t group, int8_t handle) noexcept;
  BELAY_API void QueueBarrier(uint16_t queue) const noexcept;
  BELAY_API void Finalize(bool waits) noexcept;

  BELAY_API uint32_t rank() const noexcept;
  BELAY_API uint32_t rank_count() const noexcept;
  BELAY_API uint8_t* Window(uint32_t rank, bool is_out) const noexcept;
  uint16_t queue_count() const { return queues_; }

 private:
  /// What the tiling says of one command.
  struct Options {
    bool is_set, skips_own_block;
    uint8_t step_size, source_type, target_type;
  };

  struct Counts {
    uint16_t turns, committed, awaited, slices_given;
    uint8_t step_size;
  };

  void RequireOpen() const;
  /// Null for the handle of a Prepare that failed.
  Counts* CountsOf(int8_t handle);
  bool uses_server() const { return !skips_communication_ && queues_ == 0; }

  uint8_t* context_ = nullptr;
  const uint8_t* tiling_ = nullptr;
  /// How many of the group's servers in this launch came before this one's.
  uint32_t generation_ = 0;
  bool signals_ = false, uses_ccu_ = false, skips_communication_ = false, is_finalized_ = false;
  uint16_t queues_ = 0;
  int8_t handle_count_ = 0;
  uint8_t message_count_ = 0;
  Options options_[22] = {};
  Counts counts_[kMostHandles] = {};
};

}  // namespace belay::detail
