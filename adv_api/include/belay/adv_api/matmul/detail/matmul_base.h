// The calls that MatmulImpl and the client of a cube core have in common. Lengths are in elements.
#pragma once

#include "belay/adv_api/cube_tiling.h"
#include "belay/adv_api/matmul/constant_tiling.h"
#include "belay/adv_api/matmul/detail/config_rules.h"
#include "belay/adv_api/matmul/detail/matmul_object.h"
#include "belay/adv_api/matmul/detail/modules.h"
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

/// Only dav-3510 has it. As an operand, it is its own transpose in rows.
inline constexpr CubeFormat kColumnMajor = kTargetChip.has_grid_copies ? CubeFormat::COLUMN_MAJOR : CubeFormat::ND;

template <class Type, CubeFormat... kFormats>
inline constexpr bool kFormatIsOneOf = ((Type::format == kFormats) || ...);

template <typename T>
LocalOperand OperandOf(const AscendC::LocalTensor<T>& tensor) {
  return {AddressOf(tensor), tensor.address_.dataLen};
}

template <class A, class B, class C, class Bias, const auto& kSettings, class Callbacks,
          template <const auto&, typename...> class PolicyTemplate, bool kIsClient>
class MatmulBase {
  using Types = MatmulTypes<A, B, C, Bias, kSettings, PolicyTemplate>;
  using Modules = std::conditional_t<Types::HasOwnModules(), PolicyModules<Types>, NoModules>;
  static constexpr Traversal kTraversal = Types::Policy::belay_traversal;

 protected:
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
                                        kTraversal.triangle,
                                        kIsSparse<B>,
                                        Callbacks::CopyA1Ptr,
                                        Callbacks::CopyB1Ptr,
                                        Callbacks::DataCopyOutPtr,
                                        kTraversal.loads_a_by_rows,
                                        kTraversal.split,
                                        kIsScaled,
                                        {kScaleFormatOf<A>, kScaleFormatOf<B>},
                                        Modules::Hooks()};

  static_assert(Takes<typename A::T>(kIsScaled ? kScaledMatrixTypes : kMatrixTypes) &&
                    MayMultiply(kKind.a.type, kKind.b.type) && kIsScaled == (kScaleFormatOf<B> != CubeFormat::SCALAR),
                "Matmul does not take these types of A and B on " BELAY_ARCH_NAME);
  static_assert(kFormatIsOneOf<A, CubeFormat::ND, CubeFormat::NZ, CubeFormat::VECTOR, kColumnMajor> &&
                    kFormatIsOneOf<B, CubeFormat::ND, CubeFormat::NZ, kColumnMajor> &&
                    kFormatIsOneOf<C, CubeFormat::ND, CubeFormat::NZ, CubeFormat::ND_ALIGN, kColumnMajor>,
                "Matmul does not take this CubeFormat on " BELAY_ARCH_NAME);
  static_assert(!kConfig.intraBlockPartSum, "Matmul has no intraBlockPartSum on " BELAY_ARCH_NAME);
  static_assert(kTargetChip.has_sparse_products || !kKind.sparse, "Matmul has no sparse B on " BELAY_ARCH_NAME);
  static_assert(kTargetChip.has_extended_fixpipe || !kConfig.enableRelu,
                "Matmul has no enableRelu on " BELAY_ARCH_NAME);
  static_assert(kTargetChip.couples_cores || kKind.split == Split::kNone,
                "Matmul has no split policy on " BELAY_ARCH_NAME);
  static_assert(kKind.split == Split::kNone || (A::ibShare && B::ibShare && kKind.c.memory == Memory::kUb),
                "a split policy needs A and B shared between the vector cores, and C in UB");

  explicit MatmulBase(const CubeLink& link) : object_(kKind, link) {
    object_.connection().modules_offset =
        reinterpret_cast<char*>(&modules_) - reinterpret_cast<char*>(&object_.connection());
  }

  static constexpr Waiting WaitingOf(bool sync, bool waits_later = false) {
    return sync ? Waiting::kNow : waits_later ? Waiting::kLater : Waiting::kNever;
  }

  static constexpr void AssertGetsBlocks() {
    BELAY_DEVICE_ASSERT(!kIsClient || (kConfig.enableGetTensorC && !kConfig.enableMixDualMaster),
                        "GetTensorC needs enableGetTensorC, and no enableMixDualMaster");
  }

  MatmulObject object_;

 public:
  using AType = A;
  using BType = B;
  using CType = C;
  using BiasType = Bias;
  using CallBack = Callbacks;

  /// Gives the object its tiling. The tiling is copied. It may be null if the configuration fixes all of it.
  void Init(const TCubeTiling* cubeTiling, AscendC::TPipe* /*tpipe*/ = nullptr) {
    AssertDeviceTakesConfig<A, B, C, Bias, kConfig, kTraversal.loads_a_by_rows>();
    object_.Init(Merged(kSettings, cubeTiling));
  }

  /// Sets the sizes of the matrices as they lie in memory. `orgKc` is the length of C's rows, if that is not `orgN`.
  void SetOrgShape(int orgM, int orgN, int orgKa, int orgKb, int orgKc = 0) {
    CubeTiling& tiling = object_.product.tiling;
    tiling.M = orgM;
    tiling.N = orgN;
    tiling.Ka = orgKa;
    tiling.Kb = orgKb;
    object_.product.c_columns = orgKc;
  }
  void SetOrgShape(int orgM, int orgN, int orgK) { SetOrgShape(orgM, orgN, orgK, orgK); }

  /// Sets the size of the product that this core computes, where it is smaller than the tiling's. -1 keeps a length.
  void SetTail(int tailM = -1, int tailN = -1, int tailK = -1) { object_.SetShape(tailM, tailN, tailK); }
  /// Sets all three lengths of the product that this core computes, as SetTail does.
  void SetSingleShape(int singleM, int singleN, int singleK) { SetTail(singleM, singleN, singleK); }

  /// Sets the left operand, M by K, or K by M with `isTransposeA`. That starts the iteration again. An operand in UB is
  /// read at once.
  void SetTensorA(const Global<A>& gm, bool isTransposeA = false) {
    AssertTakesGlobalTensor<A>();
    object_.SetInput(&Product::a, AddressOf(gm), isTransposeA != (A::format == CubeFormat::COLUMN_MAJOR));
  }
  /// Sets the right operand, K by N, or N by K with `isTransposeB`. That starts the iteration again. An operand in UB
  /// is read at once.
  void SetTensorB(const Global<B>& gm, bool isTransposeB = false) {
    AssertTakesGlobalTensor<B>();
    object_.SetInput(&Product::b, AddressOf(gm), isTransposeB != (B::format == CubeFormat::COLUMN_MAJOR));
  }
  void SetTensorA(const Local<A>& leftMatrix, bool isTransposeA = false) {
    object_.SetInput(&Product::a, object_.Share(OperandOf(leftMatrix)), isTransposeA);
  }
  void SetTensorB(const Local<B>& rightMatrix, bool isTransposeB = false) {
    object_.SetInput(&Product::b, object_.Share(OperandOf(rightMatrix)), isTransposeB);
  }
  /// Sets the MX scales of A, one for every 32 elements along K. In rows, scales lie in pairs along K: [M, K / 64, 2]
  /// for A, and [K / 64, N, 2] for B, unless they are transposed.
  template <template <typename> class Tensor>
  void SetTensorScaleA(const Tensor<fp8_e8m0_t>& scales, bool isTransposeScaleA = false) {
    SetScalesOf(&Product::a_scales, scales, isTransposeScaleA);
  }
  /// Sets the MX scales of B, one for every 32 elements along K. They lie as SetTensorScaleA describes.
  template <template <typename> class Tensor>
  void SetTensorScaleB(const Tensor<fp8_e8m0_t>& scales, bool isTransposeScaleB = true) {
    SetScalesOf(&Product::b_scales, scales, isTransposeScaleB);
  }
  /// Sets the positions of the elements that a sparse B keeps. Only dav-2201 has sparse products.
  void SetSparseIndex(const AscendC::GlobalTensor<uint8_t>& indexGlobal) {
    object_.product.positions = AddressOf(indexGlobal);
  }

  /// Sets N values that are added to every row of C.
  void SetBias(const Global<Bias>& biasGlobal) { object_.SetBias(AddressOf(biasGlobal)); }
  void SetBias(const Local<Bias>& inputBias) { object_.SetBias(object_.Share(OperandOf(inputBias))); }
  /// Leaves the bias out of the products that follow.
  void DisableBias() { object_.product.has_bias = false; }
  /// Is the older name of DisableBias.
  void ClearBias() { DisableBias(); }

  /// Sets one quantisation word for all of C. Its bits are those that Fixpipe takes.
  void SetQuantScalar(uint64_t quantScalar) {
    object_.product.scaling = Scaling::kAllColumns;
    object_.product.scale = quantScalar;
  }
  /// Sets a quantisation word for each column of C. Its bits are those that Fixpipe takes.
  void SetQuantVector(const AscendC::GlobalTensor<uint64_t>& quantTensor) { SetScales(AddressOf(quantTensor)); }
  void SetQuantVector(const AscendC::LocalTensor<uint64_t>& quantTensor) {
    SetScales(object_.Share(OperandOf(quantTensor)));
  }

  /// Sets the mode of the cube core at once, so it holds for the products of other objects too. `transMode` 0 rounds
  /// ties to even, and 1 as HF32TransMode::NEAREST_ZERO does.
  void SetHF32(bool enableHF32 = false, int32_t transMode = 0) { object_.SetHf32(enableHF32, transMode); }

  /// These set the last two arguments that the callbacks of MatmulCallBackFunc are given.
  ///@{
  void SetUserDefInfo(uint64_t tilingPtr) { object_.product.user_info = tilingPtr; }
  void SetSelfDefineData(uint64_t dataPtr) { object_.product.user_data = dataPtr; }
  ///@}

  /// Says where asynchronous Iterate and IterateNBatch leave their results.
  template <class T>
  void SetWorkspace(const AscendC::GlobalTensor<T>& addr) {
    object_.SetWorkspace(addr.GetPhyAddr());
  }
  template <class T>
  void SetWorkspace(const T* addr, int /*size*/) {
    object_.SetWorkspace(addr);
  }
  /// Has no effect, since only older chips need UB for a product.
  void SetLocalWorkspace(const AscendC::LocalTensor<uint8_t>& /*tmpBuffer*/) {}

  /// Says which vector core of the block this object works for, 0 or 1.
  void SetSubBlockIdx(uint8_t subBlockIdx) { sub_block_ = subBlockIdx; }
  /// Gives what SetSubBlockIdx has set, or else the calling core's own index in its block.
  uint8_t GetSubBlockIdx() const { return sub_block_ >= 0 ? sub_block_ : CurrentCore().place.sub_block; }

  /// Computes the next base block of C in L0C, or returns false. `enPartialSum` adds it to what is there.
  /// Without `sync`, and with a workspace, the cube core goes on to compute every block.
  template <bool sync = true>
  bool Iterate(bool enPartialSum = false) {
    static_assert(kConfig.scheduleType != ScheduleType::OUTER_PRODUCT && !kConfig.enableMixDualMaster,
                  "Belay supports OUTER_PRODUCT and enableMixDualMaster only with IterateAll");
    BELAY_DEVICE_ASSERT(!kTraversal.loads_a_by_rows, "NBuffer33MatmulPolicy works only with IterateAll");
    return object_.Iterate({.is_asynchronous = !sync, .accumulates = enPartialSum});
  }

  /// Computes it in the kernel's own tensor in L0C.
  template <bool sync = true, typename T>
  bool Iterate(bool enPartialSum, const AscendC::LocalTensor<T>& localCmatrix) {
    BELAY_DEVICE_ASSERT(kKind.c.memory != Memory::kL0C ||
                            (C::format == CubeFormat::NZ && kDataTypeOf<T> == ProductTypeOf(kKind.a.type)),
                        "a C in L0C is NZ, and has the type of the sums");
    return object_.Iterate({.accumulates = enPartialSum, .accumulator = AddressOf(localCmatrix)});
  }

  /// Stores the block: at its place in C, or with `enSequentialWrite` as a matrix of its own.
  /// `enAtomic` is 1 to add, 2 for the maximum and 3 for the minimum.
  template <bool sync = true>
  void GetTensorC(const Global<C>& gm, uint8_t enAtomic = 0, bool enSequentialWrite = false) {
    AssertGetsBlocks();
    object_.GetBlock(Destination{AddressOf(gm), enAtomic, enSequentialWrite}, WaitingOf(sync));
  }

  template <bool sync = true>
  void GetTensorC(const Local<C>& co2Local, uint8_t enAtomic = 0, bool enSequentialWrite = false) {
    AssertGetsBlocks();
    object_.GetBlock(LocalDestination{OperandOf(co2Local), enAtomic, enSequentialWrite}, WaitingOf(sync));
  }

  template <bool sync = true>
  void GetTensorC(const Global<C>& gm, const Local<C>& co2Local, uint8_t enAtomic = 0, bool enSequentialWrite = false) {
    GetTensorC(gm, enAtomic, enSequentialWrite);
    object_.Fetch(OperandOf(co2Local), AddressOf(gm), WaitingOf(sync));
  }

  /// Computes and stores every block. `fakeMsg` computes nothing, for a vector core that has no share.
  template <bool sync = true>
  void IterateAll(const Global<C>& gm, uint8_t enAtomic = 0, bool enSequentialWrite = false,
                  bool waitIterateAll = false, bool fakeMsg = false) {
    AssertDualMastersShareOperands();
    if (!fakeMsg)
      object_.IterateAll(Destination{AddressOf(gm), enAtomic, enSequentialWrite}, WaitingOf(sync, waitIterateAll));
  }

  template <bool sync = true>
  void IterateAll(const Local<C>& ubCmatrix, uint8_t enAtomic = 0) {
    AssertDualMastersShareOperands();
    object_.IterateAll(LocalDestination{OperandOf(ubCmatrix), enAtomic});
  }

  /// Says how many results of a batch wait in L0C to be stored together. That changes no result, so Belay only checks
  /// that they fit.
  void SetNBatchOutNum(int32_t nBatchOutNumIn) {
    if (kConfig.bmmOutMode != SINGLE_BATCH) object_.RequireRoomForResults(nBatchOutNumIn);
  }

  /// Waits for an asynchronous IterateAll. The checker reports a read of C before this as a race.
  void WaitIterateAll() { object_.WaitForOne(); }

  /// Lets go of what L1 and L0C hold.
  void End() { object_.End(); }

  template <typename... Arguments>
  void SetAntiQuantScalar(const Arguments&...) {
    static_assert(kRefused<Arguments...>, "SetAntiQuantScalar does not exist on " BELAY_ARCH_NAME);
  }
  template <typename... Arguments>
  void SetAntiQuantVector(const Arguments&...) {
    static_assert(kRefused<Arguments...>, "SetAntiQuantVector does not exist on " BELAY_ARCH_NAME);
  }

  /// For REGIST_MATMUL_OBJ.
  friend MatmulObject& ObjectOf(MatmulBase& object) { return object.object_; }

 private:
  template <class Type>
  static constexpr void AssertTakesGlobalTensor() {
    BELAY_DEVICE_ASSERT(!kIsClient || !kTargetChip.couples_cores || kKindOf<Type>.memory == Memory::kGlobal,
                        "an operand whose position is on chip takes no GlobalTensor on " BELAY_ARCH_NAME);
  }

  static constexpr void AssertDualMastersShareOperands() {
    BELAY_DEVICE_ASSERT(!kIsClient || !kConfig.enableMixDualMaster || (A::ibShare && B::ibShare),
                        "enableMixDualMaster needs IBSHARE in the types of both A and B");
  }

  template <class Tensor>
  void SetScalesOf(InputMatrix Product::* which, const Tensor& scales, bool transposed) {
    static_assert(kIsScaled || kRefused<Tensor>, "only an operand of MatmulTypeWithScale has scales");
    if constexpr (std::is_same_v<Tensor, AscendC::GlobalTensor<fp8_e8m0_t>>) {
      object_.SetInput(which, AddressOf(scales), transposed);
    } else {
      object_.SetInput(which, object_.Share(OperandOf(scales)), transposed);
    }
  }

  void SetScales(Address at) {
    object_.product.scaling = Scaling::kEachColumn;
    object_.product.scales = at;
  }

  int16_t sub_block_ = -1;
  Modules modules_;
};

}  // namespace belay::detail::gemm
