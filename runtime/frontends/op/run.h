#pragma once

#include <functional>

#include "runtime/frontends/op/options.h"
#include "runtime/operators/operator.h"

namespace belay::frontends {

/// Runs the operator once, reports on standard output, and writes the outputs. Returns whether they are as expected.
/// `before_run` is called once the kernel has been built.
bool RunOnce(const operators::Operator& op, const OpOptions& options, const std::function<void()>& before_run = {});

/// Runs only its host functions, and reports what tiling chose. The tensors need no memory, so they may be huge.
void TileOnce(const operators::Operator& op, const OpOptions& options);

}  // namespace belay::frontends
