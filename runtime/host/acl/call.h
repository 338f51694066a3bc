// What every acl call shares: inside, a failure is an exception; outside, a code and a text.
#pragma once

#include <fmt/core.h>

#include <functional>
#include <string>

#include "acl/acl.h"
#include "belay/chip/parts.h"
#include "runtime/device/device.h"

namespace belay::detail::acl {

struct Failure {
  aclError code;
  std::string text;
  bool is_printed = false;
};

template <typename... Args>
void Require(bool condition, aclError code, fmt::format_string<Args...> format, Args&&... args) {
  if (!condition) throw Failure{code, fmt::format(format, std::forward<Args>(args)...)};
}

/// The place for a result.
template <typename T>
T& Output(T* pointer) {
  Require(pointer != nullptr, ACL_ERROR_INVALID_PARAM, "the pointer for the result is null");
  return *pointer;
}

/// Runs `body` with the device to itself. A Failure is logged, and kept for aclGetRecentErrMsg.
aclError Call(const std::function<void(Device&)>& body, const char* name = __builtin_FUNCTION());

const Part& RequirePart();
Stream& RequireStream(Device& device, aclrtStream handle);
/// Fails with the error that a kernel has left on the stream, if any, and clears it.
void Synchronize(Stream& stream);

}  // namespace belay::detail::acl
