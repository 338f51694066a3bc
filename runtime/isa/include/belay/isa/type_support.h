// Which element types an instruction takes on each chip.
#pragma once

#include "belay/chip/architecture.h"
#include "belay/numeric/data_type.h"

namespace belay::detail {

struct TypeSupport {
  TypeSet dav2201;
  TypeSet dav3510 = {};

  constexpr TypeSet On(Arch arch) const { return arch == Arch::kDav2201 ? dav2201 : dav3510; }
};

constexpr TypeSupport OnEveryChip(TypeSet types) { return {types, types}; }
/// `added` are the types that only dav-3510 takes.
constexpr TypeSupport Extended(TypeSet types, TypeSet added) { return {types, types | added}; }

inline constexpr TypeSet kHalfAndFloat = {DataType::kHalf, DataType::kFloat};
inline constexpr TypeSet kFloatTypes = kHalfAndFloat | TypeSet{DataType::kBFloat16};
inline constexpr TypeSet kArithmeticTypes = kHalfAndFloat | TypeSet{DataType::kInt16, DataType::kInt32};
inline constexpr TypeSet kByteTypes = {DataType::kInt8, DataType::kUint8};
inline constexpr TypeSet kWordTypes = {DataType::kInt16, DataType::kUint16, DataType::kInt32, DataType::kUint32};
inline constexpr TypeSet kLongTypes = {DataType::kInt64, DataType::kUint64};
inline constexpr TypeSet kIntegerTypes = kByteTypes | kWordTypes | kLongTypes;
inline constexpr TypeSet kComplexTypes = {DataType::kComplex32, DataType::kComplex64};
inline constexpr TypeSet kFp8Types = {DataType::kFloat8E4M3, DataType::kFloat8E5M2};
inline constexpr TypeSet kFp4Types = {DataType::kFloat4E2M1, DataType::kFloat4E1M2};
inline constexpr TypeSet kSmallFloatTypes = kFp8Types | kFp4Types | TypeSet{DataType::kFloat8E8M0, DataType::kHiFloat8};

}  // namespace belay::detail
