// Element types, as C++ types and as data.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <type_traits>

namespace belay::detail {

using Half = _Float16;
using BFloat16 = __bf16;

enum class DataType : uint8_t {
  kInt4,
  kInt8,
  kUint8,
  kInt16,
  kUint16,
  kInt32,
  kUint32,
  kInt64,
  kUint64,
  kHalf,
  kBFloat16,
  kFloat,
  kDouble,
  kBool,
  kFloat8E4M3,
  kFloat8E5M2,
  kFloat8E8M0,
  kHiFloat8,
  kFloat4E2M1,
  kFloat4E1M2,
  kInt4Pair,  ///< Two of kInt4, counted as one element.
  kComplex32,
  kComplex64,
  kOther,  ///< Any other C++ type. Only copies take it.
};

struct DataTypeInfo {
  const char* name;
  uint8_t bits;
};

inline constexpr DataTypeInfo kDataTypes[] = {
    {"int4b_t", 4},     {"int8_t", 8},     {"uint8_t", 8},    {"int16_t", 16},     {"uint16_t", 16},
    {"int32_t", 32},    {"uint32_t", 32},  {"int64_t", 64},   {"uint64_t", 64},    {"half", 16},
    {"bfloat16_t", 16}, {"float", 32},     {"double", 64},    {"bool", 8},         {"fp8_e4m3fn_t", 8},
    {"fp8_e5m2_t", 8},  {"fp8_e8m0_t", 8}, {"hifloat8_t", 8}, {"fp4x2_e2m1_t", 4}, {"fp4x2_e1m2_t", 4},
    {"int4x2_t", 8},    {"complex32", 32}, {"complex64", 64}, {"this type", 8},
};

constexpr const char* NameOf(DataType type) { return kDataTypes[static_cast<int>(type)].name; }
constexpr uint32_t BitsOf(DataType type) { return kDataTypes[static_cast<int>(type)].bits; }

class TypeSet {
 public:
  constexpr TypeSet(std::initializer_list<DataType> types) {
    for (const DataType type : types) members_ |= uint64_t{1} << static_cast<int>(type);
  }
  constexpr bool Contains(DataType type) const { return ((members_ >> static_cast<int>(type)) & 1) != 0; }
  constexpr TypeSet operator|(TypeSet other) const {
    other.members_ |= members_;
    return other;
  }

 private:
  uint64_t members_ = 0;
};

/// Whether an enumerator is among those that follow it. A list survives a change of their order, as a range does not.
template <typename Enum, typename... Others, typename = std::enable_if_t<std::is_enum_v<Enum>>>
constexpr bool IsAmong(Enum value, Others... others) {
  return ((value == others) || ...);
}

/// half, bfloat16_t, float or double.
constexpr bool IsFloat(DataType type) {
  constexpr TypeSet kMembers = {DataType::kHalf, DataType::kBFloat16, DataType::kFloat, DataType::kDouble};
  return kMembers.Contains(type);
}
/// A float of 8 or 4 bits.
constexpr bool IsSmallFloat(DataType type) {
  constexpr TypeSet kMembers = {DataType::kFloat8E4M3, DataType::kFloat8E5M2, DataType::kFloat8E8M0,
                                DataType::kHiFloat8,   DataType::kFloat4E2M1, DataType::kFloat4E1M2};
  return kMembers.Contains(type);
}
constexpr bool IsComplex(DataType type) { return type == DataType::kComplex32 || type == DataType::kComplex64; }
constexpr bool IsInteger(DataType type) {
  constexpr TypeSet kMembers = {DataType::kInt4,   DataType::kInt8,   DataType::kUint8,
                                DataType::kInt16,  DataType::kUint16, DataType::kInt32,
                                DataType::kUint32, DataType::kInt64,  DataType::kUint64};
  return kMembers.Contains(type);
}
constexpr bool IsUnsigned(DataType type) {
  constexpr TypeSet kMembers = {DataType::kUint8, DataType::kUint16, DataType::kUint32, DataType::kUint64};
  return kMembers.Contains(type);
}

/// A signed 4-bit integer. Tensors pack two to a byte, low nibble first; as a scalar it takes a byte.
struct Int4 {
  static constexpr DataType kBelayDataType = DataType::kInt4;

  constexpr Int4() = default;
  constexpr Int4(int value) : storage(static_cast<uint8_t>(value & 0xF)) {}
  constexpr operator int() const { return (storage ^ 8) - 8; }

  uint8_t storage = 0;
};

/// Element types that are classes say which they are.
template <typename T, typename = void>
inline constexpr DataType kDeclaredDataType = DataType::kOther;
template <typename T>
inline constexpr DataType kDeclaredDataType<T, std::void_t<decltype(T::kBelayDataType)>> = T::kBelayDataType;

template <typename T>
constexpr DataType DeduceDataType() {
  if constexpr (std::is_same_v<T, Half>)
    return DataType::kHalf;
  else if constexpr (std::is_same_v<T, BFloat16>)
    return DataType::kBFloat16;
  else if constexpr (std::is_same_v<T, float>)
    return DataType::kFloat;
  else if constexpr (std::is_same_v<T, double>)
    return DataType::kDouble;
  else if constexpr (std::is_same_v<T, bool>)
    return DataType::kBool;

  else if constexpr (std::is_integral_v<T>) {
    if (sizeof(T) > 8) return DataType::kOther;
    // The integer types follow kInt8 by size, signed before unsigned.
    return static_cast<DataType>(static_cast<int>(DataType::kInt8) + 2 * __builtin_ctz(sizeof(T)) +
                                 std::is_unsigned_v<T>);
  } else
    return kDeclaredDataType<T>;
}

template <typename T>
inline constexpr DataType kDataTypeOf = DeduceDataType<std::remove_cv_t<T>>();

/// The bits that one element takes in a tensor.
template <typename T>
inline constexpr uint32_t kBitsOf = BitsOf(kDataTypeOf<T>) == 4 ? 4 : 8 * sizeof(T);

/// The bytes that `count` elements take in a tensor, rounded down.
template <typename T>
constexpr uint64_t BytesOf(uint64_t count) {
  return kBitsOf<T> < 8 ? count / (8 / kBitsOf<T>) : count * sizeof(T);
}

}  // namespace belay::detail
