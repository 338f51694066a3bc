// The chip and the kind of core that this pass compiles for. A layer's own sources are compiled once, for all of them.
#pragma once

#include "belay/chip/architecture.h"
#include "belay/chip/target_features.h"
#include "belay/isa/type_support.h"

namespace belay::detail {

// These two are for headers and their defaults. A layer's own sources read `CurrentCore().chip()` instead.
#ifdef __NPU_ARCH__
constexpr Arch kTargetArch = static_cast<Arch>(__NPU_ARCH__);
#else
constexpr Arch kTargetArch = kDefaultArch;
#endif
static constexpr const Architecture& kTargetChip = ArchitectureOf(kTargetArch);

static_assert(kTargetChip.has_vector_registers == BELAY_HAS_VECTOR_REGISTERS);
static_assert(kTargetChip.has_simt == BELAY_HAS_SIMT);
static_assert(kTargetChip.has_small_floats == BELAY_HAS_SMALL_FLOATS);
static_assert(kTargetChip.has_complex_types == BELAY_HAS_COMPLEX_TYPES);
static_assert(kTargetChip.has_byte_strided_copies == BELAY_HAS_BYTE_STRIDED_COPIES);
static_assert(kTargetChip.has_rectangle_loads == BELAY_HAS_RECTANGLE_LOADS);
static_assert(kTargetChip.has_extended_fixpipe == BELAY_HAS_EXTENDED_FIXPIPE);

/// For `static_assert(Takes<T>(...), "Add does not take this type on " BELAY_ARCH_NAME)`.
template <typename T>
constexpr bool Takes(const TypeSupport& support) {
#ifdef __NPU_ARCH__
  return support.On(kTargetArch).Contains(kDataTypeOf<T>);
#else
  for (const Architecture& chip : kArchitectures) {
    if (support.On(chip.id).Contains(kDataTypeOf<T>)) return true;
  }
  return false;
#endif
}

/// Always false, for a `static_assert` that refuses a call only once it is used.
template <typename... Ts>
inline constexpr bool kRefused = false;

}  // namespace belay::detail
