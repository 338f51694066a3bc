#pragma once

#include <ucontext.h>

#include <array>

#include "runtime/device/signal_loan.h"
#include "runtime/report/call_stack.h"

namespace belay::detail {

class Core;

/// While it lives, a crash of kernel code is a fault of its core. Crashes of host code go where they went before.
class CrashHandler {
 public:
  CrashHandler();

 private:
  std::array<SignalLoan, 5> loans_;
};

/// Where a signal has interrupted the core.
CallStack InterruptedCalls(const Core& core, const ucontext_t& context);

}  // namespace belay::detail
