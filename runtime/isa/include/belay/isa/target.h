// The chip and the kind of core that this pass compiles for. A layer's own sources are compiled once, for all of them.
#pragma once

#include "belay/chip/architecture.h"
#include "belay/isa/type_support.h"

#if !defined(__NPU_ARCH__)
#define BELAY_ARCH_NAME "any chip"
#elif __NPU_ARCH__ == 2201
#define BELAY_ARCH_NAME "dav-2201"
#else
#define BELAY_ARCH_NAME "dav-3510"
#endif

/// For `#if`, around what only dav-3510 has.
#if defined(__NPU_ARCH__) && __NPU_ARCH__ == 3510
#define BELAY_DAV3510 1
#else
#define BELAY_DAV3510 0
#endif

namespace belay::detail {

/// For headers and their defaults. A layer's own sources read `CurrentCore().arch` instead.
constexpr Arch kTargetArch = BELAY_DAV3510 ? Arch::kDav3510 : Arch::kDav2201;

/// For `static_assert(Takes<T>(...), "Add does not take this type on " BELAY_ARCH_NAME)`.
template <typename T>
constexpr bool Takes(const TypeSupport& support) {
#ifdef __NPU_ARCH__
  return support.On(static_cast<Arch>(__NPU_ARCH__)).Contains(kDataTypeOf<T>);
#else
  return (support.dav2201 | support.dav3510).Contains(kDataTypeOf<T>);
#endif
}

/// Always false, for a `static_assert` that refuses a call only once it is used.
template <typename... Ts>
inline constexpr bool kRefused = false;

}  // namespace belay::detail
