// The calls of belay/core/threads.h, apart from atomics.
#include "belay/core/threads.h"

#include "belay/core/report.h"
#include "runtime/core/core.h"
#include "runtime/core/launch_context.h"
#include "runtime/core/simt/thread_block.h"

namespace belay::detail {
namespace {

void RunOn(Core& core, dim3 shape, dim3 grid, ThreadLoop loop, const void* closure) {
  if (core.is_in_thread()) Fail(FindingKind::kUnsupported, "a SIMT thread cannot start threads");

  core.BeforeFunction();
  core.has_threads_beside = core.threads().Run(shape, grid, loop, closure);
}

}  // namespace

void RunThreadBlock(dim3 shape, ThreadLoop loop, const void* closure) noexcept {
  Core& core = Core::Current();
  if (core.place.kind != CoreKind::kVector) return;
  if (!core.chip().has_simt) Fail(FindingKind::kUnsupported, "%s has no SIMT", ArchitectureOf(core.arch).name);
  CheckRange("the number of threads", VolumeOf(shape), 1, kMaxThreads);
  const uint32_t used = std::max(core.array_bytes[Index(Memory::kUb)], core.run().plan().dynamic_ub_bytes);
  if (used > kSharedUbBytes) {
    Fail(FindingKind::kCapacity, "the kernel's arrays and dynamic UB take %u bytes, and SIMT leaves %u for them", used,
         kSharedUbBytes);
  }
  RunOn(core, shape, core.place.block_count, loop, closure);
}

void RunLaunchedBlock(ThreadLoop loop, const void* closure) noexcept {
  Core& core = Core::Current();
  RunOn(core, core.run().plan().threads, core.run().plan().grid, loop, closure);
}

void FailLaunchBounds(uint32_t max_threads) noexcept {
  if (current_thread.count == 0)
    Fail(FindingKind::kBadParameter, "a __simt_vf__ function is called with asc_vf_call<function>(dim3, ...)");
  Fail(FindingKind::kBadParameter, "the block has %u threads, and the function's __launch_bounds__ allow %u",
       current_thread.count, max_threads);
}

bool IsOnThreadStack(const volatile void* pointer) noexcept {
  const std::span<const std::byte> stack = Core::Current().fiber().stack();
  return reinterpret_cast<uintptr_t>(pointer) - reinterpret_cast<uintptr_t>(stack.data()) < stack.size();
}

bool StartNextThread() noexcept { return Core::Current().threads().StartNext(); }

const WarpValues& Converge(uint64_t value) noexcept { return ThreadBlock::Current().Converge(value, false); }

uint64_t Shuffle(uint64_t value, uint32_t source) noexcept {
  const WarpValues& warp = Converge(value);
  if (source < warpSize && (warp.active >> source & 1) != 0) return warp.values[source];
  Remark(Severity::kWarning, FindingKind::kUninitialized, "lane %u is not active here, so the result is garbage",
         source);
  return value;
}

void FenceThreads() noexcept {
  ThreadBlock::Current().Converge(0, true);
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

bool LeavesPlainWait() noexcept { return Core::Current().is_in_thread() && ThreadBlock::Current().LeavesPlainWait(); }

void SyncThreads(uint32_t size) noexcept { ThreadBlock::Current().Sync(size); }

const uint64_t* ShareAcrossWarps(uint64_t value, uint32_t size) noexcept {
  ThreadBlock& block = ThreadBlock::Current();
  const uint64_t* offered = block.Offer(value);
  block.Sync(size);
  return offered - ThreadRank() % size;
}

}  // namespace belay::detail
