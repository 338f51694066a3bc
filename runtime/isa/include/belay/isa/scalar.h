// The scalar unit's access to memory.
#pragma once

#include "belay/isa/instruction.h"

namespace belay::detail {

/// Announces a scalar load or store, which the kernel's own code then performs.
struct ScalarAccess {
  enum class Kind : uint8_t {
    kLoad,
    kStore,
    kReference,  ///< The kernel takes a reference, and may do either.
    kAtomic,     ///< Reads and writes global memory in one step, past the cache.
  };

  static constexpr Unit kUnit = Unit::kAny;
  Kind kind;
  Address at;
  uint32_t bytes;
  bool bypasses_cache = false;
};

/// Writes back and drops the line of the scalar data cache that holds `at`, or every line.
struct CacheFlush {
  static constexpr Unit kUnit = Unit::kAny;
  const void* at;
  bool whole_cache;
  /// Drops the cache that multi-dimensional copies read through, instead. `at` is then null.
  bool of_grid_copies = false;
};

BELAY_API void Describe(const ScalarAccess& insn, Footprint& footprint);
BELAY_API void Describe(const CacheFlush& insn, Footprint& footprint);
BELAY_API void Execute(const ScalarAccess& insn);
BELAY_API void Execute(const CacheFlush& insn);

}  // namespace belay::detail
