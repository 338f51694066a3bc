// What belay-cc records about a kernel. Valid C11 and C++17.
#pragma once

#include <stdbool.h>
#include <stdint.h>

/// Kernels read the runtime's private layouts inline, so each release that changes one raises this number. It is also
/// the version in the libraries' SONAMEs.
#define BELAY_ABI 1

/// Each object holds an ELF note with this owner, whose text is the name of the part that it was built for.
#define BELAY_NOTE_OWNER "Belay"

/// One kernel as one pass compiled it.
struct BelayKernelRecord {
  /// BELAY_ABI when it was compiled. It stays first, since nothing else can be read from a record of another number.
  uint64_t abi;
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
  /// The part that its build named, or null.
  const char* part;
  /// Marked `__schedmode__(1)`: it starts only once all of its cores are free.
  bool is_batch_mode;
  /// What its build has given to it of the end of UB that the compiler and the library otherwise keep, in bytes.
  uint32_t reclaimed_ub_bytes;
  /// It is for the AI CPU, where any C++ runs. A vector core of any chip stands in for that.
  bool is_for_ai_cpu;
};

#ifdef __cplusplus
namespace belay::detail {
using KernelRecord = BelayKernelRecord;
}  // namespace belay::detail
#endif
