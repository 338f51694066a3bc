#pragma once

#include <ucontext.h>

#include <array>
#include <optional>

#include "belay/export.h"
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

/// Gets the first look at each access that faults, in a kernel or in host code.
class FaultFilter {
 public:
  /// Returns true once it has made the access possible, which is then tried again. It runs in a signal's handler.
  virtual bool OnFault(const void* address, uintptr_t program_counter, bool is_for_device) = 0;

 protected:
  ~FaultFilter() = default;
};

/// Null removes it.
void SetFaultFilter(FaultFilter* filter);

/// While it lives, this thread touches memory on a device's behalf, and not as the host.
class BELAY_EXPORT AccessForDevice {
 public:
  AccessForDevice();
  ~AccessForDevice();
  AccessForDevice(const AccessForDevice&) = delete;

 private:
  /// Its faults must reach the filter, even if the program has set handlers of its own.
  std::optional<CrashHandler> handler_;
};

/// Where a signal has interrupted the core.
CallStack InterruptedCalls(const Core& core, const ucontext_t& context);

}  // namespace belay::detail
