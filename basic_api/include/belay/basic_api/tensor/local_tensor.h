#pragma once

#include <cstdint>

#include "belay/basic_api/types.h"
#include "belay/machine/issue.h"
#include "belay/machine/on_chip_array.h"
#include "belay/machine/report.h"

namespace AscendC {

using TBufHandle = uint8_t*;

/// Production kernels set these fields directly, so their names and units are part of the API.
struct TBuffAddr {
  uint32_t dataLen = 0;     ///< In bytes.
  uint32_t bufferAddr = 0;  ///< The hardware offset.
  TBufHandle bufferHandle = nullptr;
  uint8_t logicPos = static_cast<uint8_t>(TPosition::MAX);
  /// The offset at which the buffer that this address came from ends, or 0 if it was made by hand.
  uint32_t belay_buffer_end = 0;
};

/// A view of on-chip memory.
template <typename T>
class LocalTensor {
 public:
  using PrimType = PrimT<T>;

  LocalTensor() = default;
  /// `addr` is in bytes, and `tileSize` in elements.
  LocalTensor(TPosition pos, uint32_t addr, uint32_t tileSize)
      : address_{static_cast<uint32_t>(belay::detail::BytesOf<PrimType>(tileSize)), addr, nullptr,
                 static_cast<uint8_t>(pos)} {}

  /// The rest of the tensor, from element `offset` on.
  LocalTensor operator[](uint32_t offset) const {
    const auto bytes = static_cast<uint32_t>(belay::detail::BytesOf<PrimType>(offset));
    LocalTensor rest = *this;
    rest.address_.bufferAddr += bytes;
    rest.address_.dataLen -= bytes;
    return rest;
  }

  uint32_t GetSize() const { return uint64_t{address_.dataLen} * 8 / belay::detail::kBitsOf<PrimType>; }

  TBuffAddr address_;
};

}  // namespace AscendC

namespace belay::detail {

inline Address AddressOf(const AscendC::TBuffAddr& buffer) {
  const Memory memory = MemoryOf(static_cast<AscendC::TPosition>(buffer.logicPos));
  // A null address in global memory: an instruction that runs on this core refuses it.
  if (memory == Memory::kGlobal) return {};
  return {OnChipAddress(memory, buffer.bufferAddr).host, buffer.belay_buffer_end, memory, true};
}

template <typename T>
Address AddressOf(const AscendC::LocalTensor<T>& tensor) {
  return AddressOf(tensor.address_);
}

}  // namespace belay::detail
