// For each 4-byte word that SIMT threads have touched in this launch, the accesses that a later one may race with.
//
// Memory is taken a 128-byte line at a time, and separately for reads and for writes. So data that is only read or only
// written costs twice its size, however thinly it is spread.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "belay/core/threads.h"
#include "runtime/base/mapping.h"
#include "runtime/base/slabs.h"
#include "runtime/device/site_table.h"

namespace belay::detail::check {

inline constexpr uintptr_t kWordBytes = 4;

/// One access to some of the bytes of a word.
struct ThreadRecord {
  uint64_t bytes : 4;  ///< A bit for each, of which at least one is set.
  uint64_t is_atomic : 1;
  uint64_t thread : 11;
  uint64_t site : 16;
  uint64_t epoch : 32;  ///< Of the thread's warp, as ThreadOrder numbers them.
};
static_assert(sizeof(ThreadRecord) == 8 && sizeof(SiteId) == 2 && kMaxThreads <= 1U << 11);

class WordHistory {
 public:
  enum class Side : uint8_t { kReads, kWrites };

  /// The longest list of records that a word may have on one side.
  static constexpr size_t kMostRecords = 16;

  /// The records of the word that holds `address`. They last until the next change to the history.
  std::span<const ThreadRecord> RecordsAt(uintptr_t address, Side side) {
    const Line* line = LinesAt(address)[Index(side)];
    if (line == nullptr) return {};
    const Cell& cell = (*line)[address % kLineBytes / kWordBytes];
    if (cell.record.bytes != 0) return {&cell.record, 1};
    return {lists_.data() + cell.list.first, cell.list.length};
  }

  /// Replaces them. `records` must not be empty, nor lie in the history itself.
  void Replace(uintptr_t address, Side side, std::span<const ThreadRecord> records);

  /// Gives a word its first record on either side. Returns false, and does nothing, if it has any.
  bool AddIfUntouched(uintptr_t address, Side side, ThreadRecord record) {
    Lines& lines = LinesAt(address);
    const size_t word = address % kLineBytes / kWordBytes;
    const auto has_records = [&](const Line* line) {
      return line != nullptr && std::bit_cast<uint64_t>((*line)[word].record) != 0;
    };
    if (has_records(lines[0]) || has_records(lines[1])) return false;
    Line*& line = lines[Index(side)];
    if (line == nullptr) line = TakeLine();
    (*line)[word].record = record;
    return true;
  }

  /// Whether the lists have outgrown their index, so that accesses have been forgotten.
  bool has_overflowed() const { return has_overflowed_; }

 private:
  static constexpr uintptr_t kLineBytes = 128;
  static constexpr uintptr_t kRegionBytes = uintptr_t{16} << 20;

  /// A cell of zeros is an empty list.
  union Cell {
    ThreadRecord record;
    struct {
      uint64_t no_bytes : 4;  ///< Always 0, which tells a list from a record.
      uint64_t length : 28;
      uint64_t first : 32;  ///< An index into `lists_`.
    } list;
  };
  using Line = std::array<Cell, kLineBytes / kWordBytes>;
  /// By side. Null until a word of the line is touched.
  using Lines = std::array<Line*, 2>;

  struct RecentRegion {
    uintptr_t number = UINTPTR_MAX;
    Lines* directory = nullptr;
  };

  Lines& LinesAt(uintptr_t address) {
    const uintptr_t number = address / kRegionBytes;
    RecentRegion& recent = recent_[number % recent_.size()];
    if (recent.number != number) [[unlikely]]
      recent = {number, DirectoryOf(number)};
    return recent.directory[address % kRegionBytes / kLineBytes];
  }

  Lines* DirectoryOf(uintptr_t region);
  Line* TakeLine();

  /// For each region of the address space, an array of Lines, of which only the pages in use take memory.
  std::unordered_map<uintptr_t, Mapping> directories_;
  std::array<RecentRegion, 251> recent_;
  Slabs lines_;
  std::vector<ThreadRecord> lists_;
  /// By length, the lists that no cell points to any more.
  std::array<std::vector<uint32_t>, kMostRecords + 1> free_lists_;
  bool has_overflowed_ = false;
};

}  // namespace belay::detail::check
