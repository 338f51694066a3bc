// The types of a kernel's collectives, and those parts of a group's context that kernels take from the SDK.
#pragma once

#include <cstdint>

#include "belay/chip/target_features.h"
#include "belay/host/hccl/enumerators.h"

namespace HcclApi {

inline constexpr int8_t INVALID_HANDLE_ID = -1, HCCL_MAX_HANDLE_ID = 63;

}  // namespace HcclApi

// Kernels name these without their namespace.
using namespace HcclApi;

namespace AscendC {

using HcclHandle = int8_t;

inline constexpr uint32_t HCCL_GROUP_ID_0 = 0, HCCL_MAX_RANK_NUM = 32, HCCL_MAX_RANK_NUM_V310 = 64;
inline constexpr int32_t HCCL_SUCCESS = 0, HCCL_FAILED = -1;

enum HcclDataType { BELAY_HCCL_DATA_TYPES };
enum HcclReduceOp { HCCL_REDUCE_SUM, HCCL_REDUCE_PROD, HCCL_REDUCE_MAX, HCCL_REDUCE_MIN, HCCL_REDUCE_RESERVED };
enum class HcclCMDType { BELAY_HCCL_COMMANDS };

enum HcclServerType { HCCL_SERVER_TYPE_AICPU = 0, HCCL_SERVER_TYPE_CCU = 5, HCCL_SERVER_TYPE_END };
enum class CoreType : uint8_t { DEFAULT, ON_AIV, ON_AIC };
enum class ScopeType : uint8_t { ALL, QUEUE, BLOCK, INVALID_TYPE };

enum class MC2_BUFFER_LOCATION {
  MC2_BUFFER_TYPE_DEFAULT,
  MC2_BUFFER_TYPE_OUTPUT,
  MC2_BUFFER_TYPE_WINDOW_IN,
  MC2_BUFFER_TYPE_WINDOW_OUT,
  MC2_BUFFER_TYPE_WORKSPACE,
  MC2_BUFFER_TYPE_INPUT,
  MC2_BUFFER_TYPE_COMMOUT,
  MC2_BUFFER_TYPE_END
};

/// The core that signals the server. With CoreType::DEFAULT, only one kind of core may make the calls.
struct HcclServerConfig {
  CoreType type;
  int64_t blockId;
};

inline constexpr HcclServerConfig DEFAULT_CFG = {CoreType::DEFAULT, 0};

struct MemDetails {
  uint64_t size, addr;
  uint32_t key;
};

/// Describes a peer's windows in a context whose multiFlag is set. Belay's contexts never have it set.
struct IbVerbsData {
  MemDetails remoteInput, remoteOutput, localInput, localOutput;
  uint8_t res[24];
};

/// The context on A2 and on the 950. A3 shares only the first five fields.
struct HcclCombineOpParam {
#if BELAY_USES_DAV3510_HEADERS
  static constexpr uint32_t kBelayRanks = HCCL_MAX_RANK_NUM_V310;
#else
  static constexpr uint32_t kBelayRanks = HCCL_MAX_RANK_NUM;
#endif

  uint64_t workSpace, workSpaceSize;
  uint32_t rankId, rankNum;
  uint64_t winSize;
  uint64_t windowsIn[kBelayRanks], windowsOut[kBelayRanks];
  uint8_t res[8840 - 16 * kBelayRanks];
  uint8_t multiFlag;
  IbVerbsData* data;
};

}  // namespace AscendC
