// Shows the host's classes for the library's tilings in `optiling`. Kernels must not see them there: some use that
// namespace for structs of their own, and mean the plain struct by SoftMaxTiling.
#pragma once

namespace optiling {

namespace belay_library {}
using namespace belay_library;

}  // namespace optiling
