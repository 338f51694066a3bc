// The plain structs by which a kernel reads the bytes of the host's tiling classes.
#pragma once

#include <string>

#include "runtime/operators/signature.h"

namespace belay::operators {

struct TilingStructs {
  std::string definitions;   ///< Source text for the kernel.
  std::string name_for_key;  ///< Of the class that is registered for the key or for the operator, or empty.
};

TilingStructs DefineTilingStructs(const Signature& signature, uint64_t key);

}  // namespace belay::operators
