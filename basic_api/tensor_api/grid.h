// The few forms that the Tensor API's patterns come down to.
#pragma once

#include "belay/basic_api/tensor_api/detail/matrices.h"

namespace belay::detail::te {

/// Lines of elements: the rows of a matrix or, if it is transposed, its columns. They are either whole, or cut into
/// pieces that lie in strips, one line's piece after another.
struct Grid {
  bool is_in_strips() const { return strip_width != 0; }
  int64_t BytesOf(int64_t elements) const { return CeilDivide<int64_t>(elements * bits, 8); }
  Address MatrixAt(int64_t index) const { return at + BytesOf(index * matrix_pitch); }

  Address at;
  int64_t bits;
  bool is_transposed;
  int64_t lines, length;
  int64_t pitch;  ///< Between lines, or between strips.
  int64_t strip_width;
  int64_t matrices, matrix_pitch;
};

/// Two scales that are neighbours along k count as one element of 16 bits. `k_is_along_rows` is for those.
/// Stops the launch if the strides are of no known form. `name` is the parameter's.
Grid GridOf(const char* name, Matrices matrices, bool k_is_along_rows = false);

/// Makes the lines of a feature map one matrix, if they adjoin.
Matrices Flattened(Matrices image);

/// Cuts both down to what they have in common.
void Intersect(Grid& a, Grid& b);

}  // namespace belay::detail::te
