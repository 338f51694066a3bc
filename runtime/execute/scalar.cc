#include "belay/isa/scalar.h"

#include <atomic>

namespace belay::detail {

// The kernel's own code moves the value.
void Execute(const ScalarAccess& /*insn*/) {}

// The host's caches are coherent, so all that remains of a flush is its order against this core's other accesses.
void Execute(const CacheFlush& /*insn*/) { std::atomic_thread_fence(std::memory_order_seq_cst); }

}  // namespace belay::detail
