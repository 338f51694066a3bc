// Where an on-chip tensor is, and the record of the buffer that it came from.
#pragma once

#include <cstdint>

#include "belay/basic_api/sync/hard_event.h"
#include "belay/basic_api/types.h"
#include "belay/core/core_state.h"

namespace AscendC {

/// Points to a belay::detail::BufferRecord.
using TBufHandle = uint8_t*;
using TTagType = int32_t;

enum class TBufState : uint8_t { FREE = 0, OCCUPIED, ENQUE, DEQUE };

/// Production kernels set these fields directly, so their names and units are part of the API.
struct TBuffAddr {
  uint32_t dataLen = 0;     ///< In bytes.
  uint32_t bufferAddr = 0;  ///< The hardware offset.
  TBufHandle bufferHandle = nullptr;
  uint8_t logicPos = static_cast<uint8_t>(TPosition::MAX);
  /// The offset at which the buffer that this address came from ends, or 0 if it was made by hand.
  uint32_t belay_buffer_end = 0;
};

}  // namespace AscendC

namespace belay::detail {

/// An event with the ID that was taken for it.
struct HeldEvent {
  AscendC::HardEvent kind = AscendC::HardEvent::MAX;
  AscendC::TEventID id = AscendC::INVALID_TEVENTID;

  bool held() const { return id != AscendC::INVALID_TEVENTID; }
};

/// One buffer of a queue, or that of a TBuf.
struct BufferRecord {
  uint32_t offset = 0;
  uint32_t bytes = 0;
  AscendC::TTagType tag = -1;
  AscendC::TBufState state = AscendC::TBufState::FREE;
  bool of_queue = false;
  HeldEvent filled;    ///< Set by EnQue, for DeQue to wait on.
  HeldEvent released;  ///< Set by FreeTensor, for AllocTensor to wait on.

  AscendC::TBufHandle handle() { return reinterpret_cast<AscendC::TBufHandle>(this); }
  AscendC::TBuffAddr AddressAt(AscendC::TPosition position) {
    return {bytes, offset, handle(), static_cast<uint8_t>(position), offset + bytes};
  }
};

[[noreturn]] BELAY_API void FailWithoutBuffer() noexcept;

inline BufferRecord& RecordOf(AscendC::TBufHandle handle) {
  if (handle == nullptr) FailWithoutBuffer();
  return *reinterpret_cast<BufferRecord*>(handle);
}

inline Address AddressOf(const AscendC::TBuffAddr& buffer) {
  const Memory memory = MemoryOf(static_cast<AscendC::TPosition>(buffer.logicPos));
  // A null address in global memory: an instruction that runs on this core refuses it.
  if (memory == Memory::kGlobal) return {};
  return {OnChipAddress(memory, buffer.bufferAddr).host, buffer.belay_buffer_end, memory, true};
}

}  // namespace belay::detail
