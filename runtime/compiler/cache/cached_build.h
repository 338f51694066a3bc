// Builds a file once for each state of the files that it is made from.
#pragma once

#include <functional>
#include <set>

#include "runtime/compiler/cache/cache.h"
#include "runtime/compiler/cache/include_lookups.h"
#include "runtime/compiler/driver/options.h"

namespace belay::compiler {

/// Stands for a build by its arguments, the tools and the environment; and by the current folder, if that may matter.
Hash HashRequest(const Command& arguments);

/// The same for a build that only runs clang, and so stays good when Belay is upgraded.
Hash HashClangRequest(const Command& arguments);

/// Writes `output`, and returns what that depends on.
using Builder = std::function<Dependencies(const std::filesystem::path& output)>;

struct CachedFile {
  std::filesystem::path path;
  std::vector<std::string> files;  ///< The dependencies that exist.
};

/// `request` holds all that decides the result, but for the contents of its dependencies. Throws Error if there is no
/// cache.
CachedFile BuildThroughCache(const Hash& request, const Builder& build);

/// The program or shared library that these arguments of belay-cc give. `announce` is called before any compiling.
std::filesystem::path BuildThroughCache(const Command& arguments, const std::function<void()>& announce = {},
                                        const std::optional<SourceFilter>& filter = {});

/// A file in the cache with these contents.
std::filesystem::path StoreInCache(std::string_view contents, std::string_view extension);

}  // namespace belay::compiler
