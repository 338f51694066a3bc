// Instructions that bring operands to the cube unit. A fractal is 16 rows of 32 bytes.
#pragma once

#include "belay/isa/copy.h"
#include "belay/isa/cube_registers.h"
#include "belay/isa/instruction.h"

namespace belay::detail {

inline constexpr uint32_t kFractalRows = 16;
inline constexpr uint32_t kFractalBytes = kFractalRows * kBlockBytes;

/// The fewest fractals that make a square.
constexpr uint32_t FractalsPerSquare(uint32_t element_bits) {
  return element_bits == 16 ? 1 : element_bits == 4 ? 4 : 2;
}

/// The shape of a fractal load as kernels spell it. The source counts tiles, and the destination fractals.
struct FractalRun {
  uint16_t first;
  uint8_t repeats;
  uint16_t src_stride;  ///< From start to start.
  uint16_t dst_gap;     ///< From the end of one repeat's first fractal to the start of the next's.
  bool descends = false;
  uint16_t dst_fractal_gap = 0;  ///< Between the fractals of one tile.
  uint16_t src_fractal_gap = 0;
  bool src_counts_fractals = false;
};

/// Moves a tile in each repeat. A plain tile is one fractal. A transposed tile is the fewest fractals that make a
/// square.
struct FractalLoad {
  static constexpr Unit kUnit = Unit::kCube;

  constexpr uint32_t fractals_per_tile() const { return transposes ? FractalsPerSquare(element_bits) : 1; }
  constexpr int64_t src_unit() const { return (run.src_counts_fractals ? 1 : fractals_per_tile()) * kFractalBytes; }
  constexpr uint64_t src_fractal_pitch() const { return (run.src_fractal_gap + uint64_t{1}) * kFractalBytes; }
  constexpr int64_t SourceOffset(int64_t repeat) const {
    return (run.first + (run.descends ? -repeat : repeat) * run.src_stride) * src_unit();
  }
  constexpr uint64_t dst_pitch() const { return (run.dst_gap + uint64_t{1}) * kFractalBytes; }
  constexpr uint64_t dst_fractal_pitch() const { return (run.dst_fractal_gap + uint64_t{1}) * kFractalBytes; }

  Address dst, src;
  uint32_t element_bits;
  FractalRun run;
  bool transposes;
};

/// A rectangle of pieces. Those along the inner side adjoin, and the strides are from one line of them to the next.
struct Rectangle {
  constexpr int64_t first() const {
    return int64_t{outer_start} * (src_stride < 0 ? -int64_t{src_stride} : src_stride) + inner_start;
  }

  uint32_t inner_start, outer_start;
  uint16_t inner_count, outer_count;
  int32_t src_stride;
  uint16_t dst_stride;
};

/// Loads a rectangle of the fractals of a matrix in NZ, whose inner side is down its rows, or the transpose of that.
struct RectangleLoad {
  static constexpr Unit kUnit = Unit::kCube;

  /// The fractals of the source that a square has along each side. In dst the two change places.
  constexpr uint32_t square_inner() const {
    return transposes && element_bits < 16 ? FractalsPerSquare(element_bits) : 1;
  }
  constexpr uint32_t square_outer() const { return transposes && element_bits == 32 ? 2 : 1; }

  Address dst, src;
  uint32_t element_bits;
  Rectangle shape;
  bool transposes;
};

/// 32 elements along k share a scale. A piece of scales is a block: two for each of 16 rows or columns.
inline constexpr uint32_t kElementsPerScale = 32;
/// The scales of the operand at an offset of L0A or L0B are at that offset, divided by this, of L0A_MX or L0B_MX.
inline constexpr uint32_t kOperandBytesPerScale = 16;

/// Loads a rectangle of pieces of scales, whose inner side is along k.
struct ScaleLoad {
  static constexpr Unit kUnit = Unit::kCube;
  Address dst, src;
  Rectangle shape;
};

/// Loads adjacent fractals of a compressed right matrix into L0B, and 128 bytes of 2-bit positions for each.
struct SparseLoad {
  static constexpr Unit kUnit = Unit::kCube;
  Address dst, src;
  Address dst_positions, src_positions;
  uint32_t first, fractals;
};

/// Four elements of L0B share a byte of the sparse index buffer.
inline constexpr uint32_t kElementsPerPositionByte = 4;

/// Converts 16-bit floats in L1 to floats in the bias table. The length counts the source. Units are as in BurstCopy.
struct BiasWidening {
  static constexpr Unit kUnit = Unit::kCube;

  constexpr uint64_t src_bytes() const { return shape.length * CopyUnitOf(Memory::kBias, arch); }
  constexpr uint64_t src_pitch() const { return src_bytes() + shape.src_gap * kBlockBytes; }
  constexpr uint64_t dst_pitch() const { return 2 * src_bytes() + shape.dst_gap * CopyUnitOf(Memory::kBias, arch); }

  Address dst, src;
  Bursts shape;
  DataType src_type;
  Arch arch;
};

/// Copies blocks from global memory to L1 in pieces, each padded or cut short to a new size. Counts blocks of the
/// source.
struct RespacedCopy {
  static constexpr Unit kUnit = Unit::kCube;

  struct Spacing {
    uint32_t from, to;  ///< In bytes.
  };

  constexpr uint64_t pieces() const { return shape.length * kBlockBytes / spacing.from; }
  constexpr uint64_t src_pitch() const { return (shape.length + shape.src_gap) * kBlockBytes; }
  constexpr uint64_t dst_pitch() const { return pieces() * spacing.to + shape.dst_gap * kBlockBytes; }

  Address dst, src;
  Bursts shape;
  Spacing spacing;
  uint16_t padding;
};

/// Fills runs of L1, counted in blocks, or of L0A or L0B, counted in fractals.
struct MatrixFill {
  static constexpr Unit kUnit = Unit::kCube;

  constexpr uint64_t unit_bytes() const { return dst.memory == Memory::kL1 ? kBlockBytes : kFractalBytes; }
  constexpr uint64_t pitch() const { return (uint64_t{length} + gap) * unit_bytes(); }

  Address dst;
  uint16_t repeats, length, gap;
  uint32_t element_bits;
  uint32_t value;
};

struct Extent2D {
  uint16_t height, width;
};

/// Part of the matrix that ImageToColumns unfolds.
struct Window {
  uint16_t first_row, first_column;
  uint16_t rows, columns;
};

/// Unfolds an image in NC1HWC0 into a matrix with a row for each place of the filter, and a column for each of its
/// elements, and loads a window of that matrix: into L0A as a left operand, or into L0B as a right one.
struct ImageToColumns {
  static constexpr Unit kUnit = Unit::kCube;
  Address dst, src;
  uint32_t element_bits;
  uint16_t channels;
  Window window;
  Extent2D filter, stride, dilation;
  bool transposes;  ///< For L0A.
  FeatureMap image;
  uint32_t padding;
  uint32_t boundary;
  WindowRepeat repeat;
  /// The fractals of L0A run down its rows first, as on dav-3510, where either operand takes `repeat.dst_stride`.
  bool left_is_nz = false;
};

BELAY_API void Describe(const FractalLoad& insn, Footprint& footprint);
BELAY_API void Describe(const SparseLoad& insn, Footprint& footprint);
BELAY_API void Describe(const BiasWidening& insn, Footprint& footprint);
BELAY_API void Describe(const RespacedCopy& insn, Footprint& footprint);
BELAY_API void Describe(const MatrixFill& insn, Footprint& footprint);
BELAY_API void Describe(const ImageToColumns& insn, Footprint& footprint);
BELAY_API void Describe(const RectangleLoad& insn, Footprint& footprint);
BELAY_API void Describe(const ScaleLoad& insn, Footprint& footprint);
BELAY_API void Execute(const RectangleLoad& insn);
BELAY_API void Execute(const ScaleLoad& insn);
BELAY_API void Execute(const FractalLoad& insn);
BELAY_API void Execute(const SparseLoad& insn);
BELAY_API void Execute(const BiasWidening& insn);
BELAY_API void Execute(const RespacedCopy& insn);
BELAY_API void Execute(const MatrixFill& insn);
BELAY_API void Execute(const ImageToColumns& insn);

}  // namespace belay::detail
