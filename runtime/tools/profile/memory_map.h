// Where the first block of a launch keeps its data on chip.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "runtime/device/site_table.h"

namespace belay::detail::profile {

struct MemoryRange {
  Memory memory;
  uint32_t begin, end;
  SiteId site;

  auto operator<=>(const MemoryRange&) const = default;
};

class MemoryMap {
 public:
  void AddBuffer(const MemoryRange& buffer) { buffers_.insert(buffer); }
  void AddWrite(MemoryRange range);

  /// Those of each TPipe, so they overlap if the kernel has several in turn.
  const std::set<MemoryRange>& buffers() const { return buffers_; }
  /// What is written and lies in no buffer, as on-chip arrays and tensors at fixed offsets do. Each range has the site
  /// that wrote to it first, and the adjoining writes of one site are one range.
  std::vector<MemoryRange> WritesOutsideBuffers() const;

 private:
  std::set<MemoryRange> buffers_;
  /// By memory and end. They do not overlap, so there are never more than the memories have bytes.
  std::map<std::pair<Memory, uint32_t>, MemoryRange> writes_;
};

}  // namespace belay::detail::profile
