#pragma once

#include "belay/isa/cube_load.h"
#include "belay/isa/type_support.h"

namespace belay::detail {

/// A row of a fractal in L0C: 16 elements of 32 bits.
inline constexpr uint32_t kProductColumns = 16;
inline constexpr uint32_t kProductRowBytes = kProductColumns * sizeof(float);

/// What the products are added to.
enum class Addend : uint8_t { kZero, kDestination, kBias };

/// As the two flags of the instruction choose it.
constexpr Addend AddendOf(bool starts_from_zero, bool takes_bias) {
  return starts_from_zero ? Addend::kZero : takes_bias ? Addend::kBias : Addend::kDestination;
}

/// Whether float operands are first rounded to fewer fraction bits, and how.
enum class Hf32 : uint8_t { kOff, kTiesToEven, kTiesToZero };

/// dst = addend + lhs * rhs. Each element adds its products in the order of k, with one rounding to float for each.
///
/// Fractals of lhs run along k first, or if `lhs_is_nz` along m; with m = 1, lhs may be a plain row. Fractals of rhs
/// run along n first, and each row of one holds a column. dst is strips of 16 columns, each of m rows rounded up to 16.
struct MatrixMultiply {
  static constexpr Unit kUnit = Unit::kCube;

  constexpr bool is_sparse() const { return positions.host != nullptr; }
  constexpr bool lhs_is_row() const { return m == 1 && !is_sparse() && takes_row; }
  constexpr bool is_scaled() const { return lhs_scales.memory != Memory::kGlobal; }
  constexpr DataType type_of_rhs() const { return rhs_type != DataType::kOther ? rhs_type : type; }
  /// From the scales of one band of 16 rows or columns to the next.
  constexpr uint64_t scale_band_bytes() const { return CeilDivide<uint64_t>(k, 2 * kElementsPerScale) * kBlockBytes; }
  /// From one fractal of lhs to the next along k.
  constexpr uint64_t lhs_depth_bytes() const {
    return lhs_is_row() ? kBlockBytes : (lhs_is_nz ? CeilDivide<uint64_t>(m, kFractalRows) : 1) * kFractalBytes;
  }
  constexpr uint32_t strips() const { return CeilDivide<uint32_t>(n, kProductColumns); }
  constexpr uint64_t strip_bytes() const { return RoundUpTo<uint64_t>(m, kFractalRows) * kProductRowBytes; }
  constexpr uint32_t lhs_row_bytes() const { return CeilDivide(k * BitsOf(type), 8U); }
  constexpr uint32_t rhs_column_bytes() const { return is_sparse() ? 2 * CeilDivide<uint32_t>(k, 4) : lhs_row_bytes(); }
  /// From one band of 16 rows of lhs to the next.
  constexpr uint64_t lhs_band_bytes() const {
    if (lhs_is_nz) return kFractalBytes;
    const bool takes_pairs = is_sparse() || (aligns_k && type == DataType::kFloat);
    return RoundUpTo<uint64_t>(lhs_row_bytes(), (takes_pairs ? 2 : 1) * kBlockBytes) * kFractalRows;
  }

  DataType type;  ///< Of lhs and rhs. dst is float or int32_t.
  Address dst, lhs, rhs;
  uint16_t m, n, k;
  Addend addend;
  Address bias = {};  ///< A row, in the bias table.
  UnitFlag unit_flag = UnitFlag::kOff;
  bool aligns_k = false;  ///< Float rows of lhs are padded to 16 elements, not 8.
  Hf32 hf32 = Hf32::kOff;
  bool saturates = false;  ///< As Saturation::floats.
  /// If set, rhs holds two of every four elements along k, and these say which.
  Address positions = {};
  bool lhs_is_nz = false;
  bool takes_row = true;
  uint8_t hf32_fraction_bits = 11;
  DataType rhs_type = DataType::kOther;  ///< If it differs from `type`, as two small floats of one width may.
  /// If set, each element of the operands is first multiplied by its scale, an fp8_e8m0_t.
  Address lhs_scales = {}, rhs_scales = {};
};

inline constexpr TypeSupport kMatrixTypes = {kFloatTypes | TypeSet{DataType::kInt4, DataType::kInt8},
                                             kFloatTypes | kFp8Types | TypeSet{DataType::kInt8, DataType::kHiFloat8}};
inline constexpr TypeSupport kScaledMatrixTypes = OnNewerChip(kFp8Types | kFp4Types);

/// Whether the two operands of a product may have these types, given that the left one may.
constexpr bool MayMultiply(DataType lhs, DataType rhs) {
  return lhs == rhs || (kFp8Types.Contains(lhs) && kFp8Types.Contains(rhs)) ||
         (kFp4Types.Contains(lhs) && kFp4Types.Contains(rhs));
}

constexpr DataType ProductTypeOf(DataType type) { return IsInteger(type) ? DataType::kInt32 : DataType::kFloat; }

BELAY_API void Describe(const MatrixMultiply& insn, Footprint& footprint);
BELAY_API void Execute(const MatrixMultiply& insn);

}  // namespace belay::detail
