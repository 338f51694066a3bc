#pragma once

#include <filesystem>

#include "runtime/operators/signature.h"

namespace belay::frontends {

/// Writes PREFIX_NAME.h and PREFIX_NAME.cpp, with the operator's two C functions, and returns the second file. The
/// prefix is aclnnInner for calls that a hand-written layer wraps.
std::filesystem::path WriteAclnnCalls(const operators::Signature& signature, const std::filesystem::path& folder,
                                      std::string_view prefix);

}  // namespace belay::frontends
