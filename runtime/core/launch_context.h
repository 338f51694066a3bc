#pragma once

#include <array>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "belay/base/kernel_record.h"
#include "belay/chip/parts.h"
#include "belay/core/thread_index.h"
#include "runtime/base/loaded_code.h"
#include "runtime/core/allocation_map.h"
#include "runtime/core/core_observer.h"
#include "runtime/core/cross_core_flags.h"
#include "runtime/core/mailbox.h"
#include "runtime/core/peer_context.h"
#include "runtime/report/call_stack.h"
#include "runtime/report/finding.h"

namespace belay::detail {

class AccessRuns;

/// What makes a launch one part of a SuperKernel.
struct FusedPart {
  /// The kernel in whose place the part runs.
  const KernelRecord* kernel;
  /// The blocks from here on belong to other parts.
  uint32_t own_blocks;
  bool flushes_cache;
};

/// A launch whose configuration has been checked.
struct LaunchPlan {
  const KernelRecord& kernel;
  const KernelRecord* cube_kernel;
  CoreRatio ratio;
  const void* arguments;
  const Part& part;
  uint32_t blocks;
  uint32_t dynamic_ub_bytes;
  dim3 grid, threads;  ///< Of a SIMT kernel.
  /// The cores start with half and bfloat16_t saturating.
  bool saturates;
  /// The launch starts only once all of its cores are free.
  bool is_batch_mode;
  /// Set if it is an operator's, which will run in programs that its author does not see.
  const char* operator_type = nullptr;
  std::optional<uint64_t> shake_seed;
  /// The stack of a SIMT thread, if aclInit has set it, or 0.
  uint64_t thread_stack_bytes = 0;
  std::optional<FusedPart> fused_part;
  /// What GetHcclContext returns at first.
  std::array<void*, 2> hccl_contexts = {};
  /// For the checker: what the hosts of the ranks had waited for when the launch was submitted, or null.
  const void* known_to_hosts = nullptr;
  /// A bit for each other device that has memory which this one may not use.
  uint64_t foreign_devices = 0;
  /// Null unless the device shares memory with others.
  PeerContext* peers = nullptr;
};

/// What the cores of one launch share, and all that they know of the device around them.
class LaunchContext {
 public:
  /// Stops the launch, unless the instruction is only skipped.
  virtual void RecordFault(const CorePlace& place, Fault fault, const CallStack& calls, Effect effect) = 0;
  /// To be called after making a Condition hold that another core may wait for.
  virtual void WakeWaiters() = 0;

  const LaunchPlan& plan() const { return plan_; }
  const AllocationMap& memory() const { return memory_; }
  const AllocationIndex& allocations() const { return allocations_; }

  bool skips_faults() const { return needs_.skips_faults; }
  bool shows_every_access() const { return needs_.every_access; }
  std::span<CoreObserver* const> observers() const { return observers_; }
  std::span<CoreObserver* const> ObserversOf(const Control& control) const {
    return observers_by_control_[control.index()];
  }

  /// Null unless the observers want every access, and may be shown them in runs.
  AccessRuns* access_runs() const { return access_runs_.get(); }

  CrossCoreFlags& cross_core_flags();
  Mailbox& mailbox(uint32_t block);
  /// Whether the bytes are in a variable of the program, such as a constant table or one declared `__gm__`.
  bool IsProgramData(const void* start, size_t bytes) { return FindProgramData(start, bytes) != nullptr; }
  /// The segment that holds such bytes, or null.
  const Segment* FindProgramData(const void* start, size_t bytes);

 protected:
  LaunchContext(const LaunchPlan& plan, const AllocationMap& memory, std::vector<CoreObserver*> observers);
  ~LaunchContext();

  const CoreObserver::Needs& needs() const { return needs_; }

 private:
  const LaunchPlan plan_;
  const AllocationMap& memory_;
  const AllocationIndex allocations_;
  const std::vector<CoreObserver*> observers_;
  CoreObserver::Needs needs_;
  std::array<std::vector<CoreObserver*>, ControlSet::kCount> observers_by_control_;
  std::unique_ptr<AccessRuns> access_runs_;

  // Most launches need none of these, so each is made when a core first asks.
  std::once_flag cross_core_flags_made_, mailboxes_made_, segments_made_;
  std::optional<CrossCoreFlags> cross_core_flags_;
  std::vector<Mailbox> mailboxes_;
  std::vector<Segment> segments_;
};

}  // namespace belay::detail
