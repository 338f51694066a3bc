#pragma once

#include <filesystem>

#include "runtime/operators/signature.h"

namespace belay::operators {

/// Writes aclnn_NAME.h and aclnn_NAME.cpp, with the operator's two C functions.
void WriteAclnnCalls(const Signature& signature, const std::filesystem::path& folder);

}  // namespace belay::operators
