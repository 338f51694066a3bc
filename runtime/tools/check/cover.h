// The bytes of an access as a set. An access that walks a matrix by columns, or reads one block again and again, has
// many runs and covers few.
#pragma once

#include <algorithm>
#include <utility>

#include "runtime/isa/access.h"
#include "runtime/tools/check/shadow_cells.h"

namespace belay::detail::check {

/// The bytes that an access touches in each block from its first to its last, if they are the same in all; otherwise 0.
inline ByteMask MaskOfEveryBlock(const Access& access) {
  const Strided& shape = access.shape;
  const uint64_t skipped = reinterpret_cast<uintptr_t>(access.start.host) % kBlockBytes;
  if (access.lanes != nullptr || (shape.middle.count | shape.outer.count) != 1) return 0;
  if (shape.inner.count == 1 && (skipped | shape.run_bytes) % kBlockBytes == 0) return kWholeBlock;
  const bool is_column = shape.inner.count == 1 || shape.inner.pitch == kBlockBytes;
  return is_column && skipped + shape.run_bytes <= kBlockBytes ? MaskOfBytes(skipped, shape.run_bytes) : 0;
}

/// The same bytes in as few runs as merging axes gives.
inline Strided Compacted(Strided shape) {
  Axis axes[] = {shape.inner, shape.middle, shape.outer};
  const auto order = [&](size_t first, size_t second) {
    if (axes[second].pitch < axes[first].pitch) std::swap(axes[first], axes[second]);
  };
  order(0, 1);
  order(1, 2);
  order(0, 1);
  Strided compact = {shape.run_bytes};
  Axis* const kept[] = {&compact.inner, &compact.middle, &compact.outer};
  size_t count = 0;
  for (const Axis& axis : axes) {
    if (axis.count == 1) continue;
    if (axis.pitch <= compact.run_bytes) {
      compact.run_bytes += (axis.count - 1) * axis.pitch;
    } else {
      *kept[count++] = axis;
    }
  }
  return compact;
}

/// Calls `visit(offset, bytes)` for runs that together are the bytes of `access`, in no particular order.
template <typename Visit>
void ForEachCoveringRun(const Access& access, Visit visit) {
  const Lanes* lanes = access.lanes;
  const auto bytes_of = [&](LaneMask mask) { return uint64_t{LaneEnd(mask) * access.element_bits + 7} / 8; };
  const bool blocks_adjoin = access.shape.inner.pitch == kBlockBytes;
  const auto is_regular = [&](LaneMask mask) {
    return IsPrefix(mask) && (blocks_adjoin || bytes_of(mask) % kBlockBytes == 0);
  };
  if (lanes != nullptr && !(is_regular(lanes->mask) && is_regular(lanes->last_mask))) return access.ForEachRun(visit);

  const auto repeats = [&](LaneMask mask, uint64_t count) {
    const Axis along = {count, access.shape.middle.pitch};
    return blocks_adjoin ? Strided{bytes_of(mask), along}
                         : Strided{kBlockBytes, {bytes_of(mask) / kBlockBytes, access.shape.inner.pitch}, along};
  };
  const auto visit_runs = [&](const Strided& shape, uint64_t offset) {
    if (shape.run_bytes != 0 && shape.inner.count != 0) Compacted(shape).ForEachRun(offset, visit);
  };
  if (lanes == nullptr) return visit_runs(access.shape, 0);
  const bool has_tail = lanes->last_mask != lanes->mask;
  const uint64_t whole_repeats = lanes->repeats - (has_tail ? 1 : 0);
  if (whole_repeats != 0) visit_runs(repeats(lanes->mask, whole_repeats), 0);
  if (has_tail) visit_runs(repeats(lanes->last_mask, 1), whole_repeats * access.shape.middle.pitch);
}

}  // namespace belay::detail::check
