// The working space that each of Belay's routines needs. The device's own needs are in device_scratch.h.
#pragma once

#include "belay/tiling_data/row_scratch.h"

namespace belay::detail::working_needs {

using row_scratch::Floats, row_scratch::kPieceLength, row_scratch::WholeBlocks;

/// A value for each row, such as its mean, fills a block.
inline constexpr uint64_t kStatistic = kBlockBytes;

/// A row is folded into one repeat before it is reduced.
constexpr uint64_t Accumulator(uint64_t row_bytes) { return row_bytes > kRepeatBytes ? kRepeatBytes : 0; }

constexpr RowScratch Pieces(uint64_t bytes_per_element) { return {kPieceLength * bytes_per_element}; }

/// Between its reductions, Softmax keeps up to this many short-lived statistics where it folds its rows.
inline constexpr uint32_t kSoftmaxTemporaries = 3;
constexpr uint64_t SoftmaxAccumulator(uint64_t columns) {
  return Accumulator(4 * columns) != 0 ? kRepeatBytes : kSoftmaxTemporaries * kStatistic;
}

/// Only contiguous rows of floats can be worked on in dst. Others are staged. One statistic is first the maximum and
/// then the sum, and a second may keep the factor of a flash update.
constexpr RowScratch Softmax(uint64_t columns, bool stages, bool keeps_factor) {
  return {(stages ? Floats(columns) : 0) + SoftmaxAccumulator(columns) + (keeps_factor ? 2 : 1) * kStatistic};
}

constexpr RowScratch SoftmaxFlashV3(uint64_t columns) { return {Floats(columns) + kRepeatBytes + 8 * kStatistic}; }
constexpr RowScratch SoftmaxGrad(uint64_t columns, bool stages) {
  return {(stages ? 3 : 1) * Floats(columns) + kStatistic};
}

constexpr RowScratch LayerNorm(uint64_t columns, bool stages) {
  return {(stages ? 2 : 1) * Floats(columns) + 2 * kStatistic};
}
constexpr RowScratch RmsNorm(uint64_t columns, bool stages) {
  return {(stages ? 2 : 1) * Floats(columns) + kStatistic};
}
constexpr RowScratch LayerNormGrad(uint64_t columns) { return {3 * Floats(columns) + 3 * kStatistic}; }
constexpr RowScratch LayerNormGradBeta(uint64_t columns, bool stages) {
  return {(stages ? 2 : 1) * Floats(columns), stages ? 2 * Floats(columns) : 0};
}
/// A row here is `width` columns of every batch.
constexpr RowScratch BatchNorm(uint64_t batches, uint32_t width) {
  return {(2 * batches + 2) * Floats(width), batches * kStatistic};
}
/// A pass takes one group.
constexpr RowScratch GroupNorm(uint64_t channels, uint64_t columns) {
  return {0, channels * (2 * Floats(columns) + kStatistic) + 2 * kStatistic};
}
inline constexpr RowScratch kWelfordUpdate = Pieces(2 * sizeof(float));
inline constexpr RowScratch kWelfordFinalize = {Pieces(2 * sizeof(float)).per_row, 3 * kStatistic};

inline constexpr RowScratch kQuant = Pieces(4);
inline constexpr RowScratch kDequant = Pieces(2 * sizeof(float));
/// Only a result in bfloat16_t is staged.
constexpr RowScratch AntiQuant(bool stages) { return Pieces(stages ? 2 * sizeof(float) : 0); }

/// The sums of a row's repeats, after the row itself if it is widened first.
constexpr RowScratch Sum(uint64_t columns, uint32_t sum_bytes, bool widens) {
  const uint64_t repeats = CeilDivide<uint64_t>(columns * sum_bytes, kRepeatBytes);
  return {0, (widens ? Floats(columns) : 0) + WholeBlocks(repeats * sum_bytes)};
}
constexpr RowScratch ReduceRows(uint64_t row_bytes, bool reuses_source) {
  return {reuses_source ? 0 : Accumulator(row_bytes)};
}
/// A row is folded into at most a repeat, in the source if that may be reused. Its upper half is then copied beside it.
constexpr RowScratch ProductOfRows(uint64_t columns, bool reuses_source) {
  const uint64_t folded = Accumulator(4 * columns) != 0 ? kRepeatBytes / 4 : columns;
  return {(reuses_source ? 0 : Floats(folded)) + Floats(folded / 2)};
}
/// Bytes are reduced as halves.
constexpr RowScratch ReduceBytes(uint64_t columns) {
  return {WholeBlocks(2 * columns) + kStatistic, WholeBlocks(2 * columns)};
}
inline constexpr RowScratch kReduceXorSum = {Pieces(2 + sizeof(float)).per_row, 2 * kStatistic};
/// A row here is a block of sums, each of `length` terms.
constexpr RowScratch CumSum(uint64_t length, uint32_t element_bytes, bool transposes) {
  return {length * (Floats(kBlockBytes / element_bytes) + (element_bytes == 2 && transposes ? kBlockBytes : 0))};
}

/// A sort merges back and forth between two copies of its 8-byte records.
constexpr RowScratch TopK(uint64_t columns) { return {0, 2 * 8 * columns}; }

/// A packed copy of the mask, that copy as halves if it is of bytes, and the bits that steer the choice.
constexpr RowScratch MaskedChoice(uint32_t mask_bytes) {
  return {Pieces(mask_bytes == 1 ? 3 : mask_bytes).per_row + kBlockBytes};
}
/// Routines that only move elements need at most a block, for the value to pad with.
inline constexpr RowScratch kOneBlock = {0, kBlockBytes};

}  // namespace belay::detail::working_needs
