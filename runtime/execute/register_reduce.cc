// Register operations that look at values across lanes: comparisons, reductions, histograms, and counting up.
#include <cmath>
#include <functional>
#include <limits>

#include "runtime/execute/register_kernels.h"
#include "runtime/execute/register_masks.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/execute/register_reduce.cc"
#include <hwy/foreach_target.h>

#include "runtime/execute/elements-inl.h"
#include "runtime/execute/register_lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace belay::detail::HWY_NAMESPACE {

template <typename T>
using Word = hwy::UnsignedFromSize<sizeof(T)>;

template <typename T>
HWY_INLINE Computed<T> ValueAt(const void* operand, size_t index) {
  if constexpr (std::is_same_v<T, BFloat16>) {
    return std::bit_cast<float>(uint32_t{LanesOf<uint16_t>(operand)[index]} << 16);
  } else {
    return LanesOf<T>(operand)[index];
  }
}

/// A bit for each byte that is not zero, of a register whose bytes are 0 or 255.
HWY_INLINE belay_mask BitsOfBytes(const Register& truths) {
  belay_mask bits = {};
#if HWY_TARGET == HWY_SCALAR
  for (size_t i = 0; i < BELAY_REG_BYTES; ++i)
    bits.words[i / 64] |= (static_cast<uint64_t>(truths.bytes[i]) & 1) << i % 64;
#else
  const hn::CappedTag<uint8_t, 64> d;
  for (size_t i = 0; i < BELAY_REG_BYTES; i += hn::Lanes(d)) {
    uint64_t word = 0;
    hn::StoreMaskBits(d, hn::MaskFromVec(hn::LoadU(d, LanesOf<uint8_t>(&truths) + i)),
                      reinterpret_cast<uint8_t*>(&word));
    bits.words[i / 64] |= word << i % 64;
  }
#endif
  return bits;
}

template <typename T, class Holds>
HWY_INLINE belay_mask LanesWhere(Holds holds, const belay_mask& mask) {
  Register truths;
  FillLanes<Word<T>>(&truths, [&](size_t i) { return holds(i) ? ~Word<T>{0} : 0; });
  return MapWords([](uint64_t x, uint64_t active) { return x & active & LaneBits(sizeof(T)); }, BitsOfBytes(truths),
                  mask);
}

template <typename T, class Relation, bool kScalar>
void CompareKernel(belay_reg_form /*form*/, void* dst, const void* a, const void* b, const belay_mask* mask) {
  const Computed<T> scalar = ValueAt<T>(b, 0);
  *static_cast<belay_mask*>(dst) =
      LanesWhere<T>([&](size_t i) { return Relation()(ValueAt<T>(a, i), kScalar ? scalar : ValueAt<T>(b, i)); }, *mask);
}

template <typename T, class... Relations>
void AddComparisons(RegisterKernels& kernels) {
  uint8_t op = BELAY_REG_LT;
  ((kernels.Add(op, kDataTypeOf<T>, CompareKernel<T, Relations, false>),
    kernels.Add(op++, kDataTypeOf<T>, CompareKernel<T, Relations, true>, BELAY_REG_SCALAR)),
   ...);
}

/// `a` itself if every lane is active. Otherwise a copy in `spare`, with `filler` in the other lanes.
template <typename T>
HWY_INLINE const T* ActiveOr(T filler, const void* a, const belay_mask& mask, Register& spare) {
  if (HasEveryLane(mask, sizeof(T))) return LanesOf<T>(a);
  FillLanes<T>(&spare, [=](size_t /*i*/) { return filler; });
  RegisterKernels::Get().blend_bytes(&spare, a, &spare, BytesOfLanes(mask, sizeof(T)));
  return LanesOf<T>(&spare);
}

/// Combines neighbours, level by level, until `kResults` remain.
template <typename Result, size_t kCount, size_t kResults, typename T, class Combine>
HWY_INLINE void ReduceTree(void* dst, const T* values, Combine combine) {
  Result level[kCount / 2];
  FillLanes<Result, kCount / 2>(level, [=](size_t i) { return combine(values[2 * i], values[2 * i + 1]); });
  if constexpr (kCount / 2 == kResults) {
    std::memcpy(dst, level, sizeof(level));
  } else {
    ReduceTree<Result, kCount / 2, kResults>(dst, level, combine);
  }
}

/// Sums of 16-bit integers are 32 bits wide.
template <typename T, size_t kResults>
void SumKernel(belay_reg_form /*form*/, void* dst, const void* a, const void* /*b*/, const belay_mask* mask) {
  using Sum = std::conditional_t<std::is_integral_v<T>, std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>, T>;
  Register spare;
  std::memset(dst, 0, BELAY_REG_BYTES);
  ReduceTree<Sum, kLanesOf<T>, kResults>(dst, ActiveOr<T>(0, a, *mask, spare), [](Sum x, Sum y) { return x + y; });
}

/// A key whose order as an integer is that of the values, with -0 below +0, and NaN beyond the end that is sought.
template <typename T, bool kGreatest>
struct Ranking {
  using Key = std::conditional_t<std::is_integral_v<T>, T, hwy::SignedFromSize<sizeof(T)>>;
  static constexpr Key kMagnitude = std::numeric_limits<Key>::max();
  static constexpr Key kInfinity = static_cast<Key>(sizeof(T) == 2 ? 0x7C00 : 0x7F800000);
  static constexpr Key kBest = kGreatest ? kMagnitude : std::numeric_limits<Key>::min();

  /// Turns bits into a key, and a key into bits.
  static HWY_INLINE Key Mirror(Key bits) {
    if constexpr (std::is_integral_v<T>) return bits;
    return bits < 0 ? bits ^ kMagnitude : bits;
  }
  static HWY_INLINE Key KeyOf(Key bits) {
    return !std::is_integral_v<T> && (bits & kMagnitude) > kInfinity ? kBest : Mirror(bits);
  }
  static HWY_INLINE Key Better(Key x, Key y) { return kGreatest ? std::max(x, y) : std::min(x, y); }
  /// The bits that inactive lanes count as.
  static HWY_INLINE Key Worst() {
    if constexpr (std::is_integral_v<T>) return kGreatest ? std::numeric_limits<Key>::min() : kMagnitude;
    return kGreatest ? static_cast<Key>(kInfinity | ~kMagnitude) : kInfinity;
  }
};

/// With one result, lane 1 of dst gets the index of the first lane that holds it.
template <typename T, bool kGreatest, size_t kResults>
void ExtremeKernel(belay_reg_form /*form*/, void* dst, const void* a, const void* /*b*/, const belay_mask* mask) {
  using Order = Ranking<T, kGreatest>;
  using Key = typename Order::Key;
  Register spare;
  const Key* bits = ActiveOr<Key>(Order::Worst(), a, *mask, spare);
  Key keys[kLanesOf<T>];
  FillLanes<Key>(keys, [=](size_t i) { return Order::KeyOf(bits[i]); });
  std::memset(dst, 0, BELAY_REG_BYTES);
  Key* results = static_cast<Key*>(dst);
  if constexpr (kResults == 1) {
    Key best = keys[0];
    for (const Key key : keys) best = Order::Better(best, key);
    const belay_mask holders = LanesWhere<T>([&](size_t i) { return keys[i] == best; }, *mask);
    results[0] = Order::Mirror(best);
    for (int word = 3; word >= 0; --word) {
      if (holders.words[word] != 0) results[1] = (64 * word + std::countr_zero(holders.words[word])) / sizeof(T);
    }
  } else {
    ReduceTree<Key, kLanesOf<T>, kResults>(dst, keys, [](Key x, Key y) { return Order::Better(x, y); });
    for (size_t i = 0; i < kResults; ++i) results[i] = Order::Mirror(results[i]);
  }
}

template <typename T>
void ArangeKernel(belay_reg_form form, void* dst, const void* /*a*/, const void* b, const belay_mask* /*mask*/) {
  using Number = std::conditional_t<std::is_integral_v<T>, Word<T>, float>;
  const auto first = static_cast<Number>(*LanesOf<T>(b));
  const int32_t reversal = form.option == 0 ? 0 : kLanesOf<T> - 1;
  FillLanes<T>(dst, [=](size_t i) { return first + static_cast<Number>(static_cast<int32_t>(i) ^ reversal); });
}

template <bool kCumulative>
void HistogramKernel(belay_reg_form form, void* dst, const void* a, const void* /*b*/, const belay_mask* mask) {
  uint16_t counts[256] = {};
  ForEachActiveLane(*mask, 1, [&](uint32_t lane) { ++counts[LanesOf<uint8_t>(a)[lane]]; });
  for (size_t bin = 1; kCumulative && bin < 256; ++bin) counts[bin] += counts[bin - 1];
  const uint16_t* half = counts + kLanesOf<uint16_t> * form.option;
  FillLanes<uint16_t>(dst, [=](size_t i) { return LanesOf<uint16_t>(dst)[i] + half[i]; });
}

template <typename T>
void AddKernelsAcrossLanes(RegisterKernels& kernels) {
  constexpr DataType kType = kDataTypeOf<T>;
  AddComparisons<T, std::less<>, std::greater<>, std::equal_to<>, std::less_equal<>, std::greater_equal<>,
                 std::not_equal_to<>>(kernels);
  if constexpr (!std::is_same_v<T, BFloat16>) kernels.Add(BELAY_REG_ARANGE, kType, ArangeKernel<T>);
  if constexpr (sizeof(T) > 1 && !std::is_same_v<T, BFloat16>) {
    kernels.Add(BELAY_REG_REDUCE_SUM, kType, SumKernel<T, 1>);
    kernels.Add(BELAY_REG_REDUCE_MAX, kType, ExtremeKernel<T, true, 1>);
    kernels.Add(BELAY_REG_REDUCE_MIN, kType, ExtremeKernel<T, false, 1>);
    if constexpr (sizeof(T) < 8) {
      kernels.Add(BELAY_REG_BLOCK_SUM, kType, SumKernel<T, kBlocksPerRepeat>);
      kernels.Add(BELAY_REG_BLOCK_MAX, kType, ExtremeKernel<T, true, kBlocksPerRepeat>);
      kernels.Add(BELAY_REG_BLOCK_MIN, kType, ExtremeKernel<T, false, kBlocksPerRepeat>);
    }
    if constexpr (!std::is_integral_v<T>) kernels.Add(BELAY_REG_PAIR_SUM, kType, SumKernel<T, kLanesOf<T> / 2>);
  }
}

template <typename... Types>
void AddKernelsOfTypes(RegisterKernels& kernels) {
  (AddKernelsAcrossLanes<Types>(kernels), ...);
}

void AddReductions(RegisterKernels& kernels) {
  AddKernelsOfTypes<int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t, int64_t, uint64_t, Half, BFloat16, float>(
      kernels);
  kernels.Add(BELAY_REG_HISTOGRAM, DataType::kUint8, HistogramKernel<false>);
  kernels.Add(BELAY_REG_CUMULATIVE_HISTOGRAM, DataType::kUint8, HistogramKernel<true>);
}

}  // namespace belay::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace belay::detail {

HWY_EXPORT(AddReductions);
void AddReducingKernels(RegisterKernels& kernels) { HWY_DYNAMIC_DISPATCH(AddReductions)(kernels); }

}  // namespace belay::detail
#endif
