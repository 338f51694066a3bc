// The special registers that the cube unit, its loads and the fixpipe read.
#pragma once

#include <cstdint>

namespace belay::detail {

/// Each 512 bytes of L0C have a flag, which can stand in for the events between M and FIX. An Mmad that uses it waits
/// until it is low, and a Fixpipe until it is high.
enum class UnitFlag : uint8_t { kOff = 0, kKeep = 2, kFlip = 3 };

/// The image in L1 that ImageToColumns reads.
struct FeatureMap {
  /// From the 64 bits of the register.
  static constexpr FeatureMap Unpack(uint64_t bits) {
    const auto byte = [bits](int index) { return static_cast<uint8_t>(bits >> (8 * index)); };
    return {static_cast<uint16_t>(bits >> 16), static_cast<uint16_t>(bits), byte(4), byte(5), byte(6), byte(7)};
  }

  uint16_t height = 0, width = 0;
  uint8_t pad_left = 0, pad_right = 0, pad_top = 0, pad_bottom = 0;
};

/// Makes ImageToColumns take several evenly spaced windows, and store them as one matrix.
struct WindowRepeat {
  uint16_t stride = 0;  ///< In fractals.
  uint8_t times = 1;
  bool along_columns = false;
};

/// How many matrices a row-major Fixpipe moves.
struct FixpipeBatch {
  uint16_t matrices = 1;
  uint16_t src_stride = 0;  ///< In KiB.
  uint16_t dst_stride = 0;  ///< In elements.
};

struct CubeRegisters {
  FeatureMap feature_maps[2];  ///< Left and right.
  uint32_t padding = 0;        ///< The bits of the element that surrounds a feature map.
  uint32_t l1_boundary = 0;    ///< The offset at which reading a feature map wraps round to 0; 0 for none.
  WindowRepeat repeat;
  bool hf32 = false;
  bool hf32_ties_to_zero = false;
  bool visits_rows_first = false;  ///< The order in which Mmad visits L0C. It changes no result.
  FixpipeBatch batch;
  uint64_t scale = 0;          ///< The quantisation word for all columns.
  uint32_t scales_offset = 0;  ///< Where the fixpipe buffer holds a word for each column.
};

}  // namespace belay::detail
