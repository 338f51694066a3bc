// What belay-cc rewrites kernels and launches into. Valid C11 and C++17.
//
//   k<<<blocks, 0, stream>>>(1)         becomes   (ConfigureLaunch(blocks, 0, stream), k(1))
//   __global__ void k(int x) { BODY }   becomes   void k(int x) { auto body = [x] { BODY }; belay_launch_here(&record,
//   &body); }
//
// In C the body becomes a function of its own, and a struct carries the arguments.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "belay/base/kernel_record.h"
#include "belay/export.h"

#ifdef __cplusplus
extern "C" {
#endif

/// Sets the configuration of the next kernel that this thread calls. `stream` may be null, for the default stream.
BELAY_API void belay_configure_launch(uint64_t blocks, uint64_t dynamic_ub_bytes, void* stream);

/// `argument` is a kernel's pointer parameter. If it points to the host's memory, it is changed so that any use faults.
BELAY_API void belay_guard_argument(const volatile void* argument);

#ifndef __cplusplus
static inline void belay_guard_if_pointer(const volatile void* argument, int type_class) {
  if (type_class == __builtin_classify_type((void*)0)) belay_guard_argument(argument);
}

/// The arguments lie in the host's memory, which the checker lets only the SDK's own code read.
static inline void belay_take_arguments(void* to, const void* from, size_t bytes) { __builtin_memcpy(to, from, bytes); }
#endif

/// Gives a kernel to its stream, under the pending configuration. A fault is printed, and the stream keeps its error.
/// The arguments are copied if the kernel cannot run at once.
/// The cube pass's record of the kernel is sought between the last two arguments.
BELAY_API void belay_launch(const struct BelayKernelRecord* kernel, const void* arguments, size_t argument_bytes,
                            const struct BelayKernelRecord* cube_kernels,
                            const struct BelayKernelRecord* cube_kernels_end);

// The linker defines these for each program or shared library.
extern const struct BelayKernelRecord __start_belay_cube_kernels[] __attribute__((weak, visibility("hidden")));
extern const struct BelayKernelRecord __stop_belay_cube_kernels[] __attribute__((weak, visibility("hidden")));

static inline void belay_launch_here(const struct BelayKernelRecord* kernel, const void* arguments, size_t bytes) {
  belay_launch(kernel, arguments, bytes, __start_belay_cube_kernels, __stop_belay_cube_kernels);
}

#ifdef __cplusplus
}

#include <type_traits>

namespace belay::detail {

inline void ConfigureLaunch(uint64_t blocks, uint64_t dynamic_ub_bytes = 0, void* stream = nullptr) {
  belay_configure_launch(blocks, dynamic_ub_bytes, stream);
}

/// Marks the pending launch as that of an operator of this type, whose name must outlast the launch. In batch mode it
/// starts only when all of its cores are free.
BELAY_API void ConfigureOperatorLaunch(const char* type, bool is_batch_mode);

/// Copies data into device memory that lasts until the pending launch has run, and returns the copy.
BELAY_API void* StageLaunchData(const void* data, size_t bytes);

/// What belay-cc makes of the `(pointer, bytes)` with which an AI CPU kernel is launched.
template <typename T>
T* AiCpuArguments(T* data, size_t bytes) {
  return static_cast<T*>(StageLaunchData(data, bytes));
}
inline decltype(nullptr) AiCpuArguments(decltype(nullptr) /*data*/, size_t /*bytes*/) { return nullptr; }

/// What belay-cc gives the result of an AI CPU kernel to. Any but 0 stops the launch.
BELAY_API void EndAiCpuKernel(int64_t status) noexcept;

template <typename Body>
void EnterAiCpuKernel(const void* arguments) {
  Body body = *static_cast<const Body*>(arguments);
  EndAiCpuKernel(body());
}

/// The older spelling, whose second argument is a pointer that no chip uses.
template <typename Unused, typename = std::enable_if_t<std::is_pointer_v<Unused> || std::is_null_pointer_v<Unused>>>
void ConfigureLaunch(uint64_t blocks, Unused /*l2_control*/, void* stream = nullptr) {
  belay_configure_launch(blocks, 0, stream);
}

/// `Declared` is the parameter's own type, so that a reference to the caller's pointer is left alone.
template <typename Declared, typename Parameter>
void GuardArgument(Parameter& parameter) {
  if constexpr (__is_pointer(Declared)) {
    if constexpr (!__is_function(__remove_pointer(Declared))) belay_guard_argument((const volatile void*)&parameter);
  }
}

template <typename Body>
void EnterKernel(const void* arguments) {
  Body body = *static_cast<const Body*>(arguments);
  body();
}

}  // namespace belay::detail
#endif
