// Collectives as tasks of a stream. Valid C11 and C++11.
//
// Counts and offsets are in elements, and each array of them holds a uint64_t for each rank. A reduction takes the
// ranks in order and rounds after each, so it gives the same bits on every rank and in every run.
#pragma once

#include "hccl/hccl_comm.h"

#ifdef __cplusplus
extern "C" {
#endif

BELAY_API HcclResult HcclAllReduce(void* sendBuf, void* recvBuf, uint64_t count, HcclDataType dataType, HcclReduceOp op,
                                   HcclComm comm, aclrtStream stream);
BELAY_API HcclResult HcclReduce(void* sendBuf, void* recvBuf, uint64_t count, HcclDataType dataType, HcclReduceOp op,
                                uint32_t root, HcclComm comm, aclrtStream stream);
BELAY_API HcclResult HcclReduceScatter(void* sendBuf, void* recvBuf, uint64_t recvCount, HcclDataType dataType,
                                       HcclReduceOp op, HcclComm comm, aclrtStream stream);
BELAY_API HcclResult HcclReduceScatterV(void* sendBuf, const void* sendCounts, const void* sendDispls, void* recvBuf,
                                        uint64_t recvCount, HcclDataType dataType, HcclReduceOp op, HcclComm comm,
                                        aclrtStream stream);

BELAY_API HcclResult HcclBroadcast(void* buf, uint64_t count, HcclDataType dataType, uint32_t root, HcclComm comm,
                                   aclrtStream stream);
/// Only the root needs a sendBuf.
BELAY_API HcclResult HcclScatter(void* sendBuf, void* recvBuf, uint64_t recvCount, HcclDataType dataType, uint32_t root,
                                 HcclComm comm, aclrtStream stream);
BELAY_API HcclResult HcclAllGather(void* sendBuf, void* recvBuf, uint64_t sendCount, HcclDataType dataType,
                                   HcclComm comm, aclrtStream stream);
BELAY_API HcclResult HcclAllGatherV(void* sendBuf, uint64_t sendCount, void* recvBuf, const void* recvCounts,
                                    const void* recvDispls, HcclDataType dataType, HcclComm comm, aclrtStream stream);

BELAY_API HcclResult HcclAlltoAll(const void* sendBuf, uint64_t sendCount, HcclDataType sendType, const void* recvBuf,
                                  uint64_t recvCount, HcclDataType recvType, HcclComm comm, aclrtStream stream);
BELAY_API HcclResult HcclAlltoAllV(const void* sendBuf, const void* sendCounts, const void* sdispls,
                                   HcclDataType sendType, const void* recvBuf, const void* recvCounts,
                                   const void* rdispls, HcclDataType recvType, HcclComm comm, aclrtStream stream);
/// Row i of the matrix holds what rank i sends to each rank. The blocks lie one after another.
BELAY_API HcclResult HcclAlltoAllVC(const void* sendBuf, const void* sendCountMatrix, HcclDataType sendType,
                                    const void* recvBuf, HcclDataType recvType, HcclComm comm, aclrtStream stream);

/// A send holds its stream until the other rank has got to its receive, so two ranks that both send first deadlock.
BELAY_API HcclResult HcclSend(void* sendBuf, uint64_t count, HcclDataType dataType, uint32_t destRank, HcclComm comm,
                              aclrtStream stream);
BELAY_API HcclResult HcclRecv(void* recvBuf, uint64_t count, HcclDataType dataType, uint32_t srcRank, HcclComm comm,
                              aclrtStream stream);
/// The items do not wait for each other.
BELAY_API HcclResult HcclBatchSendRecv(HcclSendRecvItem* sendRecvInfo, uint32_t itemNum, HcclComm comm,
                                       aclrtStream stream);

#ifdef __cplusplus
}
#endif
