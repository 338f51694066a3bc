#include "belay/isa/vector_convert.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "belay/numeric/conversion.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/execute/vector_convert.cc"
#include <hwy/foreach_target.h>

#include "runtime/execute/elements-inl.h"
#include "runtime/execute/rounding-inl.h"

HWY_BEFORE_NAMESPACE();
namespace belay::detail::HWY_NAMESPACE {

// Most conversions widen to float, which is exact, and then narrow from it, so each type needs only two loops.

template <typename Src>
void Widen(float* wide, const std::byte* src, size_t count) {
  const TagFor<float> d;
  const hn::RebindToSigned<decltype(d)> di;
  if constexpr (std::is_same_v<Src, Int4>) {
    for (size_t i = 0; i < count / 2; ++i) {
      const auto pair = static_cast<int>(src[i]);
      wide[2 * i] = static_cast<float>(Int4(pair));
      wide[2 * i + 1] = static_cast<float>(Int4(pair >> 4));
    }
  } else {
    for (size_t i = 0; i < count; i += hn::Lanes(d)) {
      if constexpr (std::is_same_v<Src, int32_t>) {
        hn::StoreU(hn::ConvertTo(d, LoadElements<Src>(di, src, i)), d, wide + i);
      } else if constexpr (std::is_integral_v<Src>) {
        const auto narrow = LoadElements<Src>(hn::Rebind<Src, decltype(d)>(), src, i);
        hn::StoreU(hn::ConvertTo(d, hn::PromoteTo(di, narrow)), d, wide + i);
      } else {
        hn::StoreU(LoadElements<Src>(d, src, i), d, wide + i);
      }
    }
  }
}

template <typename Dst>
void Narrow(std::byte* dst, const float* wide, size_t count, Rounding rounding) {
  const TagFor<float> d;
  for (size_t i = 0; i < count; i += hn::Lanes(d)) {
    const auto x = hn::LoadU(d, wide + i);
    if constexpr (std::is_same_v<Dst, float>) {
      // Adding zero turns -0 into +0, as documented for this conversion alone.
      StoreElements<float>(d, RoundLanes(hn::Add(x, hn::Zero(d)), rounding), dst, i);
    } else if constexpr (IsFloat(kDataTypeOf<Dst>)) {
      StoreElements<Dst>(d, rounding == Rounding::kNearestEven ? x : RoundLanesToFormat<Dst>(x, rounding), dst, i);
    } else if constexpr (std::is_same_v<Dst, int32_t>) {
      StoreElements<Dst>(hn::Rebind<Dst, decltype(d)>(), RoundLanesToInteger<Dst>(x, rounding), dst, i);
    } else {
      const hn::Rebind<Dst, decltype(d)> narrow;
      StoreElements<Dst>(narrow, hn::DemoteTo(narrow, RoundLanesToInteger<Dst>(x, rounding)), dst, i);
    }
  }
}

constexpr size_t kChunkLanes = 512;

template <>
void Narrow<Int4>(std::byte* dst, const float* wide, size_t count, Rounding rounding) {
  int8_t bytes[kChunkLanes];
  for (size_t done = 0; done < count; done += kChunkLanes) {
    const size_t chunk = std::min(count - done, kChunkLanes);
    Narrow<int8_t>(reinterpret_cast<std::byte*>(bytes), wide + done, chunk, rounding);
    const auto nibble = [&](size_t i) { return std::clamp<int>(bytes[i], -8, 7) & 0xF; };
    for (size_t i = 0; i < chunk; i += 2) dst[(done + i) / 2] = static_cast<std::byte>(nibble(i) | nibble(i + 1) << 4);
  }
}

void WidenAny(DataType type, float* wide, const std::byte* src, size_t count) {
  if (IsSmallFloat(type)) {
    const float* values = ValuesOf(type);
    const auto* codes = reinterpret_cast<const uint8_t*>(src);
    const bool is_packed = BitsOf(type) == 4;
    for (size_t i = 0; i < count; ++i) wide[i] = values[is_packed ? codes[i / 2] >> (i % 2 * 4) & 0xF : codes[i]];
    return;
  }
  VisitType<Half, BFloat16, int32_t, int8_t, uint8_t, int16_t, Int4>(
      type, [&]<typename T>(T) { Widen<T>(wide, src, count); });
}

void NarrowAny(DataType type, std::byte* dst, const float* wide, size_t count, Rounding rounding) {
  VisitType<Half, BFloat16, int32_t, int8_t, uint8_t, int16_t, float, Int4>(
      type, [&]<typename T>(T) { Narrow<T>(dst, wide, count, rounding); });
}

void ConvertThroughFloat(std::byte* dst, const Sources& sources, size_t count, const void* context) {
  const auto& insn = *static_cast<const VectorConvert*>(context);
  const Rounding rounding = RoundingOf(insn.mode);
  if (insn.src_type == DataType::kFloat) {
    return NarrowAny(insn.dst_type, dst, reinterpret_cast<const float*>(sources[0]), count, rounding);
  }
  if (insn.dst_type == DataType::kFloat)
    return WidenAny(insn.src_type, reinterpret_cast<float*>(dst), sources[0], count);

  const bool scales = insn.src_type == DataType::kInt32 && insn.dst_type == DataType::kHalf;
  float wide[kChunkLanes];
  for (size_t done = 0; done < count; done += kChunkLanes) {
    const size_t chunk = std::min(count - done, kChunkLanes);
    WidenAny(insn.src_type, wide, sources[0] + done * BitsOf(insn.src_type) / 8, chunk);
    if (scales) {
      const float scale = Scalar{insn.deq_scale}.As<Half>();
      for (size_t i = 0; i < chunk; ++i) wide[i] *= scale;
    }
    NarrowAny(insn.dst_type, dst + done * BitsOf(insn.dst_type) / 8, wide, chunk,
              scales ? Rounding::kNearestEven : rounding);
  }
}

/// For integers that a float may not hold.
template <typename Src>
void IntegersToFloat(std::byte* dst, const Sources& sources, size_t count, const void* context) {
  constexpr Src kExactLimit = 1 << 24;
  const Rounding rounding = RoundingOf(static_cast<const VectorConvert*>(context)->mode);
  const auto* from = reinterpret_cast<const Src*>(sources[0]);
  std::transform(from, from + count, reinterpret_cast<float*>(dst), [&](Src value) {
    return value >= -kExactLimit && value <= kExactLimit ? static_cast<float>(value)
                                                         : RoundTo<float>(StandInFor(value), rounding);
  });
}

/// The low 64 bits of a rounded value. Infinities and NaN have none, and saturate.
int64_t LowBitsOf(float value, Rounding rounding, IntegerRange range) {
  if (!std::isfinite(value)) return RoundToInteger(value, range, rounding);
  const double low = std::fmod(RoundToIntegral(value, rounding), 0x1p64);
  const auto magnitude = static_cast<uint64_t>(std::fabs(low));
  return static_cast<int64_t>(low < 0 ? -magnitude : magnitude);
}

/// For results that pass through 64 bits or that wrap.
void ConvertThroughInt64(std::byte* dst, const Sources& sources, size_t count, const void* context) {
  const auto& insn = *static_cast<const VectorConvert*>(context);
  const Rounding rounding = RoundingOf(insn.mode);
  const IntegerRange range = RangeOf(insn.dst_type);
  const bool saturates = insn.saturation.casts;
  for (size_t done = 0; done < count; done += kKernelLanes) {
    int64_t values[kKernelLanes];
    VisitType<int32_t, int64_t, int16_t, float, Half, BFloat16>(insn.src_type, [&]<typename Src>(Src) {
      const Src* from = reinterpret_cast<const Src*>(sources[0]) + done;
      std::transform(from, from + kKernelLanes, values, [&](Src value) -> int64_t {
        if constexpr (std::is_integral_v<Src>) {
          return saturates ? std::clamp<int64_t>(value, range.min, range.max) : value;
        } else {
          const auto wide = static_cast<float>(value);
          return saturates ? RoundToInteger(wide, range, rounding) : LowBitsOf(wide, rounding, range);
        }
      });
    });
    VisitType<int64_t, int32_t, int16_t, int8_t, uint8_t, Int4>(insn.dst_type, [&]<typename Dst>(Dst) {
      if constexpr (std::is_same_v<Dst, Int4>) {
        for (size_t i = 0; i < kKernelLanes; i += 2) {
          dst[(done + i) / 2] = static_cast<std::byte>((values[i] & 0xF) | (values[i + 1] & 0xF) << 4);
        }
      } else {
        std::copy_n(values, kKernelLanes, reinterpret_cast<Dst*>(dst) + done);
      }
    });
  }
}

uint64_t LoadBits(const std::byte* elements, size_t index, uint32_t bits) {
  if (bits == 4) return static_cast<uint8_t>(elements[index / 2]) >> (index % 2 * 4) & 0xF;
  uint64_t value = 0;
  std::memcpy(&value, elements + index * bits / 8, bits / 8);
  return value;
}

/// For any pair of real types.
void ConvertEachElement(std::byte* dst, const Sources& sources, size_t count, const void* context) {
  const auto& insn = *static_cast<const VectorConvert*>(context);
  const Saturation& saturation = insn.saturation;
  const Rounding rounding = RoundingOf(insn.mode);
  const uint32_t dst_bits = BitsOf(insn.dst_type), src_bits = BitsOf(insn.src_type);
  // A negative integer that is widened to an unsigned one always clamps.
  const bool clamps = IsInteger(insn.dst_type) ? saturation.casts || (IsInteger(insn.src_type) && dst_bits > src_bits)
                                               : saturation.floats;
  const Overflow overflow = !clamps                ? Overflow::kPass
                            : saturation.keeps_nan ? Overflow::kClampKeepingNan
                                                   : Overflow::kClamp;
  const auto convert = [&](size_t i) {
    const uint64_t bits = LoadBits(sources[0], i, src_bits);
    if (insn.dst_type != insn.src_type) return ConvertBits(bits, insn.dst_type, insn.src_type, rounding, overflow);
    return BitsFor(RoundToIntegral(ValueOf(bits, insn.src_type), rounding), insn.dst_type, rounding, overflow);
  };
  for (size_t i = 0; i < count; i += dst_bits == 4 ? 2 : 1) {
    const uint64_t result = dst_bits == 4 ? convert(i) | convert(i + 1) << 4 : convert(i);
    std::memcpy(dst + i * dst_bits / 8, &result, CeilDivide(dst_bits, 8U));
  }
}

DenseKernel KernelFor(const VectorConvert& insn) {
  const bool is_among_16_bits = IsFloat(insn.dst_type) && BitsOf(insn.dst_type) == 16 &&
                                insn.dst_type != insn.src_type &&
                                (BitsOf(insn.src_type) <= 16 && !IsUnsigned(insn.src_type));
  if (is_among_16_bits || (IsSmallFloat(insn.src_type) && insn.dst_type == DataType::kFloat))
    return &ConvertThroughFloat;
  if (CastModesIn(kBasicConversions, insn.dst_type, insn.src_type) == 0) return &ConvertEachElement;
  if (!IsFloat(insn.dst_type)) {
    const bool is_wide = insn.dst_type == DataType::kInt64 || insn.src_type == DataType::kInt64;
    return is_wide || !insn.saturation.casts ? &ConvertThroughInt64 : &ConvertThroughFloat;
  }
  if (insn.src_type == DataType::kInt64) return &IntegersToFloat<int64_t>;
  const bool rounds_int32 = insn.src_type == DataType::kInt32 && insn.dst_type == DataType::kFloat;
  return rounds_int32 && RoundingOf(insn.mode) != Rounding::kNearestEven ? &IntegersToFloat<int32_t>
                                                                         : &ConvertThroughFloat;
}

/// A complex number converts as its two parts.
void ConvertParts(std::byte* dst, const Sources& sources, size_t count, const void* context) {
  VectorConvert parts = *static_cast<const VectorConvert*>(context);
  for (DataType* type : {&parts.dst_type, &parts.src_type})
    *type = *type == DataType::kComplex32 ? DataType::kHalf : DataType::kFloat;
  ConvertEachElement(dst, sources, 2 * count, &parts);
}

void Convert(const VectorConvert& insn) {
  MapLanes(insn.lanes, insn.dst, insn.dst_type, insn.saturation.floats, {{insn.src, BitsOf(insn.src_type)}},
           IsComplex(insn.dst_type) ? &ConvertParts : KernelFor(insn), &insn);
}

}  // namespace belay::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace belay::detail {

HWY_EXPORT(Convert);
void Execute(const VectorConvert& insn) { HWY_DYNAMIC_DISPATCH(Convert)(insn); }

}  // namespace belay::detail
#endif
