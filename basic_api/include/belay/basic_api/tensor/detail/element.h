// The scalar unit's access to one element of a tensor. `byte` is the address of the byte that holds element `index`.
#pragma once

#include "belay/core/issue.h"
#include "belay/numeric/data_type.h"

namespace belay::detail {

template <typename T>
T LoadElement(Address byte, uint64_t index) {
  if constexpr (kBitsOf<T> == 4) {
    return T(ScalarElement<uint8_t>(ScalarAccess::Kind::kLoad, byte) >> (index % 2 * 4));
  } else {
    return ScalarElement<T>(ScalarAccess::Kind::kLoad, byte);
  }
}

template <typename T>
void StoreElement(Address byte, uint64_t index, const T& value) {
  if constexpr (kBitsOf<T> == 4) {
    const uint32_t shift = index % 2 * 4;
    uint8_t& pair = ScalarElement<uint8_t>(ScalarAccess::Kind::kStore, byte);
    pair = (pair & ~(0xF << shift)) | (value.storage << shift);
  } else {
    ScalarElement<T>(ScalarAccess::Kind::kStore, byte) = value;
  }
}

/// A store to global memory that bypasses the cache. A core that reads the value sees all that came before it.
template <typename T>
void Publish(T* at, T value) {
  T& element = ScalarElement<T>(ScalarAccess::Kind::kStore, AddressOfPointer(Memory::kGlobal, at), true);
  __atomic_store_n(&element, value, __ATOMIC_RELEASE);
}

/// A loop may wait on it.
template <typename T>
T ReadPublished(T* at) {
  return __atomic_load_n(&ScalarElement<T>(ScalarAccess::Kind::kLoad, AddressOfPointer(Memory::kGlobal, at), true),
                         __ATOMIC_ACQUIRE);
}

BELAY_API int32_t DumpToFile(const char* path, Address start, uint32_t bytes) noexcept;

/// Both passes of a mixed kernel may run its scalar accesses to UB, and on the cube core they do nothing.
inline bool IsUbOnCubeCore(Address at) {
  return at.memory == Memory::kUb && CurrentCore().place.kind == CoreKind::kCube;
}

}  // namespace belay::detail
