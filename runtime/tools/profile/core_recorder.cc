#include "runtime/tools/profile/core_recorder.h"

#include <system_error>

#include "runtime/base/assert.h"
#include "runtime/device/kernel_run.h"
#include "runtime/device/ranks/peer_launch.h"
#include "runtime/isa/server_step.h"
#include "runtime/tools/profile/compute_cycles.h"

namespace belay::detail::profile {
namespace {

constexpr uint64_t kCacheLineBytes = 64;
constexpr uint64_t kLargestFlagBytes = 64;
constexpr size_t kFlagWriteSlots = 4093;
constexpr size_t kMostPolls = 8;
constexpr size_t kMostFlaggedRanges = 8;
/// Round guesses for a turn of a collective, which no measurement backs.
constexpr double kLinkLatencyUs = 10, kLinkBytesPerUs = 100'000;

// Each sort of signal has a range of the channels' keys.
constexpr uint32_t kKeysPerPipePair = kEventIdCount + 1 + kSpareEventIdCount;
constexpr uint32_t kKeysPerScope = 2 * kCrossCoreFlagCount;
constexpr uint32_t kFirstFlagKey = kPipeCount * kPipeCount * kKeysPerPipePair;
constexpr uint32_t kFirstMutexKey = kFirstFlagKey + (Index(FlagScope::kCubeAndOneVector) + 1) * kKeysPerScope;
constexpr uint32_t kFirstMessageKey = kFirstMutexKey + kMutexCount;
constexpr uint32_t kFirstMarkKey = kFirstMessageKey + kPeerCount * kMessageChannelCount;
static_assert(kFirstMarkKey + kPipeCount <= kChannelKeyCount);

uint32_t KeyOf(const Event& event) {
  // The ID after the chip's own stands for an implied event.
  const uint32_t number = event.number() + (event.is_spare() ? 1 : 0);
  BELAY_ASSERT(number < kKeysPerPipePair);
  return (Index(event.from) * kPipeCount + Index(event.to)) * kKeysPerPipePair + number;
}

uint32_t KeyOfFlag(FlagScope scope, uint32_t flag) {
  BELAY_ASSERT(flag < kKeysPerScope);
  return kFirstFlagKey + Index(scope) * kKeysPerScope + flag;
}

uint32_t KeyOfMutex(uint32_t id) {
  BELAY_ASSERT(id < kMutexCount);
  return kFirstMutexKey + id;
}

uint32_t KeyOfMessage(uint32_t to, uint32_t channel) {
  BELAY_ASSERT(to < kPeerCount && channel < kMessageChannelCount);
  return kFirstMessageKey + to * kMessageChannelCount + channel;
}

/// For the signals that the kernel does not ask for, by which one pipe is made to wait for another.
uint32_t KeyOfMark(Pipe pipe) { return kFirstMarkKey + Index(pipe); }

uintptr_t BlockOf(const Access& access) { return reinterpret_cast<uintptr_t>(access.start.host) / kBlockBytes; }

}  // namespace

CoreRecorder::CoreRecorder(LaunchNotes& launch, const Core& core)
    : launch_(launch),
      core_(core),
      place_(core.place),
      number_(launch.recording.NumberOf(place_.kind, place_.index())),
      rates_(RatesOf(core.arch)),
      tape_(launch.recording.store, launch.recording.tapes[number_]),
      dependences_(core.arch, place_.kind, core.run().plan().kernel.auto_sync) {}

void CoreRecorder::Add(const Footprint& footprint, SiteId site) {
  UseSite(site);
  std::visit([&](const auto& control) { On(control, footprint); }, footprint.control);
}

void CoreRecorder::UseSite(SiteId site) {
  site_ = site;
  std::vector<bool>& has_site = launch_.recording.has_site;
  if (site >= has_site.size()) has_site.resize(site + 1);
  has_site[site] = true;
}

void CoreRecorder::AddBuffer(Memory memory, uint32_t offset, uint32_t bytes, SiteId site) {
  UseSite(site);
  if (place_.block == 0) launch_.recording.first_block_memory.AddBuffer({memory, offset, offset + bytes, site});
  Append(Pipe::kScalar, BufferSetup{}, Issuer::kImplied);
}

void CoreRecorder::NoteUseByThread(const ThreadAccess& access, SiteId site) {
  const auto begin = static_cast<uint32_t>(reinterpret_cast<uintptr_t>(access.at.host));
  memory_use_.Add(access.at.memory, begin, access.bytes);
  if (place_.block == 0 && access.mode != AccessMode::kRead)
    launch_.recording.first_block_memory.AddWrite({access.at.memory, begin, begin + access.bytes, site});
}

void CoreRecorder::On(const VectorFunctionEnd* end, const Footprint& footprint) {
  NoteKind(KernelKind::kRegisters);
  NoteAccesses(footprint);
  Append(Pipe::kVector, end->work);
}

void CoreRecorder::On(const ThreadEvent* event, const Footprint& footprint) {
  if (event->kind != ThreadEvent::Kind::kBlockEnd) return;
  NoteKind(KernelKind::kSimt);
  launch_.recording.has_untraced_threads |= !event->is_traced;
  NoteAccesses(footprint);
  const SiteId function = site_;
  const WarpTraffic::Totals totals = warps_ != nullptr ? warps_->Take() : WarpTraffic::Totals{};
  // What the shared memory system serves comes first, and goes on beside the work of the core.
  for (const auto& [site, action] : totals.shared) {
    UseSite(site);
    Append(Pipe::kVector, action, Issuer::kImplied);
  }
  UseSite(function);
  Append(Pipe::kVector,
         WarpSteps{.steps = static_cast<float>(event->work),
                   .barriers = static_cast<float>(event->threads_at_barriers) / static_cast<float>(event->count),
                   .warps = CeilDivide<uint32_t>(event->count, warpSize),
                   .loads_in_a_row = totals.loads_in_a_row});
  for (const auto& [site, accesses] : totals.of_core) {
    UseSite(site);
    Append(Pipe::kVector, accesses, Issuer::kImplied);
  }
  UseSite(function);
  Append(Pipe::kVector, Drain{}, Issuer::kImplied);
}

void CoreRecorder::Finish() {
  FlushScalars();
  tape_.Flush();
  auto& peaks = launch_.recording.peak_bytes;
  for (size_t memory = 0; memory < peaks.size(); ++memory)
    peaks[memory] = std::max(peaks[memory], memory_use_.BytesOf(memory));
}

void CoreRecorder::Append(Pipe pipe, const decltype(Op::action)& action, Issuer issuer) {
  if (!scalars_.empty()) FlushScalars();
  if (issuer == Issuer::kKernel && core_.origin != Origin::kKernel)
    issuer = core_.origin == Origin::kRoutine  ? Issuer::kRoutine
             : core_.origin == Origin::kMatmul ? Issuer::kMatmul
                                               : Issuer::kImplied;
  tape_.Append({.site = site_, .pipe = pipe, .issuer = issuer, .action = action});
}

[[gnu::noinline]] void CoreRecorder::FlushScalars() {
  for (const auto& [site, accesses] : scalars_)
    tape_.Append({.site = site, .pipe = Pipe::kScalar, .issuer = Issuer::kImplied, .action = accesses});
  scalars_.clear();
}

Channel CoreRecorder::ChannelOf(uint32_t key) {
  Channel& counted = launch_.channels[key];
  if (counted == 0) counted = ++launch_.recording.channels;
  return counted - 1;
}

Await CoreRecorder::Send(Pipe pipe, uint32_t key, Issuer issuer) {
  const Channel channel = ChannelOf(key);
  Append(pipe, Signal{channel}, issuer);
  if (channel >= sent_.size()) sent_.resize(channel + 1);
  if (sent_[channel] == UINT32_MAX) {
    throw std::system_error(EOVERFLOW, std::generic_category(),
                            "a core signals more than 4 billion times in one launch; profile a smaller shape");
  }
  return {.core = number_, .ordinal = ++sent_[channel], .channel = channel};
}

void CoreRecorder::NoteAccesses(const Footprint& footprint) {
  const Dependences::Found found = dependences_.Add(footprint);
  if (found.needs_barrier && last_barrier_) launch_.recording.barriers[*last_barrier_] = true;
  for (size_t from = 0; found.awaited_pipes.any() && from < kPipeCount; ++from) {
    if (!found.awaited_pipes[from]) continue;
    const auto earlier = static_cast<Pipe>(from);
    if (earlier == footprint.pipe) {
      Append(footprint.pipe, Drain{}, Issuer::kImplied);
    } else {
      Append(footprint.pipe, Send(earlier, KeyOfMark(earlier), Issuer::kImplied), Issuer::kImplied);
    }
  }
  for (const Access& access : footprint.accesses()) {
    const auto begin = static_cast<uint32_t>(reinterpret_cast<uintptr_t>(access.start.host));
    if (access.start.memory == Memory::kGlobal || begin >= kWorkingSpaceOffset) continue;
    memory_use_.Add(access.start.memory, begin, access.extent);
    if (place_.block == 0 && access.writes())
      launch_.recording.first_block_memory.AddWrite(
          {access.start.memory, begin, static_cast<uint32_t>(begin + access.extent), site_});
  }
}

void CoreRecorder::On(std::monostate /*control*/, const Footprint& footprint) {
  const Pipe pipe = footprint.pipe;
  const std::span<const Access> accesses = footprint.accesses();
  const auto is_global = [](const Access& access) { return access.start.memory == Memory::kGlobal; };
  // Scratch that a routine gives up costs nothing.
  if (footprint.work.steps + footprint.work.iterative_steps == 0 &&
      std::ranges::all_of(accesses, [](const Access& access) { return access.mode == AccessMode::kClobber; }))
    return;
  if (pipe == Pipe::kCube) NoteKind(KernelKind::kCube);
  for (const Access& access : accesses) {
    if (is_global(access) && !access.writes()) AwaitFlagWrite(access, pipe);
  }
  NoteAccesses(footprint);

  const auto flagged =
      std::ranges::find_if(accesses, [](const Access& access) { return access.unit_flag != UnitFlag::kOff; });
  const auto overlaps = [&](const FlaggedRange& range) {
    return range.begin < flagged->start.host + flagged->extent && flagged->start.host < range.end;
  };
  if (flagged != accesses.end()) {
    for (const FlaggedRange& range : flagged_) {
      if (range.pipe != pipe && overlaps(range)) Append(pipe, range.signal, Issuer::kImplied);
    }
  }

  bool has_transfer = false;
  for (const Access& access : accesses) {
    if (is_global(access)) AppendTransfers(access, pipe, has_transfer);
  }
  if (!has_transfer) Append(pipe, ComputeOf(footprint, rates_));

  for (const Access& access : accesses) {
    if (is_global(access) && access.writes()) PublishFlagWrite(access, pipe);
  }
  if (flagged != accesses.end() && flagged->unit_flag == UnitFlag::kFlip) {
    // A product may be stored in pieces, each of which waits for it.
    std::erase_if(flagged_, [&](const FlaggedRange& range) {
      return overlaps(range) && (pipe == Pipe::kCube || range.pipe == pipe);
    });
    if (flagged_.size() == kMostFlaggedRanges) flagged_.erase(flagged_.begin());
    flagged_.push_back({flagged->start.host, flagged->start.host + flagged->extent, pipe,
                        Send(pipe, KeyOfMark(pipe), Issuer::kImplied)});
    flagged_.back().signal.trails = true;
  }
}

void CoreRecorder::AppendTransfers(const Access& access, Pipe pipe, bool& continues) {
  Strided shape = access.shape;
  if (shape.inner.count == 1) shape = {shape.run_bytes, shape.middle, shape.outer};
  if (shape.run_bytes > UINT32_MAX || shape.inner.count > UINT32_MAX) {
    throw std::system_error(EOVERFLOW, std::generic_category(), "one instruction moves more than 4 GiB; split it");
  }
  Transfer::Path path = Transfer::Path::kPlain;
  if (place_.kind == CoreKind::kCube && !access.writes())
    path = core_.origin == Origin::kStaging ? Transfer::Path::kPrefetched : Transfer::Path::kToL1;
  for (uint64_t k = 0; k < shape.outer.count; ++k) {
    for (uint64_t j = 0; j < shape.middle.count; ++j) {
      const uint64_t address =
          reinterpret_cast<uintptr_t>(access.start.host) + k * shape.outer.pitch + j * shape.middle.pitch;
      const Transfer transfer = {.address = address,
                                 .pitch = shape.inner.pitch,
                                 .run_bytes = static_cast<uint32_t>(shape.run_bytes),
                                 .runs = static_cast<uint32_t>(shape.inner.count),
                                 .writes = access.writes(),
                                 .bypasses_l2 = access.start.bypasses_l2,
                                 .continues = continues,
                                 .path = path};
      Append(pipe, transfer, continues ? Issuer::kImplied : Issuer::kKernel);
      continues = true;
    }
  }
}

// How often a core polls here says nothing about the device. So once a poll succeeds, the iterations before it give way
// to a wait for the write.
void CoreRecorder::AwaitFlagWrite(const Access& read, Pipe pipe) {
  constexpr uint64_t kLargestPollBytes = 4096;
  if (read.extent > kLargestPollBytes || read.extent != read.shape.run_bytes) return;
  const uintptr_t first = BlockOf(read);
  const auto poll =
      std::ranges::find_if(polls_, [&](const Poll& each) { return each.block == first && each.site == site_; });
  const bool is_known = poll != polls_.end();
  bool has_seen_write = false;
  const auto forget_earlier_iterations = [&] {
    tape_.Rewind(poll->position);
    scalars_.clear();
    sent_ = poll->sent;
    polls_.erase(poll + 1, polls_.end());
  };
  // A peer's write is not in this recording, so a poll of shared memory counts once.
  const auto* const among_peers = static_cast<const ranks::PeerLaunch*>(core_.run().plan().peers);
  if (is_known && among_peers != nullptr && among_peers->ViewAt(read.start.host) != nullptr) {
    forget_earlier_iterations();
    has_seen_write = true;
  }
  for (uintptr_t block = first;
       !launch_.flag_writes.empty() && block < first + CeilDivide<uint64_t>(read.extent, kBlockBytes); ++block) {
    const LaunchNotes::FlagWrite& write = launch_.flag_writes[block % kFlagWriteSlots];
    if (write.block != block || write.signal.core == number_) continue;
    if (!std::exchange(has_seen_write, true) && is_known) forget_earlier_iterations();
    launch_.recording.signals_cross_blocks = true;
    Append(pipe, write.signal, Issuer::kImplied);
  }
  if (is_known) return;
  if (polls_.size() == kMostPolls) polls_.erase(polls_.begin());
  FlushScalars();
  polls_.push_back({first, site_, tape_.position(), sent_});
}

void CoreRecorder::PublishFlagWrite(const Access& write, Pipe pipe) {
  polls_.clear();
  if (write.extent > kLargestFlagBytes) return;
  NoteSignalToOtherCores();
  launch_.flag_writes.resize(kFlagWriteSlots);
  launch_.flag_writes[BlockOf(write) % kFlagWriteSlots] = {BlockOf(write),
                                                           Send(pipe, KeyOfMark(pipe), Issuer::kImplied)};
}

/// What another core may have seen cannot be taken back, and may depend on a barrier.
void CoreRecorder::NoteSignalToOtherCores() {
  polls_.clear();
  if (std::exchange(barrier_is_fresh_, false)) launch_.recording.barriers[*last_barrier_] = true;
}

// A Wait takes the whole time of its turn, as if the turn had overlapped with nothing.
void CoreRecorder::On(const ServerStep* step, const Footprint& footprint) {
  if (step->kind == ServerStep::Kind::kWrite) return On(std::monostate{}, footprint);
  NoteSignalToOtherCores();
  const std::pair turn(step->server, step->turn);
  if (step->kind != ServerStep::Kind::kWait || std::exchange(last_wait_, turn) == turn)
    return Append(Pipe::kScalar, ScalarAccesses{1, 1});
  const double us = kLinkLatencyUs + static_cast<double>(step->received_bytes) / kLinkBytesPerUs;
  Append(Pipe::kScalar, Compute{.cycles = static_cast<float>(us * launch_.recording.part->clock_mhz)});
}

void CoreRecorder::On(const ScalarAccess& access, const Footprint& footprint) {
  bool misses = false;
  if (access.at.memory == Memory::kGlobal) {
    const uintptr_t line = reinterpret_cast<uintptr_t>(access.at.host) / kCacheLineBytes;
    misses = access.bypasses_cache || std::exchange(cached_lines_[line % cached_lines_.size()], line) != line;
    if (misses && access.kind != ScalarAccess::Kind::kStore)
      AwaitFlagWrite(footprint.accesses().front(), Pipe::kScalar);
  }
  NoteAccesses(footprint);
  auto counted = std::ranges::find(scalars_, site_, &std::pair<SiteId, ScalarAccesses>::first);
  if (counted == scalars_.end()) counted = scalars_.insert(counted, {site_, {}});
  counted->second.cache_misses += misses ? 1 : 0;
  if (++counted->second.count == UINT32_MAX || scalars_.size() > 64) FlushScalars();
  if (access.at.memory == Memory::kGlobal && access.kind == ScalarAccess::Kind::kStore) {
    polls_.clear();
    last_scalar_store_ = footprint.accesses().front();
    if (access.bypasses_cache) PublishFlagWrite(*std::exchange(last_scalar_store_, std::nullopt), Pipe::kScalar);
  }
}

void CoreRecorder::On(const CacheFlush& flush, const Footprint& /*footprint*/) {
  if (flush.whole_cache) cached_lines_ = {};
  cached_lines_[reinterpret_cast<uintptr_t>(flush.at) / kCacheLineBytes % cached_lines_.size()] = 0;
  Append(Pipe::kScalar, ScalarAccesses{1, last_scalar_store_ ? 1U : 0U});
  if (last_scalar_store_) PublishFlagWrite(*std::exchange(last_scalar_store_, std::nullopt), Pipe::kScalar);
}

[[gnu::flatten]] void CoreRecorder::Add(const SetEvent& set) {
  site_ = kEventSite;
  dependences_.Release(ChannelOf(KeyOf(set.event)), set.event.from);
  if (core_.origin == Origin::kStaging) return;
  Send(set.event.from, KeyOf(set.event), Issuer::kKernel);
}

[[gnu::flatten]] void CoreRecorder::Add(const WaitEvent& wait) {
  site_ = kEventSite;
  const Channel channel = ChannelOf(KeyOf(wait.event));
  dependences_.Acquire(channel, wait.event.to);
  if (core_.origin != Origin::kStaging) Append(wait.event.to, Await{.channel = channel});
}

void CoreRecorder::On(const MutexStep& step, const Footprint& /*footprint*/) {
  auto& [pipe, unlock] = mutexes_[step.id];
  if (!step.locks) {
    dependences_.Release(ChannelOf(KeyOfMutex(step.id)), step.pipe);
    pipe = step.pipe;
    unlock = Send(step.pipe, KeyOfMutex(step.id), Issuer::kKernel);
  } else if (unlock && pipe != step.pipe) {
    dependences_.Acquire(ChannelOf(KeyOfMutex(step.id)), step.pipe);
    Append(step.pipe, *unlock);
  }
}

void CoreRecorder::On(const Barrier& barrier, const Footprint& /*footprint*/) {
  if (!barrier.all_pipes) {
    if (!HasPipe(place_.kind, barrier.pipe) || barrier.pipe == Pipe::kScalar) return;
    dependences_.Drain(barrier.pipe);
    return Append(barrier.pipe, Drain{});
  }
  dependences_.DrainAll();
  last_barrier_ = site_;
  barrier_is_fresh_ = true;
  launch_.recording.barriers.try_emplace(site_, false);
  Append(Pipe::kScalar, Drain{});
}

void CoreRecorder::On(const CrossCoreSet& set, const Footprint& /*footprint*/) {
  NoteSignalToOtherCores();
  const auto [senders, receivers, flag] = RouteOf(place_, set.scope, set.flag);
  const Await signal = Send(
      HasPipe(place_.kind, set.pipe) ? set.pipe : Pipe::kScalar,
      KeyOfFlag(set.scope, set.scope == FlagScope::kCubeAndOneVector ? set.flag % (2 * kCrossCoreFlagCount) : flag),
      Issuer::kKernel);
  Recording& recording = launch_.recording;
  uint32_t& announced = launch_.announced_rounds[{recording.NumberOf(senders.kind, senders.first), signal.channel}];
  if (signal.ordinal <= announced) return;
  announced = signal.ordinal;
  recording.signals_cross_blocks |= set.scope == FlagScope::kAllOfKind || recording.ratio.cube == 0;
  for (uint32_t i = 0; i < receivers.count; ++i) {
    launch_.raised_flags[{recording.NumberOf(receivers.kind, receivers.first + i), flag}].push_back(
        {senders, signal.channel, signal.ordinal});
  }
}

void CoreRecorder::On(const CrossCoreWait& wait, const Footprint& footprint) {
  polls_.clear();
  const auto rounds = launch_.raised_flags.find({number_, CounterOf(wait.scope, wait.flag, place_.kind)});
  if (rounds == launch_.raised_flags.end()) return;
  const LaunchNotes::Round round = rounds->second.front();
  rounds->second.pop_front();
  if (rounds->second.empty()) launch_.raised_flags.erase(rounds);
  for (uint32_t i = 0; i < round.senders.count; ++i) {
    Append(footprint.pipe,
           Await{launch_.recording.NumberOf(round.senders.kind, round.senders.first + i), round.ordinal, round.channel},
           i == 0 ? Issuer::kKernel : Issuer::kImplied);
  }
}

void CoreRecorder::On(const SendMessage& message, const Footprint& /*footprint*/) {
  NoteSignalToOtherCores();
  Send(message.pipe, KeyOfMessage(message.to, message.channel), Issuer::kKernel);
}

void CoreRecorder::On(const ReceiveMessage& message, const Footprint& /*footprint*/) {
  polls_.clear();
  const Recording& recording = launch_.recording;
  const uint32_t sender =
      place_.block * recording.cores_per_block() + *message.from - (recording.ratio.cube == 0 ? 1 : 0);
  const Channel channel = ChannelOf(KeyOfMessage(place_.peer(), message.channel));
  Append(Pipe::kScalar, Await{sender, ++launch_.messages_taken[{sender, number_, channel}], channel});
}

}  // namespace belay::detail::profile
