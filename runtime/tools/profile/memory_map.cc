#include "runtime/tools/profile/memory_map.h"

#include <algorithm>

namespace belay::detail::profile {

void MemoryMap::AddWrite(MemoryRange range) {
  const uint32_t end = range.end;
  while (range.begin < end) {
    const auto next = writes_.upper_bound({range.memory, range.begin});
    const bool overlaps = next != writes_.end() && next->second.memory == range.memory && next->second.begin < end;
    range.end = overlaps ? next->second.begin : end;
    const uint32_t resume = overlaps ? next->second.end : end;
    if (range.begin < range.end) writes_.emplace(std::pair(range.memory, range.end), range);
    range.begin = resume;
  }
}

std::vector<MemoryRange> MemoryMap::WritesOutsideBuffers() const {
  std::vector<MemoryRange> ranges;
  for (const auto& [key, range] : writes_) {
    const auto holds = [&](const MemoryRange& buffer) {
      return buffer.memory == range.memory && buffer.begin <= range.begin && range.begin < buffer.end;
    };
    if (std::ranges::any_of(buffers_, holds)) continue;
    // The padding between the rows of an array belongs to it.
    const bool continues = !ranges.empty() && ranges.back().memory == range.memory &&
                           ranges.back().site == range.site && range.begin - ranges.back().end <= kBlockBytes;
    if (continues) {
      ranges.back().end = range.end;
    } else {
      ranges.push_back(range);
    }
  }
  return ranges;
}

}  // namespace belay::detail::profile
