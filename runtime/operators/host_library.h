#pragma once

#include <filesystem>
#include <vector>

#include "belay/tiling/op/registry.h"
#include "runtime/base/process.h"
#include "runtime/operators/compile_notice.h"

namespace belay::operators {

struct HostCode {
  std::vector<std::filesystem::path> sources;
  /// Those of the projects that this one depends on. They are compiled only if the others lack a symbol that the
  /// sources of their headers do not define, or if an operator has no tiling function.
  std::vector<std::filesystem::path> dependency_sources;
  Command own_options;     ///< For `sources`.
  Command shared_options;  ///< For them, and for the sources of the headers that they share with other operators.
  CompileNotice on_compile;
  bool checks_integers = false;
};

/// Compiles through the cache and loads the result, which stays loaded. Returns what it has registered.
detail::Registry& LoadHostCode(const HostCode& code);

}  // namespace belay::operators
