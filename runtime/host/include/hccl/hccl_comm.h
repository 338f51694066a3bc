// Groups of ranks: how they form, and what can be asked of them. Valid C11 and C++11.
#pragma once

#include "acl/acl.h"
#include "belay/export.h"
#include "hccl/hccl_types.h"

#ifdef __cplusplus
extern "C" {
#endif

/// Forms a group of `ndev` devices of this process, and fills `comms` in the same order.
BELAY_API HcclResult HcclCommInitAll(uint32_t ndev, int32_t* devices, HcclComm* comms);

/// Opens a meeting place for one new group. This process must live until the group has formed. It listens on a Unix
/// socket and, only if HCCL_IF_IP is set, on that address too.
BELAY_API HcclResult HcclGetRootInfo(HcclRootInfo* rootInfo);
/// Joins with this thread's device, and returns once every rank has, or after HCCL_CONNECT_TIMEOUT.
BELAY_API HcclResult HcclCommInitRootInfo(uint32_t nRanks, const HcclRootInfo* rootInfo, uint32_t rank, HcclComm* comm);
/// Is HcclCommInitRootInfo with a configuration.
BELAY_API HcclResult HcclCommInitRootInfoConfig(uint32_t nRanks, const HcclRootInfo* rootInfo, uint32_t rank,
                                                const HcclCommConfig* config, HcclComm* comm);

/// Joins a group whose ranks each read one rank table. Its devices must all be on this machine.
BELAY_API HcclResult HcclCommInitClusterInfo(const char* clusterInfo, uint32_t rank, HcclComm* comm);
/// Is HcclCommInitClusterInfo with a configuration.
BELAY_API HcclResult HcclCommInitClusterInfoConfig(const char* clusterInfo, uint32_t rank, HcclCommConfig* config,
                                                   HcclComm* comm);
/// Forms a group of some ranks of `comm` that are on one machine. Only those call it.
BELAY_API HcclResult HcclCreateSubCommConfig(HcclComm* comm, uint32_t rankNum, uint32_t* rankIds, uint64_t subCommId,
                                             uint32_t subCommRankId, HcclCommConfig* config, HcclComm* subComm);

/// Fills a configuration with the defaults.
BELAY_API void HcclCommConfigInit(HcclCommConfig* config);
/// Gives the number of configuration items that this version knows.
BELAY_API uint32_t HcclGetCommConfigCapability(void);

/// Frees the windows at once, so wait for the streams first.
BELAY_API HcclResult HcclCommDestroy(HcclComm comm);

/// These give this device's rank in the group, and the number of ranks.
///@{
BELAY_API HcclResult HcclGetRankId(HcclComm comm, uint32_t* rank);
BELAY_API HcclResult HcclGetRankSize(HcclComm comm, uint32_t* rankSize);
///@}
/// Gives the group's name. `commName` has room for COMM_NAME_MAX_LENGTH bytes. Operators take this name as their
/// attribute for a group.
BELAY_API HcclResult HcclGetCommName(HcclComm comm, char* commName);
/// Gives the communicator that has this name. Where several ranks of this process have the name, it is the one on this
/// thread's device.
BELAY_API HcclResult HcclCommGetHandleWithName(const char* commName, HcclComm* comm);
/// Gives HCCL_E_REMOTE once a rank has died or one of the group's collectives has failed.
BELAY_API HcclResult HcclGetCommAsyncError(HcclComm comm, HcclResult* asyncError);
/// Gives the meaning of a result code, as text.
BELAY_API const char* HcclGetErrorString(HcclResult code);

/// These set and read an option of the process. Results are deterministic whatever it says.
///@{
BELAY_API HcclResult HcclSetConfig(HcclConfig config, HcclConfigValue configValue);
BELAY_API HcclResult HcclGetConfig(HcclConfig config, HcclConfigValue* configValue);
///@}

/// Holds the stream until every rank's stream has reached its barrier.
BELAY_API HcclResult HcclBarrier(HcclComm comm, aclrtStream stream);
/// The sends and receives of this thread between these two calls do not wait for each other.
///@{
BELAY_API HcclResult HcclGroupStart(void);
BELAY_API HcclResult HcclGroupEnd(void);
///@}

#ifdef __cplusplus
}
#endif
