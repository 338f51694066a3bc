// What belay-cc rewrites kernels and launches into.
//
//   __global__ void k(int x) { BODY }   becomes   void k(int x) { LaunchKernel(record, [x]() mutable { BODY }); }
//   k<<<blocks, 0, stream>>>(1)         becomes   (ConfigureLaunch(blocks, 0, stream), k(1))
#pragma once

#include <cstddef>
#include <cstdint>

#include "belay/export.h"
#include "belay/machine/core_state.h"

namespace belay::detail {

/// Runs a kernel's body on the current core, on a copy of its arguments.
using KernelEntry = void (*)(const void* arguments);

/// One kernel as one pass compiled it.
struct KernelRecord {
  const char* name;
  const char* signature;  ///< With template arguments. It and `unit` pair the records of the two passes.
  const char* file;
  uint32_t line;
  uint64_t unit;
  Arch arch;
  CoreKind pass;
  CoreRatio ratio;
  bool auto_sync;
  bool instrumented;  ///< Built with --sanitizer.
  KernelEntry entry;
};

/// The kernels that the cube passes of one program or shared library have compiled.
struct CubeKernels {
  const KernelRecord* begin = nullptr;
  const KernelRecord* end = nullptr;
};

/// Sets the configuration of the next kernel that this thread calls. `stream` may be null, for the default stream.
BELAY_API void ConfigureLaunch(uint64_t blocks, uint64_t dynamic_ub_bytes = 0, void* stream = nullptr) noexcept;

/// The older spelling, whose second argument is a pointer that no chip uses.
template <typename Unused, typename = std::enable_if_t<std::is_pointer_v<Unused> || std::is_null_pointer_v<Unused>>>
void ConfigureLaunch(uint64_t blocks, Unused /*l2_control*/, void* stream = nullptr) {
  ConfigureLaunch(blocks, uint64_t{0}, stream);
}

/// Runs a kernel to its end under the pending configuration. A fault is printed, and the stream keeps its error.
BELAY_API void Launch(const KernelRecord& kernel, CubeKernels cube_kernels, const void* arguments) noexcept;

template <typename Body>
void EnterKernel(const void* arguments) {
  Body body = *static_cast<const Body*>(arguments);
  body();
}

// The linker defines these for each program or shared library.
extern "C" const KernelRecord __start_belay_cube_kernels[] __attribute__((weak, visibility("hidden")));
extern "C" const KernelRecord __stop_belay_cube_kernels[] __attribute__((weak, visibility("hidden")));

__attribute__((always_inline)) inline void LaunchKernel(const KernelRecord& kernel, const void* arguments) {
  Launch(kernel, {__start_belay_cube_kernels, __stop_belay_cube_kernels}, arguments);
}

}  // namespace belay::detail
