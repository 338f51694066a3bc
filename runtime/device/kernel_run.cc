#include "runtime/device/kernel_run.h"

#include <cfenv>
#include <string_view>
#include <system_error>
#include <tuple>

#include <numeric>
#include <random>
#include "runtime/core/garbage.h"
#include "runtime/device/crash_handler.h"
#include "runtime/device/device.h"
#include "runtime/device/ranks/peer_launch.h"

namespace belay::detail {
namespace {

uint32_t BlocksAtOnce(const Part& part, CoreRatio ratio) {
  return ratio.cube != 0 ? part.cube_cores : part.vector_cores;
}

/// The block that starts as number `group`. Under --shake, those that fit on the chip together start in any order.
uint32_t BlockOf(const LaunchPlan& plan, uint32_t group) {
  if (!plan.shake_seed) return group;
  const uint32_t wave = BlocksAtOnce(plan.part, plan.ratio), first = group / wave * wave;
  std::vector<uint32_t> order(std::min(wave, plan.blocks - first));
  std::iota(order.begin(), order.end(), first);
  std::ranges::shuffle(order, std::minstd_rand(MixSeed(*plan.shake_seed, first)));
  return order[group - first];
}

/// The host may round in another direction, flush subnormals or trap on a NaN, and none of that may reach a kernel.
/// The pool's threads are started within a launch, so they inherit this mode.
class DefaultFloatingPointMode {
 public:
  DefaultFloatingPointMode() {
    fegetmode(&host_);
    fesetmode(FE_DFL_MODE);
  }
  DefaultFloatingPointMode(const DefaultFloatingPointMode&) = delete;
  ~DefaultFloatingPointMode() { fesetmode(&host_); }

 private:
  femode_t host_;
};

}  // namespace

KernelRun::KernelRun(Device& device, const LaunchPlan& plan)
    : LaunchContext(plan, device.memory(), {device.observers_.begin(), device.observers_.end()}),
      device_(device),
      scheduler_(*this, plan.blocks, BlocksAtOnce(plan.part, plan.ratio),
                 needs().one_thread || plan.shake_seed || plan.peers != nullptr ? 1 : device.threads_) {}

ranks::PeerLaunch* KernelRun::among_peers() const { return static_cast<ranks::PeerLaunch*>(plan().peers); }

void KernelRun::Run() {
  const DefaultFloatingPointMode floating_point_mode;
  const CrashHandler crash_handler;
  for (Observer* observer : device_.observers_) observer->OnLaunchBegin(*this);
  scheduler_.Run(*device_.thread_pool_, among_peers());
  {
    const std::lock_guard lock(fault_mutex_);
    if (stop_ && !(fault_ && fault_->effect == Effect::kStopsLaunch)) {
      finding_ = stop_;
      finding_->effect = Effect::kStopsLaunch;
    } else if (fault_) {
      SourceSite site = Locate(fault_->calls);
      // An assertion is a macro, so what the user's line calls has no name that they know.
      std::string message = fault_->fault.kind == FindingKind::kAssertion ? fault_->fault.message
                                                                          : WithCallName(site, fault_->fault.message);
      finding_ = MakeFinding(fault_->fault.kind, plan().kernel, std::move(site), std::move(message));
      finding_->effect = fault_->effect;
      finding_->cores = NameCores(fault_->place);
    }
  }
  for (Observer* observer : device_.observers_) observer->OnLaunchEnd(*this);
}

void KernelRun::RecordFault(const CorePlace& place, Fault fault, const CallStack& calls, Effect effect) {
  const auto rank = [](const CorePlace& of, Effect its_effect) {
    return std::tuple(its_effect != Effect::kStopsLaunch, of.block, of.kind != CoreKind::kCube, of.sub_block);
  };
  {
    const std::lock_guard lock(fault_mutex_);
    if (!fault_ || rank(place, effect) < rank(fault_->place, fault_->effect))
      fault_ = CoreFault{.place = place, .fault = std::move(fault), .calls = calls, .effect = effect};
  }
  if (effect == Effect::kStopsLaunch) scheduler_.Stop();
}

TaskGroup* KernelRun::Start(uint32_t group, uint32_t worker) {
  const CoreRatio ratio = plan().ratio;
  // SetKernelMode may give cube cores to a kernel that has no code for them.
  const KernelEntry cube_entry = plan().cube_kernel != nullptr ? plan().cube_kernel->entry : [](const void*) {};
  CorePlace place = {
      .kind = CoreKind::kVector, .ratio = ratio, .block = BlockOf(plan(), group), .block_count = plan().blocks};
  try {
    Block& block = device_.core_pools_[worker].Lend(plan().part.arch, ratio);
    for (uint32_t i = 0; i < block.tasks().size(); ++i) {
      const bool is_cube = i < ratio.cube;
      place.kind = is_cube ? CoreKind::kCube : CoreKind::kVector;
      place.sub_block = is_cube ? i : i - ratio.cube;
      static_cast<Core*>(block.tasks()[i])->Assign(*this, place, is_cube ? cube_entry : plan().kernel.entry);
    }
    block.Couple();
    return &block;
  } catch (const std::system_error& error) {
    RecordFault(place, {FindingKind::kIncomplete, fmt::format("the host has no room for this core: {}", error.what())},
                {}, Effect::kStopsLaunch);
    return nullptr;
  }
}

void KernelRun::Retire(TaskGroup& group, uint32_t worker) {
  device_.core_pools_[worker].Return(static_cast<Block&>(group));
}

void KernelRun::OnDeadlock(std::span<Task* const> stuck, uint32_t unstarted_groups) {
  const std::lock_guard lock(fault_mutex_);
  const ranks::PeerLaunch* const peers = among_peers();
  stop_ =
      ReportDeadlock(plan(), peers != nullptr ? peers->DescribeCause() : "no core can go on", stuck, unstarted_groups);
  if (peers != nullptr) peers->Amend(*stop_, stuck);
}

uint64_t KernelRun::DigestMemory(std::span<Task* const> unfinished) {
  uint64_t digest = 0;
  const auto add = [&](std::span<const std::byte> bytes) {
    digest = digest * 31 + std::hash<std::string_view>()({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  };
  for (const Task* task : unfinished) static_cast<const Core*>(task)->ForEachMemory(add);
  device_.memory().ForEachAllocation([&](const Allocation& allocation) {
    // Whoever writes shared memory says so, and reading all of it would make every page resident.
    const bool is_foreign = (plan().foreign_devices >> allocation.device & 1) != 0 && !allocation.is_host;
    if (!allocation.is_shared && !is_foreign) add({allocation.start, allocation.bytes});
  });
  // The kernel's own variables. AddressSanitizer forbids reading the gaps between them.
  for (const Segment& segment : SegmentsOfModuleAt(reinterpret_cast<const void*>(plan().kernel.entry))) {
    if (segment.is_writable && !__has_feature(address_sanitizer)) add(segment.bytes);
  }
  return digest;
}

void KernelRun::RequestSamples() {
  // A worker that is interrupted while it retires a block may show one twice.
  samples_.resize(size_t{2} * (plan().part.cube_cores + plan().part.vector_cores));
  sample_count_ = 0;
  scheduler_.RequestSamples();
}

void KernelRun::Sample(const Task& task, const CallStack& calls) {
  const size_t index = sample_count_++;
  if (index < samples_.size()) samples_[index] = {static_cast<const Core&>(task).place, task.state(), calls};
}

void KernelRun::StopAtSamples(const std::string& cause) {
  {
    const std::lock_guard lock(fault_mutex_);
    if (!stop_) stop_ = ReportStop(plan(), cause, samples());
  }
  scheduler_.Stop();
}

void KernelRun::FindKernelCode() {
  if (has_kernel_code_) return;
  kernel_code_ = SegmentsOfModuleAt(reinterpret_cast<const void*>(plan().kernel.entry));
  has_kernel_code_ = true;
}

void KernelRun::OnInterrupted(Core& core, const CallStack& calls) {
  scheduler_.SampleFromSignal(core, calls);
  if (!scheduler_.stopped() || !has_kernel_code_) return;
  // The runtime and the C library may hold locks or half-made state, so only the kernel's own code is left at once.
  const auto* interrupted = reinterpret_cast<const void*>(calls.addresses().front());
  if (std::ranges::any_of(kernel_code_, [&](const Segment& code) { return code.Contains(interrupted); })) core.Cancel();
  core.is_to_be_cancelled = true;
}

}  // namespace belay::detail
