#pragma once

#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "belay/base/kernel_record.h"
#include "belay/chip/parts.h"
#include "belay/language/thread_types.h"
#include "runtime/core/cross_core_flags.h"
#include "runtime/core/mailbox.h"
#include "runtime/device/observer.h"
#include "runtime/device/scheduler.h"
#include "runtime/isa/fault.h"
#include "runtime/report/finding.h"

namespace belay::detail {

class Device;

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
};

/// One launch, from its first core to its last.
class KernelRun final : private Workload {
 public:
  KernelRun(Device& device, const LaunchPlan& plan);

  void Run();
  /// What made the launch fail, once it has ended.
  const std::optional<Finding>& finding() const { return finding_; }
  /// Whether that is only an instruction that was skipped.
  bool was_skipped() const { return fault_ && fault_->was_skipped && !is_deadlocked_; }
  bool skips_faults() const { return needs_.skips_faults; }
  bool shows_every_access() const { return needs_.every_access; }

  /// Stops the launch, unless the instruction is skipped. Of the faults that cores meet before they notice, the lowest
  /// core's is reported.
  void RecordFault(const CorePlace& place, Fault fault, const CallStack& calls, bool is_skipped = false);

  const LaunchPlan& plan() const { return plan_; }
  const void* arguments() const { return plan_.arguments; }
  const GlobalMemory& memory() const { return memory_; }
  const AllocationIndex& allocations() const { return allocations_; }
  std::span<Observer* const> observers() const { return observers_; }
  std::span<Observer* const> ObserversOf(const Control& control) const {
    return observers_by_control_[control.index()];
  }
  Scheduler& scheduler() { return scheduler_; }
  CrossCoreFlags& cross_core_flags();
  Mailbox& mailbox(uint32_t block);

 private:
  struct CoreFault {
    CorePlace place;
    Fault fault;
    CallStack calls;
    bool was_skipped;
  };

  TaskGroup* Start(uint32_t group, uint32_t worker) override;
  void Retire(TaskGroup& group, uint32_t worker) override;
  void OnDeadlock(std::span<Task* const> stuck, uint32_t unstarted_groups) override;

  Device& device_;
  const LaunchPlan plan_;
  const GlobalMemory& memory_;
  const AllocationIndex allocations_;
  const std::span<Observer* const> observers_;
  const Observer::Needs needs_;
  std::array<std::vector<Observer*>, ControlSet::kCount> observers_by_control_;
  Scheduler scheduler_;
  std::once_flag cross_core_flags_made_;
  std::optional<CrossCoreFlags> cross_core_flags_;
  std::once_flag mailboxes_made_;
  std::vector<Mailbox> mailboxes_;
  std::mutex fault_mutex_;
  std::optional<CoreFault> fault_;
  std::optional<Finding> finding_;
  bool is_deadlocked_ = false;
};

}  // namespace belay::detail
