// How host code describes a tensor.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "belay/tiling/types.h"

namespace ge {

class Shape {
 public:
  Shape() = default;
  explicit Shape(std::vector<int64_t> dims) : dims_(std::move(dims)) {}

  /// These give the number of axes, and all their extents.
  ///@{
  size_t GetDimNum() const { return dims_.size(); }
  std::vector<int64_t> GetDims() const { return dims_; }
  ///@}
  /// Gives the extent of an axis, or 0 beyond the last.
  int64_t GetDim(size_t index) const { return index < dims_.size() ? dims_[index] : 0; }

  /// Sets the extent of an axis. It returns 0, or an error code if there is no such axis.
  uint32_t SetDim(size_t index, int64_t extent) {
    if (index >= dims_.size()) return UINT32_MAX;
    dims_[index] = extent;
    return 0;
  }

  /// Gives the number of elements: 0 without axes, and -1 if an extent is negative or the product overflows.
  int64_t GetShapeSize() const {
    int64_t size = dims_.empty() ? 0 : 1;
    for (const int64_t extent : dims_) {
      if (extent < 0 || __builtin_mul_overflow(size, extent, &size)) return -1;
    }
    return size;
  }

 private:
  std::vector<int64_t> dims_;
};

}  // namespace ge

namespace AscendC {

using TensorShape = ge::Shape;
using TensorDataType = ge::DataType;

}  // namespace AscendC
