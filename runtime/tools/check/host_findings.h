// Findings in the host's code, which may have been built by any compiler.
#pragma once

#include <string>

#include "runtime/report/finding_sink.h"

namespace belay::detail::check {

/// The calling thread's stack. It is read from the unwinding tables, since host code need not keep frame pointers.
CallStack CaptureHostCalls();

/// A finding at the host's line. It names no kernel.
Finding MakeHostFinding(Severity severity, FindingKind kind, const CallStack& calls, std::string message);

/// Its first note, if it has any, is taken for its other side.
void Deliver(const Finding& finding, FindingSink& sink);

}  // namespace belay::detail::check
