#include "belay/core/grid_copy.h"

#include <algorithm>
#include <iterator>

#include "belay/core/issue.h"
#include "belay/core/report.h"

namespace belay::detail {

void IssueGridCopy(GridCopy copy, const GridCopy::Dimension (&dimensions)[kMaxGridDimensions]) noexcept {
  if (!RunsHere(Unit::kVector)) return;
  if (const auto offset = static_cast<uint32_t>(reinterpret_cast<uintptr_t>(copy.dst.host)); offset % kBlockBytes != 0)
    Fail(FindingKind::kMisaligned, "dst starts at offset %u of UB, which is not a multiple of 32 bytes", offset);
  // A dimension of one element costs nothing to leave out.
  GridCopy::Dimension used[kMaxGridDimensions];
  std::ranges::copy_if(dimensions, used, [](const auto& each) { return each.padded() != 1 || each.size == 0; });
  if (std::ranges::any_of(used, [](const auto& each) { return each.size == 0; })) return;
  std::copy_n(used, std::size(copy.dimensions), copy.dimensions);
  const GridCopy::Dimension &fourth = used[3], &fifth = used[4];
  const Address dst = copy.dst, src = copy.src;
  for (uint64_t k = 0; k < fifth.padded(); ++k) {
    for (uint64_t j = 0; j < fourth.padded(); ++j) {
      copy.is_all_padding = !copy.pads_with_nearest && !(fifth.Holds(k) && fourth.Holds(j));
      copy.dst = dst + (k * fifth.dst_stride + j * fourth.dst_stride) * copy.element_bytes;
      copy.src =
          src + (fifth.Nearest(k) * fifth.src_stride + fourth.Nearest(j) * fourth.src_stride) * copy.element_bytes;
      Issue(copy);
    }
  }
}

}  // namespace belay::detail
