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
  uint8_t filler = 0;      ///< As in Address.
};

inline constexpr TypeSupport kAtomicTypes =
    OnBothChips(kArithmeticTypes | TypeSet{DataType::kInt8, DataType::kBFloat16});

/// What a padded copy puts beside its data.
struct PadValue {
  uint32_t bits = 0;
  bool is_specified = false;  ///< Otherwise the kernel must not rely on `bits`.
};

/// Two loops around each padded copy on a path. Pitches are in bytes, from start to start.
struct CopyLoops {
  struct Loop {
    uint32_t count = 1;
    uint64_t src_pitch = 0, dst_pitch = 0;
  };

  Loop inner, outer;
};

struct CopyRegisters {
  AtomicMode atomic;
  PadValue pad;
  CopyLoops load_loops, store_loops;  ///< From and to global memory.
};

}  // namespace belay::detail
