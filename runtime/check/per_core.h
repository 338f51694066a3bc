#pragma once

#include <memory>
#include <vector>

#include "runtime/machine/core.h"

namespace belay::detail::check {

/// An observer's state for each core under way. Cores are reused, so reset it when one begins.
template <typename State>
class PerCore {
 public:
  State& operator[](const Core& core) {
    if (core.slot() >= states_.size()) states_.resize(core.slot() + 1);
    std::unique_ptr<State>& state = states_[core.slot()];
    if (state == nullptr) state = std::make_unique<State>();
    return *state;
  }

 private:
  std::vector<std::unique_ptr<State>> states_;
};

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
