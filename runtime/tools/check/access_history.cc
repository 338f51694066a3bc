#include "runtime/tools/check/access_history.h"

#include <tuple>

#include "runtime/tools/check/limits.h"

namespace belay::detail::check {
namespace {

/// A list with this many entries for the same bytes moves behind a link.
constexpr size_t kMostOverlappingInHead = 4;
/// A chain is not worth compacting before it has this many lists.
constexpr size_t kShortestCompactedChain = 16;

}  // namespace

void AccessHistory::Touch(Shadow& shadow, Side side) {
  if (std::ranges::none_of(shadow.is_touched, std::identity())) touched_.push_back(&shadow);
  shadow.is_touched[Index(side)] = true;
}

void AccessHistory::OpenHead(Cell cell) {
  head_.clear();
  if (IsList(cell)) {
    const std::span<const Entry> list = ListAt(cell >> 1);
    head_.assign(list.begin(), list.end());
  } else if (cell != 0) {
    head_.push_back({std::bit_cast<Record>(cell), kWholeBlock});
  }
}

AccessHistory::Cell AccessHistory::CloseHead(Entry newest) {
  const auto record = std::bit_cast<Cell>(newest.record);
  size_t overlapping = 0;
  std::erase_if(head_, [&](const Entry& entry) {
    if (std::bit_cast<Cell>(entry.record) == record) {
      newest.bytes |= entry.bytes;
      return true;
    }
    if ((entry.bytes & newest.bytes) != 0 && !IsLink(entry)) ++overlapping;
    return entry.bytes == 0;
  });
  if (newest.bytes == kWholeBlock && (head_.empty() || has_overflowed_)) return record;
  if (has_overflowed_) return 0;
  if (overlapping >= kMostOverlappingInHead) SpillHead();
  head_.push_back(newest);
  return CellOfList(StoreHead());
}

void AccessHistory::SpillHead() {
  size_t lists_until_compaction = kShortestCompactedChain;
  if (IsLink(head_.front()))
    lists_until_compaction = std::bit_cast<Link>(head_.front().record).lists_until_compaction - 1;
  if (lists_until_compaction == 0) {
    CompactHead();
    // The chain may double before the next compaction, which keeps the cost for each access constant.
    lists_until_compaction = std::max(kShortestCompactedChain, head_.size() / kMostOverlappingInHead);
  }
  const bool are_all_atomic = std::ranges::all_of(head_, [](const Entry& entry) {
    return IsLink(entry) ? std::bit_cast<Link>(entry.record).are_all_atomic != 0 : entry.record.is_atomic != 0;
  });
  const Link link = {
      .are_all_atomic = are_all_atomic, .lists_until_compaction = lists_until_compaction, .older = StoreHead()};
  BELAY_ASSERT(link.lists_until_compaction == lists_until_compaction);
  head_.assign(1, {std::bit_cast<Record>(link), kWholeBlock});
}

void AccessHistory::CompactHead() {
  const Cell chain = CellOfList(StoreHead());
  head_.clear();
  ForEachEntry(chain, AccessMode::kWrite, [&](const Entry& entry) { head_.push_back(entry); });
  const auto source_of = [&](const Entry& entry) {
    return std::tuple<CoreId, SiteId, bool>(format_.CoreOf(entry.record.timestamp), entry.record.site,
                                            entry.record.is_atomic);
  };
  std::ranges::sort(head_, std::greater(), [&](const Entry& entry) {
    return std::pair(source_of(entry), format_.EpochOf(entry.record.timestamp));
  });
  ByteMask covered = 0;
  for (size_t i = 0; i < head_.size(); ++i) {
    if (i != 0 && source_of(head_[i]) != source_of(head_[i - 1])) covered = 0;
    head_[i].bytes &= ~covered;
    covered |= head_[i].bytes;
  }
  std::erase_if(head_, [](const Entry& entry) { return entry.bytes == 0; });
}

uint32_t AccessHistory::StoreHead() {
  const size_t first = entries_.size();
  BELAY_ASSERT(!head_.empty() && first + head_.size() <= UINT32_MAX);
  head_.front().length = head_.size();
  entries_.insert(entries_.end(), head_.begin(), head_.end());
  return first;
}

void AccessHistory::CollectGarbage() {
  std::vector<Entry> live;
  // A list that has moved has the length 0, and holds its new index in place of its bytes.
  const auto move_list = [&](uint64_t first) {
    Entry& old = entries_[first];
    if (old.length != 0) {
      const size_t index = live.size();
      live.insert(live.end(), &old, &old + old.length);
      old = {.bytes = static_cast<ByteMask>(index), .length = 0};
    }
    return old.bytes;
  };
  size_t stretches = 0;
  const auto move_cell = [&](Cell cell, ByteMask /*mask*/) {
    ++stretches;
    return IsList(cell) ? CellOfList(move_list(cell >> 1)) : cell;
  };
  for (Shadow* shadow : touched_) {
    for (ShadowCells& cells : shadow->cells) cells.Update(0, cells.bytes(), std::cref(move_cell));
  }
  // The lists that links lead to are appended as the scan goes, and so are scanned in their turn.
  for (size_t first = 0; first < live.size(); first += live[first].length) {
    if (!IsLink(live[first])) continue;
    auto link = std::bit_cast<Link>(live[first].record);
    link.older = move_list(link.older);
    live[first].record = std::bit_cast<Record>(link);
  }
  entries_ = std::move(live);
  // The next collection waits for as much new work as this one took.
  collect_at_ = entries_.size() + std::clamp(entries_.size() + stretches, kFirstCollection, kMostHistoryEntries);
  has_overflowed_ = has_overflowed_ || entries_.size() > kMostHistoryEntries;
}

void AccessHistory::ForgetOnChip(const Core& core) {
  ForEachFreshMemory(core, [&](const Core& holder, Memory memory) {
    for (ShadowCells& cells : shadows_.Of(holder, memory).cells) cells.Clear();
  });
}

void AccessHistory::EndLaunch() {
  for (Shadow* shadow : touched_) {
    for (ShadowCells& cells : shadow->cells) cells.Clear();
    shadow->is_touched = {};
  }
  touched_.clear();
  entries_.clear();
  collect_at_ = kFirstCollection;
  has_overflowed_ = false;
}

}  // namespace belay::detail::check
