#include "tests/support/numbers.h"

#include <cmath>
#include <cstring>

namespace belay::test {
namespace {

using detail::BFloat16;
using detail::Half;

template <typename... Types, typename Visit>
void VisitAmong(DataType type, Visit visit) {
  ((type == detail::kDataTypeOf<Types> ? visit(Types{}) : void()), ...);
}

template <typename Visit>
void VisitWholeBytes(DataType type, Visit visit) {
  VisitAmong<int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t, int64_t, Half, BFloat16, float>(type, visit);
}

}  // namespace

Exact GetElement(const Bytes& bytes, DataType type, size_t index) {
  if (type == DataType::kInt4) return ((bytes.at(index / 2) >> (index % 2 * 4) & 0xF) ^ 8) - 8;
  Exact value = 0;
  VisitWholeBytes(type, [&]<typename T>(T element) {
    std::memcpy(&element, &bytes.at(index * sizeof(T)), sizeof(T));
    // Volatile, because clang 19 for aarch64 crashes if it joins the two steps from bfloat16 to long double.
    const volatile std::conditional_t<std::is_integral_v<T>, T, float> wide = element;
    value = wide;
  });
  return value;
}

void SetElement(Bytes& bytes, DataType type, size_t index, Exact value) {
  if (type == DataType::kInt4) {
    const int shift = index % 2 * 4;
    bytes.at(index / 2) = (bytes.at(index / 2) & ~(0xF << shift)) | (static_cast<int>(value) & 0xF) << shift;
    return;
  }
  // On aarch64, clang 19 rounds a NaN with a full payload to bfloat16 as if it were a number.
  if (std::isnan(value)) value = std::copysign(std::numeric_limits<Exact>::quiet_NaN(), value);
  VisitWholeBytes(type, [&]<typename T>(T element) {
    element = static_cast<T>(static_cast<std::conditional_t<std::is_integral_v<T>, int64_t, double>>(value));
    std::memcpy(&bytes.at(index * sizeof(T)), &element, sizeof(T));
  });
}

Bytes Encode(DataType type, const std::vector<Exact>& values) {
  Bytes bytes((values.size() * BitsOf(type) + 7) / 8);
  for (size_t i = 0; i < values.size(); ++i) SetElement(bytes, type, i, values[i]);
  return bytes;
}

Exact RoundedAs(DataType type, Exact value) { return GetElement(Encode(type, {value}), type, 0); }

bool AreIdentical(Exact a, Exact b) {
  return std::isnan(a) ? std::isnan(b) : a == b && std::signbit(a) == std::signbit(b);
}

}  // namespace belay::test
