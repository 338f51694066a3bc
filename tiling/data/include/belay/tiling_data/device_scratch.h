// The scratch space that the vendor's library needs for the routines that Belay composes in its own way. The host
// functions report these figures, and the checker holds a kernel to them, so that what fits here fits on the device.
#pragma once

#include <cstdint>

#include "belay/tiling_data/row_scratch.h"

namespace belay::detail {

/// A call needs `least` bytes, and uses no more than `most`.
struct ScratchRange {
  static constexpr ScratchRange OfRows(const RowScratch& need, uint64_t rows) {
    return {need.MinBytes(), need.BytesFor(rows)};
  }

  uint64_t least = 0;
  uint64_t most = least;
};

}  // namespace belay::detail

namespace belay::detail::device_scratch {

using row_scratch::Floats, row_scratch::WholeBlocks;

constexpr uint64_t Larger(uint64_t a, uint64_t b) { return a > b ? a : b; }
constexpr uint64_t Smaller(uint64_t a, uint64_t b) { return a < b ? a : b; }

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

/// Two copies of the row, a repeat, and five statistics.
constexpr uint64_t FlashV3Row(uint64_t columns, uint32_t statistic_bytes) {
  return SoftmaxRow(2 * columns, statistic_bytes) + 4 * Statistic(statistic_bytes);
}

/// dav-3510 takes all rows at once.
constexpr uint64_t SoftmaxInRegisters(uint64_t rows, uint64_t columns, uint32_t statistic_bytes,
                                      uint32_t floats_beside_row = 8) {
  return Larger(sizeof(float) * rows * (columns + floats_beside_row) + 4 * kRepeatBytes + Floats(rows),
                rows * (sizeof(float) * columns + Statistic(statistic_bytes)));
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

/// The normalisations keep the means and the variances of all `rows`, and copies of the rows of a pass.
constexpr RowScratch CopiesAndStatistics(uint32_t copies, uint64_t rows, uint64_t columns) {
  return {copies * Floats(columns), 2 * Floats(rows)};
}

/// A row of halves is kept twice as floats, and a row of floats once.
constexpr uint64_t RmsNormRow(uint64_t columns, uint32_t element_bytes) {
  return (element_bytes == sizeof(float) ? 1 : 2) * Floats(columns);
}

/// A row here is a block of columns from every batch.
constexpr RowScratch BatchNorm(uint64_t batches, uint64_t columns, uint64_t width) {
  return CopiesAndStatistics(3, columns, batches * width);
}

constexpr RowScratch LayerNormGradBeta(uint64_t columns, uint32_t element_bytes) {
  return {(element_bytes == sizeof(float) ? 2 : 4) * Floats(columns)};
}

constexpr uint32_t LayerNormGradCopies(uint32_t element_bytes, bool reuses_source) {
  return element_bytes != sizeof(float) ? 9 : reuses_source ? 4 : 6;
}

constexpr ScratchRange LayerNormGrad(uint64_t rows, uint64_t columns, uint32_t element_bytes, bool reuses_source,
                                     bool in_registers) {
  if (in_registers) return {reuses_source && element_bytes == sizeof(float) ? 0 : 2 * Floats(columns)};
  const uint64_t row_bytes = LayerNormGradCopies(element_bytes, reuses_source) * columns * element_bytes;
  return {Smaller(rows, columns) * row_bytes, Larger(rows, columns) * row_bytes};
}

constexpr ScratchRange WelfordUpdate(uint32_t count, uint32_t element_bytes, bool reuses_source) {
  const uint64_t repeats = element_bytes != sizeof(float) ? 3 : reuses_source ? 1 : 2;
  return ScratchRange::OfRows({repeats * kRepeatBytes}, row_scratch::PiecesOf(1, count));
}

constexpr ScratchRange WelfordFinalize(uint64_t count, bool in_registers) {
  if (in_registers) return {sizeof(float) * (count + RoundUpTo<uint64_t>(PowerOfTwoIn(count) / 64, 128))};
  return {4 * kRepeatBytes, 2 * kRepeatBytes + 2 * Larger(sizeof(float) * count, kRepeatBytes)};
}

/// The sums of a row's repeats.
constexpr uint64_t Sum(uint64_t columns, uint32_t element_bytes) {
  return WholeBlocks(CeilDivide<uint64_t>(columns * element_bytes, kRepeatBytes) * element_bytes);
}

/// The vendor counts a byte for each repeat here. A row that is summed in a wider type is widened first.
constexpr uint64_t Mean(uint64_t columns, uint32_t element_bytes, uint32_t sum_bytes) {
  const uint64_t widened = sum_bytes == element_bytes ? 0 : 2 * WholeBlocks(columns * element_bytes);
  return WholeBlocks(CeilDivide<uint64_t>(columns * sum_bytes, kRepeatBytes)) + widened;
}

constexpr uint64_t ReduceXorSum(uint64_t source_bytes, bool reuses_source) {
  return (reuses_source ? 2 : 3) * Larger(source_bytes, kRepeatBytes);
}

/// Sums along rows are made by transposing a band of 16 rows, and back again.
constexpr ScratchRange CumSum(uint64_t rows, uint64_t columns, uint32_t element_bytes, bool along_rows) {
  constexpr uint64_t kBandRows = 16;
  const bool widens = element_bytes != sizeof(float);
  if (!along_rows) return {widens ? rows * columns * sizeof(float) : 0};
  return ScratchRange::OfRows({kBandRows * columns * element_bytes * (widens ? 3 : 2)}, CeilDivide(rows, kBandRows));
}

// Quantisation.

constexpr ScratchRange Quant(uint64_t count) {
  return {2 * kRepeatBytes, Larger(WholeBlocks(2 * count), 2 * kRepeatBytes)};
}

/// The rows of a pass as floats, beside a row of scales and a repeat.
constexpr RowScratch Dequant(uint64_t columns) {
  return {sizeof(float) * columns, sizeof(float) * columns + kBlockBytes + kRepeatBytes};
}

/// For integers that become bfloat16_t. `k` matters only if the source is not transposed.
constexpr ScratchRange AntiQuant(uint64_t count, uint64_t k, uint64_t scales, bool is_transposed) {
  if (scales == 1) return {4 * kRepeatBytes, sizeof(float) * count};
  return {is_transposed ? scales * (2 * kBlockBytes + kRepeatBytes) : 2 * sizeof(float) * scales + k * kRepeatBytes};
}

// Choices by a mask.

/// `packed_mask_bytes` is the room for a copy of a mask whose rows are longer than the source's.
constexpr ScratchRange Select(uint64_t count, uint64_t packed_mask_bytes) {
  constexpr uint64_t kLeastPass = 4096;
  const auto bytes_for = [=](uint64_t pass) {
    return Larger(4 * kRepeatBytes, 2 * WholeBlocks(pass) + 2 * kRepeatBytes) + WholeBlocks(packed_mask_bytes);
  };
  return {bytes_for(Smaller(count, kLeastPass)), bytes_for(count)};
}

constexpr ScratchRange DropOut(uint64_t count) {
  return {2 * kRepeatBytes, Larger(2 * sizeof(float) * count, 2 * kRepeatBytes)};
}

// Layouts.

/// Pad spreads 16 elements at a time over a block each, in two buffers.
constexpr ScratchRange Pad(uint64_t count) {
  return ScratchRange::OfRows({2 * 16 * kBlockBytes}, CeilDivide<uint64_t>(count, 16));
}

struct BroadcastShape {
  uint64_t source_count, rows, columns;
  uint32_t element_bytes;
  bool repeats_columns;
};

/// For dav-2201, which broadcasts bytes as halves.
constexpr ScratchRange Broadcast(const BroadcastShape& shape) {
  const uint64_t count = shape.rows * shape.columns;
  const uint64_t halves = shape.element_bytes == 1 ? WholeBlocks(2 * shape.source_count) + WholeBlocks(2 * count) : 0;
  if (shape.source_count == count || shape.source_count == 1) return {halves == 0 ? 0 : halves + kBlockBytes};
  if (!shape.repeats_columns) return {halves + kBlockBytes};
  const uint64_t element_bytes = Larger(shape.element_bytes, 2), row_bytes = shape.columns * element_bytes;
  const uint64_t padded_row = row_bytes % kBlockBytes == 0 ? 0 : WholeBlocks(row_bytes);
  return {halves + kBlockBytes / element_bytes * (kBlockBytes + padded_row),
          halves + RoundUpTo<uint64_t>(shape.rows, 8) * kBlockBytes + shape.rows * padded_row};
}

/// `type` is the number of a TransposeType. Only those that rearrange heads need room.
constexpr ScratchRange Transpose(uint32_t type, uint64_t positions, uint32_t element_bytes) {
  constexpr uint32_t kLastThatSwapsAxes = 2, kLastOfHeads = 6;
  const uint64_t fractal = 16 * 16 * element_bytes;
  if (type <= kLastThatSwapsAxes) return ScratchRange::OfRows({fractal}, CeilDivide<uint64_t>(positions, 16));
  return {type <= kLastOfHeads ? 2 * fractal : 0};
}

/// The extents of NCDHW, with H * W as one.
struct VolumeShape {
  uint64_t batches, channels, depth, area;
};

constexpr uint64_t TransData(const VolumeShape& shape, bool is_fractal, bool to_blocked) {
  const auto padded = [](uint64_t extent) { return RoundUpTo<uint64_t>(extent, 16); };
  const uint64_t channel = 2 * shape.depth * padded(shape.area), batch = padded(shape.channels) * channel;
  if (!is_fractal) return batch + (to_blocked ? channel : 2 * kRepeatBytes);
  const uint64_t whole = padded(shape.batches) * batch;
  if (!to_blocked) return shape.batches % 16 == 0 && shape.channels % 16 == 0 ? whole : 2 * whole;
  return whole + Larger(shape.channels * channel, 2 * shape.depth * shape.area * padded(shape.batches));
}

// Sorts.

constexpr uint64_t MergeSort(uint64_t count) { return 8 * count; }

struct RadixSortShape {
  uint64_t count;
  uint32_t value_bytes;
  /// Of the indices that the caller gives, or 0.
  uint32_t given_index_bytes;
  bool stores_indices, reuses_source;
};

constexpr uint64_t RadixSort(const RadixSortShape& shape) {
  const bool numbers_elements = shape.stores_indices && shape.given_index_bytes == 0;
  uint64_t per_element = 7;
  if (shape.value_bytes == 1) {
    per_element -= numbers_elements ? 2 : 0;
  } else {
    per_element += (numbers_elements ? 4 : 0) + (shape.reuses_source ? 0 : shape.value_bytes + shape.given_index_bytes);
  }
  return RoundUpTo<uint64_t>(shape.count, 32) * per_element + 2 * kRepeatBytes;
}

struct TopKShape {
  uint64_t rows, columns;
  bool is_small, is_given_indices, takes_largest;
};

constexpr uint64_t TopK(const TopKShape& shape, bool in_registers) {
  const uint64_t indices = shape.is_given_indices ? 0 : sizeof(int32_t);
  if (!shape.is_small) return shape.columns * (16 + indices);
  const uint64_t count = shape.rows * shape.columns;
  return count * (8 + indices) + (in_registers ? 0 : 2 * kBlockBytes + (shape.takes_largest ? 0 : 4 * count));
}

/// `copies_source` says that the keys are recoded, and not in the source. `sorted_count` is k if results are sorted.
constexpr uint64_t RadixTopK(const TopKShape& shape, uint32_t value_bytes, bool copies_source, uint64_t sorted_count) {
  const uint64_t keys = value_bytes * (value_bytes == 8 ? Larger(shape.columns, 256) : shape.columns);
  const uint64_t indices = shape.is_given_indices ? 0 : 4 * shape.columns * (shape.is_small ? shape.rows : 1);
  return keys + Larger(4 * shape.columns, 2 * kRepeatBytes) + (copies_source ? value_bytes * shape.columns : 0) +
         indices + (sorted_count == 0 ? 0 : RadixSort({sorted_count, value_bytes, 4, true, false}));
}

/// Sin and Cos with RADIAN_REDUCTION, and SinCos.
constexpr uint64_t RadianReduction(uint64_t count) {
  return 2 * sizeof(float) * RoundUpTo<uint64_t>(count, 32) + kBlockBytes;
}

}  // namespace belay::detail::device_scratch
