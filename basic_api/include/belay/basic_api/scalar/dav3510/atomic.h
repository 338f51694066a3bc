// Atomic operations on one element of global memory. Each bypasses the data cache, and returns the old value.
#pragma once

#include "belay/core/scalar_atomics.h"
#include "belay/isa/instruction.h"
#include "belay/isa/target.h"

#define BELAY_SCALAR_ATOMIC(Name, op, types)                                                                       \
  template <typename T>                                                                                            \
  T Name(T* address, T value) {                                                                                    \
    using namespace belay::detail;                                                                                 \
    static_assert((types).Contains(kDataTypeOf<T>), #Name " does not take this element type on " BELAY_ARCH_NAME); \
    return Atomically(ScalarAtomicOp::op, address, value);                                                         \
  }

namespace belay::detail {

inline constexpr TypeSet kExchangedTypes = {DataType::kUint32, DataType::kUint64};
inline constexpr TypeSet kScalarAtomicTypes =
    kExchangedTypes | TypeSet{DataType::kInt32, DataType::kInt64, DataType::kFloat};

template <typename T>
T Atomically(ScalarAtomicOp op, T* address, T value, T expected = {}) {
  return Scalar{ApplyAtomically(op, kDataTypeOf<T>, address, Scalar::Of(value).bits, Scalar::Of(expected).bits)}
      .As<T>();
}

}  // namespace belay::detail

namespace AscendC {

/// Adds `value` to the element. T is float, or an integer of 32 or 64 bits.
BELAY_SCALAR_ATOMIC(AtomicAdd, kAdd, kScalarAtomicTypes)
/// Keeps the larger of the element and `value`. T is float, or an integer of 32 or 64 bits.
BELAY_SCALAR_ATOMIC(AtomicMax, kMax, kScalarAtomicTypes)
/// Keeps the smaller of the element and `value`. T is float, or an integer of 32 or 64 bits.
BELAY_SCALAR_ATOMIC(AtomicMin, kMin, kScalarAtomicTypes)
/// Replaces the element with `value`. T is uint32_t or uint64_t.
BELAY_SCALAR_ATOMIC(AtomicExch, kExchange, kExchangedTypes)

/// Stores `value2` if the element is `value1`.
template <typename T>
T AtomicCas(T* address, T value1, T value2) {
  using namespace belay::detail;
  static_assert(kExchangedTypes.Contains(kDataTypeOf<T>),
                "AtomicCas does not take this element type on " BELAY_ARCH_NAME);
  return Atomically(ScalarAtomicOp::kCompareExchange, address, value2, value1);
}

}  // namespace AscendC

#undef BELAY_SCALAR_ATOMIC
