#pragma once

#include <string>
#include <string_view>

#include "runtime/base/process.h"

namespace belay::compiler {

/// Makes clang quote each diagnostic in the form that RestoreSourceText reads.
inline const Command kPlainDiagnosticFlags = {"-fno-color-diagnostics",
                                              "-fcaret-diagnostics",
                                              "-fshow-column",
                                              "-fmessage-length=0",
                                              "-fcaret-diagnostics-max-lines=1",
                                              "-fno-diagnostics-show-line-numbers",
                                              "-fno-diagnostics-fixit-info"};

/// clang quotes the rewritten text that it compiled. This puts the lines of the user's files back.
std::string RestoreSourceText(std::string_view diagnostics);

}  // namespace belay::compiler
