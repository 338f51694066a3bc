// What the machine and its observers see of a vector function: its accesses to UB, its barriers and its end.
#pragma once

#include "belay/isa/lanes.h"
#include "belay/isa/register_ops.h"
#include "runtime/isa/work.h"

namespace belay::detail {

/// Announces a load or a store, which the vector function performs only if `*is_admitted` has been set.
struct RegisterAccess {
  static constexpr Unit kUnit = Unit::kVector;
  uint8_t kind;  ///< BELAY_VECTOR_STORES or one of its kin.
  Operand at;
  Lanes bytes;  ///< A lane for each byte that matters.
  uint32_t alignment;
  /// A load fetches this much from `at` whatever the kernel needs, so more than `bytes` must lie in UB.
  uint32_t fetched = 0;
  /// The hardware keeps the accesses of one register in order. Null if that is unknown.
  const void* data_register = nullptr;
  /// The operations that the function has done so far, loads and stores aside.
  uint64_t computed = 0;
  /// The store leaves its last partial block in an unaligned register, for a later call to write.
  bool is_left_open = false;
  bool* is_admitted = nullptr;
};

struct LocalBarrier {
  static constexpr Unit kUnit = Unit::kVector;
  uint8_t earlier, later;  ///< Sets of BELAY_VECTOR_STORES and its kin.
};

/// Writes the partial block that an unaligned store has left open.
struct UnalignedStoreEnd {
  static constexpr Unit kUnit = Unit::kVector;
  const std::byte* end;
  const std::byte* named_end;  ///< Where the call says that it is.
};

struct VectorFunctionEnd {
  static constexpr Unit kUnit = Unit::kVector;
  RegisterWork work;
};

void Describe(const RegisterAccess& insn, Footprint& footprint);
void Describe(const LocalBarrier& insn, Footprint& footprint);
void Describe(const UnalignedStoreEnd& insn, Footprint& footprint);
void Describe(const VectorFunctionEnd& insn, Footprint& footprint);

inline void Execute(const RegisterAccess& insn) {
  if (insn.is_admitted != nullptr) *insn.is_admitted = true;
}
// These order and count what has already been done in program order.
inline void Execute(const LocalBarrier& /*insn*/) {}
inline void Execute(const UnalignedStoreEnd& /*insn*/) {}
inline void Execute(const VectorFunctionEnd& /*insn*/) {}

}  // namespace belay::detail
