#include "runtime/tools/check/word_history.h"

#include <sys/mman.h>

#include <algorithm>

#include "runtime/base/assert.h"

namespace belay::detail::check {

WordHistory::Lines* WordHistory::DirectoryOf(uintptr_t region) {
  constexpr size_t kDirectoryBytes = kRegionBytes / kLineBytes * sizeof(Lines);
  const auto [entry, is_new] = directories_.try_emplace(region, kDirectoryBytes, PROT_READ | PROT_WRITE);
  // With huge pages, one word would cost the directory of its whole region.
  if (is_new) madvise(entry->second.data(), kDirectoryBytes, MADV_NOHUGEPAGE);
  return reinterpret_cast<Lines*>(entry->second.data());
}

WordHistory::Line* WordHistory::TakeLine() { return reinterpret_cast<Line*>(lines_.Take(sizeof(Line))); }

void WordHistory::Replace(uintptr_t address, Side side, std::span<const ThreadRecord> records) {
  BELAY_ASSERT(!records.empty() && records.size() <= kMostRecords && records.front().bytes != 0);
  Line*& line = LinesAt(address)[Index(side)];
  if (line == nullptr) line = TakeLine();
  Cell& cell = (*line)[address % kLineBytes / kWordBytes];
  if (cell.record.bytes == 0 && cell.list.length != 0) free_lists_[cell.list.length].push_back(cell.list.first);
  cell.record = records.back();
  if (records.size() == 1) return;

  std::vector<uint32_t>& free_lists = free_lists_[records.size()];
  if (free_lists.empty()) {
    if (lists_.size() + records.size() > UINT32_MAX) {
      has_overflowed_ = true;
      return;
    }
    free_lists.push_back(lists_.size());
    lists_.resize(lists_.size() + records.size());
  }
  cell.list = {.no_bytes = 0, .length = records.size(), .first = free_lists.back()};
  free_lists.pop_back();
  std::ranges::copy(records, &lists_[cell.list.first]);
}

}  // namespace belay::detail::check
