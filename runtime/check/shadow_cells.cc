#include "runtime/check/shadow_cells.h"

#include <sys/mman.h>

namespace belay::detail::check {

ShadowCells::ShadowCells(uint64_t bytes)
    : bytes_(bytes),
      storage_(CeilDivide(bytes, kGroup * kBlockBytes) * (kGroup + 1) * sizeof(Cell), PROT_READ | PROT_WRITE),
      groups_(reinterpret_cast<Cell*>(storage_.data())),
      blocks_(groups_ + CeilDivide(bytes, kGroup * kBlockBytes)) {}

void ShadowCells::Clear() {
  if (first_written_group_ < end_of_written_groups_)
    std::fill(groups_ + first_written_group_, groups_ + end_of_written_groups_, 0);
  first_written_group_ = UINT64_MAX;
  end_of_written_groups_ = 0;
}

void ShadowCells::Fill(uint64_t block, uint64_t end, Cell cell) {
  first_written_group_ = std::min(first_written_group_, block / kGroup);
  end_of_written_groups_ = std::max(end_of_written_groups_, CeilDivide(end, kGroup));
  const uint64_t whole_begin = std::min(RoundUpTo(block, kGroup), end);
  const uint64_t whole_end = std::max(end / kGroup * kGroup, whole_begin);
  if (block < whole_begin) FillWithinGroup(block, whole_begin, cell);
  std::fill(groups_ + whole_begin / kGroup, groups_ + whole_end / kGroup, cell);
  if (whole_end < end) FillWithinGroup(whole_end, end, cell);
}

void ShadowCells::FillWithinGroup(uint64_t block, uint64_t end, Cell cell) {
  Cell& group = groups_[block / kGroup];
  Cell* const cells = blocks_ + block / kGroup * kGroup;
  if (group != kMixed) std::fill_n(cells, kGroup, group);
  std::fill(blocks_ + block, blocks_ + end, cell);
  const bool is_uniform =
      cells[0] == cell && cells[kGroup - 1] == cell && std::count(cells, cells + kGroup, cell) == kGroup;
  group = is_uniform ? cell : kMixed;
}

}  // namespace belay::detail::check
