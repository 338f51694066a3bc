#pragma once

#include <filesystem>

#include "runtime/operators/signature.h"

namespace belay::frontends {

/// Writes aclnn_NAME.h and aclnn_NAME.cpp, with the operator's two C functions.
void WriteAclnnCalls(const operators::Signature& signature, const std::filesystem::path& folder);

}  // namespace belay::frontends
