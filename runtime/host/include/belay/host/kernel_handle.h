// Lets the runtime call a kernel whose arguments it has only as bytes.
#pragma once

#include <stddef.h>

#include <utility>

namespace belay::detail {

struct KernelParameter {
  size_t bytes, alignment;
};

struct KernelHandle {
  const KernelParameter* parameters;
  size_t parameter_count;
  /// Calls the kernel, and so launches it under the pending configuration. Each argument is aligned for its type.
  void (*call)(void* const* arguments);
};

template <auto kKernel, typename Function = decltype(kKernel)>
struct KernelCaller;

template <auto kKernel, typename Result, typename... Parameters>
struct KernelCaller<kKernel, Result (*)(Parameters...)> {
  template <size_t... kIndices>
  static void CallWith([[maybe_unused]] void* const* arguments, std::index_sequence<kIndices...> /*indices*/) {
    kKernel(*static_cast<Parameters*>(arguments[kIndices])...);
  }
  static void Call(void* const* arguments) { CallWith(arguments, std::index_sequence_for<Parameters...>()); }

  /// The last entry only keeps the array from being empty.
  static constexpr KernelParameter kParameters[] = {{sizeof(Parameters), alignof(Parameters)}..., {}};
  static constexpr KernelHandle kHandle = {kParameters, sizeof...(Parameters), &Call};
};

}  // namespace belay::detail
