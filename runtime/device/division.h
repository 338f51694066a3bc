#pragma once

#include <ucontext.h>

namespace belay::detail {

/// The device runs through an integer division by zero, and real kernels make such divisions for results that they do
/// not use. x86 traps. This finishes the trapping instruction as Arm would, and returns false if it is no division.
bool FinishTrappedDivision(ucontext_t& context);

}  // namespace belay::detail
