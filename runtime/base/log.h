#pragma once

#include <fmt/core.h>

#include <string_view>
#include <utility>

namespace belay::detail {

enum class LogLevel : uint8_t { kDebug, kInfo, kWarning, kError };

/// BELAY_LOG sets the lowest level that is written to standard error; the default is warn.
bool IsLogged(LogLevel level);
void WriteLog(LogLevel level, std::string_view message);

template <typename... Args>
void Log(LogLevel level, fmt::format_string<Args...> format, Args&&... args) {
  if (IsLogged(level)) WriteLog(level, fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace belay::detail
