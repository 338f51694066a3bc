// Macros and enumerations that describe a kernel to the tools.
#pragma once

#include <cstdint>

#include "belay/basic_api/system/core_type.h"

/// The arguments of KERNEL_TASK_TYPE_DEFAULT, which belay-cc reads.
enum KernelMetaType : uint8_t {
  KERNEL_TYPE_AIV_ONLY,
  KERNEL_TYPE_AIC_ONLY,
  // A main kind of core, then cube cores to vector cores.
  KERNEL_TYPE_MIX_AIV_1_0,
  KERNEL_TYPE_MIX_AIC_1_0,
  KERNEL_TYPE_MIX_AIC_1_1,
  KERNEL_TYPE_MIX_AIC_1_2,
  // Of older chips.
  KERNEL_TYPE_AICORE,
  KERNEL_TYPE_VECTORCORE,
  KERNEL_TYPE_MIX_AICORE,
  KERNEL_TYPE_MIX_VECTOR_CORE,
  KERNEL_TYPE_MAX,
};

/// Names the struct of a kernel's tiling data.
#ifndef REGISTER_TILING_DEFAULT
#define REGISTER_TILING_DEFAULT(...) using BelayDefaultTiling [[maybe_unused]] = __VA_ARGS__
#endif

/// Makes a constant of tiling data that was saved as bytes.
template <typename T>
constexpr T convert_from_bytes(const uint8_t* bytes) {
  struct {
    uint8_t each[sizeof(T)];
  } copy = {};
  for (size_t i = 0; i < sizeof(T); ++i) copy.each[i] = bytes[i];
  return __builtin_bit_cast(T, copy);
}

#ifndef likely
#define likely(condition) __builtin_expect(static_cast<bool>(condition), 1)
#endif
#ifndef unlikely
#define unlikely(condition) __builtin_expect(static_cast<bool>(condition), 0)
#endif

namespace AscendC {

enum class EngineType : int32_t { AIC = 1, AIV = 2 };

/// Calls the function on cores of one kind only.
template <EngineType engine, auto funPtr, class... Args>
void Async(Args... args) {
  if BELAY_IF_CORE_TYPE (== static_cast<int32_t>(engine)) funPtr(args...);
}

}  // namespace AscendC
