#include "runtime/core/pipe_queues.h"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "runtime/base/assert.h"
#include "runtime/core/core.h"
#include "runtime/isa/register_access.h"
#include "runtime/isa/thread_steps.h"

namespace belay::detail {
namespace {

/// A pipe's queue on the device holds far fewer, and once it is full the scalar unit stops too.
constexpr size_t kMostEntries = 4096;

/// What happens within a vector or SIMT function, for which BeforeFunction has made way.
constexpr ControlSet kWithinFunctions =
    ControlSet::Of<const RegisterAccess*, const LocalBarrier*, const UnalignedStoreEnd*, const VectorFunctionEnd*,
                   const ThreadAccess*, const ThreadEvent*>();

std::string Describe(const Event& event) { return fmt::format("event {} of {}", event.id, NameOf(event)); }

std::string PlaceOf(const CallStack& calls) {
  const SourceSite site = Locate(calls);
  return site.frames.empty() ? "" : fmt::format(" ({}:{})", site.frames[0].file, site.frames[0].line);
}

}  // namespace

void PipeQueues::Reset(std::optional<uint64_t> shake_seed) {
  if (is_in_use_ || entry_count_ != 0) {
    for (Line& line : lines_) line = {};
    descriptors_.clear();
    ranges_.clear();
    entry_count_ = 0;
    // Where the lines keep their counts, an earlier kernel's unlocks are simply long past.
    last_unlocks_ = {};
  }
  random_.reset();
  is_in_use_ = false;
  if (!shake_seed) return;
  random_.emplace(*shake_seed);
  constexpr size_t kSmallestWindow = 24;
  window_ = kSmallestWindow + (*random_)() % kSmallestWindow;
  SetInUse(true);
}

void PipeQueues::SetInUse(bool is_in_use) {
  is_in_use_ = is_in_use;
  // Auto-sync orders scalar accesses against the pipes, so they must be announced while anything is queued.
  core_.TrackOrder(is_in_use || core_.observed);
}

void PipeQueues::AddNeedsOf(const Range& later, Progress& needs) const {
  const Architecture& chip = ArchitectureOf(core_.arch);
  for (const Range& earlier : ranges_) {
    if (earlier.begin >= later.end || later.begin >= earlier.end || !(earlier.traits.writes || later.traits.writes))
      continue;
    const Pipe pipe = earlier.traits.pipe;
    if (earlier.ran_early && pipe != later.traits.pipe) {
      core_.Fail({FindingKind::kUnsupported,
                  fmt::format("this touches memory that an earlier call on {} has used behind a wait whose set had not "
                              "come yet. Belay cannot hold that call back; set the flag before waiting for it",
                              NameOf(pipe))},
                 core_.CaptureCalls());
    }
    if (ImplicitOrderOf(chip, earlier.traits, later.traits) != ImplicitOrder::kNone)
      needs[Index(pipe)] = lines_[Index(pipe)].issued;
  }
}

PipeQueues::Progress PipeQueues::NeedsOf(const Footprint& footprint) {
  Progress needs = {};
  std::array<Range, Footprint::kMaxAccesses> own;
  size_t count = 0;
  for (const Access& access : footprint.accesses()) {
    const AccessTraits traits = {.pipe = footprint.pipe,
                                 .writes = access.writes(),
                                 .is_seen_by_auto_sync = IsSeenByAutoSync(
                                     core_.place.kind, core_.run().plan().kernel.auto_sync, access.start.from_tensor),
                                 .uses_unit_flag = access.unit_flag != UnitFlag::kOff,
                                 .needs_cube_barrier = footprint.needs_cube_barrier};
    own[count] = {access.start.host, access.start.host + access.extent, traits, false};
    AddNeedsOf(own[count++], needs);
  }
  if (footprint.pipe != Pipe::kScalar) ranges_.insert(ranges_.end(), own.begin(), own.begin() + count);
  if (const auto* step = std::get_if<MutexStep>(&footprint.control)) {
    auto& [pipe, issued] = last_unlocks_[step->id];
    if (step->locks) needs[Index(pipe)] = issued;
    if (!step->locks) last_unlocks_[step->id] = {step->pipe, lines_[Index(step->pipe)].issued};
  }
  return needs;
}

bool PipeQueues::Queue(const ErasedInstruction& instruction, const Footprint& footprint) {
  if (kWithinFunctions.Contains(footprint.control.index())) return false;
  const Pipe pipe = footprint.pipe;
  const auto* barrier = std::get_if<Barrier>(&footprint.control);
  if (barrier != nullptr && barrier->all_pipes) {
    Drain();
    return false;
  }
  if (random_ && entry_count_ >= window_) RunWhatCan();
  const size_t first_range = ranges_.size();
  const Progress needs = NeedsOf(footprint);
  const auto* wait = std::get_if<WaitEvent>(&footprint.control);

  if (pipe == Pipe::kScalar) {
    // The scalar unit issues everything, so nothing can come later that would end a wait of its own.
    for (size_t other = 0; other < kPipeCount; ++other) {
      if (!Advance(static_cast<Pipe>(other), needs[other])) FailAt(BlockingWaitOf(static_cast<Pipe>(other)));
    }
    if (wait != nullptr && !Raise(wait->event) && FindQueuedSet(wait->event) != nullptr)
      FailAt(BlockingWaitOf(wait->event.from));
    return false;
  }
  // Belay holds the whole core at a wait for another, which keeps every order that the one pipe would.
  if (footprint.waits_for_other_cores) return false;
  if (footprint.reaches_outside_memory) {
    RunAtOnce(pipe, needs, first_range);
    return false;
  }
  // Another core may be waiting for a signal, so it is sent as soon as its pipe allows.
  const bool is_eager = !random_ || std::holds_alternative<CrossCoreSet>(footprint.control);
  if (is_eager && Advance(pipe, lines_[Index(pipe)].issued) && Satisfy(needs) &&
      (wait == nullptr || Raise(wait->event)))
    return false;
  Append(instruction, footprint, needs);
  return true;
}

void PipeQueues::RunAtOnce(Pipe pipe, Progress needs, size_t first_range) {
  needs[Index(pipe)] = lines_[Index(pipe)].issued;
  if (Satisfy(needs)) return;
  // It runs all the same, which is harmless unless it shares memory with what should have come first.
  const std::span own = std::span(ranges_).subspan(first_range);
  for (Range& range : own) {
    range.ran_early = true;
    const auto is_overtaken = [&](const Range& earlier) {
      return earlier.begin < range.end && range.begin < earlier.end && (earlier.traits.writes || range.traits.writes) &&
             !IsIdle(earlier.traits.pipe);
    };
    if (std::any_of(ranges_.begin(), ranges_.begin() + static_cast<ptrdiff_t>(first_range), is_overtaken)) {
      const Entry& wait =
          BlockingWaitOf(IsIdle(pipe) ? std::ranges::find_if(ranges_, is_overtaken)->traits.pipe : pipe);
      core_.Fail({FindingKind::kUnsupported,
                  fmt::format("this stands behind a wait for {}{} whose set has not come yet, and Belay cannot hold it "
                              "back; set the flag before waiting for it",
                              Describe(*wait.awaits), PlaceOf(wait.calls))},
                 core_.CaptureCalls());
    }
  }
}

void PipeQueues::BeforeFunction() {
  if (!is_in_use_) return;
  const std::byte* ub = core_.memories[Index(Memory::kUb)];
  const size_t first_range = ranges_.size();
  ranges_.push_back(
      {ub, ub + ArchitectureOf(core_.arch).CapacityOf(Memory::kUb), {.pipe = Pipe::kVector, .writes = true}, false});
  RunAtOnce(Pipe::kVector, {}, first_range);
}

bool PipeQueues::MayOvertake(const Footprint& footprint) const {
  // The documented loops of loads into L0 overwrite each other, and the order of atomic sums shows in their last bits.
  const auto is_atomic = [](const Access& access) { return access.mode == AccessMode::kAtomic; };
  return random_ && std::holds_alternative<std::monostate>(footprint.control) && footprint.pipe != Pipe::kMte1 &&
         std::ranges::none_of(footprint.accesses(), is_atomic);
}

void PipeQueues::Append(const ErasedInstruction& instruction, const Footprint& footprint, const Progress& needs) {
  if (entry_count_ == kMostEntries) Drain();
  const auto* set = std::get_if<SetEvent>(&footprint.control);
  const auto* wait = std::get_if<WaitEvent>(&footprint.control);
  const size_t offset = descriptors_.size();
  descriptors_.resize(offset + CeilDivide(instruction.bytes, sizeof(std::max_align_t)));
  std::memcpy(&descriptors_[offset], instruction.data, instruction.bytes);
  Line& line = lines_[Index(footprint.pipe)];
  line.entries.push_back({.needs = needs,
                          .may_overtake = MayOvertake(footprint) && needs == Progress{},
                          .sets = set != nullptr ? std::optional(set->event) : std::nullopt,
                          .awaits = wait != nullptr ? std::optional(wait->event) : std::nullopt,
                          .number = entry_count_++,
                          .offset = offset,
                          .describe = instruction.describe,
                          .execute = instruction.execute,
                          .calls = core_.CaptureCalls()});
  ++line.issued;
  SetInUse(true);
}

void PipeQueues::AfterInstruction() {
  if (!random_) RunWhatCan();
}

bool PipeQueues::Advance(Pipe pipe, uint64_t count) {
  Line& line = lines_[Index(pipe)];
  if (line.completed >= count) return true;
  if (std::exchange(line.is_advancing, true)) return false;
  while (line.completed < count) {
    const Entry& head = line.entries[line.next];
    if (!Satisfy(head.needs) || (head.awaits && !Raise(*head.awaits))) break;
    constexpr size_t kLargestBatch = 64;
    size_t batch = 1;
    while (head.may_overtake && batch < std::min<uint64_t>(count - line.completed, kLargestBatch) &&
           line.entries[line.next + batch].may_overtake)
      ++batch;
    std::array<size_t, kLargestBatch> order;
    std::iota(order.begin(), order.begin() + batch, line.next);
    if (batch > 1) std::shuffle(order.begin(), order.begin() + batch, *random_);
    for (const size_t index : std::span(order.data(), batch)) Run(line.entries[index]);
    line.next += batch;
    line.completed += batch;
  }
  line.is_advancing = false;
  return line.completed >= count;
}

bool PipeQueues::Satisfy(const Progress& needs) {
  for (size_t pipe = 0; pipe < kPipeCount; ++pipe) {
    if (!Advance(static_cast<Pipe>(pipe), needs[pipe])) return false;
  }
  return true;
}

const PipeQueues::Entry* PipeQueues::FindQueuedSet(const Event& event) const {
  const Line& line = lines_[Index(event.from)];
  const std::span queued = std::span(line.entries).subspan(line.next);
  const auto found = std::ranges::find_if(queued, [&](const Entry& entry) {
    return entry.sets && EventFlags::SlotOf(*entry.sets) == EventFlags::SlotOf(event);
  });
  return found != queued.end() ? &*found : nullptr;
}

bool PipeQueues::Raise(const Event& event) {
  if (core_.events().IsRaised(event)) return true;
  const Entry* set = FindQueuedSet(event);
  return set != nullptr && Advance(event.from, lines_[Index(event.from)].completed + (set - &HeadOf(event.from)) + 1);
}

void PipeQueues::Run(const Entry& entry) {
  core_.RunQueued({.data = &descriptors_[entry.offset], .describe = entry.describe, .execute = entry.execute},
                  entry.calls);
}

void PipeQueues::RunWhatCan() {
  std::array<size_t, kPipeCount> order;
  std::iota(order.begin(), order.end(), 0);
  if (random_) std::ranges::shuffle(order, *random_);
  for (const size_t pipe : order) Advance(static_cast<Pipe>(pipe), lines_[pipe].issued);
  ClearIfIdle();
}

void PipeQueues::ClearIfIdle() {
  if (std::ranges::any_of(lines_, [](const Line& line) { return line.issued != line.completed; })) return;
  for (Line& line : lines_) {
    line.entries.clear();
    line.next = 0;
  }
  descriptors_.clear();
  ranges_.clear();
  entry_count_ = 0;
  if (!random_) SetInUse(false);
}

void PipeQueues::Drain() {
  if (!is_in_use_) return;
  RunWhatCan();
  const Entry* earliest = nullptr;
  for (size_t pipe = 0; pipe < kPipeCount; ++pipe) {
    if (IsIdle(static_cast<Pipe>(pipe))) continue;
    const Entry& wait = BlockingWaitOf(static_cast<Pipe>(pipe));
    if (earliest == nullptr || wait.number < earliest->number) earliest = &wait;
  }
  if (earliest != nullptr) FailAt(*earliest);
}

const PipeQueues::Entry& PipeQueues::BlockingWaitOf(Pipe pipe) const {
  const Entry& head = HeadOf(pipe);
  // What an instruction needs was issued before it, so this ends.
  for (size_t other = 0; other < kPipeCount; ++other) {
    if (lines_[other].completed < head.needs[other]) return BlockingWaitOf(static_cast<Pipe>(other));
  }
  BELAY_ASSERT(head.awaits.has_value());
  return head;
}

void PipeQueues::FailAt(const Entry& blocked) const {
  // Each wait leads to the one that holds back its set, until a set is missing or a wait comes round again.
  std::vector<const Entry*> chain;
  const Entry* wait = &blocked;
  while (std::ranges::find(chain, wait) == chain.end()) {
    const Event& event = *wait->awaits;
    if (FindQueuedSet(event) == nullptr) core_.events().FailUnset(core_, event, wait->calls);
    chain.push_back(wait);
    wait = &BlockingWaitOf(event.from);
  }
  chain.erase(chain.begin(), std::ranges::find(chain, wait));
  std::ranges::rotate(chain, std::ranges::min_element(chain, {}, &Entry::number));
  std::string message = fmt::format("{} waits for {}", NameOf(chain[0]->awaits->to), Describe(*chain[0]->awaits));
  for (size_t i = 0; i < chain.size(); ++i) {
    const Event& event = *chain[i]->awaits;
    const Entry& next = *chain[(i + 1) % chain.size()];
    message += fmt::format(", which {} sets{} only after ", NameOf(event.from), PlaceOf(FindQueuedSet(event)->calls));
    message += &next == chain[0] ? "this very wait"
                                 : fmt::format("waiting{} for {}", PlaceOf(next.calls), Describe(*next.awaits));
  }
  core_.Fail({FindingKind::kDeadlock, message + "; set one of these flags before the first wait"}, chain[0]->calls);
}

}  // namespace belay::detail
