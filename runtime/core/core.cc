#include "runtime/core/core.h"

#include <algorithm>
#include <atomic>

#include "belay/core/block_index.h"
#include "belay/core/issue.h"
#include "belay/core/on_chip_array.h"
#include "runtime/core/access_runs.h"
#include "runtime/core/garbage.h"
#include "runtime/core/launch_context.h"
#include "runtime/core/simt/thread_block.h"
#include "runtime/execute/tile_copy.h"

__thread int64_t block_idx = 0;
__thread int64_t block_num = 0;

namespace belay::detail {

__thread CoreState* current_core = nullptr;

namespace {

std::atomic<uint32_t> cores_made = 0;

}  // namespace

Core::Core(Arch chip, CoreKind kind) : CoreState{.place = {.kind = kind}, .arch = chip}, slot_(cores_made++) {
  for (size_t i = 0; i < kOnChipMemoryCount; ++i) {
    if (OwnerOf(static_cast<Memory>(i)) == kind && ArchitectureOf(chip).capacities[i] != 0)
      own_memories_[i] = std::make_unique<OnChipMemory>(chip, static_cast<Memory>(i));
  }
}

Core::~Core() = default;

ThreadBlock& Core::MakeThreads() {
  threads_ = std::make_unique<ThreadBlock>(*this);
  return *threads_;
}

std::string Core::WithThread(std::string message) const {
  return is_in_thread() ? fmt::format("{}, in {}", message, threads_->NameThread(ThreadRank(), place.block)) : message;
}

CallStack Core::SuspendedCalls() const {
  const bool is_in_block = threads_ != nullptr && state() == State::kSpinning && threads_->spinning_calls() != nullptr;
  return is_in_block ? *threads_->spinning_calls() : Task::SuspendedCalls();
}

void Core::Assign(LaunchContext& run, const CorePlace& where, KernelEntry entry) {
  CoreState fresh{.place = where, .arch = arch, .observed = !run.observers().empty()};
  for (size_t i = 0; i < kOnChipMemoryCount; ++i) {
    if (own_memories_[i] == nullptr) continue;
    own_memories_[i]->Refresh(dirty_ends[i], run.plan().shake_seed);
    fresh.memories[i] = own_memories_[i]->data();
  }
  fresh.vector.saturation.floats = run.plan().saturates;
  static_cast<CoreState&>(*this) = fresh;
  run_ = &run;
  access_runs_ = run.access_runs();
  recent_program_data = {};
  TrackOrder(observed);
  shake_.reset();
  if (const std::optional<uint64_t> seed = run.plan().shake_seed) {
    shake_.emplace(MixSeed(*seed, place.block * kPeerCount + place.peer()));
    // These hold whatever the last kernel on the core has left.
    vector.mask = MixSeed(*seed, 0) | 1;
    vector.compare_mask = MixSeed(*seed, 1);
  }
  pipes_.Reset(shake_ ? std::optional<uint64_t>((*shake_)()) : std::nullopt);
  entry_ = entry;
  events_.Reset();
  write_back_cache_.WriteBackAll();
  output_ = {};
  vector_unit_ = {};
  spin_detector_ = {};
  if (run.plan().peers != nullptr) poll_detector_ = {};
  arrays_.clear();
  block_locals_.clear();
  last_scalar_access_ = {};
  is_to_be_cancelled.store(false, std::memory_order_relaxed);
  has_bad_subscript = false;
  is_working_space_open = false;
  Restart();
}

const Core& Core::PeerThatHolds(Address at) const {
  for (const CoreState* peer : peers) {
    const std::byte* base = peer != nullptr ? peer->memories[Index(at.memory)] : nullptr;
    if (base != nullptr && reinterpret_cast<uintptr_t>(at.host) - reinterpret_cast<uintptr_t>(base) <= UINT32_MAX)
      return static_cast<const Core&>(*peer);
  }
  return *this;
}

void Core::Run() {
  entry_frame_ = static_cast<const std::byte*>(__builtin_frame_address(0));
  for (CoreObserver* observer : run_->observers()) observer->OnCoreBegin(*this);
  if (shake_ && (*shake_)() % 2 == 0) Yield(State::kBusy);
  has_threads_beside = false;
  entry_(run_->plan().arguments);
  FinishThreads();
  output_.Flush();
  pipes_.Drain();
  write_back_cache_.WriteBackAll();
  FlushAccessRuns();
  for (CoreObserver* observer : run_->observers()) observer->OnCoreEnd(*this);
}

void* Core::BlockLocal(const void* variable, size_t bytes) {
  return block_locals_.try_emplace(variable, bytes / sizeof(std::max_align_t) + 1).first->second.data();
}

bool Core::HasBlockLocalAt(const void* address) const {
  return std::ranges::any_of(block_locals_, [&](const auto& entry) {
    return address >= entry.second.data() && address < entry.second.data() + entry.second.size();
  });
}

extern "C" BELAY_API void* belay_block_local(const void* variable, size_t bytes) {
  return Core::Current().BlockLocal(variable, bytes);
}

void Core::OnSwitchIn() {
  current_core = this;
  block_idx = place.block;
  block_num = place.block_count;
  write_back_cache_.Show();
}

void Core::OnSwitchOut() {
  FlushAccessRuns();
  write_back_cache_.Hide();
  if (has_stores_in_flight) FenceStreamingStores();
  current_core = nullptr;
}

void Core::Fail(Fault fault, const CallStack& calls) {
  output_.Flush();
  run_->RecordFault(place, {fault.kind, WithThread(std::move(fault.message))}, calls, Effect::kStopsLaunch);
  Cancel();
}

void Core::Cancel() {
  output_.Flush();
  current_thread.count = 0;
  Abandon();
}

void Core::YieldIfSpinning(std::span<const std::byte> state) {
  if (is_in_thread()) return threads_->YieldIfSpinning();
  // The flag is down meanwhile, or what the threads show to observers would be taken for the kernel's use of pipe V.
  if (std::exchange(has_threads_beside, false)) has_threads_beside = threads_->RunRound();
  // What the loop waits for may follow from an instruction that is still queued.
  if (shake_) pipes_.RunWhatCan();
  // A loop that writes as it waits looks like work, so others get a turn now and then in any case.
  constexpr uint32_t kSamplesPerTurn = 256;
  const auto* frame = static_cast<const std::byte*>(__builtin_frame_address(0));
  if (state.empty()) state = fiber().stack().subspan(frame - fiber().stack().data());
  const bool has_peers = run_->plan().peers != nullptr;
  if (has_peers ? poll_detector_.Sample(activity, state) : spin_detector_.Sample(activity)) {
    if (!has_peers) spin_detector_.NoteState(state);
    Yield(State::kSpinning);
  } else if (++samples_ % kSamplesPerTurn == 0) {
    Yield(State::kBusy);
  }
}

void Core::WaitFor(const Condition& condition) {
  if (shake_ && !condition.Holds()) pipes_.RunWhatCan();
  Wait(condition);
}

void Core::MaybeGiveWay() {
  constexpr uint32_t kInstructionsForEachTurn = 16;
  if (shake_ && (*shake_)() % kInstructionsForEachTurn == 0) Yield(State::kBusy);
}

bool Core::TurnToOtherWork() {
  if (threads_ == nullptr) return false;
  const bool has_plain_wait = threads_->GiveUpPlainWaits();
  return threads_->StepAside() || has_plain_wait;
}

void Core::FinishThreads() {
  if (std::exchange(has_threads_beside, false)) threads_->Finish();
}

void Core::BeforeFunction() {
  FinishThreads();
  pipes_.BeforeFunction();
  write_back_cache_.WriteBackAll();
}

void Core::TrackOrder(bool tracks) {
  tracks_order = tracks;
  unobserved_allocations = tracks || run_->plan().peers != nullptr ? AllocationIndex{} : run_->allocations();
}

void Core::ForEachMemory(const std::function<void(std::span<const std::byte>)>& visit) const {
  for (const std::unique_ptr<OnChipMemory>& memory : own_memories_) {
    if (memory != nullptr) visit({memory->data(), memory->capacity()});
  }
  for (const auto& [variable, storage] : block_locals_) visit(std::as_bytes(std::span(storage)));
  if (ArchitectureOf(arch).couples_cores) visit({shared_buffer, kSharedBufferBytes});
}

std::byte* Core::ReserveArray(const void* site, Memory memory, size_t bytes, size_t alignment) {
  if (const auto known = std::ranges::find(arrays_, site, &Array::site); known != arrays_.end()) return known->storage;
  // The new array changes what is in bounds.
  FlushAccessRuns();
  const size_t index = Index(memory);
  const size_t offset = RoundUpTo<size_t>(array_bytes[index], std::max<size_t>(alignment, AlignmentOf(memory)));
  const uint32_t capacity = is_in_thread() ? kSharedUbBytes : ArchitectureOf(arch).CapacityOf(memory);
  if (offset + bytes > capacity) {
    Fail({FindingKind::kCapacity,
          fmt::format("this array of {} bytes brings the arrays in {} to {} bytes, and it holds {}", bytes,
                      NameOf(memory), offset + bytes, capacity)},
         CaptureCalls());
  }
  array_bytes[index] = RoundUpTo<size_t>(offset + bytes, AlignmentOf(memory));
  dirty_ends[index] = std::max(dirty_ends[index], array_bytes[index]);
  return arrays_.emplace_back(site, OnChipAddress(memory, offset).host, bytes).storage;
}

std::span<const std::byte> Core::ArrayAt(const std::byte* address) const {
  std::span<const std::byte> found;
  for (const Array& array : arrays_) {
    const bool is_same_memory =
        (reinterpret_cast<uintptr_t>(array.storage) ^ reinterpret_cast<uintptr_t>(address)) <= UINT32_MAX;
    if (is_same_memory && array.storage <= address) found = {array.storage, array.bytes};
  }
  return found;
}

void Core::FlushAccessRuns() {
  if (access_runs_ != nullptr) access_runs_->Flush(*this);
}

bool Core::TryExecute() const {
  try {
    current_instruction_.execute(current_instruction_.instruction);
    return true;
  } catch (const Fault&) {
    return false;
  }
}

std::string NameCores(const CorePlace& first, size_t others) {
  const std::string name = fmt::format("{} core {}", NameOf(first.kind), first.index());
  return others == 0 ? name : fmt::format("{} (and {} more core{})", name, others, others == 1 ? "" : "s");
}

void SetWorkingSpaceOpen(bool is_open) noexcept { Core::Current().is_working_space_open = is_open; }

void YieldIfSpinning() noexcept {
  // Saves the kernel's registers in this frame, so that the stack holds all of its state.
  __builtin_unwind_init();
  Core::Current().YieldIfSpinning();
}

}  // namespace belay::detail

void belay_poll() { belay::detail::Poll(); }

void belay_give_way() { belay::detail::GiveWayInLoop(); }

void* belay_on_chip_array(const void* site, int memory, size_t bytes, size_t alignment) {
  using namespace belay::detail;
  Core& core = Core::Current();
  // Every declaration of dynamic UB names the same storage.
  if (bytes == 0) return core.ReserveArray(nullptr, Memory::kUb, core.run().plan().dynamic_ub_bytes, alignment);
  return core.ReserveArray(site, static_cast<Memory>(memory), bytes, alignment);
}
