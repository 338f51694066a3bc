// The atomic mode: until it is disabled, every copy and Fixpipe to global memory combines with what is there.
#pragma once

#include "belay/core/core_state.h"
#include "belay/isa/target.h"

namespace AscendC {

template <typename T>
void SetAtomicType() {
  using namespace belay::detail;
  static_assert(Takes<T>(kAtomicTypes), "atomic stores do not take this element type on " BELAY_ARCH_NAME);
  CurrentCore().copy.atomic.type = kDataTypeOf<T>;
}

template <typename T>
void SetAtomicAdd() {
  SetAtomicType<T>();
  belay::detail::CurrentCore().copy.atomic.operation = belay::detail::AtomicOperation::kAdd;
}

template <typename T>
void SetAtomicMax() {
  SetAtomicType<T>();
  belay::detail::CurrentCore().copy.atomic.operation = belay::detail::AtomicOperation::kMax;
}

template <typename T>
void SetAtomicMin() {
  SetAtomicType<T>();
  belay::detail::CurrentCore().copy.atomic.operation = belay::detail::AtomicOperation::kMin;
}

inline void DisableDmaAtomic() { belay::detail::CurrentCore().copy.atomic = {}; }
inline void SetAtomicNone() { DisableDmaAtomic(); }

}  // namespace AscendC
