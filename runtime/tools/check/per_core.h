#pragma once

#include <memory>
#include <vector>

#include "runtime/core/core.h"

namespace belay::detail::check {

/// An observer's state for each core under way. Cores are reused, so reset it when one begins.
template <typename State>
class PerCore {
 public:
  State& operator[](const Core& core) {
    return core.slot() < states_.size() && states_[core.slot()] != nullptr ? *states_[core.slot()] : Make(core.slot());
  }

 private:
  [[gnu::noinline]] State& Make(uint32_t slot) {
    if (slot >= states_.size()) states_.resize(slot + 1);
    return *(states_[slot] = std::make_unique<State>());
  }

  std::vector<std::unique_ptr<State>> states_;
};

/// Calls `visit(core, memory)` for the on-chip memories that become fresh when `first` begins. The cube core begins
/// before its vector cores and may write to their memories at once, so it stands for them all.
template <typename Visit>
void ForEachFreshMemory(const Core& first, Visit visit) {
  if (first.place.kind == CoreKind::kVector && first.place.ratio.cube != 0) return;
  for (const CoreState* peer : first.peers) {
    if (peer == nullptr || (peer != &first && first.place.kind == CoreKind::kVector)) continue;
    for (size_t i = 0; i < kOnChipMemoryCount; ++i) {
      if (peer->memories[i] != nullptr) visit(static_cast<const Core&>(*peer), static_cast<Memory>(i));
    }
  }
}

/// Numbers the cores of a launch: block by block, the cube core first.
using CoreId = uint32_t;

inline CoreId IdOf(const CorePlace& place) {
  return place.block * (place.ratio.cube + place.ratio.vector) +
         (place.kind == CoreKind::kCube ? 0 : place.ratio.cube) + place.sub_block;
}

/// `peer` is any core of the same launch.
inline CorePlace PlaceOf(CoreId id, const CorePlace& peer) {
  const uint32_t per_block = peer.ratio.cube + peer.ratio.vector;
  const bool is_cube = id % per_block < peer.ratio.cube;
  return {is_cube ? CoreKind::kCube : CoreKind::kVector, peer.ratio, id / per_block, peer.block_count,
          is_cube ? 0 : id % per_block - peer.ratio.cube};
}

}  // namespace belay::detail::check
