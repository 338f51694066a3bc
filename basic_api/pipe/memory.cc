// Hands out on-chip memory.
#include <algorithm>
#include <cstring>

#include "belay/basic_api/pipe/local_mem_allocator.h"
#include "belay/basic_api/pipe/tbuf.h"
#include "belay/basic_api/system/init_output.h"
#include "belay/core/buffer_bounds.h"

namespace belay::detail {

using AscendC::TBuffAddr;
using AscendC::TPosition;

namespace {

Memory OnChipMemoryOf(TPosition position) {
  const Memory memory = MemoryOf(position);
  if (memory == Memory::kGlobal) {
    Fail(FindingKind::kBadParameter, "this position has no on-chip memory on %s", CurrentCore().chip().name);
  }
  return memory;
}

uint32_t CapacityOf(Memory memory) { return CurrentCore().chip().CapacityOf(memory); }

uint64_t WholeBlocks(uint64_t bytes) { return RoundUpTo<uint64_t>(bytes, kBlockBytes); }

/// Both passes of a mixed kernel may set up every buffer, but only the core that has a memory can run out of it.
void RequireRoom(const char* holder, Memory memory, const Region& region, uint64_t bytes) {
  const uint64_t needed = region.next - region.start + bytes;
  const CoreState& core = CurrentCore();
  const bool is_reached =
      OwnerOf(memory) == core.place.kind || (memory == Memory::kL1 && core.cube_delegate != nullptr);
  if (region.start + needed <= region.end || !is_reached) return;
  Fail(FindingKind::kCapacity, "%lu more bytes bring the buffers in %s to %lu bytes, and it holds %u", bytes, holder,
       needed, region.end - region.start);
}

}  // namespace

void FailWithoutBuffer() noexcept {
  Fail(FindingKind::kQueueMisuse, "this tensor came from no queue or TBuf; take one from AllocTensor or DeQue");
}

BufferSource SourceOf(PipeState& pipe, TPosition position) noexcept {
  const Memory memory = OnChipMemoryOf(position);
  Region& region = pipe.regions[Index(memory)];
  region.next = std::max(region.next, CurrentCore().array_bytes[Index(memory)]);
  return {NameOf(memory), region, pipe.buffers, pipe.buffer_count, PipeState::kMaxBuffers};
}

Region TakeRegion(const BufferSource& source, TPosition position, uint64_t bytes) noexcept {
  Region& region = source.region;
  bytes = WholeBlocks(bytes);
  RequireRoom(source.name, OnChipMemoryOf(position), region, bytes);
  // TSCM comes from the top of L1, so that a vector core and its cube core agree on where it is.
  const uint32_t start =
      position == TPosition::TSCM ? region.end -= bytes : std::exchange(region.next, region.next + bytes);
  // Pools may share their memory, so each counts as one buffer.
  const Memory memory = OnChipMemoryOf(position);
  const bool is_of_pipe = CurrentCore().current_pipe != nullptr && &region == &CurrentPipe().regions[Index(memory)];
  if (is_of_pipe && bytes != 0) AnnounceBuffer(memory, start, bytes);
  return {start, start, static_cast<uint32_t>(start + bytes)};
}

BufferRecord* TakeRecords(const BufferSource& source, uint32_t count) noexcept {
  if (source.records_used + count > source.record_limit) {
    Fail(FindingKind::kCapacity, "this makes %u buffers, and the TPipe or TBufPool keeps at most %u",
         source.records_used + count, source.record_limit);
  }
  return source.records + std::exchange(source.records_used, source.records_used + count);
}

void TakeQueueBuffers(const BufferSource& source, QueueState& queue, uint32_t count, uint32_t bytes) noexcept {
  CheckRange("num", count, 1, PipeState::kMaxBuffers);
  const uint64_t each = WholeBlocks(bytes);
  const CorePlace& place = CurrentCore().place;
  const bool per_core = queue.position == TPosition::TSCM && !queue.shared_by_block;
  const Region region = TakeRegion(source, queue.position, count * each * (per_core ? place.cores_per_block() : 1));
  const uint64_t start = region.start + (per_core ? place.sub_block * count * each : 0);
  BufferRecord* records = TakeRecords(source, count);
  AttachBuffers(queue, records, count);
  for (uint32_t i = 0; i < count; ++i) PlaceBuffer(queue, records[i], start + i * each, each);
}

BufferRecord& TakeBuffer(const BufferSource& source, TPosition position, uint32_t bytes) noexcept {
  const Region region = TakeRegion(source, position, bytes);
  return *TakeRecords(source, 1) = {region.start, region.end - region.start};
}

Region ShareRegion(const Region& shared, uint32_t bytes) noexcept {
  if (bytes > shared.end - shared.start) {
    Fail(FindingKind::kCapacity, "a pool of %u bytes cannot share one of %u", bytes, shared.end - shared.start);
  }
  return {shared.start, shared.start, shared.end};
}

TBuffAddr UnusedMemory(TPosition position) noexcept {
  const CoreState& core = CurrentCore();
  const Memory memory = OnChipMemoryOf(position);
  Region region = core.current_pipe != nullptr ? SourceOf(CurrentPipe(), position).region
                                               : Region{0, core.array_bytes[Index(memory)], CapacityOf(memory)};
  if (memory == Memory::kUb)
    region.end =
        std::min(region.end, core.current_pipe != nullptr ? CurrentPipe().end_of_own_ub : EndOfOwnUb(core.arch));
  return {region.end - std::min(region.next, region.end), region.next, nullptr, static_cast<uint8_t>(position),
          region.end};
}

bool HoldsBytes(Address at, const void* bytes, size_t count) noexcept {
  return std::memcmp(at.host, bytes, count) == 0;
}

TBuffAddr TakeAt(uint32_t& head, TPosition position, uint64_t bytes) noexcept {
  const Memory memory = OnChipMemoryOf(position);
  const uint32_t start = std::max(head, CurrentCore().array_bytes[Index(memory)]);
  RequireRoom(NameOf(memory), memory, {0, start, CapacityOf(memory)}, bytes);
  head = start + WholeBlocks(bytes);
  return {static_cast<uint32_t>(bytes), start, nullptr, static_cast<uint8_t>(position), head};
}

TBuffAddr PartOfBuffer(TBuffAddr whole, uint32_t offset, uint64_t bytes) noexcept {
  if (whole.bufferHandle != nullptr && offset + bytes > whole.dataLen) {
    Remark(Severity::kWarning, FindingKind::kOutOfBounds, "this tensor ends %lu bytes into a TBuf of %u",
           offset + bytes, whole.dataLen);
  }
  whole.bufferAddr += offset;
  whole.dataLen = bytes;
  return whole;
}

}  // namespace belay::detail
