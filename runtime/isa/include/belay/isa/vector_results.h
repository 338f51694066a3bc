// The special registers in which vector instructions leave results for the scalar unit.
#pragma once

#include <cstdint>

namespace belay::detail {

struct VectorResults {
  uint64_t sum = 0;            ///< The bits of the last total.
  uint64_t extreme = 0;        ///< The bits of the last maximum or minimum over all repeats.
  uint32_t extreme_index = 0;  ///< Its first lane, counted across repeats.
  uint64_t kept = 0;           ///< The elements that the last compression kept.
  uint16_t merged[4] = {};     ///< The records that the last merge took from each list.
};

}  // namespace belay::detail
