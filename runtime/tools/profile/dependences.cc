#include "runtime/tools/profile/dependences.h"

#include <utility>

namespace belay::detail::profile {

Dependences::Found Dependences::Add(const Footprint& footprint) {
  const bool is_function = footprint.work.effort == Effort::kRegisters || footprint.work.effort == Effort::kThreads;
  const auto for_each_range = [&](auto visit) {
    if (is_function) visit(Range{.begin = 0, .end = UINTPTR_MAX, .writes = true});
    for (const Access& access : footprint.accesses()) {
      const auto begin = reinterpret_cast<uintptr_t>(access.start.host);
      visit(Range{.begin = begin,
                  .end = begin + access.extent,
                  .writes = access.writes(),
                  .is_seen_by_auto_sync = IsSeenByAutoSync(core_, kernel_has_auto_sync_, access.start.from_tensor)});
    }
  };
  Found found;
  for_each_range([&](const Range& range) { Find(footprint, range, found); });
  for_each_range([&](const Range& range) { Remember(footprint.pipe, range); });
  return found;
}

// Unit flags are left out here, since the recorder times them block by block.
void Dependences::Find(const Footprint& footprint, const Range& range, Found& found) {
  const AccessTraits later = {.pipe = footprint.pipe,
                              .writes = range.writes,
                              .is_seen_by_auto_sync = range.is_seen_by_auto_sync,
                              .needs_cube_barrier = footprint.needs_cube_barrier};
  for (size_t from = 0; from < kPipeCount; ++from) {
    const auto earlier_pipe = static_cast<Pipe>(from);
    // A reference, since it rises as dependences are found.
    const uint64_t& known = known_[Index(later.pipe)][from];
    if (known == issued_[from]) continue;
    // The history is worth searching only if some access in it could add a wait, or need the last barrier.
    const ImplicitOrder at_most =
        ImplicitOrderOf(chip_, {.pipe = earlier_pipe, .writes = true, .is_seen_by_auto_sync = true}, later);
    if (at_most == ImplicitOrder::kPairOnly || (at_most == ImplicitOrder::kNone && at_barrier_[from] <= known))
      continue;

    const auto compare = [&](const Range& old) {
      if (old.number <= known || old.begin >= range.end || range.begin >= old.end || (!old.writes && !range.writes))
        return;
      const AccessTraits earlier = {
          .pipe = earlier_pipe, .writes = old.writes, .is_seen_by_auto_sync = old.is_seen_by_auto_sync};
      const ImplicitOrder order = ImplicitOrderOf(chip_, earlier, later);
      if (order == ImplicitOrder::kWaitsForPipe) {
        // In the timing model nothing is issued before the scalar unit's earlier accesses end.
        found.awaited_pipes[from] = earlier_pipe != Pipe::kScalar;
        Join(later.pipe, ReleasedBy(earlier_pipe));
      } else if (order == ImplicitOrder::kNone && old.number <= at_barrier_[from]) {
        found.needs_barrier = true;
        TrustBarrier();
      }
    };
    const History& history = histories_[from];
    const uint64_t oldest = issued_[from] - std::min<uint64_t>(issued_[from], history.recent.size());
    for (uint64_t number = issued_[from]; number > std::max(oldest, known); --number)
      compare(history.recent[number % history.recent.size()]);
    compare(history.older);
  }
}

void Dependences::Remember(Pipe pipe, Range range) {
  History& history = histories_[Index(pipe)];
  range.number = ++issued_[Index(pipe)];
  const Range dropped = std::exchange(history.recent[range.number % history.recent.size()], range);
  Range& older = history.older;
  if (older.number <= known_[Index(Pipe::kScalar)][Index(pipe)]) older = {};
  older = {.begin = std::min(older.begin, dropped.begin),
           .end = std::max(older.end, dropped.end),
           .number = dropped.number,
           .writes = older.writes || dropped.writes};
}

Dependences::Counts Dependences::ReleasedBy(Pipe pipe) const {
  Counts counts = known_[Index(pipe)];
  counts[Index(pipe)] = issued_[Index(pipe)];
  return counts;
}

void Dependences::Release(uint32_t key, Pipe pipe) {
  if (key >= released_.size()) released_.resize(key + 1);
  released_[key] = ReleasedBy(pipe);
}

void Dependences::Acquire(uint32_t key, Pipe pipe) {
  if (key < released_.size()) Join(pipe, released_[key]);
}

void Dependences::Join(Pipe pipe, const Counts& counts) {
  for (Counts& known : HoldsBackAllPipes(pipe) ? std::span<Counts>(known_) : std::span(&known_[Index(pipe)], 1)) {
    for (size_t from = 0; from < kPipeCount; ++from) known[from] = std::max(known[from], counts[from]);
  }
}

}  // namespace belay::detail::profile
