// The list of paths that a cached result depends on, and the key that their present state gives.
//
// Most of the paths are missing files, some thousands of them. To spare a lookup for each, the list has a stamp of its
// folder: while that is unchanged, the file is still missing.
#pragma once

#include <ctime>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "runtime/compiler/cache/cache.h"

namespace belay::compiler {

/// Seconds and nanoseconds. A rename or a restored date changes this time too.
using ChangeTime = std::pair<time_t, long>;
ChangeTime ChangeTimeOf(const std::filesystem::path& file);

/// The text to keep in the cache, for a build that started at that time.
std::string ListDependencies(const std::set<std::string>& paths, ChangeTime build_started);

struct DependencyState {
  Hash key;
  std::vector<std::string> files;  ///< The paths that exist, in order.
};

/// Adds each path of the list to `request`, with its contents or that it is missing. The stamps do not affect the key.
DependencyState ExamineDependencies(const Hash& request, std::string_view list);

}  // namespace belay::compiler
