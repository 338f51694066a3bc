// What every acl call shares: inside, a failure is an exception; outside, a code and a text.
#pragma once

#include <fmt/core.h>

#include <functional>
#include <string>

#include "acl/acl.h"
#include "belay/chip/parts.h"
#include "runtime/host/process.h"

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

/// Runs `body` with this thread's device. A Failure is logged, and kept for aclGetRecentErrMsg.
aclError Call(const std::function<void(Device&)>& body, const char* name = __builtin_FUNCTION());

/// A null handle is the default stream of `device`.
std::shared_ptr<Stream> RequireStream(Device& device, aclrtStream handle);
/// Fails with the error that a kernel has left, if there is one.
void RequireNoError(const std::optional<LaunchError>& error);
/// The same for a stream's error, which it clears.
void Synchronize(Stream& stream);

}  // namespace belay::detail::acl
