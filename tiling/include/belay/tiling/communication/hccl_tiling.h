// Host tiling for the collectives of a kernel.
#pragma once

#include <cstdint>
#include <string>

#include "belay/tiling/export.h"
#include "belay/tiling/host_names.h"
#include "belay/tiling_data/define.h"
#include "belay/tiling_data/hccl_tiling.h"

// The same structs as fields of a class that BEGIN_TILING_DATA_DEF makes.
namespace optiling::belay_library {

#define BELAY_BEGIN_HCCL_TILING(Name) \
  class Name : public TilingDef {     \
   public:                            \
    Name() : TilingDef("AscendC::tiling::" #Name) {}

BELAY_BEGIN_HCCL_TILING(Mc2InitTiling)
TILING_DATA_FIELD_DEF_ARR(uint8_t, 64, reserved)
END_TILING_DATA_DEF

BELAY_BEGIN_HCCL_TILING(Mc2CcTiling)
TILING_DATA_FIELD_DEF_ARR(uint8_t, 512, reserved)
END_TILING_DATA_DEF

BELAY_BEGIN_HCCL_TILING(Mc2ServerCfg)
TILING_DATA_FIELD_DEF(uint32_t, version)
TILING_DATA_FIELD_DEF(uint8_t, debugMode)
TILING_DATA_FIELD_DEF(uint8_t, sendArgIndex)
TILING_DATA_FIELD_DEF(uint8_t, recvArgIndex)
TILING_DATA_FIELD_DEF(uint8_t, commOutArgIndex)
TILING_DATA_FIELD_DEF_ARR(uint8_t, 8, reserved)
END_TILING_DATA_DEF

BELAY_BEGIN_HCCL_TILING(Mc2HcommCfg)
TILING_DATA_FIELD_DEF(uint8_t, skipLocalRankCopy)
TILING_DATA_FIELD_DEF(uint8_t, skipBufferWindowCopy)
TILING_DATA_FIELD_DEF(uint8_t, stepSize)
TILING_DATA_FIELD_DEF_ARR(char, 13, reserved)
TILING_DATA_FIELD_DEF_ARR(char, 128, groupName)
TILING_DATA_FIELD_DEF_ARR(char, 128, algConfig)
TILING_DATA_FIELD_DEF(uint32_t, opType)
TILING_DATA_FIELD_DEF(uint32_t, reduceType)
END_TILING_DATA_DEF

#undef BELAY_BEGIN_HCCL_TILING

}  // namespace optiling::belay_library

namespace AscendC {

/// Describes one kind of collective. Each call returns 0, or says why not and returns 1.
class BELAY_TILING_API Mc2CcTilingConfig {
 public:
  /// `opType` is an HcclCMDType, `reduceType` an HcclReduceOp, and the two types are HcclDataTypes. The algorithm and
  /// the engine are passed on to the kernel, and change no result.
  explicit Mc2CcTilingConfig(const std::string& groupName, uint32_t opType, const std::string& algConfig,
                             uint32_t reduceType = 0, uint8_t dstDataType = 0, uint8_t srcDataType = 0,
                             uint8_t commEngine = 0);
  virtual ~Mc2CcTilingConfig() = default;

  /// Fills a tiling. Call it once for the Mc2InitTiling, and then for each of up to eight collectives of the same
  /// tiling data.
  uint32_t GetTiling(::Mc2InitTiling& tiling);
  uint32_t GetTiling(::Mc2CcTiling& tiling);

  /// Sets the kind of collective, as an HcclCMDType.
  uint32_t SetOpType(uint32_t opType);
  /// Sets the group's name, of at most 127 bytes.
  uint32_t SetGroupName(const std::string& groupName);
  /// Sets the algorithm's name, of at most 127 bytes. It changes no result.
  uint32_t SetAlgConfig(const std::string& algConfig);
  /// Sets the reduction, as an HcclReduceOp, and the HcclDataTypes of its result and its source.
  uint32_t SetReduceType(uint32_t reduceType, uint8_t dstDataType = 0, uint8_t srcDataType = 0);
  /// Makes an AlltoAllV on A3 run in steps of `stepSize` ranks.
  uint32_t SetStepSize(uint8_t stepSize);
  /// With 1, makes AllGather and AlltoAll on A2 leave this rank's own block unwritten.
  uint32_t SetSkipLocalRankCopy(uint8_t skipLocalRankCopy);
  /// Records where the collective's input lies, for the kernel's tiling.
  uint32_t SetSkipBufferWindowCopy(uint8_t skipBufferWindowCopy);
  /// Sets the mode of debugging. With 1 the kernel computes and does not communicate. Belay prints nothing for the
  /// other modes.
  uint32_t SetDebugMode(uint8_t debugMode);
  /// Sets the number of queues that each core has for BatchWrite, on A3.
  uint32_t SetQueueNum(uint16_t num);
  /// Sets the number of cores that take part in BatchWrite, on A3.
  uint32_t SetCommBlockNum(uint16_t num);
  /// Names the engine that does the work. It changes no result.
  uint32_t SetCommEngine(uint8_t commEngine);

 private:
  std::string group_, algorithm_;
  uint32_t command_, reduction_;
  uint8_t target_type_, source_type_, engine_;
  uint8_t step_size_ = 0, skips_own_block_ = 0, input_place_ = 0, debug_mode_ = 0;
  uint16_t queue_count_ = 0, core_count_ = 0;
  ::Mc2InitTiling* init_tiling_ = nullptr;
};

}  // namespace AscendC
