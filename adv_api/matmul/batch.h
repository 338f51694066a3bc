// Batches of products. Each product is a request of its own, and L1 holds a whole batch if it can.
#pragma once

#include "adv_api/matmul/engine.h"
#include "belay/adv_api/matmul/detail/matmul_object.h"

namespace belay::detail::gemm {

/// Where the matrices of a batch lie, in elements.
struct Arrangement {
  int64_t row_pitch, matrix_pitch;
  /// After this many matrices comes a step of `group_pitch` instead; 0 for never.
  int64_t group = 0, group_pitch = 0;

  int64_t OffsetOf(int64_t index) const {
    return group == 0 ? index * matrix_pitch : index / group * group_pitch + index % group * matrix_pitch;
  }
};

struct Arrangements {
  Arrangement a, b, c;
  /// How many products add up to each matrix of C.
  int64_t reduced;
};

/// Finds the operands and the result of each product, in batches of one shape that lie one after another.
class Batches {
 public:
  /// `first` names the first matrix of each operand. It stops the launch if the shape makes no sense.
  Batches(const ProductKind& kind, const Product& first, const BatchShape& shape, const Destination& to);

  /// The products in one batch.
  int64_t size() const { return std::max(shape_.a, shape_.b); }
  // `index` counts products through all the batches.
  Product ProductAt(int64_t index) const;
  Work WorkAt(int64_t index) const;

 private:
  const ProductKind& kind_;
  BatchShape shape_;
  Destination to_;
  Arrangements arrangements_;
  Product first_;  ///< Its tiling describes one matrix.
  int64_t step_count_;
};

}  // namespace belay::detail::gemm
