#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <unordered_map>

#include "runtime/core/core.h"
#include "runtime/device/kernel_run.h"
#include "runtime/tools/check/cover.h"

namespace belay::detail::check {

/// How many stretches it pays to look at between the first and the last byte of an access, before going run by run. A
/// tile of a matrix in global memory has many of its neighbours' there.
inline uint32_t StretchesWorthTrying(const Access& access) { return access.start.memory == Memory::kGlobal ? 4 : 64; }

/// One `Shadow` for each on-chip memory and each allocation, made on first use by `Shadow(bytes)`.
template <typename Shadow>
class ShadowMap {
 public:
  Shadow& Of(const std::byte* base, uint64_t bytes) {
    Place& recent = recent_[(reinterpret_cast<uintptr_t>(base) * 0x9E3779B97F4A7C15) >> 58];
    if (recent.base != base) [[unlikely]]
      recent = {&Make(base, bytes), const_cast<std::byte*>(base)};
    return *recent.shadow;
  }

  Shadow& Of(const Allocation& allocation) { return Of(allocation.start, allocation.padded_end() - allocation.start); }
  Shadow& Of(const Core& core, Memory memory) {
    return Of(core.memories[Index(memory)], OnChipMemory::SpanOf(core.arch, memory));
  }

  void Erase(const Allocation& allocation) {
    shadows_.erase(allocation.start);
    recent_ = {};
  }

  struct Place {
    Shadow* shadow = nullptr;  ///< Null outside any allocation.
    std::byte* base = nullptr;
  };

  /// Where an access starts.
  [[gnu::always_inline]] Place Find(const Core& core, const Access& access) {
    return Find(core, access.start.memory, access.start.host);
  }

  /// Calls `visit(shadow, base, offset, bytes)` for each run of an access, in order. The shadow is null if the run is
  /// in no allocation.
  template <typename Visit>
  void ForEachRun(const Core& core, const Access& access, Visit visit) {
    Locate(core, access, visit, [&](auto each) { access.ForEachRun(each); });
  }

  /// The same for runs that only cover the same bytes, and lie in a shadow.
  template <typename Visit>
  void ForEachCoveringRun(const Core& core, const Access& access, Visit visit) {
    const auto visit_shadowed = [&](Shadow* shadow, const std::byte* base, uint64_t offset, uint64_t bytes)
                                    __attribute__((always_inline)) {
                                      if (shadow != nullptr) visit(*shadow, base, offset, bytes);
                                    };
    Locate(core, access, visit_shadowed, [&](auto each) { check::ForEachCoveringRun(access, each); });
  }

  /// Calls Update(change) for the bytes of an access, on the cells that `cells_of(shadow)` gives.
  template <typename CellsOf, typename Change>
  [[gnu::always_inline]] void Update(const Core& core, const Access& access, CellsOf cells_of, Change change) {
    const auto [shadow, base] = Find(core, access);
    if (const ByteMask mask = MaskOfEveryBlock(access); mask != 0 && shadow != nullptr) {
      ShadowCells& cells = cells_of(*shadow);
      const uint64_t offset = access.start.host - base, end = offset + access.extent;
      if (end <= cells.bytes())
        return cells.UpdateBlocks(offset / kBlockBytes, (end + kBlockBytes - 1) / kBlockBytes, mask, change);
    }
    UpdateRuns(core, access, cells_of, change);
  }

 private:
  template <typename CellsOf, typename Change>
  [[gnu::noinline]] void UpdateRuns(const Core& core, const Access& access, CellsOf cells_of, Change change) {
    ForEachCoveringRun(core, access, [&](Shadow& shadow, const std::byte* /*base*/, uint64_t offset, uint64_t bytes) {
      cells_of(shadow).Update(offset, bytes, change);
    });
  }

  template <typename Visit, typename ForEach>
  void Locate(const Core& core, const Access& access, Visit visit, ForEach for_each) {
    const Memory memory = access.start.memory;
    Place place = Find(core, access);
    if (access.is_one_run()) return visit(place.shadow, place.base, access.start.host - place.base, access.extent);
    const bool has_one_place =
        memory != Memory::kGlobal || core.run().allocations().Covers(access.start.host, access.extent);
    for_each([&](uint64_t offset, uint64_t bytes) {
      const std::byte* start = access.start.host + offset;
      if (!has_one_place) place = Find(core, memory, start);
      visit(place.shadow, place.base, start - place.base, bytes);
    });
  }

  [[gnu::noinline]] Shadow& Make(const std::byte* base, uint64_t bytes) {
    std::unique_ptr<Shadow>& shadow = shadows_[base];
    if (shadow == nullptr) shadow = std::make_unique<Shadow>(bytes);
    return *shadow;
  }

  [[gnu::always_inline]] Place Find(const Core& core, Memory memory, const std::byte* address) {
    if (memory != Memory::kGlobal) {
      const Core& holder = core.HolderOf({const_cast<std::byte*>(address), 0, memory});
      return {&Of(holder, memory), holder.memories[Index(memory)]};
    }
    const Allocation* allocation = core.run().memory().Near(address);
    if (allocation == nullptr || address < allocation->start) return {};
    return {&Of(*allocation), allocation->start};
  }

  std::unordered_map<const std::byte*, std::unique_ptr<Shadow>> shadows_;
  std::array<Place, 64> recent_ = {};
};

}  // namespace belay::detail::check
