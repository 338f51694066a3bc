#pragma once

#include <cstdint>

#include "belay/basic_api/types.h"
#include "belay/machine/issue.h"

namespace AscendC {

/// A view of global memory.
template <typename T>
class GlobalTensor {
 public:
  using PrimType = PrimT<T>;

  /// `bufferSize` is in elements. It is advisory: accesses are bounded by the allocation.
  void SetGlobalBuffer(PrimType* buffer, uint64_t bufferSize = 0) {
    address_ = buffer;
    bufferSize_ = bufferSize;
  }

  /// The rest of the tensor, from element `offset` on.
  GlobalTensor operator[](uint64_t offset) const {
    GlobalTensor rest = *this;
    rest.address_ =
        reinterpret_cast<PrimType*>(reinterpret_cast<uintptr_t>(address_) + belay::detail::BytesOf<PrimType>(offset));
    return rest;
  }

  PrimType* address_ = nullptr;
  uint64_t bufferSize_ = 0;
};

}  // namespace AscendC

namespace belay::detail {

template <typename T>
Address AddressOf(const AscendC::GlobalTensor<T>& tensor) {
  return {AddressOfPointer(Memory::kGlobal, tensor.address_).host, 0, Memory::kGlobal, true};
}

}  // namespace belay::detail
