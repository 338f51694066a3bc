#include "runtime/host/acl/call.h"

#include <optional>
#include <system_error>
#include <utility>

#include "runtime/base/log.h"

namespace belay::detail::acl {
namespace {

thread_local aclError last_code = ACL_SUCCESS;
thread_local std::string last_text;

aclError Keep(const char* name, const Failure& failure) {
  last_text = fmt::format("{} failed with {}: {}", name, failure.code, failure.text);
  if (!failure.is_printed) Log(LogLevel::kWarning, "{}", last_text);
  return last_code = failure.code;
}

}  // namespace

aclError Call(const std::function<void(Device&)>& body, const char* name) {
  if (current_core != nullptr) Fail(FindingKind::kUnsupported, "a kernel cannot call the host API");
  try {
    body(CurrentDevice());
    return ACL_SUCCESS;
  } catch (const Failure& failure) {
    return Keep(name, failure);
  } catch (const std::system_error& error) {
    return Keep(name, {ACL_ERROR_RT_INTERNAL_ERROR, error.what()});
  }
}

std::shared_ptr<Stream> RequireStream(Device& device, aclrtStream handle) {
  if (handle == nullptr) return {std::shared_ptr<Stream>(), &device.default_stream()};
  std::shared_ptr<Stream> stream = ProcessSystem().FindStream(handle);
  Require(stream != nullptr, ACL_ERROR_RT_STREAM_CONTEXT, "the stream was never created, or is destroyed");
  return stream;
}

void RequireNoError(const std::optional<LaunchError>& error) {
  if (!error) return;
  const FindingKind kind = error->finding.kind;
  const bool never_ends = kind == FindingKind::kDeadlock || kind == FindingKind::kIncomplete;
  const aclError code = never_ends ? ACL_ERROR_RT_AICORE_TIMEOUT : ACL_ERROR_RT_AICORE_EXCEPTION;
  throw Failure{.code = error->has_run ? code : ACL_ERROR_RT_PARAM_INVALID,
                .text = "a kernel stopped:\n" + Format(error->finding),
                .is_printed = true};
}

void Synchronize(Stream& stream) { RequireNoError(stream.device.ErrorOf(stream, /*take=*/true)); }

}  // namespace belay::detail::acl

using namespace belay::detail::acl;

const char* aclGetRecentErrMsg() {
  thread_local std::string given;
  given = std::exchange(last_text, {});
  return given.empty() ? nullptr : given.c_str();
}

aclError aclrtGetLastError(aclrtLastErrLevel /*level*/) { return std::exchange(last_code, ACL_SUCCESS); }

aclError aclrtPeekAtLastError(aclrtLastErrLevel /*level*/) { return last_code; }
