// Collectives as tasks of a stream. Valid C11 and C++11.
//
// Counts and offsets are in elements, and each array of them holds a uint64_t for each rank. A reduction takes the
// ranks in order and rounds after each, so it gives the same bits on every rank and in every run.
#pragma once

#include "hccl/hccl_comm.h"

#ifdef __cplusplus
extern "C" {
#endif

/// Gives every rank the reduction of all ranks' `count` elements.
BELAY_API HcclResult HcclAllReduce(void* sendBuf, void* recvBuf, uint64_t count, HcclDataType dataType, HcclReduceOp op,
                                   HcclComm comm, aclrtStream stream);
/// Gives the rank `root` the reduction of all ranks' `count` elements.
BELAY_API HcclResult HcclReduce(void* sendBuf, void* recvBuf, uint64_t count, HcclDataType dataType, HcclReduceOp op,
                                uint32_t root, HcclComm comm, aclrtStream stream);
/// Reduces all ranks' buffers, and gives rank r the r-th block of `recvCount` elements.
BELAY_API HcclResult HcclReduceScatter(void* sendBuf, void* recvBuf, uint64_t recvCount, HcclDataType dataType,
                                       HcclReduceOp op, HcclComm comm, aclrtStream stream);
/// Is HcclReduceScatter with a count and an offset for each rank's block.
BELAY_API HcclResult HcclReduceScatterV(void* sendBuf, const void* sendCounts, const void* sendDispls, void* recvBuf,
                                        uint64_t recvCount, HcclDataType dataType, HcclReduceOp op, HcclComm comm,
                                        aclrtStream stream);

/// Copies `count` elements from the rank `root` to every rank.
BELAY_API HcclResult HcclBroadcast(void* buf, uint64_t count, HcclDataType dataType, uint32_t root, HcclComm comm,
                                   aclrtStream stream);
/// Gives rank r the r-th block of the root's buffer. Only the root needs a sendBuf.
BELAY_API HcclResult HcclScatter(void* sendBuf, void* recvBuf, uint64_t recvCount, HcclDataType dataType, uint32_t root,
                                 HcclComm comm, aclrtStream stream);
/// Gives every rank all ranks' `sendCount` elements, in the order of the ranks.
BELAY_API HcclResult HcclAllGather(void* sendBuf, void* recvBuf, uint64_t sendCount, HcclDataType dataType,
                                   HcclComm comm, aclrtStream stream);
/// Is HcclAllGather with a count and an offset for each rank's block.
BELAY_API HcclResult HcclAllGatherV(void* sendBuf, uint64_t sendCount, void* recvBuf, const void* recvCounts,
                                    const void* recvDispls, HcclDataType dataType, HcclComm comm, aclrtStream stream);

/// Sends the r-th block of `sendCount` elements to rank r, and receives a block from each rank.
BELAY_API HcclResult HcclAlltoAll(const void* sendBuf, uint64_t sendCount, HcclDataType sendType, const void* recvBuf,
                                  uint64_t recvCount, HcclDataType recvType, HcclComm comm, aclrtStream stream);
/// Is HcclAlltoAll with a count and an offset for each block.
BELAY_API HcclResult HcclAlltoAllV(const void* sendBuf, const void* sendCounts, const void* sdispls,
                                   HcclDataType sendType, const void* recvBuf, const void* recvCounts,
                                   const void* rdispls, HcclDataType recvType, HcclComm comm, aclrtStream stream);
/// Is HcclAlltoAll with a matrix of counts. Row i of the matrix holds what rank i sends to each rank. The blocks lie
/// one after another.
BELAY_API HcclResult HcclAlltoAllVC(const void* sendBuf, const void* sendCountMatrix, HcclDataType sendType,
                                    const void* recvBuf, HcclDataType recvType, HcclComm comm, aclrtStream stream);

/// Sends `count` elements to one rank. A send holds its stream until the other rank has got to its receive, so two
/// ranks that both send first deadlock.
BELAY_API HcclResult HcclSend(void* sendBuf, uint64_t count, HcclDataType dataType, uint32_t destRank, HcclComm comm,
                              aclrtStream stream);
/// Receives what rank `srcRank` sends with HcclSend. The count and the type must agree.
BELAY_API HcclResult HcclRecv(void* recvBuf, uint64_t count, HcclDataType dataType, uint32_t srcRank, HcclComm comm,
                              aclrtStream stream);
/// Makes several sends and receives as one task. The items do not wait for each other.
BELAY_API HcclResult HcclBatchSendRecv(HcclSendRecvItem* sendRecvInfo, uint32_t itemNum, HcclComm comm,
                                       aclrtStream stream);

#ifdef __cplusplus
}
#endif
