// The state of a core while it runs a vector function.
#pragma once

#include <cstdint>
#include "runtime/isa/work.h"

namespace belay::detail {

class Lookahead;
class RegisterKernels;
class RegisterWatcher;

struct VectorUnit {
  /// Null outside a vector function.
  const RegisterKernels* kernels;
  Lookahead* lookahead;
  RegisterWatcher* watcher;  ///< Null unless the checker is on.
  uint32_t depth;
  /// An access to UB that ends by this offset needs no descriptor. 0 while an observer wants to see each one.
  uint32_t unobserved_end;
  /// Since the function began. Operations are counted only on a core that is observed.
  RegisterWork work;
  uint64_t operations;
  const void* last_result;
  /// The AR register, and the size of the squeezed data that the next store adds to it.
  uint32_t stored_bytes, squeezed_bytes;
};

}  // namespace belay::detail
