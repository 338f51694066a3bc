// From an element type that is data back to a C++ type.
#pragma once

#include <cstdlib>

#include "belay/numeric/data_type.h"

namespace belay::detail {

/// Calls `visit(T{})` for the one of `Types` that `type` names. The caller has refused all others.
template <typename... Types, class Visit>
void VisitType(DataType type, Visit visit) {
  const bool found = ((type == kDataTypeOf<Types> && (visit(Types{}), true)) || ...);
  if (!found) std::abort();
}

}  // namespace belay::detail
