#include "runtime/operators/elements.h"

#include <cmath>
#include <cstring>

#include "belay/numeric/conversion.h"
#include "belay/tiling/op/type_utils.h"
#include "runtime/base/error.h"

namespace belay::operators {
namespace {

using detail::DataType;

/// kOther for integers.
DataType FloatTypeOf(ge::DataType type) {
  // clang-format off
  switch (type) {
    case ge::DT_FLOAT16: case ge::DT_COMPLEX32: return DataType::kHalf;
    case ge::DT_FLOAT: case ge::DT_COMPLEX64: return DataType::kFloat;
    case ge::DT_DOUBLE: case ge::DT_COMPLEX128: return DataType::kDouble;
    case ge::DT_BF16: return DataType::kBFloat16;
    case ge::DT_HIFLOAT8: return DataType::kHiFloat8;
    case ge::DT_FLOAT8_E4M3FN: return DataType::kFloat8E4M3;
    case ge::DT_FLOAT8_E5M2: return DataType::kFloat8E5M2;
    case ge::DT_FLOAT8_E8M0: return DataType::kFloat8E8M0;
    case ge::DT_FLOAT4_E2M1: return DataType::kFloat4E2M1;
    case ge::DT_FLOAT4_E1M2: return DataType::kFloat4E1M2;
    default: return DataType::kOther;
  }
  // clang-format on
}

}  // namespace

Elements::Elements(ge::DataType type) : type_(type) {
  const detail::ElementType* element = detail::FindElementType(type);
  if (element == nullptr) throw Error("no kernel can have the type {}", detail::EnumeratorOf(type));
  const std::string_view name = element->name;
  is_complex_ = name.starts_with("complex");
  is_float_ = FloatTypeOf(type) != DataType::kOther;
  is_signed_ = name.starts_with("int");
  bits_ = element->bits / numbers_per_element();
}

long double Elements::lowest() const { return is_signed_ ? -std::ldexp(1.0L, bits_ - 1) : 0; }
long double Elements::highest() const { return type_ == ge::DT_BOOL ? 1 : lowest() + (std::ldexp(1.0L, bits_) - 1); }

uint64_t Elements::BitsAt(const void* data, size_t index) const {
  const uint8_t* const first = static_cast<const uint8_t*>(data) + index * bits_ / 8;
  if (bits_ < 8) return (*first >> (index * bits_ % 8)) & ((1U << bits_) - 1);
  uint64_t bits = 0;
  std::memcpy(&bits, first, bits_ / 8);
  return bits;
}

void Elements::SetBits(void* data, size_t index, uint64_t bits) const {
  uint8_t* const first = static_cast<uint8_t*>(data) + index * bits_ / 8;
  if (bits_ >= 8) {
    std::memcpy(first, &bits, bits_ / 8);
    return;
  }
  const size_t shift = index * bits_ % 8;
  const unsigned mask = ((1U << bits_) - 1) << shift;
  *first = (*first & ~mask) | ((bits << shift) & mask);
}

long double Elements::At(const void* data, size_t index) const {
  const uint64_t bits = BitsAt(data, index);
  if (is_float_) return detail::ValueOf(bits, FloatTypeOf(type_));
  if (!is_signed_) return bits;
  return static_cast<int64_t>(bits << (64 - bits_)) >> (64 - bits_);
}

void Elements::Set(void* data, size_t index, long double value) const {
  if (is_float_) {
    const auto rounding = type_ == ge::DT_HIFLOAT8 ? detail::Rounding::kNearestAway : detail::Rounding::kNearestEven;
    return SetBits(data, index,
                   detail::BitsFor(static_cast<double>(value), FloatTypeOf(type_), rounding, detail::Overflow::kPass));
  }
  value = std::floor(value);
  if (!(value >= lowest() && value <= highest()))
    throw Error("{} cannot hold {}", detail::FindElementType(type_)->name, static_cast<double>(value));
  SetBits(data, index, is_signed_ ? static_cast<uint64_t>(static_cast<int64_t>(value)) : static_cast<uint64_t>(value));
}

}  // namespace belay::operators
