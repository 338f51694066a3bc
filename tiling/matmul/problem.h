// A request once it has been checked, in the terms that the search uses.
#pragma once

#include <fmt/core.h>

#include <stdexcept>

#include "belay/tiling/matmul/detail/request.h"
#include "belay/tiling_data/cube_plan.h"

namespace belay::detail {

/// Names the limit that a request broke.
class NoTiling : public std::runtime_error {
 public:
  template <typename... Args>
  explicit NoTiling(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

/// The multiples of `unit` from `least` to `most`.
struct Choices {
  int64_t unit, least, most;
};

struct Axis {
  int64_t length;
  /// A core may also take the whole length, whatever the unit.
  Choices single;
  /// The caller has set the single-core length, and will cover the rest itself if the cores do not.
  bool single_is_fixed;
  Choices base;
  /// A core's piece may end inside a fractal, since the operands on this axis are plain rows.
  bool cuts_anywhere = false;
};

struct Problem {
  Axis m, n, k;
  ProductTraits traits;
  int64_t cores;
  int64_t l1_bytes, l0a_bytes, l0b_bytes;
  /// The most elements in a base block of C: what L0C holds, and UB if C goes there.
  int64_t block_elements;
  int64_t c_bits;
};

/// Throws NoTiling.
Problem ProblemOf(const MatmulRequest& request);

}  // namespace belay::detail
