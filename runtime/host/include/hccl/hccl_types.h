// The types of HCCL, the library of collectives. Valid C11 and C++11.
#pragma once

#include <stdint.h>

#include "belay/host/hccl/enumerators.h"

typedef enum {
  HCCL_SUCCESS,
  HCCL_E_PARA,
  HCCL_E_PTR,
  HCCL_E_MEMORY,
  HCCL_E_INTERNAL,
  HCCL_E_NOT_SUPPORT,
  HCCL_E_NOT_FOUND,
  HCCL_E_UNAVAIL,
  HCCL_E_SYSCALL,
  HCCL_E_TIMEOUT,
  HCCL_E_OPEN_FILE_FAILURE,
  HCCL_E_TCP_CONNECT,
  HCCL_E_ROCE_CONNECT,
  HCCL_E_TCP_TRANSFER,
  HCCL_E_ROCE_TRANSFER,
  HCCL_E_RUNTIME,
  HCCL_E_DRV,
  HCCL_E_PROFILING,
  HCCL_E_CCE,
  HCCL_E_NETWORK,
  HCCL_E_AGAIN,
  HCCL_E_REMOTE,
  HCCL_E_SUSPENDING,
  HCCL_E_OPRETRY_FAIL,
  HCCL_E_OOM,
  HCCL_E_IN_STATUS = 1041,
  HCCL_E_RESERVED
} HcclResult;

/// One rank's side of a group.
typedef void* HcclComm;

typedef enum {
  HCCL_REDUCE_SUM,
  HCCL_REDUCE_PROD,
  HCCL_REDUCE_MAX,
  HCCL_REDUCE_MIN,
  HCCL_REDUCE_RESERVED = 255
} HcclReduceOp;

typedef enum { BELAY_HCCL_DATA_TYPES } HcclDataType;

typedef enum { BELAY_HCCL_COMMANDS } HcclCMDType;

typedef enum { HCCL_DETERMINISTIC, HCCL_CONFIG_RESERVED } HcclConfig;

typedef union HcclConfigValue {
  int32_t value;
} HcclConfigValue;

// Programs pass these to templates, so in C++ they have the vendor's type.
#ifdef __cplusplus
#define BELAY_HCCL_CONSTANT(name, value) const uint32_t name = value
#else
#define BELAY_HCCL_CONSTANT(name, value) enum { name = (int)value }
#endif
BELAY_HCCL_CONSTANT(HCCL_ROOT_INFO_BYTES, 4108);
BELAY_HCCL_CONSTANT(COMM_NAME_MAX_LENGTH, 128);
BELAY_HCCL_CONSTANT(BUFFER_NAME_MAX_LENGTH, 128);
BELAY_HCCL_CONSTANT(UDI_MAX_LENGTH, 128);
BELAY_HCCL_CONSTANT(HCCL_COMM_DEFAULT_BUFFSIZE, 200);
BELAY_HCCL_CONSTANT(HCCL_COMM_BUFFSIZE_CONFIG_NOT_SET, 0xffffffff);
BELAY_HCCL_CONSTANT(HCCL_COMM_DETERMINISTIC_CONFIG_NOT_SET, 0xffffffff);
#undef BELAY_HCCL_CONSTANT

/// Says where the ranks of a new group meet, and holds the secret that admits them.
typedef struct HcclRootInfoDef {
  char internal[HCCL_ROOT_INFO_BYTES];
} HcclRootInfo;

/// Start with HcclCommConfigInit. Belay reads the size of the buffers, the name and the time limit. Its results are
/// always deterministic, and the other fields choose among links and algorithms that give the same results.
typedef struct HcclCommConfigDef {
  char reserved[24];
  /// Of each window, in MiB.
  uint32_t hcclBufferSize;
  uint32_t hcclDeterministic;
  char hcclCommName[COMM_NAME_MAX_LENGTH];
  char hcclUdi[UDI_MAX_LENGTH];
  uint32_t hcclOpExpansionMode, hcclRdmaTrafficClass, hcclRdmaServiceLevel, hcclWorldRankID;
  uint64_t hcclJobID;
  uint8_t aclGraphZeroCopyEnable;
  /// In seconds, for this group's collectives, in place of HCCL_EXEC_TIMEOUT. 0 stands for no limit.
  int32_t hcclExecTimeOut;
  char hcclAlgo[1600], hcclRetryEnable[50], hcclRetryParams[128], hcclBufferName[BUFFER_NAME_MAX_LENGTH];
  uint32_t hcclQos;
  uint64_t hcclSymWinMaxMemSizePerRank;
} HcclCommConfig;

typedef enum {
  HCCL_COMM_CONFIG_BUFFER_SIZE,
  HCCL_COMM_CONFIG_DETERMINISTIC,
  HCCL_COMM_CONFIG_COMM_NAME,
  HCCL_COMM_CONFIG_OP_EXPANSION_MODE,
  HCCL_COMM_CONFIG_SUPPORT_INIT_BY_ENV,
  HCCL_COMM_CONFIG_WORLD_RANKID,
  HCCL_COMM_CONFIG_JOBID,
  HCCL_COMM_CONFIG_ACLGRAPH_ZEROCOPY_ENABLE,
  HCCL_COMM_CONFIG_EXEC_TIMEOUT,
  HCCL_COMM_CONFIG_ALGO,
  HCCL_COMM_CONFIG_RETRY,
  HCCL_COMM_CONFIG_BUFFER_NAME,
  HCCL_COMM_CONFIG_RESERVED
} HcclCommConfigCapability;

typedef enum { HCCL_SEND, HCCL_RECV, HCCL_SEND_RECV_RESERVED } HcclSendRecvType;

typedef struct HcclSendRecvItemDef {
  HcclSendRecvType sendRecvType;
  void* buf;
  uint64_t count;
  HcclDataType dataType;
  uint32_t remoteRank;
} HcclSendRecvItem;

/// How the devices of one machine are wired.
typedef enum {
  COMM_TOPO_RESERVED = -1,
  COMM_TOPO_CLOS,
  COMM_TOPO_1DMESH,
  COMM_TOPO_910_93,
  COMM_TOPO_310P,
  COMM_TOPO_A2AXSERVER,
  COMM_TOPO_CUSTOM
} CommTopo;
