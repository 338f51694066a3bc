#include "belay/tiling/routines/layout.h"

#include "tiling/routines/query.h"

namespace AscendC {
namespace {

using namespace belay::detail;

void SizeOneBlock(const char* function, const TensorShape& shape, uint32_t& maxValue, uint32_t& minValue) {
  Query query(function);
  query.Count(shape);
  query.Sizes(row_scratch::kOneBlock, 1).Store(maxValue, minValue);
}

}  // namespace

void GetBroadCastMaxMinTmpSize(const platform_ascendc::PlatformAscendC& /*platform*/, const TensorShape& /*srcShape*/,
                               const TensorShape& dstShape, uint32_t /*typeSize*/, bool /*isReuseSource*/,
                               uint32_t& maxValue, uint32_t& minValue) {
  SizeOneBlock(__func__, dstShape, maxValue, minValue);
}

void GetArangeMaxMinTmpSize(uint32_t& maxValue, uint32_t& minValue) { maxValue = minValue = 0; }

void GetArithProgressionMaxMinTmpSize(uint32_t& maxValue, uint32_t& minValue) {
  GetArangeMaxMinTmpSize(maxValue, minValue);
}

void GetPadMaxMinTmpSize(const TensorShape& srcShape, uint32_t /*typeSize*/, uint32_t& maxValue, uint32_t& minValue) {
  SizeOneBlock(__func__, srcShape, maxValue, minValue);
}

void PadTilingFunc(const TensorShape& srcShape, const TensorShape& oriSrcShape, uint32_t /*stackBufferSize*/,
                   uint32_t /*typeSize*/, BELAY_TILING_OUTPUT(PadTiling) tiling) {
  Query query(__func__);
  const auto [rows, columns] = query.Rows(srcShape);
  query.Store(tiling, PadTiling{rows, columns, query.Rows(oriSrcShape).columns});
}

void GetUnPadMaxMinTmpSize(const platform_ascendc::PlatformAscendC& /*platform*/, const TensorShape& srcShape,
                           uint32_t /*typeSize*/, uint32_t& maxValue, uint32_t& minValue) {
  SizeOneBlock(__func__, srcShape, maxValue, minValue);
}

void UnPadTilingFunc(const TensorShape& srcShape, uint32_t /*stackBufferSize*/, uint32_t /*typeSize*/,
                     BELAY_TILING_OUTPUT(UnPadTiling) tiling) {
  Query query(__func__);
  const auto [rows, columns] = query.Rows(srcShape);
  query.Store(tiling, UnPadTiling{rows, columns});
}

}  // namespace AscendC
