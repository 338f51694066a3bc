#pragma once

#include <fmt/core.h>

#include <string_view>

namespace belay::detail {

/// Says on standard error why a host function refused its arguments, unless BELAY_LOG is `off`.
void LogRefusal(std::string_view function, std::string_view reason);

/// Warns of arguments that break a documented rule, and that the vendor's function takes all the same.
void LogDoubt(std::string_view function, std::string_view reason);

/// Logs, and returns the -1 with which host functions fail.
template <typename... Args>
int32_t Refuse(std::string_view function, fmt::format_string<Args...> format, Args&&... args) {
  LogRefusal(function, fmt::format(format, std::forward<Args>(args)...));
  return -1;
}

}  // namespace belay::detail
