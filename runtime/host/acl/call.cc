#include "runtime/host/acl/call.h"

#include <optional>
#include <system_error>
#include <utility>

#include "belay/host/for_frameworks.h"
#include "runtime/base/log.h"
#include "runtime/host/process_report.h"
#include "runtime/tools/check/host_findings.h"

namespace belay::detail::acl {
namespace {

thread_local aclError last_code = ACL_SUCCESS;
thread_local std::string last_text;

aclError Keep(const char* name, const Failure& failure) {
  last_text = fmt::format("{} failed with {}: {}", name, failure.code, failure.text);
  if (failure.finding && ProcessSettings().checks()) {
    ReportToChecker(Severity::kError, *failure.finding, last_text);
  } else if (!failure.is_quiet) {
    Log(LogLevel::kWarning, "{}", last_text);
  }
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

void ReportToChecker(Severity severity, FindingKind kind, const std::string& text) {
  if (!ProcessSettings().checks()) return;
  check::Deliver(check::MakeHostFinding(severity, kind, Locate(check::CaptureHostCalls()), text), ProcessReport::Get());
}

Device& RequireDevice(int64_t id) {
  const int64_t count = std::ssize(ProcessSystem().devices());
  Require(id >= 0 && id < count, ACL_ERROR_RT_INVALID_DEVICEID,
          "the device ID is {}, and must be from 0 to {}; BELAY_DEVICES sets the number of devices", id, count - 1);
  return ProcessDevice(id);
}

}  // namespace belay::detail::acl

using namespace belay::detail::acl;

void belay::detail::SetRecentError(std::string text) { last_text = std::move(text); }

const char* aclGetRecentErrMsg() {
  thread_local std::string given;
  given = std::exchange(last_text, {});
  return given.empty() ? nullptr : given.c_str();
}

aclError aclrtGetLastError(aclrtLastErrLevel /*level*/) { return std::exchange(last_code, ACL_SUCCESS); }

aclError aclrtPeekAtLastError(aclrtLastErrLevel /*level*/) { return last_code; }
