// Vector instructions that move elements to other places.
#pragma once

#include "belay/isa/lanes.h"
#include "belay/isa/type_support.h"
#include "belay/isa/vector_results.h"

namespace belay::detail {

inline constexpr TypeSupport kPermuteTypes = Extended(kWordTypes | kFloatTypes, kIntegerTypes | kSmallFloatTypes);

/// Fills each of a repeat's eight blocks with the next element of `src`.
struct BlockBroadcast {
  static constexpr Unit kUnit = Unit::kVector;
  uint32_t element_bits;
  Operand dst;
  Address src;
  uint32_t repeats;
};

/// Each active lane of dst takes the element at its 32-bit byte offset from `src`. The sum wraps, and is rounded down
/// to a whole element. An element may be a whole block.
struct VectorGather {
  static constexpr Unit kUnit = Unit::kVector;

  static constexpr VectorGather OfBlocks(Operand dst, Address src, Address offsets, uint32_t repeats, Address ub) {
    return {8 * kBlockBytes, dst, src, offsets, Lanes::Masked(~LaneMask{0}, repeats, kBlocksPerRepeat), ub};
  }

  uint32_t element_bits;
  Operand dst;
  Address src, offsets;
  Lanes lanes;
  Address ub;  ///< All of it, since the footprint depends on its contents.
};

/// Each active lane of src goes to its 32-bit byte offset from `dst`, rounded down to a whole element.
struct VectorScatter {
  static constexpr Unit kUnit = Unit::kVector;
  uint32_t element_bits;
  Address dst;
  Operand src;
  Address offsets;
  Lanes lanes;
  Address ub;  ///< All of it, since the footprint depends on its contents.
};

/// Merges two sequences of `count` elements into one that takes from each in turn, or splits such a sequence again. The
/// merged sequence is in two parts of `count` elements.
struct VectorInterleave {
  static constexpr Unit kUnit = Unit::kVector;
  uint32_t element_bits;
  bool splits;
  Address apart[2], merged[2];
  uint32_t count;
};

/// Packs the elements whose pattern bit is set, and leaves their number in VectorResults::kept.
struct VectorCompress {
  static constexpr Unit kUnit = Unit::kVector;
  uint32_t element_bits;
  Address dst;
  Operand src;  ///< A repeat may be longer than eight blocks.
  uint32_t repeats;
  uint32_t per_repeat;
  /// 0 takes the bits of `pattern`; 1 and 2 keep the first and the second of every two elements; 3 to 6 keep one of
  /// every four; 7 keeps all.
  uint8_t fixed_pattern;
  Address pattern;
  uint16_t pattern_stride;  ///< In blocks, between repeats.
  VectorResults* results;
  Address ub;  ///< All of it, since the footprint depends on its contents.
};

/// The elements that a fixed pattern keeps: every `step`-th, from `first` on.
struct FixedPattern {
  static constexpr FixedPattern Of(uint32_t number) {
    return number <= 2 ? FixedPattern{number - 1, 2} : number <= 6 ? FixedPattern{number - 3, 4} : FixedPattern{0, 1};
  }
  constexpr uint64_t CountIn(uint64_t elements) const { return (elements + step - 1 - first) / step; }

  uint32_t first, step;
};

inline constexpr uint32_t kTransposedBlocks = 16;

/// Takes 16 blocks as the rows of a matrix, and stores its columns. A 32-bit column fills two blocks; 8-bit elements
/// take one half of each block.
struct BlockTranspose {
  static constexpr Unit kUnit = Unit::kVector;

  /// In bytes. A lone repeat starts one stride on.
  constexpr uint64_t RepeatOffset(uint32_t repeat, uint16_t stride) const {
    return uint64_t{repeats == 1 ? 1 : repeat} * stride * kBlockBytes;
  }

  uint32_t element_bits;
  uint32_t repeats;
  uint16_t dst_stride, src_stride;  ///< In blocks, between repeats.
  bool dst_high_half, src_high_half;
  Address dst[kTransposedBlocks], src[kTransposedBlocks];
};

/// Transposes each of `matrices` dense matrices. `dst` may be `src` only for 16 by 16.
struct MatrixTranspose {
  static constexpr Unit kUnit = Unit::kVector;
  uint32_t element_bits;
  Address dst, src;
  uint32_t matrices, rows, columns;
  Address scratch = {};
  uint32_t scratch_bytes = 0;
};

BELAY_API void Describe(const BlockBroadcast& insn, Footprint& footprint);
BELAY_API void Describe(const VectorGather& insn, Footprint& footprint);
BELAY_API void Describe(const VectorCompress& insn, Footprint& footprint);
BELAY_API void Describe(const BlockTranspose& insn, Footprint& footprint);
BELAY_API void Describe(const MatrixTranspose& insn, Footprint& footprint);
BELAY_API void Describe(const VectorScatter& insn, Footprint& footprint);
BELAY_API void Describe(const VectorInterleave& insn, Footprint& footprint);
BELAY_API void Execute(const VectorScatter& insn);
BELAY_API void Execute(const VectorInterleave& insn);
BELAY_API void Execute(const BlockBroadcast& insn);
BELAY_API void Execute(const VectorGather& insn);
BELAY_API void Execute(const VectorCompress& insn);
BELAY_API void Execute(const BlockTranspose& insn);
BELAY_API void Execute(const MatrixTranspose& insn);

}  // namespace belay::detail
