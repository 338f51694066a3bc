#include "belay/isa/vector_reduce.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "runtime/isa/access.h"

#include "runtime/execute/plain_lanes.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/execute/vector_reduce.cc"
#include <hwy/foreach_target.h>

#include "runtime/execute/elements-inl.h"
#include "runtime/execute/extremes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace belay::detail::HWY_NAMESPACE {

/// Reduces a batch of repeats at a time, so that even the top levels of the tree fill whole SIMD vectors.
template <typename T, ReduceOp kOp>
class Reduction {
 public:
  explicit Reduction(const VectorReduce& insn) : insn_(insn) {}

  void Run() {
    for (uint32_t first = 0; first < insn_.lanes.repeats; first += kBatch) {
      const uint32_t repeats = std::min(kBatch, insn_.lanes.repeats - first);
      for (uint32_t i = 0; i < repeats; ++i) CombinePairsOf(first + i, nodes_ + i * kLanes / 2);
      size_t count = repeats * kLanes / 2;
      for (uint32_t span = 2; span < insn_.lanes_per_result(); span *= 2) count = CombineNodes(count);
      for (size_t i = 0; i < count; i += hn::Lanes(d_))
        StoreElements<T>(d_, Limited(hn::LoadU(d_, nodes_ + i)), Bytes(values_), i);

      if (insn_.scope == ReduceScope::kTotal) {
        Accumulate(first, repeats);
      } else if (insn_.scope == ReduceScope::kRepeat) {
        StoreRepeatResults(first, repeats);
      } else {
        for (uint32_t i = 0; i < repeats; ++i) StoreGroupResults(first + i, values_ + i * (count / repeats));
      }
    }
  }

 private:
  using D = hn::CappedTag<float, 16>;
  using V = hn::Vec<D>;
  using Bits = hwy::UnsignedFromSize<sizeof(T)>;
  static constexpr uint32_t kBatch = 16;
  static constexpr uint32_t kLanes = kRepeatBytes / sizeof(T);
  static constexpr float kInfinity = std::numeric_limits<float>::infinity();
  /// What inactive lanes stand for. Unlike +0, -0 leaves every sum as it is.
  static constexpr float kIdentity = kOp == ReduceOp::kSum ? -0.0F : kOp == ReduceOp::kMax ? -kInfinity : kInfinity;

  static std::byte* Bytes(void* pointer) { return static_cast<std::byte*>(pointer); }

  HWY_INLINE V Limited(V x) const { return saturates_ ? Saturated<T>(x) : x; }

  HWY_INLINE V Rounded(V sum) const {
    if constexpr (std::is_same_v<T, float>) return sum;
    T narrow[hn::MaxLanes(D())];
    StoreElements<T>(d_, Limited(sum), Bytes(narrow), 0);
    return LoadElements<T>(d_, Bytes(narrow), 0);
  }

  HWY_INLINE V CombineNeighbours(V low, V high) const {
    const V even = hn::ConcatEven(d_, high, low);
    const V odd = hn::ConcatOdd(d_, high, low);
    if constexpr (kOp == ReduceOp::kSum) return Rounded(hn::Add(even, odd));
    return kOp == ReduceOp::kMax ? Maximum(even, odd) : Minimum(even, odd);
  }

  HWY_INLINE auto ActiveFrom(LaneMask mask, size_t lane) const {
    const hn::RebindToUnsigned<D> du;
    const auto lane_bits = hn::Shl(hn::Set(du, 1), hn::Iota(du, 0));
    return hn::RebindMask(d_, hn::TestBit(hn::Set(du, static_cast<uint32_t>(mask >> lane)), lane_bits));
  }

  HWY_INLINE const std::byte* Load(uint32_t repeat) {
    const Operand& src = insn_.src;
    if (src.block_stride == 1) return src.at.host + size_t{repeat} * src.repeat_stride * kBlockBytes;
    return LoadRepeat({src, kBitsOf<T>}, repeat, LaneEnd(insn_.lanes.MaskOf(repeat)), staging_);
  }

  /// The first level of the tree.
  HWY_INLINE void CombinePairsOf(uint32_t repeat, float* nodes) {
    const LaneMask mask = insn_.lanes.MaskOf(repeat);
    const std::byte* lanes = Load(repeat);
    const size_t step = hn::Lanes(d_);
    const auto combine = [&](auto load) {
      for (size_t i = 0; i < kLanes; i += 2 * step)
        hn::StoreU(CombineNeighbours(load(i), load(i + step)), d_, nodes + i / 2);
    };
    const auto all = [&](size_t i) { return LoadElements<T>(d_, lanes, i); };
    if (mask == FirstLanes(kLanes)) return combine(all);
    combine([&](size_t i) { return hn::IfThenElse(ActiveFrom(mask, i), all(i), hn::Set(d_, kIdentity)); });
  }

  /// One more level, in place. Returns the number of nodes left.
  HWY_INLINE size_t CombineNodes(size_t count) {
    const size_t step = hn::Lanes(d_);
    for (size_t i = 0; i < count; i += 2 * step) {
      const V low = hn::LoadU(d_, nodes_ + i);
      const V high = i + step < count ? hn::LoadU(d_, nodes_ + i + step) : low;
      hn::StoreU(CombineNeighbours(low, high), d_, nodes_ + i / 2);
    }
    return count / 2;
  }

  void Accumulate(uint32_t first, uint32_t repeats) {
    if (first == 0) total_ = static_cast<T>(kIdentity);
    for (uint32_t i = 0; i < repeats; ++i) {
      total_ = static_cast<T>(hn::GetLane(Limited(hn::Set(d_, static_cast<float>(total_) + nodes_[i]))));
    }
    insn_.results->sum = Scalar::Of(total_).bits;
  }

  uint32_t FirstLaneHolding(float value, uint32_t repeat) {
    const LaneMask mask = insn_.lanes.MaskOf(repeat);
    const std::byte* lanes = Load(repeat);
    for (size_t i = 0; i < kLanes; i += hn::Lanes(d_)) {
      const V held = LoadElements<T>(d_, lanes, i);
      const auto matches = hn::Or(hn::Eq(held, hn::Set(d_, value)), hn::IsNaN(held));
      const intptr_t lane = hn::FindFirstTrue(d_, hn::And(matches, ActiveFrom(mask, i)));
      if (lane >= 0) return i + lane;
    }
    return 0;
  }

  static bool Beats(float value, float best) {
    return !std::isnan(best) && (std::isnan(value) || (kOp == ReduceOp::kMax ? value > best : value < best));
  }

  void UpdateExtreme(uint32_t first, uint32_t repeats) {
    uint32_t winner = 0;
    for (uint32_t i = 1; i < repeats; ++i) winner = Beats(nodes_[i], nodes_[winner]) ? i : winner;
    if (first != 0 && !Beats(nodes_[winner], extreme_)) return;
    extreme_ = nodes_[winner];
    insn_.results->extreme = Scalar::Of(values_[winner]).bits;
    insn_.results->extreme_index = (first + winner) * kLanes + FirstLaneHolding(extreme_, first + winner);
  }

  void StoreRepeatResults(uint32_t first, uint32_t repeats) {
    const ExtremeLayout layout = kOp == ReduceOp::kSum ? ExtremeLayout::kValue : insn_.layout;
    // Every index is found before anything is stored, since dst may be src.
    uint32_t indices[kBatch];
    if constexpr (kOp != ReduceOp::kSum) UpdateExtreme(first, repeats);
    for (uint32_t i = 0; layout != ExtremeLayout::kValue && i < repeats; ++i)
      indices[i] = FirstLaneHolding(nodes_[i], first + i);

    const size_t pitch = size_t{insn_.dst_stride} * insn_.result_bytes();
    for (uint32_t i = 0; i < repeats; ++i) {
      const Address result = insn_.dst + (first + i) * pitch;
      if (layout == ExtremeLayout::kValue) {
        *result.As<T>() = values_[i];
      } else if (layout == ExtremeLayout::kIndex) {
        *result.As<uint32_t>() = indices[i];
      } else {
        const bool value_first = layout == ExtremeLayout::kValueIndex;
        result.As<T>()[value_first ? 0 : 1] = values_[i];
        result.As<Bits>()[value_first ? 1 : 0] = static_cast<Bits>(indices[i]);
      }
    }
  }

  void StoreGroupResults(uint32_t repeat, const T* values) {
    const LaneMask mask = insn_.lanes.MaskOf(repeat);
    const uint32_t group = insn_.lanes_per_result();
    const size_t groups = insn_.scope == ReduceScope::kPair ? kLanes / 2 : kBlocksPerRepeat;
    T* results = insn_.dst.As<T>() + size_t{repeat} * insn_.dst_stride * groups;
    if (mask == FirstLanes(kLanes)) {
      for (size_t i = 0; i < groups; i += kBlocksPerRepeat)
        std::memcpy(results + i, values + i, kBlocksPerRepeat * sizeof(T));
      return;
    }
    for (size_t i = 0; i < groups; ++i) {
      if (((mask >> (i * group)) & FirstLanes(group)) != 0) {
        results[i] = values[i];
      } else if (insn_.stores_idle_groups) {
        results[i] = kOp == ReduceOp::kSum ? T{0} : values[i];
      }
    }
  }

  const VectorReduce& insn_;
  const D d_{};
  const bool saturates_ = insn_.saturates;
  T total_ = 0;
  float extreme_ = 0;
  RepeatBuffer staging_;
  alignas(64) float nodes_[kBatch * kLanes / 2];
  alignas(64) T values_[kBatch * kLanes / 2];
};

void Reduce(const VectorReduce& insn) {
  if (IsInteger(insn.type)) return ExecutePlainly(insn);
  VisitType<Half, float>(insn.type, [&]<typename T>(T) {
    if (insn.op == ReduceOp::kSum) return Reduction<T, ReduceOp::kSum>(insn).Run();
    if (insn.op == ReduceOp::kMax) return Reduction<T, ReduceOp::kMax>(insn).Run();
    Reduction<T, ReduceOp::kMin>(insn).Run();
  });
}

}  // namespace belay::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace belay::detail {

HWY_EXPORT(Reduce);
void Execute(const VectorReduce& insn) { HWY_DYNAMIC_DISPATCH(Reduce)(insn); }

}  // namespace belay::detail
#endif
