// SK_BIND, which names the functions that stand for a kernel when a framework fuses it with others.
#pragma once

#include <type_traits>

#include "belay/host/fused_part.h"
#include "belay/isa/target.h"

namespace belay::detail {

inline constexpr PerChip<bool> kFusesKernels = {true, false};

/// The size of a struct of these parameters, none of them aligned to less than 4 bytes.
template <typename... Parameters>
constexpr size_t SizeOfArguments(void (* /*kernel*/)(Parameters...), size_t struct_alignment) {
  size_t end = 0;
  ((end = RoundUpTo<size_t>(end, alignof(Parameters) < 4 ? 4 : alignof(Parameters)) + sizeof(Parameters)), ...);
  return end == 0 ? 1 : RoundUpTo(end, struct_alignment);
}

template <auto kKernel, typename Arguments, typename... Rest>
constexpr bool CheckFusedPart(void (* /*part*/)(Arguments*, Rest...)) {
  static_assert(sizeof...(Rest) <= 1 && (std::is_same_v<Rest, sk::SkSystemArgs*> && ...),
                "a __sk__ function takes a pointer to its arguments, and perhaps an sk::SkSystemArgs*");
  static_assert(sizeof(Arguments) == SizeOfArguments(kKernel, alignof(Arguments)),
                "the struct of a __sk__ function must hold its kernel's parameters in order, with alignas(4) on those "
                "under 4 bytes");
  return true;
}

/// The functions differ only in their symbols, so the first stands for them all.
template <auto kKernel, uint64_t kCapabilities, auto kFirst, auto... kOthers>
bool BindSuperKernel() {
  static_assert(kFusesKernels.On(kTargetArch) || kKernel == nullptr, "SK_BIND does not exist on " BELAY_ARCH_NAME);
  static_assert(sizeof...(kOthers) <= 3, "SK_BIND takes at most four functions");
  static_assert(kCapabilities < 16, "the capabilities of SK_BIND are the bits 1, 2, 4 and 8");
  static_assert((CheckFusedPart<kKernel>(kFirst) && ... && CheckFusedPart<kKernel>(kOthers)));
  return BindFusedPart(KernelCaller<kKernel>::kHandle, kCapabilities, KernelCaller<kFirst>::kHandle);
}

}  // namespace belay::detail

#define BELAY_SK_NAME(number) belay_super_kernel_##number
#define BELAY_SK_BIND(number, initializer) __attribute__((used)) static const auto BELAY_SK_NAME(number) = initializer

#ifdef __DAV_CUBE__
// The pass for cube cores only needs the functions compiled.
#define SK_BIND(...) BELAY_SK_BIND(__COUNTER__, (&belay::detail::BindSuperKernel<__VA_ARGS__>))
#else
/// Takes a kernel, its capabilities, and one to four `__sk__` functions that stand for it in a fused launch. Only
/// dav-2201 has it, and `--superkernel` runs the first function in the kernel's place.
#define SK_BIND(...) BELAY_SK_BIND(__COUNTER__, (belay::detail::BindSuperKernel<__VA_ARGS__>()))
#endif
