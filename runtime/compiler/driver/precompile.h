#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "runtime/base/process.h"

namespace belay::compiler {

struct CompileResult {
  int status;
  std::string diagnostics;
};

/// Runs `command` on preprocessed `text`, with its preamble precompiled and cached. `goal` holds the options that say
/// what to produce. BELAY_PCH=0 turns the cache off.
CompileResult CompileText(const Command& command, const Command& goal, std::string_view text);

}  // namespace belay::compiler
