// Turns the three ways in which a vector call names its lanes into Lanes. Each also leaves the mask register as the
// device would, because a later call with `isSetMask = false` reads it.
#pragma once

#include "belay/basic_api/tensor/local_tensor.h"
#include "belay/isa/lanes.h"

namespace belay::detail {

/// The lanes of a repeat whose operands have these element types.
template <typename... Ts>
constexpr uint32_t LanesOfTypes() {
  uint32_t widest = 0;
  ((widest = kBitsOf<AscendC::PrimT<Ts>> > widest ? kBitsOf<AscendC::PrimT<Ts>> : widest), ...);
  return LanesPerRepeat(widest);
}

/// The first `count` elements. Afterwards the mask is full and in normal mode.
template <bool kSetsMask = true>
Lanes LowerCount(int64_t count, uint32_t per_repeat) {
  CoreState& core = CurrentCore();
  if constexpr (!kSetsMask) return core.vector.ActiveLanes(1, per_repeat);
  if (core.place.kind == CoreKind::kVector) CheckRange("count", count, 0, INT32_MAX);
  core.vector.mask = ~LaneMask{0};
  core.vector.counter_mode = false;
  return Lanes::Counted(static_cast<uint32_t>(count), per_repeat);
}

/// The first `mask` lanes of each repeat; in counter mode, the first `mask` elements.
template <bool kSetsMask>
Lanes LowerMask(uint64_t mask, uint32_t repeats, uint32_t per_repeat) {
  VectorRegisters& registers = CurrentCore().vector;
  if constexpr (kSetsMask) {
    if (mask > per_repeat && !registers.counter_mode && RunsHere(Unit::kVector)) {
      Remark(Severity::kWarning, FindingKind::kBadParameter, "mask is %lu, and a repeat has only %u of these elements",
             mask, per_repeat);
    }
    registers.mask = registers.counter_mode ? LaneMask{mask} : FirstLanes(mask);
  }
  return registers.ActiveLanes(repeats, per_repeat);
}

/// The lanes whose bits are set; in counter mode, the first `mask[0]` elements. A repeat of up to 64 lanes reads only
/// `mask[0]`.
template <bool kSetsMask>
Lanes LowerMask(const uint64_t* mask, uint32_t repeats, uint32_t per_repeat) {
  VectorRegisters& registers = CurrentCore().vector;
  if constexpr (kSetsMask) registers.mask = JoinMask(per_repeat > 64 && !registers.counter_mode ? mask[1] : 0, mask[0]);
  return registers.ActiveLanes(repeats, per_repeat);
}

/// A `mask` parameter in either form.
struct MaskArgument {
  MaskArgument(uint64_t lane_count) : count(lane_count) {}
  template <typename Word, typename = std::enable_if_t<std::is_same_v<const Word, const uint64_t>>>
  MaskArgument(Word* words) : bits(words) {}

  uint64_t count = 0;
  const uint64_t* bits = nullptr;
};

/// Admits a number or an array for a mask. One template then has the exact type of both of the vendor's overloads,
/// which matters to kernels that take a call's address.
template <typename Mask>
using IfMask = std::enable_if_t<std::is_convertible_v<Mask, MaskArgument>, bool>;

template <bool kSetsMask>
Lanes LowerMask(MaskArgument mask, uint32_t repeats, uint32_t per_repeat) {
  return mask.bits != nullptr ? LowerMask<kSetsMask>(mask.bits, repeats, per_repeat)
                              : LowerMask<kSetsMask>(mask.count, repeats, per_repeat);
}

/// A tensor whose elements follow one another.
template <typename T>
Operand DenseOperand(const AscendC::LocalTensor<T>& tensor, const Lanes& lanes) {
  return Operand::Dense(AddressOf(tensor), kBitsOf<AscendC::PrimT<T>>, lanes.per_repeat);
}

template <typename T>
Operand DenseOperand(const AscendC::LocalTensor<T>& tensor) {
  return Operand::Dense(AddressOf(tensor), kBitsOf<AscendC::PrimT<T>>, LanesOfTypes<T>());
}

}  // namespace belay::detail
