// What fused operators and their launchers ask of a group, by its name or its handle. Valid C11 and C++11.
#pragma once

#include "hccl/hccl_comm.h"

#ifdef __cplusplus
extern "C" {
#endif

/// Gives the communicator that has this name.
BELAY_API HcclResult HcomGetCommHandleByGroup(const char* group, HcclComm* commHandle);
/// These give the number of ranks in the named group, and this device's rank.
///@{
BELAY_API HcclResult HcomGetRankSize(const char* group, uint32_t* rankSize);
BELAY_API HcclResult HcomGetRankId(const char* group, uint32_t* rankId);
///@}
/// Gives the number of ranks in the named group. `flag` says whether the caller has set a device, which Belay does not
/// need.
BELAY_API HcclResult HcomGetRankSizeEx(const char* group, uint32_t* rankSize, uint32_t flag);
/// Says how the ranks of one machine are connected.
BELAY_API HcclResult HcomGetL0TopoTypeEx(const char* group, CommTopo* topoType, uint32_t flag);

/// Gives the layers of the group's network. Layer 0 is this machine. A group that spans machines has layer 1 too, which
/// is all of it. The arrays last as long as the communicator.
BELAY_API HcclResult HcclRankGraphGetLayers(HcclComm comm, uint32_t** netLayers, uint32_t* netLayerNum);
/// These give a layer's ranks, their number, and how they are connected.
///@{
BELAY_API HcclResult HcclRankGraphGetRanksByLayer(HcclComm comm, uint32_t netLayer, uint32_t** ranks,
                                                  uint32_t* rankNum);
BELAY_API HcclResult HcclRankGraphGetRankSizeByLayer(HcclComm comm, uint32_t netLayer, uint32_t* rankNum);
BELAY_API HcclResult HcclRankGraphGetTopoTypeByLayer(HcclComm comm, uint32_t netLayer, CommTopo* topoType);
///@}

/// Gives this rank's in-window and, right after it, its out-window.
BELAY_API HcclResult HcclGetHcclBuffer(HcclComm comm, void** buffer, uint64_t* size);

/// Gives the group's context, for a kernel that is launched with <<<>>>. `mc2Tiling` starts with an Mc2InitTiling.
BELAY_API HcclResult HcclAllocComResourceByTiling(HcclComm comm, void* stream, void* mc2Tiling, void** commContext);

#ifdef __cplusplus
}
#endif
