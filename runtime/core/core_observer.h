#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>

#include "belay/core/report.h"
#include "runtime/isa/footprint.h"

namespace belay::detail {

class Core;
class RegisterWatcher;
class ThreadWatcher;

struct ByteRange {
  bool Holds(const std::byte* start, uint64_t bytes) const { return start >= begin && start + bytes <= end; }
  void Intersect(ByteRange other) {
    begin = std::max(begin, other.begin);
    end = std::min(end, other.end);
  }
  /// An access like `element`, to all of these bytes.
  Access Like(const Access& element) const {
    Access whole = element;
    whole.start.host = begin;
    whole.extent = whole.shape.run_bytes = end - begin;
    return whole;
  }

  std::byte* begin = nullptr;
  std::byte* end = nullptr;
};

/// What a core tells those who watch it. Each call is made on that core's fiber, so it can capture the call stack.
/// Calls for different cores may come from different threads at once.
class BELAY_EXPORT CoreObserver {
 public:
  struct Needs {
    bool one_thread = false;
    /// An instruction that would fault is shown to OnFault and skipped. The launch goes on, and still ends in error.
    bool skips_faults = false;
    /// Each load and store of a vector function or of a SIMT thread is shown, and not only their number. Those of code
    /// built with --sanitizer are also kept out of the host's memory.
    bool every_access = false;
  };

  virtual ~CoreObserver() = default;
  virtual Needs needs() const { return {}; }
  /// The instructions that OnInstruction is called for.
  virtual ControlSet interests() const { return ControlSet::AllBut<>(); }

  /// What is to be shown the data that passes through vector registers, if anything.
  virtual RegisterWatcher* register_watcher() { return nullptr; }

  /// What is to be shown the accesses of SIMT threads by their instructions, if anything.
  virtual ThreadWatcher* thread_watcher() { return nullptr; }

  virtual void OnCoreBegin(const Core& /*core*/) {}
  /// Not called for a core that a fault cut short.
  virtual void OnCoreEnd(const Core& /*core*/) {}

  /// An instruction has passed its checks and is about to execute. One that waits for other cores is shown once its
  /// wait is over.
  virtual void OnInstruction(const Core& /*core*/, const Footprint& /*footprint*/) {}

  // Accesses of a few bytes may be collected into runs, as access_runs.h describes. In these four calls the footprint
  // is that of one such access. An observer that overrides none of them is shown each access as an instruction.
  struct RunNeeds {
    bool forbids_runs = false;
    bool each_access = false;  ///< OnAccessInRun is to be called.
    bool runs = false;         ///< OnRuns is to be called.
  };
  /// For all the accesses of this kind from this place, until the core does anything else.
  virtual RunNeeds NeedsOfRuns(const Core& /*core*/, const Footprint& /*footprint*/) { return {.each_access = true}; }
  /// Leaves in `quiet`, which holds the access, only bytes that need none of what OnInstruction would do beyond the
  /// next two calls. The answer serves all accesses that agree in their buffer, in whether they write and whether they
  /// steer.
  virtual void NarrowRun(const Core& /*core*/, const Footprint& /*footprint*/, ByteRange& /*quiet*/) {}
  virtual void OnAccessInRun(const Core& core, const Footprint& footprint) { OnInstruction(core, footprint); }
  /// The bytes that such accesses have touched last. The instruction that the footprint points to no longer exists.
  virtual void OnRuns(const Core& /*core*/, const Footprint& /*footprint*/, std::span<const ByteRange> /*runs*/) {}

  virtual void OnFault(const Core& /*core*/, const Fault& /*fault*/) {}
  /// Whether the user has accepted this fault, so that its instruction may run in spite of it.
  virtual bool Excuses(const Core& /*core*/, const Fault& /*fault*/) { return false; }
  /// Code built with --sanitizer loads from or stores to the scratchpad that the cores of its block share.
  virtual void OnSharedBufferAccess(const Core& /*core*/, uint32_t /*offset*/, uint32_t /*bytes*/, bool /*writes*/) {}
  /// Code built with --sanitizer has implicitly cut `value` down to an unsigned type of `bits` bits.
  virtual void OnTruncation(const Core& /*core*/, uint64_t /*value*/, uint32_t /*bits*/) {}
  /// Code built with --sanitizer is about to write this field of the core's special registers.
  virtual void OnRegisterWrite(const Core& /*core*/, const void* /*field*/) {}
  /// A TPipe has set these bytes aside as one buffer. No bytes stand for the end of all its buffers.
  virtual void OnBuffer(const Core& /*core*/, Memory /*memory*/, uint32_t /*offset*/, uint32_t /*bytes*/) {}
  /// An API layer has seen a mistake that the device runs through.
  virtual void OnRemark(const Core& /*core*/, Severity /*severity*/, FindingKind /*kind*/,
                        const std::string& /*message*/) {}
};

}  // namespace belay::detail
