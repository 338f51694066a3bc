// The element types and positions that every part of the API uses.
#pragma once

#include <cstdint>

#include "belay/basic_api/constants.h"
#include "belay/basic_api/std/type_traits.h"
#include "belay/chip/architecture.h"
#include "belay/language/element_types.h"
#include "belay/numeric/data_type.h"

namespace AscendC {

using int4b_t = belay::detail::Int4;
using ::fp8_e8m0_t;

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

/// The memories behind the positions.
enum class Hardware : uint8_t { GM, UB, L1, L0A, L0B, L0C, BIAS, FIXBUF, MAX };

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
    case TPosition::SHM:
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
    case TPosition::GM:
    case TPosition::CO2:
    case TPosition::MAX:
      break;
  }
  return Memory::kGlobal;
}

template <typename T, typename = void>
struct ElementOf {
  using Type = T;
};
template <typename Trait>
struct ElementOf<Trait, std::void_t<typename Trait::LiteType>> {
  using Type = typename Trait::LiteType;
};

}  // namespace belay::detail

namespace AscendC {

/// The element type of a tensor of T, which is an element type or a TensorTrait.
template <typename T>
using PrimT = typename belay::detail::ElementOf<T>::Type;

/// Gives the memory behind a logical position, such as UB for VECIN.
constexpr Hardware GetPhyType(TPosition pos) {
  const belay::detail::Memory memory = belay::detail::MemoryOf(pos);
  // The on-chip memories are in the same order in both enumerations.
  return memory == belay::detail::Memory::kGlobal ? Hardware::GM : static_cast<Hardware>(Index(memory) + 1);
}

}  // namespace AscendC
