// A product as base blocks, and where they go in a cube core's buffers.
#pragma once

#include <algorithm>
#include <optional>

#include "belay/adv_api/matmul/detail/product.h"

namespace belay::detail::gemm {

/// An axis cut into blocks, of which the last may be short.
struct Cutting {
  int64_t length, base;

  int64_t count() const { return CeilDivide(length, base); }
  /// Of `blocks` blocks from block `first` on.
  int64_t LengthOf(int64_t first, int64_t blocks = 1) const { return std::min(base * blocks, length - first * base); }
};

/// What one Iterate computes: a base block of C, over some blocks of K.
struct Step {
  int64_t row, column;
  int64_t first_k, k_count;
};

/// How one operand passes through L1.
struct OperandPlan {
  OperandTraits traits;
  Cutting outer;
  int64_t outer_step, k_step;  ///< The blocks of a slot.
  int64_t slots;
  int64_t piece_outer, piece_k;  ///< The blocks that one copy brings.
  int64_t block_bytes;
  int64_t pitch;  ///< In elements between rows or, for NZ, the rows.

  /// Above 0, a slot holds this many whole matrices of a batch.
  int64_t matrices = 0, matrix_bytes = 0;

  int64_t slot_bytes() const { return matrices != 0 ? matrices * matrix_bytes : outer_step * k_step * block_bytes; }
  int64_t l1_bytes() const { return traits.in_l1 ? 0 : slots * slot_bytes(); }
};

class Plan {
 public:
  /// Stops the launch if the tiling makes no sense or does not fit the chip.
  Plan(const ProductKind& kind, const Product& product);

  int64_t step_count() const { return a.outer.count() * b.outer.count() * (by_k_block_ ? k.count() : 1); }
  Step StepAt(int64_t index) const;
  /// Whether the policy computes it.
  bool Includes(const Step& step) const;
  /// The step after `index`, if the two are multiplied as one outer product.
  std::optional<Step> PartnerOf(int64_t index) const;
  int64_t l1_bytes() const { return a.l1_bytes() + b.l1_bytes() + side_bytes; }
  int64_t l0c_bytes() const { return accumulators * accumulator_bytes; }

  Cutting k;
  OperandPlan a, b;
  int64_t side_bytes;  ///< For the scales of the operands, the bias, and the quantisation words.
  int64_t l0_halves;
  int64_t accumulator_bytes, accumulators;

 private:
  void HoldBatches(const ProductKind& kind, const Product& product);

  bool columns_first_;
  bool pairs_steps_;
  int64_t band_;  ///< How many blocks along the slower axis are visited together.
  bool by_k_block_;
  Triangle triangle_;
};

}  // namespace belay::detail::gemm
