// `belay package`: the aclnn calls of operators, as a library.
#pragma once

#include <filesystem>

#include "runtime/base/process.h"

namespace belay::frontends {

/// `words` are folders of operators, and compiler options.
void WritePackage(const std::filesystem::path& out, const Command& words);

}  // namespace belay::frontends
