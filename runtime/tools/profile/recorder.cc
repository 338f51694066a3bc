#include "runtime/tools/profile/recorder.h"

#include <system_error>

#include "runtime/device/kernel_run.h"
#include "runtime/device/ranks/peer_launch.h"
#include "runtime/tools/profile/core_recorder.h"
#include "runtime/tools/profile/requests.h"

namespace belay::detail::profile {

Recorder::Recorder(std::filesystem::path spill_folder) : spill_folder_(std::move(spill_folder)) {}
Recorder::~Recorder() = default;

template <typename Action>
void Recorder::Guarded(Action action) {
  if (launch_ == nullptr) return;
  try {
    action();
  } catch (const std::system_error& error) {
    cores_.clear();
    launch_.reset();
    OnFailure(error.what());
  }
}

void Recorder::OnLaunchBegin(const KernelRun& run) {
  const LaunchPlan& plan = run.plan();
  sites_.BeginLaunch();
  launch_ = std::make_unique<LaunchNotes>(
      Recording{plan.kernel.name,
                &plan.part,
                plan.ratio,
                plan.blocks,
                TapeStore(spill_folder_),
                {plan.kernel.file, plan.kernel.file, static_cast<int>(plan.kernel.line)}});
  if (const ranks::PeerLaunch* among_peers = run.among_peers()) {
    const uint32_t rank_plus_one = among_peers->peers().presence().page().rank_plus_one;
    if (rank_plus_one != 0) launch_->recording.rank = rank_plus_one - 1;
  }
  requests_ = std::make_unique<Requests>(sites_);
  launch_->recording.tapes.resize(size_t{plan.blocks} * launch_->recording.cores_per_block());
}

void Recorder::OnCoreBegin(const Core& core) {
  Guarded([&] {
    if (core.slot() >= cores_.size()) cores_.resize(core.slot() + 1);
    cores_[core.slot()] = std::make_unique<CoreRecorder>(*launch_, core);
  });
}

void Recorder::OnInstruction(const Core& core, const Footprint& footprint) {
  // Events are most of a kernel's instructions and next to none of its time, so their sites are not worth finding.
  if (const auto* set = std::get_if<SetEvent>(&footprint.control))
    return Guarded([&] { cores_[core.slot()]->Add(*set); });
  if (const auto* wait = std::get_if<WaitEvent>(&footprint.control))
    return Guarded([&] { cores_[core.slot()]->Add(*wait); });
  // A vector or SIMT function tells all of its work when it ends.
  const Work& work = footprint.work;
  if ((work.effort == Effort::kRegisters || work.effort == Effort::kThreads) && work.steps + work.iterative_steps == 0)
    return;
  Guarded([&] { cores_[core.slot()]->Add(footprint, requests_->SiteOf(core, footprint)); });
}

void Recorder::OnCoreEnd(const Core& core) {
  Guarded([&] { cores_[core.slot()]->Finish(); });
}

void Recorder::OnLaunchEnd(const KernelRun& run) {
  cores_.clear();
  Guarded([&] {
    if (sites_.TakeOverflow()) {
      throw std::system_error(EOVERFLOW, std::generic_category(),
                              "the launch issues instructions from more than 65,535 call stacks; split the kernel");
    }
    launch_->recording.first_block_writes.assign(launch_->written.begin(), launch_->written.end());
    if (!run.finding()) OnRecorded(launch_->recording, sites_);
  });
  launch_.reset();
}

}  // namespace belay::detail::profile
