// A matrix that kernels take through UB, a few rows at a time.
#pragma once

#include <cmath>

#include "benchmarks/comparison.h"
#include "kernel_operator.h"

namespace belay::bench {
// Sources for different chips include this.
namespace {

using namespace AscendC;

constexpr uint32_t kRows = 4096, kColumns = 1024, kBlocks = 32;
constexpr uint32_t kTileRows = 8, kTile = kTileRows * kColumns;

/// Takes this block's rows through a pair of queues, and calls `compute(y, x)` on each tile.
template <uint8_t kBuffers = 2, typename Compute>
__aicore__ void ForEachTile(TPipe& pipe, __gm__ float* y, __gm__ float* x, uint32_t rows, Compute compute) {
  const uint32_t share = rows / kBlocks * kColumns;
  GlobalTensor<float> x_global, y_global;
  x_global.SetGlobalBuffer(x + GetBlockIdx() * share, share);
  y_global.SetGlobalBuffer(y + GetBlockIdx() * share, share);
  TQue<TPosition::VECIN, 1> x_queue;
  TQue<TPosition::VECOUT, 1> y_queue;
  pipe.InitBuffer(x_queue, kBuffers, kTile * sizeof(float));
  pipe.InitBuffer(y_queue, kBuffers, kTile * sizeof(float));
  for (uint32_t at = 0; at < share; at += kTile) {
    LocalTensor<float> x_tile = x_queue.AllocTensor<float>();
    DataCopy(x_tile, x_global[at], kTile);
    x_queue.EnQue(x_tile);

    x_tile = x_queue.DeQue<float>();
    LocalTensor<float> y_tile = y_queue.AllocTensor<float>();
    compute(y_tile, x_tile);
    y_queue.EnQue(y_tile);
    x_queue.FreeTensor(x_tile);

    y_tile = y_queue.DeQue<float>();
    DataCopy(y_global[at], y_tile, kTile);
    y_queue.FreeTensor(y_tile);
  }
}

/// Every row alternates between 1 and -1. `bind(y, x, weights, rows)` gives the work; gamma and beta are all 2.
template <typename Bind>
Side OnRows(float expected_for_one, Bind bind, uint32_t rows = kRows) {
  return [=](benchmark::State& state) {
    const Buffer<float> x(rows * kColumns, 1), y(rows * kColumns), weights(2 * kColumns, 2);
    for (uint32_t i = 1; i < rows * kColumns; i += 2) x[i] = -1;
    const auto work = bind(y.data(), x.data(), weights.data(), rows);
    for (auto _ : state) work();
    Verify(state, std::fabs(y[rows * kColumns - 2] / expected_for_one - 1) < 1e-4);
  };
}

const float kSoftmaxOfOne = 2 / (kColumns * (1 + std::exp(-2.0F)));

}  // namespace
}  // namespace belay::bench
