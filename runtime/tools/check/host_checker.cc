#include "runtime/tools/check/host_checker.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "runtime/core/allocation_names.h"
#include "runtime/device/kernel_run.h"
#include "runtime/tools/check/context.h"
#include "runtime/tools/check/cover.h"
#include "runtime/tools/check/host_findings.h"
#include "runtime/tools/check/race.h"

namespace belay::detail::check {

thread_local HostChecker::Touched* HostChecker::running_ = nullptr;

/// Collects what a device's kernels touch. A checked launch runs on the thread that runs its task.
class HostChecker::DeviceObserver final : public Observer {
 public:
  explicit DeviceObserver(HostChecker& checker) : checker_(checker) {}

  Needs needs() const override { return {.one_thread = true}; }
  ControlSet interests() const override { return kAllButEvents; }

  void OnAllocate(const Allocation& allocation) override { checker_.OnAllocate(allocation); }
  void OnFree(const Allocation& allocation) override { checker_.OnFree(allocation); }

  void OnLaunchBegin(const KernelRun& run) override {
    recent_ = {};
    if (running_ == nullptr) return;
    const LaunchPlan& plan = run.plan();
    running_->actor->core_share =
        static_cast<double>(plan.blocks) / (plan.ratio.cube != 0 ? plan.part.cube_cores : plan.part.vector_cores);
    running_->actor->is_batch_mode = plan.is_batch_mode;
  }

  void OnInstruction(const Core& core, const Footprint& footprint) override {
    if (running_ == nullptr) return;
    const auto* signal = std::get_if<CrossCoreSet>(&footprint.control);
    if (signal != nullptr && signal->scope == FlagScope::kAllOfKind && core.place.block_count > 1)
      running_->actor->has_barrier = true;
    for (const Access& access : footprint.accesses()) Note(core, access);
  }

  RunNeeds NeedsOfRuns(const Core& /*core*/, const Footprint& footprint) override {
    return {.runs = running_ != nullptr && footprint.accesses().front().start.memory == Memory::kGlobal};
  }

  void OnRuns(const Core& core, const Footprint& footprint, std::span<const ByteRange> runs) override {
    for (const ByteRange& run : runs) Note(core, run.Like(footprint.accesses().front()));
  }

 private:
  void Note(const Core& core, const Access& access) {
    const Allocation* allocation =
        access.start.memory == Memory::kGlobal ? core.run().memory().Near(access.start.host) : nullptr;
    if (allocation == nullptr || allocation->is_of_library) return;
    const Mode mode = access.mode == AccessMode::kAtomic ? Mode::kUpdatesAtomically
                      : access.writes()                  ? Mode::kWrites
                                                         : Mode::kReads;
    auto& [recent_allocation, bytes] = recent_[Index(mode)];
    if (std::exchange(recent_allocation, allocation) != allocation) bytes = &running_->Of(*allocation, mode);
    ForEachCoveringRun(access, [&](uint64_t offset, uint64_t count) { bytes->Add(access.start.host + offset, count); });
  }

  HostChecker& checker_;
  std::array<std::pair<const Allocation*, ByteSet*>, Index(Mode::kFrees)> recent_ = {};
};

SourceSite HostChecker::Actor::Site() const {
  SourceSite site = Locate(calls);
  // A kernel launches itself, so its own first line stands before the one with the angle brackets.
  if (is_kernel && site.frames.size() > 1) site.frames.erase(site.frames.begin());
  return site;
}

bool HostChecker::Actor::IsKnownTo(const StreamClock& later) const {
  const auto known = later.find(*stream);
  return known != later.end() && known->second >= clock.at(*stream);
}

ByteSet& HostChecker::Touched::Of(const Allocation& allocation, Mode mode) { return sets[{allocation.start, mode}]; }

HostChecker::HostChecker(System& system, FindingSink& sink, Leaks leaks)
    : system_(system),
      sink_(sink),
      leaks_(leaks),
      fences_(system.memory(), [this](const void* owner, const CallStack& calls) { OnHostFault(owner, calls); }) {
  system.streams().SetObserver(this);
  for (Device& device : system.devices())
    device.Attach(*observers_.emplace_back(std::make_unique<DeviceObserver>(*this)));
}

HostChecker::~HostChecker() {
  system_.streams().SetObserver(nullptr);
  for (Device& device : system_.devices()) device.Detach(*observers_[device.id()]);
}

void HostChecker::OnAllocate(const Allocation& allocation) {
  if (allocation.is_host || allocation.is_reserved || allocation.is_of_library) return;
  fences_.Raise(allocation, allocation.start, allocation.bytes, /*allows_reads=*/false, nullptr);
  if (leaks_ == Leaks::kAreIgnored) return;
  const std::lock_guard lock(mutex_);
  origins_[&allocation] = {.calls = CaptureHostCalls()};
}

void HostChecker::Share(const Allocation& allocation) { fences_.Forget(allocation); }

void HostChecker::OnFree(const Allocation& allocation) {
  fences_.Forget(allocation);
  const std::lock_guard lock(mutex_);
  if (uses_.contains(allocation.start)) {
    // A framework's allocator frees memory in a task of a stream.
    const Actor actor = running_ != nullptr
                            ? *running_->actor
                            : Actor{.name = "the host", .calls = CaptureHostCalls(), .clock = host_clock_};
    FindRaces(actor, allocation.start, Mode::kFrees, nullptr);
    uses_.erase(allocation.start);
  }
  const auto origin = origins_.extract(&allocation);
  if (origin.empty() || origin.mapped().is_used) return;
  Deliver(MakeHostFinding(Severity::kWarning, FindingKind::kLeak, Locate(origin.mapped().calls),
                          fmt::format("no kernel uses these {} bytes of device memory", allocation.bytes)),
          sink_);
}

void HostChecker::ReportLeaks() {
  const std::lock_guard lock(mutex_);
  for (const auto& [allocation, origin] : std::exchange(origins_, {})) {
    Deliver(MakeHostFinding(Severity::kWarning, FindingKind::kLeak, Locate(origin.calls),
                            fmt::format("these {} bytes of device memory are never freed", allocation->bytes)),
            sink_);
  }
}

void HostChecker::OnSubmit(StreamTask& task) {
  const bool touches_memory = std::holds_alternative<KernelTask>(task.work) ||
                              std::holds_alternative<CopyTask>(task.work) ||
                              std::holds_alternative<StreamWork>(task.work);
  // A task of a graph keeps the line at which it was captured.
  if (touches_memory && task.calls.addresses().empty()) task.calls = CaptureHostCalls();
  const std::lock_guard lock(mutex_);
  task.host_clock = host_clock_;
}

void HostChecker::NoteCopy(const CopyTask& copy, Touched& touched) {
  const auto note = [&](const std::byte* start, size_t pitch, Mode mode) {
    const Allocation* allocation = system_.memory().Near(start);
    if (allocation == nullptr || allocation->is_of_library) return;
    fences_.Open(start);
    for (size_t row = 0; row < copy.rows; ++row) touched.Of(*allocation, mode).Add(start + row * pitch, copy.width);
  };
  note(copy.to, copy.to_pitch, Mode::kWrites);
  note(copy.from, copy.from_pitch, Mode::kReads);
}

// The host may go on while such a task waits for its peers, so what it uses is entered before it runs.
void HostChecker::NotePeerTask(const PeerTask& work, Touched& touched) {
  touched.actor->name = work.name;
  for (const auto& [ranges, mode] : {std::pair(&work.reads, Mode::kReads), std::pair(&work.writes, Mode::kWrites)}) {
    for (const std::span<const std::byte> bytes : *ranges) {
      const Allocation* allocation = system_.memory().Near(bytes.data());
      if (allocation == nullptr || allocation->is_of_library) continue;
      fences_.Open(bytes.data());
      touched.Of(*allocation, mode).Add(bytes.data(), bytes.size());
      if (const auto origin = origins_.find(allocation); origin != origins_.end()) origin->second.is_used = true;
    }
  }
  for (const auto& [key, bytes] : touched.sets) FindRaces(*touched.actor, key.first, key.second, &bytes);
  Remember(touched);
  touched.sets.clear();
}

void HostChecker::OnTaskBegin(const Stream& stream, const StreamTask& task) {
  const std::lock_guard lock(mutex_);
  StreamClock& clock = stream_clocks_[stream.id];
  Join(clock, task.host_clock);
  ++clock[stream.id];
  if (const auto* wait = std::get_if<WaitTask>(&task.work)) return Join(clock, wait->marker->clock);
  if (const auto* record = std::get_if<RecordTask>(&task.work)) return Join(record->marker->clock, clock);
  if (std::holds_alternative<ChoiceTask>(task.work)) return;
  // The callback may use all that its stream has done.
  if (std::holds_alternative<HostTask>(task.work)) return LearnOfHost(clock);
  if (const auto* wait = std::get_if<ValueWaitTask>(&task.work)) {
    const Allocation* allocation = system_.memory().Near(wait->address);
    ByteSet word;
    word.Add(wait->address, sizeof(*wait->address));
    if (allocation == nullptr || !uses_.contains(allocation->start)) return;
    for (const Use& use : uses_[allocation->start]) {
      if (use.mode != Mode::kReads && use.bytes.CountShared(word) != 0) Join(clock, use.actor->clock);
    }
    return;
  }

  running_ =
      new Touched{.actor = std::make_shared<Actor>(Actor{.calls = task.calls, .stream = stream.id, .clock = clock})};
  fences_.Enter();
  if (const auto* copy = std::get_if<CopyTask>(&task.work)) {
    running_->actor->name = copy->from != nullptr ? "a copy" : "a fill";
    return NoteCopy(*copy, *running_);
  }
  if (const auto* work = std::get_if<StreamWork>(&task.work)) {
    running_->actor->name = work->name;
    for (const auto& [regions, mode] : {std::pair(&work->reads, Mode::kReads), {&work->writes, Mode::kWrites}}) {
      for (const TensorBytes& region : *regions) {
        const Allocation* allocation = system_.memory().Near(region.start);
        if (allocation == nullptr || allocation->is_of_library) continue;
        fences_.Open(region.start);
        ByteSet& bytes = running_->Of(*allocation, mode);
        region.ForEachRun([&](const std::byte* start) { bytes.Add(start, region.run_bytes); });
      }
    }
    return;
  }
  if (const auto* work = std::get_if<PeerTask>(&task.work)) return NotePeerTask(*work, *running_);
  const KernelTask& launch = std::get<KernelTask>(task.work);
  running_->actor->name = fmt::format("kernel {}", launch.kernel->name);
  running_->actor->is_kernel = true;
  // Opening what the arguments point to spares most faults, at each of which a debugger would stop.
  for (size_t at = 0; at + sizeof(void*) <= launch.argument_bytes; at += sizeof(void*)) {
    const void* word = nullptr;
    std::memcpy(&word, static_cast<const std::byte*>(launch.arguments()) + at, sizeof(word));
    fences_.Open(word);
  }
}

void HostChecker::OnTaskEnd(const Stream& stream, const StreamTask& task) {
  const std::unique_ptr<Touched> touched(std::exchange(running_, nullptr));
  if (touched == nullptr) return;
  const std::lock_guard lock(mutex_);
  const auto* copy = std::get_if<CopyTask>(&task.work);
  if (touched->actor->is_kernel) CheckBarriers(stream, touched->actor);
  for (const auto& [key, bytes] : touched->sets) {
    FindRaces(*touched->actor, key.first, key.second, &bytes);
    const auto origin = origins_.find(system_.memory().Near(key.first));
    if (copy == nullptr && origin != origins_.end()) origin->second.is_used = true;
  }
  Remember(*touched);
  const auto fence_if_pinned = [&](const std::byte* start, bool allows_reads) {
    const Allocation* allocation = system_.memory().Near(start);
    if (allocation == nullptr || !allocation->is_host || copy->rows != 1) return;
    fence_owners_[touched->actor.get()] = touched->actor;
    fences_.Raise(*allocation, start, copy->width, allows_reads, touched->actor.get());
  };
  if (copy != nullptr) fence_if_pinned(copy->to, /*allows_reads=*/false);
  if (copy != nullptr) fence_if_pinned(copy->from, /*allows_reads=*/true);
  fences_.Leave();
}

void HostChecker::OnHostCopyBegin(const CopyTask& copy) {
  fences_.Enter();
  Touched touched;
  const std::lock_guard lock(mutex_);
  if (uses_.empty()) {
    fences_.Open(copy.to);
    fences_.Open(copy.from);
    return;
  }
  NoteCopy(copy, touched);
  const Actor host = {.name = "the host", .calls = CaptureHostCalls(), .clock = host_clock_};
  for (const auto& [key, bytes] : touched.sets) FindRaces(host, key.first, key.second, &bytes);
}

void HostChecker::OnHostCopyEnd() { fences_.Leave(); }

void HostChecker::OnHostWait(const Marker& marker) {
  const std::lock_guard lock(mutex_);
  LearnOfHost(marker.clock);
}

void HostChecker::LearnOfHost(const StreamClock& clock) {
  Join(host_clock_, clock);
  // Every task that is submitted from now on comes after these.
  const auto is_over = [&](const Actor& actor) { return actor.IsKnownTo(host_clock_); };
  for (auto& [allocation, uses] : uses_) std::erase_if(uses, [&](const Use& use) { return is_over(*use.actor); });
  std::erase_if(uses_, [](const auto& entry) { return entry.second.empty(); });
  std::erase_if(last_kernels_, [&](const auto& entry) { return is_over(*entry.second); });
  fences_.Remove([&](const void* owner) { return is_over(*fence_owners_.at(owner)); });
  std::erase_if(fence_owners_, [&](const auto& entry) { return is_over(*entry.second); });
}

void HostChecker::OnHostFault(const void* owner, const CallStack& calls) {
  const std::lock_guard lock(mutex_);
  if (owner == nullptr) {
    return Deliver(
        MakeHostFinding(Severity::kError, FindingKind::kOutOfBounds, Locate(calls),
                        "the host uses a pointer to device memory, which it cannot reach; copy with aclrtMemcpy"),
        sink_);
  }
  if (const auto copy = fence_owners_.find(owner); copy != fence_owners_.end())
    ReportRace({.name = "the host", .calls = calls}, "uses pinned memory", *copy->second, Mode::kFrees);
}

void HostChecker::FindRaces(const Actor& actor, const std::byte* allocation, Mode mode, const ByteSet* bytes) {
  const auto found = uses_.find(allocation);
  if (found == uses_.end()) return;
  for (const Use& use : found->second) {
    const bool is_compatible = use.mode == mode && mode != Mode::kWrites;
    if (is_compatible || use.actor->IsKnownTo(actor.clock)) continue;
    const Allocation* owner = system_.memory().Near(allocation);
    const std::optional<std::string> name = owner != nullptr ? FindName(*owner) : std::nullopt;
    if (bytes == nullptr) {
      ReportRace(actor, "frees " + name.value_or("memory"), *use.actor, use.mode);
    } else if (const uint64_t shared = bytes->CountShared(use.bytes); shared != 0) {
      ReportRace(
          actor,
          fmt::format("{} {} bytes{}", mode == Mode::kReads ? "reads" : "writes", shared, name ? " of " + *name : ""),
          *use.actor, use.mode);
    }
  }
}

void HostChecker::ReportRace(const Actor& later, const std::string& deed, const Actor& earlier, Mode earlier_mode) {
  const char* activity = earlier_mode == Mode::kReads ? "reading" : earlier_mode == Mode::kFrees ? "using" : "writing";
  Finding finding = MakeHostFinding(Severity::kError, FindingKind::kStreamRace, later.Site(),
                                    fmt::format("{} {} that {}{} may still be {}", later.name, deed, earlier.name,
                                                later.stream ? " on another stream" : "", activity));
  finding.notes = {{earlier.Site(), "it was given to its stream here"},
                   {finding.site, later.stream ? "order the two with aclrtRecordEvent and aclrtStreamWaitEvent"
                                               : "wait for that stream first, with aclrtSynchronizeStream"},
                   {finding.site, kHowToShake}};
  Deliver(finding, sink_);
}

void HostChecker::Remember(Touched& touched) {
  for (auto& [key, bytes] : touched.sets) {
    std::vector<Use>& uses = uses_[key.first];
    // Whatever races with an earlier use of the same bytes races with this one too, so a loop leaves only its last.
    constexpr size_t kCandidates = 8;
    const auto recent = uses.end() - static_cast<ptrdiff_t>(std::min(uses.size(), kCandidates));
    const auto is_superseded = [&](const Use& use) {
      return use.mode == key.second && use.actor->IsKnownTo(touched.actor->clock) && bytes.Includes(use.bytes);
    };
    uses.erase(std::remove_if(recent, uses.end(), is_superseded), uses.end());
    uses.push_back({touched.actor, key.second, std::move(bytes)});
  }
}

void HostChecker::CheckBarriers(const Stream& stream, const std::shared_ptr<const Actor>& kernel) {
  const auto is_exposed = [](const Actor& actor) { return actor.has_barrier && !actor.is_batch_mode; };
  for (const auto& [key, other] : last_kernels_) {
    if (std::get<0>(key) != stream.device.id() || other->IsKnownTo(kernel->clock)) continue;
    if (!is_exposed(*kernel) && !is_exposed(*other)) continue;
    // Each of two such kernels can take the cores that the other one's barrier is waiting for.
    const bool can_hang = is_exposed(*kernel) && is_exposed(*other) && kernel->core_share + other->core_share > 1;
    const Actor &exposed = is_exposed(*kernel) ? *kernel : *other, &beside = is_exposed(*kernel) ? *other : *kernel;
    Finding finding = MakeHostFinding(
        can_hang ? Severity::kError : Severity::kWarning, FindingKind::kDeadlock, exposed.Site(),
        fmt::format("{} has a barrier over all of its cores and no batch mode, while {} may run on another stream{}",
                    exposed.name, beside.name,
                    can_hang ? "; the device has too few cores for both, so they can hang" : ""));
    finding.notes = {{beside.Site(), "the other kernel is launched here"},
                     {finding.site, "mark the kernel __schedmode__(1), or call SetScheduleMode(1) in its tiling"}};
    Deliver(finding, sink_);
  }
  last_kernels_[{stream.device.id(), stream.id, kernel->has_barrier}] = kernel;
}

}  // namespace belay::detail::check
