// What the vendor's operator build does to a kernel's source for one tiling key.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "belay/chip/architecture.h"

namespace belay::operators {

struct Specialization {
  std::string entry;  ///< The kernel's name.
  uint64_t key = 0;
  std::string tiling_struct;  ///< The one that host code registers for the key, or empty.
};

/// Keeps what the key needs of preprocessed text, line for line, and fills in the names that operator_kernel.h leaves
/// open. The vector pass refuses a key that no TILING_KEY_IS names.
std::string SpecializeOperator(std::string_view preprocessed, const Specialization& variant, detail::CoreKind pass);

}  // namespace belay::operators
