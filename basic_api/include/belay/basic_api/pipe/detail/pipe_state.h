// What a TPipe or a TBufPool has handed out: memory, buffer records and event IDs.
#pragma once

#include <new>
#include <type_traits>

#include "belay/basic_api/pipe/detail/queue_state.h"
#include "belay/core/report.h"

namespace belay::detail {

/// A range of one memory, handed out from its start.
struct Region {
  uint32_t start = 0;
  uint32_t next = 0;
  uint32_t end = 0;
};

struct PipeState;

/// Room for the state that a higher layer keeps for as long as a pipe's buffers last. See ExtensionOf.
struct PipeExtension {
  /// Is called before the pipe is reset or destroyed. It is null until the room is in use.
  void (*settle)(PipeState& pipe) = nullptr;
  alignas(void*) std::byte state[128];
};

struct PipeState {
  static constexpr uint32_t kMaxBuffers = 64;

  Region regions[kOnChipMemoryCount];
  uint8_t ids_in_use[Index(AscendC::HardEvent::MAX) + 1] = {};  ///< A bit for each ID.
  uint32_t spare_ids_in_use[Index(AscendC::HardEvent::MAX) + 1] = {};
  BufferRecord buffers[kMaxBuffers];
  uint32_t buffer_count = 0;
  bool open = false;
  /// Where the kernel's own part of UB ends, which the options of its compile decide.
  uint32_t end_of_own_ub = UINT32_MAX;
  PipeExtension extension;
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

/// The pipe's one extension, which is made on first use and dropped when the pipe is reset. `State::Settle(pipe)` must
/// finish whatever is under way in the pipe's buffers, and give back its event IDs.
template <typename State>
State& ExtensionOf(PipeState& pipe) {
  PipeExtension& room = pipe.extension;
  static_assert(sizeof(State) <= sizeof(room.state) && alignof(State) <= alignof(void*));
  static_assert(std::is_trivially_copyable_v<State>, "a TPipe is copied as bytes, and never destroys its extension");
  if (room.settle == nullptr) {
    room.settle = &State::Settle;
    return *new (room.state) State();
  }
  if (room.settle != &State::Settle) Fail(FindingKind::kUnsupported, "two libraries cannot keep state in one TPipe");
  return *std::launder(reinterpret_cast<State*>(room.state));
}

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
