#pragma once

#include <fmt/core.h>

#include <functional>

#include "runtime/base/error.h"

namespace belay::frontends {

/// Runs the body of a command's `main`, and turns what it throws into a message and an exit status.
inline int RunCommand(const char* name, const std::function<void()>& body) {
  try {
    body();
    return 0;
  } catch (const ToolFailed& failure) {
    return failure.status;
  } catch (const Error& error) {
    fmt::print(stderr, "{}: error: {}\n", error.place.empty() ? name : error.place, error.what());
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}: error: {}\n", name, error.what());
  }
  return 1;
}

}  // namespace belay::frontends
