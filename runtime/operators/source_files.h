// Finds the sources in the folders of an operator project.
#pragma once

#include <filesystem>
#include <vector>

#include "runtime/operators/signature.h"

namespace belay::operators {

/// The operator's kernel among the sources below `folder`. Throws Error if there is none.
std::filesystem::path FindKernelFile(const Signature& signature, const std::filesystem::path& folder);

/// In order, so that the result does not depend on the file system. A missing folder has none.
std::vector<std::filesystem::path> EntriesOf(const std::filesystem::path& folder);

/// The C++ sources below `folder` in order, but for tests and those in another chip's folder, such as arch35.
std::vector<std::filesystem::path> FindSources(const std::filesystem::path& folder, detail::Arch arch);

/// Whether a source in op_host is part of a hand-written aclnn layer, and so no part of the host code.
bool IsOfAclnnLayer(const std::filesystem::path& source);

}  // namespace belay::operators
