// A pipe's life, its event IDs and its spill area.
#include "belay/basic_api/pipe/tpipe.h"

#include <algorithm>
#include <bit>

#include "belay/basic_api/system/soc_state.h"
#include "belay/core/buffer_bounds.h"
#include "belay/isa/copy.h"

namespace belay::detail {

using AscendC::HardEvent;
using AscendC::TEventID;

namespace {

/// While a cube core has a pipe, the first M_MTE1 flags are raised: L0A, L0B and the bias table start out free.
constexpr int32_t kPresetFlags = 3;

bool OnCubeCore() { return CurrentCore().place.kind == CoreKind::kCube; }

void TakeEverythingBack(PipeState& pipe) {
  AscendC::InitSocState();
  const Architecture& chip = CurrentCore().chip();
  for (size_t i = 0; i < kOnChipMemoryCount; ++i) pipe.regions[i] = {0, 0, chip.capacities[i]};
  std::ranges::fill(pipe.ids_in_use, 0);
  if (OnCubeCore()) pipe.ids_in_use[Index(HardEvent::M_MTE1)] = (1 << kPresetFlags) - 1;
  pipe.buffer_count = 0;
  AnnounceBuffer(Memory::kUb, 0, 0);
  pipe.extension.settle = nullptr;
}

void SettleExtension(PipeState& pipe) {
  if (pipe.extension.settle != nullptr) pipe.extension.settle(pipe);
}

void RemarkOnLeaks(const PipeState& pipe) {
  const auto leaked = std::count_if(pipe.buffers, pipe.buffers + pipe.buffer_count, [](const BufferRecord& buffer) {
    return buffer.of_queue && buffer.state != AscendC::TBufState::FREE;
  });
  if (leaked == 0) return;
  Remark(Severity::kWarning, FindingKind::kQueueMisuse, "the TPipe ends with %ld of its queues' tensors not freed",
         leaked);
}

Address SpillArea(const PipeState& pipe, int64_t offset, const SpillShape& shape, uint32_t gap) {
  if (pipe.spill == nullptr) Fail(FindingKind::kBadParameter, "there is no SPM buffer; call InitSpmBuffer first");
  CheckRange("blockCount", shape.bursts, 1, 4095);
  const int64_t end = offset + ((int64_t{shape.length} + gap) * shape.bursts - gap) * kBlockBytes;
  if (offset < 0 || end > pipe.spill_bytes) {
    Remark(Severity::kError, FindingKind::kOutOfBounds, "bytes %ld to %ld are not all in the SPM buffer of %u", offset,
           end, pipe.spill_bytes);
  }
  return {pipe.spill + offset, 0, Memory::kGlobal, true};
}

void CopyBursts(Address dst, Address src, const SpillShape& shape) {
  const uint64_t bytes = uint64_t{shape.length} * kBlockBytes;
  Issue(BurstCopy{dst, src, shape.bursts, bytes, bytes + uint64_t{shape.dst_gap} * kBlockBytes,
                  bytes + uint64_t{shape.src_gap} * kBlockBytes, 8});
}

}  // namespace

PipeState& CurrentPipe() noexcept {
  void* pipe = CurrentCore().current_pipe;
  if (pipe == nullptr) Fail(FindingKind::kQueueMisuse, "this needs a TPipe, and the core has none");
  return *static_cast<PipeState*>(pipe);
}

void OpenPipe(PipeState& pipe) noexcept {
  if (pipe.open) ClosePipe(pipe);
  if (CurrentCore().current_pipe != nullptr && CurrentPipe().open) {
    Remark(Severity::kWarning, FindingKind::kQueueMisuse,
           "another TPipe is still in use, and both hand out the same memory and event IDs; call its Destroy first");
  }
  TakeEverythingBack(pipe);
  for (int32_t id = 0; OnCubeCore() && id < kPresetFlags; ++id) AscendC::SetFlag<HardEvent::M_MTE1>(id);
  pipe.open = true;
  CurrentCore().current_pipe = &pipe;
}

void ResetPipe(PipeState& pipe) noexcept {
  SettleExtension(pipe);
  DrainReleases(pipe.buffers, pipe.buffer_count);
  TakeEverythingBack(pipe);
}

void ClosePipe(PipeState& pipe) noexcept {
  if (!std::exchange(pipe.open, false)) return;
  RemarkOnLeaks(pipe);
  SettleExtension(pipe);
  DrainReleases(pipe.buffers, pipe.buffer_count);
  for (int32_t id = 0; OnCubeCore() && id < kPresetFlags; ++id) AscendC::WaitFlag<HardEvent::M_MTE1>(id);
  pipe.ids_in_use[Index(HardEvent::M_MTE1)] = 0;
  AnnounceBuffer(Memory::kUb, 0, 0);
}

TEventID FreeEventId(const PipeState& pipe, HardEvent event) noexcept {
  const int id = std::countr_one(pipe.ids_in_use[Index(event)]);
  if (id == kEventIdCount) {
    const Event pipes = EventOf(event, 0);
    if (!RunsHere(pipes.unit())) return 0;
    Fail(FindingKind::kCapacity,
         "all %u IDs of %s_%s are in use; each queue buffer holds one, until FreeAllEvent or its next use",
         kEventIdCount, NameOf(pipes.from), NameOf(pipes.to));
  }
  return static_cast<TEventID>(id);
}

TEventID TakeEventId(PipeState& pipe, HardEvent event) noexcept {
  const TEventID id = FreeEventId(pipe, event);
  pipe.ids_in_use[Index(event)] |= 1U << id;
  return id;
}

void ReturnEventId(PipeState& pipe, HardEvent event, TEventID id) noexcept {
  CheckRange("id", id, 0, kEventIdCount - 1);
  pipe.ids_in_use[Index(event)] &= ~(1U << id);
}

void OrderPipes(HardEvent event) noexcept {
  // Kernels without a TPipe are told to leave this ID to the library.
  constexpr int32_t kLibraryId = 6;
  const bool has_pipe = CurrentCore().current_pipe != nullptr && CurrentPipe().open;
  const Event flag = EventOf(event, has_pipe ? FreeEventId(CurrentPipe(), event) : kLibraryId);
  SetEventOrBarrier(flag);
  WaitEventOrNothing(flag);
}

void Spill(PipeState& pipe, Address from, const SpillShape& shape, int64_t offset) noexcept {
  for (const HardEvent event : {HardEvent::V_MTE3, HardEvent::MTE2_MTE3}) OrderPipes(event);
  CopyBursts(SpillArea(pipe, offset, shape, shape.dst_gap), from, shape);
  for (const HardEvent event : {HardEvent::MTE3_MTE2, HardEvent::MTE3_V}) OrderPipes(event);
}

void Unspill(PipeState& pipe, Address to, const SpillShape& shape, int64_t offset) noexcept {
  OrderPipes(HardEvent::V_MTE2);
  CopyBursts(to, SpillArea(pipe, offset, shape, shape.src_gap), shape);
  for (const HardEvent event : {HardEvent::MTE2_V, HardEvent::MTE2_MTE3}) OrderPipes(event);
}

}  // namespace belay::detail
