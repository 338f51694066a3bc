// The calls that MatmulImpl and the client of a cube core have in common. Lengths are in elements.
#pragma once

#include "belay/adv_api/cube_tiling.h"
#include "belay/adv_api/matmul/constant_tiling.h"
#include "belay/adv_api/matmul/detail/matmul_core.h"
#include "belay/basic_api/pipe/tpipe.h"
#include "belay/isa/matrix_multiply.h"

namespace belay::detail::gemm {

template <class Type>
inline constexpr MatrixKind kKindOf = {kDataTypeOf<typename Type::T>, Type::format, Type::layout, MemoryOf(Type::pos),
                                       Type::ibShare};

template <class Type, typename = void>
inline constexpr bool kIsSparse = false;
template <class Type>
inline constexpr bool kIsSparse<Type, decltype(void(Type::indexPosition))> = true;

template <class Type, typename = void>
inline constexpr CubeFormat kScaleFormatOf = CubeFormat::SCALAR;  ///< Stands for none.
template <class Type>
inline constexpr CubeFormat kScaleFormatOf<Type, decltype(void(Type::scaleFormat))> = Type::scaleFormat;

/// Only dav-3510 has it. As a factor, it is its own transpose in rows.
inline constexpr CubeFormat kColumnMajor = kTargetChip.has_grid_copies ? CubeFormat::COLUMN_MAJOR : CubeFormat::ND;

template <class Type, CubeFormat... kFormats>
inline constexpr bool kFormatIsOneOf = ((Type::format == kFormats) || ...);

template <typename T>
LocalOperand OperandOf(const AscendC::LocalTensor<T>& tensor) {
  return {AddressOf(tensor), tensor.address_.dataLen};
}

template <class A, class B, class C, class Bias, const auto& kSettings, class Callbacks, class Policy>
class MatmulBase {
 protected:
  using Waiting = MatmulCore::Waiting;
  template <class Type>
  using Global = AscendC::GlobalTensor<typename Type::T>;
  template <class Type>
  using Local = AscendC::LocalTensor<typename Type::T>;

  static constexpr MatmulConfig kConfig = AscendC::ToMatmulConfig(kSettings);
  static constexpr bool kIsScaled = kScaleFormatOf<A> != CubeFormat::SCALAR;
  static constexpr ProductKind kKind = {kKindOf<A>,
                                        kKindOf<B>,
                                        kKindOf<C>,
                                        kKindOf<Bias>,
                                        kConfig,
                                        Policy::kTriangle,
                                        kIsSparse<B>,
                                        Callbacks::CopyA1Ptr,
                                        Callbacks::CopyB1Ptr,
                                        Callbacks::DataCopyOutPtr,
                                        Policy::kLoadsAByRows,
                                        Policy::kSplit,
                                        kIsScaled,
                                        {kScaleFormatOf<A>, kScaleFormatOf<B>}};

  static_assert(Takes<typename A::T>(kIsScaled ? kScaledMatrixTypes : kMatrixTypes) &&
                    MayMultiply(kKind.a.type, kKind.b.type) && kIsScaled == (kScaleFormatOf<B> != CubeFormat::SCALAR),
                "Matmul does not take these types of A and B on " BELAY_ARCH_NAME);
  static_assert(kFormatIsOneOf<A, CubeFormat::ND, CubeFormat::NZ, CubeFormat::VECTOR, kColumnMajor> &&
                    kFormatIsOneOf<B, CubeFormat::ND, CubeFormat::NZ, kColumnMajor> &&
                    kFormatIsOneOf<C, CubeFormat::ND, CubeFormat::NZ, CubeFormat::ND_ALIGN, kColumnMajor>,
                "Matmul does not take this CubeFormat on " BELAY_ARCH_NAME);
  static_assert(!kConfig.intraBlockPartSum && kConfig.bmmOutMode == SINGLE_BATCH,
                "Matmul has no intraBlockPartSum or bmmOutMode on " BELAY_ARCH_NAME);
  static_assert(kTargetChip.has_sparse_products || !kKind.sparse, "Matmul has no sparse B on " BELAY_ARCH_NAME);
  static_assert(kTargetChip.has_extended_fixpipe || !kConfig.enableRelu,
                "Matmul has no enableRelu on " BELAY_ARCH_NAME);
  static_assert(kTargetChip.couples_cores || kKind.split == Split::kNone,
                "Matmul has no split policy on " BELAY_ARCH_NAME);
  static_assert(kKind.split == Split::kNone || (A::ibShare && B::ibShare && kKind.c.memory == Memory::kUb),
                "a split policy needs A and B shared between the vector cores, and C in UB");

  explicit MatmulBase(MatmulCore::Role role) : core_(kKind, role) {}

  static constexpr Waiting WaitingOf(bool sync, bool waits_later) {
    return sync ? Waiting::kNow : waits_later ? Waiting::kLater : Waiting::kNever;
  }

  MatmulCore core_;

 public:
  using AType = A;
  using BType = B;
  using CType = C;
  using BiasType = Bias;
  using CallBack = Callbacks;

  /// The tiling is copied. It may be null if the configuration fixes all of it.
  void Init(const TCubeTiling* cubeTiling, AscendC::TPipe* /*tpipe*/ = nullptr) {
    core_.Init(Merged(kSettings, cubeTiling));
  }

  /// The matrices as they lie in memory. `orgKc` is the length of C's rows, if that is not `orgN`.
  void SetOrgShape(int orgM, int orgN, int orgKa, int orgKb, int orgKc = 0) {
    CubeTiling& tiling = core_.product.tiling;
    tiling.M = orgM, tiling.N = orgN, tiling.Ka = orgKa, tiling.Kb = orgKb;
    core_.product.c_columns = orgKc;
  }
  void SetOrgShape(int orgM, int orgN, int orgK) { SetOrgShape(orgM, orgN, orgK, orgK); }

  /// The product that this core computes. -1 keeps a length.
  void SetTail(int tailM = -1, int tailN = -1, int tailK = -1) { core_.SetShape(tailM, tailN, tailK); }
  void SetSingleShape(int singleM, int singleN, int singleK) { SetTail(singleM, singleN, singleK); }

  /// Setting a factor starts the iteration again. One in UB is read at once.
  void SetTensorA(const Global<A>& gm, bool isTransposeA = false) {
    core_.SetFactor(&Product::a, AddressOf(gm), isTransposeA != (A::format == CubeFormat::COLUMN_MAJOR));
  }
  void SetTensorB(const Global<B>& gm, bool isTransposeB = false) {
    core_.SetFactor(&Product::b, AddressOf(gm), isTransposeB != (B::format == CubeFormat::COLUMN_MAJOR));
  }
  void SetTensorA(const Local<A>& leftMatrix, bool isTransposeA = false) {
    core_.SetFactor(&Product::a, core_.Share(OperandOf(leftMatrix)), isTransposeA);
  }
  void SetTensorB(const Local<B>& rightMatrix, bool isTransposeB = false) {
    core_.SetFactor(&Product::b, core_.Share(OperandOf(rightMatrix)), isTransposeB);
  }
  /// In rows, scales lie in pairs along K: [M, K / 64, 2] for A, and [K / 64, N, 2] for B, unless they are transposed.
  template <template <typename> class Tensor>
  void SetTensorScaleA(const Tensor<fp8_e8m0_t>& scales, bool isTransposeScaleA = false) {
    SetScalesOf(&Product::a_scales, scales, isTransposeScaleA);
  }
  template <template <typename> class Tensor>
  void SetTensorScaleB(const Tensor<fp8_e8m0_t>& scales, bool isTransposeScaleB = true) {
    SetScalesOf(&Product::b_scales, scales, isTransposeScaleB);
  }
  void SetSparseIndex(const AscendC::GlobalTensor<uint8_t>& indexGlobal) {
    core_.product.positions = AddressOf(indexGlobal);
  }

  void SetBias(const Global<Bias>& biasGlobal) { core_.SetBias(AddressOf(biasGlobal)); }
  void SetBias(const Local<Bias>& inputBias) { core_.SetBias(core_.Share(OperandOf(inputBias))); }
  void DisableBias() { core_.product.has_bias = false; }
  void ClearBias() { DisableBias(); }

  /// Quantisation words, as Fixpipe takes them: one for all of C, or one for each column.
  void SetQuantScalar(uint64_t quantScalar) {
    core_.product.scaling = Scaling::kAllColumns;
    core_.product.scale = quantScalar;
  }
  void SetQuantVector(const AscendC::GlobalTensor<uint64_t>& quantTensor) { SetScales(AddressOf(quantTensor)); }
  void SetQuantVector(const AscendC::LocalTensor<uint64_t>& quantTensor) {
    SetScales(core_.Share(OperandOf(quantTensor)));
  }

  void SetHF32(bool enableHF32 = false, int32_t transMode = 0) {
    Product& product = core_.product;
    product.sets_hf32 = true, product.hf32 = enableHF32, product.hf32_ties_to_zero = transMode == 1;
  }

  // The last two arguments of the callbacks.
  void SetUserDefInfo(uint64_t tilingPtr) { core_.product.user_info = tilingPtr; }
  void SetSelfDefineData(uint64_t dataPtr) { core_.product.user_data = dataPtr; }

  /// Where asynchronous Iterate and IterateNBatch leave their results.
  template <class T>
  void SetWorkspace(const AscendC::GlobalTensor<T>& addr) {
    core_.SetWorkspace(addr.GetPhyAddr());
  }
  template <class T>
  void SetWorkspace(const T* addr, int /*size*/) {
    core_.SetWorkspace(addr);
  }
  /// Only older chips need UB for a product.
  void SetLocalWorkspace(const AscendC::LocalTensor<uint8_t>& /*tmpBuffer*/) {}

  void SetSubBlockIdx(uint8_t subBlockIdx) { sub_block_ = subBlockIdx; }
  uint8_t GetSubBlockIdx() const { return sub_block_ >= 0 ? sub_block_ : CurrentCore().place.sub_block; }

  /// Computes the next base block of C in L0C, or returns false. `enPartialSum` adds it to what is there.
  /// Without `sync`, and with a workspace, the cube core goes on to compute every block.
  template <bool sync = true>
  bool Iterate(bool enPartialSum = false) {
    static_assert(kConfig.scheduleType != ScheduleType::OUTER_PRODUCT && !kConfig.enableMixDualMaster,
                  "Belay supports OUTER_PRODUCT and enableMixDualMaster only with IterateAll");
    return core_.Iterate(sync, enPartialSum, nullptr);
  }

  /// Computes it in the kernel's own part of L0C.
  template <bool sync = true, typename T>
  bool Iterate(bool enPartialSum, const AscendC::LocalTensor<T>& localCmatrix) {
    const Address accumulator = AddressOf(localCmatrix);
    return core_.Iterate(true, enPartialSum, &accumulator);
  }

  /// Stores the block: at its place in C, or with `enSequentialWrite` as a matrix of its own.
  /// `enAtomic` is 1 to add, 2 for the maximum and 3 for the minimum.
  template <bool sync = true>
  void GetTensorC(const Global<C>& gm, uint8_t enAtomic = 0, bool enSequentialWrite = false) {
    core_.GetBlock(Destination{AddressOf(gm), enAtomic, enSequentialWrite}, sync);
  }

  template <bool sync = true>
  void GetTensorC(const Local<C>& co2Local, uint8_t enAtomic = 0, bool enSequentialWrite = false) {
    core_.GetBlock(OperandOf(co2Local), enAtomic, enSequentialWrite, sync);
  }

  template <bool sync = true>
  void GetTensorC(const Global<C>& gm, const Local<C>& co2Local, uint8_t enAtomic = 0, bool enSequentialWrite = false) {
    GetTensorC(gm, enAtomic, enSequentialWrite);
    core_.Fetch(OperandOf(co2Local), AddressOf(gm), sync);
  }

  /// Computes and stores every block. `fakeMsg` computes nothing, for a vector core that has no share.
  template <bool sync = true>
  void IterateAll(const Global<C>& gm, uint8_t enAtomic = 0, bool enSequentialWrite = false,
                  bool waitIterateAll = false, bool fakeMsg = false) {
    if (!fakeMsg)
      core_.IterateAll(Destination{AddressOf(gm), enAtomic, enSequentialWrite}, WaitingOf(sync, waitIterateAll));
  }

  template <bool sync = true>
  void IterateAll(const Local<C>& ubCmatrix, uint8_t enAtomic = 0) {
    core_.IterateAll(OperandOf(ubCmatrix), enAtomic);
  }

  void WaitIterateAll() { core_.WaitForOne(); }

  /// Lets go of what L1 and L0C hold.
  void End() { core_.End(); }

  template <typename... Arguments>
  void SetAntiQuantScalar(const Arguments&...) {
    static_assert(kRefused<Arguments...>, "SetAntiQuantScalar does not exist on " BELAY_ARCH_NAME);
  }
  template <typename... Arguments>
  void SetAntiQuantVector(const Arguments&...) {
    static_assert(kRefused<Arguments...>, "SetAntiQuantVector does not exist on " BELAY_ARCH_NAME);
  }

  /// For REGIST_MATMUL_OBJ.
  friend MatmulCore& CoreOf(MatmulBase& object) { return object.core_; }

 private:
  template <class Tensor>
  void SetScalesOf(Factor Product::* which, const Tensor& scales, bool transposed) {
    static_assert(kIsScaled || kRefused<Tensor>, "only a factor of MatmulTypeWithScale has scales");
    if constexpr (std::is_same_v<Tensor, AscendC::GlobalTensor<fp8_e8m0_t>>) {
      core_.SetFactor(which, AddressOf(scales), transposed);
    } else {
      core_.SetFactor(which, core_.Share(OperandOf(scales)), transposed);
    }
  }

  void SetScales(Address at) {
    core_.product.scaling = Scaling::kEachColumn;
    core_.product.scales = at;
  }

  int16_t sub_block_ = -1;
};

}  // namespace belay::detail::gemm
