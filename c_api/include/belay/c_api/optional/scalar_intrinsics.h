// The compiler's own spellings of the scalar unit's conversions, its accesses past the cache, and its queries, for C++.
#pragma once

#include "belay/c_api/detail/intrinsic_support.h"
#include "belay/core/issue.h"
#include "belay/core/report.h"
#include "belay/core/scalar_atomics.h"
#include "belay/language/core_intrinsics.h"
#include "belay/language/min_max.h"
#include "belay/numeric/rounding.h"

using float16_t = half;
using float32_t = float;

/// Gives the address in a tile of a library such as PTO, whose tiles hold offsets on chip.
template <typename T>
T* __cce_get_tile_ptr(T* tile) {
  const auto offset = reinterpret_cast<uintptr_t>(tile);
  return offset <= UINT32_MAX ? reinterpret_cast<T*>(belay_on_chip_address(offset)) : tile;
}
inline uint64_t __cce_get_tile_ptr(uint64_t offset) { return offset; }

#define BELAY_SCALAR_CONVERSION(name, Result, rounding)                              \
  template <typename = void>                                                         \
  Result name(float value) {                                                         \
    return belay::detail::RoundTo<Result>(value, belay::detail::Rounding::rounding); \
  }
/// Converts a float to half, and rounds to odd.
BELAY_SCALAR_CONVERSION(conv_f322f16o, half, kOdd)
/// These convert a float to int32_t. They round to nearest with ties to even (r), to nearest with ties away from zero
/// (a), down (f) and up (c).
///@{
BELAY_SCALAR_CONVERSION(conv_f322s32r, int32_t, kNearestEven)
BELAY_SCALAR_CONVERSION(conv_f322s32a, int32_t, kNearestAway)
BELAY_SCALAR_CONVERSION(conv_f322s32f, int32_t, kFloor)
BELAY_SCALAR_CONVERSION(conv_f322s32c, int32_t, kCeil)
///@}
#undef BELAY_SCALAR_CONVERSION

/// Loads from global memory past the data cache, `offset` bytes after `at`.
template <typename T>
T ld_dev(T* at, int16_t offset) {
  using namespace belay::detail;
  const Address element = AddressOfPointer(Memory::kGlobal, at) + offset;
  return __atomic_load_n(&ScalarElement<std::remove_cv_t<T>>(ScalarAccess::Kind::kLoad, element, true),
                         __ATOMIC_ACQUIRE);
}

/// Stores to global memory past the data cache, `offset` bytes after `at`. A store to the address that
/// set_ffts_base_addr was given is the word of an ffts_cross_core_sync.
template <typename T>
void st_dev(BELAY_LIKE(T) value, T* at, int16_t offset) {
  using namespace belay::detail;
  const Address element = AddressOfPointer(Memory::kGlobal, at) + offset;
  if (at != nullptr && reinterpret_cast<uint64_t>(element.host) == CurrentCore().written.sync_base)
    return ffts_cross_core_sync(PIPE_S, value);
  __atomic_store_n(&ScalarElement<T>(ScalarAccess::Kind::kStore, element, true), value, __ATOMIC_RELEASE);
}

enum atomic_type_t : uint8_t { ATOMIC_NONE, ATOMIC_F32, ATOMIC_F16, ATOMIC_S16, ATOMIC_S32, ATOMIC_S8, ATOMIC_BF16 };
enum atomic_op_t : uint8_t { ATOMIC_SUM };

/// Says what st_atomic does.
inline void set_st_atomic_cfg(atomic_type_t type, atomic_op_t op) {
  belay::detail::CurrentCore().written.store_atomic_config = type | op << 3;
}
/// Reads back what set_st_atomic_cfg has set: the type in bits 0 to 2, and the operation above it.
inline int64_t get_st_atomic_cfg() {
  return static_cast<int64_t>(belay::detail::CurrentCore().written.store_atomic_config);
}

/// Adds `value` to an element of global memory.
template <typename T>
void st_atomic(BELAY_LIKE(T) value, T* at) {
  using namespace belay::detail;
  constexpr atomic_type_t kType = std::is_same_v<T, float>        ? ATOMIC_F32
                                  : std::is_same_v<T, half>       ? ATOMIC_F16
                                  : std::is_same_v<T, bfloat16_t> ? ATOMIC_BF16
                                  : std::is_same_v<T, int8_t>     ? ATOMIC_S8
                                  : std::is_same_v<T, int16_t>    ? ATOMIC_S16
                                  : std::is_same_v<T, int32_t>    ? ATOMIC_S32
                                                                  : ATOMIC_NONE;
  static_assert(kType != ATOMIC_NONE, "st_atomic takes half, bfloat16_t, float, and signed integers of up to 32 bits");
  if (get_st_atomic_cfg() != kType)
    Fail(FindingKind::kBadParameter, "set_st_atomic_cfg must first choose ATOMIC_SUM and the type of the element");
  ApplyAtomically(ScalarAtomicOp::kAdd, kDataTypeOf<T>, at, Scalar::Of(value).bits);
}

/// Gives this core's index among the launch's cores of its kind.
inline int64_t get_coreid() { return static_cast<int64_t>(belay_read(BELAY_READ_CORE)); }
/// Gives the host's time in cycles of the system counter, which says nothing about time on the device.
inline int64_t get_sys_cnt() { return static_cast<int64_t>(belay_read(BELAY_READ_CYCLES)); }
/// Gives the version of the core, in bits 32 to 43.
inline int64_t get_arch_ver() { return static_cast<int64_t>(belay_read(BELAY_READ_VERSION) << 32); }
/// Gives the host address of the calling code.
__attribute__((noinline)) inline int64_t get_pc() { return reinterpret_cast<int64_t>(__builtin_return_address(0)); }

/// These prefetch instructions and data. That changes no result, and here it is finished at once.
///@{
inline void icache_preload(int64_t /*length*/) {}
inline void preload(const void* /*at*/, int64_t /*length*/) {}
inline void dc_preload(const void* /*at*/, int64_t /*offset*/) {}
///@}
/// Gives 0, which says that no prefetch is under way.
inline int64_t get_icache_prl_st() { return 0; }

BELAY_C_REFUSE(hset_flag, "no page says when a hardware flag is raised; use set_flag")
BELAY_C_REFUSE(hwait_flag, "no page says when a hardware flag is raised; use wait_flag")
