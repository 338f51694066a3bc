// Macros and enumerations that describe a kernel to the tools.
#pragma once

#include <cstdint>

#include "belay/basic_api/system/core_type.h"

using float16_t = _Float16;
using float32_t = float;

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

#if defined(BELAY_TIKICPULIB) && !defined(GET_TILING_DATA) && !defined(GET_TILING_DATA_WITH_STRUCT)
#include "belay/basic_api/optional/tiling_data.h"
#define REGISTER_TILING_DEFAULT(...) using belay_tiling_struct [[maybe_unused]] = __VA_ARGS__
#endif

#ifndef REGISTER_TILING_DEFAULT
/// Names the struct that GET_TILING_DATA reads. It has an effect only in an operator's build, and with tikicpulib.
#define REGISTER_TILING_DEFAULT(...) static_assert(true)
#endif
/// Names the tiling struct for the keys that an expression selects. It has an effect only in an operator's build.
#define REGISTER_TILING_FOR_TILINGKEY(...) static_assert(true)
/// Says that the kernel names no tiling struct, and so reads its tiling with GET_TILING_DATA_WITH_STRUCT.
#define REGISTER_NONE_TILING static_assert(true)
/// Gives the kinds of core on which one tiling key runs. It has an effect only in an operator's build.
#define KERNEL_TASK_TYPE(key, type) static_assert(true)

/// Outside an operator's build the key is a variable, which ICPU_SET_TILING_KEY sets.
BELAY_EXPORT extern uint64_t g_tilingKey __asm__("belay_tiling_key");
#ifndef TILING_KEY_VAR
#define TILING_KEY_VAR g_tilingKey
#endif
#ifndef TILING_KEY_IS
/// Says whether the launch has this tiling key. An operator's build compiles only the branch of the key that runs.
#define TILING_KEY_IS(key) (TILING_KEY_VAR == (key))
#endif
/// Says whether the launch has either tiling key.
#define TILING_KEY_LIST(first, second) (TILING_KEY_IS(first) || TILING_KEY_IS(second))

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
/// Tells the compiler that a condition usually holds.
#define likely(condition) __builtin_expect(static_cast<bool>(condition), 1)
#endif
#ifndef unlikely
/// Tells the compiler that a condition seldom holds.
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
