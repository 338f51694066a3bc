// opbase's framework for AI CPU kernels. It is the user's code, and is compiled from their checkout.
#pragma once

#include "runtime/operators/kernel.h"

namespace belay::operators {

/// A source that holds one of the files in belay/tiling/op/stand_ins.
std::filesystem::path StandIn(std::string_view name);

struct CpuFramework {
  /// Throws Error, which says what to install, if the framework or a library that it needs is missing.
  static CpuFramework Find(const CpuSources& sources);

  /// Those that describe a call and keep the kernels.
  std::vector<std::filesystem::path> sources;
  /// The helpers that kernels call, which may touch their tensors.
  std::vector<std::filesystem::path> helper_sources;
  Command includes;
  Command libraries;
};

}  // namespace belay::operators
