// The bytes that one operand of an instruction covers.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "belay/isa/cube_registers.h"
#include "belay/isa/instruction.h"
#include "belay/isa/lanes.h"

namespace belay::detail {

constexpr uint32_t CountTrailingZeros(LaneMask mask) {
  const auto low = static_cast<uint64_t>(mask);
  if (low != 0) return __builtin_ctzll(low);
  const auto high = static_cast<uint64_t>(mask >> 64);
  return high != 0 ? 64 + __builtin_ctzll(high) : kMaxLanes;
}

/// One past the highest active lane.
constexpr uint32_t LaneEnd(LaneMask mask) {
  const auto high = static_cast<uint64_t>(mask >> 64);
  if (high != 0) return kMaxLanes - __builtin_clzll(high);
  return mask != 0 ? 64 - __builtin_clzll(static_cast<uint64_t>(mask)) : 0;
}

/// Whether the active lanes are the first ones, without holes.
constexpr bool IsPrefix(LaneMask mask) { return (mask & (mask + 1)) == 0; }

/// Calls `visit(first, count)` for each run of active lanes.
template <typename Visit>
void ForEachLaneRun(LaneMask mask, Visit visit) {
  while (mask != 0) {
    const uint32_t first = CountTrailingZeros(mask);
    const uint32_t count = std::min(CountTrailingZeros(~(mask >> first)), kMaxLanes - first);
    visit(first, count);
    mask &= ~FirstLanes(first + count);
  }
}

struct Axis {
  uint64_t count;
  uint64_t pitch;  ///< In bytes.
};

/// Runs of `run_bytes` bytes, repeated along up to three axes, innermost first.
struct Strided {
  /// Calls `visit(offset, bytes)` for each, with offsets that start at `first`.
  template <typename Visit>
  void ForEachRun(uint64_t first, Visit& visit) const {
    for (uint64_t k = 0; k < outer.count; ++k) {
      for (uint64_t j = 0; j < middle.count; ++j) {
        const uint64_t row = first + k * outer.pitch + j * middle.pitch;
        for (uint64_t i = 0; i < inner.count; ++i) visit(row + i * inner.pitch, run_bytes);
      }
    }
  }

  /// Saturates, so that absurd parameters fail the bounds check and do not wrap past it.
  [[gnu::always_inline]] uint64_t extent() const {
    constexpr uint64_t kLimit = INT64_MAX / 2;
    if (run_bytes == 0 || inner.count == 0 || middle.count == 0 || outer.count == 0) return 0;
    const auto span = [=](Axis axis) {
      uint64_t bytes = 0;
      return __builtin_mul_overflow(axis.count - 1, axis.pitch, &bytes) ? kLimit : std::min(bytes, kLimit);
    };
    return std::min(std::min(run_bytes, kLimit) + span(inner) + span(middle) + span(outer), kLimit);
  }

  /// The same bytes, with the runs of the inner axis as one if they adjoin.
  Strided Joined() const { return inner.pitch == run_bytes ? Strided{run_bytes * inner.count, middle, outer} : *this; }

  uint64_t run_bytes;
  Axis inner = {1, 0};
  Axis middle = {1, 0};
  Axis outer = {1, 0};
};

enum class AccessMode : uint8_t {
  kRead,
  kWrite,
  kUpdate,   ///< Reads, then writes.
  kAtomic,   ///< Updates global memory atomically.
  kClobber,  ///< Writes unspecified values: scratch space, or padding that nothing defines.
};

struct Access {
  Access() {}  // A footprint must not pay to zero its unused entries.

  bool reads() const { return mode != AccessMode::kWrite && mode != AccessMode::kClobber; }
  bool writes() const { return mode != AccessMode::kRead; }
  bool is_one_run() const {
    return lanes == nullptr && (shape.inner.count | shape.middle.count | shape.outer.count) == 1;
  }

  /// Calls `visit(offset, bytes)` for each contiguous run, in the order of the elements. Runs may overlap.
  template <typename Visit>
  void ForEachRun(Visit visit) const {
    if (lanes != nullptr) return ForEachMaskedRun(visit);
    shape.ForEachRun(0, visit);
  }

  const char* operand;  ///< Its name in findings.
  union {
    Address start;
  };
  AccessMode mode;
  /// The values steer the instruction or leave the data flow (an index, a selector), so they must be defined.
  bool steers;
  UnitFlag unit_flag;  ///< For L0C only.
  uint32_t element_bits;
  uint32_t alignment;
  uint64_t extent;  ///< From `start` to the end of the last byte touched.
  union {
    Strided shape;
  };
  /// If set, `shape.inner` steps over the blocks of a repeat, `shape.middle` over repeats, and these lanes are touched.
  const Lanes* lanes;

 private:
  template <typename Visit>
  void ForEachMaskedRun(Visit visit) const {
    const bool blocks_adjoin = shape.inner.pitch == kBlockBytes;
    for (uint32_t repeat = 0; repeat < lanes->repeats; ++repeat) {
      const uint64_t base = repeat * shape.middle.pitch;
      ForEachLaneRun(lanes->MaskOf(repeat), [&](uint32_t first, uint32_t count) {
        const uint32_t end = ((first + count) * element_bits + 7) / 8;
        for (uint32_t at = first * element_bits / 8; at < end;) {
          const uint32_t stop = blocks_adjoin ? end : std::min(end, (at / kBlockBytes + 1) * kBlockBytes);
          visit(base + at / kBlockBytes * shape.inner.pitch + at % kBlockBytes, uint64_t{stop - at});
          at = stop;
        }
      });
    }
  }
};

}  // namespace belay::detail
