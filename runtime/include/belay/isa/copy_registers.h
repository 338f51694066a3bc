// The special registers that copies read.
#pragma once

#include <cstdint>

#include "belay/numeric/data_type.h"

namespace belay::detail {

enum class AtomicOperation : uint8_t { kNone, kAdd, kMax, kMin };

/// How a store to global memory combines with what is there.
struct AtomicMode {
  AtomicOperation operation = AtomicOperation::kNone;
  DataType type = DataType::kFloat;
};

struct CopyRegisters {
  AtomicMode atomic;
};

}  // namespace belay::detail
