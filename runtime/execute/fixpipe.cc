#include "belay/isa/fixpipe.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "runtime/execute/atomic_store.h"
#include "runtime/execute/fixpipe_stages.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/execute/fixpipe.cc"
#include <hwy/foreach_target.h>

#include "runtime/execute/elements-inl.h"

HWY_BEFORE_NAMESPACE();
namespace belay::detail::HWY_NAMESPACE {

/// Converts up to kSpan columns at a time: their quantisation words are decoded once, and then each row goes through a
/// buffer to its places in dst. `To` is uint8_t for both kinds of byte.
template <typename To, typename From>
class SpanConversion {
 public:
  static constexpr size_t kSpan = 256;

  SpanConversion(const ProductStore& insn, size_t first_column)
      : insn_(insn), first_(first_column), columns_(std::min<size_t>(kSpan, insn.stored_columns() - first_column)) {
    if constexpr (kScales || kOnlyShifts) DecodeWords();
  }

  void Run(size_t matrix) {
    const std::byte* src =
        insn_.src.host + matrix * insn_.src_matrix_pitch() + first_ / kProductColumns * insn_.src_pitch();
    std::byte* dst = insn_.dst.host + matrix * insn_.batch.dst_stride * sizeof(To);
    const size_t width = insn_.strip_columns();
    for (size_t row = 0; row < insn_.rows; ++row) {
      ConvertRow(src + row * kProductRowBytes);
      if (insn_.layout == ProductLayout::kRows) {
        Store(dst + row * insn_.dst_pitch() + first_ * sizeof(To), 0, columns_);
        continue;
      }
      std::byte* strip = dst + first_ / width * insn_.dst_pitch();
      for (size_t column = 0; column < columns_; column += width, strip += insn_.dst_pitch()) {
        const size_t count = std::min(width, columns_ - column);
        Store(strip + row * count * sizeof(To), column, count);
      }
    }
  }

 private:
  using Floats = hn::CappedTag<float, kProductColumns>;
  using Integers = hn::RebindToSigned<Floats>;
  static constexpr bool kMakesBytes = sizeof(To) == 1;
  static constexpr bool kOnlyShifts = std::is_same_v<To, int16_t>;
  static constexpr bool kScales = kMakesBytes || (std::is_same_v<From, int32_t> && std::is_same_v<To, Half>);

  void DecodeWords() {
    for (size_t i = 0; i < RoundUpTo<size_t>(columns_, kProductColumns); ++i) {
      const bool has_own = ScalesEachColumn(insn_.mode) && i < columns_;
      const Quantisation word = {has_own ? insn_.scales.As<uint64_t>()[first_ + i] : insn_.scale};
      scales_[i] = std::bit_cast<float>(word.scale_bits());
      shifts_[i] = kOnlyShifts || word.shifts() ? word.shift() : 0;
      offsets_[i] = word.offset();
      lowest_[i] = word.is_signed() ? INT8_MIN : 0;
    }
  }

  template <class V>
  static HWY_INLINE V Clamped(V x, V low, V high) {
    return hn::Min(hn::Max(x, low), high);
  }

  template <class V>
  HWY_INLINE hn::Vec<Floats> Scaled(V x, size_t column) const {
    const Floats df;
    if constexpr (std::is_same_v<From, int32_t>) {
      const V shift = hn::LoadU(Integers(), shifts_ + column);
      const V narrow = Clamped(hn::Shr(x, shift), Splat(x, INT16_MIN), Splat(x, INT16_MAX));
      const V input = hn::IfThenElse(hn::Eq(shift, Splat(x, 0)), x, narrow);
      return hn::Mul(hn::ConvertTo(df, input), hn::LoadU(df, scales_ + column));
    } else {
      return hn::Mul(x, hn::LoadU(df, scales_ + column));
    }
  }

  HWY_INLINE void StoreBytes(hn::Vec<Floats> x, size_t column) {
    const Integers di;
    const hn::Rebind<uint8_t, Floats> bytes;
    const auto nine_bits = hn::NearestInt(Clamped(hn::IfThenZeroElse(hn::IsNaN(x), x), Splat(x, -256), Splat(x, 255)));
    const auto lowest = hn::LoadU(di, lowest_ + column);
    const auto value =
        Clamped(hn::Add(nine_bits, hn::LoadU(di, offsets_ + column)), lowest, hn::Add(lowest, hn::Set(di, 255)));
    hn::StoreU(hn::DemoteTo(bytes, hn::And(value, hn::Set(di, 255))), bytes, reinterpret_cast<uint8_t*>(row_) + column);
  }

  template <class V>
  HWY_INLINE void StoreResult(V x, size_t column, bool saturates) {
    if constexpr (kMakesBytes) {
      StoreBytes(x, column);
    } else {
      StoreElements<To>(hn::DFromV<V>(), saturates ? Saturated<To>(x) : x, row_, column);
    }
  }

  void ConvertRow(const std::byte* strip) {
    const hn::Rebind<From, Floats> d;
    const size_t columns = columns_;
    const size_t pitch = insn_.src_pitch();
    const bool rectifies = insn_.rectifies;
    const bool saturates = insn_.atomic.saturates;
    for (size_t column = 0; column < columns; column += kProductColumns, strip += pitch) {
      for (size_t i = 0; i < kProductColumns; i += hn::Lanes(d)) {
        auto x = LoadElements<From>(d, strip, i);
        if (rectifies) x = Rectify(x);
        if constexpr (kOnlyShifts) {
          const hn::Rebind<To, Floats> narrow;
          const auto shifted = hn::Shr(x, hn::LoadU(d, shifts_ + column + i));
          hn::StoreU(hn::DemoteTo(narrow, shifted), narrow, reinterpret_cast<To*>(row_) + column + i);
        } else if constexpr (kScales) {
          StoreResult(Scaled(x, column + i), column + i, saturates);
        } else {
          StoreResult(x, column + i, saturates);
        }
      }
    }
  }

  void Store(std::byte* dst, size_t column, size_t count) const {
    if (insn_.is_atomic()) return StoreAtomically(dst, row_ + column * sizeof(To), count * sizeof(To), insn_.atomic);
    std::memcpy(dst, row_ + column * sizeof(To), count * sizeof(To));
  }

  const ProductStore& insn_;
  const size_t first_, columns_;
  alignas(64) std::byte row_[kSpan * sizeof(To)];
  float scales_[kSpan];
  int32_t shifts_[kSpan], offsets_[kSpan], lowest_[kSpan];
};

template <typename To, typename From>
void StoreProductAs(const ProductStore& insn) {
  using Conversion = SpanConversion<To, From>;
  for (size_t column = 0; column < insn.stored_columns(); column += Conversion::kSpan) {
    Conversion conversion(insn, column);
    for (size_t matrix = 0; matrix < insn.matrices(); ++matrix) conversion.Run(matrix);
  }
}

void StoreProduct(const ProductStore& insn) {
  const DataType to = insn.dst_bytes() == 1 ? DataType::kUint8 : insn.dst_type;
  if (insn.src_type == DataType::kInt32) {
    VisitType<int32_t, int16_t, Half, uint8_t>(to, [&]<typename To>(To) { StoreProductAs<To, int32_t>(insn); });
  } else {
    VisitType<float, Half, BFloat16, uint8_t>(to, [&]<typename To>(To) { StoreProductAs<To, float>(insn); });
  }
}

}  // namespace belay::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace belay::detail {

HWY_EXPORT(StoreProduct);

void Execute(const ProductStore& insn) {
  if (insn.rows == 0 || insn.columns == 0 || insn.matrices() == 0) return;
  NeedsStages(insn) ? StoreProductInStages(insn) : HWY_DYNAMIC_DISPATCH(StoreProduct)(insn);
}

// Instructions run in program order, so only an observer has use for the flags.
void Execute(const ClearUnitFlags& /*insn*/) {}

}  // namespace belay::detail
#endif
