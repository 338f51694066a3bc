// One call of a host function, which checks its arguments as it reads them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "belay/tiling/shape.h"
#include "belay/tiling_data/device_scratch.h"

namespace belay::detail {

struct Extents {
  uint32_t rows, columns;
};

struct ScratchSizes {
  /// Returns whether the query was accepted.
  bool Store(uint32_t& max_bytes, uint32_t& min_bytes) const {
    max_bytes = max;
    min_bytes = min;
    return is_valid;
  }

  uint32_t max = 0, min = 0;
  bool is_valid = false;
};

/// Whether the chip that the host tiles for computes the library's routines in its registers.
bool TilesForRegisters();

/// The first argument that is wrong is logged. From then on readers give harmless values, and results are zero.
class Query {
 public:
  explicit Query(const char* function) : function_(function) {}

  bool is_valid() const { return is_valid_; }
  void Require(bool holds, std::string_view reason);

  /// The extent of an axis of a shape that must have `rank` axes.
  uint32_t Axis(const ge::Shape& shape, size_t rank, size_t index);
  /// The last axis, and the product of the others.
  Extents Rows(const ge::Shape& shape);
  uint32_t Count(const ge::Shape& shape);
  /// Of a type that is from `smallest` to 4 bytes long.
  uint32_t TypeSize(uint32_t bytes, uint32_t smallest = 2);
  /// Whether a type of this size is converted to float to be worked on.
  bool Stages(uint32_t type_size) { return TypeSize(type_size) != sizeof(float); }

  ScratchSizes Sizes(uint64_t max_bytes, uint64_t min_bytes);
  ScratchSizes Sizes(const ScratchRange& range) { return Sizes(std::max(range.most, range.least), range.least); }
  ScratchSizes Sizes(const RowScratch& need, uint64_t rows) { return Sizes(ScratchRange::OfRows(need, rows)); }
  /// The rows of a pass with `bytes` of scratch space, which must hold one.
  uint32_t RowsPerPass(const RowScratch& need, uint32_t rows, uint32_t bytes);

  template <typename Output, typename Tiling>
  bool Store(const Output& output, const Tiling& tiling) const {
    output.Store(is_valid_ ? tiling : Tiling{});
    return is_valid_;
  }

 private:
  const char* function_;
  bool is_valid_ = true;
};

}  // namespace belay::detail
