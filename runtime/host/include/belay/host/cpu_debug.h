// tikicpulib: calls a kernel as a function, on memory that the host reads and writes in place.
#pragma once

#include <cstdint>
#include <stdexcept>

#include "belay/export.h"

// So that any compiler can declare a kernel.
#ifndef __global__
#define __global__
#define __aicore__
#define __gm__
#endif
#ifndef GM_ADDR
#define GM_ADDR uint8_t*
#endif

/// The cores of each block: a cube core and two vector cores, one cube core, one vector core, or one of each.
enum class KernelMode { MIX_MODE, AIC_MODE, AIV_MODE, MIX_AIC_1_1 };

namespace AscendC {

/// Allocates `size` bytes that both the host and kernels may use, filled with zeros. It gives null if there is no room.
BELAY_API void* GmAlloc(size_t size);
/// Frees what GmAlloc has given.
BELAY_API void GmFree(void* pointer);
/// Chooses the kinds of core for each later ICPU_RUN_KF. Until it is called, a kernel runs on the cores that it names
/// or uses.
BELAY_API void SetKernelMode(KernelMode mode);

}  // namespace AscendC

namespace belay::detail {

BELAY_API void SetDebugTilingKey(uint64_t key);
BELAY_API void BeginDebugLaunch(uint64_t blocks, const char* part);
/// Why the kernel stopped, or null.
BELAY_API const char* EndDebugLaunch();

/// Throws std::runtime_error if the kernel faults, which fails a GoogleTest case and lets the others run.
template <typename Launch>
void RunDebugLaunch(uint64_t blocks, const char* part, Launch launch) {
  BeginDebugLaunch(blocks, part);
  launch();
  if (const char* reason = EndDebugLaunch()) throw std::runtime_error(reason);
}

}  // namespace belay::detail

#define BELAY_QUOTE_TOKENS(tokens) #tokens
#define BELAY_QUOTE(macro) BELAY_QUOTE_TOKENS(macro)

/// Sets the key that TILING_KEY_IS compares with, for each later ICPU_RUN_KF.
#define ICPU_SET_TILING_KEY(key) ::belay::detail::SetDebugTilingKey(key)
/// Runs a kernel on `blocks` blocks, and waits for it. `function` is a kernel, or anything that calls one. A fault
/// throws std::runtime_error.
#define ICPU_RUN_KF(function, blocks, ...) \
  ::belay::detail::RunDebugLaunch(blocks, BELAY_QUOTE(BELAY_TIKICPULIB), [&] { function(__VA_ARGS__); })
