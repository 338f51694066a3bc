// The element types, positions and constants that every part of the API uses.
#pragma once

#include <cstdint>

#include "belay/isa/architecture.h"
#include "belay/language/builtins.h"
#include "belay/numeric/data_type.h"

namespace AscendC {

using int4b_t = belay::detail::Int4;

enum class TPosition : uint8_t {
  GM,
  A1,
  A2,
  B1,
  B2,
  C1,
  C2,
  CO1,
  CO2,
  VECIN,
  VECOUT,
  VECCALC,
  LCM = VECCALC,
  SPM,
  SHM = SPM,
  TSCM,
  C2PIPE2GM,
  C2PIPE2LOCAL,
  MAX,
};
using QuePosition = TPosition;

/// The element type of a tensor.
template <typename T>
using PrimT = T;

inline constexpr uint16_t ONE_BLK_SIZE = belay::detail::kBlockBytes;
inline constexpr uint16_t ONE_REPEAT_BYTE_SIZE = belay::detail::kRepeatBytes;
inline constexpr int32_t DEFAULT_BLK_NUM = belay::detail::kBlocksPerRepeat;
inline constexpr uint8_t DEFAULT_BLK_STRIDE = 1;
inline constexpr uint8_t DEFAULT_REPEAT_STRIDE = belay::detail::kBlocksPerRepeat;

}  // namespace AscendC

namespace belay::detail {

constexpr Memory MemoryOf(AscendC::TPosition position) {
  using AscendC::TPosition;
  switch (position) {
    case TPosition::VECIN:
    case TPosition::VECOUT:
    case TPosition::VECCALC:
      return Memory::kUb;
    case TPosition::A1:
    case TPosition::B1:
    case TPosition::C1:
    case TPosition::TSCM:
      return Memory::kL1;
    case TPosition::A2:
      return Memory::kL0A;
    case TPosition::B2:
      return Memory::kL0B;
    case TPosition::CO1:
      return Memory::kL0C;
    case TPosition::C2:
      return Memory::kBias;
    case TPosition::C2PIPE2GM:
    case TPosition::C2PIPE2LOCAL:
      return Memory::kFixpipe;
    default:
      return Memory::kGlobal;
  }
}

}  // namespace belay::detail
