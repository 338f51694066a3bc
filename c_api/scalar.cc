// The scalar unit's accesses to global memory that pass its cache.
#include <cstring>

#include "belay/c_api/dav3510/detail/library.h"
#include "belay/core/scalar_atomics.h"
#include "c_api/operands.h"

using namespace belay::detail;

static_assert(belay_atomic_dec == Index(ScalarAtomicOp::kDecrement));

void belay_apply_atomically(belay_scalar_atomic op, belay_type type, void* element, void* value, const void* expected) {
  const uint32_t bytes = BitsOf(TypeOf(type)) / 8;
  const uint64_t old = ApplyAtomically(static_cast<ScalarAtomicOp>(op), TypeOf(type), element,
                                       belay_bits_of(value, bytes), belay_bits_of(expected, bytes));
  std::memcpy(value, &old, bytes);
}

uint64_t belay_load_past_cache(const void* element, uint32_t bytes) {
  const Address at = Locate("addr", element, BELAY_GM);
  const auto load = [&]<typename T>(T) -> uint64_t {
    return __atomic_load_n(&ScalarElement<T>(ScalarAccess::Kind::kLoad, at, true), __ATOMIC_ACQUIRE);
  };
  return bytes == 1   ? load(uint8_t{})
         : bytes == 2 ? load(uint16_t{})
         : bytes == 4 ? load(uint32_t{})
                      : load(uint64_t{});
}

void belay_store_past_cache(void* element, const void* value, uint32_t bytes) {
  const Address at = Locate("addr", element, BELAY_GM);
  const auto store = [&]<typename T>(T) {
    std::memcpy(&ScalarElement<T>(ScalarAccess::Kind::kStore, at, true), value, bytes);
  };
  if (bytes == 1) {
    store(uint8_t{});
  } else if (bytes == 2) {
    store(uint16_t{});
  } else if (bytes == 4) {
    store(uint32_t{});
  } else {
    store(uint64_t{});
  }
}
