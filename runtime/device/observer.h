#pragma once

#include <cstddef>
#include <string>

#include "belay/core/report.h"
#include "runtime/device/global_memory.h"
#include "runtime/isa/footprint.h"

namespace belay::detail {

class Core;
class KernelRun;
struct Finding;

/// Watches the device. Calls for different cores may come from different threads at once; the others come one at a
/// time. Calls that name a core are made on that core's fiber, so they can capture its call stack.
class BELAY_EXPORT Observer {
 public:
  struct Needs {
    bool one_thread = false;
    /// An instruction that would fault is shown to OnFault and skipped. The launch goes on, and still ends in error.
    bool skips_faults = false;
    /// Each load and store of a vector function or of a SIMT thread is shown, and not only their number.
    bool every_access = false;
  };

  virtual ~Observer() = default;
  virtual Needs needs() const { return {}; }
  /// The instructions that OnInstruction is called for.
  virtual ControlSet interests() const { return ControlSet::AllBut<>(); }

  virtual void OnAllocate(const Allocation& /*allocation*/) {}
  virtual void OnFree(const Allocation& /*allocation*/) {}
  /// The host copies or, if `from` is null, fills. Either side may be ordinary host memory.
  virtual void OnHostCopy(const void* /*to*/, const void* /*from*/, size_t /*bytes*/) {}

  virtual void OnLaunchBegin(const KernelRun& /*run*/) {}
  virtual void OnLaunchEnd(const KernelRun& /*run*/) {}
  virtual void OnCoreBegin(const Core& /*core*/) {}
  /// Not called for a core that a fault cut short.
  virtual void OnCoreEnd(const Core& /*core*/) {}

  /// An instruction has passed its checks and is about to execute. One that waits for other cores is shown once its
  /// wait is over.
  virtual void OnInstruction(const Core& /*core*/, const Footprint& /*footprint*/) {}
  virtual void OnFault(const Core& /*core*/, const Fault& /*fault*/) {}
  /// A launch has ended in error. Returns true to take over printing the finding.
  virtual bool TakeFinding(const Finding& /*finding*/, bool /*was_skipped*/) { return false; }
  /// Code built with --sanitizer has implicitly cut `value` down to an unsigned type of `bits` bits.
  virtual void OnTruncation(const Core& /*core*/, uint64_t /*value*/, uint32_t /*bits*/) {}
  /// An API layer has seen a mistake that the device runs through.
  virtual void OnRemark(const Core& /*core*/, Severity /*severity*/, FindingKind /*kind*/,
                        const std::string& /*message*/) {}
};

}  // namespace belay::detail
