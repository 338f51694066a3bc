#pragma once

#include <algorithm>
#include <cstdint>

#include "belay/isa/architecture.h"
#include "runtime/machine/mapping.h"

namespace belay::detail::check {

/// Bit i stands for byte i of a 32-byte block.
using ByteMask = uint32_t;
inline constexpr ByteMask kWholeBlock = ~ByteMask{0};

/// A 64-bit value for each 32-byte block of some memory, all 0 at first.
/// Sixteen neighbours that are equal are kept as one, so a large access costs little time and memory.
class ShadowCells {
 public:
  using Cell = uint64_t;

  explicit ShadowCells(uint64_t bytes);

  /// Calls `visit(offset, blocks, cell, mask)` for each stretch of equal cells other than 0 under the bytes, in order.
  /// `offset` is where its first block starts. Only a stretch of one block has a mask other than kWholeBlock.
  template <typename Visit>
  void ForEach(uint64_t offset, uint64_t bytes, Visit visit) const {
    const Cell cell = CommonCell(offset, bytes);
    if (cell == kMixed) return ForEachStretch(offset, bytes, visit);
    if (cell != 0) visit(offset, bytes / kBlockBytes, cell, kWholeBlock);
  }

  /// Replaces each cell under the bytes with `change(cell, mask)`, which is called once for a stretch of equal ones.
  template <typename Change>
  void Update(uint64_t offset, uint64_t bytes, Change change) {
    const Cell cell = CommonCell(offset, bytes);
    if (cell == kMixed) return UpdateStretches(offset, bytes, change);
    if (const Cell changed = change(cell, kWholeBlock); changed != cell)
      Fill(offset / kBlockBytes, (offset + bytes) / kBlockBytes, changed);
  }

  /// Sets every cell to 0, in time that follows the range that was written.
  void Clear();

 private:
  static constexpr uint64_t kGroup = 16;
  /// In `groups_`: the group's cells are in `blocks_`. No user of the class stores this value.
  static constexpr Cell kMixed = ~Cell{0};

  /// For the usual access, which covers whole blocks of equal groups. For any other it is kMixed.
  [[gnu::always_inline]] Cell CommonCell(uint64_t offset, uint64_t bytes) const {
    if ((offset | bytes) % kBlockBytes != 0 || bytes == 0 || offset + bytes > bytes_) return kMixed;
    const Cell* group = groups_ + offset / (kGroup * kBlockBytes);
    const Cell* const last = groups_ + (offset + bytes - 1) / (kGroup * kBlockBytes);
    const Cell cell = *last;
    Cell difference = 0;
    for (; group != last; ++group) difference |= *group ^ cell;
    return difference == 0 ? cell : kMixed;
  }

  template <typename Visit>
  [[gnu::noinline]] void ForEachStretch(uint64_t offset, uint64_t bytes, Visit visit) const {
    Split(offset, bytes, [&](uint64_t block, uint64_t end, ByteMask mask) {
      while (block < end) {
        const Cell cell = At(block);
        const uint64_t next = EndOfStretch(block, end, cell);
        if (cell != 0) visit(block * kBlockBytes, next - block, cell, mask);
        block = next;
      }
    });
  }

  template <typename Change>
  [[gnu::noinline]] void UpdateStretches(uint64_t offset, uint64_t bytes, Change change) {
    Split(offset, bytes, [&](uint64_t block, uint64_t end, ByteMask mask) {
      while (block < end) {
        const Cell cell = At(block);
        const uint64_t next = EndOfStretch(block, end, cell);
        if (const Cell changed = change(cell, mask); changed != cell) Fill(block, next, changed);
        block = next;
      }
    });
  }

  /// Calls `visit(first_block, end_block, mask)` for the partial first block, the whole ones and the partial last one.
  template <typename Visit>
  void Split(uint64_t offset, uint64_t bytes, Visit visit) const {
    const uint64_t end = std::min(offset + bytes, bytes_);
    while (offset < end) {
      const uint64_t block = offset / kBlockBytes;
      const uint64_t skipped = offset % kBlockBytes;
      if (skipped == 0 && end - offset >= kBlockBytes) {
        visit(block, end / kBlockBytes, kWholeBlock);
        offset = end / kBlockBytes * kBlockBytes;
      } else {
        const uint64_t count = std::min(end - offset, kBlockBytes - skipped);
        visit(block, block + 1, static_cast<ByteMask>(((uint64_t{1} << count) - 1) << skipped));
        offset += count;
      }
    }
  }

  Cell At(uint64_t block) const { return groups_[block / kGroup] != kMixed ? groups_[block / kGroup] : blocks_[block]; }

  uint64_t EndOfStretch(uint64_t block, uint64_t end, Cell cell) const {
    while (block < end) {
      const Cell group = groups_[block / kGroup];
      if (group == cell) {
        block = (block / kGroup + 1) * kGroup;
      } else if (group == kMixed && blocks_[block] == cell) {
        ++block;
      } else {
        break;
      }
    }
    return std::min(block, end);
  }

  void Fill(uint64_t block, uint64_t end, Cell cell);
  void FillWithinGroup(uint64_t block, uint64_t end, Cell cell);

  uint64_t bytes_;
  Mapping storage_;
  Cell* groups_;
  Cell* blocks_;
  uint64_t first_written_group_ = UINT64_MAX;
  uint64_t end_of_written_groups_ = 0;
};

}  // namespace belay::detail::check
