#pragma once

#include <filesystem>
#include <vector>

#include "runtime/base/process.h"

namespace belay::operators {

struct HostCode {
  std::vector<std::filesystem::path> sources;
  /// Compiled only if the others lack a symbol that the sources of their headers do not define.
  std::vector<std::filesystem::path> spare_sources;
  Command own_options;     ///< For `sources`.
  Command shared_options;  ///< For them, and for the sources of the headers that they share with other operators.
};

/// Compiles through the cache and loads the result, which registers its operators.
void LoadHostCode(const HostCode& code);

}  // namespace belay::operators
