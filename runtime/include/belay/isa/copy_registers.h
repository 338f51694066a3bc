// The special registers that copies read.
#pragma once

#include <cstdint>

#include "belay/isa/type_support.h"
#include "belay/numeric/data_type.h"

namespace belay::detail {

enum class AtomicOperation : uint8_t { kNone, kAdd, kMax, kMin };

/// How a store to global memory combines with what is there. The bytes are taken as `type`, whatever the tensor holds.
struct AtomicMode {
  AtomicOperation operation = AtomicOperation::kNone;
  DataType type = DataType::kFloat;
  bool saturates = false;  ///< As Saturation::floats.
};

inline constexpr TypeSupport kAtomicTypes = {
    {DataType::kInt8, DataType::kInt16, DataType::kInt32, DataType::kHalf, DataType::kBFloat16, DataType::kFloat}};

/// What a padded copy puts beside its data.
struct PadValue {
  uint32_t bits = 0;
  bool is_specified = false;  ///< Otherwise the kernel must not rely on `bits`.
};

struct CopyRegisters {
  AtomicMode atomic;
  PadValue pad;
};

}  // namespace belay::detail
