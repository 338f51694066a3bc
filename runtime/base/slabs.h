#pragma once

#include <sys/mman.h>

#include <algorithm>
#include <list>

#include "runtime/base/mapping.h"

namespace belay::detail {

/// Zeroed memory that lasts as long as this object. Faulting small pages in is slow, so all but the first slab are
/// made of huge ones.
class Slabs {
 public:
  /// Throws std::system_error.
  std::byte* Take(size_t bytes) {
    constexpr size_t kFirstBytes = size_t{256} << 10, kHugePageBytes = size_t{2} << 20;
    if (slabs_.empty() || used_ + bytes > slabs_.back().size()) {
      const size_t usual = slabs_.empty() ? kFirstBytes : kHugePageBytes;
      const Mapping& slab = slabs_.emplace_back(std::max(bytes, usual), PROT_READ | PROT_WRITE, usual);
      madvise(slab.data(), slab.size(), MADV_HUGEPAGE);
      used_ = 0;
    }
    used_ += bytes;
    return slabs_.back().data() + used_ - bytes;
  }

 private:
  std::list<Mapping> slabs_;
  size_t used_ = 0;
};

}  // namespace belay::detail
