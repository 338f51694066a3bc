// How a compile with --sanitizer gets the rules of the device language, which are in a plug-in of clang.
#pragma once

#include <filesystem>

#include "runtime/compiler/driver/options.h"

namespace belay::compiler {

std::filesystem::path RulesPlugIn();

struct LanguageRules {
  Command flags;  ///< For clang.
  /// To follow the source. Where the plug-in cannot load, this makes the checker say so.
  std::string text;
};

/// `unit` is the number that the source's kernels carry.
LanguageRules LanguageRulesFor(const Options& options, uint64_t unit);

}  // namespace belay::compiler
