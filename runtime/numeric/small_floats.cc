#include "runtime/numeric/small_floats.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

namespace belay::detail {
namespace {

constexpr float kInfinity = std::numeric_limits<float>::infinity();
constexpr float kNan = std::numeric_limits<float>::quiet_NaN();

/// A sign, an exponent and a fraction, with subnormals. Codes past the greatest finite one are infinity and NaN.
struct PlainFormat {
  FloatFormat numbers;
  uint8_t sign_bit, greatest_code;
  uint8_t infinity_code;  ///< 0 if it has none; so too the next.
  uint8_t nan_code;
};

constexpr PlainFormat PlainFormatOf(DataType type) {
  if (type == DataType::kFloat8E4M3) return {{3, -6, 448}, 0x80, 0x7E, 0, 0x7F};
  if (type == DataType::kFloat8E5M2) return {{2, -14, 57344}, 0x80, 0x7B, 0x7C, 0x7F};
  return {type == DataType::kFloat4E2M1 ? FloatFormat{1, 0, 6} : FloatFormat{2, 0, 1.75}, 0x8, 0x7, 0, 0};
}

float DecodePlain(uint32_t code, const PlainFormat& format) {
  const uint32_t magnitude = code & (format.sign_bit - 1U);
  const int fraction_bits = format.numbers.fraction_bits;
  const int binade = std::max(static_cast<int>(magnitude >> fraction_bits) - 1, 0);
  float value = std::ldexp(static_cast<float>(magnitude - (binade << fraction_bits)),
                           format.numbers.min_exponent + binade - fraction_bits);
  if (magnitude > format.greatest_code) value = magnitude == format.infinity_code ? kInfinity : kNan;
  return (code & format.sign_bit) != 0 ? -value : value;
}

uint8_t EncodePlain(double value, const PlainFormat& format, Rounding rounding, Overflow overflow) {
  if (std::isnan(value)) return overflow == Overflow::kClamp ? 0 : format.nan_code;
  const uint8_t sign = std::signbit(value) ? format.sign_bit : 0;
  const double magnitude = std::fabs(RoundToFormat(value, format.numbers, rounding));
  if (std::isinf(magnitude)) {
    if (overflow != Overflow::kPass || format.nan_code == 0) return sign | format.greatest_code;
    return sign | (format.infinity_code != 0 ? format.infinity_code : format.nan_code);
  }
  const auto [fraction_bits, min_exponent, max] = format.numbers;
  const int exponent = magnitude == 0 ? min_exponent : std::max(std::ilogb(magnitude), min_exponent);
  const auto units = static_cast<int>(std::ldexp(magnitude, fraction_bits - exponent));
  return sign | static_cast<uint8_t>(((exponent - min_exponent) << fraction_bits) + units);
}

constexpr uint8_t kScaleNan = 0xFF;
constexpr int kScaleBias = 127;

uint8_t EncodeScale(double value) {
  if (std::isnan(value)) return kScaleNan;
  if (value == 0) return 0;
  return static_cast<uint8_t>(std::clamp(std::ilogb(value), -kScaleBias, kScaleBias) + kScaleBias);
}

// hifloat8_t: after the sign, a prefix code says how many bits the exponent takes. The exponent is a sign and a
// magnitude whose leading one is hidden. The fraction has the bits that remain.
constexpr uint8_t kHiFloatNan = 0x80, kHiFloatInfinity = 0x6F, kHiFloatGreatest = 0x6E;
constexpr int kHiFloatMaxExponent = 15;
/// The codes 1 to 7 are the powers of two after this one.
constexpr int kHiFloatLostExponent = -23;

struct HiFloatLayout {
  uint8_t prefix;  ///< In place.
  int fraction_bits;
};
/// By the width of the exponent.
constexpr HiFloatLayout kHiFloatLayouts[] = {{0x08, 3}, {0x10, 3}, {0x20, 3}, {0x40, 2}, {0x60, 1}};

int ExponentWidth(int exponent) { return std::bit_width(static_cast<uint32_t>(std::abs(exponent))); }

int HiFloatFractionBits(int exponent) {
  return exponent < -kHiFloatMaxExponent ? 0 : kHiFloatLayouts[ExponentWidth(exponent)].fraction_bits;
}

float DecodeHiFloat(uint32_t code) {
  if (code == kHiFloatNan) return kNan;
  if (code > kHiFloatNan) return -DecodeHiFloat(code - kHiFloatNan);
  if (code == kHiFloatInfinity) return kInfinity;
  if (code < kHiFloatLayouts[0].prefix)
    return code == 0 ? 0 : std::ldexp(1.0F, static_cast<int>(code) + kHiFloatLostExponent);
  int width = std::size(kHiFloatLayouts) - 1;
  while (code < kHiFloatLayouts[width].prefix) --width;
  const auto [prefix, fraction_bits] = kHiFloatLayouts[width];
  const int field = static_cast<int>(code - prefix) >> fraction_bits;
  const int lead = 1 << width >> 1;
  const int exponent = (field & lead) != 0 ? -field : field | lead;
  const uint32_t one = 1U << fraction_bits;
  return std::ldexp(static_cast<float>(one + code % one), exponent - fraction_bits);
}

/// `magnitude` is a positive value of the format.
uint8_t HiFloatCode(double magnitude) {
  const int exponent = std::ilogb(magnitude);
  if (exponent < -kHiFloatMaxExponent) return static_cast<uint8_t>(exponent - kHiFloatLostExponent);
  const int width = ExponentWidth(exponent);
  const auto [prefix, fraction_bits] = kHiFloatLayouts[width];
  const int field = exponent < 0 ? -exponent : exponent - (1 << width >> 1);
  const int fraction = static_cast<int>(std::ldexp(magnitude, fraction_bits - exponent)) - (1 << fraction_bits);
  return static_cast<uint8_t>(prefix | field << fraction_bits | fraction);
}

uint8_t EncodeHiFloat(double value, Rounding rounding, Overflow overflow, HybridThreshold threshold) {
  if (std::isnan(value)) return overflow == Overflow::kPass ? kHiFloatNan : 0;
  const int exponent = value == 0 ? kHiFloatLostExponent - 1 : std::ilogb(value);
  if (exponent < kHiFloatLostExponent) return 0;
  double magnitude = kInfinity;
  if (exponent <= kHiFloatMaxExponent) {
    const int last_place = std::max(exponent - HiFloatFractionBits(exponent), kHiFloatLostExponent + 1);
    const double units = std::ldexp(value, -last_place);
    double rounded = std::fabs(RoundToIntegral(units, rounding));
    if (rounding == Rounding::kHybrid && std::abs(exponent) > 3) {
      const double dropped = std::modf(std::fabs(units), &rounded);
      if (std::ldexp(dropped, threshold.bits) >= threshold.value) ++rounded;
    }
    magnitude = std::ldexp(rounded, last_place);
  }
  if (magnitude == 0) return 0;
  const uint8_t sign = value < 0 ? 0x80 : 0;
  if (magnitude <= 1 << kHiFloatMaxExponent) return sign | HiFloatCode(magnitude);
  return sign | (overflow == Overflow::kPass ? kHiFloatInfinity : kHiFloatGreatest);
}

float Decode(uint32_t code, DataType type) {
  if (type == DataType::kHiFloat8) return DecodeHiFloat(code);
  if (type != DataType::kFloat8E8M0) return DecodePlain(code, PlainFormatOf(type));
  return code == kScaleNan ? kNan : std::ldexp(1.0F, static_cast<int>(code) - kScaleBias);
}

}  // namespace

uint8_t EncodeSmallFloat(double value, DataType type, Rounding rounding, Overflow overflow, HybridThreshold threshold) {
  if (type == DataType::kHiFloat8) return EncodeHiFloat(value, rounding, overflow, threshold);
  return type == DataType::kFloat8E8M0 ? EncodeScale(value)
                                       : EncodePlain(value, PlainFormatOf(type), rounding, overflow);
}

const float* ValuesOf(DataType small_float) noexcept {
  constexpr int kFirst = static_cast<int>(DataType::kFloat8E4M3), kLast = static_cast<int>(DataType::kFloat4E1M2);
  static const auto tables = [] {
    std::array<std::array<float, 256>, kLast - kFirst + 1> values{};
    for (int type = kFirst; type <= kLast; ++type) {
      for (uint32_t code = 0; code < 256; ++code)
        values[type - kFirst][code] = Decode(code, static_cast<DataType>(type));
    }
    return values;
  }();
  return tables[static_cast<int>(small_float) - kFirst].data();
}

}  // namespace belay::detail
