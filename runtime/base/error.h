#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string>
#include <utility>

namespace belay {

/// Ends a command with one line that names the cause and the cure.
class Error : public std::runtime_error {
 public:
  template <typename... Args>
  explicit Error(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}

  /// "FILE:LINE", for a fault in a source. Otherwise the message follows the command's name.
  std::string place;
};

/// Ends a command with the status of a tool that has already said what is wrong.
struct ToolFailed {
  int status;
};

}  // namespace belay
