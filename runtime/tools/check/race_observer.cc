#include <bitset>
#include <cstring>
#include <optional>

#include "runtime/device/kernel_run.h"
#include "runtime/tools/check/access_history.h"
#include "runtime/tools/check/observers.h"
#include "runtime/tools/check/polling.h"
#include "runtime/tools/check/race.h"

namespace belay::detail::check {
namespace {

using Side = AccessHistory::Side;

/// The pairs of pipes on a vector core that the device's compiler orders by itself, if both accesses name tensors.
bool IsAutoSynced(Pipe earlier, Pipe later) {
  return earlier == Pipe::kScalar || later == Pipe::kScalar || (earlier == Pipe::kVector && later == Pipe::kVector);
}

class RaceObserver final : public CheckObserver {
 public:
  using CheckObserver::CheckObserver;

  void OnFree(const Allocation& allocation) override { history_.Forget(allocation); }

  void OnCoreBegin(const Core& core) override {
    history_.ForgetOnChip(core);
    states_[core] = {};
  }

  ControlSet interests() const override { return kAllButEvents; }

  void OnInstruction(const Core& core, const Footprint& footprint) override {
    State& state = states_[core];
    if (!state.overwrites.empty()) SettleOverwrites(core, state);
    if (core.activity.has_looped) SettlePolls(core, state);
    const bool is_in_function =
        footprint.work.effort == Effort::kThreads || footprint.work.effort == Effort::kRegisters;
    // Only the end of a function has work.
    if (!is_in_function || footprint.work.steps + footprint.work.iterative_steps != 0) state.function_moment.reset();
    // Other observers look within vector and SIMT functions, and a SIMT kernel has nothing else.
    if (footprint.accesses().empty() || core.run().plan().kernel.max_threads != 0) return;

    Current current = {core, state, clocks_[core], footprint, sites_.Current(core, footprint.pipe)};
    if (is_in_function) function_sites_[current.site] = true;
    const auto* scalar = std::get_if<ScalarAccess>(&footprint.control);
    if (scalar != nullptr && scalar->bypasses_cache) polls_[current.site] = true;
    for (const Access& access : footprint.accesses()) {
      if (access.start.memory == Memory::kGlobal) NoteGlobalAccess(current, access);
      if (history_.IsAllOrdered(core, access, [&](Record record) { return IsOrdered(current, record); })) continue;
      FindRaces(current, access, Side::kWrites);
      if (access.writes()) FindRaces(current, access, Side::kReads);
    }
    const Moment moment = state.function_moment ? *state.function_moment : current.clocks.Issue(footprint.pipe);
    if (is_in_function) state.function_moment = moment;
    if (moment.epoch >= Record::kLastEpoch) return;
    for (const Access& access : footprint.accesses()) Remember(current, access, moment);
  }

  void OnCoreEnd(const Core& core) override {
    State& state = states_[core];
    SettleOverwrites(core, state);
    if (core.activity.has_looped) SettlePolls(core, state);
    ReportUnpolled(core, state);
  }

  void OnLaunchEnd(const KernelRun& /*run*/) override {
    history_.ForgetAll();
    flag_writes_.Clear();
    polls_.reset();
  }

 private:
  /// A racing write that does no harm if it stores the bytes that are already there.
  struct Overwrite {
    Race race;
    const std::byte* address;
    std::vector<std::byte> before;
  };

  /// A racing read of what may be a flag. It is a poll if a loop follows.
  struct FlagRead {
    Race race;
    VectorClock known;
  };

  struct State {
    /// Whether the core has turned a loop since it last wrote global memory.
    bool is_in_loop = false;
    SiteId last_global_read = SiteTable::kUnknown;
    std::vector<FlagRead> flag_reads;
    std::vector<Overwrite> overwrites;
    /// The accesses of one vector or SIMT function count as one instruction.
    std::optional<Moment> function_moment;
  };

  struct Current {
    const Core& core;
    State& state;
    CoreClocks& clocks;
    const Footprint& footprint;
    SiteId site;
  };

  Moment MomentOf(Record record) const {
    return {static_cast<CoreId>(record.core), sites_.PipeOf(record.site), static_cast<Epoch>(record.epoch)};
  }

  static bool IsManaged(const Current& current, const Access& access) {
    if (current.core.place.kind == CoreKind::kCube) return access.unit_flag != UnitFlag::kOff;
    return access.start.from_tensor && current.core.run().plan().kernel.auto_sync;
  }

  void NoteGlobalAccess(const Current& current, const Access& access) {
    State& state = current.state;
    if (access.writes()) {
      ReportUnpolled(current.core, state);
      state.is_in_loop = false;
      state.last_global_read = SiteTable::kUnknown;
    } else {
      state.last_global_read = current.site;
      if (state.is_in_loop) polls_[current.site] = true;
    }
  }

  bool IsOrdered(const Current& current, Record record) const {
    return current.clocks.Orders(MomentOf(record), current.footprint.pipe);
  }

  [[gnu::noinline]] void FindRaces(const Current& current, const Access& access, Side side) {
    races_.clear();
    const auto is_ordered = [&](Record record) { return IsOrdered(current, record); };
    history_.ForEachUnordered(
        current.core, access, side, is_ordered,
        [&](Record record, const std::byte* address, uint64_t bytes) __attribute__((noinline)) {
          if (IsHarmless(current, access, record, side)) return;
          const Race race = {current.site,
                             access.writes(),
                             static_cast<SiteId>(record.site),
                             side == Side::kWrites,
                             static_cast<CoreId>(record.core),
                             access.start.memory,
                             bytes};
          const bool is_global = access.start.memory == Memory::kGlobal;
          if (is_global && !access.writes() && record.is_flag_sized && race.earlier_core != IdOf(current.core.place)) {
            ReadFlag(current, race, flag_writes_.KnownAt(MomentOf(record)));
          } else if (MayRepeatBytes(current, race) && access.mode == AccessMode::kWrite && side == Side::kWrites &&
                     !record.is_atomic) {
            current.state.overwrites.push_back({race, address, {address, address + bytes}});
          } else {
            Accumulate(race);
          }
        });
    for (const Race& race : races_) ReportRace(current.core, race, sites_, reporter_);
  }

  /// Whether something other than the program's own events keeps the two apart. If that is an event which the compiler
  /// or the hardware adds, it goes into the clocks, since it also orders other accesses.
  bool IsHarmless(const Current& current, const Access& access, Record record, Side side) {
    if (record.is_atomic && access.mode == AccessMode::kAtomic) return true;
    if (function_sites_[record.site] && function_sites_[current.site]) return true;
    const Moment earlier = MomentOf(record);
    const Pipe pipe = current.footprint.pipe;
    if (earlier.core != IdOf(current.core.place))
      return side == Side::kReads && polls_[record.site] && IsFlagSized(access);
    // The scalar unit has its value before it issues anything more.
    if (earlier.pipe == Pipe::kScalar && side == Side::kReads) return true;
    // The documented loops of transposing loads overwrite each other's padding.
    if (earlier.pipe == Pipe::kMte1 && pipe == Pipe::kMte1 && current.footprint.flow == Flow::kPermute) return true;
    if (earlier.pipe == Pipe::kCube && pipe == Pipe::kCube) return !current.footprint.needs_cube_barrier;
    const bool is_scalar_to_global = earlier.pipe == Pipe::kScalar && access.start.memory == Memory::kGlobal;
    const bool is_in_hardware = earlier.pipe == Pipe::kVector && pipe == Pipe::kVector &&
                                ArchitectureOf(current.core.arch).orders_vector_instructions;
    const bool is_added =
        record.is_managed && IsManaged(current, access) &&
        (current.core.place.kind == CoreKind::kCube ? earlier.pipe != pipe : IsAutoSynced(earlier.pipe, pipe));
    // A scalar store to global memory needs a flush, which is the cache observer's concern.
    if (!is_added && !is_in_hardware) return is_scalar_to_global;
    current.clocks.Acquire(pipe, current.clocks.Release(earlier.pipe));
    return true;
  }

  /// Where kernels store the same bytes twice by design. In UB, equal bytes are mostly the chance of a test's input.
  static bool MayRepeatBytes(const Current& current, const Race& race) {
    const bool is_constant = current.footprint.accesses().size() == 1,
               is_remote = race.earlier_core != IdOf(current.core.place);
    return race.memory == Memory::kGlobal || current.footprint.pipe == Pipe::kMte1 ||
           (race.memory == Memory::kL1 && (is_constant || is_remote));
  }

  static bool IsFlagSized(const Access& access) {
    return access.start.memory == Memory::kGlobal && access.writes() && access.extent <= kLargestFlagBytes;
  }

  void Accumulate(const Race& race) {
    const auto same = std::ranges::find(races_, race.earlier_site, &Race::earlier_site);
    if (same == races_.end()) return races_.push_back(race);
    if (same->earlier_core == race.earlier_core) same->bytes += race.bytes;
  }

  void ReadFlag(const Current& current, const Race& race, VectorClock known) {
    constexpr size_t kMostUndecided = 256;
    if (polls_[current.site]) return current.clocks.Acquire(known);
    if (current.state.flag_reads.size() == kMostUndecided) ReportUnpolled(current.core, current.state);
    current.state.flag_reads.push_back({race, std::move(known)});
  }

  void Remember(const Current& current, const Access& access, const Moment& moment) {
    // An access that keeps the unit flag does not hand its blocks over.
    const Record record = {.is_managed = IsManaged(current, access) && access.unit_flag != UnitFlag::kKeep,
                           .is_atomic = access.mode == AccessMode::kAtomic,
                           .is_flag_sized = IsFlagSized(access) && !function_sites_[current.site],
                           .site = current.site,
                           .core = moment.core,
                           .epoch = moment.epoch};
    if (record.is_flag_sized) flag_writes_.Add(moment, current.clocks);
    const bool replaces_all = access.writes() && !record.is_atomic;
    history_.Add(current.core, access, access.writes() ? Side::kWrites : Side::kReads, record, [&](Record old) {
      if (replaces_all) return true;
      const Moment earlier = MomentOf(old);
      const bool is_same_pipe =
          earlier.core == moment.core && earlier.pipe == moment.pipe && old.is_atomic == record.is_atomic;
      return is_same_pipe || current.clocks.Orders(earlier, moment.pipe);
    });
  }

  /// The core has turned a loop, so what it read just before were polls.
  void SettlePolls(const Core& core, State& state) {
    core.activity.has_looped = false;
    state.is_in_loop = true;
    if (state.last_global_read != SiteTable::kUnknown) polls_[state.last_global_read] = true;
    for (const FlagRead& read : state.flag_reads) {
      polls_[read.race.site] ? clocks_[core].Acquire(read.known) : ReportRace(core, read.race, sites_, reporter_);
    }
    state.flag_reads.clear();
  }

  void ReportUnpolled(const Core& core, State& state) {
    for (const FlagRead& read : state.flag_reads) ReportRace(core, read.race, sites_, reporter_);
    state.flag_reads.clear();
  }

  void SettleOverwrites(const Core& core, State& state) {
    races_.clear();
    for (const Overwrite& each : state.overwrites) {
      if (std::memcmp(each.address, each.before.data(), each.before.size()) != 0) Accumulate(each.race);
    }
    for (const Race& race : races_) ReportRace(core, race, sites_, reporter_);
    state.overwrites.clear();
  }

  AccessHistory history_;
  FlagWrites flag_writes_;
  PerCore<State> states_;
  /// The sites whose reads are polls.
  std::bitset<UINT16_MAX + 1> polls_;
  /// The sites in vector and SIMT functions.
  std::bitset<UINT16_MAX + 1> function_sites_;
  std::vector<Race> races_;
};

}  // namespace

std::unique_ptr<Observer> MakeRaceObserver(Context& context) { return std::make_unique<RaceObserver>(context); }

}  // namespace belay::detail::check
