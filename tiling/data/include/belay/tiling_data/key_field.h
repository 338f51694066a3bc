// One field of a tiling key. The host encodes keys with it, and belay-cc decodes them.
#pragma once

#include <cstdint>
#include <vector>

#include "belay/tiling_data/key_constants.h"

namespace belay::detail {

/// Fields lie in the key in the order of their declaration, from the lowest bit up.
struct KeyField {
  const char* name;
  uint64_t bits;
  /// The key holds an index into `values`, and otherwise the value itself.
  bool is_indexed;
  std::vector<uint64_t> values;
};

/// The values that an unsigned field's arguments stand for. The first says how the rest are given.
inline std::vector<uint64_t> ExpandKeyValues(const std::vector<uint64_t>& arguments) {
  constexpr size_t kMostValues = size_t{1} << 20;
  std::vector<uint64_t> values;
  size_t next = 1;
  if (arguments.size() > 1 && arguments[0] != ASCENDC_TPL_UI_LIST) {
    next = 2;
    for (uint64_t range = 0; range < arguments[1] && next + 1 < arguments.size(); ++range, next += 2) {
      for (uint64_t value = arguments[next]; value <= arguments[next + 1] && values.size() < kMostValues; ++value)
        values.push_back(value);
    }
    if (arguments[0] == ASCENDC_TPL_UI_RANGE) return values;
  }
  for (; next < arguments.size(); ++next) values.push_back(arguments[next]);
  return values;
}

}  // namespace belay::detail
