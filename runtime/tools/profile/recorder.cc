#include "runtime/tools/profile/recorder.h"

#include <system_error>

#include "runtime/device/kernel_run.h"
#include "runtime/device/ranks/peer_launch.h"
#include "runtime/tools/profile/core_recorder.h"
#include "runtime/tools/profile/requests.h"

namespace belay::detail::profile {

namespace {

template <typename Kernel>
SourceFrame DeclarationOf(const Kernel& kernel) {
  return LocateInUnitOf(reinterpret_cast<const void*>(kernel.entry), kernel.file, static_cast<int>(kernel.line));
}

/// clang ends the signature of an instance with them, as in "void add(T *) [T = float, kTile = 256]".
std::string TemplateArgumentsOf(const char* signature) {
  const std::string_view text = signature != nullptr ? signature : "";
  const size_t open = text.rfind(") [");
  return open != std::string_view::npos && text.ends_with(']')
             ? std::string(text.substr(open + 3, text.size() - open - 4))
             : "";
}

}  // namespace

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
  launch_ = std::make_unique<LaunchNotes>(Recording{plan.kernel.name, &plan.part, plan.ratio, plan.blocks,
                                                    TapeStore(spill_folder_), DeclarationOf(plan.kernel)});
  launch_->recording.template_arguments = TemplateArgumentsOf(plan.kernel.signature);
  if (plan.operator_type != nullptr) launch_->recording.operator_type = plan.operator_type;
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
  const auto* const* event = std::get_if<const ThreadEvent*>(&footprint.control);
  const bool is_end = event != nullptr ? (*event)->kind == ThreadEvent::Kind::kBlockEnd
                                       : std::holds_alternative<const VectorFunctionEnd*>(footprint.control);
  if ((footprint.work.effort == Effort::kRegisters || footprint.work.effort == Effort::kThreads) && !is_end) return;
  Guarded([&] { cores_[core.slot()]->Add(footprint, requests_->SiteOf(core, footprint)); });
}

void Recorder::OnBuffer(const Core& core, Memory memory, uint32_t offset, uint32_t bytes) {
  if (bytes != 0)
    Guarded([&] { cores_[core.slot()]->AddBuffer(memory, offset, bytes, sites_.Current(core, Pipe::kScalar)); });
}

void Recorder::OnThreadAccess(const Core& core, const ThreadAccess& access, const void* instruction, bool may_merge) {
  if (launch_ == nullptr) return;
  cores_[core.slot()]->AddThreadAccess(access, instruction, may_merge,
                                       [&] { return sites_.Current(core, Pipe::kVector); });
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
    if (!run.finding()) OnRecorded(launch_->recording, sites_);
  });
  launch_.reset();
}

}  // namespace belay::detail::profile
