#include "belay/core/issue.h"

#include <cstdarg>
#include <cstdio>
#include <cstdlib>

#include "belay/core/report.h"
#include "runtime/base/log.h"
#include "runtime/core/admission.h"
#include "runtime/core/core.h"
#include "runtime/core/launch_context.h"
#include "runtime/execute/lookahead.h"
#include "runtime/execute/tile_copy.h"

namespace belay::detail {
namespace {

/// What the scalar unit waits for counts too, since the kernel's own code may then set a flag.
bool MaySignalOtherCores(const Footprint& footprint) {
  return footprint.pipe == Pipe::kScalar ||
         !ControlSet::Of<std::monostate, SetEvent, WaitEvent>().Contains(footprint.control.index()) ||
         std::ranges::any_of(footprint.accesses(), [](const Access& access) {
           return access.start.memory == Memory::kGlobal && access.writes();
         });
}

void ShowAndExecute(Core& core, const Footprint& footprint) {
  const Core::CurrentInstruction current = core.current_instruction();
  if (const auto* scalar = std::get_if<ScalarAccess>(&footprint.control)) core.last_scalar_access() = *scalar;
  if (footprint.waits_for_other_cores) current.execute(current.instruction);
  for (CoreObserver* observer : core.run().ObserversOf(footprint.control)) observer->OnInstruction(core, footprint);
  if (!footprint.waits_for_other_cores) current.execute(current.instruction);
}

std::string FormatMessage(const char* format, va_list arguments) {
  char message[512];
  std::vsnprintf(message, sizeof(message), format, arguments);
  return message;
}

}  // namespace

void Dispatch(const void* instruction, DescribeFunction describe, ExecuteFunction execute) noexcept {
  Core& core = Core::Current();
  if (core.is_to_be_cancelled.load(std::memory_order_relaxed)) [[unlikely]]
    core.Cancel();
  if (core.observed) core.BeginInstruction(__builtin_frame_address(0), instruction, execute);
  Lookahead::OfThisThread().Advance();
  Footprint footprint(core.arch);
  std::optional<Fault> fault;
  try {
    describe(instruction, footprint);
    if (!footprint.accesses().empty()) Admit(core, footprint);
    if (has_stores_in_flight && MaySignalOtherCores(footprint)) FenceStreamingStores();
    return core.observed ? ShowAndExecute(core, footprint) : execute(instruction);
  } catch (Fault& raised) {
    fault = std::move(raised);
  }
  // Outside the handler, which must end before the core is abandoned. A scalar or SIMT access cannot be skipped, since
  // the kernel's own code performs it.
  const bool is_skipped = core.run().skips_faults() && footprint.pipe != Pipe::kScalar && !core.is_in_thread();
  if (!is_skipped) core.Fail(std::move(*fault), core.CaptureCalls());
  for (CoreObserver* observer : core.run().observers()) observer->OnFault(core, *fault);
  core.run().RecordFault(core.place, std::move(*fault), core.CaptureCalls(), Effect::kSkipsInstruction);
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
  Core& core = Core::Current();
  if (!core.observed) return;
  core.BeginInstruction(__builtin_frame_address(0));
  va_list arguments;
  va_start(arguments, format);
  const std::string message = FormatMessage(format, arguments);
  va_end(arguments);
  for (CoreObserver* observer : core.run().observers()) observer->OnRemark(core, severity, kind, message);
}

void FailOutsideKernel() noexcept {
  Log(LogLevel::kError, "host code called a function that only a kernel may call");
  std::abort();
}

}  // namespace belay::detail
