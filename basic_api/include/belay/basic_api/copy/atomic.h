// The atomic mode: until it is disabled, every copy and Fixpipe to global memory combines with what is there.
#pragma once

#include "belay/core/core_state.h"
#include "belay/isa/target.h"

namespace AscendC {

enum class AtomicDtype { ATOMIC_NONE, ATOMIC_F32, ATOMIC_F16, ATOMIC_S16, ATOMIC_S32, ATOMIC_S8, ATOMIC_BF16 };
enum class AtomicOp { ATOMIC_SUM };

/// Says what the intrinsic st_atomic does. That is apart from the mode below.
template <AtomicDtype type, AtomicOp op>
void SetStoreAtomicConfig() {
  belay::detail::CurrentCore().written.store_atomic_config = static_cast<uint64_t>(type) | static_cast<uint64_t>(op)
                                                                                               << 3;
}

/// Reads back what SetStoreAtomicConfig has set, as the values of AtomicDtype and AtomicOp.
inline void GetStoreAtomicConfig(uint16_t& atomicType, uint16_t& atomicOp) {
  const uint64_t bits = belay::detail::CurrentCore().written.store_atomic_config;
  atomicType = bits & 7;
  atomicOp = bits >> 3 & 3;
}

/// Sets the element type of atomic stores, and keeps their operation. A type that they lack does not compile for
/// dav-3510. For dav-2201 it compiles, as it does with the vendor's library, and the first atomic store stops the
/// launch.
template <typename T>
void SetAtomicType() {
  using namespace belay::detail;
  static_assert(!BELAY_USES_DAV3510_HEADERS || Takes<T>(kAtomicTypes),
                "atomic stores do not take this element type on " BELAY_ARCH_NAME);
  CurrentCore().copy.atomic.type = kDataTypeOf<T>;
}

/// Makes later stores to global memory add to what is there. The checker reports an error if the kernel ends in this
/// mode, or if nothing orders the store after the one that clears its target.
template <typename T>
void SetAtomicAdd() {
  SetAtomicType<T>();
  belay::detail::CurrentCore().copy.atomic.operation = belay::detail::AtomicOperation::kAdd;
}

/// Makes later stores to global memory keep the larger of the two values. Disable the mode before the kernel ends.
template <typename T>
void SetAtomicMax() {
  SetAtomicType<T>();
  belay::detail::CurrentCore().copy.atomic.operation = belay::detail::AtomicOperation::kMax;
}

/// Makes later stores to global memory keep the smaller of the two values. Disable the mode before the kernel ends.
template <typename T>
void SetAtomicMin() {
  SetAtomicType<T>();
  belay::detail::CurrentCore().copy.atomic.operation = belay::detail::AtomicOperation::kMin;
}

/// Makes later stores to global memory overwrite again.
inline void DisableDmaAtomic() { belay::detail::CurrentCore().copy.atomic = {}; }
/// Is the older name of DisableDmaAtomic.
inline void SetAtomicNone() { DisableDmaAtomic(); }

}  // namespace AscendC
