// Queues hand buffers from one pipe to the next, and back.
#pragma once

#include "belay/basic_api/pipe/detail/pipe_state.h"
#include "belay/basic_api/tensor/local_tensor.h"
#include "belay/isa/device_assert.h"

namespace AscendC {

/// A queue's `mask` is 0 or points to one of these. All but `enableLoopQueue` and `scmBlockGroup` are hints.
struct TQueConfig {
  bool nd2nz = false, nz2nd = false, scmBlockGroup = false;
  uint32_t bufferLen = 0, bufferNumber = 0, consumerSize = 0;
  TPosition consumer[8] = {};
  bool enableStaticEvtId = false, enableLoopQueue = false;
};

/// Makes a queue's configuration from a pointer to one, from the bits of a mask, or from its fields.
constexpr TQueConfig GetTQueConfig(const TQueConfig* config) { return *config; }
constexpr TQueConfig GetTQueConfig(int32_t mask) { return {(mask & 1) != 0, (mask & 2) != 0, (mask & 4) != 0}; }

constexpr TQueConfig GetTQueConfig(bool nd2nz, bool nz2nd, bool scmBlockGroup, uint32_t bufferLen,
                                   uint32_t bufferNumber, uint32_t consumerSize, const TPosition consumer[],
                                   bool enableStaticEvtId, bool enableLoopQueue) {
  TQueConfig config = {nd2nz,        nz2nd, scmBlockGroup,     bufferLen,      bufferNumber,
                       consumerSize, {},    enableStaticEvtId, enableLoopQueue};
  for (uint32_t i = 0; i < consumerSize; ++i) config.consumer[i] = consumer[i];
  return config;
}

/// Says where the data of a TQue at `pos` comes from (`isSrc`), or where it goes.
constexpr TPosition GetBufferLogicPos(TPosition pos, bool isSrc) {
  switch (pos) {
    case TPosition::VECOUT:
    case TPosition::CO1:
    case TPosition::CO2:
      return isSrc ? pos : TPosition::GM;
    case TPosition::A2:
    case TPosition::B2:
    case TPosition::C2:
    case TPosition::C2PIPE2GM:
      return isSrc ? TPosition::A1 : pos;
    case TPosition::VECCALC:
      return pos;
    default:
      return isSrc ? TPosition::GM : pos;
  }
}

/// A queue from `src` to `dst`, in which up to `depth` tensors may wait. With depth 0, tensors are used in place.
/// It orders the producer's pipe and the consumer's: never the scalar unit, nor a pipe with itself.
template <TPosition src, TPosition dst, int32_t depth, auto mask = 0>
class TQueBind {
  static_assert(depth >= 0, "a queue's depth cannot be negative");
  BELAY_DEVICE_ASSERT(!GetTQueConfig(mask).enableStaticEvtId || !belay::detail::kTargetChip.couples_cores ||
                          (GetPhyType(dst) == Hardware::L1 && GetPhyType(src) != Hardware::UB),
                      "enableStaticEvtId is only for a queue from global memory to L1 on " BELAY_ARCH_NAME);

 public:
  static constexpr bool isTQue = true;

  /// Takes the next free buffer, and makes the producer wait until its last consumer has finished.
  template <typename T>
  LocalTensor<T> AllocTensor() {
    static_assert(depth != 0, "a queue of depth 0 needs AllocTensor(tensor)");
    return TensorOf<T>(AllocateBuffer(state_));
  }

  template <typename T>
  void AllocTensor(LocalTensor<T>& tensor) {
    static_assert(depth == 0, "AllocTensor(tensor) needs a queue of depth 0");
    tensor.SetAddr(AllocateBuffer(state_).AddressAt(kPosition));
  }

  /// Hands a filled buffer to the consumer, and raises the event that DeQue waits for. More tensors than the queue's
  /// depth stop the launch.
  bool EnQue(TBufHandle buf) {
    Enqueue(state_, ring_, belay::detail::RecordOf(buf), kEvents.filled);
    return true;
  }

  template <typename T>
  bool EnQue(const LocalTensor<T>& tensor) {
    return EnQue(tensor.GetBufferHandle());
  }

  /// For one leg of a buffer's way, such as GM to VECIN. DeQue must name the same positions.
  template <TPosition srcUserPos, TPosition dstUserPos, typename T>
  bool EnQue(const LocalTensor<T>& tensor) {
    Enqueue(state_, ring_, belay::detail::RecordOf(tensor.GetBufferHandle()), EventOfLeg<srcUserPos, dstUserPos>());
    return true;
  }

  /// Takes the oldest tensor, and makes the consumer wait until its producer has finished.
  template <typename T>
  LocalTensor<T> DeQue() {
    static_assert(depth != 0, "a queue of depth 0 needs DeQue(tensor)");
    return TensorOf<T>(Dequeue(state_, ring_, kEvents.filled));
  }

  TBufHandle DeQue() { return Dequeue(state_, ring_, kEvents.filled).handle(); }

  template <TPosition srcUserPos, TPosition dstUserPos, typename T>
  LocalTensor<T> DeQue() {
    return TensorOf<T>(Dequeue(state_, ring_, EventOfLeg<srcUserPos, dstUserPos>()));
  }

  template <typename T>
  void DeQue(LocalTensor<T>& tensor) {
    static_assert(depth == 0, "DeQue(tensor) needs a queue of depth 0");
    DequeueInPlace(belay::detail::RecordOf(tensor.GetBufferHandle()));
  }

  /// Gives a tensor's buffer back to the queue. Freeing it twice stops the launch, and the checker warns of one that is
  /// never freed.
  template <typename T>
  void FreeTensor(LocalTensor<T>& tensor) {
    FreeBuffer(tensor.GetBufferHandle());
  }

  /// Is FreeTensor for a buffer's handle.
  void FreeBuffer(TBufHandle buf) { ReleaseBuffer(state_, belay::detail::RecordOf(buf)); }

  /// Gives back the event IDs that the free buffers hold, for other queues to use.
  void FreeAllEvent() {
    static_assert(depth != 0, "FreeAllEvent needs a queue whose depth is not 0");
    DrainReleases(state_.buffers, state_.buffer_count);
  }

  /// Gives the number of tensors that wait between EnQue and DeQue.
  int32_t GetTensorCountInQue() const {
    static_assert(depth != 0, "a queue of depth 0 does not count its tensors");
    return state_.waiting;
  }

  /// Says whether another EnQue fits within the queue's depth.
  bool VacantInQue() const { return GetTensorCountInQue() < depth; }
  /// Says whether a tensor waits for DeQue.
  bool HasTensorInQue() const { return GetTensorCountInQue() > 0; }
  /// Says whether AllocTensor would find a free buffer.
  bool HasIdleBuffer() const {
    BELAY_DEVICE_ASSERT(depth != 0, "HasIdleBuffer needs a queue whose depth is not 0");
    return HasFreeBuffer(state_);
  }
  /// Gives the position, the offset and the length of a buffer.
  TBuffAddr GetBufferAddr(TBufHandle buf) const { return belay::detail::RecordOf(buf).AddressAt(kPosition); }

  /// Says how far the tensor's buffer has come on its way through the queue.
  template <typename T>
  TBufState GetState(const LocalTensor<T>& tensor) const {
    const TBufHandle buf = tensor.GetBufferHandle();
    return buf == nullptr ? TBufState::FREE : belay::detail::RecordOf(buf).state;
  }

  /// Gives the queue `num` buffers, from this handle on. It is for pools that are made with EXTERN_IMPL_BUFPOOL.
  void InitStartBufHandle(TBufHandle startBufhandle, uint8_t num, uint32_t /*len*/) {
    AttachBuffers(state_, &belay::detail::RecordOf(startBufhandle), num);
  }

  /// Places one of those buffers at the byte offset `curPoolAddr`. `len` is in bytes, and rounds up to 32.
  template <typename Pool>
  void InitBufHandle(Pool* /*bufPool*/, uint32_t /*index*/, TBufHandle bufhandle, uint32_t curPoolAddr, uint32_t len) {
    PlaceBuffer(state_, belay::detail::RecordOf(bufhandle), curPoolAddr,
                belay::detail::RoundUpTo<uint32_t>(len, ONE_BLK_SIZE));
  }

 private:
  friend belay::detail::PipeAccess;

  static constexpr TPosition kPosition = GetPhyType(dst) == Hardware::GM ? src : dst;
  static constexpr belay::detail::QueueEvents kEvents =
      EventsBetween(belay::detail::MemoryOf(src), belay::detail::MemoryOf(dst));

  template <TPosition from, TPosition to>
  static constexpr HardEvent EventOfLeg() {
    static_assert(depth != 0, "naming positions needs a queue whose depth is not 0");
    static_assert(GetPhyType(from) <= Hardware::UB && GetPhyType(to) <= Hardware::UB &&
                      (GetPhyType(from) == Hardware::UB || GetPhyType(to) == Hardware::UB),
                  "EnQue and DeQue name only legs between GM and UB, or within UB");
    return EventsBetween(belay::detail::MemoryOf(from), belay::detail::MemoryOf(to)).filled;
  }

  template <typename T>
  static LocalTensor<T> TensorOf(belay::detail::BufferRecord& buffer) {
    return belay::detail::TensorAt<T>(buffer.AddressAt(kPosition));
  }

  belay::detail::QueueState state_ = {kPosition, kEvents, depth, GetTQueConfig(mask).enableLoopQueue,
                                      GetTQueConfig(mask).scmBlockGroup};
  belay::detail::BufferRecord* ring_[depth == 0 ? 1 : depth] = {};
};

template <TPosition pos, int32_t depth, auto mask = 0>
class TQue : public TQueBind<GetBufferLogicPos(pos, true), GetBufferLogicPos(pos, false), depth, mask> {};

/// A queue in L1 that a vector core fills, from `pos`, for a Matmul to read.
template <TPosition pos, int32_t depth = 1, auto mask = 0>
using TSCM = TQueBind<pos, TPosition::TSCM, depth, mask>;

}  // namespace AscendC
