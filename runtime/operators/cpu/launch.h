#pragma once

#include "runtime/operators/launch.h"

namespace belay::operators {

/// As Launch, for an operator that runs on the AI CPU.
void LaunchOnCpu(Call& call, CpuLauncher kernel, const Addresses& addresses, void* stream);

}  // namespace belay::operators
