#pragma once

#include "belay/basic_api/tensor/global_tensor.h"
#include "belay/basic_api/tensor/local_tensor.h"

namespace belay::detail {

BELAY_API void CopyWholeBlocks(Address dst, Address src, uint64_t count, uint32_t element_bits) noexcept;

}  // namespace belay::detail

namespace AscendC {

/// Copies `count` elements. The length is rounded down to whole 32-byte blocks; use DataCopyPad for an exact length.
template <typename T>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, uint32_t count) {
  using namespace belay::detail;
  CopyWholeBlocks(AddressOf(dst), AddressOf(src), count, kBitsOf<PrimT<T>>);
}

template <typename T>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
  using namespace belay::detail;
  CopyWholeBlocks(AddressOf(dst), AddressOf(src), count, kBitsOf<PrimT<T>>);
}

}  // namespace AscendC
