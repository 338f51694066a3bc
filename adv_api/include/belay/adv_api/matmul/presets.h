// The functions that make a MatmulConfig.
#pragma once

#include "belay/adv_api/matmul/config.h"

namespace belay::detail::gemm {

/// What every preset takes.
constexpr MatmulConfig CommonConfig(bool long_rows, bool many_batches, bool vector_converts, BatchMode mode,
                                    bool unit_flag) {
  MatmulConfig config;
  config.intrinsicsCheck = long_rows;
  config.isNBatch = many_batches;
  config.enVecND2NZ = vector_converts;
  config.batchMode = mode;
  config.enUnitFlag = unit_flag;
  return config;
}

constexpr void Apply(MatmulConfig& to, const MatmulShapeParams& from) {
  to.singleCoreM = from.singleCoreM, to.singleCoreN = from.singleCoreN, to.singleCoreK = from.singleCoreK;
  to.basicM = from.basicM, to.basicN = from.basicN, to.basicK = from.basicK;
}

constexpr void Apply(MatmulConfig& to, const MatmulQuantParams& from) {
  to.isPerTensor = from.isPerTensor, to.hasAntiQuantOffset = from.hasAntiQuantOffset;
}

constexpr void Apply(MatmulConfig& to, const MatmulBatchParams& from) {
  to.isNBatch = from.isNBatch, to.batchMode = from.batchMode;
  to.isBiasBatch = from.isBiasBatch, to.bmmOutMode = from.bmmOutMode;
}

constexpr void Apply(MatmulConfig& to, const MatmulFuncParams& from) {
  to.intrinsicsCheck = from.intrinsicsCheck, to.enVecND2NZ = from.enVecND2NZ, to.doMTE2Preload = from.doMTE2Preload;
  to.enableDoubleCache = from.enableDoubleCache, to.enableL1CacheUB = from.enableL1CacheUB;
  to.iterateOrder = from.iterateOrder, to.scheduleType = from.scheduleType;
  to.enableReuse = from.enableReuse, to.enableUBReuse = from.enableUBReuse, to.enableRelu = from.enableRelu;
  to.isPartialOutput = from.isPartialOutput, to.isA2B2Shared = from.isA2B2Shared;
  to.isEnableChannelSplit = from.isEnableChannelSplit, to.enableKdimReorderLoad = from.enableKdimReorderLoad;
  to.enableL1BankConflictOptimise = from.enableL1BankConflictOptimise;
}

constexpr void Apply(MatmulConfig& to, const MatmulBiasParams& from) { to.enableSetBias = from.enableSetBias; }

}  // namespace belay::detail::gemm

/// Loads L1 one base block at a time.
constexpr MatmulConfig GetNormalConfig(bool intrinsicsLimit = false, bool batchLoop = false, bool isVecND2NZ = false,
                                       BatchMode bmmMode = BatchMode::BATCH_LESS_THAN_L1, bool isMsgReuse = true,
                                       IterateOrder iterateOrder = IterateOrder::UNDEF,
                                       ScheduleType scheduleType = ScheduleType::INNER_PRODUCT, bool enUnitFlag = true,
                                       bool enableMixDualMaster = false, BatchOutMode bmmOutMode = SINGLE_BATCH) {
  MatmulConfig config = belay::detail::gemm::CommonConfig(intrinsicsLimit, batchLoop, isVecND2NZ, bmmMode, enUnitFlag);
  config.doNorm = true;
  config.enableReuse = isMsgReuse, config.enableMixDualMaster = enableMixDualMaster;
  config.iterateOrder = iterateOrder, config.scheduleType = scheduleType, config.bmmOutMode = bmmOutMode;
  return config;
}

/// Loads L1 a whole step of blocks at a time.
constexpr MatmulConfig GetMDLConfig(bool intrinsicsLimit = false, bool batchLoop = false, uint32_t doMTE2Preload = 0,
                                    bool isVecND2NZ = false, bool isPerTensor = false, bool hasAntiQuantOffset = false,
                                    bool enUnitFlag = false, bool isMsgReuse = true, bool enableUBReuse = true,
                                    bool enableL1CacheUB = false, bool enableMixDualMaster = false,
                                    bool enableKdimReorderLoad = false, bool enableL1BankConflictOptimise = false) {
  MatmulConfig config =
      belay::detail::gemm::CommonConfig(intrinsicsLimit, batchLoop, isVecND2NZ, BatchMode::NONE, enUnitFlag);
  belay::detail::gemm::Apply(config, MatmulQuantParams{isPerTensor, hasAntiQuantOffset});
  config.doMultiDataLoad = true;
  config.doMTE2Preload = doMTE2Preload, config.enableReuse = isMsgReuse, config.enableUBReuse = enableUBReuse;
  config.enableL1CacheUB = enableL1CacheUB, config.enableMixDualMaster = enableMixDualMaster;
  config.enableKdimReorderLoad = enableKdimReorderLoad,
  config.enableL1BankConflictOptimise = enableL1BankConflictOptimise;
  return config;
}

/// Makes the SpecialMDL configuration, which loads L1 a whole step of blocks at a time, as MDL does.
constexpr MatmulConfig GetSpecialMDLConfig(bool intrinsicsLimit = false, bool batchLoop = false,
                                           uint32_t doMTE2Preload = 0, bool isVecND2NZ = false,
                                           bool isPerTensor = false, bool hasAntiQuantOffset = false) {
  MatmulConfig config =
      GetMDLConfig(intrinsicsLimit, batchLoop, doMTE2Preload, isVecND2NZ, isPerTensor, hasAntiQuantOffset);
  config.doMultiDataLoad = false, config.doSpecialMDL = true;
  return config;
}

/// Makes a configuration for a base block that is known when compiling.
constexpr MatmulConfig GetBasicConfig(uint32_t basicM, uint32_t basicN, uint32_t basicK, bool intrinsicsLimit = false,
                                      bool batchLoop = false, BatchMode bmmMode = BatchMode::BATCH_LESS_THAN_L1) {
  MatmulConfig config = belay::detail::gemm::CommonConfig(intrinsicsLimit, batchLoop, false, bmmMode, false);
  belay::detail::gemm::Apply(config, MatmulShapeParams{0, 0, 0, basicM, basicN, basicK});
  config.doBasicBlock = true;
  return config;
}

/// Makes a configuration whose base block, single-core shape and steps are all known when compiling.
constexpr MatmulConfig GetSpecialBasicConfig(uint32_t basicM, uint32_t basicN, uint32_t basicK, uint32_t singleCoreM,
                                             uint32_t singleCoreN, uint32_t singleCoreK, uint32_t stepM, uint32_t stepN,
                                             bool intrinsicsLimit = false, bool batchLoop = false,
                                             BatchMode bmmMode = BatchMode::BATCH_LESS_THAN_L1) {
  MatmulConfig config = belay::detail::gemm::CommonConfig(intrinsicsLimit, batchLoop, false, bmmMode, false);
  belay::detail::gemm::Apply(config, MatmulShapeParams{singleCoreM, singleCoreN, singleCoreK, basicM, basicN, basicK});
  config.doSpecialBasicBlock = true;
  config.stepM = stepM, config.stepN = stepN;
  config.baseMN = basicM * basicN, config.singleCoreMN = singleCoreM * singleCoreN;
  return config;
}

/// Makes a configuration for vector cores that share an operand.
constexpr MatmulConfig GetIBShareNormConfig(bool intrinsicsLimit = false, bool batchLoop = false,
                                            bool isVecND2NZ = false, BatchMode bmmMode = BatchMode::BATCH_LESS_THAN_L1,
                                            bool isDoubleCache = false, bool enUnitFlag = true) {
  MatmulConfig config = belay::detail::gemm::CommonConfig(intrinsicsLimit, batchLoop, isVecND2NZ, bmmMode, enUnitFlag);
  config.doIBShareNorm = true, config.enableDoubleCache = isDoubleCache;
  return config;
}

inline constexpr MatmulConfig CFG_NORM = GetNormalConfig(), CFG_MDL = GetMDLConfig();
inline constexpr MatmulConfig CFG_IBSHARE_NORM = GetIBShareNormConfig(), MM_CFG_BB = GetBasicConfig(128, 128, 128);

/// Gives a preset, changed by any of the Matmul...Params.
template <MatmulConfigMode configMode, typename... Parts>
constexpr MatmulConfig GetMMConfig(const Parts&... parts) {
  constexpr MatmulConfig kPresets[] = {CFG_NORM, CFG_MDL, GetSpecialMDLConfig(), CFG_IBSHARE_NORM};
  MatmulConfig config = kPresets[static_cast<int>(configMode)];
  (belay::detail::gemm::Apply(config, parts), ...);
  return config;
}
