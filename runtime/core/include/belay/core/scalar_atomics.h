// The scalar unit's atomic operations on global memory.
#pragma once

#include <cstdint>

#include "belay/export.h"
#include "belay/numeric/data_type.h"

namespace belay::detail {

enum class ScalarAtomicOp : uint8_t {
  kAdd,
  kSub,
  kMax,
  kMin,
  kAnd,
  kOr,
  kXor,
  kExchange,
  kCompareExchange,  ///< Stores the value if the element equals `expected`.
  kIncrement,        ///< Counts up, and wraps to 0 after the value.
  kDecrement,        ///< Counts down, and wraps to the value after 0.
};

/// Takes and returns the bits of `type`. The result is the element's old value.
BELAY_API uint64_t ApplyAtomically(ScalarAtomicOp op, DataType type, void* element, uint64_t value,
                                   uint64_t expected = 0) noexcept;

}  // namespace belay::detail
