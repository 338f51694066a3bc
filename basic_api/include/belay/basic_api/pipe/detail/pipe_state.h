// What a TPipe or a TBufPool has handed out: memory, buffer records and event IDs.
#pragma once

#include "belay/basic_api/pipe/detail/queue_state.h"

namespace belay::detail {

/// A range of one memory, handed out from its start.
struct Region {
  uint32_t start = 0;
  uint32_t next = 0;
  uint32_t end = 0;
};

/// An event that the library has set, and not yet waited for.
struct RaisedFlag {
  AscendC::HardEvent event = AscendC::HardEvent::MAX;
  AscendC::TEventID id = AscendC::INVALID_TEVENTID;
};

/// The part of each memory that all the Matmul objects of a core share, and the work under way in it.
struct MatmulBuffers {
  static constexpr size_t kFlagCount = 10;

  Region parts[kOnChipMemoryCount];
  const void* last_user = nullptr;
  RaisedFlag flags[kFlagCount];
  bool is_busy = false;
  bool follows_unit_flags = false;  ///< No event tells when the fixpipe has left L0C.
  /// Which half is next, or last in use, where a buffer has two.
  uint8_t l0_turn = 0, l0_half[2] = {}, l0c_turn = 0;
};

struct PipeState {
  static constexpr uint32_t kMaxBuffers = 64;

  Region regions[kOnChipMemoryCount];
  uint8_t ids_in_use[Index(AscendC::HardEvent::MAX) + 1] = {};  ///< A bit for each ID.
  BufferRecord buffers[kMaxBuffers];
  uint32_t buffer_count = 0;
  bool open = false;
  MatmulBuffers matmul;
  /// The global memory that WriteSpmBuffer spills to.
  std::byte* spill = nullptr;
  uint32_t spill_bytes = 0;
};

/// Where buffers come from: a pipe, or a pool within one.
struct BufferSource {
  const char* name;
  Region& region;
  BufferRecord* records;
  uint32_t& records_used;
  uint32_t record_limit;
};

BELAY_API PipeState& CurrentPipe() noexcept;
BELAY_API void OpenPipe(PipeState& pipe) noexcept;
BELAY_API void ResetPipe(PipeState& pipe) noexcept;
BELAY_API void ClosePipe(PipeState& pipe) noexcept;
BELAY_API BufferSource SourceOf(PipeState& pipe, AscendC::TPosition position) noexcept;

/// Lengths round up to whole blocks. Each fails if the source has too little left.
BELAY_API Region TakeRegion(const BufferSource& source, AscendC::TPosition position, uint64_t bytes) noexcept;
BELAY_API BufferRecord* TakeRecords(const BufferSource& source, uint32_t count) noexcept;
BELAY_API void TakeQueueBuffers(const BufferSource& source, QueueState& queue, uint32_t count, uint32_t bytes) noexcept;
BELAY_API BufferRecord& TakeBuffer(const BufferSource& source, AscendC::TPosition position, uint32_t bytes) noexcept;
/// A region that starts afresh over `shared`.
BELAY_API Region ShareRegion(const Region& shared, uint32_t bytes) noexcept;

/// The lowest ID that is not in use.
BELAY_API AscendC::TEventID FreeEventId(const PipeState& pipe, AscendC::HardEvent event) noexcept;
BELAY_API AscendC::TEventID TakeEventId(PipeState& pipe, AscendC::HardEvent event) noexcept;
BELAY_API void ReturnEventId(PipeState& pipe, AscendC::HardEvent event, AscendC::TEventID id) noexcept;

/// Waits for the flag if it is raised, and gives back its ID.
BELAY_API void LowerFlag(PipeState& pipe, RaisedFlag& flag) noexcept;
/// Lowers Matmul's flags, and orders whatever next writes its buffers after what it has issued.
BELAY_API void SettleMatmul(PipeState& pipe) noexcept;

/// All of a memory beyond the buffers of the core's TPipe and the kernel's arrays. It reserves nothing.
BELAY_API AscendC::TBuffAddr UnusedMemory(AscendC::TPosition position) noexcept;

/// Lets pipes and pools reach the private state of what they initialise.
struct PipeAccess {
  template <typename T>
  static auto& StateOf(T& object) {
    return object.state_;
  }
};

}  // namespace belay::detail
