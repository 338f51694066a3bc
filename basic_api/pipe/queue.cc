#include <algorithm>
#include <bit>
#include <span>

#include "belay/basic_api/pipe/detail/pipe_state.h"
#include "belay/basic_api/sync/event.h"
#include "belay/core/report.h"

namespace belay::detail {

using AscendC::HardEvent;
using AscendC::TBufState;

namespace {

constexpr FindingKind kMisuse = FindingKind::kQueueMisuse;

/// A queue's events are valid and never wait for the scalar unit, so they need describing only while order is tracked.
template <typename Step>
void Perform(const HeldEvent& event) {
  const int32_t spare = event.id - int32_t{kEventIdCount};
  const Step step = {EventOf(event.kind, spare >= 0 ? kFirstSpareEventId + spare : event.id)};
  if (!RunsHere(UnitOf(step))) return;
  CurrentCore().tracks_order ? Issue(step) : Execute(step);
}

void Set(const HeldEvent& event) { Perform<SetEvent>(event); }
void Wait(const HeldEvent& event) { Perform<WaitEvent>(event); }

/// On a chip with mutexes the device's queues use those, and leave every event ID to the kernel. There the events that
/// stand in for them take the highest IDs, never the last two, and then the spare ones.
HeldEvent Take(HardEvent kind) {
  if (!CurrentCore().chip().couples_cores) return {kind, TakeEventId(CurrentPipe(), kind)};
  uint8_t& in_use = CurrentPipe().ids_in_use[Index(kind)];
  if (std::popcount(in_use) + 2U < kEventIdCount) {
    const auto id = static_cast<AscendC::TEventID>(kEventIdCount - 1 - std::countl_one(in_use));
    in_use |= 1U << id;
    return {kind, id};
  }
  uint32_t& spares_in_use = CurrentPipe().spare_ids_in_use[Index(kind)];
  const int spare = std::countr_one(spares_in_use);
  if (spare == kSpareEventIdCount)
    Fail(FindingKind::kCapacity, "more queue buffers are in use at once than the device has mutexes for");
  spares_in_use |= 1U << spare;
  return {kind, static_cast<AscendC::TEventID>(kEventIdCount + spare)};
}

/// A pool may outlive its pipe.
void Return(HeldEvent& event) {
  if (event.held() && CurrentCore().current_pipe != nullptr) {
    if (const int32_t spare = event.id - int32_t{kEventIdCount}; spare >= 0) {
      CurrentPipe().spare_ids_in_use[Index(event.kind)] &= ~(1U << spare);
    } else {
      ReturnEventId(CurrentPipe(), event.kind, event.id);
    }
  }
  event = {};
}

void WaitAndReturn(HeldEvent& event) {
  if (event.held()) Wait(event);
  Return(event);
}

/// In a looped pair of queues, the buffer's last user may be of the other queue.
void WaitForRelease(const QueueState& queue, BufferRecord& buffer) {
  const HardEvent kind = buffer.released.kind;
  const bool foreign = buffer.released.held() && kind != queue.events.released;
  if (foreign && !queue.loops) Fail(kMisuse, "this buffer was freed through a queue between other pipes");
  WaitAndReturn(buffer.released);
  if (foreign && kind == HardEvent::MTE3_V) OrderPipes(HardEvent::MTE3_MTE2);
}

void RequireAllocated(const BufferRecord& buffer) {
  if (buffer.of_queue && buffer.state == TBufState::FREE) Fail(kMisuse, "this tensor has already been freed");
}

}  // namespace

void PlaceBuffer(const QueueState& queue, BufferRecord& record, uint32_t offset, uint32_t bytes) noexcept {
  record = {.offset = offset, .bytes = bytes, .of_queue = true};
  if (queue.depth != 0) return;
  record.filled = Take(queue.events.filled);
  record.released = Take(queue.events.released);
  Set(record.released);
}

void AttachBuffers(QueueState& queue, BufferRecord* records, uint32_t count) noexcept {
  queue = {queue.position,
           queue.events,
           queue.depth,
           queue.loops,
           queue.shared_by_block,
           records,
           static_cast<uint8_t>(count)};
}

BufferRecord& AllocateBuffer(QueueState& queue) noexcept {
  if (queue.buffer_count == 0) Fail(kMisuse, "the queue has no buffers; call InitBuffer first");
  for (uint32_t tried = 0; tried < queue.buffer_count; ++tried) {
    BufferRecord& buffer = queue.buffers[queue.next_buffer];
    if (++queue.next_buffer == queue.buffer_count) queue.next_buffer = 0;
    if (buffer.state != TBufState::FREE) continue;
    buffer.state = TBufState::OCCUPIED;
    if (queue.depth != 0) {
      WaitForRelease(queue, buffer);
    } else if (buffer.released.held()) {
      Wait(buffer.released);
    } else {
      buffer.filled = Take(queue.events.filled);
      buffer.released = Take(queue.events.released);
    }
    return buffer;
  }
  Fail(kMisuse, "all %u buffers of the queue are in use, so the device would wait for ever; call FreeTensor first",
       queue.buffer_count);
}

void Enqueue(QueueState& queue, BufferRecord** ring, BufferRecord& buffer, HardEvent event) noexcept {
  RequireAllocated(buffer);
  if (buffer.state == TBufState::ENQUE) Fail(kMisuse, "this tensor is already in a queue");
  if (queue.depth != 0) {
    if (queue.waiting == queue.depth) Fail(kMisuse, "the queue is full: its depth is %d", queue.depth);
    const int32_t place = queue.oldest + queue.waiting++;
    ring[place < queue.depth ? place : place - queue.depth] = &buffer;
    buffer.filled = Take(event);
  }
  buffer.state = TBufState::ENQUE;
  Set(buffer.filled);
}

BufferRecord& Dequeue(QueueState& queue, BufferRecord** ring, HardEvent event) noexcept {
  if (queue.waiting == 0) {
    // A queue of depth 1 keeps its last tensor, and the device hands that out again without waiting.
    const bool has_last = queue.depth == 1 && ring[0] != nullptr && ring[0]->state == TBufState::DEQUE;
    if (!has_last) Fail(kMisuse, "the queue is empty; each DeQue needs an EnQue before it");
    Remark(Severity::kError, kMisuse, "the queue is empty, so this gives its last tensor again and waits for nothing");
    return *ring[0];
  }
  BufferRecord& buffer = *ring[queue.oldest];
  if (++queue.oldest == queue.depth) queue.oldest = 0;
  --queue.waiting;
  if (buffer.filled.held() && buffer.filled.kind != event) Fail(kMisuse, "EnQue named other positions for this tensor");
  if (buffer.state == TBufState::ENQUE) buffer.state = TBufState::DEQUE;
  WaitAndReturn(buffer.filled);
  return buffer;
}

void DequeueInPlace(BufferRecord& buffer) noexcept {
  if (buffer.state != TBufState::ENQUE)
    Fail(kMisuse, "this tensor is not in the queue; each DeQue needs an EnQue before it");
  buffer.state = TBufState::DEQUE;
  Wait(buffer.filled);
}

void ReleaseBuffer(QueueState& queue, BufferRecord& buffer) noexcept {
  RequireAllocated(buffer);
  if (buffer.state == TBufState::ENQUE)
    Remark(Severity::kError, kMisuse, "this tensor is freed while still in a queue");
  buffer.state = TBufState::FREE;
  if (queue.depth != 0) buffer.released = Take(queue.events.released);
  Set(buffer.released);
}

bool HasFreeBuffer(const QueueState& queue) noexcept {
  return std::ranges::any_of(std::span(queue.buffers, queue.buffer_count),
                             [](const BufferRecord& buffer) { return buffer.state == TBufState::FREE; });
}

void DrainReleases(BufferRecord* records, uint32_t count) noexcept {
  for (BufferRecord& buffer : std::span(records, count)) {
    if (buffer.state != TBufState::FREE) continue;
    WaitAndReturn(buffer.released);
    Return(buffer.filled);
  }
}

}  // namespace belay::detail
