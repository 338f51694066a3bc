// Calls a vector function.
#pragma once

#include "belay/language/vector_types.h"

template <auto funcPtr, typename... Args>
void asc_vf_call(Args&&... args) {
  __VEC_SCOPE__ { funcPtr(args...); }
}
