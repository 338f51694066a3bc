// The fixpipe: the way out of L0C.
#pragma once

#include "belay/isa/copy_registers.h"
#include "belay/isa/matrix_multiply.h"
#include "belay/language/transfer_modes.h"

namespace belay::detail {

enum class ProductLayout : uint8_t {
  kRows,         ///< Row-major. The stride is in elements, between rows.
  kStrips,       ///< Strips of 16 columns, or of 32 for bytes. The stride is in blocks, between strips.
  kSplitStrips,  ///< Strips of 8 floats.
};

constexpr bool ScalesEachColumn(QuantMode_t mode) { return mode == VDEQF16 || mode == VREQ8 || mode == VQF322B8_PRE; }
constexpr bool ScalesAllColumns(QuantMode_t mode) { return mode == DEQF16 || mode == REQ8 || mode == QF322B8_PRE; }

/// A quantisation word.
struct Quantisation {
  constexpr uint32_t scale_bits() const {
    return static_cast<uint32_t>(word) & ~0x1FFFU;
  }  ///< A float with 10 fraction bits.
  /// If set, an integer is first shifted right and clamped to 16 bits.
  constexpr bool shifts() const { return ((word >> 36) & 1) != 0; }
  constexpr int32_t shift() const { return static_cast<int32_t>((word >> 32) & 15) + 1; }
  /// These two apply to byte results.
  constexpr int32_t offset() const { return static_cast<int32_t>(((word >> 37) & 511) ^ 256) - 256; }
  constexpr bool is_signed() const { return ((word >> 46) & 1) != 0; }

  uint64_t word;
};

/// Rectifies, converts and stores a product, to global memory or to L1.
struct ProductStore {
  static constexpr Unit kUnit = Unit::kCube;

  constexpr uint32_t dst_bytes() const { return BitsOf(dst_type) / 8; }
  constexpr uint32_t matrices() const { return layout == ProductLayout::kRows ? batch.matrices : 1; }
  /// The columns that a strip of dst holds.
  constexpr uint32_t strip_columns() const {
    return layout == ProductLayout::kSplitStrips ? kProductColumns / 2
           : dst_bytes() == 1                    ? 2 * kProductColumns
                                                 : kProductColumns;
  }
  /// Strips are stored whole, except that bytes may end in one of half the width.
  constexpr uint32_t stored_columns() const {
    if (layout == ProductLayout::kRows) return columns;
    return RoundUpTo<uint32_t>(columns, layout == ProductLayout::kSplitStrips ? strip_columns() : kProductColumns);
  }
  constexpr uint64_t dst_pitch() const {
    return uint64_t{dst_stride} * (layout == ProductLayout::kRows ? dst_bytes() : kBlockBytes);
  }
  constexpr uint64_t src_pitch() const { return uint64_t{src_stride} * kProductRowBytes; }
  constexpr bool is_atomic() const {
    return dst.memory == Memory::kGlobal && atomic.operation != AtomicOperation::kNone;
  }

  Address dst, src;
  DataType dst_type, src_type;
  uint16_t rows, columns;
  uint16_t src_stride;  ///< In rows, between strips.
  uint32_t dst_stride;
  ProductLayout layout;
  QuantMode_t mode;
  bool rectifies;
  UnitFlag unit_flag;
  FixpipeBatch batch = {};
  uint64_t scale = 0;
  Address scales = {};
  AtomicMode atomic = {};  ///< Its `saturates` applies to conversions too.
};

struct ClearUnitFlags {
  static constexpr Unit kUnit = Unit::kCube;
};

BELAY_API void Describe(const ProductStore& insn, Footprint& footprint);
BELAY_API void Describe(const ClearUnitFlags& insn, Footprint& footprint);
BELAY_API void Execute(const ProductStore& insn);
BELAY_API void Execute(const ClearUnitFlags& insn);

}  // namespace belay::detail
