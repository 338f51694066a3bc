// The scratch space that the vendor's library needs for the routines that Belay composes in its own way. The host
// functions report these figures, and the checker holds a kernel to them, so that what fits here fits on the device.
#pragma once

#include <cstdint>

#include "belay/tiling_data/row_scratch.h"

namespace belay::detail::device_scratch {

// The Softmax family on dav-2201 works on as many rows as fit. These are the bytes for one row.

/// A statistic of `statistic_bytes` is widened to floats, so a block of halves takes two blocks.
constexpr uint64_t Statistic(uint32_t statistic_bytes) { return sizeof(float) * (kBlockBytes / statistic_bytes); }

constexpr uint64_t SoftmaxRow(uint64_t columns, uint32_t statistic_bytes) {
  return sizeof(float) * columns + kRepeatBytes + Statistic(statistic_bytes);
}

constexpr uint64_t FlashUpdateRow(uint64_t columns, uint32_t statistic_bytes) {
  return 2 * sizeof(float) * columns + 4 * Statistic(statistic_bytes);
}

constexpr uint64_t FlashV2Row(uint64_t columns, uint32_t element_bytes, uint32_t statistic_bytes) {
  return element_bytes == sizeof(float) ? SoftmaxRow(0, statistic_bytes)
                                        : SoftmaxRow(columns, statistic_bytes) + Statistic(statistic_bytes);
}

constexpr uint64_t SoftmaxGradRow(uint64_t columns, uint32_t element_bytes, bool stops_at_sum) {
  if (element_bytes != sizeof(float)) return SoftmaxRow(3 * columns, element_bytes) + Statistic(element_bytes);
  return SoftmaxRow(columns, element_bytes) + (stops_at_sum ? 0 : Statistic(element_bytes));
}

// A reduction takes its whole matrix at once.

/// The largest power of two that is at most `count`.
constexpr uint64_t PowerOfTwoIn(uint64_t count) { return uint64_t{1} << (63 - __builtin_clzll(count | 1)); }

/// What is left of `count` terms after they are first folded onto a power of two.
constexpr uint64_t Folded(uint64_t count) { return count <= 1 ? 1 : PowerOfTwoIn(count - 1); }

enum class ReductionKind : uint8_t { kSum, kProduct, kExtreme, kTruthOfBytes };

struct ReductionShape {
  uint64_t rows, columns;
  uint32_t element_bytes;
  bool along_rows, reuses_source;
};

constexpr uint64_t OfReduction(ReductionKind kind, const ReductionShape& shape) {
  const uint64_t row_bytes = shape.columns * shape.element_bytes;
  if (!shape.along_rows) return shape.reuses_source ? 0 : Folded(shape.rows) * row_scratch::WholeBlocks(row_bytes);
  const uint64_t terms = shape.rows > 1 ? Folded(shape.columns) : PowerOfTwoIn(shape.columns);
  switch (kind) {
    case ReductionKind::kSum:
      return shape.reuses_source || row_bytes <= kRepeatBytes ? 0 : shape.rows * terms * shape.element_bytes;
    case ReductionKind::kProduct:
      return kRepeatBytes + (shape.reuses_source ? 0 : row_scratch::Floats(terms) + shape.rows * kBlockBytes);
    case ReductionKind::kExtreme:
      if (shape.reuses_source || row_bytes <= kBlockBytes) return 0;
      return shape.rows * (row_bytes < kRepeatBytes ? kBlockBytes : kRepeatBytes);
    case ReductionKind::kTruthOfBytes:
      return 2 * row_scratch::WholeBlocks(row_bytes) + shape.rows * kBlockBytes;
  }
  __builtin_unreachable();
}

/// LayerNorm keeps this many copies of the rows of a pass, as floats.
constexpr uint32_t LayerNormCopies(uint32_t element_bytes, bool reuses_source) {
  return reuses_source && element_bytes == sizeof(float) ? 2 : 3;
}

}  // namespace belay::detail::device_scratch
