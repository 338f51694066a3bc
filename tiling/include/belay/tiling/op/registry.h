// What this process has registered, for those that run operators.
#pragma once

#include "belay/tiling/op/op_def.h"

namespace belay::detail {

/// Holds what host code registers. The process has one, and each project that Belay loads has its own.
struct Registry;

/// It is never destroyed, as the code that it points to is never unloaded.
BELAY_TILING_API Registry& MakeRegistry();

/// While it lives, this thread registers in `registry` and looks things up there. Null stands for the process's own.
class BELAY_TILING_API RegistryScope {
 public:
  explicit RegistryScope(Registry* registry);
  ~RegistryScope();
  RegistryScope(const RegistryScope&) = delete;
  RegistryScope& operator=(const RegistryScope&) = delete;

 private:
  Registry* previous_;
};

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
