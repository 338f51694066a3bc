#include "runtime/execute/atomic_store.h"

#include <algorithm>
#include <cstring>
#include <mutex>

#include "belay/chip/architecture.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/execute/atomic_store.cc"
#include <hwy/foreach_target.h>

#include "runtime/execute/elements-inl.h"
#include "runtime/execute/extremes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace belay::detail::HWY_NAMESPACE {

/// dst = op(dst, src), touching no byte past `count` elements.
template <typename T, class Op>
void Combine(std::byte* dst, const std::byte* src, size_t count, Op op) {
  const size_t whole = count / kKernelLanes * kKernelLanes;
  ApplyToLanes<T, Op, 0, 1>(dst, {dst, src}, whole, &op);
  if (whole == count) return;
  std::byte old_tail[kKernelLanes * sizeof(T)] = {};
  std::byte new_tail[kKernelLanes * sizeof(T)] = {};
  const size_t tail_bytes = (count - whole) * sizeof(T);
  std::memcpy(old_tail, dst + whole * sizeof(T), tail_bytes);
  std::memcpy(new_tail, src + whole * sizeof(T), tail_bytes);
  ApplyToLanes<T, Op, 0, 1>(old_tail, {old_tail, new_tail}, kKernelLanes, &op);
  std::memcpy(dst + whole * sizeof(T), old_tail, tail_bytes);
}

void CombineElements(std::byte* dst, const std::byte* src, size_t count, AtomicMode mode) {
  VisitType<int8_t, int16_t, int32_t, Half, BFloat16, float>(mode.type, [&]<typename T>(T) {
    const auto combine = [&](auto op) {
      Combine<T>(dst, src, count, [op, saturates = mode.saturates](auto a, auto b) {
        return saturates ? Saturated<T>(op(a, b)) : op(a, b);
      });
    };
    if (mode.operation == AtomicOperation::kAdd) return combine([](auto a, auto b) { return hn::Add(a, b); });
    if (mode.operation == AtomicOperation::kMax) return combine([](auto a, auto b) { return Maximum(a, b); });
    combine([](auto a, auto b) { return Minimum(a, b); });
  });
}

}  // namespace belay::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace belay::detail {
namespace {

// A lock for each page lets the elements be combined with SIMD, which compare-and-swap on each would not.
constexpr size_t kLockedBytes = 4096;

std::mutex& LockOf(uintptr_t address) {
  struct alignas(64) Lock {
    std::mutex mutex;
  };
  static Lock locks[251];  // A prime, so that strides of a power of two spread over all of them.
  return locks[address / kLockedBytes % std::size(locks)].mutex;
}

}  // namespace

HWY_EXPORT(CombineElements);

void StoreAtomically(std::byte* dst, const std::byte* src, size_t bytes, AtomicMode mode) {
  const size_t element_bytes = BitsOf(mode.type) / 8;
  for (size_t done = 0; done < bytes;) {
    // An element belongs to the page of its first byte.
    const auto address = reinterpret_cast<uintptr_t>(dst + done);
    const size_t step = std::min(bytes - done, RoundUpTo(kLockedBytes - address % kLockedBytes, element_bytes));
    const std::lock_guard lock(LockOf(address));
    HWY_DYNAMIC_DISPATCH(CombineElements)(dst + done, src + done, step / element_bytes, mode);
    done += step;
  }
}

}  // namespace belay::detail
#endif
