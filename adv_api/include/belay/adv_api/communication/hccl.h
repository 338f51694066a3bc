// Collectives that a kernel starts and waits for. docs/ranks.md has an example.
#pragma once

#include "belay/adv_api/communication/hccl_types.h"
#include "belay/basic_api/system/workspace.h"
#include "belay/host/hccl/client.h"
#include "belay/tiling_data/hccl_tiling.h"

namespace AscendC {

/// Gives the context of the operator's first or second group, which holds the rank and every rank's windows.
template <uint32_t index>
uint8_t* GetHcclContext() {
  static_assert(index < 2, "a kernel has at most two groups");
  return belay::detail::HcclContextOfCore(index);
}

/// Sets the context that GetHcclContext gives for the first or the second group.
template <uint32_t index>
void SetHcclContext(uint8_t* context) {
  static_assert(index < 2, "a kernel has at most two groups");
  belay::detail::HcclContextOfCore(index) = context;
}

/// A Prepare call, such as AllReduce, gives the server `repeat` repeats and returns a handle for them. Each repeat
/// needs one Commit, unless `commit` is true, and ends one Wait. From its Commit to its Wait its buffers are the
/// server's.
///
/// Counts and strides are in elements, and a stride of 0 stands for the count. Each repeat moves both buffers on by the
/// count.
template <HcclServerType serverType = HCCL_SERVER_TYPE_AICPU, const auto& config = DEFAULT_CFG>
class Hccl {
 public:
  /// Joins the group that `context` describes. `initTiling` points to the Mc2InitTiling of the host. Call it before any
  /// other member.
  void InitV2(GM_ADDR context, const void* initTiling) {
    client_.Init(context, initTiling,
                 {serverType == HCCL_SERVER_TYPE_CCU, config.type != CoreType::ON_AIC, config.type != CoreType::ON_AIV,
                  config.blockId});
  }
  /// Is the older name of InitV2.
  void Init(GM_ADDR context, void* initTiling = nullptr) { InitV2(context, initTiling); }

  /// Chooses the tiling for the calls that follow. `offset` is the distance of an Mc2CcTiling from what InitV2 was
  /// given.
  int32_t SetCcTilingV2(uint64_t offset) { return client_.SetTilingAt(offset); }
  /// Chooses the Mc2CcTiling for the calls that follow, by its address.
  int32_t SetCcTiling(void* ccOpTilingData) { return client_.SetTiling(ccOpTilingData); }

  /// Prepares a reduction of `count` elements over all ranks, whose result every rank receives.
  template <bool commit = false>
  HcclHandle AllReduce(GM_ADDR sendBuf, GM_ADDR recvBuf, uint64_t count, HcclDataType dataType, HcclReduceOp op,
                       uint8_t repeat = 1) {
    return client_.Prepare(Request(HcclCMDType::HCCL_CMD_ALLREDUCE, sendBuf, recvBuf, count, dataType, op, 0, repeat),
                           commit);
  }

  /// Prepares to give every rank all ranks' blocks. The block of rank r lands at recvBuf + r * strideCount.
  template <bool commit = false>
  HcclHandle AllGather(GM_ADDR sendBuf, GM_ADDR recvBuf, uint64_t sendCount, HcclDataType dataType,
                       uint64_t strideCount, uint8_t repeat = 1) {
    return client_.Prepare(
        Request(HcclCMDType::HCCL_CMD_ALLGATHER, sendBuf, recvBuf, sendCount, dataType, {}, strideCount, repeat),
        commit);
  }

  /// Prepares a reduction of which each rank receives one block. The block for rank r lies at sendBuf + r *
  /// strideCount.
  template <bool commit = false>
  HcclHandle ReduceScatter(GM_ADDR sendBuf, GM_ADDR recvBuf, uint64_t recvCount, HcclDataType dataType, HcclReduceOp op,
                           uint64_t strideCount, uint8_t repeat = 1) {
    return client_.Prepare(
        Request(HcclCMDType::HCCL_CMD_REDUCE_SCATTER, sendBuf, recvBuf, recvCount, dataType, op, strideCount, repeat),
        commit);
  }

  /// Prepares an exchange in which each rank sends `dataCount` elements to each rank. The blocks lie `strideCount`
  /// apart.
  template <bool commit = false>
  HcclHandle AlltoAll(GM_ADDR sendBuf, GM_ADDR recvBuf, uint64_t dataCount, HcclDataType dataType,
                      uint64_t strideCount = 0, uint8_t repeat = 1) {
    return client_.Prepare(
        Request(HcclCMDType::HCCL_CMD_ALLTOALL, sendBuf, recvBuf, dataCount, dataType, {}, strideCount, repeat),
        commit);
  }

  /// Prepares an exchange with a count and an offset for each rank. The four arrays hold a uint64_t for each rank. Each
  /// repeat adds the counts to the offsets.
  template <bool commit = false>
  HcclHandle AlltoAllV(GM_ADDR sendBuf, void* sendCounts, void* sdispls, HcclDataType sendType, GM_ADDR recvBuf,
                       void* recvCounts, void* rdispls, HcclDataType recvType, uint8_t repeat = 1) {
    auto request = Request(HcclCMDType::HCCL_CMD_ALLTOALLV, sendBuf, recvBuf, 0, sendType, {}, 0, repeat);
    request.send_counts = sendCounts;
    request.send_offsets = sdispls;
    request.receive_counts = recvCounts;
    request.receive_offsets = rdispls;
    request.receive_type = recvType;
    return client_.Prepare(request, commit);
  }

  /// Prepares one-sided copies into peers' windows, which are listed in global memory. Wait says only that they have
  /// left.
  template <bool commit = false>
  HcclHandle BatchWrite(GM_ADDR batchWriteInfo, uint32_t itemNum, uint16_t queueID = 0U) {
    auto request = Request(HcclCMDType::HCCL_CMD_BATCH_WRITE, batchWriteInfo, nullptr, itemNum, {}, {}, 0, 1);
    request.queue = queueID;
    return client_.Prepare(request, commit);
  }

  /// Is not supported, and a call does not compile.
  template <bool commit = false>
  HcclHandle AlltoAllvWrite(GM_ADDR /*usrIn*/, GM_ADDR /*sendOffsets*/, GM_ADDR /*sendSizes*/,
                            uint64_t /*remoteWinOffset*/, uint64_t /*localDataSize*/) {
    static_assert(commit && !commit, "Belay does not support AlltoAllvWrite");
    return INVALID_HANDLE_ID;
  }

  /// Lets the server start the next repeat of a prepared call. The checker reports any use of its buffers from here to
  /// the Wait.
  void Commit(HcclHandle handleId) { client_.Commit(handleId); }
  /// Waits until the handle's next repeat is over. It returns HCCL_FAILED at once if this core has not committed that
  /// repeat.
  int32_t Wait(HcclHandle handleId) { return client_.Wait(handleId); }
  /// Gives the number of the handle's repeats that are over.
  int32_t Query(HcclHandle handleId) { return client_.Query(handleId); }

  /// Follows an AlltoAllV that runs in steps. With `sync` it waits for the next step, and gives the ranks that it came
  /// from. Without, it gives the ranks that the next step goes to. It returns 0 after the last.
  template <bool sync = true>
  int32_t Iterate(HcclHandle handleId, uint16_t* seqSlices, uint16_t seqSliceLen) {
    return client_.Iterate(handleId, seqSlices, seqSliceLen, sync);
  }

  /// Makes what this group is given from now on start after that handle of the other group.
  void InterHcclGroupSync(int8_t srcGroupID, HcclHandle srcHandleID) { client_.Follow(srcGroupID, srcHandleID); }

  /// Holds the work that this queue is given from now on, until the server's other queues have reached their barriers.
  template <ScopeType type = ScopeType::ALL>
  void QueueBarrier(uint16_t queueID) {
    static_assert(type == ScopeType::ALL, "QueueBarrier has only ScopeType::ALL");
    client_.QueueBarrier(queueID);
  }

  /// Ends the server. Every core's Wait must be over, so a barrier belongs before it.
  template <bool sync = true>
  void Finalize() {
    client_.Finalize(sync);
  }

  /// These give the address of a rank's input window and of its output window, or null for a rank that the group lacks.
  ///@{
  GM_ADDR GetWindowsInAddr(uint32_t rankId) { return client_.Window(rankId, /*is_out=*/false); }
  GM_ADDR GetWindowsOutAddr(uint32_t rankId) { return client_.Window(rankId, /*is_out=*/true); }
  ///@}
  /// Gives this device's rank in the group, counted from 0.
  uint32_t GetRankId() { return client_.rank(); }
  /// Gives the number of ranks in the group.
  uint32_t GetRankDim() { return client_.rank_count(); }
  /// Gives the number of the server's queues for BatchWrite.
  uint16_t GetQueueNum() { return client_.queue_count(); }

 private:
  static belay::detail::CollectiveRequest Request(HcclCMDType command, GM_ADDR send, GM_ADDR receive, uint64_t count,
                                                  HcclDataType type, HcclReduceOp op, uint64_t stride, uint8_t repeat) {
    return {static_cast<uint32_t>(command), type, op, send, receive, count, stride, repeat};
  }

  belay::detail::HcclClient client_;
};

}  // namespace AscendC
