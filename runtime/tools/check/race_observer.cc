// Finds pipe-race and core-race: two accesses to the same bytes, one of them a write, that nothing orders.
#include <bitset>
#include <cstring>
#include <map>
#include <optional>
#include <set>

#include "belay/chip/ordering.h"
#include "runtime/device/kernel_run.h"
#include "runtime/isa/thread_steps.h"
#include "runtime/tools/check/access_history.h"
#include "runtime/tools/check/observers.h"
#include "runtime/tools/check/polling.h"
#include "runtime/tools/check/race.h"
#include "runtime/tools/check/tolerated_races.h"

namespace belay::detail::check {
namespace {

using Side = AccessHistory::Side;

class RaceObserver final : public CheckObserver {
 public:
  explicit RaceObserver(Context& context) : CheckObserver(context), definedness_(context.definedness) {}

  void OnFree(const Allocation& allocation) override { history_.Forget(allocation); }

  void OnCoreBegin(const Core& core) override {
    format_ = TimestampFormat(core.place);
    history_.set_format(format_);
    history_.ForgetOnChip(core);
    states_[core] = {};
  }

  ControlSet interests() const override { return kAllButEvents; }

  void OnInstruction(const Core& core, const Footprint& footprint) override {
    State& state = states_[core];
    if (!state.overwrites.empty()) SettleOverwrites(core, state);
    if (core.activity.has_looped) SettlePolls(core, state);
    if (!state.unread_races.empty()) ReportRacesReadBy(core, state, footprint);
    const bool is_in_function = IsInFunction(footprint);
    if (core.has_threads_beside) state.has_run_beside = true;
    if (state.has_run_beside) [[unlikely]]
      ExchangeSignals(core, state, footprint);
    // Only the end of a function has work.
    if (!is_in_function || footprint.work.steps + footprint.work.iterative_steps != 0) state.function_timestamp.reset();
    // Other observers look within vector and SIMT functions, and a SIMT kernel has nothing else.
    if (footprint.accesses().empty() || core.run().plan().kernel.max_threads != 0) return;

    Current current = {core, state, clocks_[core], footprint, sites_.Current(core, footprint.pipe)};
    if (is_in_function) function_sites_[current.site] = true;
    const auto* scalar = std::get_if<ScalarAccess>(&footprint.control);
    if (scalar != nullptr && scalar->bypasses_cache) polls_[current.site] = true;
    for (const Access& access : footprint.accesses()) {
      if (access.start.memory == Memory::kGlobal) {
        NoteGlobalAccess(core, state, current.site, access);
        if (IsSmallGlobalWrite(access) && !is_in_function) current.writes_flag = true;
      }
      if (history_.IsAllOrdered(core, access, [&](Record record) { return IsOrdered(current, record); })) continue;
      FindRaces(current, access, Side::kWrites);
      if (access.writes()) FindRaces(current, access, Side::kReads);
    }
    const Timestamp timestamp = state.function_timestamp ? *state.function_timestamp : Issue(current);
    if (is_in_function) state.function_timestamp = timestamp;
    for (const Access& access : footprint.accesses())
      Remember(current, access, timestamp, RecordOf(current, access, timestamp));
    if (state.has_run_beside && footprint.pipe == Pipe::kScalar) [[unlikely]]
      NoteSignalsOfKernel(current);
  }

  // A run is remembered as of its end, so nothing may wait for its accesses, and none of them may start an epoch.
  RunNeeds NeedsOfRuns(const Core& core, const Footprint& footprint) override {
    if (core.run().plan().kernel.max_threads != 0) return {};
    const State& state = states_[core];
    const bool is_in_function = IsInFunction(footprint);
    const Access& access = footprint.accesses().front();
    const bool starts_epoch = IsSmallGlobalWrite(access) && !is_in_function &&
                              !flag_writes_.HasLearntNothing(IdOf(core.place), footprint.pipe, clocks_[core]);
    // Threads that run beside their kernel exchange signals with it through single accesses.
    if (core.has_threads_beside || state.has_run_beside) return {.forbids_runs = true};
    if (starts_epoch || !state.overwrites.empty() || !state.unread_races.empty() || !state.flag_reads.empty() ||
        state.function_timestamp.has_value() != is_in_function)
      return {.forbids_runs = true};
    if (is_in_function) function_sites_[sites_.Current(core, footprint.pipe)] = true;
    return {.each_access = access.start.memory == Memory::kGlobal, .runs = true};
  }

  void NarrowRun(const Core& core, const Footprint& footprint, ByteRange& quiet) override {
    if (core.run().plan().kernel.max_threads != 0) return;
    const CoreClocks& clocks = clocks_[core];
    history_.NarrowToOrdered(core, footprint.accesses().front(), quiet, [&](Record record) {
      return clocks.Orders(TimestampOf(record), footprint.pipe) ||
             (IsInFunction(footprint) && function_sites_[record.site]);
    });
  }

  void OnAccessInRun(const Core& core, const Footprint& footprint) override {
    State& state = states_[core];
    if (core.activity.has_looped) SettlePolls(core, state);
    NoteGlobalAccess(core, state, sites_.Current(core, footprint.pipe), footprint.accesses().front());
  }

  void OnRuns(const Core& core, const Footprint& footprint, std::span<const ByteRange> runs) override {
    State& state = states_[core];
    const Access& element = footprint.accesses().front();
    const Current current = {core,
                             state,
                             clocks_[core],
                             footprint,
                             sites_.Current(core, footprint.pipe),
                             IsSmallGlobalWrite(element) && !IsInFunction(footprint)};
    const Timestamp timestamp = state.function_timestamp ? *state.function_timestamp : Issue(current);
    const Record record = RecordOf(current, element, timestamp);
    for (const ByteRange& run : runs) Remember(current, run.Like(element), timestamp, record);
  }

  void OnCoreEnd(const Core& core) override {
    State& state = states_[core];
    SettleOverwrites(core, state);
    if (core.activity.has_looped) SettlePolls(core, state);
    ReportUnpolled(core, state);
    for (UnreadRace& unread : state.unread_races) {
      unread.race.excuse = "nothing reads these bytes afterwards";
      Report(core, unread.race);
    }
  }

  void OnLaunchEnd(const KernelRun& /*run*/) override {
    harmful_races_.clear();
    if (history_.has_overflowed()) reporter_.ReportIncomplete(Limit::kHistoryEntries);
    history_.EndLaunch();
    flag_writes_.Clear();
    polls_.reset();
    function_sites_.reset();
  }

 private:
  /// A racing write that does no harm if it stores the bytes that are already there.
  struct Overwrite {
    Race race;
    const std::byte* address;
    std::vector<std::byte> before;
  };

  /// Two racing writes on chip. They can change a result only if something reads between `begin` and `end` later.
  struct UnreadRace {
    Race race;
    const std::byte *begin, *end;
  };

  /// A racing read of what may be a flag. It is a poll if a loop follows.
  struct FlagRead {
    Race race;
    Timestamp write;
  };

  struct State {
    /// Whether the core has gone round a loop since it last wrote global memory.
    bool is_in_loop = false;
    SiteId last_global_read = SiteTable::kUnknown;
    std::vector<FlagRead> flag_reads;
    std::vector<Overwrite> overwrites;
    std::vector<UnreadRace> unread_races;
    /// The accesses of one vector or SIMT function count as one instruction.
    std::optional<Timestamp> function_timestamp;
    /// For each pipe, the site of its last instruction if that wrote a flag, and otherwise kUnknown.
    std::array<SiteId, kPipeCount> last_flag_sites = {};
    /// Whether the last SIMT function has waited for its kernel's later code, so that the two have run side by side.
    bool has_run_beside = false;
    /// Since then: for each address in UB that the scalar unit has written, what had finished before that.
    std::map<const std::byte*, ReleasedClock> signals_of_kernel;
  };

  /// The instruction that is being checked.
  struct Current {
    const Core& core;
    State& state;
    CoreClocks& clocks;
    const Footprint& footprint;
    SiteId site;
    bool writes_flag = false;
  };

  Timestamp TimestampOf(Record record) const {
    return {format_.CoreOf(record.timestamp), sites_.PipeOf(record.site), format_.EpochOf(record.timestamp)};
  }

  static AccessTraits TraitsOf(const Current& current, const Access& access) {
    const Core& core = current.core;
    return {.pipe = current.footprint.pipe,
            .writes = access.writes(),
            .is_seen_by_auto_sync =
                IsSeenByAutoSync(core.place.kind, core.run().plan().kernel.auto_sync, access.start.from_tensor),
            .uses_unit_flag = access.unit_flag != UnitFlag::kOff,
            .needs_cube_barrier = current.footprint.needs_cube_barrier};
  }

  /// The same for an earlier access of the current core.
  AccessTraits TraitsOf(const Current& current, Record record, Side side) const {
    const bool is_on_cube = current.core.place.kind == CoreKind::kCube;
    return {.pipe = sites_.PipeOf(record.site),
            .writes = side == Side::kWrites,
            .is_seen_by_auto_sync = record.is_managed && !is_on_cube,
            .uses_unit_flag = record.is_managed && is_on_cube};
  }

  /// Gives the instruction its timestamp. A flag publishes its whole epoch, so what a copy pipe does after a flag must
  /// not share that epoch. The scalar unit's stores reach others only with a flush, which ends its epoch anyway.
  Timestamp Issue(const Current& current) {
    const Pipe pipe = current.footprint.pipe;
    SiteId& last_flag_site = current.state.last_flag_sites[Index(pipe)];
    if (last_flag_site != SiteTable::kUnknown && last_flag_site != current.site) {
      current.clocks.EndEpoch(pipe);
      last_flag_site = SiteTable::kUnknown;
    }
    if (!current.writes_flag) return current.clocks.Issue(pipe);
    if (pipe != Pipe::kScalar) last_flag_site = current.site;
    return flag_writes_.Issue(IdOf(current.core.place), pipe, current.clocks);
  }

  /// A SIMT function and its kernel signal each other through UB. A thread that reads what the scalar unit has written
  /// learns what that had waited for. The other direction is in IsHarmless.
  void ExchangeSignals(const Core& core, State& state, const Footprint& footprint) {
    const auto* const* event = std::get_if<const ThreadEvent*>(&footprint.control);
    const bool starts_function = event != nullptr && (*event)->kind == ThreadEvent::Kind::kBlockStart;
    if (starts_function || footprint.work.effort == Effort::kRegisters) {
      state.has_run_beside = false;
      state.signals_of_kernel.clear();
    } else if (const auto* const* access = std::get_if<const ThreadAccess*>(&footprint.control)) {
      const auto signal = state.signals_of_kernel.find((*access)->at.host);
      if (signal != state.signals_of_kernel.end() && (*access)->mode != AccessMode::kWrite)
        clocks_[core].Acquire(Pipe::kVector, signal->second);
    }
  }

  static void NoteSignalsOfKernel(const Current& current) {
    for (const Access& access : current.footprint.accesses()) {
      if (access.writes() && access.start.memory == Memory::kUb)
        current.state.signals_of_kernel[access.start.host] = current.clocks.Release(Pipe::kScalar);
    }
  }

  /// Whether one is the scalar unit's and the other a thread's, one reads and the other writes UB, and the two run side
  /// by side. The read is then taken for a poll, so the scalar unit learns of all that the threads have done so far.
  bool IsSignalBesideKernel(const Current& current, const Access& access, Record record, Side side) {
    if (!current.state.has_run_beside || access.start.memory != Memory::kUb) return false;
    if (side == Side::kWrites && access.writes()) return false;
    if (function_sites_[current.site]) return sites_.PipeOf(record.site) == Pipe::kScalar;
    if (current.footprint.pipe != Pipe::kScalar || !function_sites_[record.site]) return false;
    if (!access.writes()) current.clocks.Acquire(Pipe::kScalar, current.clocks.Release(Pipe::kVector));
    return true;
  }

  void NoteGlobalAccess(const Core& core, State& state, SiteId site, const Access& access) {
    if (access.writes()) {
      if (!state.flag_reads.empty()) ReportUnpolled(core, state);
      state.is_in_loop = false;
      state.last_global_read = SiteTable::kUnknown;
    } else {
      state.last_global_read = site;
      if (state.is_in_loop) polls_[site] = true;
    }
  }

  static bool IsInFunction(const Footprint& footprint) {
    return IsAmong(footprint.work.effort, Effort::kThreads, Effort::kRegisters);
  }

  bool IsOrdered(const Current& current, Record record) const {
    return current.clocks.Orders(TimestampOf(record), current.footprint.pipe);
  }

  [[gnu::noinline]] void FindRaces(const Current& current, const Access& access, Side side) {
    races_.clear();
    const auto is_ordered = [&](Record record) { return IsOrdered(current, record); };
    history_.ForEachUnordered(
        current.core, access, side, is_ordered,
        [&](Record record, const std::byte* address, uint64_t bytes) __attribute__((noinline)) {
          if (IsHarmless(current, access, record, side)) return;
          const Race race = {.site = current.site,
                             .writes = access.writes(),
                             .earlier_site = static_cast<SiteId>(record.site),
                             .earlier_writes = side == Side::kWrites,
                             .earlier_core = format_.CoreOf(record.timestamp),
                             .memory = access.start.memory,
                             .bytes = bytes};
          const bool are_on_one_core = race.earlier_core == IdOf(current.core.place);
          const bool are_plain_writes = access.mode == AccessMode::kWrite && race.earlier_writes && !record.is_atomic;
          if (!race.writes && record.is_flag_sized && !are_on_one_core) {
            ReadFlag(current, race, TimestampOf(record));
          } else if (are_plain_writes && MayStoreEqualBytesTwice(current.footprint, race.memory, are_on_one_core)) {
            current.state.overwrites.push_back({race, address, {address, address + bytes}});
          } else {
            Judge(current.core, race, address);
          }
        });
    for (const Race& race : races_) Report(current.core, race);
  }

  /// Whether something other than the program's own events keeps the two apart. If that is an event which the compiler
  /// or the hardware adds, it goes into the clocks, since it also orders other accesses.
  bool IsHarmless(const Current& current, const Access& access, Record record, Side side) {
    if (record.is_atomic && access.mode == AccessMode::kAtomic) return true;
    if (function_sites_[record.site] && function_sites_[current.site]) return true;
    if (format_.CoreOf(record.timestamp) != IdOf(current.core.place)) {
      const bool raises_polled_flag = side == Side::kReads && polls_[record.site] && IsSmallGlobalWrite(access);
      // A flag passes on only what had finished before it, so the flag's own store is not in the clocks.
      const bool follows_seen_flag = side == Side::kWrites && record.is_flag_sized && access.writes() &&
                                     flag_writes_.HasBeenSeen(TimestampOf(record));
      return raises_polled_flag || follows_seen_flag;
    }
    if (IsSignalBesideKernel(current, access, record, side)) return true;
    const AccessTraits earlier = TraitsOf(current, record, side);
    const AccessTraits later = TraitsOf(current, access);
    switch (ImplicitOrderOf(ArchitectureOf(current.core.arch), earlier, later)) {
      case ImplicitOrder::kWaitsForPipe:
        current.clocks.Acquire(later.pipe, current.clocks.Release(earlier.pipe));
        return true;
      case ImplicitOrder::kPairOnly:
        return true;
      case ImplicitOrder::kNone:
        break;
    }
    return OverwritesPaddingOfTransposingLoad(earlier.pipe, current.footprint) ||
           IsScalarStoreToGlobalMemory(earlier, access.start.memory);
  }

  static bool IsSmallGlobalWrite(const Access& access) {
    return access.start.memory == Memory::kGlobal && access.writes() && access.extent <= kLargestFlagBytes;
  }

  /// Sorts out the races whose bytes reach nothing. That takes a core's own memory, which no other core reads, and a
  /// build in which raw pointers are seen.
  void Judge(const Core& core, Race race, const std::byte* address) {
    const bool sees_every_use = race.memory != Memory::kGlobal && OwnerOf(race.memory) == core.place.kind &&
                                core.run().plan().kernel.instrumented;
    if (sees_every_use && race.writes && race.earlier_writes) return AwaitReader(states_[core], race, address);
    // Where the earlier read's result matters, it is reported as undefined.
    if (sees_every_use && race.writes && definedness_.IsAllFresh(core, race.memory, address, race.bytes))
      race.excuse = "the earlier call found nothing defined in these bytes either way";
    Accumulate(race);
  }

  static void AwaitReader(State& state, const Race& race, const std::byte* address) {
    const auto same = std::ranges::find_if(state.unread_races, [&](const UnreadRace& each) {
      return each.race.site == race.site && each.race.earlier_site == race.earlier_site &&
             each.race.memory == race.memory;
    });
    if (same == state.unread_races.end()) return state.unread_races.push_back({race, address, address + race.bytes});
    same->begin = std::min(same->begin, address);
    same->end = std::max(same->end, address + race.bytes);
  }

  void ReportRacesReadBy(const Core& core, State& state, const Footprint& footprint) {
    std::erase_if(state.unread_races, [&](const UnreadRace& unread) {
      const bool is_read = std::ranges::any_of(footprint.accesses(), [&](const Access& access) {
        return access.reads() && access.start.host < unread.end && unread.begin < access.start.host + access.extent;
      });
      if (is_read) Report(core, unread.race);
      return is_read;
    });
  }

  /// Two lines that have an error between them need no warning as well.
  void Report(const Core& core, const Race& race) {
    const std::pair lines(race.site, race.earlier_site);
    if (race.excuse == nullptr) harmful_races_.insert(lines);
    if (race.excuse == nullptr || !harmful_races_.contains(lines)) ReportRace(core, race, sites_, reporter_);
  }

  void Accumulate(const Race& race) {
    const auto same = std::ranges::find_if(
        races_, [&](const Race& each) { return each.earlier_site == race.earlier_site && each.excuse == race.excuse; });
    if (same == races_.end()) return races_.push_back(race);
    if (same->earlier_core == race.earlier_core) same->bytes += race.bytes;
  }

  void ReadFlag(const Current& current, const Race& race, const Timestamp& write) {
    // A core that reads this many racing values without going round a loop is not waiting for them.
    constexpr size_t kMostUndecided = 256;
    if (polls_[current.site]) return AcquireFlag(current.core, write);
    // These few bytes are the flag, read once more, or data that is too small to tell from one.
    if (flag_writes_.HasBeenSeen(write)) return;
    if (current.state.flag_reads.size() == kMostUndecided) ReportUnpolled(current.core, current.state);
    current.state.flag_reads.push_back({race, write});
  }

  void AcquireFlag(const Core& core, const Timestamp& write) {
    if (const std::optional<VectorClock> known = flag_writes_.See(write)) {
      clocks_[core].Acquire(*known);
    } else {
      reporter_.ReportIncomplete(Limit::kFlagWrites);
    }
  }

  Record RecordOf(const Current& current, const Access& access, const Timestamp& timestamp) const {
    // An access that keeps the unit flag does not hand its blocks over.
    return {.is_managed = TraitsOf(current, access).is_seen_by_auto_sync || access.unit_flag == UnitFlag::kFlip,
            .is_atomic = access.mode == AccessMode::kAtomic,
            .is_flag_sized = current.writes_flag && IsSmallGlobalWrite(access),
            .site = current.site,
            .timestamp = format_.Pack(timestamp.core, timestamp.epoch)};
  }

  void Remember(const Current& current, const Access& access, const Timestamp& timestamp, Record record) {
    history_.Add(current.core, access, record, [&](Record old) {
      // An atomic cannot stand in for a plain store, since other cores' atomics race with that alone.
      if (old.is_atomic != record.is_atomic) return false;
      const Timestamp earlier = TimestampOf(old);
      const bool is_same_pipe = earlier.core == timestamp.core && earlier.pipe == timestamp.pipe;
      return is_same_pipe || current.clocks.Orders(earlier, timestamp.pipe);
    });
  }

  /// The core has gone round a loop, so what it read just before were polls.
  void SettlePolls(const Core& core, State& state) {
    core.activity.has_looped = false;
    state.is_in_loop = true;
    if (state.last_global_read != SiteTable::kUnknown) polls_[state.last_global_read] = true;
    for (const FlagRead& read : state.flag_reads) {
      if (polls_[read.race.site]) {
        AcquireFlag(core, read.write);
      } else {
        Report(core, read.race);
      }
    }
    state.flag_reads.clear();
  }

  void ReportUnpolled(const Core& core, State& state) {
    for (const FlagRead& read : state.flag_reads) Report(core, read.race);
    state.flag_reads.clear();
  }

  void SettleOverwrites(const Core& core, State& state) {
    races_.clear();
    for (const Overwrite& each : state.overwrites) {
      if (std::memcmp(each.address, each.before.data(), each.before.size()) != 0) Judge(core, each.race, each.address);
    }
    for (const Race& race : races_) Report(core, race);
    state.overwrites.clear();
  }

  Definedness& definedness_;
  std::set<std::pair<SiteId, SiteId>> harmful_races_;
  TimestampFormat format_;
  AccessHistory history_;
  FlagWrites flag_writes_;
  PerCore<State> states_;
  /// The sites whose reads are polls.
  std::bitset<SiteTable::kCapacity> polls_;
  /// The sites in vector and SIMT functions.
  std::bitset<SiteTable::kCapacity> function_sites_;
  std::vector<Race> races_;
};

}  // namespace

std::unique_ptr<Observer> MakeRaceObserver(Context& context) { return std::make_unique<RaceObserver>(context); }

}  // namespace belay::detail::check
