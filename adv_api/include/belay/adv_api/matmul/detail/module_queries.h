// The modules that a policy's own ones ask about the product in hand. Each is a view of the engine's ModuleCall.
#pragma once

#include "belay/adv_api/matmul/detail/product.h"
#include "belay/adv_api/matmul/policy.h"
#include "belay/basic_api/tensor/global_tensor.h"

namespace belay::detail::gemm {

/// Copies a tile of an operand to L1 as NZ. `row` and `column` count base blocks of the operand as it is multiplied,
/// whether or not it is stored transposed.
BELAY_API void CopyTileToL1(const ModuleCall& call, uint8_t side, Address dst, const ModuleTile& tile) noexcept;
/// Brings the quantisation words of a column of base blocks to L1, and later lets go of them.
BELAY_API Address StageScales(const ModuleCall& call, int64_t column, int64_t count) noexcept;
BELAY_API void ReleaseScales() noexcept;
BELAY_API QuantMode_t ConversionFor(const ModuleCall& call) noexcept;

template <typename T>
AscendC::LocalTensor<T> LocalTensorAt(AscendC::TPosition position, Address at, int64_t elements) {
  const auto offset = static_cast<uint32_t>(reinterpret_cast<uintptr_t>(at.host));
  return {position, offset, static_cast<uint32_t>(elements)};
}

/// Answers for MatmulShapeTiling, MatmulShapeInfo, MatmulUserDefineInfo, MatmulSubBlockInfo and MatmulQuantProcessor.
class ProductQueries {
 public:
#define BELAY_TILING_QUERY(Name, member) \
  template <bool = false>                \
  int32_t Get##Name() const {            \
    return call->product.tiling.member;  \
  }
  BELAY_TILING_QUERY(OrgM, M)
  BELAY_TILING_QUERY(OrgN, N)
  BELAY_TILING_QUERY(OrgKa, Ka)
  BELAY_TILING_QUERY(OrgKb, Kb)
  BELAY_TILING_QUERY(SingleCoreM, singleCoreM)
  BELAY_TILING_QUERY(SingleCoreN, singleCoreN)
  BELAY_TILING_QUERY(SingleCoreK, singleCoreK)
  BELAY_TILING_QUERY(BaseM, baseM)
  BELAY_TILING_QUERY(BaseN, baseN)
  BELAY_TILING_QUERY(BaseK, baseK)
  BELAY_TILING_QUERY(StepM, stepM)
  BELAY_TILING_QUERY(StepN, stepN)
  BELAY_TILING_QUERY(StepKa, stepKa)
  BELAY_TILING_QUERY(StepKb, stepKb)
  BELAY_TILING_QUERY(CLayoutInfoB, CLayoutInfoB)
  BELAY_TILING_QUERY(CLayoutInfoS1, CLayoutInfoS1)
  BELAY_TILING_QUERY(CLayoutInfoN, CLayoutInfoN)
  BELAY_TILING_QUERY(CLayoutInfoG, CLayoutInfoG)
  BELAY_TILING_QUERY(CLayoutInfoS2, CLayoutInfoS2)
#undef BELAY_TILING_QUERY

  const ProductQueries& GetTiling() const { return *this; }
  template <bool = false>
  int32_t GetOrgKc() const {
    return call->product.c_columns;
  }
  bool IsTransposeA() const { return call->product.a.transposed; }
  bool IsTransposeB() const { return call->product.b.transposed; }

  uint64_t GetSelfDefineData() const { return call->product.user_data; }
  uint64_t GetUserDefineInfo() const { return call->product.user_info; }

  uint8_t GetSubBlockIdx() const { return call->sub_block; }
  /// Such a request never reaches the cube core here.
  bool GetFakeMsg() const { return false; }

  bool IsQuantSenario() const { return call->product.scaling != Scaling::kNone; }
  bool IsPerChannelSenario() const { return call->product.scaling == Scaling::kEachColumn; }
  QuantMode_t GetMatmulQuantMode() const { return ConversionFor(*call); }
  uint64_t GetQuantScalarValue() const { return call->product.scale; }
  void CopyQuantTensor(AscendC::LocalTensor<uint64_t>& quantTensor, int32_t curN, int32_t baseUseN) const {
    quantTensor = LocalTensorAt<uint64_t>(AscendC::TPosition::C1, StageScales(*call, curN, baseUseN), baseUseN);
  }
  void FreeQuantTensor(AscendC::LocalTensor<uint64_t>& /*quantTensor*/) const { ReleaseScales(); }

  const ModuleCall* call = nullptr;
};

/// Answers for the MatmulTensorInfo, CopyCubeInParams and DataCopyUtils of one operand. Heights and widths are those of
/// the operand as it is multiplied, or with IS_TRANS those of its transpose.
template <uint8_t kSide, typename T>
class OperandQueries {
 public:
  template <bool IS_TRANS = false>
  int32_t GetSingleHeight() const {
    return Along<!IS_TRANS>(&CubeTiling::singleCoreM, &CubeTiling::singleCoreK, &CubeTiling::singleCoreN);
  }
  template <bool IS_TRANS = false>
  int32_t GetBaseHeight() const {
    return Along<!IS_TRANS>(&CubeTiling::baseM, &CubeTiling::baseK, &CubeTiling::baseN);
  }
  template <bool IS_TRANS = false>
  int32_t GetOrgHeight() const {
    return Along<!IS_TRANS>(&CubeTiling::M, kSide == 0 ? &CubeTiling::Ka : &CubeTiling::Kb, &CubeTiling::N);
  }
  template <bool IS_TRANS = false>
  int32_t GetSingleWidth() const {
    return GetSingleHeight<!IS_TRANS>();
  }
  template <bool IS_TRANS = false>
  int32_t GetBaseWidth() const {
    return GetBaseHeight<!IS_TRANS>();
  }
  template <bool IS_TRANS = false>
  int32_t GetOrgWidth() const {
    return GetOrgHeight<!IS_TRANS>();
  }
  int32_t GetTotalRow() const { return CeilDivide(GetSingleHeight(), GetBaseHeight()); }
  int32_t GetTotalCol() const { return CeilDivide(GetSingleWidth(), GetBaseWidth()); }
  /// The elements of a base block.
  int32_t GetBufferSize() const { return RoundUpTo(GetBaseHeight(), 16) * RoundUpTo(GetBaseWidth(), 16); }

  /// Says what CopyTileToCube reads.
  template <bool = false>
  void SetGlobalTensor(const AscendC::GlobalTensor<T>& globalMatrix, bool isTranspose) {
    source_ = AddressOf(globalMatrix);
    is_transposed_ = isTranspose;
  }
  AscendC::GlobalTensor<T> GetGlobalTensor() const { return GlobalTensorAt<T>(source_.host, 0); }

  void CopyTileToCube(const AscendC::LocalTensor<T>& dst, int32_t curRow, int32_t curCol, int32_t tileHeight,
                      int32_t tileWidth) const {
    if (source_.host == nullptr) Fail(FindingKind::kBadParameter, "the module has not called SetGlobalTensor");
    ModuleCall own_call = *call;
    InputMatrix& input = kSide == 0 ? own_call.product.a : own_call.product.b;
    input = {.at = source_, .transposed = is_transposed_, .is_set = true};
    CopyTileToL1(own_call, kSide, AddressOf(dst), {curRow, curCol, tileHeight, tileWidth});
  }

  const ModuleCall* call = nullptr;

 private:
  using Length = int32_t CubeTiling::*;

  /// A has M rows and K columns, and B has K rows and N columns.
  template <bool kIsHeight>
  int32_t Along(Length m, Length k, Length n) const {
    return call->product.tiling.*(kIsHeight != (kSide == 0) ? k : kSide == 0 ? m : n);
  }

  Address source_;
  bool is_transposed_ = false;
};

}  // namespace belay::detail::gemm
