// From code addresses to the user's files and lines.
#pragma once

#include <string>
#include <vector>

#include "runtime/report/call_stack.h"

namespace belay::detail {

struct SourceFrame {
  std::string file;  ///< As the compiler was given it.
  std::string path;  ///< Where to open it.
  int line = 0;
  std::string function;
};

struct SourceSite {
  /// The user's frames, inlined ones included, innermost first. Empty if the code has no line information.
  std::vector<SourceFrame> frames;
  /// The function of the SDK that the innermost of them called, or empty.
  std::string api_call;
};

/// Slow, and safe from any thread. The code at the addresses must still be loaded.
SourceSite Locate(const CallStack& calls);

/// A line of a file that is named as it was to the compile that made `code`, from whichever folder that ran in.
SourceFrame LocateInUnitOf(const void* code, const char* file, int line);

/// How many libraries the process has unloaded so far. When it changes, an address may stand for other code.
uint64_t CountUnloadedLibraries();

}  // namespace belay::detail
