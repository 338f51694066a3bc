#include "runtime/tools/check/definedness.h"

#include <bit>
#include <functional>

#include "runtime/base/assert.h"
#include "runtime/tools/check/per_core.h"

namespace belay::detail::check {
namespace {

using Cell = ShadowCells::Cell;

void Append(std::vector<Undefined>& found, const Undefined& next) {
  if (!found.empty() && found.back().end == next.begin && found.back().origin == next.origin) {
    found.back().end = next.end;
  } else {
    found.push_back(next);
  }
}

constexpr auto kDefine = [](Cell cell, ByteMask mask) -> Cell {
  return (static_cast<ByteMask>(cell) & ~mask) == 0 ? 0 : cell & ~Cell{mask};
};

/// A raw pointer may have written fresh memory unseen. Then it no longer holds what fresh memory does.
bool LooksFresh(const std::byte* start, uint64_t bytes, OriginId origin) {
  if (origin != Definedness::kFreshOnChip && origin != Definedness::kFreshGlobal) return true;
  const std::byte fresh = origin == Definedness::kFreshOnChip ? OnChipMemory::kPoison : std::byte{0};
  return static_cast<uint64_t>(std::count(start, start + bytes, fresh)) == bytes;
}

}  // namespace

OriginId Definedness::Intern(const Origin& origin) {
  // Origins differ only in their sites, so the host runs out of memory long before the IDs run out.
  BELAY_ASSERT(origins_.size() < std::numeric_limits<OriginId>::max());
  const auto [entry, is_new] = ids_.try_emplace(origin, origins_.size());
  if (is_new) origins_.push_back(origin);
  return entry->second;
}

void Definedness::Reset(const Core& core) {
  ForEachFreshMemory(core, [&](const Core& holder, Memory memory) {
    const uint64_t capacity = ArchitectureOf(core.arch).CapacityOf(memory);
    const Undefined all = {0, capacity, kFreshOnChip};
    std::span<const Undefined> fresh(&all, 1);
    WriteRun(shadows_.Of(holder, memory), 0, capacity, 0, fresh);
  });
}

bool Definedness::IsAllFresh(const Core& core, Memory memory, const std::byte* start, uint64_t bytes) {
  const std::byte* base = core.memories[Index(memory)];
  std::vector<Undefined> found;
  FindInRun(shadows_.Of(core, memory), base, start - base, bytes, 0, found);
  return found.size() == 1 && found[0].origin == kFreshOnChip && found[0].end - found[0].begin == bytes;
}

void Definedness::FindInRun(const Shadow& shadow, const std::byte* base, uint64_t offset, uint64_t bytes,
                            uint64_t position, std::vector<Undefined>& found) {
  shadow.cells.ForEach(offset, bytes, [&](uint64_t start, uint64_t blocks, Cell cell, ByteMask mask) {
    const auto origin = static_cast<OriginId>(cell >> 32);
    const auto add = [&](uint64_t first, uint64_t count) {
      if (LooksFresh(base + first, count, origin))
        Append(found, {position + first - offset, position + first + count - offset, origin});
    };
    const ByteMask undefined = static_cast<ByteMask>(cell) & mask;
    // An unseen write to some blocks of on-chip memory says nothing about their neighbours. In global memory it does,
    // since the zeros that it may have stored there look fresh.
    const bool is_judged_whole = origin != kFreshOnChip || LooksFresh(base + start, blocks * kBlockBytes, origin);
    if (undefined == kWholeBlock && is_judged_whole) return add(start, blocks * kBlockBytes);
    for (uint64_t block = 0; undefined != 0 && block < blocks; ++block) {
      ForEachLaneRun(undefined,
                     [&](uint32_t first, uint32_t count) { add(start + block * kBlockBytes + first, count); });
    }
  });
}

void Definedness::WriteRun(Shadow& shadow, uint64_t offset, uint64_t bytes, uint64_t position,
                           std::span<const Undefined>& undefined) {
  shadow.cells.Update(offset, bytes, kDefine);
  for (; !undefined.empty() && undefined.front().begin < position + bytes; undefined = undefined.subspan(1)) {
    const Undefined& next = undefined.front();
    const uint64_t begin = std::max(next.begin, position);
    const uint64_t end = std::min(next.end, position + bytes);
    if (begin < end) {
      shadow.defined = {};
      shadow.cells.Update(offset + begin - position, end - begin, [&](Cell cell, ByteMask mask) {
        return (Cell{next.origin} << 32) | static_cast<ByteMask>(cell) | mask;
      });
    }
    if (next.end > position + bytes) break;
  }
}

bool Definedness::LookUpAllDefined(Shadow& shadow, uint64_t offset, const Access& access) {
  if (offset + access.extent > shadow.cells.bytes()) return false;
  shadow.defined = shadow.cells.ZerosAround(offset);
  if (shadow.KnowsDefined(offset, access.extent)) return true;
  const ByteMask same = MaskOfEveryBlock(access), mask = same != 0 ? same : kWholeBlock;
  return shadow.cells.AllOf(offset, access.extent, StretchesWorthTrying(access),
                            [=](Cell cell) { return (cell & mask) == 0; });
}

void Definedness::NarrowToDefined(const Core& core, const Access& access, ByteRange& range) {
  const auto [shadow, base] = shadows_.Find(core, access);
  const auto [begin, end] = shadow->cells.Around(access.start.host - base, range.begin - base, range.end - base,
                                                 [](Cell cell) { return cell == 0; });
  range = {base + begin, base + end};
  // The access may share a block with undefined bytes.
  if (!range.Holds(access.start.host, access.extent) && IsAllDefined(core, access) && MaskOfEveryBlock(access) != 0)
    range = {access.start.host, access.start.host + access.extent};
}

void Definedness::Find(const Core& core, const Access& access, std::vector<Undefined>& found) {
  found.clear();
  bool has_any = false;
  shadows_.ForEachCoveringRun(
      core, access, [&](const Shadow& shadow, const std::byte* /*base*/, uint64_t offset, uint64_t bytes) {
        shadow.cells.ForEach(offset, bytes, [&](uint64_t /*start*/, uint64_t /*blocks*/, Cell cell, ByteMask mask) {
          has_any |= (cell & mask) != 0;
        });
      });
  if (!has_any) return;
  uint64_t position = 0;
  shadows_.ForEachRun(core, access, [&](const Shadow* shadow, const std::byte* base, uint64_t offset, uint64_t bytes) {
    if (shadow != nullptr) FindInRun(*shadow, base, offset, bytes, position, found);
    position += bytes;
  });
}

void Definedness::Find(const Allocation& allocation, uint64_t offset, uint64_t bytes, std::vector<Undefined>& found) {
  found.clear();
  FindInRun(shadows_.Of(allocation), allocation.start, offset, bytes, 0, found);
}

void Definedness::Write(const Core& core, const Access& access, std::span<const Undefined> undefined) {
  if (undefined.empty()) return shadows_.Update(core, access, std::mem_fn(&Shadow::cells), kDefine);
  uint64_t position = 0;
  shadows_.ForEachRun(core, access, [&](Shadow* shadow, const std::byte* /*base*/, uint64_t offset, uint64_t bytes) {
    if (shadow != nullptr) WriteRun(*shadow, offset, bytes, position, undefined);
    position += bytes;
  });
}

void Definedness::Write(const Allocation& allocation, uint64_t offset, uint64_t bytes,
                        std::span<const Undefined> undefined) {
  WriteRun(shadows_.Of(allocation), offset, bytes, 0, undefined);
}

}  // namespace belay::detail::check
