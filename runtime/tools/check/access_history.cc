#include "runtime/tools/check/access_history.h"

#include "runtime/base/log.h"

namespace belay::detail::check {
namespace {

/// The unordered accesses to the same bytes that are remembered. Forgetting one can hide a race, and never invents one.
constexpr size_t kMostConcurrent = 4;
/// A counter that every core adds to, or a block written a byte at a time, needs more.
constexpr size_t kMostSmall = 128;
/// With the copy that collection makes, this keeps the lists under 130 MB.
constexpr size_t kMostLiveParts = size_t{1} << 21;

}  // namespace

void AccessHistory::Touch(Shadow& shadow, Side side) {
  if (!shadow.is_touched[0] && !shadow.is_touched[1]) touched_.push_back(&shadow);
  shadow.is_touched[Index(side)] = true;
}

AccessHistory::Cell AccessHistory::Combine(Part newest) {
  const auto same = std::ranges::find(scratch_, std::bit_cast<Cell>(newest.record),
                                      [](const Part& part) { return std::bit_cast<Cell>(part.record); });
  if (same != scratch_.end()) {
    newest.bytes |= same->bytes;
    scratch_.erase(same);
  }
  if (newest.bytes == kWholeBlock && (scratch_.empty() || is_full_)) return std::bit_cast<Cell>(newest.record);
  if (is_full_) return 0;
  const auto overlaps = [&](const Part& part) { return (part.bytes & newest.bytes) != 0; };
  if (static_cast<size_t>(std::ranges::count_if(scratch_, overlaps)) >=
      (newest.record.is_flag_sized ? kMostSmall : kMostConcurrent)) {
    // The oldest stays, so that the list keeps some variety.
    scratch_.erase(std::find_if(scratch_.begin() + 1, scratch_.end(), overlaps));
  }
  scratch_.push_back(newest);
  scratch_.front().count = scratch_.size();
  const size_t first = parts_.size();
  parts_.insert(parts_.end(), scratch_.begin(), scratch_.end());
  return (first << 1) | 1;
}

void AccessHistory::CollectGarbage() {
  std::vector<Part> live;
  const auto move = [&](Cell cell, ByteMask /*mask*/) {
    if (!IsList(cell)) return cell;
    // A list that has moved has the length 0, and holds its new place.
    Part& first = parts_[cell >> 1];
    if (first.count != 0) {
      const size_t place = live.size();
      live.insert(live.end(), &first, &first + first.count);
      first = {.bytes = static_cast<ByteMask>(place), .count = 0};
    }
    return (Cell{first.bytes} << 1) | 1;
  };
  for (Shadow* shadow : touched_) {
    for (ShadowCells& cells : shadow->cells) cells.Update(0, cells.bytes(), move);
  }
  parts_ = std::move(live);
  collect_at_ = std::max(kFirstCollection, 2 * parts_.size());
  is_full_ = parts_.size() > kMostLiveParts;
  if (is_full_)
    Log(LogLevel::kWarning,
        "this launch makes too many accesses to parts of blocks to remember them all; some races may be missed");
}

void AccessHistory::ForgetOnChip(const Core& core) {
  ForEachFreshMemory(core, [&](const Core& holder, Memory memory) {
    for (ShadowCells& cells : shadows_.Of(holder, memory).cells) cells.Clear();
  });
}

void AccessHistory::ForgetAll() {
  for (Shadow* shadow : touched_) {
    for (ShadowCells& cells : shadow->cells) cells.Clear();
    shadow->is_touched = {};
  }
  touched_.clear();
  parts_.clear();
  collect_at_ = kFirstCollection;
  is_full_ = false;
}

}  // namespace belay::detail::check
