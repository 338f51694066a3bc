// From a launch in the source to the device.
#include "belay/host/launch.h"

#include <dlfcn.h>
#include <sys/mman.h>

#include <system_error>
#include <utility>

#include "belay/core/report.h"
#include "runtime/core/host_guard.h"
#include "runtime/core/simt/thread_block.h"
#include "runtime/device/crash_handler.h"
#include "runtime/host/acl/call.h"
#include "runtime/host/acl/configuration.h"
#include "runtime/host/fused_launch.h"
#include "runtime/host/graph.h"
#include "runtime/host/pending_launch.h"
#include "runtime/host/process.h"
#include "runtime/host/process_report.h"

namespace belay::detail {
namespace {

struct PendingLaunch {
  LaunchConfig config;
  void* stream;
  std::vector<std::shared_ptr<void>> staged = {};
};

/// A stack, because working out one kernel's arguments may launch another.
thread_local std::vector<PendingLaunch> pending_launches;
thread_local std::array<void*, 2> next_contexts = {};

Finding RefuseStaleKernel(const KernelRecord& kernel) {
  Dl_info module = {.dli_fname = ""};
  dladdr(&kernel, &module);
  return MakeFinding(FindingKind::kUnsupported, {.name = "of unknown name", .file = module.dli_fname}, {},
                     "this kernel was compiled by another version of Belay; rebuild it");
}

/// The vendor's guide forbids one stream for both AI Core and AI CPU kernels. AI CPU operators are exempt, since
/// an aclnn call has only one stream.
void NoteKindOfKernel(Stream& stream, const KernelRecord& kernel) {
  (kernel.is_for_ai_cpu ? stream.has_ai_cpu_kernels : stream.has_ai_core_kernels) = true;
  if (kernel.is_for_ai_cpu ? stream.has_ai_core_kernels : stream.has_ai_cpu_kernels) {
    acl::ReportToChecker(Severity::kWarning, FindingKind::kBadParameter,
                         "one stream is given both AI Core and AI CPU kernels; use two, and an event between them");
  }
}

void Launch(KernelTask task) {
  const KernelRecord& kernel = *task.kernel;
  std::optional<PendingLaunch> pending;
  if (!pending_launches.empty()) {
    pending = std::move(pending_launches.back());
    pending_launches.pop_back();
  }
  System& system = ProcessSystem();
  const bool names_stream = pending && pending->stream != nullptr;
  const std::shared_ptr<Stream> named = names_stream ? system.streams().Find(pending->stream) : nullptr;
  const std::shared_ptr<Stream>& stream = named != nullptr ? named : system.DefaultStreamOf(CurrentDevice());
  const auto refuse = [&](Finding finding) {
    system.streams().SetError(*stream, stream->device.Refuse(std::move(finding)));
  };
  const auto misuse = [&](const char* cause) { return MakeFinding(FindingKind::kBadParameter, kernel, {}, cause); };
  if (kernel.abi != BELAY_ABI) return refuse(RefuseStaleKernel(kernel));
  if (!pending) return refuse(misuse("the kernel was called without <<<blocks, 0, stream>>>"));
  if (names_stream && named == nullptr)
    return refuse(misuse("the launch names a stream that was never created, or is destroyed"));
  task.config = pending->config;
  task.config.thread_stack_bytes = ConfiguredThreadStackBytes();
  if (task.config.operator_type == nullptr || !kernel.is_for_ai_cpu) NoteKindOfKernel(*stream, kernel);
  StreamTask work = {.work = std::move(task)};
  if (!pending->staged.empty())
    work.resources = std::make_shared<decltype(pending->staged)>(std::move(pending->staged));
  Enqueue(stream, std::move(work));
}

bool IsMapped(uintptr_t address) {
  unsigned char is_resident = 0;
  return mincore(reinterpret_cast<void*>(address / Mapping::PageSize() * Mapping::PageSize()), 1, &is_resident) == 0;
}

}  // namespace

bool HasPendingLaunch() { return !pending_launches.empty(); }

LaunchConfig& PendingLaunchConfig() { return pending_launches.back().config; }

void* StageLaunchData(const void* data, size_t bytes) {
  if (data == nullptr || bytes == 0 || pending_launches.empty()) return nullptr;
  Device& device = CurrentDevice();
  const Allocation* allocation = device.Allocate(bytes, MemoryKind::kOfLibrary);
  // The kernel then faults on the null pointer.
  if (allocation == nullptr) return nullptr;
  pending_launches.back().staged.emplace_back(allocation->start,
                                              [&device, allocation](void* /*start*/) { device.Free(*allocation); });
  const AccessForDevice access;
  ProcessSystem().Copy({.to = allocation->start, .from = static_cast<const std::byte*>(data), .width = bytes});
  return allocation->start;
}

void EndAiCpuKernel(int64_t status) noexcept {
  if (status != 0) Fail(FindingKind::kAssertion, "the AI CPU kernel has returned %ld, which reports a failure", status);
}

void ConfigureOperatorLaunch(const char* type, bool is_batch_mode) {
  PendingLaunchConfig().operator_type = type;
  PendingLaunchConfig().is_batch_mode = is_batch_mode;
}

void SetContextsOfNextLaunch(const std::array<void*, 2>& contexts) { next_contexts = contexts; }

bool DropPendingLaunch() { return !std::exchange(pending_launches, {}).empty(); }

void ConfigureThreads(dim3 grid, dim3 block, uint64_t dynamic_ub_bytes, void* stream) noexcept {
  belay_configure_launch(VolumeOf(grid), dynamic_ub_bytes, stream);
  PendingLaunchConfig().grid = grid;
  PendingLaunchConfig().threads = block;
}

}  // namespace belay::detail

using namespace belay::detail;

void belay_configure_launch(uint64_t blocks, uint64_t dynamic_ub_bytes, void* stream) {
  if (current_core != nullptr) Fail(FindingKind::kUnsupported, "a kernel cannot launch another kernel");
  pending_launches.push_back(
      {{.blocks = blocks, .dynamic_ub_bytes = dynamic_ub_bytes, .hccl_contexts = std::exchange(next_contexts, {})},
       stream});
}

void belay_guard_argument(const volatile void* argument) {
  if (current_core != nullptr) return;
  uintptr_t& address = *static_cast<uintptr_t*>(const_cast<void*>(argument));
  try {
    if (address == 0 || ProcessSystem().memory().Contains(reinterpret_cast<const void*>(address))) return;
  } catch (const std::system_error&) {
    return;  // The launch that follows fails in the same way, and says why.
  }
  // Anything else is a number that travels as a pointer, and already faults if it is used.
  if (IsMapped(address)) address |= kGuardedAddressBits;
}

void belay_launch(const KernelRecord* kernel, const void* arguments, size_t argument_bytes,
                  const KernelRecord* cube_kernels, const KernelRecord* cube_kernels_end) {
  // A kernel that calls another as a plain function runs it on its own core.
  if (current_core != nullptr) return kernel->entry(arguments);
  if (DivertToFusedLaunch(*kernel, arguments)) return;
  const ProcessReport::Launch counted(*kernel);
  try {
    Launch({.kernel = kernel,
            .cube_kernels = {cube_kernels, cube_kernels_end},
            .given_arguments = arguments,
            .argument_bytes = argument_bytes});
  } catch (const std::system_error& error) {
    ProcessReport::Get().Fail(fmt::format("cannot run a kernel: {}", error.what()));
  }
}
