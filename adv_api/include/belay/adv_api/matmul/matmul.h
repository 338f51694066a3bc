// C = A B + bias. detail/matmul_base.h has most of the calls, and docs/matmul.md describes them.
#pragma once

#include "belay/adv_api/matmul/detail/matmul_base.h"
#include "belay/adv_api/matmul/helpers.h"

#define BELAY_MATMUL_PARAMETERS                                                                      \
  class A_TYPE, class B_TYPE, class C_TYPE, class BIAS_TYPE = C_TYPE, const auto& MM_CFG = CFG_NORM, \
                                                  class MM_CB = MatmulCallBackFunc<>,                \
                                                  template <const auto&, typename...>                \
                                                  class MATMUL_POLICY = Impl::Detail::MatmulPolicy
#define BELAY_MATMUL_BASE(is_client) \
  belay::detail::gemm::MatmulBase<A_TYPE, B_TYPE, C_TYPE, BIAS_TYPE, MM_CFG, MM_CB, MATMUL_POLICY, is_client>

namespace AscendC {

/// Runs on the cube core that calls it.
template <BELAY_MATMUL_PARAMETERS>
class MatmulImpl : public BELAY_MATMUL_BASE(false) {
  using Base = BELAY_MATMUL_BASE(false);
  using Base::object_;

 public:
  MatmulImpl() : Base(belay::detail::gemm::DirectLink()) { belay::detail::MarkReaches<belay::detail::Unit::kCube>(); }

  /// Sets how many matrices the batches of A and of B have, for IterateBatch.
  void SetBatchNum(int32_t batchA, int32_t batchB) {
    batch_a_ = batchA;
    batch_b_ = batchB;
  }

  /// Computes a product for each matrix of the batch. A shorter batch repeats each of its matrices.
  void IterateBatch(const GlobalTensor<typename C_TYPE::T>& gm, bool enPartialSum, uint8_t enAtomic,
                    bool enSequentialWrite, uint32_t matrixStrideA = 0, uint32_t matrixStrideB = 0,
                    uint32_t /*matrixStrideC*/ = 0) {
    object_.IterateBatch({belay::detail::AddressOf(gm), enAtomic, enSequentialWrite},
                         {batch_a_, batch_b_, matrixStrideA, matrixStrideB, enPartialSum},
                         belay::detail::gemm::Waiting::kNow);
  }

 private:
  uint32_t batch_a_ = 1, batch_b_ = 1;
};

/// Is called on vector cores, and has their cube core do the work. It needs REGIST_MATMUL_OBJ.
template <BELAY_MATMUL_PARAMETERS>
class MatmulClient : public BELAY_MATMUL_BASE(true) {
  using Base = BELAY_MATMUL_BASE(true);
  using Base::object_;
  using GlobalC = GlobalTensor<typename C_TYPE::T>;
  using LocalC = LocalTensor<typename C_TYPE::T>;

 public:
  MatmulClient() : Base(belay::detail::gemm::UnregisteredLink()) {}

  using Base::GetTensorC;

  /// Waits for the next block of an asynchronous Iterate, and returns its place in the workspace.
  template <bool sync = true>
  GlobalC GetTensorC(uint8_t /*enAtomic*/ = 0, bool /*enSequentialWrite*/ = false) {
    Base::AssertGetsBlocks();
    return NextInWorkspace(int64_t{object_.product.tiling.baseM} * object_.product.tiling.baseN);
  }

  /// Starts to copy the next block of C into UB, and returns at once. WaitGetTensorC must come before its use.
  void AsyncGetTensorC(const LocalC& c) { Base::template GetTensorC<false>(c); }
  /// Orders the vector unit after an asynchronous GetTensorC.
  void WaitGetTensorC() { belay::detail::OrderPipes(HardEvent::MTE2_V); }

  /// Computes a product for each matrix of the batch. A shorter batch repeats each of its matrices.
  template <bool sync = true, bool waitIterateBatch = false>
  void IterateBatch(const GlobalC& gm, uint32_t batchA, uint32_t batchB, bool enSequentialWrite,
                    uint32_t matrixStrideA = 0, uint32_t matrixStrideB = 0, uint32_t /*matrixStrideC*/ = 0,
                    bool enPartialSum = false, uint8_t enAtomic = 0) {
    object_.IterateBatch({belay::detail::AddressOf(gm), enAtomic, enSequentialWrite},
                         {batchA, batchB, matrixStrideA, matrixStrideB, enPartialSum},
                         Base::WaitingOf(sync, waitIterateBatch));
  }

  template <bool sync = true>
  void IterateBatch(const LocalC& ubCmatrix, uint32_t batchA, uint32_t batchB, bool enSequentialWrite,
                    uint32_t matrixStrideA = 0, uint32_t matrixStrideB = 0, uint32_t /*matrixStrideC*/ = 0,
                    bool enPartialSum = false, uint8_t enAtomic = 0) {
    object_.IterateBatch({belay::detail::gemm::OperandOf(ubCmatrix), enAtomic, enSequentialWrite},
                         {batchA, batchB, matrixStrideA, matrixStrideB, enPartialSum});
  }

  /// Computes `batchLoop` batches, one after another, into the workspace.
  template <bool sync = true, bool waitIterateBatch = false>
  void IterateNBatch(uint32_t batchLoop, uint32_t batchA, uint32_t batchB, bool enSequentialWrite,
                     uint32_t matrixStrideA = 0, uint32_t matrixStrideB = 0, uint32_t /*matrixStrideC*/ = 0) {
    static_assert(Base::kConfig.isNBatch, "IterateNBatch needs isNBatch in the MatmulConfig");
    BELAY_DEVICE_ASSERT(!Base::kConfig.enableMixDualMaster, "IterateNBatch does not take enableMixDualMaster");
    BELAY_DEVICE_ASSERT(!belay::detail::IsAmong(A_TYPE::layout, LayoutMode::NONE, LayoutMode::NORMAL) &&
                            !belay::detail::IsAmong(B_TYPE::layout, LayoutMode::NONE, LayoutMode::NORMAL) &&
                            C_TYPE::layout != LayoutMode::NORMAL,
                        "IterateNBatch takes only the layouts BSNGD, SBNGD and BNGS1S2");
    object_.IterateBatches(batchLoop, enSequentialWrite, {batchA, batchB, matrixStrideA, matrixStrideB},
                           Base::WaitingOf(sync, waitIterateBatch));
  }

  /// Waits for an asynchronous IterateBatch or IterateNBatch. The checker reports a read of C before this as a race.
  void WaitIterateBatch() { object_.WaitForOne(); }

  /// Waits for the next batch of an asynchronous IterateNBatch, and gives it.
  template <bool sync = true>
  GlobalC GetBatchTensorC(uint32_t batchA, uint32_t batchB, bool /*enSequentialWrite*/ = false) {
    const TCubeTiling& tiling = object_.product.tiling;
    return NextInWorkspace(int64_t{batchA > batchB ? batchA : batchB} * tiling.singleCoreM * tiling.singleCoreN);
  }

  template <bool sync = true>
  void GetBatchTensorC(const LocalC& c, uint32_t batchA, uint32_t batchB, bool enSequentialWrite = false) {
    const GlobalC batch = GetBatchTensorC(batchA, batchB, enSequentialWrite);
    LocalC filled = c;
    if (batch.GetSize() < c.GetSize()) filled.SetSize(batch.GetSize());
    object_.Fetch(belay::detail::gemm::OperandOf(filled), belay::detail::AddressOf(batch), Base::WaitingOf(sync));
  }

  /// Is the older name of GetBatchTensorC.
  template <bool sync = true, typename... Arguments>
  auto GetBatchC(const Arguments&... arguments) {
    return GetBatchTensorC<sync>(arguments...);
  }

 private:
  GlobalC NextInWorkspace(int64_t elements) {
    return belay::detail::GlobalTensorAt<typename C_TYPE::T>(object_.NextInWorkspace(elements).host, elements);
  }
};

}  // namespace AscendC

#undef BELAY_MATMUL_BASE
