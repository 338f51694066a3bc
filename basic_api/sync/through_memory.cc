#include "belay/basic_api/sync/through_memory.h"

#include "belay/basic_api/sync/event.h"

namespace belay::detail {
namespace {

constexpr int64_t kWordsPerCounter = kBlockBytes / sizeof(int32_t);

/// Each read polls, so other cores run meanwhile, and a wait that cannot end is reported.
template <typename Predicate>
void WaitUntil(int32_t* counter, Predicate holds) {
  while (!holds(ReadPublished(counter))) {
  }
}

/// The first word of a slot counts the arrivals of one core, and the second the waits of another.
int32_t* SlotOf(const GroupBarrierState& barrier, uint32_t index) {
  return reinterpret_cast<int32_t*>(barrier.workspace + uint64_t{index} * kGroupBarrierSlotBytes);
}

/// Names whose turn it is. Neither stale turns, which are all core 0's, nor likely garbage let another core through.
int32_t Turn(uint32_t round, uint32_t core) { return static_cast<int32_t>((round << 16 | core) ^ 0x5A5A5A5A); }

uint32_t RoundIndex() { return CurrentCore().place.block_count * kWordsPerCounter; }

}  // namespace

void MeetInMemory(int32_t* counters, int32_t cores, bool by_block) noexcept {
  if (!RunsHere(Unit::kVector)) return;
  const CorePlace& place = CurrentCore().place;
  const int64_t launched = int64_t{place.block_count} * (by_block ? 1 : place.cores_per_block());
  CheckRange("usedCores", cores, 0, INT32_MAX);
  AscendC::PipeBarrier<PIPE_ALL>();
  int32_t* own = counters + (by_block ? place.block : place.index()) * kWordsPerCounter;
  const int32_t round = ReadPublished(own) + 1;
  Publish(own, round);
  for (int64_t i = 0; i < (cores != 0 ? cores : launched); ++i) {
    WaitUntil(counters + i * kWordsPerCounter, [round](int32_t reached) { return reached >= round; });
  }
}

void FlipSignal(int32_t* signals, int32_t block, int32_t event, bool by_block, int32_t value) noexcept {
  if (!RunsHere(Unit::kVector)) return;
  const int64_t cores = int64_t{CurrentCore().place.block_count} * (by_block ? 1 : 2);
  CheckRange("blockIdx", block, 0, INT32_MAX);
  CheckRange("eventID", event, 0, INT32_MAX);
  AscendC::PipeBarrier<PIPE_ALL>();
  int32_t* signal = signals + (event * cores + block) * kWordsPerCounter;
  WaitUntil(signal, [value](int32_t now) { return now == 1 - value; });
  Publish(signal, value);
}

void Arrive(GroupBarrierState& barrier, uint32_t index) noexcept {
  if (!RunsHere(Unit::kVector)) return;
  CheckRange("arriveIndex", index, 0, int64_t{barrier.arrivers} - 1);
  for (uint32_t i = 0; barrier.arrivals != 0 && i < barrier.waiters; ++i) {
    WaitUntil(SlotOf(barrier, i) + 1, [&](int32_t waits) { return waits >= barrier.arrivals; });
  }
  OrderPipes(AscendC::HardEvent::MTE3_S);
  Publish(SlotOf(barrier, index), ++barrier.arrivals);
}

void WaitForArrivals(GroupBarrierState& barrier, uint32_t index) noexcept {
  if (!RunsHere(Unit::kVector)) return;
  CheckRange("waitIndex", index, 0, int64_t{barrier.waiters} - 1);
  for (uint32_t i = 0; i < barrier.arrivers; ++i) {
    WaitUntil(SlotOf(barrier, i), [&](int32_t arrivals) { return arrivals > barrier.waits; });
  }
  Publish(SlotOf(barrier, index) + 1, ++barrier.waits);
}

}  // namespace belay::detail

namespace AscendC {

using namespace belay::detail;

void InitDetermineComputeWorkspace(GlobalTensor<int32_t>& gmWorkspace, LocalTensor<int32_t>& ubWorkspace) noexcept {
  if (!RunsHere(Unit::kVector)) return;
  PipeBarrier<PIPE_ALL>();
  ubWorkspace.SetValue(RoundIndex(), 0);
  if (CurrentCore().place.index() == 0) Publish(gmWorkspace.address_, Turn(0, 0));
}

void WaitPreBlock(GlobalTensor<int32_t>& gmWorkspace, LocalTensor<int32_t>& ubWorkspace) noexcept {
  if (!RunsHere(Unit::kVector)) return;
  PipeBarrier<PIPE_ALL>();
  const int32_t own = Turn(ubWorkspace.GetValue(RoundIndex()), CurrentCore().place.index());
  WaitUntil(gmWorkspace.address_, [own](int32_t turn) { return turn == own; });
}

void NotifyNextBlock(GlobalTensor<int32_t>& gmWorkspace, LocalTensor<int32_t>& ubWorkspace) noexcept {
  if (!RunsHere(Unit::kVector)) return;
  PipeBarrier<PIPE_ALL>();
  const CorePlace& place = CurrentCore().place;
  const uint32_t round = ubWorkspace.GetValue(RoundIndex());
  const bool is_last = place.index() + 1 == place.block_count * place.cores_per_block();
  ubWorkspace.SetValue(RoundIndex(), round + 1);
  Publish(gmWorkspace.address_, is_last ? Turn(round + 1, 0) : Turn(round, place.index() + 1));
}

}  // namespace AscendC
