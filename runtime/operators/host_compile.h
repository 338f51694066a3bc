// Compiles and links plain C++ through the cache.
#pragma once

#include <filesystem>
#include <functional>

#include "runtime/base/process.h"
#include "runtime/compiler/cache/cached_build.h"

namespace belay::operators {

Command Joined(Command first, const Command& second);

/// The language, and the SDK's headers for hosts. Such code runs once, so it is not optimised.
Command HostOptions();

/// Returns the object. Throws ToolFailed once the errors have been printed. `announce` is called before any compiling.
compiler::CachedFile CompileForHost(const Command& clang, const Command& options, const std::filesystem::path& source,
                                    const std::function<void()>& announce);

/// The same for a compile that only saves time: the file is empty if clang rejects the source. Only a change to the
/// source or to the command then brings another try.
compiler::CachedFile TryCompileForHost(const Command& clang, const std::filesystem::path& source,
                                       const std::function<void()>& announce);

/// Calls `work` with each number below `count`, on as many threads as there are processors. Rethrows what it throws.
void ForEachInParallel(size_t count, const std::function<void(size_t)>& work);

}  // namespace belay::operators
