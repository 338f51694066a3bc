#include "belay/core/scalar_atomics.h"

#include <algorithm>

#include "belay/core/issue.h"
#include "belay/numeric/visit_type.h"

namespace belay::detail {
namespace {

template <typename T>
T Combine(ScalarAtomicOp op, T old, T value, T expected) {
  using enum ScalarAtomicOp;
  if (op == kMax || op == kMin) return op == kMax ? std::max(old, value) : std::min(old, value);
  if (op == kExchange || op == kCompareExchange) return op == kExchange || old == expected ? value : old;
  if constexpr (!std::is_integral_v<T>) {
    const auto a = static_cast<float>(old), b = static_cast<float>(value);
    return static_cast<T>(op == kAdd ? a + b : a - b);
  } else {
    const std::make_unsigned_t<T> a = old, b = value;
    switch (op) {
      case kAdd:
        return static_cast<T>(a + b);
      case kSub:
        return static_cast<T>(a - b);
      case kAnd:
        return old & value;
      case kOr:
        return old | value;
      case kXor:
        return old ^ value;
      case kIncrement:
        return static_cast<T>(a >= b ? 0 : a + 1);
      default:
        return static_cast<T>(a == 0 || a > b ? b : a - 1);
    }
  }
}

template <typename T>
uint64_t Apply(ScalarAtomicOp op, void* at, Scalar value, Scalar expected) {
  CoreState& core = CurrentCore();
  const bool had_written = core.activity.wrote_global_memory;
  Issue(ScalarAccess{ScalarAccess::Kind::kAtomic, AddressOfPointer(Memory::kGlobal, at), sizeof(T), true});
  T* element = static_cast<T*>(at);
  T old, next;
  __atomic_load(element, &old, __ATOMIC_RELAXED);
  do {
    next = Combine(op, old, value.As<T>(), expected.As<T>());
  } while (!__atomic_compare_exchange(element, &old, &next, true, __ATOMIC_ACQ_REL, __ATOMIC_RELAXED));
  // One that changes nothing is how a core waits for a lock.
  core.activity.wrote_global_memory = had_written || old != next;
  core.activity.last_global_read = at;
  CountPoll(core);
  return Scalar::Of(old).bits;
}

}  // namespace

uint64_t ApplyAtomically(ScalarAtomicOp op, DataType type, void* element, uint64_t value, uint64_t expected) noexcept {
  uint64_t old = 0;
  VisitType<float, Half, BFloat16, int8_t, int16_t, int32_t, uint32_t, int64_t, uint64_t>(
      type, [&]<typename T>(T /*of_type*/) { old = Apply<T>(op, element, {value}, {expected}); });
  return old;
}

}  // namespace belay::detail
