// Findings in the host's code, which may have been built by any compiler.
#pragma once

#include <string>

#include "runtime/report/finding_sink.h"

namespace belay::detail::check {

/// The calling thread's stack. It is read from the unwinding tables, since host code need not keep frame pointers.
CallStack CaptureHostCalls();

/// The same from the handler of a fault, which stopped the instruction at `program_counter`.
CallStack CaptureFaultingCalls(uintptr_t program_counter);

/// A finding at the host's line. It names no kernel.
Finding MakeHostFinding(Severity severity, FindingKind kind, SourceSite site, std::string message);

/// Its first note, if it has any, is taken for its other side.
void Deliver(const Finding& finding, FindingSink& sink);

}  // namespace belay::detail::check
