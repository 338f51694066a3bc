// A queue without its template arguments. The operations issue the events that order its producer and its consumer.
#pragma once

#include "belay/basic_api/tensor/buffer.h"

namespace belay::detail {

struct QueueEvents {
  AscendC::HardEvent filled;    ///< From the producer to the consumer.
  AscendC::HardEvent released;  ///< And back.
};

constexpr QueueEvents EventsBetween(Memory src, Memory dst) {
  using E = AscendC::HardEvent;
  if (src == Memory::kL0C) return {E::M_FIX, E::FIX_M};
  if (src == Memory::kGlobal) {
    if (dst == Memory::kUb) return {E::MTE2_V, E::V_MTE2};
    return dst == Memory::kL1 ? QueueEvents{E::MTE2_MTE1, E::MTE1_MTE2} : QueueEvents{E::MTE2_M, E::M_MTE2};
  }
  if (src == Memory::kUb) {
    if (dst == Memory::kUb) return {E::MTE2_MTE3, E::MTE3_MTE2};
    return dst == Memory::kL1 ? QueueEvents{E::MTE3_MTE1, E::MTE1_MTE3} : QueueEvents{E::V_MTE3, E::MTE3_V};
  }
  if (dst == Memory::kUb) return {E::MTE1_V, E::V_MTE1};
  return dst == Memory::kFixpipe ? QueueEvents{E::MTE1_FIX, E::FIX_MTE1} : QueueEvents{E::MTE1_M, E::M_MTE1};
}

struct QueueState {
  AscendC::TPosition position;
  QueueEvents events;
  /// How many tensors may wait in it. With 0 they are used in place, and each buffer keeps its two event IDs.
  int32_t depth;
  /// Whether it shares buffers with a queue that runs the other way.
  bool loops = false;
  /// Whether the vector cores of a block share its TSCM buffers, and do not each have their own.
  bool shared_by_block = false;

  BufferRecord* buffers = nullptr;
  uint8_t buffer_count = 0;
  uint8_t next_buffer = 0;
  int32_t oldest = 0;  ///< In the ring, which has `depth` places.
  int32_t waiting = 0;
};

/// Makes `record` a free buffer of `queue`.
BELAY_API void PlaceBuffer(const QueueState& queue, BufferRecord& record, uint32_t offset, uint32_t bytes) noexcept;
BELAY_API void AttachBuffers(QueueState& queue, BufferRecord* records, uint32_t count) noexcept;

BELAY_API BufferRecord& AllocateBuffer(QueueState& queue) noexcept;
BELAY_API void Enqueue(QueueState& queue, BufferRecord** ring, BufferRecord& buffer, AscendC::HardEvent event) noexcept;
BELAY_API BufferRecord& Dequeue(QueueState& queue, BufferRecord** ring, AscendC::HardEvent event) noexcept;
BELAY_API void DequeueInPlace(BufferRecord& buffer) noexcept;
BELAY_API void ReleaseBuffer(QueueState& queue, BufferRecord& buffer) noexcept;
BELAY_API bool HasFreeBuffer(const QueueState& queue) noexcept;

/// Waits for the last release of each free buffer, so that no flag stays raised, and gives the IDs back.
BELAY_API void DrainReleases(BufferRecord* records, uint32_t count) noexcept;

}  // namespace belay::detail
