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
  bool has_unit_flags;
};

/// The conversion that the fixpipe must make. Stops the launch if that needs scales, and none are set.
QuantMode_t ConversionOf(const ProductKind& kind, const Product& product);

/// The elements in a row of C that holds `columns`.
int64_t PaddedColumns(const MatrixKind& c, int64_t columns);

/// The quantisation words of `count` columns, from that column of base blocks on. If L1 lacks them they go to `room`.
Address ScalesInL1(const Product& product, int64_t column, int64_t count, Address room);

void StoreBlock(const ModuleCall& call, const FinishedBlock& block, const Destination& to);

}  // namespace belay::detail::gemm
