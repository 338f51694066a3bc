// The fixpipe: the way out of L0C.
#pragma once

#include "belay/chip/transfer_modes.h"
#include "belay/isa/copy_registers.h"
#include "belay/isa/matrix_multiply.h"

namespace belay::detail {

enum class ProductLayout : uint8_t {
  kRows,         ///< Row-major. The stride is in elements, between rows.
  kStrips,       ///< Strips of 16 columns, or of 32 for bytes. The stride is in blocks, between strips.
  kSplitStrips,  ///< Strips of 8 floats.
  kColumns,      ///< Column-major. The stride is in elements, between columns.
};

/// A conversion of the fixpipe. One that scales has a mode for a word for each column, which is one less than `mode`.
struct ProductConversion {
  QuantMode_t mode;
  const char* name;
  DataType from, to;  ///< kInt8 stands for both kinds of byte.
  bool scales;
  bool is_extended = false;  ///< Only a chip with the extended fixpipe has it.
  bool is_dropped = false;   ///< Only a chip without it has it.
};

inline constexpr ProductConversion kProductConversions[] = {
    {NoQuant, "NoQuant", DataType::kFloat, DataType::kFloat, false},
    {NoQuant, "NoQuant", DataType::kInt32, DataType::kInt32, false},
    {F322F16, "F322F16", DataType::kFloat, DataType::kHalf, false},
    {F322BF16, "F322BF16", DataType::kFloat, DataType::kBFloat16, false},
    {DEQF16, "DEQF16", DataType::kInt32, DataType::kHalf, true},
    {QF322B8_PRE, "QF322B8_PRE", DataType::kFloat, DataType::kInt8, true},
    {REQ8, "REQ8", DataType::kInt32, DataType::kInt8, true},
    {SHIFTS322S16, "SHIFTS322S16", DataType::kInt32, DataType::kInt16, true, false, true},
    {QF322FP8_PRE, "QF322FP8_PRE", DataType::kFloat, DataType::kFloat8E4M3, true, true},
    {QF322HIF8_PRE, "QF322HIF8_PRE", DataType::kFloat, DataType::kHiFloat8, true, true},
    {QF322HIF8_PRE_HYBRID, "QF322HIF8_PRE_HYBRID", DataType::kFloat, DataType::kHiFloat8, true, true},
    {QS322BF16_PRE, "QS322BF16_PRE", DataType::kInt32, DataType::kBFloat16, true, true},
    {QF322F16_PRE, "QF322F16_PRE", DataType::kFloat, DataType::kHalf, true, true},
    {QF322BF16_PRE, "QF322BF16_PRE", DataType::kFloat, DataType::kBFloat16, true, true},
    {QF322F32_PRE, "QF322F32_PRE", DataType::kFloat, DataType::kFloat, true, true},
};

constexpr bool ScalesAllColumns(int mode) {
  bool scales = false;
  for (const ProductConversion& each : kProductConversions) scales = scales || (each.scales && each.mode == mode);
  return scales;
}
constexpr bool ScalesEachColumn(QuantMode_t mode) { return ScalesAllColumns(mode + 1); }

/// What multiplies a negative product in place of its scale.
enum class Slope : uint8_t { kNone, kScalar, kEachColumn };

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

/// Rectifies, converts and stores a product, to global memory, to L1 or to UB.
struct ProductStore {
  static constexpr Unit kUnit = Unit::kCube;

  constexpr uint32_t dst_bytes() const { return BitsOf(dst_type) / 8; }
  constexpr bool is_in_strips() const {
    return layout == ProductLayout::kStrips || layout == ProductLayout::kSplitStrips;
  }
  constexpr uint32_t matrices() const { return !is_in_strips() ? batch.matrices : 1; }
  /// The columns that a strip of dst holds.
  constexpr uint32_t strip_columns() const {
    return layout == ProductLayout::kSplitStrips ? kProductColumns / 2
           : dst_bytes() == 1                    ? 2 * kProductColumns
                                                 : kProductColumns;
  }
  /// Strips are stored whole, except that bytes may end in one of half the width.
  constexpr uint32_t stored_columns() const {
    if (!is_in_strips()) return columns;
    return RoundUpTo<uint32_t>(columns, layout == ProductLayout::kSplitStrips ? strip_columns() : kProductColumns);
  }
  constexpr uint64_t dst_pitch() const {
    return uint64_t{dst_stride} * (is_in_strips() && !stride_counts_elements ? kBlockBytes : dst_bytes());
  }
  constexpr uint64_t src_pitch() const { return uint64_t{src_stride} * kProductRowBytes; }
  constexpr uint64_t src_matrix_pitch() const { return uint64_t{batch.src_stride} * batch.src_unit; }
  constexpr uint64_t src_row_pitch() const {
    return uint64_t{layout == ProductLayout::kColumns ? batch.row_stride : 1U} * kProductRowBytes;
  }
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
  AtomicMode atomic = {};               ///< Its `saturates` applies to conversions too.
  bool stride_counts_elements = false;  ///< For strips too.
  bool keeps_nan = false;               ///< As Saturation::keeps_nan.
  Slope slope_kind = Slope::kNone;
  uint32_t slope = 0;  ///< The bits of a float, of which 10 of the fraction count.
  Address slopes = {};
};

struct ClearUnitFlags {
  static constexpr Unit kUnit = Unit::kCube;
};

BELAY_API void Describe(const ProductStore& insn, Footprint& footprint);
BELAY_API void Describe(const ClearUnitFlags& insn, Footprint& footprint);
BELAY_API void Execute(const ProductStore& insn);
BELAY_API void Execute(const ClearUnitFlags& insn);

}  // namespace belay::detail
