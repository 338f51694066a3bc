#pragma once

#include <functional>
#include <set>
#include <string_view>

#include "runtime/compiler/driver/options.h"

namespace belay::compiler {

/// Told of the files that each source has read, itself included.
using SourceObserver = std::function<void(const Input& source, const std::set<std::string>& files_read)>;

/// Does all that `options` asks: compiles the sources, then links or archives. Returns what belongs on standard
/// output, which is the text of -E without -o. The tools write their own diagnostics to standard error.
std::string Build(const Options& options, const SourceObserver& on_compiled = {});

}  // namespace belay::compiler
