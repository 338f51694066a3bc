// Instructions whose result has another type than their sources.
#pragma once

#include "belay/isa/lanes.h"
#include "belay/isa/type_support.h"
#include "belay/isa/vector_binary.h"
#include "belay/isa/vector_registers.h"
#include "belay/numeric/rounding.h"

namespace belay::detail {

/// A Rounding, or none named, which rounds to nearest even. A pair of types takes only some of these.
enum class CastMode : uint8_t { kNone, kRint, kFloor, kCeil, kRound, kTrunc, kOdd };

constexpr Rounding RoundingOf(CastMode mode) {
  return mode == CastMode::kNone ? Rounding::kNearestEven : static_cast<Rounding>(static_cast<int>(mode) - 1);
}

/// Bit n stands for the n-th CastMode.
using CastModes = uint8_t;
inline constexpr CastModes kUnnamedMode = 0b000'0001, kNamedModes = 0b011'1110, kOddMode = 0b100'0000;

struct Conversion {
  DataType src;
  TypeSet dst;
  CastModes modes;
};

inline constexpr Conversion kDav2201Conversions[] = {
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

/// 0 if dav-2201 has no such conversion.
constexpr CastModes CastModesOf(DataType dst, DataType src) {
  for (const Conversion& conversion : kDav2201Conversions) {
    if (conversion.src == src && conversion.dst.Contains(dst)) return conversion.modes;
  }
  return 0;
}

/// dst = src, rounded once. float to float rounds to an integral value.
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
  if (op == NarrowingOp::kMul)
    return {src_type == DataType::kHalf ? TypeSet{DataType::kInt8, DataType::kUint8} : TypeSet{}};
  if (op == NarrowingOp::kAddDequantRelu) return {src_type == DataType::kInt32 ? TypeSet{DataType::kHalf} : TypeSet{}};
  if (src_type == DataType::kHalf || src_type == DataType::kInt16) return {{DataType::kInt8}};
  return {src_type == DataType::kFloat ? TypeSet{DataType::kHalf} : TypeSet{}};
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
