// What the checker and the profiler need of the process that they watch.
#pragma once

#include <functional>
#include <string>

namespace belay::detail {

/// The value of an environment variable, or "".
std::string Setting(const char* name);

/// Calls `finish` after the program's own exit handlers. If it returns true, a status of 0 becomes 1.
void AtExit(std::function<bool()> finish);

/// Prints the error and exits with status 2, before the program has started.
[[noreturn]] void RefuseSettings(const std::string& why);

}  // namespace belay::detail
