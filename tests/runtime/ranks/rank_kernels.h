// The kernels of ranks.asc.
#pragma once

#include "kernel_operator.h"
using namespace AscendC;

constexpr uint32_t kCount = 256, kBytes = kCount * sizeof(int32_t), kFlagWords = 8;
// Offsets in a window.
constexpr uint32_t kReady = 0, kTaken = 512, kData = 1024;

enum class Fault : uint32_t {
  kNone,
  kFlagFirst,
  kNoHandshake,
  kWaitFirst,
  kWrongFlag,
  kOverrun,
  kNoSyncAll,
  kUnaligned,
  kNoWait
};

/// Every copy is over before the next starts, so that the only races are those between ranks.
class Mover {
 public:
  __aicore__ void Load(GM_ADDR from, uint32_t count) {
    DataCopy(tile, At(from), count);
    PipeBarrier<PIPE_ALL>();
  }

  __aicore__ void Store(GM_ADDR to, uint32_t count) {
    PipeBarrier<PIPE_ALL>();
    DataCopy(At(to), tile, count);
    PipeBarrier<PIPE_ALL>();
  }

  __aicore__ void Signal(GM_ADDR flag, int32_t value) {
    Duplicate(word_, value, kFlagWords);
    PipeBarrier<PIPE_ALL>();
    DataCopy(At(flag), word_, kFlagWords);
    PipeBarrier<PIPE_ALL>();
  }

  __aicore__ void Await(GM_ADDR flag, int32_t value) {
    for (bool has_come = false; !has_come;) {
      DataCopy(word_, At(flag), kFlagWords);
      PipeBarrier<PIPE_ALL>();
      has_come = word_.GetValue(0) >= value;
      PipeBarrier<PIPE_ALL>();
    }
  }

  /// Waits as MoE operators do, for a sum of flags. `value` has the bits of a float.
  __aicore__ void AwaitSum(GM_ADDR flag, int32_t value) {
    const LocalTensor<float> sum{TPosition::VECCALC, kBytes + 32, kFlagWords};
    for (int32_t seen = 0; seen != value;) {
      DataCopy(word_, At(flag), kFlagWords);
      PipeBarrier<PIPE_ALL>();
      ReduceSum(sum, word_.ReinterpretCast<float>(), sum, uint64_t{1}, 1, 1);
      PipeBarrier<PIPE_ALL>();
      seen = sum.ReinterpretCast<int32_t>().GetValue(0);
      PipeBarrier<PIPE_ALL>();
    }
  }

  const LocalTensor<int32_t> tile{TPosition::VECCALC, 0, kCount};

 private:
  __aicore__ static GlobalTensor<int32_t> At(GM_ADDR address) {
    GlobalTensor<int32_t> tensor;
    tensor.SetGlobalBuffer(reinterpret_cast<__gm__ int32_t*>(address));
    return tensor;
  }

  const LocalTensor<int32_t> word_{TPosition::VECCALC, kBytes, kFlagWords};
};

struct Ring {
  __aicore__ explicit Ring(GM_ADDR context) {
    Hccl<> hccl;
    hccl.Init(context);
    const uint32_t rank = hccl.GetRankId(), size = hccl.GetRankDim();
    own = hccl.GetWindowsInAddr(rank);
    next = hccl.GetWindowsInAddr((rank + 1) % size);
    previous = hccl.GetWindowsInAddr((rank + size - 1) % size);
    window_bytes = reinterpret_cast<__gm__ HcclCombineOpParam*>(context)->winSize;
  }

  GM_ADDR own;
  GM_ADDR next;
  GM_ADDR previous;
  uint64_t window_bytes;
};

/// Passes `data` on to the next rank, once in each of the rounds.
__global__ __vector__ void pass_on(GM_ADDR context, GM_ADDR data, int32_t first_round, int32_t last_round,
                                   Fault fault) {
  const Ring ring(context);
  Mover mover;
  mover.Load(data, kCount);
  for (int32_t round = first_round; round <= last_round; ++round) {
    if (round > 1 && fault != Fault::kNoHandshake) mover.Await(ring.own + kTaken, round - 1);
    if (fault == Fault::kWaitFirst) mover.Await(ring.own + kReady, round);
    if (fault == Fault::kFlagFirst) mover.Signal(ring.next + kReady, round);
    mover.Store(ring.next + (fault == Fault::kOverrun ? ring.window_bytes - 32 : kData), kCount);
    if (fault != Fault::kFlagFirst) mover.Signal(ring.next + (fault == Fault::kWrongFlag ? 32 : kReady), round);
    mover.Await(ring.own + kReady, round);
    mover.Load(ring.own + kData, kCount);
    mover.Signal(ring.previous + kTaken, round);
  }
  mover.Store(data, kCount);
}

/// The same in one round, with half of the data sent by each of two cores.
__schedmode__(1) __global__ __vector__ void pass_on_in_halves(GM_ADDR context, GM_ADDR data, GM_ADDR out, Fault fault) {
  const Ring ring(context);
  Mover mover;
  const uint32_t offset = GetBlockIdx() * kBytes / 2;
  mover.Load(data + offset, kCount / 2);
  mover.Store(ring.next + kData + offset, kCount / 2);
  if (fault != Fault::kNoSyncAll) SyncAll();
  if (GetBlockIdx() != 0) return;
  mover.Signal(ring.next + kReady, 1);
  mover.Await(ring.own + kReady, 1);
  mover.Load(ring.own + kData, kCount);
  mover.Store(out, kCount);
}

/// The same on one core, which waits for the flag through ReduceSum.
__global__ __vector__ void pass_on_with_summed_flag(GM_ADDR context, GM_ADDR data, Fault fault) {
  constexpr int32_t kOne = 0x3f800000;
  InitSocState();
  const Ring ring(context);
  Mover mover;
  mover.Load(data, kCount);
  if (fault == Fault::kFlagFirst) mover.Signal(ring.next + kReady, kOne);
  mover.Store(ring.next + kData, kCount);
  if (fault != Fault::kFlagFirst) mover.Signal(ring.next + kReady, kOne);
  mover.AwaitSum(ring.own + kReady, kOne);
  mover.Load(ring.own + kData, kCount);
  mover.Store(data, kCount);
}

/// Sends one row of 512 bytes whose last 32 are its flag. `data` holds positive numbers.
__global__ __vector__ void pass_on_in_packet(GM_ADDR context, GM_ADDR data, Fault fault) {
  const Ring ring(context);
  Mover mover;
  const uint32_t row = kData + (fault == Fault::kUnaligned ? 256 : 0);
  mover.Load(data, 128);
  mover.Store(ring.next + row, 128);
  mover.Await(ring.own + row + 480, 1);
  mover.Load(ring.own + row, 128);
  mover.Store(data, 128);
}

struct CollectiveTiling {
  Mc2InitTiling init;
  Mc2CcTiling all_reduce;
};

/// Sums `data` over the ranks in two turns, and copies the sum to `out`.
__global__ __vector__ void sum_over_ranks(GM_ADDR context, GM_ADDR data, GM_ADDR sum, GM_ADDR out,
                                          CollectiveTiling tiling, Fault fault) {
  Hccl<> hccl;
  hccl.InitV2(context, &tiling);
  hccl.SetCcTilingV2(offsetof(CollectiveTiling, all_reduce));
  const HcclHandle handle =
      hccl.AllReduce(data, sum, kCount / 2, AscendC::HCCL_DATA_TYPE_INT32, AscendC::HCCL_REDUCE_SUM, 2);
  Mover mover;
  for (uint32_t offset = 0; offset < kBytes; offset += kBytes / 2) {
    hccl.Commit(handle);
    if (fault != Fault::kNoWait) hccl.Wait(handle);
    mover.Load(sum + offset, kCount / 2);
    if (fault == Fault::kNoWait) hccl.Wait(handle);
    mover.Store(out + offset, kCount / 2);
  }
  hccl.Finalize();
}

/// `data` has a block for each rank. The gathered sums lie two blocks apart.
__global__ __vector__ void scatter_and_gather(GM_ADDR context, GM_ADDR data, GM_ADDR sum, GM_ADDR sums,
                                              GM_ADDR exchanged) {
  constexpr AscendC::HcclDataType kType = AscendC::HCCL_DATA_TYPE_INT32;
  Hccl<> hccl;
  hccl.Init(context);
  hccl.Wait(hccl.ReduceScatter<true>(data, sum, kCount, kType, AscendC::HCCL_REDUCE_SUM, 0));
  hccl.Wait(hccl.AllGather<true>(sum, sums, kCount, kType, 2 * kCount));
  hccl.Wait(hccl.AlltoAll<true>(data, exchanged, kCount, kType));
  hccl.Finalize();
}

/// Has the server pass on `data`, and then its first words again as the flag. The items have the layout of A2.
__global__ __vector__ void pass_on_in_batch(GM_ADDR context, GM_ADDR data, GM_ADDR items, GM_ADDR out) {
  const Ring ring(context);
  Hccl<> hccl;
  hccl.Init(context);
  Mover mover;
  const LocalTensor<uint64_t> words = mover.tile.ReinterpretCast<uint64_t>();
  const uint64_t type_and_rank = AscendC::HCCL_DATA_TYPE_INT32 | uint64_t{(hccl.GetRankId() + 1) % hccl.GetRankDim()}
                                                                     << 32;
  const uint64_t source = reinterpret_cast<uint64_t>(data), target = reinterpret_cast<uint64_t>(ring.next);
  const uint64_t list[] = {source, target + kData,  kCount,     type_and_rank,
                           source, target + kReady, kFlagWords, type_and_rank};
  for (uint32_t i = 0; i < 8; ++i) words.SetValue(i, list[i]);
  mover.Store(items, sizeof(list) / (sizeof(int32_t)));
  hccl.Wait(hccl.BatchWrite<true>(items, 2));
  mover.Await(ring.own + kReady, 1);
  mover.Load(ring.own + kData, kCount);
  mover.Store(out, kCount);
  hccl.Finalize();
}

__global__ __vector__ void copy(GM_ADDR to, GM_ADDR from) {
  Mover mover;
  mover.Load(from, kCount);
  mover.Store(to, kCount);
}
