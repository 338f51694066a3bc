// The configurations of Matmul that Belay could run, and that the vendor's templates refuse.
#pragma once

#include "belay/adv_api/matmul/detail/modules.h"
#include "belay/isa/device_assert.h"

namespace belay::detail::gemm {

template <class Type, typename = void>
inline constexpr bool kIsInGlobalMemory = Type::pos == AscendC::TPosition::GM;
template <class Type>
inline constexpr bool kIsInGlobalMemory<Type, decltype(void(Type::scalePosition))> =
    Type::pos == AscendC::TPosition::GM && Type::scalePosition == AscendC::TPosition::GM;

template <class A, class B, class C, class Bias, const MatmulConfig& kConfig, bool kLoadsAByRows>
constexpr void AssertDeviceTakesConfig() {
  BELAY_DEVICE_ASSERT(!kConfig.doNorm || !kConfig.doIBShareNorm, "doNorm and doIBShareNorm exclude each other");
  BELAY_DEVICE_ASSERT(!kConfig.doMultiDataLoad || !kConfig.doSpecialMDL,
                      "doMultiDataLoad and doSpecialMDL exclude each other");
  BELAY_DEVICE_ASSERT(kConfig.doMultiDataLoad || !kLoadsAByRows, "NBuffer33MatmulPolicy needs doMultiDataLoad");

  constexpr bool kStoresFloatNz = kIsInGlobalMemory<C> && C::format == CubeFormat::NZ &&
                                  kDataTypeOf<typename C::T> == DataType::kFloat &&
                                  ProductTypeOf(kDataTypeOf<typename A::T>) == DataType::kFloat;
  BELAY_DEVICE_ASSERT(kStoresFloatNz || !kConfig.isEnableChannelSplit,
                      "isEnableChannelSplit needs a product of floats that is stored to global memory as NZ");

  constexpr bool kBatchExceedsL1 =
      IsAmong(kConfig.batchMode, BatchMode::BATCH_LARGE_THAN_L1, BatchMode::SINGLE_LARGE_THAN_L1);
  constexpr bool kLayoutsAreNormal =
      A::layout == LayoutMode::NORMAL && B::layout == LayoutMode::NORMAL && C::layout == LayoutMode::NORMAL;
  BELAY_DEVICE_ASSERT(kLayoutsAreNormal || !kBatchExceedsL1,
                      "a batch that is larger than L1 needs LayoutMode::NORMAL for A, B and C");

  constexpr bool kLoadsMuchFromGlobalMemory =
      kConfig.doMultiDataLoad && kIsInGlobalMemory<A> && kIsInGlobalMemory<B> && kIsInGlobalMemory<Bias>;
  BELAY_DEVICE_ASSERT(kLoadsMuchFromGlobalMemory || !kConfig.enableL1BankConflictOptimise || !kTargetChip.couples_cores,
                      "enableL1BankConflictOptimise needs doMultiDataLoad, and every input in global memory");
}

}  // namespace belay::detail::gemm
