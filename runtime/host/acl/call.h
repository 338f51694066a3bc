// What every acl call shares: inside, a failure is an exception; outside, a code and a text.
#pragma once

#include <fmt/core.h>

#include <functional>
#include <optional>
#include <string>

#include "acl/acl.h"
#include "belay/chip/parts.h"
#include "runtime/host/process.h"

namespace belay::detail::acl {

struct Failure {
  aclError code;
  std::string text;
  /// It has been printed already, or is an answer that programs expect.
  bool is_quiet = false;
  /// Set for a mistake in the order of a program's work, which the checker reports at the caller's line.
  std::optional<FindingKind> finding;
};

template <typename... Args>
void Require(bool condition, aclError code, fmt::format_string<Args...> format, Args&&... args) {
  if (!condition) throw Failure{code, fmt::format(format, std::forward<Args>(args)...)};
}

/// For a parameter that the vendor has set aside for later.
inline void RequireZero(uint64_t value, const char* name) {
  Require(value == 0, ACL_ERROR_INVALID_PARAM, "{} is {}, and must be 0", name, value);
}

template <typename T>
T& Input(T* pointer, const char* name) {
  Require(pointer != nullptr, ACL_ERROR_INVALID_PARAM, "{} is null", name);
  return *pointer;
}

/// The place for a result.
template <typename T>
T& Output(T* pointer) {
  return Input(pointer, "the pointer for the result");
}

/// Runs `body` with this thread's device. A Failure is logged, and kept for aclGetRecentErrMsg.
aclError Call(const std::function<void(Device&)>& body, const char* name = __builtin_FUNCTION());

/// Under the checker, makes a finding at the line that called acl.
void ReportToChecker(Severity severity, FindingKind kind, const std::string& text);

Device& RequireDevice(int64_t id);

}  // namespace belay::detail::acl
