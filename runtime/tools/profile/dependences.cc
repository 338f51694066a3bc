#include "runtime/tools/profile/dependences.h"

#include <utility>

namespace belay::detail::profile {

Dependences::Found Dependences::Add(const Footprint& footprint, bool has_auto_sync, bool orders_vectors,
                                    bool touches_everything) {
  const auto for_each_touch = [&](auto visit) {
    if (touches_everything) visit(Touch{0, UINTPTR_MAX, 0, true, false});
    for (const Access& access : footprint.accesses()) {
      const auto begin = reinterpret_cast<uintptr_t>(access.start.host);
      visit(Touch{begin, begin + access.extent, 0, access.writes(), has_auto_sync && access.start.from_tensor});
    }
  };
  Found found;
  for_each_touch([&](const Touch& touch) { Find(footprint.pipe, touch, orders_vectors, found); });
  for_each_touch([&](const Touch& touch) { Remember(footprint.pipe, touch); });
  return found;
}

void Dependences::Find(Pipe pipe, const Touch& touch, bool orders_vectors, Found& found) {
  for (size_t from = 0; from < kPipeCount; ++from) {
    const auto earlier = static_cast<Pipe>(from);
    const uint64_t& known = known_[Index(pipe)][from];
    if (known == issued_[from] || (earlier == pipe && (pipe == Pipe::kScalar || pipe == Pipe::kCube))) continue;
    const bool are_vectors = earlier == Pipe::kVector && pipe == Pipe::kVector;
    const bool is_covered = are_vectors || earlier == Pipe::kScalar || pipe == Pipe::kScalar;
    const bool may_be_synced = (is_covered && touch.is_managed) || (are_vectors && orders_vectors);
    if (!may_be_synced && at_barrier_[from] <= known) continue;
    const auto meet = [&](const Touch& old) {
      if (old.number <= known || old.begin >= touch.end || touch.begin >= old.end) return;
      if (!old.writes && (!touch.writes || earlier == Pipe::kScalar)) return;
      if ((is_covered && old.is_managed && touch.is_managed) || (are_vectors && orders_vectors)) {
        found.auto_synced[from] = earlier != Pipe::kScalar;
        Counts counts = known_[from];
        counts[from] = issued_[from];
        Join(pipe, counts);
      } else if (old.number <= at_barrier_[from]) {
        found.needs_barrier = true;
        TrustBarrier();
      }
    };
    const History& history = histories_[from];
    const uint64_t oldest = issued_[from] - std::min<uint64_t>(issued_[from], history.recent.size());
    for (uint64_t number = issued_[from]; number > std::max(oldest, known); --number)
      meet(history.recent[number % history.recent.size()]);
    meet(history.older);
  }
}

void Dependences::Remember(Pipe pipe, Touch touch) {
  History& history = histories_[Index(pipe)];
  touch.number = ++issued_[Index(pipe)];
  const Touch dropped = std::exchange(history.recent[touch.number % history.recent.size()], touch);
  Touch& older = history.older;
  if (older.number <= known_[Index(Pipe::kScalar)][Index(pipe)]) older = {};
  older = {std::min(older.begin, dropped.begin), std::max(older.end, dropped.end), dropped.number,
           older.writes || dropped.writes, false};
}

void Dependences::Release(uint32_t key, Pipe pipe) {
  if (key >= released_.size()) released_.resize(key + 1);
  Counts& counts = released_[key] = known_[Index(pipe)];
  counts[Index(pipe)] = issued_[Index(pipe)];
}

void Dependences::Acquire(uint32_t key, Pipe pipe) {
  if (key < released_.size()) Join(pipe, released_[key]);
}

// What the scalar unit has waited for precedes all that it issues later.
void Dependences::Join(Pipe pipe, const Counts& counts) {
  for (Counts& known : pipe == Pipe::kScalar ? std::span<Counts>(known_) : std::span(&known_[Index(pipe)], 1)) {
    for (size_t from = 0; from < kPipeCount; ++from) known[from] = std::max(known[from], counts[from]);
  }
}

}  // namespace belay::detail::profile
