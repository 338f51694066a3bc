// softmax(Q K^T / sqrt(d)) V in one mixed kernel, without ever storing the scores of more than one tile of keys.
// Each vector core takes a band of queries. It has its cube core do both products, and does the softmax between them.
#pragma once

#include <algorithm>

#include "kernel_operator.h"
#include "lib/matmul_intf.h"
#include "tiling/tiling_api.h"

namespace attention {

using namespace AscendC;

constexpr int kDepth = 128;             // Of a query, a key and a value.
constexpr int kBand = 128;              // Queries for each vector core.
constexpr int kTile = 128;              // Keys at a time.
constexpr float kScale = 0.088388348f;  // 1 / sqrt(kDepth).
constexpr int kPerBlock = 8;            // A row's maximum, sum and decay each fill a 32-byte block.

struct AttentionTiling {
  TCubeTiling scores, values;
  SoftMaxTiling softmax;
  uint32_t scratch_bytes;
};

template <TPosition kPosition, typename T, bool kTransposed = false>
using RowMajor = MatmulType<kPosition, CubeFormat::ND, T, kTransposed>;

template <typename T>
__aicore__ LocalTensor<T> TakeUb(TPipe& pipe, uint32_t count) {
  TBuf<> buffer;
  pipe.InitBuffer(buffer, count * sizeof(T));
  return buffer.Get<T>();
}

template <typename T>
__aicore__ GlobalTensor<T> At(__gm__ T* start) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(start);
  return tensor;
}

// Pairs a repeat of each row of the output with that row's block of a statistic.
constexpr BinaryRepeatParams kByRow(1, 1, 0, kDepth / kPerBlock, kDepth / kPerBlock, 1);
constexpr int kRepeat = 64;

__global__ __mix__(1, 2) void Attend(__gm__ half* q, __gm__ half* k, __gm__ half* v, __gm__ float* out, int keys,
                                     __kfc_workspace__ __gm__ uint8_t* workspace, AttentionTiling tiling) {
  TPipe pipe;
  Matmul<RowMajor<TPosition::GM, half>, RowMajor<TPosition::GM, half, true>, RowMajor<TPosition::VECIN, float>> score;
  Matmul<RowMajor<TPosition::VECOUT, half>, RowMajor<TPosition::GM, half>, RowMajor<TPosition::VECIN, float>> weigh;
  REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), score, &tiling.scores, weigh, &tiling.values);

  const auto scores = TakeUb<float>(pipe, kBand * kTile);
  const auto weights = TakeUb<half>(pipe, kBand * kTile);
  const auto total = TakeUb<float>(pipe, kBand * kDepth);
  const auto& part = scores;  // Which are free again once they have become weights.
  static_assert(kDepth <= kTile);
  const auto max = TakeUb<float>(pipe, kBand * kPerBlock), sum = TakeUb<float>(pipe, kBand * kPerBlock);
  const auto decay = TakeUb<float>(pipe, kBand * kPerBlock);
  const auto scratch = TakeUb<uint8_t>(pipe, tiling.scratch_bytes);
  const SoftMaxShapeInfo shape = {kBand, kTile, kBand, kTile};
  const int64_t first = GetBlockIdx() * kBand * kDepth;

  Duplicate(total, 0.0f, kBand * kDepth);
  for (int key = 0; key < keys; key += kTile) {
    score.SetTensorA(At(q + first));
    score.SetTensorB(At(k + key * kDepth), true);
    score.IterateAll(scores);
    score.End();

    Muls(scores, scores, kScale, kBand * kTile);
    if (key == 0) {
      SoftmaxFlashV2<float, false>(scores, sum, max, scores, decay, sum, max, scratch, tiling.softmax, shape);
    } else {
      // The maximum may have risen, and what has been summed so far shrinks to match.
      SoftmaxFlashV2<float, true>(scores, sum, max, scores, decay, sum, max, scratch, tiling.softmax, shape);
      for (int at = 0; at < kDepth; at += kRepeat) Mul(total[at], total[at], decay, kRepeat, kBand, kByRow);
    }
    Cast(weights, scores, RoundMode::CAST_RINT, kBand * kTile);

    weigh.SetTensorA(weights);
    weigh.SetTensorB(At(v + key * kDepth));
    weigh.IterateAll(part);
    weigh.End();
    Add(total, total, part, kBand * kDepth);
  }
  for (int at = 0; at < kDepth; at += kRepeat) Div(total[at], total[at], sum, kRepeat, kBand, kByRow);
  const TEventID event = pipe.FetchEventID(HardEvent::V_MTE3);
  SetFlag<HardEvent::V_MTE3>(event);
  WaitFlag<HardEvent::V_MTE3>(event);
  DataCopy(At(out + first), total, kBand * kDepth);
}

inline TCubeTiling TileProduct(int n, int k, matmul_tiling::TPosition a_position, bool b_transposed) {
  namespace host = matmul_tiling;
  host::MatmulApiTiling tiler(*platform_ascendc::PlatformAscendCManager::GetInstance("Ascend910B1"));
  tiler.SetAType(a_position, host::CubeFormat::ND, host::DataType::DT_FLOAT16);
  tiler.SetBType(host::TPosition::GM, host::CubeFormat::ND, host::DataType::DT_FLOAT16, b_transposed);
  tiler.SetCType(host::TPosition::VECIN, host::CubeFormat::ND, host::DataType::DT_FLOAT);
  tiler.SetOrgShape(kBand, n, k);
  TCubeTiling tiling;
  tiler.GetTiling(tiling);
  return tiling;
}

inline AttentionTiling TileAttention() {
  AttentionTiling tiling;
  tiling.scores = TileProduct(kTile, kDepth, matmul_tiling::TPosition::GM, true);
  tiling.values = TileProduct(kDepth, kTile, matmul_tiling::TPosition::VECOUT, false);
  const TensorShape shape(std::vector<int64_t>{kBand, kTile});
  constexpr uint32_t kUbLeft = 20 << 10;
  tiling.scratch_bytes = std::min(kUbLeft, GetSoftMaxFlashV2MaxTmpSize(shape, sizeof(float), sizeof(float), true));
  SoftMaxFlashV2TilingFunc(shape, sizeof(float), sizeof(float), tiling.scratch_bytes, tiling.softmax, true);
  return tiling;
}

}  // namespace attention
