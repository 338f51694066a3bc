#include "belay/machine/issue.h"

#include <cstdarg>
#include <cstdio>
#include <cstdlib>

#include "belay/machine/report.h"
#include "runtime/machine/admission.h"
#include "runtime/machine/core.h"
#include "runtime/machine/kernel_run.h"
#include "runtime/machine/log.h"

namespace belay::detail {
namespace {

void Show(const Core& core, const Footprint& footprint) {
  for (Observer* observer : core.run().observers()) observer->OnInstruction(core, footprint);
}

std::string FormatMessage(const char* format, va_list arguments) {
  char message[512];
  std::vsnprintf(message, sizeof(message), format, arguments);
  return message;
}

}  // namespace

void Dispatch(const void* instruction, DescribeFunction describe, ExecuteFunction execute) noexcept {
  Core& core = Core::Current();
  std::optional<Fault> fault;
  try {
    Footprint footprint(core.arch);
    describe(instruction, footprint);
    Admit(core, footprint);
    if (!core.observed) [[likely]]
      return execute(instruction);
    const bool waits = std::holds_alternative<CrossCoreWait>(footprint.control) ||
                       std::holds_alternative<ReceiveMessage>(footprint.control);
    if (waits) execute(instruction);
    Show(core, footprint);
    if (!waits) execute(instruction);
    return;
  } catch (Fault& raised) {
    fault = std::move(raised);
  }
  // Outside the handler, which must end before the core is abandoned.
  core.Fail(std::move(*fault), core.CaptureCalls());
}

void Fail(FindingKind kind, const char* format, ...) noexcept {
  va_list arguments;
  va_start(arguments, format);
  std::string message = FormatMessage(format, arguments);
  va_end(arguments);
  Core& core = Core::Current();
  core.Fail({kind, std::move(message)}, core.CaptureCalls());
}

void Remark(Severity severity, FindingKind kind, const char* format, ...) noexcept {
  const Core& core = Core::Current();
  if (!core.observed) return;
  va_list arguments;
  va_start(arguments, format);
  const std::string message = FormatMessage(format, arguments);
  va_end(arguments);
  for (Observer* observer : core.run().observers()) observer->OnRemark(core, severity, kind, message);
}

void FailOutsideKernel() noexcept {
  Log(LogLevel::kError, "host code called a function that only a kernel may call");
  std::abort();
}

}  // namespace belay::detail
