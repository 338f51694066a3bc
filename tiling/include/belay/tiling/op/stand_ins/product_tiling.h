// Belay's search for a Matmul's tiling, in the units of the vendor's closed library.
#pragma once

#include <optional>

#include "belay/tiling/op/contexts.h"

namespace belay::detail {

struct ProductShape {
  int64_t batch, m, n, k;
  ge::DataType type;  ///< Of both operands.
  bool transposes_a, transposes_b, has_bias;
};

struct ProductTiling {
  int64_t batch_cores, m_cores, n_cores;
  /// A base block. A fractal is 16 rows or columns, and 32 bytes along K.
  int64_t m_fractals, n_fractals, k_fractals;
  /// The base blocks that one slot of L1 holds.
  int64_t m_step, n_step, a_k_step, b_k_step;
  int64_t a_slots, b_slots, accumulators;
};

/// For the cube cores of the context's platform. Empty, with a message, if no tiling fits.
BELAY_TILING_API std::optional<ProductTiling> TileProduct(const gert::TilingContext& context,
                                                          const ProductShape& shape);

}  // namespace belay::detail
