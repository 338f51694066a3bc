// The loop that register kernels share, written for the compiler to vectorise. Included once per SIMD target.
#if defined(BELAY_EXECUTE_REGISTER_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef BELAY_EXECUTE_REGISTER_LANES_INL_H
#undef BELAY_EXECUTE_REGISTER_LANES_INL_H
#else
#define BELAY_EXECUTE_REGISTER_LANES_INL_H
#endif

#include <hwy/highway.h>

#include <cstring>

#include "runtime/execute/register_kernels.h"

// Some targets have no vector form of some operations, and run them lane by lane.
#pragma clang diagnostic ignored "-Wpass-failed"

HWY_BEFORE_NAMESPACE();
namespace belay::detail::HWY_NAMESPACE {

template <typename T>
inline constexpr size_t kLanesOf = BELAY_REG_BYTES / sizeof(T);

template <typename T>
HWY_INLINE const T* LanesOf(const void* operand) {
  return static_cast<const T*>(operand);
}

/// dst[i] = lane(i), where `lane` reads dst at no index but i.
template <typename T, size_t kCount = kLanesOf<T>, class Lane>
HWY_INLINE void FillLanes(void* dst, Lane lane) {
#pragma clang loop vectorize(assume_safety) interleave_count(4)
  for (size_t i = 0; i < kCount; ++i) static_cast<T*>(dst)[i] = static_cast<T>(lane(i));
}

/// The kernel for dst = Op()(a), Op()(a, b) or Op()(a, b, dst), whichever `Op` takes.
template <typename T, class Op, bool kScalar>
void LaneKernel(belay_reg_form /*form*/, void* dst, const void* a, const void* b, const belay_mask* /*mask*/) {
  const T scalar = kScalar ? *LanesOf<T>(b) : T{};
  FillLanes<T>(dst, [=](size_t i) {
    if constexpr (std::is_invocable_v<Op, T>) {
      return Op()(LanesOf<T>(a)[i]);
    } else if constexpr (std::is_invocable_v<Op, T, T>) {
      return Op()(LanesOf<T>(a)[i], kScalar ? scalar : LanesOf<T>(b)[i]);
    } else {
      return Op()(LanesOf<T>(a)[i], kScalar ? scalar : LanesOf<T>(b)[i], LanesOf<T>(dst)[i]);
    }
  });
}

/// Adds the kernel of `Op` for T, and if `kWithScalar` its twin that takes a scalar.
template <typename T, bool kWithScalar = false, class Op>
void AddLaneKernel(RegisterKernels& kernels, uint8_t op, Op /*meaning*/, DataType type = kDataTypeOf<T>) {
  kernels.Add(op, type, LaneKernel<T, Op, false>);
  if constexpr (kWithScalar) kernels.Add(op, type, LaneKernel<T, Op, true>, BELAY_REG_SCALAR);
}

}  // namespace belay::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
