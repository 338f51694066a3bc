// The matrix product. docs/cube.md gives the layouts.
#pragma once

#include "belay/basic_api/tensor/local_tensor.h"
#include "belay/core/cube.h"
#include "belay/isa/target.h"

namespace AscendC {

struct MmadParams {
  constexpr MmadParams() {}
  constexpr MmadParams(uint16_t rows, uint16_t columns, uint16_t depth, uint8_t unit_flag, bool takes_bias,
                       bool starts_from_zero)
      : m(rows),
        n(columns),
        k(depth),
        unitFlag(unit_flag),
        cmatrixSource(takes_bias),
        cmatrixInitVal(starts_from_zero) {}
  constexpr MmadParams(uint16_t rows, uint16_t columns, uint16_t depth, bool accumulates, int32_t offset, bool sparse,
                       bool winograd_a, bool winograd_b)
      : m(rows),
        n(columns),
        k(depth),
        isBias(accumulates),
        fmOffset(offset),
        enSsparse(sparse),
        enWinogradA(winograd_a),
        enWinogradB(winograd_b) {}

  uint16_t m = 0, n = 0, k = 0;  ///< With m = 1 the left operand is a plain row, not fractals.
  uint8_t unitFlag = 0;
  bool cmatrixSource = false;    ///< Unless starting from zero: start from the bias table, not from dst.
  bool cmatrixInitVal = true;    ///< Start from zero.
  bool kDirectionAlign = false;  ///< Float rows of the left operand are padded to 16 elements, not 8.
  bool disableGemv = false;      ///< On dav-3510, the left operand is fractals even with m = 1.
  bool isBias = false;           ///< An older way to switch cmatrixInitVal off.
  int32_t fmOffset = 0;          ///< These four are defined to have no effect on this chip.
  bool enSsparse = false, enWinogradA = false, enWinogradB = false;
};

enum class HF32Mode { ENABLE, DISABLE };
enum class HF32TransMode { NEAREST_ZERO, NEAREST_EVEN };

}  // namespace AscendC

namespace belay::detail {

/// Whether a plain Mmad of this type takes scales, as the older spelling of MmadMx does.
template <typename T>
inline constexpr bool kImpliesScales = kFp4Types.Contains(kDataTypeOf<T>);

template <bool kIsScaled = false, typename T, typename U, typename S>
MatrixMultiply ProductOf(const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<U>& lhs,
                         const AscendC::LocalTensor<S>& rhs, const AscendC::MmadParams& params, Addend addend) {
  using Element = AscendC::PrimT<U>;
  constexpr DataType kType = kDataTypeOf<Element>, kRightType = kDataTypeOf<AscendC::PrimT<S>>;
  constexpr bool kHasScales = kIsScaled || kImpliesScales<Element>;
  static_assert(Takes<Element>(kHasScales ? kScaledMatrixTypes : kMatrixTypes) && MayMultiply(kType, kRightType) &&
                    kDataTypeOf<AscendC::PrimT<T>> == ProductTypeOf(kType),
                "Mmad does not take these element types on " BELAY_ARCH_NAME);
  MatrixMultiply insn = {kType,
                         AddressOfProduct(dst),
                         AddressOf(lhs),
                         AddressOf(rhs),
                         params.m,
                         params.n,
                         params.k,
                         addend,
                         OnChipAddress(Memory::kBias, 0),
                         static_cast<UnitFlag>(params.unitFlag),
                         params.kDirectionAlign};
  insn.rhs_type = kRightType;
  insn.takes_row = !(kTargetChip.can_disable_gemv && params.disableGemv);
  if constexpr (kHasScales) TakeScales(insn);
  return insn;
}

template <bool kIsScaled, typename... Tensors>
void IssueProduct(const AscendC::MmadParams& params, const Tensors&... operands) {
  IssueWithRegisters(ProductOf<kIsScaled>(operands..., params,
                                          AddendOf(params.cmatrixInitVal && !params.isBias, params.cmatrixSource)));
}

template <bool kIsScaled, typename T, typename V, typename... Tensors>
void IssueProductWithBias(const AscendC::MmadParams& params, const AscendC::LocalTensor<V>& bias,
                          const AscendC::LocalTensor<T>& dst, const Tensors&... operands) {
  static_assert(sizeof(AscendC::PrimT<V>) == sizeof(AscendC::PrimT<T>),
                "the bias of Mmad must be as wide as its result");
  const Address row = AddressOf(bias);
  MatrixMultiply insn = ProductOf<kIsScaled>(dst, operands..., params,
                                             AddendOf(params.cmatrixInitVal, row.host != AddressOfProduct(dst).host));
  insn.bias = row;
  IssueWithRegisters(insn);
}

}  // namespace belay::detail

namespace AscendC {

/// Multiplies the m by k matrix `fm` in L0A and the k by n matrix `filter` in L0B into `dst` in L0C. The products are
/// added to zero, to dst, or to the row at the start of the bias table.
template <typename T, typename U, typename S>
void Mmad(const LocalTensor<T>& dst, const LocalTensor<U>& fm, const LocalTensor<S>& filter,
          const MmadParams& mmadParams) {
  belay::detail::IssueProduct<false>(mmadParams, dst, fm, filter);
}

/// `bias` is a row in the bias table, or else `dst` itself. It counts only if `cmatrixInitVal` is false.
template <typename T, typename U, typename S, typename V>
void Mmad(const LocalTensor<T>& dst, const LocalTensor<U>& fm, const LocalTensor<S>& filter, const LocalTensor<V>& bias,
          const MmadParams& mmadParams) {
  belay::detail::IssueProductWithBias<false>(mmadParams, bias, dst, fm, filter);
}

/// Is Mmad for a sparse right operand. `filter` holds two of every four elements along k, and LoadDataWithSparse has
/// loaded their positions.
template <typename T = int32_t, typename U = int8_t>
void MmadWithSparse(const LocalTensor<T>& dst, const LocalTensor<U>& fm, const LocalTensor<U>& filter,
                    const MmadParams& mmadParams) {
  using namespace belay::detail;
  static_assert(kTargetChip.has_sparse_products || kRefused<T>, "MmadWithSparse does not exist on " BELAY_ARCH_NAME);
  static_assert(std::is_same_v<PrimT<U>, int8_t>, "MmadWithSparse takes only int8_t");
  MatrixMultiply insn =
      ProductOf(dst, fm, filter, mmadParams, AddendOf(mmadParams.cmatrixInitVal, mmadParams.cmatrixSource));
  insn.positions = SparsePositionsOf(insn.rhs);
  IssueWithRegisters(insn);
}

/// Is Mmad. It is undocumented, but production kernels call it.
template <typename... Arguments>
void MmadImpl(const Arguments&... arguments) {
  Mmad(arguments...);
}

/// Rounds float operands to 11 fraction bits, or on dav-3510 10, before they are multiplied.
inline void SetHF32Mode(bool hf32Mode) { belay::detail::CurrentCore().cube.hf32 = hf32Mode; }
inline void SetHF32Mode(HF32Mode mode) { SetHF32Mode(mode == HF32Mode::ENABLE); }

/// Chooses whether the rounding to HF32 takes ties towards zero, or to even.
inline void SetHF32TransMode(bool hf32TransMode) {
  belay::detail::CurrentCore().cube.hf32_ties_to_zero = hf32TransMode;
}
inline void SetHF32TransMode(HF32TransMode mode) { SetHF32TransMode(mode == HF32TransMode::NEAREST_ZERO); }

/// Sets the order in which Mmad visits dst. It changes no result.
inline void SetMMLayoutTransform(bool mmLayoutMode) {
  belay::detail::CurrentCore().cube.visits_rows_first = mmLayoutMode;
}
/// These are SetMMLayoutTransform with true and with false. The checker warns of a kernel that leaves the order
/// changed.
///@{
inline void SetMMRowMajor() { SetMMLayoutTransform(true); }
inline void SetMMColumnMajor() { SetMMLayoutTransform(false); }
///@}

}  // namespace AscendC
