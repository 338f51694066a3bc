// The groups of ranks in which an operator communicates, as OpDef::MC2 declares them.
#pragma once

#include "runtime/operators/call.h"

namespace belay::operators {

/// The indices of the attributes that name the groups. Throws Error if the definition lacks one of them.
std::vector<size_t> GroupAttributesOf(const Signature& signature);

/// Gives this thread's next launch the contexts of the call's groups. Throws Error if the device is not in them.
void UseGroupsOf(const Call& call, void* stream);

}  // namespace belay::operators
