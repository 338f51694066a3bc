// The JSON file that a program gives to aclInit.
#pragma once

#include <cstdint>

namespace belay::detail {

/// Takes what Belay models from the file. Throws a Failure if it is not JSON. A null or empty path resets all that.
void Configure(const char* path);

/// `simt_stack_size`, or 0.
uint64_t ConfiguredThreadStackBytes();

}  // namespace belay::detail
