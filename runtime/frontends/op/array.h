#pragma once

#include <string>
#include <vector>

#include "belay/tiling/types.h"

namespace belay::frontends {

/// A tensor in host memory, as a kernel takes it: in row-major order, with elements of less than a byte packed.
struct Array {
  /// Of zeros. Throws Error for a negative extent, or more bytes than any part has.
  static Array Make(ge::DataType type, std::vector<int64_t> shape);

  /// Keeps the first elements, as many as `smaller` has.
  void ShrinkTo(std::vector<int64_t> smaller);

  size_t count() const;
  /// The position along each axis of the element with that number.
  std::vector<int64_t> IndexOf(size_t element) const;

  ge::DataType type = ge::DT_UNDEFINED;
  std::vector<int64_t> shape;
  std::vector<uint8_t> bytes;
};

/// Throws Error for a value that an integer type cannot hold exactly.
Array Convert(const Array& array, ge::DataType type);

/// Throws an Error that lists the names.
ge::DataType ParseType(std::string_view name);

}  // namespace belay::frontends
