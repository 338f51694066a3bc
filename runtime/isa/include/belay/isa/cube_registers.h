// The special registers that the cube unit, its loads and the fixpipe read.
#pragma once

#include <cstdint>

#include "belay/isa/image_registers.h"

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
  uint16_t dst_stride = 0;  ///< On dav-3510, the fractals from one step along k to the next; 0 if they adjoin.
};

/// How many matrices a row-major or column-major Fixpipe moves.
struct FixpipeBatch {
  uint16_t matrices = 1;
  uint16_t src_stride = 0;
  uint32_t dst_stride = 0;   ///< In elements.
  uint16_t src_unit = 1024;  ///< The bytes that `src_stride` counts.
  uint16_t row_stride = 1;   ///< For a column-major dst, the rows of L0C from one that is stored to the next.
};

struct CubeRegisters {
  FeatureMap feature_maps[2];  ///< Left and right.
  uint32_t padding = 0;        ///< The bits of the element that surrounds a feature map.
  uint32_t l1_boundary = 0;    ///< The offset at which reading a feature map wraps round to 0; 0 for none.
  WindowRepeat repeat, right_repeat;
  bool hf32 = false;
  bool hf32_ties_to_zero = false;
  bool visits_rows_first = false;  ///< The order in which Mmad visits L0C. It changes no result.
  bool fp8_is_hifloat = false;     ///< Mmad takes two operands of fp8_e4m3fn_t as hifloat8_t.
  ImageSource image_source;
  FixpipeBatch batch;
  uint64_t scale = 0;          ///< The quantisation word for all columns.
  uint32_t slope = 0;          ///< The bits of the float that a leaky ReLU multiplies by.
  uint32_t slopes_offset = 0;  ///< Where the fixpipe buffer holds one for each column.
  uint32_t scales_offset = 0;  ///< Where the fixpipe buffer holds a word for each column.
};

}  // namespace belay::detail
