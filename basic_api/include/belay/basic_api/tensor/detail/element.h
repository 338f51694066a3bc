// The scalar unit's access to one element of a tensor. `byte` is the address of the byte that holds element `index`.
#pragma once

#include "belay/core/issue.h"
#include "belay/numeric/data_type.h"

namespace belay::detail {

/// Whether tensors check the usual access to an element inline. With --sanitizer, each load that such a check makes
/// would call the runtime.
template <typename T>
inline constexpr bool kChecksInline =
#ifdef BELAY_SANITIZER
    false;
#else
    kBitsOf<T> >= 8;
#endif

/// How many elements from `start` on are allocated, as far as scalar accesses need no other check.
template <typename T>
uint32_t CountUncheckedElements(const T* start) {
  if constexpr (kChecksInline<T>) {
    if (current_core == nullptr) return 0;
    const uint64_t count = current_core->unobserved_allocations.BytesFrom(start) / sizeof(T);
    return count < UINT32_MAX ? static_cast<uint32_t>(count) : UINT32_MAX;
  }
  return 0;
}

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
