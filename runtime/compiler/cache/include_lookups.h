// Finds the places where a new file would change what the preprocessor reads.
#pragma once

#include <set>
#include <string>

#include "runtime/base/process.h"

namespace belay::compiler {

/// What a result depends on, besides the request for it.
struct Dependencies {
  /// The result holds while each of these keeps its contents, or stays missing.
  std::set<std::string> paths;
  /// Those of them that were read, and so must still be there when the build ends.
  std::set<std::string> files_read;
  /// False if it also depends on something that cannot be named, so that it must be built again each time.
  bool is_complete = true;

  void Merge(Dependencies other) {
    paths.merge(other.paths);
    files_read.merge(other.files_read);
    is_complete = is_complete && other.is_complete;
  }
};

/// The files that a compilation has read, each place where it looked for one of them first, and each place where
/// `__has_include` or `#embed` looked. `compiler` is clang with the compilation's options, its language included, and
/// without an input or an output.
Dependencies FindDependencies(const Command& compiler, const std::set<std::string>& files_read);

}  // namespace belay::compiler
