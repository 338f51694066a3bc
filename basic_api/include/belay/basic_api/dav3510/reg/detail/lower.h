// What turns the arguments of a register call into those of the runtime.
#pragma once

#include "belay/basic_api/dav3510/reg/detail/pairs.h"
#include "belay/basic_api/dav3510/reg/registers.h"
#include "belay/isa/device_assert.h"
#include "belay/isa/target.h"

namespace belay::detail::reg {

using AscendC::Reg::MaskMergeMode;

inline constexpr TypeSet kFloats = kHalfAndFloat;
inline constexpr TypeSet kAllFloats = kFloats | TypeSet{DataType::kBFloat16};
inline constexpr TypeSet kBytes = {DataType::kInt8, DataType::kUint8};
inline constexpr TypeSet kWords = {DataType::kInt32, DataType::kUint32};
inline constexpr TypeSet kLongs = {DataType::kInt64, DataType::kUint64};
inline constexpr TypeSet kShortsAndWords = TypeSet{DataType::kInt16, DataType::kUint16} | kWords;
inline constexpr TypeSet kWideIntegers = kShortsAndWords | kLongs;
inline constexpr TypeSet kIntegers = kBytes | kWideIntegers;
inline constexpr TypeSet kSignedNumbers =
    kFloats | TypeSet{DataType::kInt8, DataType::kInt16, DataType::kInt32, DataType::kInt64};
inline constexpr TypeSet kReals = kIntegers | kAllFloats;
inline constexpr TypeSet kComplex = {DataType::kComplex32, DataType::kComplex64};
inline constexpr TypeSet kBitPatterns = kReals | TypeSet{DataType::kBool, DataType::kFloat8E4M3, DataType::kFloat8E5M2,
                                                         DataType::kFloat8E8M0, DataType::kHiFloat8};

template <typename Register>
using Element = typename Register::ActualT;

template <typename Register>
inline constexpr DataType kTypeOf = kDataTypeOf<Element<Register>>;

template <typename Register>
inline constexpr bool kIsPair = Register::REG_NUM == 2;

/// Whether the register's type is one of `types`, and is T if the call names one.
template <typename T, typename Register>
constexpr bool Holds(TypeSet types) {
  return types.Contains(kTypeOf<Register>) &&
         (std::is_same_v<T, AscendC::Reg::DefaultType> || std::is_same_v<T, Element<Register>>);
}

#define BELAY_REG_REQUIRE(Name, T, Register, types) \
  static_assert(belay::detail::reg::Holds<T, Register>(types), #Name " does not take this register type on dav-3510")

/// The width of a lane of the mask that goes with T.
template <typename T>
constexpr uint32_t MaskWidthOf(const AscendC::Reg::RegTrait& trait) {
  return sizeof(T) / trait.REG_NUM;
}

constexpr uint8_t FlagsOf(MaskMergeMode mode) { return mode == MaskMergeMode::MERGING ? BELAY_REG_MERGES : 0; }

template <typename Mode>
constexpr uint8_t FlagsOf(const Mode* mode) {
  using Algo = decltype(mode->algo);
  bool keeps_subnormals =
      mode->algo == Algo::PRECISION_1ULP_FTZ_FALSE || (BELAY_VECTORS_KEEP_SUBNORMALS && mode->algo == Algo::INTRINSIC);
  if constexpr (std::is_same_v<Algo, AscendC::DivAlgo>)
    keeps_subnormals |= mode->algo == Algo::PRECISION_0ULP_FTZ_FALSE;
  if constexpr (std::is_same_v<Algo, AscendC::SqrtAlgo>)
    keeps_subnormals |=
        mode->precisionMode || mode->algo == Algo::FAST_INVERSE || mode->algo == Algo::PRECISION_0ULP_FTZ_FALSE;
  return FlagsOf(mode->mrgMode) | (keeps_subnormals ? BELAY_REG_SUBNORMALS : 0);
}

/// Few operations can keep the inactive lanes of their destination.
constexpr bool TakesMode(int op, uint8_t flags) {
  return (flags & BELAY_REG_MERGES) == 0 || op == BELAY_REG_ADD || op == BELAY_REG_MAX || op == BELAY_REG_MIN;
}

#define BELAY_REG_REQUIRE_ZEROING(Name, mode)                                      \
  BELAY_DEVICE_ASSERT((belay::detail::reg::FlagsOf(mode) & BELAY_REG_MERGES) == 0, \
                      #Name " takes only MaskMergeMode::ZEROING; follow it with Move or Select")

template <typename T, typename Option = int>
constexpr belay_reg_form FormOf(int op, uint8_t flags = 0, Option option = {}) {
  return {static_cast<uint8_t>(op), static_cast<uint8_t>(kDataTypeOf<T>), flags, static_cast<uint8_t>(option)};
}

/// An operation on registers like `Register`.
template <typename Register, typename Option = int>
__attribute__((always_inline)) inline void Compute(int op, uint8_t flags, void* dst, const void* a, const void* b,
                                                   const belay_mask* mask, Option option = {}) {
  const belay_reg_form form = FormOf<Element<Register>>(op, flags, option);
  if constexpr (kIsPair<Register>) {
    ComputeOnPairs(form, dst, a, b, mask);
  } else {
    belay_reg_compute(form, dst, a, b, mask);
  }
}

template <typename Register, typename Value>
__attribute__((always_inline)) inline void ComputeWithScalar(int op, uint8_t flags, void* dst, const void* a,
                                                             Value value, const belay_mask* mask) {
  const auto scalar = static_cast<Element<Register>>(value);
  Compute<Register>(op, flags | BELAY_REG_SCALAR, dst, a, &scalar, mask);
}

}  // namespace belay::detail::reg
