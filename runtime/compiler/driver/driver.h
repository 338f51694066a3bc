#pragma once

#include <functional>
#include <set>

#include "runtime/compiler/driver/options.h"

namespace belay::compiler {

/// Does all that `options` asks: compiles the sources, then links or archives. For a program or a library it returns
/// the headers that were read.
std::set<std::string> Build(const Options& options);

/// Runs the body of a command's `main`, and turns what it throws into a message and an exit status.
int RunCommand(const char* name, const std::function<void()>& body);

}  // namespace belay::compiler
