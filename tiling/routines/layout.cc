#include "belay/tiling/routines/layout.h"

#include "tiling/platform/figures.h"
#include "tiling/routines/query.h"

namespace AscendC {
namespace {

using namespace belay::detail;

constexpr uint32_t kMatrixTranspose = 7;

}  // namespace

void GetBroadCastMaxMinTmpSize(const platform_ascendc::PlatformAscendC& platform, const TensorShape& srcShape,
                               const TensorShape& dstShape, uint32_t typeSize, bool /*isReuseSource*/,
                               uint32_t& maxValue, uint32_t& minValue) {
  Query query(__func__);
  const auto [rows, columns] = query.Rows(dstShape);
  const device_scratch::BroadcastShape shape = {.source_count = query.Count(srcShape),
                                                .rows = rows,
                                                .columns = columns,
                                                .element_bytes = typeSize,
                                                .repeats_columns = query.Rows(srcShape).columns == 1};
  const bool in_registers = ArchitectureOf(platform.GetSocVersion()).has_vector_registers;
  query.Sizes(in_registers ? ScratchRange{} : device_scratch::Broadcast(shape)).Store(maxValue, minValue);
}

void GetArangeMaxMinTmpSize(uint32_t& maxValue, uint32_t& minValue) { maxValue = minValue = 0; }

void GetArithProgressionMaxMinTmpSize(uint32_t& maxValue, uint32_t& minValue) {
  GetArangeMaxMinTmpSize(maxValue, minValue);
}

void GetPadMaxMinTmpSize(const TensorShape& srcShape, uint32_t /*typeSize*/, uint32_t& maxValue, uint32_t& minValue) {
  Query query(__func__);
  query.Sizes(device_scratch::Pad(query.Count(srcShape))).Store(maxValue, minValue);
}

void PadTilingFunc(const TensorShape& srcShape, const TensorShape& oriSrcShape, uint32_t /*stackBufferSize*/,
                   uint32_t /*typeSize*/, BELAY_TILING_OUTPUT(PadTiling) tiling) {
  Query query(__func__);
  const auto [rows, columns] = query.Rows(srcShape);
  query.Store(tiling, PadTiling{rows, columns, query.Rows(oriSrcShape).columns});
}

void GetUnPadMaxMinTmpSize(const platform_ascendc::PlatformAscendC& /*platform*/, const TensorShape& srcShape,
                           uint32_t /*typeSize*/, uint32_t& maxValue, uint32_t& minValue) {
  Query query(__func__);
  query.Count(srcShape);
  query.Sizes({}).Store(maxValue, minValue);
}

void UnPadTilingFunc(const TensorShape& srcShape, uint32_t /*stackBufferSize*/, uint32_t /*typeSize*/,
                     BELAY_TILING_OUTPUT(UnPadTiling) tiling) {
  Query query(__func__);
  const auto [rows, columns] = query.Rows(srcShape);
  query.Store(tiling, UnPadTiling{rows, columns});
}

void GetTransposeMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, uint32_t transposeType,
                               uint32_t& maxValue, uint32_t& minValue) {
  Query query(__func__);
  query.Count(srcShape);
  const uint32_t positions = transposeType < kMatrixTranspose ? query.Axis(srcShape, 4, 2) : 0;
  query.Sizes(device_scratch::Transpose(transposeType, positions, typeSize)).Store(maxValue, minValue);
}

void GetTransposeTilingInfo(const TensorShape& srcShape, uint32_t /*stackBufferSize*/, uint32_t typeSize,
                            uint32_t transposeType, BELAY_TILING_OUTPUT(ConfusionTransposeTiling) tiling) {
  Query query(__func__);
  query.Count(srcShape);
  query.Require(transposeType >= 1 && transposeType <= kMatrixTranspose, "transposeType must be from 1 to 7");
  const bool is_matrix = transposeType == kMatrixTranspose;
  const auto axis = [&](size_t index) {
    return is_matrix && index >= 2 ? 0 : query.Axis(srcShape, is_matrix ? 2 : 4, index);
  };
  query.Store(tiling,
              ConfusionTransposeTiling{kBlockBytes / query.TypeSize(typeSize), axis(0), axis(1), axis(3), axis(2)});
}

void GetConfusionTransposeMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, uint32_t transposeType,
                                        uint32_t& maxValue, uint32_t& minValue) {
  GetTransposeMaxMinTmpSize(srcShape, typeSize, transposeType, maxValue, minValue);
}

void GetConfusionTransposeTilingInfo(const TensorShape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                                     uint32_t transposeType, BELAY_TILING_OUTPUT(ConfusionTransposeTiling) tiling) {
  GetTransposeTilingInfo(srcShape, stackBufferSize, typeSize, transposeType, tiling);
}

void GetConfusionTransposeOnlyTilingInfo(const TensorShape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                                         BELAY_TILING_OUTPUT(ConfusionTransposeTiling) tiling) {
  GetTransposeTilingInfo(srcShape, stackBufferSize, typeSize, kMatrixTranspose, tiling);
}

bool GetTransDataMaxMinTmpSize(const platform_ascendc::PlatformAscendC& /*platform*/, const TensorShape& srcShape,
                               const TensorShape& dstShape, TensorDataType /*dataType*/, const TransDataConfig& config,
                               uint32_t& maxValue, uint32_t& minValue) {
  Query query(__func__);
  query.Count(srcShape);
  query.Count(dstShape);
  query.Require(IsTransDataPair(config), "it converts only between NCDHW and NDC1HWC0 or FRACTAL_Z_3D");
  const bool to_blocked = config.srcFormat == DataFormat::NCDHW;
  const auto axis = [&](size_t index) -> uint64_t { return query.Axis(to_blocked ? srcShape : dstShape, 5, index); };
  const bool is_fractal = (to_blocked ? config.dstFormat : config.srcFormat) == DataFormat::FRACTAL_Z_3D;
  return query
      .Sizes({device_scratch::TransData({axis(0), axis(1), axis(2), axis(3) * axis(4)}, is_fractal, to_blocked)})
      .Store(maxValue, minValue);
}

}  // namespace AscendC
