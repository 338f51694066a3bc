// For each byte of every memory, the reads and writes of this launch that a later access may still race with.
#pragma once

#include <bit>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "runtime/device/site_table.h"
#include "runtime/tools/check/clocks.h"
#include "runtime/tools/check/shadow_cells.h"
#include "runtime/tools/check/shadow_map.h"

namespace belay::detail::check {

/// One access, in the 64 bits of a shadow cell.
struct Record {
  static constexpr Epoch kLastEpoch = (1U << 27) - 1;

  uint64_t is_list : 1 = 0;  ///< Tells a cell that holds one record from a cell that points to several.
  /// The hardware or the compiler orders it against other such accesses: unitFlag, or auto-sync.
  uint64_t is_managed : 1 = 0;
  uint64_t is_atomic : 1 = 0;
  /// A write small enough to be a flag that another core polls.
  uint64_t is_flag_sized : 1 = 0;
  uint64_t site : 16 = 0;
  uint64_t core : 17 = 0;
  uint64_t epoch : 27 = 0;
};

class AccessHistory {
 public:
  enum class Side : uint8_t { kReads, kWrites };

  /// A quick test that `is_ordered` holds for every earlier access that this one could race with, between its first
  /// and its last byte. False says nothing.
  template <typename IsOrdered>
  [[gnu::always_inline]] bool IsAllOrdered(const Core& core, const Access& access, IsOrdered is_ordered) {
    const auto [shadow, base] = shadows_.Find(core, access);
    if (shadow == nullptr || access.start.host + access.extent > base + shadow->cells[0].bytes()) return false;
    const auto holds = [&](Cell cell) {
      bool are_ordered = true;
      ForEachPart(cell, [&](const Part& part) { are_ordered = are_ordered && is_ordered(part.record); });
      return are_ordered;
    };
    for (size_t side = Index(access.writes() ? Side::kReads : Side::kWrites); side <= Index(Side::kWrites); ++side) {
      if (shadow->is_touched[side] &&
          !shadow->cells[side].AllOf(access.start.host - base, access.extent, StretchesWorthTrying(access), holds))
        return false;
    }
    return true;
  }

  /// Calls `visit(record, address, bytes)` for the earlier accesses of one side that `access` overlaps, except those
  /// for which `is_ordered` holds.
  template <typename IsOrdered, typename Visit>
  void ForEachUnordered(const Core& core, const Access& access, Side side, IsOrdered is_ordered, Visit visit) {
    Cell ordered = 0;
    const std::byte* base = nullptr;
    const auto visit_cell = [&](uint64_t offset, uint64_t blocks, Cell cell, ByteMask mask) {
      if (cell == ordered) return;
      bool are_ordered = true;
      ForEachPart(cell, [&](const Part& part) {
        if (is_ordered(part.record)) return;
        are_ordered = false;
        const ByteMask shared = part.bytes & mask;
        if (shared == 0) return;
        const uint32_t first = std::countr_zero(shared);
        visit(part.record, base + offset + first, (blocks - 1) * kBlockBytes + std::bit_width(shared) - first);
      });
      if (are_ordered) ordered = cell;
    };
    shadows_.ForEachCoveringRun(core, access,
                                [&](Shadow& shadow, const std::byte* its_base, uint64_t start, uint64_t bytes) {
                                  if (!shadow.is_touched[Index(side)]) return;
                                  base = its_base;
                                  shadow.cells[Index(side)].ForEach(start, bytes, visit_cell);
                                });
  }

  /// Adds `record` over the bytes of `access`, and there drops each earlier one for which `is_superseded` holds.
  template <typename IsSuperseded>
  void Add(const Core& core, const Access& access, Side side, Record record, IsSuperseded is_superseded) {
    if (parts_.size() > collect_at_) CollectGarbage();
    struct {
      Cell old = 0;
      ByteMask mask = 0;
      Cell changed;
    } last;
    const auto combine = [&](Cell old, ByteMask mask) __attribute__((noinline)) {
      if (old == last.old && mask == last.mask) return last.changed;
      scratch_.clear();
      ForEachPart(old, [&](Part part) {
        if (is_superseded(part.record)) part.bytes &= ~mask;
        if (part.bytes != 0) scratch_.push_back(part);
      });
      last = {old, mask, Combine({record, mask})};
      return last.changed;
    };
    const auto change = [&](Cell old, ByteMask mask) {
      const bool replaces =
          mask == kWholeBlock && (old == 0 || (!IsList(old) && is_superseded(std::bit_cast<Record>(old))));
      return replaces ? std::bit_cast<Cell>(record) : combine(old, mask);
    };
    const auto touched_cells = [this, side](Shadow& shadow) -> ShadowCells& {
      if (!shadow.is_touched[Index(side)]) Touch(shadow, side);
      return shadow.cells[Index(side)];
    };
    shadows_.Update(core, access, touched_cells, std::cref(change));
  }

  void ForgetOnChip(const Core& core);
  void Forget(const Allocation& allocation) { shadows_.Erase(allocation); }
  /// The end of a launch orders all of it before all that follows.
  void ForgetAll();

 private:
  using Cell = ShadowCells::Cell;

  struct Part {
    Record record;
    ByteMask bytes;
    uint32_t count = 0;  ///< In the first part of a list, its length.
  };

  struct Shadow {
    explicit Shadow(uint64_t size) : cells{ShadowCells(size), ShadowCells(size)} {}
    ShadowCells cells[2];
    std::array<bool, 2> is_touched = {};  ///< In this launch.
  };

  static constexpr size_t kFirstCollection = size_t{1} << 20;

  static bool IsList(Cell cell) { return (cell & 1) != 0; }

  template <typename Visit>
  void ForEachPart(Cell cell, Visit visit) const {
    if (cell == 0) return;
    if (!IsList(cell)) return visit(Part{std::bit_cast<Record>(cell), kWholeBlock});
    const Part* first = &parts_[cell >> 1];
    for (const Part& part : std::span(first, first->count)) visit(part);
  }

  void Touch(Shadow& shadow, Side side);

  /// The cell for the parts in `scratch_` and one more.
  Cell Combine(Part newest);
  void CollectGarbage();

  ShadowMap<Shadow> shadows_;
  std::vector<Shadow*> touched_;
  /// The lists that cells point to. A list is never changed, so many cells can share it.
  std::vector<Part> parts_;
  std::vector<Part> scratch_;
  size_t collect_at_ = kFirstCollection;
  bool is_full_ = false;
};

}  // namespace belay::detail::check
