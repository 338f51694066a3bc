// For each byte of every memory, the reads and writes of this launch that a later access may still race with.
//
// Each 32-byte block has one shadow cell for its reads and one for its writes. A cell is empty, or holds a record that
// covers the whole block, or points to a list of records that each cover some of its bytes. No access is forgotten
// unless a later one makes it redundant.
#pragma once

#include <bit>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "runtime/base/assert.h"
#include "runtime/device/site_table.h"
#include "runtime/tools/check/clocks.h"
#include "runtime/tools/check/shadow_cells.h"
#include "runtime/tools/check/shadow_map.h"

namespace belay::detail::check {

/// One access, in the 64 bits of a shadow cell.
struct Record {
  uint64_t is_list : 1 = 0;  ///< Always 0. The bit tells a record from a cell that points to a list.
  /// On a vector core, auto-sync sees the access. On a cube core, it hands its blocks over with the unit flag.
  uint64_t is_managed : 1 = 0;
  uint64_t is_atomic : 1 = 0;
  /// The access is a write small enough to be a flag that another core polls.
  uint64_t is_flag_sized : 1 = 0;
  uint64_t site : 16 = 0;
  /// The core and its epoch, as TimestampFormat packs them. The site gives the pipe.
  uint64_t timestamp : TimestampFormat::kBits = 0;
};
static_assert(sizeof(Record) == sizeof(ShadowCells::Cell) && sizeof(SiteId) == 2);

class AccessHistory {
 public:
  enum class Side : uint8_t { kReads, kWrites };

  /// All the records of a launch have one format.
  void set_format(TimestampFormat format) { format_ = format; }
  /// The end of a launch orders all of it before all that follows, so the next starts with an empty history.
  void EndLaunch();

  /// A quick test that `is_ordered` holds for every earlier access that this one could race with, between its first
  /// and its last byte. False says nothing.
  template <typename IsOrdered>
  [[gnu::always_inline]] bool IsAllOrdered(const Core& core, const Access& access, IsOrdered is_ordered) {
    const auto [shadow, base] = shadows_.Find(core, access);
    if (shadow == nullptr || access.start.host + access.extent > base + shadow->cells[0].bytes()) return false;
    const auto holds = [&](Cell cell) { return AreAllOrdered(cell, access.mode, is_ordered); };
    for (size_t side = 0; side < kSideCount; ++side) {
      if (MayConflict(*shadow, side, access) &&
          !shadow->cells[side].AllOf(access.start.host - base, access.extent, StretchesWorthTrying(access), holds))
        return false;
    }
    return true;
  }

  /// Leaves in `range`, which lies in one shadow with `access`, only blocks of which IsAllOrdered would be true.
  template <typename IsOrdered>
  void NarrowToOrdered(const Core& core, const Access& access, ByteRange& range, IsOrdered is_ordered) {
    const auto [shadow, base] = shadows_.Find(core, access);
    const auto holds = [&](Cell cell) { return AreAllOrdered(cell, access.mode, is_ordered); };
    for (size_t side = 0; side < kSideCount && range.begin < range.end; ++side) {
      if (!MayConflict(*shadow, side, access)) continue;
      const auto [begin, end] =
          shadow->cells[side].Around(access.start.host - base, range.begin - base, range.end - base, holds);
      range = {base + begin, base + end};
    }
  }

  /// Calls `visit(record, address, bytes)` for the earlier accesses of one side that `access` overlaps, except those
  /// for which `is_ordered` holds. If `access` is atomic, other atomic accesses may be left out.
  template <typename IsOrdered, typename Visit>
  void ForEachUnordered(const Core& core, const Access& access, Side side, IsOrdered is_ordered, Visit visit) {
    Cell last_ordered = 0;
    const std::byte* base = nullptr;
    const auto visit_cell = [&](uint64_t offset, uint64_t blocks, Cell cell, ByteMask mask) {
      if (cell == last_ordered) return;
      bool are_ordered = true;
      ForEachEntry(cell, access.mode, [&](const Entry& entry) {
        if (is_ordered(entry.record)) return;
        are_ordered = false;
        const ByteMask shared = entry.bytes & mask;
        if (shared == 0) return;
        const uint32_t first = std::countr_zero(shared);
        visit(entry.record, base + offset + first, (blocks - 1) * kBlockBytes + std::bit_width(shared) - first);
      });
      if (are_ordered) last_ordered = cell;
    };
    shadows_.ForEachCoveringRun(core, access,
                                [&](Shadow& shadow, const std::byte* its_base, uint64_t start, uint64_t bytes) {
                                  if (!shadow.is_touched[Index(side)]) return;
                                  base = its_base;
                                  shadow.cells[Index(side)].ForEach(start, bytes, visit_cell);
                                });
  }

  /// Adds `record` over the bytes of `access`. A plain write replaces all earlier writes there. A read or an atomic
  /// replaces the earlier ones for which `is_redundant` holds.
  template <typename IsRedundant>
  void Add(const Core& core, const Access& access, Record record, IsRedundant is_redundant) {
    if (entries_.size() > collect_at_) CollectGarbage();
    const Side side = access.writes() ? Side::kWrites : Side::kReads;
    const bool replaces_all = access.writes() && !record.is_atomic;
    // Neighbouring stretches often hold the same cell, and can then share the new list too.
    struct {
      Cell old = 0;
      ByteMask mask = 0;
      Cell changed;
    } last;
    const auto combine = [&](Cell old, ByteMask mask) __attribute__((noinline)) {
      if (old == last.old && mask == last.mask) return last.changed;
      OpenHead(old);
      for (Entry& entry : head_) {
        if (replaces_all || (!IsLink(entry) && is_redundant(entry.record))) entry.bytes &= ~mask;
      }
      last = {old, mask, CloseHead({record, mask})};
      return last.changed;
    };
    const auto change = [&](Cell old, ByteMask mask) {
      const bool replaces_cell = mask == kWholeBlock && (old == 0 || replaces_all ||
                                                         (!IsList(old) && is_redundant(std::bit_cast<Record>(old))));
      return replaces_cell ? std::bit_cast<Cell>(record) : combine(old, mask);
    };
    const auto touched_cells = [this, side](Shadow& shadow) -> ShadowCells& {
      if (!shadow.is_touched[Index(side)]) Touch(shadow, side);
      return shadow.cells[Index(side)];
    };
    shadows_.Update(core, access, touched_cells, std::cref(change));
  }

  void ForgetOnChip(const Core& core);
  void Forget(const Allocation& allocation) { shadows_.Erase(allocation); }

  /// Whether this launch has passed kMostHistoryEntries, so that accesses have been forgotten.
  bool has_overflowed() const { return has_overflowed_; }

 private:
  using Cell = ShadowCells::Cell;

  static constexpr size_t kSideCount = 2;
  static constexpr size_t kFirstCollection = size_t{1} << 20;

  struct Entry {
    Record record;
    ByteMask bytes;
    uint32_t length = 0;  ///< In the first entry of a list, the length of that list.
  };

  /// When many cores read the same bytes, copying their whole list for each would take quadratic time. So the older
  /// entries move to a list of their own, and the first entry of the new list holds this in place of a record. That
  /// entry's `bytes` are those for which the older entries still count.
  struct Link {
    uint64_t is_list : 1 = 1;
    uint64_t are_all_atomic : 1;
    /// How many more lists may join the chain before its redundant entries are weeded out.
    uint64_t lists_until_compaction : 30;
    uint64_t older : 32;  ///< An index into `entries_`.
  };

  struct Shadow {
    explicit Shadow(uint64_t size) : cells{ShadowCells(size), ShadowCells(size)} {}
    ShadowCells cells[kSideCount];
    std::array<bool, kSideCount> is_touched = {};  ///< In this launch.
  };

  static bool IsList(Cell cell) { return (cell & 1) != 0; }
  static Cell CellOfList(uint64_t first) { return (first << 1) | 1; }
  static bool IsLink(const Entry& entry) { return entry.record.is_list != 0; }
  std::span<const Entry> ListAt(uint64_t first) const { return {&entries_[first], entries_[first].length}; }

  /// Visits the entries of a cell that an access in `mode` may conflict with.
  template <typename Visit>
  void ForEachEntry(Cell cell, AccessMode mode, Visit visit) const {
    if (cell == 0) return;
    if (!IsList(cell)) return visit(Entry{std::bit_cast<Record>(cell), kWholeBlock});
    ByteMask live_bytes = kWholeBlock;
    for (std::span<const Entry> list = ListAt(cell >> 1);;) {
      const bool has_link = IsLink(list.front());
      for (const Entry& entry : list.subspan(has_link ? 1 : 0)) {
        if ((entry.bytes & live_bytes) != 0) visit(Entry{entry.record, entry.bytes & live_bytes});
      }
      if (!has_link) return;
      const auto link = std::bit_cast<Link>(list.front().record);
      if (link.are_all_atomic && mode == AccessMode::kAtomic) return;
      live_bytes &= list.front().bytes;
      list = ListAt(link.older);
    }
  }

  template <typename IsOrdered>
  [[gnu::always_inline]] bool AreAllOrdered(Cell cell, AccessMode mode, IsOrdered& is_ordered) const {
    if (!IsList(cell)) return cell == 0 || is_ordered(std::bit_cast<Record>(cell));
    bool are_ordered = true;
    ForEachEntry(cell, mode, [&](const Entry& entry) { are_ordered = are_ordered && is_ordered(entry.record); });
    return are_ordered;
  }

  static bool MayConflict(const Shadow& shadow, size_t side, const Access& access) {
    return shadow.is_touched[side] && (access.writes() || side == Index(Side::kWrites));
  }

  void Touch(Shadow& shadow, Side side);

  /// Copies the newest list of a cell to `head_`, where the caller clears the bytes that are redundant.
  void OpenHead(Cell cell);
  /// Returns the cell for what remains in `head_`, and one more entry.
  Cell CloseHead(Entry newest);
  /// Moves all of `head_` to a list of its own, and leaves a link to that.
  void SpillHead();
  /// Replaces `head_` with every entry of its chain, except those that a later epoch of the same core and site covers.
  void CompactHead();
  /// Appends `head_` to `entries_`, and returns where it starts.
  uint32_t StoreHead();
  void CollectGarbage();

  ShadowMap<Shadow> shadows_;
  std::vector<Shadow*> touched_;
  /// The lists that cells point to. A list is never changed, so many cells can share it.
  std::vector<Entry> entries_;
  std::vector<Entry> head_;
  TimestampFormat format_;
  size_t collect_at_ = kFirstCollection;
  bool has_overflowed_ = false;
};

}  // namespace belay::detail::check
