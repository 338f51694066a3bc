// Takes a base block of C out of L0C.
#pragma once

#include "adv_api/matmul/plan.h"
#include "belay/chip/transfer_modes.h"

namespace belay::detail::gemm {

struct FinishedBlock {
  const Plan& plan;
  Step step;
  int64_t ordinal;  ///< Among those that its request stores.
  Address accumulator;
  Address staged_scales;  ///< Room in L1 for its columns' quantisation words.
  bool has_unit_flags;
};

/// The conversion that the fixpipe must make. Stops the launch if that needs scales, and none are set.
QuantMode_t ConversionOf(const ProductKind& kind, const Product& product);

/// The elements in a row of C that holds `columns`.
int64_t PaddedColumns(const MatrixKind& c, int64_t columns);

void StoreBlock(const ProductKind& kind, const Product& product, const FinishedBlock& block, const Destination& to);

}  // namespace belay::detail::gemm
