// The arguments of the normalisations.
#pragma once

#include "belay/adv_api/detail/routine.h"
#include "belay/tiling_data/routine_tilings.h"

namespace belay::detail {

struct NormShape {
  uint32_t rows, columns;
  uint32_t pitch;       ///< The columns with their padding.
  uint32_t tiled_rows;  ///< The most rows in a pass, unless 0.
};

template <typename Tiling>
NormShape ShapeOfNorm(const Tiling& tiling, uint32_t tiled_rows) {
  return {tiling.bLength * tiling.sLength, tiling.originalHLength, tiling.hLength, tiled_rows};
}

/// What a normalisation reads and writes in any case. Without gamma or beta, that step is left out.
struct NormOperands {
  AnyTensor dst, src, gamma, beta, scratch;
  float epsilon;
};

struct LayerNormCall {
  NormShape shape;
  NormOperands operands;
  AnyTensor mean, variance, rstd;            ///< Each is stored if it is present.
  AnyTensor in_mean = {}, in_variance = {};  ///< If present, they replace those of src.
  AnyTensor residual = {};                   ///< If present, the rows are src * alpha + residual.
  float alpha = 1;
};

struct RmsNormCall {
  NormShape shape;
  NormOperands operands;
};

/// Normalises each column, and scales each row.
struct BatchNormCall {
  uint32_t batches, columns, tiled_columns;
  NormOperands operands;
  AnyTensor mean, variance;
};

struct GroupNormCall {
  const GroupNormTiling& tiling;
  NormOperands operands;
  AnyTensor mean, variance;
};

struct LayerNormGradCall {
  NormShape shape;
  AnyTensor dx, normalized, dy, x, variance, mean, gamma, scratch;
  float epsilon;
  bool reuses_source;
};

struct LayerNormGradBetaCall {
  NormShape shape;
  AnyTensor dgamma, dbeta, normalized, dy, scratch;
};

/// The vendor's library follows the passes of a tiling, where Belay reads only its shape. These tell the checker if
/// the passes do not cover that shape, or do not fit in the scratch space.
BELAY_API void RemarkOnPasses(const LayerNormTiling& tiling, const AnyTensor& scratch) noexcept;
BELAY_API void RemarkOnPasses(const RmsNormTiling& tiling) noexcept;

BELAY_API void Run(const LayerNormCall& call) noexcept;
BELAY_API void Run(const RmsNormCall& call) noexcept;
BELAY_API void Run(const BatchNormCall& call) noexcept;
BELAY_API void Run(const GroupNormCall& call) noexcept;
BELAY_API void Run(const LayerNormGradCall& call) noexcept;
BELAY_API void Run(const LayerNormGradBetaCall& call) noexcept;

}  // namespace belay::detail
