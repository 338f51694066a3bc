#include "runtime/device/kernel_run.h"

#include <system_error>
#include <tuple>

#include "runtime/core/crash_handler.h"
#include "runtime/device/deadlock_report.h"
#include "runtime/device/device.h"

namespace belay::detail {
namespace {

uint32_t BlocksAtOnce(const Part& part, CoreRatio ratio) {
  return ratio.cube != 0 ? part.cube_cores : part.vector_cores;
}

Observer::Needs CombineNeeds(std::span<Observer* const> observers) {
  Observer::Needs all;
  for (const Observer* observer : observers) {
    all.one_thread = all.one_thread || observer->needs().one_thread;
    all.every_access = all.every_access || observer->needs().every_access;
    all.skips_faults = all.skips_faults || observer->needs().skips_faults;
  }
  return all;
}

}  // namespace

KernelRun::KernelRun(Device& device, const LaunchPlan& plan)
    : device_(device),
      plan_(plan),
      memory_(device.memory()),
      allocations_(memory_.index()),
      observers_(device.observers()),
      needs_(CombineNeeds(observers_)),
      scheduler_(*this, plan.blocks, BlocksAtOnce(plan.part, plan.ratio), needs_.one_thread ? 1 : device.threads()) {
  for (Observer* observer : observers_) {
    for (size_t control = 0; control < observers_by_control_.size(); ++control) {
      if (observer->interests().Contains(control)) observers_by_control_[control].push_back(observer);
    }
  }
}

void KernelRun::Run() {
  for (Observer* observer : observers_) observer->OnLaunchBegin(*this);
  scheduler_.Run(device_.thread_pool());
  if (fault_ && !is_deadlocked_) {
    SourceSite site = Locate(fault_->calls);
    // An assertion is a macro, so what the user's line calls has no name that they know.
    std::string message = fault_->fault.kind == FindingKind::kAssertion ? fault_->fault.message
                                                                        : WithCallName(site, fault_->fault.message);
    finding_ = MakeFinding(fault_->fault.kind, plan_.kernel, std::move(site), std::move(message));
    finding_->cores = NameCores(fault_->place);
  }
  for (Observer* observer : observers_) observer->OnLaunchEnd(*this);
}

void KernelRun::RecordFault(const CorePlace& place, Fault fault, const CallStack& calls, bool is_skipped) {
  const auto order = [](const CorePlace& of, bool skipped) {
    return std::tuple(skipped, of.block, of.kind != CoreKind::kCube, of.sub_block);
  };
  {
    const std::lock_guard lock(fault_mutex_);
    if (!fault_ || order(place, is_skipped) < order(fault_->place, fault_->was_skipped))
      fault_ = CoreFault{place, std::move(fault), calls, is_skipped};
  }
  if (!is_skipped) scheduler_.Stop();
}

Mailbox& KernelRun::mailbox(uint32_t block) {
  std::call_once(mailboxes_made_, [this] { mailboxes_.resize(plan_.blocks); });
  return mailboxes_[block];
}

CrossCoreFlags& KernelRun::cross_core_flags() {
  std::call_once(cross_core_flags_made_, [&] { cross_core_flags_.emplace(plan_.blocks, plan_.ratio); });
  return *cross_core_flags_;
}

TaskGroup* KernelRun::Start(uint32_t group, uint32_t worker) {
  const CoreRatio ratio = plan_.ratio;
  // SetKernelMode may give cube cores to a kernel that has no code for them.
  const KernelEntry cube_entry = plan_.cube_kernel != nullptr ? plan_.cube_kernel->entry : [](const void*) {};
  CorePlace place = {CoreKind::kVector, ratio, group, plan_.blocks, 0};
  try {
    CatchCrashesOnThisThread();
    Block& block = device_.core_pool(worker).Lend(plan_.part.arch, ratio);
    for (uint32_t i = 0; i < block.tasks().size(); ++i) {
      const bool is_cube = i < ratio.cube;
      place.kind = is_cube ? CoreKind::kCube : CoreKind::kVector;
      place.sub_block = is_cube ? i : i - ratio.cube;
      static_cast<Core*>(block.tasks()[i])->Assign(*this, place, is_cube ? cube_entry : plan_.kernel.entry);
    }
    block.Couple();
    return &block;
  } catch (const std::system_error& error) {
    RecordFault(place, {FindingKind::kCapacity, fmt::format("the host has no room for this core: {}", error.what())},
                {});
    return nullptr;
  }
}

void KernelRun::Retire(TaskGroup& group, uint32_t worker) {
  device_.core_pool(worker).Return(static_cast<Block&>(group));
}

void KernelRun::OnDeadlock(std::span<Task* const> stuck, uint32_t unstarted_groups) {
  is_deadlocked_ = true;
  finding_ = ReportDeadlock(plan_, stuck, unstarted_groups);
}

}  // namespace belay::detail
