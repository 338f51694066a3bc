#pragma once

#include <atomic>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "runtime/core/launch_context.h"
#include "runtime/device/observer.h"
#include "runtime/device/scheduler.h"
#include "runtime/device/whereabouts.h"

namespace belay::detail {

class Device;

namespace ranks {
class PeerLaunch;
}

/// One launch, from its first core to its last.
class KernelRun final : public LaunchContext, private Workload {
 public:
  KernelRun(Device& device, const LaunchPlan& plan);

  void Run();
  /// Null unless the device shares memory with others.
  ranks::PeerLaunch* among_peers() const;
  /// What made the launch fail, once it has ended.
  const std::optional<Finding>& finding() const { return finding_; }
  /// The kind of core that met it, if one did.
  std::optional<CoreKind> faulted_core() const { return fault_ ? std::optional(fault_->place.kind) : std::nullopt; }

  /// Of the faults that cores meet before they notice that the launch has stopped, the lowest core's is reported.
  void RecordFault(const CorePlace& place, Fault fault, const CallStack& calls, Effect effect) override;
  void WakeWaiters() override { scheduler_.Notify(); }

  // For the watchdog's thread. The samples are complete once the scheduler has them all.
  Scheduler& scheduler() { return scheduler_; }
  void RequestSamples();
  std::string DescribeSamples() const { return DescribeWhereabouts(plan(), samples()); }
  void StopAtSamples(const std::string& cause);
  /// Readies OnInterrupted, which cannot ask the dynamic linker itself.
  void FindKernelCode();

  /// From the handler of the watchdog's signal. It does not return if it can cancel the core where it is.
  void OnInterrupted(Core& core, const CallStack& calls);

 private:
  struct CoreFault {
    CorePlace place;
    Fault fault;
    CallStack calls;
    Effect effect;
  };

  TaskGroup* Start(uint32_t group, uint32_t worker) override;
  void Retire(TaskGroup& group, uint32_t worker) override;
  void OnDeadlock(std::span<Task* const> stuck, uint32_t unstarted_groups) override;
  uint64_t DigestMemory(std::span<Task* const> unfinished) override;
  void Sample(const Task& task, const CallStack& calls) override;

  std::span<const CoreSample> samples() const {
    return {samples_.data(), std::min(sample_count_.load(), samples_.size())};
  }

  Device& device_;
  Scheduler scheduler_;
  std::mutex fault_mutex_;
  std::optional<CoreFault> fault_;
  /// A deadlock, or a stop from outside.
  std::optional<Finding> stop_;
  std::optional<Finding> finding_;

  std::vector<CoreSample> samples_;
  std::atomic<size_t> sample_count_ = 0;
  std::vector<Segment> kernel_code_;
  std::atomic<bool> has_kernel_code_ = false;
};

}  // namespace belay::detail
