// Which element types an instruction takes on each chip.
#pragma once

#include "belay/chip/architecture.h"
#include "belay/numeric/data_type.h"

namespace belay::detail {

using TypeSupport = PerChip<TypeSet>;

// Three short forms of a table for two chips. A third chip needs an argument of its own in each, so that every table is
// decided again.
constexpr TypeSupport OnBothChips(TypeSet types) { return {types, types}; }
/// Both chips take `types`, and dav-3510 also takes `added`.
constexpr TypeSupport Extended(TypeSet types, TypeSet added) { return {types, types | added}; }
/// dav-3510 takes `types`, and dav-2201 lacks the instruction.
constexpr TypeSupport OnNewerChip(TypeSet types) { return {TypeSet{}, types}; }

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
