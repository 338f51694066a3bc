// Lets a group of cube cores serve vector cores anywhere in the launch, through queues of messages in global memory.
#pragma once

#include "belay/basic_api/sync/through_memory.h"

namespace AscendC {

enum class CubeMsgState : uint8_t { FREE = 0, VALID, QUIT, FAKE };

/// Every message starts with a member of this type named `head`, and takes a multiple of 64 bytes.
struct CubeGroupMsgHead {
  volatile CubeMsgState msgState;
  volatile uint8_t aivID;
};

}  // namespace AscendC

namespace belay::detail {

/// Each cube core has an equal share of the queues. Its messages are four rows with a column for each queue, and it
/// takes them in that order.
class BELAY_EXPORT MessageQueues {
 public:
  MessageQueues() = default;
  BELAY_API MessageQueues(uint8_t* area, uint32_t message_bytes, uint32_t first_vector, uint32_t vectors,
                          uint32_t queues) noexcept;

  BELAY_API uint64_t area_bytes() const noexcept;
  /// Whether this core is one of the group's cube cores, and has queues that have not quit.
  bool serves() const { return live_queues_ != 0; }

  // For vector cores.
  BELAY_API void Assign(uint32_t queue) noexcept;
  BELAY_API void* Allocate() noexcept;
  /// `body` may be null. Returns the message's place.
  BELAY_API uint16_t Post(void* message, const void* body, AscendC::CubeMsgState state,
                          AscendC::PipeMode mode) noexcept;
  BELAY_API bool IsDone(uint16_t place, bool waits) noexcept;

  // For cube cores.
  /// Waits for the next message. Null once every queue has quit.
  BELAY_API void* Receive() noexcept;
  /// Waits for `awaited` first, unless that is FREE.
  BELAY_API uint16_t Free(void* message, AscendC::CubeMsgState awaited) noexcept;
  void Skip(uint32_t messages) { next_ += messages; }

 private:
  void ChooseCube(uint32_t cube);
  uint8_t* MessageAt(uint32_t place) const;

  uint8_t* area_ = nullptr;
  uint32_t message_bytes_ = 0, cubes_ = 1, queues_ = 0;
  uint8_t* rows_ = nullptr;  ///< Of the cube core that this core is, or talks to.
  uint32_t columns_ = 0;
  uint32_t next_ = 0;
  uint64_t live_queues_ = 0;
};

}  // namespace belay::detail

namespace AscendC {

/// Hands out zeroed global memory for the queues.
class KfcWorkspace {
 public:
  KfcWorkspace(uint8_t* workspace) : next_(workspace) {}
  /// Gives the address of the next free byte.
  uint8_t* GetKfcWorkspace() const { return next_; }
  /// Moves that address on by `offset` bytes.
  void UpdateKfcWorkspace(uint32_t offset) { next_ += offset; }

 private:
  uint8_t* next_;
};

template <typename CubeMsgType>
class CubeResGroupHandle {
  static_assert(sizeof(CubeMsgType) % 64 == 0, "a cube group's message takes a multiple of 64 bytes");

 public:
  CubeResGroupHandle() = default;
  /// `blockStart` and `blockSize` count vector cores, two to a cube core.
  CubeResGroupHandle(uint8_t* workspace, uint8_t blockStart, uint8_t blockSize, uint8_t msgQueueSize,
                     uint8_t /*evtIDIn*/ = 0)
      : queues_(workspace, sizeof(CubeMsgType), blockStart, blockSize, msgQueueSize) {}

  /// Each queue needs one vector core, which must end with SetQuit.
  void AssignQueue(uint8_t queueIdIn) { queues_.Assign(queueIdIn); }

  /// Waits until the next of the queue's four places is free.
  template <PipeMode pipeMode = PipeMode::SCALAR_MODE>
  CubeMsgType* AllocMessage() {
    return static_cast<CubeMsgType*>(queues_.Allocate());
  }

  /// Copies `msgInput` into a message from AllocMessage, and sends it. It returns the offset that Wait takes.
  template <PipeMode pipeMode = PipeMode::SCALAR_MODE>
  uint16_t PostMessage(CubeMsgType* msg, const CubeMsgType& msgInput) {
    return queues_.Post(msg, &msgInput, CubeMsgState::VALID, pipeMode);
  }
  /// Sends a message with no work, so that the cube core does not wait for this queue.
  uint16_t PostFakeMsg(CubeMsgType* msg) {
    return queues_.Post(msg, nullptr, CubeMsgState::FAKE, PipeMode::SCALAR_MODE);
  }
  /// Sends the queue's last message.
  void SetQuit(CubeMsgType* msg) { queues_.Post(msg, nullptr, CubeMsgState::QUIT, PipeMode::SCALAR_MODE); }

  /// Says whether the cube core has freed the message for which a post returned `offset`.
  template <bool sync = true>
  bool Wait(uint16_t offset) {
    return queues_.IsDone(offset, sync);
  }

  /// Frees a message that the callback has handled. Unless `waitState` is FREE, it first waits for that state.
  uint16_t FreeMessage(CubeMsgType* msg, CubeMsgState waitState = CubeMsgState::FREE) {
    return queues_.Free(msg, waitState);
  }
  /// Makes the cube core skip `skipCnt` messages, which the callback has handled itself.
  void SetSkipMsg(uint8_t skipCnt) { queues_.Skip(skipCnt); }

  friend belay::detail::MessageQueues& QueuesOf(CubeResGroupHandle& handle) { return handle.queues_; }

 private:
  belay::detail::MessageQueues queues_;
};

/// Forms a group of cube cores that serves messages from vector cores. On the group's cube cores this returns only once
/// every queue has quit.
template <int groupID, class MatmulApiType, template <class, class> class CallBack, typename CubeMsgType>
CubeResGroupHandle<CubeMsgType> CreateCubeResGroup(KfcWorkspace& desc, uint8_t blockStart, uint8_t blockSize,
                                                   uint8_t msgQueueSize, uint8_t* tiling) {
  using namespace belay::detail;
  MarkReaches<Unit::kCube>();
  MarkReaches<Unit::kVector>();
  CubeResGroupHandle<CubeMsgType> handle(desc.GetKfcWorkspace(), blockStart, blockSize, msgQueueSize);
  MessageQueues& queues = QueuesOf(handle);
  desc.UpdateKfcWorkspace(queues.area_bytes());
  if (!queues.serves()) return handle;
  MatmulApiType mm;
  CallBack<MatmulApiType, CubeMsgType> callback;
  callback.Init(callback, mm, tiling);
  while (void* message = queues.Receive()) callback.Call(mm, static_cast<CubeMsgType*>(message), handle);
  return handle;
}

}  // namespace AscendC
