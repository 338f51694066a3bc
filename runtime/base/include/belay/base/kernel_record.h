// What belay-cc records about a kernel. Valid C11 and C++17.
#pragma once

#include <stdbool.h>
#include <stdint.h>

/// One kernel as one pass compiled it.
struct BelayKernelRecord {
  const char* name;
  const char* signature;  ///< With template arguments. It and `unit` pair the records of the two passes.
  const char* file;
  uint32_t line;
  uint32_t arch;
  uint64_t unit;
  bool is_cube_pass;
  /// In each block. Both are 0 if the kernel names no cores; then `reaches_own_unit` of the two passes decides.
  uint8_t cube_cores, vector_cores;
  bool auto_sync;
  bool instrumented;  ///< Built with --sanitizer.
  /// Runs the body on the current core, on a copy of the arguments.
  void (*entry)(const void* arguments);
  bool reaches_own_unit;
  /// In each block of a SIMT kernel, which is launched with a grid of threads. 0 for any other kernel.
  uint32_t max_threads;
};

#ifdef __cplusplus
namespace belay::detail {
using KernelRecord = BelayKernelRecord;
}  // namespace belay::detail
#endif
