// A pool is a part of UB or L1 that is handed out afresh after each Reset, so that stages of a kernel can share it.
#pragma once

#include "belay/basic_api/pipe/queue.h"
#include "belay/basic_api/pipe/tbuf.h"

namespace belay::detail {

template <AscendC::TPosition kPosition, uint32_t kMaxBuffers>
struct PoolState {
  PoolState() = default;
  PoolState(const PoolState&) = default;
  PoolState& operator=(const PoolState&) = default;
  ~PoolState() { DrainReleases(buffers, kMaxBuffers); }

  /// Every record is drained, since queues stay usable after a reset.
  void Reset() {
    DrainReleases(buffers, kMaxBuffers);
    buffer_count = 0;
    region.next = region.start;
  }

  BufferSource source() { return {"this TBufPool", region, buffers, buffer_count, kMaxBuffers}; }

  AscendC::TBufHandle HandleAt(uint32_t index) {
    CheckRange("offset", index, 0, kMaxBuffers - 1);
    return buffers[index].handle();
  }

  Region region;
  BufferRecord buffers[kMaxBuffers];
  uint32_t buffer_count = 0;
};

template <typename Pool, typename Shared>
void SharePool(Pool& pool, uint32_t bytes, Shared& shared) {
  static_assert(MemoryOf(Pool::poolPos) == MemoryOf(Shared::poolPos), "pools that share must be in the same memory");
  PipeAccess::StateOf(pool).region = ShareRegion(PipeAccess::StateOf(shared).region, bytes);
}

}  // namespace belay::detail

namespace AscendC {

/// `bufIDSize` is the most buffers that it hands out between resets. Lengths are in bytes, and round up to 32.
template <TPosition pos, uint32_t bufIDSize = 4>
class TBufPool {
  using Access = belay::detail::PipeAccess;
  BELAY_DEVICE_ASSERT(GetPhyType(pos) == Hardware::UB || GetPhyType(pos) == Hardware::L1 ||
                          (GetPhyType(pos) == Hardware::L0C && belay::detail::kTargetChip.couples_cores),
                      "a TBufPool cannot be in this memory on " BELAY_ARCH_NAME);

 public:
  static constexpr TPosition poolPos = pos;

  /// Gives a queue `num` buffers of `len` bytes from the pool, or a TBuf one. The launch stops if the pool has no room.
  template <class Queue>
  bool InitBuffer(Queue& que, uint8_t num, uint32_t len) {
    static_assert(Queue::isTQue, "a TBuf takes InitBuffer(buf, len)");
    TakeQueueBuffers(state_.source(), Access::StateOf(que), num, len);
    return true;
  }

  template <TPosition bufPos>
  bool InitBuffer(TBuf<bufPos>& buf, uint32_t len) {
    static_assert(GetPhyType(bufPos) == GetPhyType(pos), "the TBuf must be in the pool's memory");
    Access::StateOf(buf) = TakeBuffer(state_.source(), bufPos, len).AddressAt(bufPos);
    return true;
  }

  /// Gives a smaller pool `len` bytes of this one.
  template <class Pool>
  bool InitBufPool(Pool& bufPool, uint32_t len) {
    Access::StateOf(bufPool).region = TakeRegion(state_.source(), Pool::poolPos, len);
    return true;
  }

  /// Lays `bufPool` over `shareBuf`.
  template <class Pool, class Shared>
  bool InitBufPool(Pool& bufPool, uint32_t len, Shared& shareBuf) {
    belay::detail::SharePool(bufPool, len, shareBuf);
    return true;
  }

  /// Waits for the buffers that have been freed, and starts again from the pool's first byte.
  void Reset() { state_.Reset(); }

 private:
  friend Access;

  belay::detail::PoolState<pos, bufIDSize> state_;
};

}  // namespace AscendC

// What a macro defines in the user's own class needs the mark of device code, which only belay-cc knows.
#ifdef __CCE__
#define BELAY_ON_DEVICE __aicore__
#else
#define BELAY_ON_DEVICE
#endif

/// Makes the enclosing class a pool that places its buffers itself. It gives the class Init, Reset and GetBufHandle,
/// GetCurAddr and SetCurAddr for the offset of the next free byte, and GetCurBufSize and SetCurBufSize for the number
/// of buffers in use.
#define EXTERN_IMPL_BUFPOOL(EXT_BUFPOOL, POSITION, BUFID_SIZE)                                         \
 public:                                                                                               \
  static constexpr AscendC::TPosition poolPos = POSITION;                                              \
  BELAY_ON_DEVICE void Init() { state_ = {}; }                                                         \
  BELAY_ON_DEVICE void Reset() { state_.Reset(); }                                                     \
  BELAY_ON_DEVICE AscendC::TBufHandle GetBufHandle(uint8_t offset) { return state_.HandleAt(offset); } \
  BELAY_ON_DEVICE uint32_t GetCurAddr() { return state_.region.next; }                                 \
  BELAY_ON_DEVICE void SetCurAddr(uint32_t curAddr) { state_.region.next = curAddr; }                  \
  BELAY_ON_DEVICE uint8_t GetCurBufSize() { return state_.buffer_count; }                              \
  BELAY_ON_DEVICE void SetCurBufSize(uint8_t curBufSize) { state_.buffer_count = curBufSize; }         \
                                                                                                       \
 private:                                                                                              \
  friend belay::detail::PipeAccess;                                                                    \
  belay::detail::PoolState<POSITION, BUFID_SIZE> state_;
