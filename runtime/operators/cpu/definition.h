#pragma once

#include <filesystem>

#include "runtime/operators/signature.h"

namespace belay::operators {

/// Turns a signature into that of the project's kernel for the AI CPU, by the definition's AICPU() or HostCPU() and by
/// the JSON file beside the kernel. Warns of settings that the documentation forbids, and throws Error for those that
/// Belay cannot follow.
void AdaptToCpu(const std::filesystem::path& project, Signature& signature);

}  // namespace belay::operators
