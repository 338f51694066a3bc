#pragma once

#include "runtime/frontends/op/project.h"

namespace belay::operators {

/// Runs the operator once, reports on standard output, and writes the outputs. Returns whether they are as expected.
bool RunOnce(const Project& project, const Signature& signature, const compiler::OperatorRequest& request);

/// For --compile.
void CompileOnly(const Project& project, const Signature& signature, const compiler::OperatorRequest& request);

}  // namespace belay::operators
