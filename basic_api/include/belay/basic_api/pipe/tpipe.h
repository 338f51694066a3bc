#pragma once

#include "belay/basic_api/pipe/buffer_pool.h"
#include "belay/basic_api/sync/event.h"
#include "belay/basic_api/tensor/global_tensor.h"
#include "belay/chip/reserved_memory.h"
#include "belay/isa/target.h"

namespace belay::detail {

/// Bursts between UB and a pipe's spill area. Lengths and gaps are in 32-byte blocks.
struct SpillShape {
  uint32_t bursts, length, src_gap, dst_gap;
};

/// Both are ordered against the vector unit and other copies.
BELAY_API void Spill(PipeState& pipe, Address from, const SpillShape& shape, int64_t offset) noexcept;
BELAY_API void Unspill(PipeState& pipe, Address to, const SpillShape& shape, int64_t offset) noexcept;

}  // namespace belay::detail

namespace AscendC {

struct DataCopyParams;

/// Hands out a core's on-chip memory and event IDs. Lengths are in bytes, and round up to 32.
class TPipe {
  using Access = belay::detail::PipeAccess;

 public:
  /// Also resets the mask and the atomic mode.
  TPipe() : outer_(belay::detail::CurrentCore().current_pipe) { Init(); }
  TPipe(const TPipe&) = default;
  TPipe& operator=(const TPipe&) = default;
  ~TPipe() {
    if (state_.open) Destroy();
    if (void*& current = belay::detail::CurrentCore().current_pipe; current == this) current = outer_;
  }

  /// Makes the pipe usable again after Destroy.
  void Init() {
    state_.end_of_own_ub = belay::detail::EndOfOwnUb(belay::detail::CurrentCore().arch);
    OpenPipe(state_);
  }
  /// Takes back all memory and event IDs.
  void Reset() { ResetPipe(state_); }
  /// Waits for every pipe. Tensors stay valid.
  void Destroy() {
    DestroyWithoutPipeAll();
    PipeBarrier<PIPE_ALL>();
  }
  /// Ends the TPipe as Destroy does, but waits for no pipe.
  void DestroyWithoutPipeAll() { ClosePipe(state_); }

  /// Gives a queue `num` buffers; two make a double buffer.
  template <class Queue>
  bool InitBuffer(Queue& que, uint8_t num, uint32_t len) {
    static_assert(Queue::isTQue, "a TBuf takes InitBuffer(buf, len)");
    belay::detail::QueueState& queue = Access::StateOf(que);
    TakeQueueBuffers(SourceOf(state_, queue.position), queue, num, len);
    return true;
  }

  /// Gives a queue buffers at fixed places, each a tuple of offset and length. It reserves no memory.
  template <class Queue, class Offset, class Length, class... More>
  bool InitBuffer(Queue& que, const Std::tuple<Offset, Length>& addr0, const More&... addrs) {
    belay::detail::QueueState& queue = Access::StateOf(que);
    constexpr uint32_t kCount = 1 + sizeof...(More);
    belay::detail::BufferRecord* record = TakeRecords(SourceOf(state_, queue.position), kCount);
    AttachBuffers(queue, record, kCount);
    PlaceBuffer(queue, *record, Std::get<0>(addr0), Std::get<1>(addr0));
    (PlaceBuffer(queue, *++record, Std::get<0>(addrs), Std::get<1>(addrs)), ...);
    return true;
  }

  template <TPosition pos>
  bool InitBuffer(TBuf<pos>& buf, uint32_t len) {
    Access::StateOf(buf) = TakeBuffer(SourceOf(state_, pos), pos, len).AddressAt(pos);
    return true;
  }

  /// Gives a TBufPool `len` bytes, which it can hand out again after each Reset.
  template <class Pool>
  bool InitBufPool(Pool& bufPool, uint32_t len) {
    Access::StateOf(bufPool).region = TakeRegion(SourceOf(state_, Pool::poolPos), Pool::poolPos, len);
    return true;
  }

  /// Lays `bufPool` over `shareBuf`.
  template <class Pool, class Shared>
  bool InitBufPool(Pool& bufPool, uint32_t len, Shared& shareBuf) {
    belay::detail::SharePool(bufPool, len, shareBuf);
    return true;
  }

  /// Reserves an ID until ReleaseEventID.
  template <HardEvent evt>
  TEventID AllocEventID() {
    return TakeEventId(state_, evt);
  }

  /// Gives back an ID that AllocEventID has reserved.
  template <HardEvent evt>
  void ReleaseEventID(TEventID id) {
    ReturnEventId(state_, evt, id);
  }

  /// Gives a free ID, which is not reserved: two calls give the same one.
  TEventID FetchEventID(HardEvent evt) const { return FreeEventId(state_, evt); }

  template <HardEvent evt>
  TEventID FetchEventID() const {
    return FetchEventID(evt);
  }

  /// Describes `len` bytes at the byte offset `offset` of a memory, and reserves nothing.
  template <TPosition pos>
  TBuffAddr GetAbsAddr(int32_t offset, int32_t len) const {
    return {static_cast<uint32_t>(len), static_cast<uint32_t>(offset), nullptr, static_cast<uint8_t>(pos)};
  }

  /// `offset` and `size` are in elements.
  template <TPosition pos, typename T>
  LocalTensor<T> GetAbsAddr(int32_t offset, int32_t size) const {
    return LocalTensor<T>(pos, belay::detail::BytesOf<PrimT<T>>(offset), size);
  }

  /// Gives the host address of offset 0 in the memory of that TPosition. The vendor has this only in its CPU debugger.
  uint8_t* GetBaseAddr(int8_t logicPos) const {
    return reinterpret_cast<uint8_t*>(LocalTensor<uint8_t>(static_cast<TPosition>(logicPos), 0, 0).GetPhyAddr());
  }

  /// Names `bufferSize` bytes of global memory for tensors that do not fit in UB.
  template <typename T>
  void InitSpmBuffer(const GlobalTensor<T>& workspace, int32_t bufferSize) {
    belay::detail::CheckRange("bufferSize", bufferSize, 0, INT32_MAX);
    state_.spill = belay::detail::AddressOf(workspace).host;
    state_.spill_bytes = bufferSize;
  }

  template <typename Size>
  void InitSpmBuffer(Size /*bufferSize*/) {
    static_assert(belay::detail::kRefused<Size>, "InitSpmBuffer needs a workspace on " BELAY_ARCH_NAME);
  }

  /// Copies a tensor from UB to the memory that InitSpmBuffer has named. `extent` is a DataCopyParams or a number of
  /// elements, which rounds up to whole blocks. The offset is in elements.
  template <typename T, typename Extent = DataCopyParams>
  void WriteSpmBuffer(const LocalTensor<T>& writeBuffer, const Extent& extent, int32_t writeOffset = 0) {
    Spill(state_, belay::detail::AddressOf(writeBuffer), ShapeOf<T>(extent), writeOffset * int64_t{sizeof(PrimT<T>)});
  }

  /// Copies back into UB what WriteSpmBuffer has stored. `extent` and the offset are as they are there.
  template <typename T, typename Extent = DataCopyParams>
  void ReadSpmBuffer(const LocalTensor<T>& readBuffer, const Extent& extent, int32_t readOffset = 0) {
    Unspill(state_, belay::detail::AddressOf(readBuffer), ShapeOf<T>(extent), readOffset * int64_t{sizeof(PrimT<T>)});
  }

 private:
  friend Access;

  template <typename T, typename Extent>
  static belay::detail::SpillShape ShapeOf(const Extent& extent) {
    if constexpr (Std::is_class_v<Extent>) {
      return {extent.blockCount, extent.blockLen, extent.srcStride, extent.dstStride};
    } else {
      return {1, belay::detail::CeilDivide<uint32_t>(extent * sizeof(PrimT<T>), ONE_BLK_SIZE), 0, 0};
    }
  }

  belay::detail::PipeState state_;  // First, so that CoreState::current_pipe points to both.
  void* outer_;
};

/// Points `popLocal` at all the memory of `pos` that no buffer has taken. Nothing is reserved, so calls do not nest.
template <typename T, TPosition pos>
bool PopStackBuffer(LocalTensor<T>& popLocal) {
  popLocal.SetAddr(belay::detail::UnusedMemory(pos));
  return true;
}

}  // namespace AscendC

/// Gives the core's newest TPipe, or null.
inline AscendC::TPipe* GetTPipePtr() { return static_cast<AscendC::TPipe*>(belay::detail::CurrentCore().current_pipe); }
