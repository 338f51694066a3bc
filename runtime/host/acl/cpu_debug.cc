#include "belay/host/cpu_debug.h"

#include <optional>

#include "acl/acl.h"
#include "belay/chip/parts.h"
#include "belay/host/launch.h"
#include "runtime/host/pending_launch.h"
#include "runtime/host/process.h"

/// What kernels know as g_tilingKey.
BELAY_EXPORT uint64_t belay_tiling_key = 0;

namespace {

std::optional<KernelMode> kernel_mode;

}  // namespace

void* AscendC::GmAlloc(size_t size) {
  void* start = nullptr;
  // The checker cannot see the host's own stores, so all of it counts as written.
  if (aclrtMalloc(&start, size != 0 ? size : 1, ACL_MEM_MALLOC_HUGE_FIRST) != ACL_SUCCESS) return nullptr;
  aclrtMemset(start, size, 0, size);
  belay::detail::ShareWithHost(*belay::detail::ProcessSystem().memory().Near(start));
  return start;
}

void AscendC::GmFree(void* pointer) {
  if (pointer != nullptr) aclrtFree(pointer);
}

void AscendC::SetKernelMode(KernelMode mode) { kernel_mode = mode; }

namespace belay::detail {

void SetDebugTilingKey(uint64_t key) { belay_tiling_key = key; }

void BeginDebugLaunch(uint64_t blocks, const char* part) {
  constexpr CoreRatio kRatios[] = {{1, 2}, {1, 0}, {0, 1}, {1, 1}};
  belay_configure_launch(blocks, 0, nullptr);
  if (kernel_mode) PendingLaunchConfig().ratio = kRatios[Index(*kernel_mode)];
  PendingLaunchConfig().default_part = FindPart(part);
}

const char* EndDebugLaunch() {
  if (DropPendingLaunch())
    return "ICPU_RUN_KF called no kernel; compile the kernel with belay-cc, as linking tikicpulib does";
  return aclrtSynchronizeStream(nullptr) != ACL_SUCCESS ? aclGetRecentErrMsg() : nullptr;
}

}  // namespace belay::detail
