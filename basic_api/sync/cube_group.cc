#include "belay/basic_api/sync/cube_group.h"

#include <algorithm>
#include <cstring>

#include "belay/basic_api/sync/event.h"

namespace belay::detail {
namespace {

using AscendC::CubeMsgState;

constexpr uint32_t kRows = 4, kVectorsPerCube = 2;

CubeMsgState StateOf(void* message) { return static_cast<CubeMsgState>(ReadPublished(static_cast<uint8_t*>(message))); }
void SetState(void* message, CubeMsgState state) {
  Publish(static_cast<uint8_t*>(message), static_cast<uint8_t>(state));
}

void WaitForState(void* message, CubeMsgState state) {
  while (StateOf(message) != state) {
  }
}

}  // namespace

MessageQueues::MessageQueues(uint8_t* area, uint32_t message_bytes, uint32_t first_vector, uint32_t vectors,
                             uint32_t queues) noexcept
    : area_(area), message_bytes_(message_bytes), cubes_(vectors / kVectorsPerCube), queues_(queues) {
  const CorePlace& place = CurrentCore().place;
  CheckRange("blockSize", vectors, kVectorsPerCube, int64_t{place.block_count} * kVectorsPerCube - first_vector);
  CheckRange("msgQueueSize", queues, 1, int64_t{cubes_} * 63);
  const uint32_t cube = place.block - first_vector / kVectorsPerCube;
  if (place.kind != CoreKind::kCube || cube >= cubes_) return;
  ChooseCube(cube);
  live_queues_ = (uint64_t{1} << columns_) - 1;
}

uint64_t MessageQueues::area_bytes() const noexcept {
  return uint64_t{cubes_} * CeilDivide(queues_, cubes_) * kRows * message_bytes_;
}

void MessageQueues::ChooseCube(uint32_t cube) {
  const uint32_t share = CeilDivide(queues_, cubes_);
  rows_ = area_ + area_bytes() / cubes_ * cube;
  columns_ = std::min(share, queues_ - std::min(queues_, cube * share));
}

uint8_t* MessageQueues::MessageAt(uint32_t place) const {
  if (columns_ == 0) Fail(FindingKind::kQueueMisuse, "this core has no queue; call AssignQueue first");
  return rows_ + uint64_t{place % (kRows * columns_)} * message_bytes_;
}

void MessageQueues::Assign(uint32_t queue) noexcept {
  if (!RunsHere(Unit::kVector)) return;
  CheckRange("queueIdIn", queue, 0, int64_t{queues_} - 1);
  const uint32_t share = CeilDivide(queues_, cubes_);
  ChooseCube(queue / share);
  next_ = queue % share;
}

void* MessageQueues::Allocate() noexcept {
  if (!RunsHere(Unit::kVector)) return nullptr;
  uint8_t* message = MessageAt(next_);
  next_ += columns_;
  WaitForState(message, CubeMsgState::FREE);
  return message;
}

uint16_t MessageQueues::Post(void* message, const void* body, CubeMsgState state, AscendC::PipeMode mode) noexcept {
  if (!RunsHere(Unit::kVector)) return 0;
  auto* bytes = static_cast<uint8_t*>(message);
  const auto place = static_cast<uint16_t>((bytes - MessageAt(0)) / message_bytes_);
  if (mode == AscendC::PipeMode::MTE3_MODE) OrderPipes(AscendC::HardEvent::MTE3_S);
  if (body != nullptr) {
    constexpr uint32_t kHead = sizeof(AscendC::CubeGroupMsgHead);
    Issue(ScalarAccess{ScalarAccess::Kind::kStore, AddressOfPointer(Memory::kGlobal, bytes + kHead),
                       message_bytes_ - kHead, true});
    std::memcpy(bytes + kHead, static_cast<const uint8_t*>(body) + kHead, message_bytes_ - kHead);
  }
  Publish(bytes + 1, static_cast<uint8_t>(place % columns_));
  SetState(message, state);
  return place;
}

bool MessageQueues::IsDone(uint16_t place, bool waits) noexcept {
  if (!RunsHere(Unit::kVector)) return true;
  if (waits) WaitForState(MessageAt(place), CubeMsgState::FREE);
  return StateOf(MessageAt(place)) == CubeMsgState::FREE;
}

void* MessageQueues::Receive() noexcept {
  while (live_queues_ != 0) {
    const uint64_t queue = uint64_t{1} << next_ % columns_;
    uint8_t* message = MessageAt(next_++);
    if ((live_queues_ & queue) == 0) continue;
    CubeMsgState state = CubeMsgState::FREE;
    while (state == CubeMsgState::FREE) state = StateOf(message);
    if (state != CubeMsgState::QUIT) return message;
    live_queues_ &= ~queue;
    SetState(message, CubeMsgState::FREE);
  }
  return nullptr;
}

uint16_t MessageQueues::Free(void* message, CubeMsgState awaited) noexcept {
  if (!RunsHere(Unit::kCube)) return 0;
  if (awaited != CubeMsgState::FREE) WaitForState(message, awaited);
  OrderPipes(AscendC::HardEvent::FIX_S);
  SetState(message, CubeMsgState::FREE);
  return static_cast<uint16_t>((static_cast<uint8_t*>(message) - MessageAt(0)) / message_bytes_);
}

}  // namespace belay::detail
