#pragma once

#include <fmt/core.h>

#include <string_view>
#include <utility>

#include "runtime/base/settings.h"

namespace belay {

/// BELAY_LOG sets the lowest level that is written to standard error.
inline bool IsLogged(LogLevel level) { return level >= ProcessSettings().log; }
void WriteLog(LogLevel level, std::string_view message);

template <typename... Args>
void Log(LogLevel level, fmt::format_string<Args...> format, Args&&... args) {
  if (IsLogged(level)) WriteLog(level, fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace belay
