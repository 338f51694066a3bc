// Instructions that move bytes without looking at them.
#pragma once

#include "belay/isa/copy_registers.h"
#include "belay/isa/instruction.h"
#include "belay/isa/lanes.h"

namespace belay::detail {

inline constexpr uint32_t kMaxBursts = 4095;

/// The shape of a copy as kernels spell it. A gap runs from the end of one burst to the start of the next, and the
/// units depend on the instruction.
struct Bursts {
  uint32_t count;
  uint64_t length;
  int64_t src_gap, dst_gap;
};

/// The unit, in bytes, in which a block copy to `memory` counts its length and its destination gap.
constexpr uint32_t CopyUnitOf(Memory memory, Arch arch) {
  if (memory == Memory::kBias) return ArchitectureOf(arch).bias_copy_unit;
  if (memory == Memory::kFixpipe) return ArchitectureOf(arch).fixpipe_copy_unit;
  return kBlockBytes;
}

/// The unit of addresses in the fixpipe buffer, and of DataCopy's lengths there, on every chip.
inline constexpr uint32_t kFixpipeBlockBytes = 128;

/// A copy belongs to the core that holds its first on-chip side.
constexpr Unit UnitOfCopy(Address dst, Address src) {
  return UnitOf(OwnerOf(src.memory == Memory::kGlobal ? dst.memory : src.memory));
}

/// Copies `bursts` runs of `burst_bytes` bytes. Pitches are in bytes, from the start of one run to the start of the
/// next.
struct BurstCopy {
  /// The source gap is in 32-byte blocks; the length and the destination gap count `unit` bytes, which
  /// CopyUnitOf gives for the bias table and the fixpipe buffer.
  static constexpr BurstCopy OfBlocks(Address dst, Address src, Bursts shape, uint32_t element_bits, AtomicMode atomic,
                                      uint64_t unit = kBlockBytes) {
    const uint64_t bytes = shape.length * unit;
    return {dst,          src,   shape.count, bytes, bytes + shape.dst_gap * unit, bytes + shape.src_gap * kBlockBytes,
            element_bits, atomic};
  }

  /// From UB to global memory. The length and the destination gap are in bytes. The source gap is in blocks, and counts
  /// from the end of the last block of a burst.
  static constexpr BurstCopy OfBytes(Address dst, Address src, Bursts shape, uint32_t element_bits, AtomicMode atomic) {
    const uint64_t src_blocks = CeilDivide<uint64_t>(shape.length, kBlockBytes) + shape.src_gap;
    return {dst,          src,   shape.count, shape.length, shape.length + shape.dst_gap, src_blocks * kBlockBytes,
            element_bits, atomic};
  }

  constexpr bool is_atomic() const {
    return dst.memory == Memory::kGlobal && atomic.operation != AtomicOperation::kNone;
  }

  Address dst, src;
  uint32_t bursts;
  uint64_t burst_bytes;
  uint64_t dst_pitch, src_pitch;
  uint32_t element_bits;
  AtomicMode atomic = {};  ///< Applies only to global memory.
};

constexpr Unit UnitOf(const BurstCopy& insn) { return UnitOfCopy(insn.dst, insn.src); }

/// Copies bursts of any length from global memory to UB or L1, and pads each to whole blocks: with `pad` if any padding
/// is asked for, and otherwise with the burst's first element.
struct PaddedCopy {
  constexpr uint64_t left_bytes() const { return uint64_t{left_padding} * element_bytes; }
  /// What lies between two paddings.
  constexpr uint64_t row_bytes() const { return shape.length * (is_compact ? shape.count : 1); }
  constexpr uint32_t rows() const { return is_compact ? 1 : shape.count; }
  constexpr uint64_t padded_bytes() const {
    return RoundUpTo<uint64_t>(left_bytes() + row_bytes() + uint64_t{right_padding} * element_bytes, kBlockBytes);
  }
  constexpr uint64_t dst_pitch() const { return padded_bytes() + shape.dst_gap * kBlockBytes; }
  constexpr uint64_t src_pitch() const { return shape.length + shape.src_gap; }
  constexpr bool uses_pad_value() const {
    return left_padding != 0 || right_padding != 0 || (is_compact && pad.is_specified);
  }

  Address dst, src;
  Bursts shape;  ///< The length and the source gap are in bytes, and the destination gap in blocks.
  uint32_t element_bytes;
  uint8_t left_padding, right_padding;  ///< In elements.
  PadValue pad;
  bool is_compact = false;  ///< The bursts adjoin in dst, and only the last is padded.
};

constexpr Unit UnitOf(const PaddedCopy& insn) { return UnitOfCopy(insn.dst, insn.src); }

/// Copies a grid of elements with any strides from global memory to UB, and surrounds it with padding.
struct GridCopy {
  static constexpr Unit kUnit = Unit::kVector;

  struct Dimension {
    constexpr uint64_t padded() const { return uint64_t{before} + size + after; }
    /// These two take a place in dst.
    constexpr bool Holds(uint64_t place) const { return place >= before && place - before < size; }
    constexpr uint64_t Nearest(uint64_t place) const {
      return place < before ? 0 : Holds(place) ? place - before : size - 1;
    }

    uint32_t size = 1;
    uint8_t before = 0, after = 0;
    uint64_t src_stride = 0, dst_stride = 0;  ///< In elements.
  };

  Address dst, src;
  uint32_t element_bytes;
  Dimension dimensions[3];  ///< Innermost first.
  bool pads_with_nearest;
  Scalar padding;
  bool is_all_padding = false;
};

/// Cuts the rows of row-major matrices into pieces, and stores the pieces that share columns together: the NZ layout.
/// The last piece of a row is padded with zeros to whole blocks. All pitches are in bytes.
struct NdToNzCopy {
  Address dst, src;
  uint32_t matrices, rows;
  uint64_t row_bytes;
  uint64_t src_matrix_pitch, src_row_pitch;
  uint64_t dst_matrix_pitch, dst_row_pitch, dst_piece_pitch;
  uint32_t element_bits;
  /// Less than a block stands for rows of four elements that adjoin, with zeros after them to the end of a block.
  uint32_t piece_bytes = kBlockBytes;
  bool is_column_major = false;  ///< Then `src_row_pitch` is between the columns of the source.
};

constexpr Unit UnitOf(const NdToNzCopy& insn) { return UnitOfCopy(insn.dst, insn.src); }

/// dst = src on the active lanes.
struct VectorCopy {
  static constexpr Unit kUnit = Unit::kVector;
  uint32_t element_bits;
  Operand dst, src;
  Lanes lanes;
};

/// In counter mode a copy still repeats, and each repeat goes on from block to block for as long as the count says.
inline Operand LongRepeat(const Operand& operand, uint32_t repeat) {
  const uint32_t eight_blocks = operand.block_stride * kBlocksPerRepeat;
  return {operand.at + int64_t{repeat} * operand.repeat_stride * kBlockBytes, operand.block_stride,
          static_cast<uint16_t>(eight_blocks > UINT16_MAX ? UINT16_MAX : eight_blocks)};
}

inline constexpr TypeSupport kVectorCopyTypes =
    Extended(kWordTypes | kFloatTypes, kIntegerTypes | kSmallFloatTypes | kComplexTypes | TypeSet{DataType::kBool});

BELAY_API void Describe(const BurstCopy& insn, Footprint& footprint);
BELAY_API void Describe(const PaddedCopy& insn, Footprint& footprint);
BELAY_API void Describe(const NdToNzCopy& insn, Footprint& footprint);
BELAY_API void Describe(const VectorCopy& insn, Footprint& footprint);
BELAY_API void Describe(const GridCopy& insn, Footprint& footprint);
BELAY_API void Execute(const GridCopy& insn);
BELAY_API void Execute(const BurstCopy& insn);
BELAY_API void Execute(const PaddedCopy& insn);
BELAY_API void Execute(const NdToNzCopy& insn);
BELAY_API void Execute(const VectorCopy& insn);

}  // namespace belay::detail
