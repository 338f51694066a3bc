#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>

#include "belay/chip/architecture.h"
#include "runtime/base/mapping.h"

namespace belay::detail::check {

/// Bit i stands for byte i of a 32-byte block.
using ByteMask = uint32_t;
inline constexpr ByteMask kWholeBlock = ~ByteMask{0};

constexpr ByteMask MaskOfBytes(uint64_t first, uint64_t count) { return ((uint64_t{1} << count) - 1) << first; }

/// A 64-bit value for each 32-byte block of some memory, all 0 at first.
///
/// A stretch of equal cells is kept once, at its first block, and a bitmap marks where stretches start. So an access
/// costs as much as the stretches under it, whatever its size and alignment.
class BELAY_EXPORT ShadowCells {
 public:
  using Cell = uint64_t;

  explicit ShadowCells(uint64_t bytes);

  /// The bytes around `offset` whose cells are known to be 0. There may be more, and there are none if its own is not.
  std::pair<uint64_t, uint64_t> ZerosAround(uint64_t offset) const {
    const uint64_t start = StartOf(offset / kBlockBytes);
    return {start * kBlockBytes, (CellAt(start) == 0 ? EndOf(start) : start) * kBlockBytes};
  }

  /// Whether `holds(cell)` is true of the blocks that the bytes touch. Gives up, with false, after `most` stretches.
  template <typename Holds>
  [[gnu::always_inline]] bool AllOf(uint64_t offset, uint64_t bytes, uint32_t most, Holds holds) const {
    const uint64_t end = CeilDivide<uint64_t>(offset + bytes, kBlockBytes);
    if (offset + bytes > bytes_) return false;
    for (uint64_t start = StartOf(offset / kBlockBytes); holds(CellAt(start)) && most-- != 0;) {
      start = EndOf(start);
      if (start >= end) return true;
    }
    return false;
  }

  /// The widest part of the bytes from `begin` to `end`, around `offset`, of whose blocks `holds(cell)` is true.
  template <typename Holds>
  std::pair<uint64_t, uint64_t> Around(uint64_t offset, uint64_t begin, uint64_t end, Holds holds) const {
    uint64_t first = StartOf(offset / kBlockBytes);
    if (!holds(CellAt(first))) return {offset, offset};
    uint64_t last = EndOf(first);
    while (first * kBlockBytes > begin && holds(CellAt(StartOf(first - 1)))) first = StartOf(first - 1);
    while (last * kBlockBytes < end && holds(CellAt(last))) last = EndOf(last);
    return {std::max(first * kBlockBytes, begin), std::min(last * kBlockBytes, end)};
  }

  /// Calls `visit(offset, blocks, cell, mask)` for each stretch of cells other than 0 under the bytes, in order.
  /// `offset` is where its first block starts. Only a stretch of one block has a mask other than kWholeBlock.
  template <typename Visit>
  void ForEach(uint64_t offset, uint64_t bytes, Visit visit) const {
    Split(offset, bytes, [&](uint64_t block, uint64_t end, ByteMask mask) {
      for (Cell cell = CellAt(StartOf(block));; cell = CellAt(block)) {
        const uint64_t next = std::min(EndOf(block), end);
        if (cell != 0) visit(block * kBlockBytes, next - block, cell, mask);
        if (next == end) return;
        block = next;
      }
    });
  }

  /// Replaces each cell under the bytes with `change(cell, mask)`, which is called once for a stretch.
  template <typename Change>
  void Update(uint64_t offset, uint64_t bytes, Change change) {
    Split(offset, bytes, [&](uint64_t first, uint64_t end, ByteMask mask) { UpdateBlocks(first, end, mask, change); });
  }

  /// The same for the blocks from `first` to `end`, with one mask for all.
  template <typename Change>
  [[gnu::noinline]] void UpdateBlocks(const uint64_t first, const uint64_t end, ByteMask mask, Change change) {
    for (uint64_t block = first, start = StartOf(first); block != end; start = block) {
      const uint64_t old_end = EndOf(block);
      Cell& cell = CellAt(start);
      const Cell old = cell;
      const Cell changed = change(old, mask);
      // A buffer that is used again and again keeps its stretch.
      if (start == first && old_end == end && old != 0 && changed != 0) {
        cell = changed;
        return;
      }
      if (changed != old && end < old_end) Begin(end, old);
      const bool joins = start == block && block % kChunkBlocks != 0 && CellAt(StartOf(block - 1)) == changed;
      if (joins) {
        Unmark(block);
      } else if (changed != old) {
        Begin(block, changed);
      }
      if (end == old_end && end % kChunkBlocks != 0 && CellAt(end) == changed) Unmark(end);
      block = std::min(old_end, end);
    }
  }

  uint64_t bytes() const { return bytes_; }

  /// Sets every cell to 0, in time that follows the range that was written.
  void Clear();

 private:
  static constexpr uint64_t kWordBits = 64;
  /// A stretch also starts with each chunk, so that no search goes further than one word of `used_words_`.
  static constexpr uint64_t kChunkBlocks = kWordBits * kWordBits;
  /// Most stretches start at a multiple of this, and their cells are kept together so that they touch few pages.
  static constexpr uint64_t kRoundBlocks = 16;

  static constexpr uint64_t BlocksFor(uint64_t bytes) {
    return CeilDivide(bytes, kChunkBlocks * kBlockBytes) * kChunkBlocks;
  }
  static constexpr uint64_t Bit(uint64_t index) { return uint64_t{1} << index % kWordBits; }
  /// The bits up to the one at `index`, moved to the top; and those after it, moved to the bottom.
  static constexpr uint64_t UpTo(uint64_t bits, uint64_t index) { return bits << ~index % kWordBits; }
  static constexpr uint64_t After(uint64_t bits, uint64_t index) { return bits >> index % kWordBits >> 1; }

  /// Calls `visit(first_block, end_block, mask)` for the partial first block, the whole ones and the partial last one.
  template <typename Visit>
  void Split(uint64_t offset, uint64_t bytes, Visit visit) const {
    const uint64_t end = std::min(offset + bytes, bytes_);
    while (offset < end) {
      const uint64_t block = offset / kBlockBytes, skipped = offset % kBlockBytes;
      const bool is_whole = skipped == 0 && end - offset >= kBlockBytes;
      const uint64_t stop = is_whole ? end - end % kBlockBytes : std::min(end, offset - skipped + kBlockBytes);
      visit(block, CeilDivide<uint64_t>(stop, kBlockBytes),
            is_whole ? kWholeBlock : MaskOfBytes(skipped, stop - offset));
      offset = stop;
    }
  }

  /// Only the first block of a stretch has a cell.
  Cell& CellAt(uint64_t block) const {
    return block % kRoundBlocks == 0 ? round_cells_[block / kRoundBlocks] : other_cells_[block];
  }

  uint64_t Marks(uint64_t word) const {
    return (used_words_[word / kWordBits] >> word % kWordBits & 1) != 0 ? marks_[word] : 0;
  }

  /// These two bound the stretch that holds `block`.
  [[gnu::always_inline]] uint64_t StartOf(uint64_t block) const {
    uint64_t word = block / kWordBits;
    if (const uint64_t marks = UpTo(Marks(word), block); marks != 0) return block - std::countl_zero(marks);
    const uint64_t used = UpTo(used_words_[word / kWordBits], word) << 1;
    if (used == 0) return block - block % kChunkBlocks;
    word -= 1 + std::countl_zero(used);
    return word * kWordBits + std::bit_width(marks_[word]) - 1;
  }
  [[gnu::always_inline]] uint64_t EndOf(uint64_t block) const {
    uint64_t word = block / kWordBits;
    if (const uint64_t marks = After(Marks(word), block); marks != 0) return block + 1 + std::countr_zero(marks);
    const uint64_t used = After(used_words_[word / kWordBits], word);
    if (used == 0) return block - block % kChunkBlocks + kChunkBlocks;
    word += 1 + std::countr_zero(used);
    return word * kWordBits + std::countr_zero(marks_[word]);
  }

  [[gnu::always_inline]] void Begin(uint64_t block, Cell cell) {
    const uint64_t word = block / kWordBits, chunk = word / kWordBits;
    if (used_words_[chunk] == 0) NoteWritten(chunk);
    marks_[word] = Marks(word) | Bit(block);
    used_words_[chunk] |= Bit(word);
    CellAt(block) = cell;
  }

  void Unmark(uint64_t block) {
    const uint64_t word = block / kWordBits;
    marks_[word] &= ~Bit(block);
    if (marks_[word] == 0) used_words_[word / kWordBits] &= ~Bit(word);
  }

  void NoteWritten(uint64_t chunk);

  uint64_t bytes_;
  Mapping storage_;
  uint64_t* used_words_;  ///< A bit for each word of `marks_` that has marks. The other words hold anything.
  uint64_t* marks_;       ///< A bit for each block that starts a stretch.
  Cell* round_cells_;
  Cell* other_cells_;
  uint64_t first_written_chunk_ = UINT64_MAX;
  uint64_t end_of_written_chunks_ = 0;
};

}  // namespace belay::detail::check
