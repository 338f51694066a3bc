// What this process has registered, for those that run operators.
#pragma once

#include "belay/tiling/op/op_def.h"

namespace belay::detail {

/// The operators that have a definition, in the order of their names.
BELAY_TILING_API std::vector<const char*> DefinedOperators();
/// Null if there is none.
BELAY_TILING_API const ops::OpDef* FindDefinition(const char* op_type);

struct TilingClass {
  const char* registered_as;
  TilingClassMaker make;
};
BELAY_TILING_API std::vector<TilingClass> RegisteredTilingClasses();

}  // namespace belay::detail
