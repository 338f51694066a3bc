#include "belay/tiling/routines/softmax.h"

#include <algorithm>

#include "belay/tiling_data/device_scratch.h"
#include "belay/tiling_data/softmax_tiling.h"
#include "tiling/routines/query.h"

namespace AscendC {
namespace {

using namespace belay::detail;

/// The arguments that the functions of the family share.
struct Rows {
  Rows(const char* function, const TensorShape& shape, uint32_t element_size, uint32_t statistic_size)
      : query(function), element_bytes(query.TypeSize(element_size)), statistic_bytes(query.TypeSize(statistic_size)) {
    const Extents extents = query.Rows(shape);
    count = extents.rows;
    columns = extents.columns;
  }

  Query query;
  uint32_t element_bytes, statistic_bytes;
  uint64_t count = 0, columns = 0;
};

/// What the vendor's host functions report for a routine.
struct Need {
  uint64_t row;          ///< For each row of a pass, on dav-2201.
  uint64_t least, most;  ///< On the chip that the host tiles for.
};

uint64_t InRegisters(const Rows& rows, uint32_t floats_beside_row = 8) {
  return device_scratch::SoftmaxInRegisters(rows.count, rows.columns, rows.statistic_bytes, floats_beside_row);
}

Need Plain(const Rows& rows) {
  const uint64_t row = device_scratch::SoftmaxRow(rows.columns, rows.statistic_bytes);
  return {row, TilesForRegisters() ? InRegisters(rows) : row, rows.count * row};
}

Need Flash(const Rows& rows, bool updates) {
  if (!updates) return Plain(rows);
  const uint64_t row = device_scratch::FlashUpdateRow(rows.columns, rows.statistic_bytes);
  if (!TilesForRegisters()) return {row, row, rows.count * row};
  const uint64_t most = Plain(rows).most;
  return {row, most - rows.count * kRepeatBytes, most};
}

Need FlashV2(const Rows& rows, bool updates, bool is_basic_block, bool packs_statistics) {
  const bool stages = rows.element_bytes != sizeof(float);
  const uint64_t statistic = device_scratch::Statistic(rows.statistic_bytes);
  const uint64_t row = device_scratch::FlashV2Row(rows.columns, rows.element_bytes, rows.statistic_bytes);
  Need need = {row, row, rows.count * row};
  if (TilesForRegisters()) {
    const uint64_t head = RoundUpTo<uint64_t>(rows.count, kRepeatBytes / sizeof(float)) * sizeof(float);
    const uint64_t staged_row =
        sizeof(float) * rows.columns + (rows.statistic_bytes == sizeof(float) ? 3 : 2) * statistic;
    need.least = !updates ? InRegisters(rows, is_basic_block ? 4 : 8)
                 : stages ? 2 * head + rows.count * staged_row
                          : head + rows.count * 2 * statistic;
    if (!updates) need.most = Plain(rows).most;
    return need;
  }
  uint64_t least_rows = 1;
  if (is_basic_block && rows.columns % (kRepeatBytes / sizeof(float)) == 0) {
    // Rows of this length are folded in two steps.
    constexpr uint64_t kLongRow = 1024;
    need.row = row - (stages ? statistic : 0) + (rows.columns == kLongRow ? kRepeatBytes : 0);
    least_rows = kBasicBlockRows;
    if (rows.count % kBasicBlockRows == 0) {
      constexpr uint64_t kElementsOfPass = 16 * kKiB;
      uint64_t count = rows.count;
      while (count * rows.columns >= kElementsOfPass) count /= 2;
      need.most = count * need.row;
    }
  }
  if (packs_statistics) least_rows = std::min<uint64_t>(kBlockBytes / rows.element_bytes, rows.count);
  need.least = least_rows * need.row;
  return need;
}

Need FlashV3(const Rows& rows, bool updates) {
  const uint64_t row = device_scratch::FlashV3Row(rows.columns, rows.statistic_bytes);
  if (!TilesForRegisters()) return {row, row, rows.count * row};
  const uint64_t all = Plain(rows).most - (updates ? 0 : rows.count * device_scratch::Statistic(rows.statistic_bytes));
  return {row, all, all};
}

Need Grad(const Rows& rows, bool stops_at_sum) {
  const uint64_t row = device_scratch::SoftmaxGradRow(rows.columns, rows.element_bytes, stops_at_sum);
  const uint64_t sums = RoundUpTo<uint64_t>(rows.count * sizeof(float), kRepeatBytes) * (stops_at_sum ? 1 : 2);
  return {row, TilesForRegisters() ? sums : row, rows.count * row};
}

ScratchSizes SizesOf(Rows rows, const Need& need) { return rows.query.Sizes({need.least, need.most}); }

template <typename Tiling, typename WithSetters>
void Tile(Rows rows, const Need& need, uint32_t scratch_bytes, TilingOutput<Tiling, WithSetters> output) {
  // A kernel takes what its own scratch space allows, so too little here only means one row at a time.
  const uint32_t bytes = std::max<uint64_t>(scratch_bytes, need.row);
  rows.query.Store(output, TileSoftmax<Tiling>(rows.count, rows.columns, rows.statistic_bytes, {need.row}, bytes));
}

bool IsBasicBlock(uint32_t rows, uint32_t columns, uint32_t type_size) {
  constexpr uint32_t kColumnStep = 64, kColumnLimit = 2048;
  return rows != 0 && rows % kBasicBlockRows == 0 && columns % kColumnStep == 0 &&
         columns * type_size >= kRepeatBytes && columns < kColumnLimit;
}

}  // namespace

uint32_t GetSoftMaxMaxTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize, bool /*isReuseSource*/) {
  const Rows rows(__func__, srcShape, dataTypeSize, dataTypeSize);
  return SizesOf(rows, Plain(rows)).max;
}

uint32_t GetSoftMaxMinTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize, bool /*isReuseSource*/) {
  const Rows rows(__func__, srcShape, dataTypeSize, dataTypeSize);
  return SizesOf(rows, Plain(rows)).min;
}

void SoftMaxTilingFunc(const TensorShape& srcShape, uint32_t dataTypeSize, uint32_t localWorkSpaceSize,
                       BELAY_TILING_OUTPUT(SoftMaxTiling) tiling) {
  const Rows rows(__func__, srcShape, dataTypeSize, dataTypeSize);
  Tile(rows, Plain(rows), localWorkSpaceSize, tiling);
}

uint32_t GetLogSoftMaxMaxTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize, bool /*isReuseSource*/) {
  const Rows rows(__func__, srcShape, dataTypeSize, dataTypeSize);
  return SizesOf(rows, Plain(rows)).max;
}

uint32_t GetLogSoftMaxMinTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize, bool /*isReuseSource*/) {
  const Rows rows(__func__, srcShape, dataTypeSize, dataTypeSize);
  return SizesOf(rows, Plain(rows)).min;
}

void LogSoftMaxTilingFunc(const TensorShape& srcShape, uint32_t dataTypeSize, uint32_t localWorkSpaceSize,
                          BELAY_TILING_OUTPUT(LogSoftMaxTiling) tiling) {
  const Rows rows(__func__, srcShape, dataTypeSize, dataTypeSize);
  Tile(rows, Plain(rows), localWorkSpaceSize, tiling);
}

uint32_t GetSoftMaxFlashMaxTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize, bool isUpdate,
                                   bool /*isReuseSource*/) {
  const Rows rows(__func__, srcShape, dataTypeSize, dataTypeSize);
  return SizesOf(rows, Flash(rows, isUpdate)).max;
}

uint32_t GetSoftMaxFlashMinTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize, bool isUpdate,
                                   bool /*isReuseSource*/) {
  const Rows rows(__func__, srcShape, dataTypeSize, dataTypeSize);
  return SizesOf(rows, Flash(rows, isUpdate)).min;
}

void SoftMaxFlashTilingFunc(const TensorShape& srcShape, uint32_t dataTypeSize, uint32_t localWorkSpaceSize,
                            BELAY_TILING_OUTPUT(SoftMaxTiling) tiling, bool isUpdate) {
  const Rows rows(__func__, srcShape, dataTypeSize, dataTypeSize);
  Tile(rows, Flash(rows, isUpdate), localWorkSpaceSize, tiling);
}

uint32_t GetSoftMaxFlashV2MaxTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize1, uint32_t dataTypeSize2,
                                     bool isUpdate, bool isBasicBlock, bool isFlashOutputBrc) {
  const Rows rows(__func__, srcShape, dataTypeSize1, dataTypeSize2);
  return SizesOf(rows, FlashV2(rows, isUpdate, isBasicBlock, isFlashOutputBrc)).max;
}

uint32_t GetSoftMaxFlashV2MinTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize1, uint32_t dataTypeSize2,
                                     bool isUpdate, bool isBasicBlock, bool isFlashOutputBrc) {
  const Rows rows(__func__, srcShape, dataTypeSize1, dataTypeSize2);
  return SizesOf(rows, FlashV2(rows, isUpdate, isBasicBlock, isFlashOutputBrc)).min;
}

void SoftMaxFlashV2TilingFunc(const TensorShape& srcShape, uint32_t dataTypeSize1, uint32_t dataTypeSize2,
                              uint32_t localWorkSpaceSize, BELAY_TILING_OUTPUT(SoftMaxTiling) tiling, bool isUpdate,
                              bool isBasicBlock, bool isFlashOutputBrc) {
  const Rows rows(__func__, srcShape, dataTypeSize1, dataTypeSize2);
  Tile(rows, FlashV2(rows, isUpdate, isBasicBlock, isFlashOutputBrc), localWorkSpaceSize, tiling);
}

void GetSoftMaxFlashV3MaxMinTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize1, uint32_t dataTypeSize2,
                                    uint32_t& maxValue, uint32_t& minValue, bool isUpdate, bool /*isBasicBlock*/) {
  const Rows rows(__func__, srcShape, dataTypeSize1, dataTypeSize2);
  SizesOf(rows, FlashV3(rows, isUpdate)).Store(maxValue, minValue);
}

void SoftMaxFlashV3TilingFunc(const TensorShape& srcShape, uint32_t dataTypeSize1, uint32_t dataTypeSize2,
                              uint32_t localWorkSpaceSize, BELAY_TILING_OUTPUT(SoftMaxTiling) tiling, bool isUpdate,
                              bool /*isBasicBlock*/) {
  const Rows rows(__func__, srcShape, dataTypeSize1, dataTypeSize2);
  Tile(rows, FlashV3(rows, isUpdate), localWorkSpaceSize, tiling);
}

uint32_t GetSoftMaxGradMaxTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize, bool isFront,
                                  bool /*isReuseSource*/) {
  const Rows rows(__func__, srcShape, dataTypeSize, dataTypeSize);
  return SizesOf(rows, Grad(rows, isFront)).max;
}

uint32_t GetSoftMaxGradMinTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize, bool isFront,
                                  bool /*isReuseSource*/) {
  const Rows rows(__func__, srcShape, dataTypeSize, dataTypeSize);
  return SizesOf(rows, Grad(rows, isFront)).min;
}

void SoftMaxGradTilingFunc(const TensorShape& srcShape, uint32_t dataTypeSize, uint32_t localWorkSpaceSize,
                           BELAY_TILING_OUTPUT(SoftMaxTiling) tiling, bool isFront) {
  const Rows rows(__func__, srcShape, dataTypeSize, dataTypeSize);
  Tile(rows, Grad(rows, isFront), localWorkSpaceSize, tiling);
}

bool IsBasicBlockInSoftMax(const tiling::SoftMaxTiling& tiling, uint32_t dataTypeSize) {
  return tiling.tailM == 0 && IsBasicBlock(tiling.splitM, tiling.splitK, dataTypeSize);
}

bool IsBasicBlockInSoftMax(const optiling::SoftMaxTiling& tiling, uint32_t dataTypeSize) {
  return tiling.get_tailM() == 0 && IsBasicBlock(tiling.get_splitM(), tiling.get_splitK(), dataTypeSize);
}

}  // namespace AscendC
