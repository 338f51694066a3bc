// How SIMT threads reach memory other than by plain pointers: atomics, cache hints and address spaces.
#pragma once

#include "belay/core/threads.h"
#include "belay/isa/device_assert.h"
#include "belay/isa/target.h"
#include "belay/language/thread_types.h"

namespace belay::detail::simt {

template <typename T>
struct Parts {
  using Type = T;
};
template <>
struct Parts<half2> {
  using Type = half;
};
template <>
struct Parts<bfloat16x2_t> {
  using Type = bfloat16_t;
};

/// T without `volatile`, and taking no part in deduction.
template <typename T>
using Plain = std::remove_cv_t<T>;

inline constexpr TypeSet kUnsignedWords = {DataType::kUint32, DataType::kUint64};
inline constexpr TypeSet kIntegerWords = kUnsignedWords | TypeSet{DataType::kInt32, DataType::kInt64};
inline constexpr TypeSet kNumbers = kIntegerWords | kHalfAndFloat | TypeSet{DataType::kBFloat16};

/// Subtraction and exchange take 16-bit floats only in pairs.
constexpr bool TakesWidth(ThreadAtomicOp op, size_t bytes) {
  return bytes > 2 || (op != ThreadAtomicOp::kSub && op != ThreadAtomicOp::kExchange);
}

template <typename T>
T Atomic(ThreadAtomicOp op, const volatile void* address, T operand, T expected = {}) {
  using Part = typename Parts<T>::Type;
  return Scalar{ThreadAtomic(op, kDataTypeOf<Part>, sizeof(T) / (kBitsOf<Part> / 8), address, Scalar::Of(operand).bits,
                             Scalar::Of(expected).bits)}
      .template As<T>();
}

enum class AddressSpace : uint8_t { kGlobal, kUb, kStack };
BELAY_API AddressSpace SpaceOf(const volatile void* pointer) noexcept;

}  // namespace belay::detail::simt

/// Each returns the former value. UB has none on 64 bits.
#define BELAY_SIMT_ATOMICS(X)                                                                     \
  /** Adds `val` to the element, as one atomic step. */                                           \
  X(add, Add, kAdd, kNumbers)                                                                     \
  /** Subtracts `val` from the element, as one atomic step. */                                    \
  X(sub, Sub, kSub, kNumbers)                                                                     \
  /** Keeps the larger of the element and `val`, as one atomic step. */                           \
  X(max, Max, kMax, kNumbers)                                                                     \
  /** Keeps the smaller of the element and `val`, as one atomic step. */                          \
  X(min, Min, kMin, kNumbers)                                                                     \
  /** Replaces the element with `val`, as one atomic step. */                                     \
  X(exch, Exch, kExchange, kNumbers)                                                              \
  /** Adds 1 to the element, or stores 0 if it has reached `val`, as one atomic step. */          \
  X(inc, Inc, kIncrement, kUnsignedWords)                                                         \
  /** Takes 1 from the element, or stores `val` if it is 0 or above `val`, as one atomic step. */ \
  X(dec, Dec, kDecrement, kUnsignedWords)                                                         \
  /** Stores element & val, as one atomic step. */                                                \
  X(and, And, kAnd, kIntegerWords)                                                                \
  /** Stores element | val, as one atomic step. */                                                \
  X(or, Or, kOr, kIntegerWords)                                                                   \
  /** Stores element ^ val, as one atomic step. */                                                \
  X(xor, Xor, kXor, kIntegerWords)

#define BELAY_SIMT_ATOMIC(name, Name, op, types)                                                   \
  template <typename T>                                                                            \
  belay::detail::simt::Plain<T> asc_atomic_##name(T* address, belay::detail::simt::Plain<T> val) { \
    using namespace belay::detail;                                                                 \
    static_assert(simt::types.Contains(kDataTypeOf<typename simt::Parts<simt::Plain<T>>::Type>),   \
                  "asc_atomic_" #name " does not take this type on dav-3510");                     \
    BELAY_DEVICE_ASSERT(simt::TakesWidth(ThreadAtomicOp::op, sizeof(T)),                           \
                        "asc_atomic_" #name " takes 16-bit floats only in pairs");                 \
    return simt::Atomic(ThreadAtomicOp::op, address, val);                                         \
  }
/// It returns the former value. UB has no atomics of 64 bits, and the checker reports a race with a plain access.
BELAY_SIMT_ATOMICS(BELAY_SIMT_ATOMIC)
#undef BELAY_SIMT_ATOMIC

/// Stores `val` if the element has the bits of `compare`, as one atomic step. It returns the former value.
template <typename T>
belay::detail::simt::Plain<T> asc_atomic_cas(T* address, belay::detail::simt::Plain<T> compare,
                                             belay::detail::simt::Plain<T> val) {
  static_assert(sizeof(T) == 4 || sizeof(T) == 8, "asc_atomic_cas does not take this type on dav-3510");
  return belay::detail::simt::Atomic(belay::detail::ThreadAtomicOp::kCompareExchange, address, val, compare);
}

// Memory is coherent here, so a cache hint is a plain access, and there is nothing to write back.
#define BELAY_SIMT_HINTS(load, store)                         \
  template <typename T>                                       \
  belay::detail::simt::Plain<T> load(T* address) {            \
    return *address;                                          \
  }                                                           \
  template <typename T>                                       \
  void store(T* address, belay::detail::simt::Plain<T> val) { \
    *address = val;                                           \
  }
/// These load and store with a hint for the cache. Memory is coherent here, so each is a plain access.
///@{
BELAY_SIMT_HINTS(asc_ldcg, asc_stcg)
BELAY_SIMT_HINTS(asc_ldca, asc_stwt)
///@}
#undef BELAY_SIMT_HINTS
/// Writes the cache back. Memory is coherent here, so there is nothing to write.
inline void asc_dcci_entire(const void* /*dst*/) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }

#define BELAY_SIMT_SPACE(Name, space)                                                     \
  inline unsigned __is##Name(const void* ptr) {                                           \
    return belay::detail::simt::SpaceOf(ptr) == belay::detail::simt::AddressSpace::space; \
  }
/// These say whether a pointer is to global memory, to UB, or to the thread's stack.
///@{
BELAY_SIMT_SPACE(Global, kGlobal)
BELAY_SIMT_SPACE(Ubuf, kUb)
BELAY_SIMT_SPACE(Local, kStack)
///@}
#undef BELAY_SIMT_SPACE

/// These convert between a pointer and an address in one memory. An address in UB is its offset, and the others are the
/// host's.
///@{
inline size_t __cvta_generic_to_global(const void* ptr) { return reinterpret_cast<size_t>(ptr); }
inline size_t __cvta_generic_to_local(const void* ptr) { return reinterpret_cast<size_t>(ptr); }
inline size_t __cvta_generic_to_ubuf(const void* ptr) { return reinterpret_cast<size_t>(ptr) & UINT32_MAX; }
inline void* __cvta_global_to_generic(size_t rawbits) { return reinterpret_cast<void*>(rawbits); }
inline void* __cvta_local_to_generic(size_t rawbits) { return reinterpret_cast<void*>(rawbits); }
inline void* __cvta_ubuf_to_generic(size_t rawbits) {
  return belay::detail::OnChipAddress(belay::detail::Memory::kUb, rawbits).host;
}
///@}
