// What SIMT threads do together: barriers, fences, and votes, shuffles and reductions within a warp.
//
// A warp function involves the active lanes: those that have come to the same call by the same path.
#pragma once

#include "belay/core/report.h"
#include "belay/language/print.h"
#include "belay/language/vector_call.h"

namespace belay::detail::simt {

template <typename T>
T ShuffleFrom(T value, uint32_t source) {
  static_assert(sizeof(T) <= sizeof(uint64_t) && !std::is_class_v<T>,
                "a shuffle takes a number of up to 64 bits, or a pair of 16-bit floats");
  return Scalar{Shuffle(Scalar::Of(value).bits, source)}.template As<T>();
}

inline uint32_t Lane() { return ThreadRank() % warpSize; }

/// The lane's place within its group of `width` lanes.
inline uint32_t LaneInGroup(int32_t width) {
  if (width <= 0 || width > warpSize || (width & (width - 1)) != 0)
    Fail(FindingKind::kBadParameter, "width is %d, and must be a power of two up to 32", width);
  return Lane() % width;
}

/// Combines neighbours level by level, leaving out inactive lanes.
template <typename T, typename Combine>
T ReduceWarp(T value, Combine combine) {
  static_assert(sizeof(T) <= 4, "a warp reduction takes int32_t, uint32_t, half or float");
  const WarpValues& warp = Converge(Scalar::Of(value).bits);
  T values[warpSize];
  for (int lane = 0; lane < warpSize; ++lane) values[lane] = Scalar{warp.values[lane]}.As<T>();
  uint32_t active = warp.active;
  for (int distance = 1; distance < warpSize; active |= active >> distance, distance *= 2) {
    for (int low = 0, high = distance; low < warpSize; low += 2 * distance, high += 2 * distance) {
      if ((active >> high & 1) != 0)
        values[low] = (active >> low & 1) != 0 ? combine(values[low], values[high]) : values[high];
    }
  }
  return values[0];
}

}  // namespace belay::detail::simt

/// Waits for every thread of the block, and orders their accesses to memory. If one ends without reaching it, the
/// launch stops with a deadlock.
inline void asc_syncthreads() { belay::detail::SyncThreads(); }
/// These order this thread's earlier stores before its later ones, for all threads and for those of its block. The
/// active lanes of a warp also meet here.
///@{
inline void asc_threadfence() { belay::detail::FenceThreads(); }
inline void asc_threadfence_block() { belay::detail::FenceThreads(); }
///@}

/// Gives this thread's lane in its warp, from 0 to 31.
inline int32_t laneid() { return static_cast<int32_t>(belay::detail::simt::Lane()); }
/// Each gives a bit for the lanes whose index is equal to, at least, below, at most or above this lane's.
///@{
inline int32_t lanemask_eq() { return static_cast<int32_t>(1U << laneid()); }
inline int32_t lanemask_ge() { return static_cast<int32_t>(UINT32_MAX << laneid()); }
inline int32_t lanemask_lt() { return ~lanemask_ge(); }
inline int32_t lanemask_le() { return lanemask_lt() | lanemask_eq(); }
inline int32_t lanemask_gt() { return ~lanemask_le(); }
///@}

/// Gives a bit for each active lane.
inline uint32_t asc_activemask() { return belay::detail::Converge(0).active; }
/// Gives a bit for each active lane whose predicate holds.
inline uint32_t asc_ballot(int32_t predicate) { return belay::detail::Converge(predicate != 0).non_zero; }
/// These say whether the predicate holds for any, or for all, of the active lanes.
///@{
inline int32_t asc_any(int32_t predicate) { return asc_ballot(predicate) != 0; }
inline int32_t asc_all(int32_t predicate) { return !asc_any(!predicate); }
///@}

/// Gives the value that lane `src_lane` passes, within this lane's group of `width` lanes. The checker warns of a
/// source that is not active.
template <typename T>
T asc_shfl(T var, int32_t src_lane, int32_t width = warpSize) {
  using namespace belay::detail::simt;
  return ShuffleFrom(var, Lane() - LaneInGroup(width) + (src_lane & (width - 1)));
}

/// These give the value of the lane `delta` below or above. A lane whose source lies beyond its group of `width` lanes
/// keeps its own value.
///@{
template <typename T>
T asc_shfl_up(T var, uint32_t delta, int32_t width = warpSize) {
  using namespace belay::detail::simt;
  return ShuffleFrom(var, Lane() - (delta <= LaneInGroup(width) ? delta : 0));
}

template <typename T>
T asc_shfl_down(T var, uint32_t delta, int32_t width = warpSize) {
  using namespace belay::detail::simt;
  return ShuffleFrom(var, Lane() + (delta < width - LaneInGroup(width) ? delta : 0));
}
///@}

/// Gives the value of the lane whose index is this one's with some bits inverted. It may read an earlier group of
/// `width` lanes, but not a later one.
template <typename T>
T asc_shfl_xor(T var, int32_t lane_mask, int32_t width = warpSize) {
  using namespace belay::detail::simt;
  const uint32_t source = Lane() ^ static_cast<uint32_t>(lane_mask);
  return ShuffleFrom(var, source < Lane() - LaneInGroup(width) + width ? source : Lane());
}

/// Gives every active lane the sum of their values, added as a tree.
template <typename T>
T asc_reduce_add(T val) {
  using Sum = std::conditional_t<std::is_integral_v<T>, uint32_t, T>;
  return belay::detail::simt::ReduceWarp(val, [](Sum a, Sum b) { return static_cast<T>(a + b); });
}

/// These give every active lane the largest or the smallest of their values. They skip NaN.
///@{
template <typename T>
T asc_reduce_max(T val) {
  return belay::detail::simt::ReduceWarp(val, [](T a, T b) { return a < b || a != a ? b : a; });
}

template <typename T>
T asc_reduce_min(T val) {
  return belay::detail::simt::ReduceWarp(val, [](T a, T b) { return b < a || a != a ? b : a; });
}
///@}
