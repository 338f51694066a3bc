// Instructions whose result has another type than their sources.
#pragma once

#include "belay/isa/lanes.h"
#include "belay/isa/type_support.h"
#include "belay/isa/vector_binary.h"
#include "belay/isa/vector_registers.h"
#include "belay/numeric/rounding.h"

namespace belay::detail {

/// A Rounding, or none named, which rounds to nearest even. A pair of types takes only some of these.
enum class CastMode : uint8_t { kNone, kRint, kFloor, kCeil, kRound, kTrunc, kOdd, kHybrid };

constexpr Rounding RoundingOf(CastMode mode) {
  return mode == CastMode::kNone ? Rounding::kNearestEven : static_cast<Rounding>(static_cast<int>(mode) - 1);
}

/// Bit n stands for the n-th CastMode.
using CastModes = uint8_t;
inline constexpr CastModes kUnnamedMode = 0b000'0001, kNamedModes = 0b011'1110, kOddMode = 0b100'0000;
inline constexpr CastModes kRintMode = 0b10, kTruncMode = 0b10'0000, kHiFloatModes = 0b1001'0000;

struct Conversion {
  DataType src;
  TypeSet dst;
  CastModes modes;
};

inline constexpr Conversion kBasicConversions[] = {
    {DataType::kFloat, {DataType::kHalf}, kUnnamedMode | kNamedModes | kOddMode},
    {DataType::kHalf, {DataType::kFloat}, kUnnamedMode},
    {DataType::kBFloat16, {DataType::kFloat}, kUnnamedMode},
    {DataType::kFloat,
     {DataType::kBFloat16, DataType::kFloat, DataType::kInt16, DataType::kInt32, DataType::kInt64},
     kNamedModes},
    {DataType::kHalf, {DataType::kInt4, DataType::kInt8, DataType::kUint8}, kUnnamedMode | kNamedModes},
    {DataType::kHalf, {DataType::kInt16, DataType::kInt32}, kNamedModes},
    {DataType::kBFloat16, {DataType::kInt32}, kNamedModes},
    {DataType::kInt4, {DataType::kHalf}, kUnnamedMode},
    {DataType::kInt8, {DataType::kHalf}, kUnnamedMode},
    {DataType::kUint8, {DataType::kHalf}, kUnnamedMode},
    {DataType::kInt16, {DataType::kHalf}, kUnnamedMode | kNamedModes},
    {DataType::kInt16, {DataType::kFloat}, kUnnamedMode},
    {DataType::kInt32, {DataType::kFloat}, kUnnamedMode | kNamedModes},
    {DataType::kInt32, {DataType::kHalf}, kUnnamedMode | kNamedModes | kOddMode},
    {DataType::kInt32, {DataType::kInt16, DataType::kInt64}, kUnnamedMode},
    {DataType::kInt64, {DataType::kInt32}, kUnnamedMode},
    {DataType::kInt64, {DataType::kFloat}, kNamedModes},
};

/// dav-3510 has those too. For any other pair or mode its library issues no instruction, and dst keeps its bytes.
inline constexpr Conversion kExtendedConversions[] = {
    {DataType::kInt4, {DataType::kInt16, DataType::kBFloat16}, kUnnamedMode},
    {DataType::kInt8, {DataType::kInt16, DataType::kInt32}, kUnnamedMode},
    {DataType::kUint8, {DataType::kUint16, DataType::kUint32}, kUnnamedMode},
    {DataType::kFloat4E2M1, {DataType::kBFloat16}, kUnnamedMode},
    {DataType::kFloat4E1M2, {DataType::kBFloat16}, kUnnamedMode},
    {DataType::kHiFloat8, kHalfAndFloat, kUnnamedMode},
    {DataType::kFloat8E4M3, {DataType::kFloat}, kUnnamedMode},
    {DataType::kFloat8E5M2, {DataType::kFloat}, kUnnamedMode},
    {DataType::kInt16, {DataType::kInt4, DataType::kUint8, DataType::kInt32, DataType::kUint32}, kUnnamedMode},
    {DataType::kUint16, {DataType::kUint8, DataType::kUint32}, kUnnamedMode},
    {DataType::kInt32, {DataType::kUint8, DataType::kUint16}, kUnnamedMode},
    {DataType::kInt32, {DataType::kHalf}, kHiFloatModes},
    {DataType::kUint32, {DataType::kUint8, DataType::kInt16, DataType::kUint16}, kUnnamedMode},
    {DataType::kInt64, {DataType::kDouble}, kNamedModes},
    {DataType::kHalf, {DataType::kBFloat16}, kNamedModes},
    {DataType::kHalf, {DataType::kHiFloat8}, kHiFloatModes},
    {DataType::kBFloat16, kFp4Types | TypeSet{DataType::kHalf}, kNamedModes},
    {DataType::kFloat, {DataType::kHiFloat8}, kHiFloatModes},
    {DataType::kFloat, kFp8Types, kRintMode},
    {DataType::kDouble, {DataType::kBFloat16, DataType::kFloat}, kNamedModes},
    {DataType::kDouble, {DataType::kInt32, DataType::kInt64}, kTruncMode},
    {DataType::kComplex32, {DataType::kComplex64}, kUnnamedMode},
    {DataType::kComplex64, {DataType::kComplex32}, kUnnamedMode | kNamedModes | kOddMode},
    {DataType::kComplex64, {DataType::kComplex64}, kNamedModes},
};

/// The modes that one of the tables above gives a conversion, or 0 if it lacks the conversion.
template <size_t kCount>
constexpr CastModes CastModesIn(const Conversion (&table)[kCount], DataType dst, DataType src) {
  CastModes modes = 0;
  for (const Conversion& each : table) {
    if (each.src == src && each.dst.Contains(dst)) modes |= each.modes;
  }
  return modes;
}

/// 0 if the chip has no such conversion.
constexpr CastModes CastModesOf(DataType dst, DataType src, Arch arch) {
  switch (arch) {
    case Arch::kDav2201:
      return CastModesIn(kBasicConversions, dst, src);
    case Arch::kDav3510:
      return CastModesIn(kBasicConversions, dst, src) | CastModesIn(kExtendedConversions, dst, src);
  }
  __builtin_unreachable();
}

/// dst = src, rounded once. From a float type to itself it rounds to an integral value.
struct VectorConvert {
  static constexpr Unit kUnit = Unit::kVector;
  DataType dst_type, src_type;
  CastMode mode;
  Operand dst, src;
  Lanes lanes;
  Saturation saturation;
  /// int32_t to half multiplies by the half in its low bits, and ignores `mode`.
  uint64_t deq_scale = 0;
};

enum class NarrowingOp : uint8_t {
  kAddRelu,
  kSubRelu,
  kMul,
  kAddDequantRelu,  ///< Rectifies after the conversion, which scales.
  kExpSub,          ///< exp(lhs - rhs), computed in float.
  kMulScalar,       ///< lhs times `deq_scale`, which holds a float. Its ties go away from zero.
};

/// dst = op(lhs, rhs), computed in the sources' type and then converted with ties to even.
struct VectorBinaryConvert {
  static constexpr Unit kUnit = Unit::kVector;
  NarrowingOp op;
  DataType dst_type, src_type;
  Operand dst, lhs, rhs;
  Lanes lanes;
  Saturation saturation;
  uint64_t deq_scale = 0;
};

constexpr TypeSupport ResultTypesOf(NarrowingOp op, DataType src_type) {
  const auto from = [src_type](DataType type, TypeSet results) { return src_type == type ? results : TypeSet{}; };
  const TypeSet from_long = from(DataType::kInt64, {DataType::kInt32, DataType::kFloat});
  switch (op) {
    case NarrowingOp::kMul:
      return Extended(from(DataType::kHalf, kByteTypes), from_long);
    case NarrowingOp::kAddDequantRelu:
      return OnBothChips(from(DataType::kInt32, {DataType::kHalf}));
    case NarrowingOp::kExpSub:
      return OnNewerChip(from(DataType::kHalf, kHalfAndFloat) | from(DataType::kFloat, kHalfAndFloat));
    case NarrowingOp::kMulScalar:
      return OnNewerChip(from(DataType::kFloat, {DataType::kHalf}));
    case NarrowingOp::kAddRelu:
    case NarrowingOp::kSubRelu:
      return Extended(from(DataType::kHalf, {DataType::kInt8}) | from(DataType::kInt16, {DataType::kInt8}) |
                          from(DataType::kFloat, {DataType::kHalf}),
                      from_long);
  }
  __builtin_unreachable();
}

/// The fields of a 64-bit word that says how to turn int16_t into a byte.
struct DequantParameters {
  /// The hardware reads 10 bits of the scale's fraction, and 9 bits of the offset.
  static DequantParameters Unpack(uint64_t word) {
    return {Scalar{word & 0xFFFFE000}.As<float>(), static_cast<int16_t>(static_cast<int64_t>(word << 18) >> 55),
            ((word >> 46) & 1) != 0};
  }
  uint64_t Pack() const {
    return Scalar::Of(scale).bits | (static_cast<uint64_t>(offset & 0x1FF) << 37) | (uint64_t{is_signed} << 46);
  }

  float scale;
  int16_t offset;
  bool is_signed;
};

/// dst = src * scale + offset from int16_t to bytes, saturated. A block of src fills half a block of dst.
struct VectorDequantize {
  static constexpr Unit kUnit = Unit::kVector;
  static constexpr uint32_t kBlockLanes = kBlockBytes / sizeof(int16_t);
  Operand dst, src;
  Lanes lanes;
  bool to_upper_half;
  /// Whether `table` holds a word for each lane of a block. Otherwise `word` serves them all.
  bool per_lane;
  uint64_t word;
  Address table;
};

BELAY_API void Describe(const VectorConvert& insn, Footprint& footprint);
BELAY_API void Execute(const VectorConvert& insn);
BELAY_API void Describe(const VectorBinaryConvert& insn, Footprint& footprint);
BELAY_API void Execute(const VectorBinaryConvert& insn);
BELAY_API void Describe(const VectorDequantize& insn, Footprint& footprint);
BELAY_API void Execute(const VectorDequantize& insn);

}  // namespace belay::detail
