#include "belay/core/issue.h"

#include <cstdarg>
#include <cstdio>
#include <cstdlib>

#include "belay/core/buffer_bounds.h"
#include "belay/core/report.h"
#include "runtime/base/log.h"
#include "runtime/core/access_runs.h"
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
  if (AccessRuns* runs = core.access_runs()) runs->FlushBefore(core, footprint);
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

[[gnu::noinline]] void PerformAmongPeers(Core& core, const void* instruction, ExecuteFunction execute,
                                         const Footprint& footprint) {
  PeerContext& peers = *core.run().plan().peers;
  peers.Enter(core, footprint);
  if (core.observed) {
    ShowAndExecute(core, footprint);
  } else {
    execute(instruction);
  }
  peers.Leave();
}

[[gnu::always_inline]] inline void Perform(Core& core, const void* instruction, ExecuteFunction execute,
                                           const Footprint& footprint) {
  if (has_stores_in_flight && MaySignalOtherCores(footprint)) FenceStreamingStores();
  if (core.run().plan().peers != nullptr) [[unlikely]]
    return PerformAmongPeers(core, instruction, execute, footprint);
  if (core.observed) return ShowAndExecute(core, footprint);
  execute(instruction);
}

/// The same, and keeps up the data cache that --shake simulates.
void PerformBesideCache(Core& core, const ErasedInstruction& instruction, const Footprint& footprint) {
  WriteBackCache& cache = core.write_back_cache();
  if (const auto* scalar = std::get_if<ScalarAccess>(&footprint.control); scalar != nullptr && core.is_shaken())
    cache.Note(*scalar);
  if (const auto* flush = std::get_if<CacheFlush>(&footprint.control)) cache.Note(*flush);
  const bool bypasses_cache = std::holds_alternative<std::monostate>(footprint.control);
  if (bypasses_cache) cache.Hide();
  Perform(core, instruction.data, instruction.execute, footprint);
  if (bypasses_cache) cache.Show();
}

bool FollowsVectorPipe(const Footprint& footprint) {
  const auto* barrier = std::get_if<Barrier>(&footprint.control);
  return footprint.pipe == Pipe::kVector || (barrier != nullptr && barrier->all_pipes);
}

bool IsWaitThatBlocks(Core& core, const Footprint& footprint) {
  const auto* wait = std::get_if<WaitEvent>(&footprint.control);
  return wait != nullptr && !core.events().IsRaised(wait->event);
}

[[gnu::noinline]] void DispatchThroughQueues(Core& core, const ErasedInstruction& instruction,
                                             const Footprint& footprint) {
  core.FlushAccessRuns();
  const Core::CurrentInstruction current = core.current_instruction();
  if (core.pipes().Queue(instruction, footprint)) return core.pipes().AfterInstruction();
  // Queued instructions may have been shown meanwhile.
  if (core.observed) core.BeginInstruction(current.frame, instruction.data, instruction.execute);
  PerformBesideCache(core, instruction, footprint);
  core.pipes().AfterInstruction();
  if (!core.is_in_thread()) core.MaybeGiveWay();
}

/// A scalar or SIMT access cannot be skipped, since the kernel's own code performs it.
[[gnu::cold]] void SkipOrStop(Core& core, Fault fault, Pipe pipe, const CallStack& calls) {
  core.FlushAccessRuns();
  if (fault.is_ignored_by_device) {
    for (CoreObserver* observer : core.run().observers())
      observer->OnRemark(core, Severity::kError, fault.kind, fault.message);
    return;
  }
  const bool is_skipped = core.run().skips_faults() && pipe != Pipe::kScalar && !core.is_in_thread();
  if (!is_skipped) core.Fail(std::move(fault), calls);
  for (CoreObserver* observer : core.run().observers()) observer->OnFault(core, fault);
  core.run().RecordFault(core.place, std::move(fault), calls, Effect::kSkipsInstruction);
}

/// Whether the user has suppressed an overrun that cannot hurt the host, so that its instruction is to run after all.
[[gnu::cold]] bool RunsOn(Core& core, const Fault& fault, const Footprint& footprint) {
  if (fault.kind != FindingKind::kOutOfBounds || !core.run().skips_faults() || !IsSafeForHost(core, footprint))
    return false;
  return std::ranges::any_of(core.run().observers(), [&](CoreObserver* each) { return each->Excuses(core, fault); });
}

[[gnu::always_inline]] inline void DescribeAndPerform(const void* frame, const void* instruction, size_t bytes,
                                                      DescribeFunction describe, ExecuteFunction execute) {
  Core& core = Core::Current();
  if (core.is_to_be_cancelled.load(std::memory_order_relaxed)) [[unlikely]]
    core.Cancel();
  if (core.observed) core.BeginInstruction(frame, instruction, execute);
  Lookahead::OfThisThread().Advance();
  Footprint footprint(core.arch);
  std::optional<Fault> fault;
  try {
    describe(instruction, footprint);
    try {
      if (!footprint.accesses().empty()) Admit(core, footprint);
    } catch (const Fault& raised) {
      if (!RunsOn(core, raised, footprint)) throw;
    }
    if (core.has_threads_beside && !core.is_in_thread() && FollowsVectorPipe(footprint)) [[unlikely]] {
      core.FinishThreads();
      // The threads' instructions have come between.
      if (core.observed) core.BeginInstruction(frame, instruction, execute);
    }
    if (core.pipes().is_in_use() || IsWaitThatBlocks(core, footprint)) [[unlikely]]
      return DispatchThroughQueues(core, {instruction, bytes, describe, execute}, footprint);
    return Perform(core, instruction, execute, footprint);
  } catch (Fault& raised) {
    fault = std::move(raised);
  }
  // This is outside the handler, which must end before the core is abandoned.
  SkipOrStop(core, std::move(*fault), footprint.pipe, core.CaptureCalls());
}

}  // namespace

void Dispatch(const void* instruction, size_t bytes, DescribeFunction describe, ExecuteFunction execute) noexcept {
  DescribeAndPerform(__builtin_frame_address(0), instruction, bytes, describe, execute);
}

void DispatchFrom(const void* frame, const void* instruction, size_t bytes, DescribeFunction describe,
                  ExecuteFunction execute) noexcept {
  DescribeAndPerform(frame, instruction, bytes, describe, execute);
}

void Core::RunQueued(const ErasedInstruction& instruction, const CallStack& calls) {
  if (observed) {
    BeginInstruction(nullptr, instruction.data, instruction.execute);
    current_instruction_.issued_at = &calls;
  }
  Lookahead::OfThisThread().Advance();
  Footprint footprint(arch);
  std::optional<Fault> fault;
  try {
    instruction.describe(instruction.data, footprint);
    return PerformBesideCache(*this, instruction, footprint);
  } catch (Fault& raised) {
    fault = std::move(raised);
  }
  SkipOrStop(*this, std::move(*fault), footprint.pipe, calls);
}

void Fail(FindingKind kind, const char* format, ...) noexcept {
  va_list arguments;
  va_start(arguments, format);
  std::string message = FormatMessage(format, arguments);
  va_end(arguments);
  Core& core = Core::Current();
  core.Fail({kind, std::move(message)}, core.CaptureCalls());
}

void AnnounceBuffer(Memory memory, uint32_t offset, uint32_t bytes) noexcept {
  Core& core = Core::Current();
  if (!core.observed) return;
  core.BeginInstruction(__builtin_frame_address(0));
  for (CoreObserver* observer : core.run().observers()) observer->OnBuffer(core, memory, offset, bytes);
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
