#include "belay/tiling/routines/softmax.h"

#include <algorithm>

#include "belay/tiling_data/softmax_tiling.h"
#include "tiling/routines/query.h"

namespace AscendC {
namespace {

using namespace belay::detail;

using NeedOfRows = RowScratch (*)(uint64_t columns);

RowScratch Plain(uint64_t columns) { return row_scratch::Softmax(columns, true, row_scratch::kSoftmaxStatistics); }
RowScratch Flash(uint64_t columns) { return row_scratch::Softmax(columns, true, row_scratch::kFlashStatistics); }
RowScratch Grad(uint64_t columns) { return row_scratch::SoftmaxGrad(columns, true); }

ScratchSizes SizesOf(const char* function, NeedOfRows need, const TensorShape& shape, uint32_t type_size) {
  Query query(function);
  query.TypeSize(type_size);
  const auto [rows, columns] = query.Rows(shape);
  return query.Sizes(need(columns), rows);
}

template <typename Tiling, typename WithSetters>
void Tile(const char* function, NeedOfRows need, const TensorShape& shape, uint32_t statistic_bytes,
          uint32_t scratch_bytes, TilingOutput<Tiling, WithSetters> output) {
  Query query(function);
  const auto [rows, columns] = query.Rows(shape);
  // A kernel takes what its own scratch space allows, so too little here only means one row at a time.
  const uint32_t bytes = std::max<uint64_t>(scratch_bytes, need(columns).MinBytes());
  query.Store(output, TileSoftmax<Tiling>(rows, columns, query.TypeSize(statistic_bytes), need(columns), bytes));
}

bool IsBasicBlock(uint32_t rows, uint32_t columns, uint32_t type_size) {
  constexpr uint32_t kColumnStep = 64, kColumnLimit = 2048;
  return rows != 0 && rows % kBasicBlockRows == 0 && columns % kColumnStep == 0 &&
         columns * type_size >= kRepeatBytes && columns < kColumnLimit;
}

}  // namespace

uint32_t GetSoftMaxMaxTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize, bool /*isReuseSource*/) {
  return SizesOf(__func__, Plain, srcShape, dataTypeSize).max;
}

uint32_t GetSoftMaxMinTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize, bool /*isReuseSource*/) {
  return SizesOf(__func__, Plain, srcShape, dataTypeSize).min;
}

void SoftMaxTilingFunc(const TensorShape& srcShape, uint32_t dataTypeSize, uint32_t localWorkSpaceSize,
                       BELAY_TILING_OUTPUT(SoftMaxTiling) tiling) {
  Tile(__func__, Plain, srcShape, dataTypeSize, localWorkSpaceSize, tiling);
}

uint32_t GetLogSoftMaxMaxTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize, bool /*isReuseSource*/) {
  return SizesOf(__func__, Plain, srcShape, dataTypeSize).max;
}

uint32_t GetLogSoftMaxMinTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize, bool /*isReuseSource*/) {
  return SizesOf(__func__, Plain, srcShape, dataTypeSize).min;
}

void LogSoftMaxTilingFunc(const TensorShape& srcShape, uint32_t dataTypeSize, uint32_t localWorkSpaceSize,
                          BELAY_TILING_OUTPUT(LogSoftMaxTiling) tiling) {
  Tile(__func__, Plain, srcShape, dataTypeSize, localWorkSpaceSize, tiling);
}

uint32_t GetSoftMaxFlashMaxTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize, bool isUpdate,
                                   bool /*isReuseSource*/) {
  return SizesOf(__func__, isUpdate ? Flash : Plain, srcShape, dataTypeSize).max;
}

uint32_t GetSoftMaxFlashMinTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize, bool isUpdate,
                                   bool /*isReuseSource*/) {
  return SizesOf(__func__, isUpdate ? Flash : Plain, srcShape, dataTypeSize).min;
}

void SoftMaxFlashTilingFunc(const TensorShape& srcShape, uint32_t dataTypeSize, uint32_t localWorkSpaceSize,
                            BELAY_TILING_OUTPUT(SoftMaxTiling) tiling, bool isUpdate) {
  Tile(__func__, isUpdate ? Flash : Plain, srcShape, dataTypeSize, localWorkSpaceSize, tiling);
}

uint32_t GetSoftMaxFlashV2MaxTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize1, uint32_t /*dataTypeSize2*/,
                                     bool /*isUpdate*/, bool /*isBasicBlock*/, bool /*isFlashOutputBrc*/) {
  return SizesOf(__func__, Flash, srcShape, dataTypeSize1).max;
}

uint32_t GetSoftMaxFlashV2MinTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize1, uint32_t /*dataTypeSize2*/,
                                     bool /*isUpdate*/, bool /*isBasicBlock*/, bool /*isFlashOutputBrc*/) {
  return SizesOf(__func__, Flash, srcShape, dataTypeSize1).min;
}

void SoftMaxFlashV2TilingFunc(const TensorShape& srcShape, uint32_t /*dataTypeSize1*/, uint32_t dataTypeSize2,
                              uint32_t localWorkSpaceSize, BELAY_TILING_OUTPUT(SoftMaxTiling) tiling, bool /*isUpdate*/,
                              bool /*isBasicBlock*/, bool /*isFlashOutputBrc*/) {
  Tile(__func__, Flash, srcShape, dataTypeSize2, localWorkSpaceSize, tiling);
}

void GetSoftMaxFlashV3MaxMinTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize1, uint32_t /*dataTypeSize2*/,
                                    uint32_t& maxValue, uint32_t& minValue, bool /*isUpdate*/, bool /*isBasicBlock*/) {
  SizesOf(__func__, row_scratch::SoftmaxFlashV3, srcShape, dataTypeSize1).Store(maxValue, minValue);
}

void SoftMaxFlashV3TilingFunc(const TensorShape& srcShape, uint32_t /*dataTypeSize1*/, uint32_t dataTypeSize2,
                              uint32_t localWorkSpaceSize, BELAY_TILING_OUTPUT(SoftMaxTiling) tiling, bool /*isUpdate*/,
                              bool /*isBasicBlock*/) {
  Tile(__func__, row_scratch::SoftmaxFlashV3, srcShape, dataTypeSize2, localWorkSpaceSize, tiling);
}

uint32_t GetSoftMaxGradMaxTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize, bool /*isFront*/,
                                  bool /*isReuseSource*/) {
  return SizesOf(__func__, Grad, srcShape, dataTypeSize).max;
}

uint32_t GetSoftMaxGradMinTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize, bool /*isFront*/,
                                  bool /*isReuseSource*/) {
  return SizesOf(__func__, Grad, srcShape, dataTypeSize).min;
}

void SoftMaxGradTilingFunc(const TensorShape& srcShape, uint32_t dataTypeSize, uint32_t localWorkSpaceSize,
                           BELAY_TILING_OUTPUT(SoftMaxTiling) tiling, bool /*isFront*/) {
  Tile(__func__, Grad, srcShape, dataTypeSize, localWorkSpaceSize, tiling);
}

bool IsBasicBlockInSoftMax(const tiling::SoftMaxTiling& tiling, uint32_t dataTypeSize) {
  return tiling.tailM == 0 && IsBasicBlock(tiling.splitM, tiling.splitK, dataTypeSize);
}

bool IsBasicBlockInSoftMax(const optiling::SoftMaxTiling& tiling, uint32_t dataTypeSize) {
  return tiling.get_tailM() == 0 && IsBasicBlock(tiling.get_splitM(), tiling.get_splitK(), dataTypeSize);
}

}  // namespace AscendC
