// Finds rank-race: accesses of two devices to the same shared bytes, one of them a write, that nothing orders.
//
// Ranks order themselves by polling, and a poll races with its write by design. So a read is held back until it is
// clear what it was. It is a poll if its value reaches the scalar unit in or just before a loop that may wait, whether
// directly or through sums and comparisons in UB. It was data if the core first writes global memory or signals
// another.
//
// A poll acquires all that its writer did before. Of the write itself it acquires only the packets that it has read,
// since the others may land later.
#include <set>

#include "runtime/device/kernel_run.h"
#include "runtime/device/ranks/peer_launch.h"
#include "runtime/isa/server_step.h"
#include "runtime/tools/check/cover.h"
#include "runtime/tools/check/polling.h"
#include "runtime/tools/check/race.h"
#include "runtime/tools/check/ranks/ledger.h"
#include "runtime/tools/check/ranks/rank_observers.h"

namespace belay::detail::check {
namespace {

using Kind = SharedRecord::Kind;
using ranks::FileKey;
using ranks::View;

/// A core that has read this much without deciding on any of it is not waiting for it.
constexpr size_t kMostUndecidedReads = 512, kMostCarriers = 16;
constexpr uintptr_t kCacheLineBytes = 64;

/// Calls `visit(packet, begin, end)` for the bytes of an access that lie in the view.
template <typename Visit>
void ForEachPacket(const View& view, const Access& access, Visit visit) {
  ForEachCoveringRun(access, [&](uint64_t offset, uint64_t bytes) {
    const uint64_t start = access.start.host + offset - view.start;
    const uint64_t end = view.offset + std::min<uint64_t>(start + bytes, view.bytes);
    for (uint64_t at = view.offset + start; at < end; at = (at / kPacketBytes + 1) * kPacketBytes) {
      const uint64_t first = at / kPacketBytes * kPacketBytes;
      visit(static_cast<uint32_t>(at / kPacketBytes), static_cast<uint16_t>(at - first),
            static_cast<uint16_t>(std::min<uint64_t>(end - first, kPacketBytes)));
    }
  });
}

class WindowObserver final : public CheckObserver {
 public:
  WindowObserver(Context& context, std::shared_ptr<Ledger> ledger)
      : CheckObserver(context), ledger_(std::move(ledger)) {}

  ControlSet interests() const override { return kAllButEvents; }

  // A launch among peers has no runs.
  RunNeeds NeedsOfRuns(const Core& /*core*/, const Footprint& /*footprint*/) override { return {}; }

  void OnLaunchBegin(const KernelRun& run) override {
    launch_ = ledger_->is_in_charge() ? run.among_peers() : nullptr;
    if (launch_ == nullptr) return;
    ledger_->BeginLaunch(run.plan());
    own_key_ = ledger_->own_key();
    launch_->before_locking = [this](const Core& core, const Footprint& footprint) {
      if (kAllButEvents.Contains(footprint.control.index())) BeforeInstruction(core, footprint);
    };
  }

  void OnLaunchEnd(const KernelRun& /*run*/) override {
    if (std::exchange(launch_, nullptr) == nullptr) return;
    if (!ledger_->EndLaunch(std::exchange(learnt_, {}), std::exchange(has_read_data_, false)))
      reporter_.ReportIncomplete(Limit::kLedger);
    histories_.clear();
    site_numbers_.clear();
    reported_.clear();
  }

  void OnCoreBegin(const Core& core) override {
    if (launch_ != nullptr) states_[core] = {};
  }

  void OnCoreEnd(const Core& core) override {
    if (launch_ == nullptr) return;
    launch_->Unlock();
    State& state = states_[core];
    if (state.ends_in_loop) SettleLoop(core, state);
    SettleAsData(core, state);
    for (size_t pipe = 0; pipe < kPipeCount; ++pipe) learnt_.Join(clocks_[core].RemoteKnownTo(static_cast<Pipe>(pipe)));
  }

  /// The race observer takes the mark that a loop leaves, so at a core's end this must see it first.
  void NoteLastLoop(const Core& core) {
    if (launch_ != nullptr) states_[core].ends_in_loop = core.activity.has_looped;
  }

  /// What an instruction settles about earlier reads. That takes other segments' locks, so it is done before the
  /// instruction takes its own.
  void BeforeInstruction(const Core& core, const Footprint& footprint) {
    State& state = states_[core];
    if (core.activity.has_looped) SettleLoop(core, state);
    const bool writes_global = std::ranges::any_of(footprint.accesses(), [](const Access& access) {
      return access.start.memory == Memory::kGlobal && access.writes();
    });
    if (!state.reads.empty()) FollowValues(core, state, footprint);
    if (writes_global ||
        ControlSet::Of<CrossCoreSet, SendMessage, const ServerStep*>().Contains(footprint.control.index()) ||
        state.reads.size() >= kMostUndecidedReads)
      SettleAsData(core, state);
    if (writes_global) state.is_in_loop = false;
  }

  void OnInstruction(const Core& core, const Footprint& footprint) override {
    if (launch_ == nullptr) return;
    State& state = states_[core];
    if (const auto* flush = std::get_if<CacheFlush>(&footprint.control)) {
      std::erase_if(state.cached_stores, [&](const auto& store) {
        return flush->whole_cache || store.first == reinterpret_cast<uintptr_t>(flush->at) / kCacheLineBytes;
      });
    }
    for (const Access& access : footprint.accesses()) {
      const View* view = access.start.memory == Memory::kGlobal ? launch_->ViewAt(access.start.host) : nullptr;
      if (view == nullptr) continue;
      const Use use = {view, access, footprint.pipe, sites_.Current(core, footprint.pipe)};
      if (view->segment->header().is_released) ReportReleased(core, use);
      if (access.writes()) {
        Write(core, state, footprint, use);
      } else {
        Read(core, state, footprint, use);
      }
    }
  }

 private:
  struct Use {
    const View* view;
    Access access;
    Pipe pipe;
    SiteId site;
  };

  struct UndecidedRead {
    Use use;
    Timestamp timestamp;
    /// The segment's last write at that time, and the writes of other ranks that it was not ordered after.
    uint32_t sequence;
    std::vector<SharedRecord> unordered;
    /// The on-chip bytes that its value has flowed into.
    std::vector<std::span<const std::byte>> carriers;
    bool has_reached_scalar_unit = false, is_in_registers = false;
    /// The last instruction has reduced it, which leaves the result in a register of the scalar unit.
    bool was_just_reduced = false;
  };

  /// What a pipe knew at its last write, and the entries of the ledger that say so.
  struct Told {
    VectorClock remote;
    PipeClock own;
    uint64_t remote_entry = 0, entry = 0;
  };

  struct State {
    /// Whether the core has gone round a loop since it last wrote global memory.
    bool is_in_loop = false, ends_in_loop = false;
    std::vector<UndecidedRead> reads;
    std::array<Told, kPipeCount> told;
    /// The lines of other ranks' memory that its scalar unit has stored into and not written back.
    std::map<uintptr_t, SiteId> cached_stores;
  };

  struct History {
    SharedHistory records;
    uint16_t own_user;
  };

  History& HistoryOf(const View& view) {
    ranks::Segment& segment = *view.segment;
    if (const auto known = histories_.find(&segment); known != histories_.end()) return known->second;
    uint16_t user = 0;
    while (segment.header().users[user].presence != own_key_) ++user;
    return histories_.emplace(&segment, History{SharedHistory(segment), user}).first->second;
  }

  static FileKey RankOf(const View& view, const SharedRecord& record) {
    return view.segment->header().users[record.user].presence;
  }

  bool IsOrdered(const Core& core, Pipe pipe, const View& view, const SharedRecord& record) {
    const CoreClocks& clocks = clocks_[core];
    const FileKey rank = RankOf(view, record);
    if (rank == own_key_) {
      const std::optional<Epoch> epoch = ledger_->ToOwn(record.epoch);
      return !epoch || clocks.Orders({record.core, record.pipe, *epoch}, pipe);
    }
    const auto covers = [&](const Timestamp& each) {
      return clocks.Orders(each, pipe) || ledger_->known_at_launch().Covers(each);
    };
    return std::ranges::any_of(ledger_->TimestampsOf(rank, record), covers) || launch_->peers().Find(rank) == nullptr;
  }

  /// Calls `visit(record)` for the accesses of other ranks to the same bytes that `is_relevant` accepts and that the
  /// use is not ordered after.
  template <typename IsRelevant, typename Visit>
  void ForEachUnordered(const Core& core, const Use& use, IsRelevant is_relevant, Visit visit) {
    const History& history = HistoryOf(*use.view);
    const auto is_ordered = [&](const SharedRecord& record) { return IsOrdered(core, use.pipe, *use.view, record); };
    ForEachPacket(*use.view, use.access, [&](uint32_t packet, uint16_t begin, uint16_t end) {
      history.records.ForEach(packet, [&](const SharedRecord& record) {
        if (record.user != history.own_user && record.Overlaps(begin, end) && is_relevant(record) &&
            !history.records.IsKnown(record, is_ordered))
          visit(record);
      });
    });
  }

  SharedRecord RecordOf(const Use& use, Kind kind, const Timestamp& timestamp) {
    const auto [site, is_new] = site_numbers_.try_emplace(use.site);
    if (is_new) site->second = ledger_->WriteSite(sites_.Locate(use.site), sites_.CallAt(use.site));
    return {.user = HistoryOf(*use.view).own_user,
            .kind = kind,
            .pipe = timestamp.pipe,
            .core = timestamp.core,
            .epoch = ledger_->ToShared(timestamp.epoch),
            .site = site->second};
  }

  template <typename IsReplaced>
  void Enter(const Use& use, SharedRecord record, IsReplaced is_replaced) {
    SharedHistory& records = HistoryOf(*use.view).records;
    bool has_room = true;
    ForEachPacket(*use.view, use.access, [&](uint32_t packet, uint16_t begin, uint16_t end) {
      record.packet = packet;
      record.begin = begin;
      record.end = end;
      has_room &= records.Add(record, is_replaced);
    });
    if (!has_room) reporter_.ReportIncomplete(Limit::kSharedRecords);
  }

  /// The entry of the ledger for all that is over before the pipe's current instruction starts.
  uint64_t Tell(const Core& core, State& state, const Timestamp& write) {
    CoreClocks& clocks = clocks_[core];
    Told& told = state.told[Index(write.pipe)];
    PipeClock own = clocks.KnownTo(write.pipe);
    own.Join(clocks.Release(Pipe::kScalar).own);
    // A pipe's stores are taken to land in order, so the reader adds this pipe's epochs itself.
    own[write.pipe] = 0;
    const VectorClock remote = clocks.RemoteKnownTo(write.pipe);
    const bool is_remote_new = told.entry == 0 || remote != told.remote;
    if (is_remote_new) told.remote_entry = ledger_->Write(told.remote = remote, ledger_->launch_entry());
    if (is_remote_new || own != told.own) told.entry = ledger_->Write({write.core, told.own = own}, told.remote_entry);
    return told.entry;
  }

  void Write(const Core& core, State& state, const Footprint& footprint, const Use& use) {
    const bool is_atomic = use.access.mode == AccessMode::kAtomic;
    const auto* scalar = std::get_if<ScalarAccess>(&footprint.control);
    // A scalar atomic returns what it finds, so it is a poll too.
    std::vector<SharedRecord> seen;
    ForEachUnordered(
        core, use, [](const SharedRecord& record) { return record.kind != Kind::kSighting; },
        [&](const SharedRecord& record) {
          if (is_atomic && record.kind == Kind::kAtomic) {
            if (scalar != nullptr) seen.push_back(record);
          } else {
            ReportRace(core, use, record);
          }
        });
    Acquire(core, use, seen);

    const Timestamp timestamp = clocks_[core].Issue(use.pipe);
    SharedRecord record = RecordOf(use, is_atomic ? Kind::kAtomic : Kind::kWrite, timestamp);
    const uint64_t start = use.view->offset + (use.access.start.host - use.view->start);
    record.has_more_packets = start / kPacketBytes != (start + use.access.extent - 1) / kPacketBytes;
    record.entry = Tell(core, state, timestamp);
    record.sequence = HistoryOf(*use.view).records.TakeSequence();
    clocks_[core].EndEpoch(use.pipe);
    Enter(use, record, [&](const SharedRecord& old) {
      return !is_atomic || (old.kind == Kind::kAtomic && IsSamePipe(old, record));
    });

    if (scalar != nullptr && scalar->kind == ScalarAccess::Kind::kStore && !scalar->bypasses_cache &&
        use.view->segment->header().users[0].presence != own_key_)
      state.cached_stores[reinterpret_cast<uintptr_t>(scalar->at.host) / kCacheLineBytes] = use.site;
  }

  static bool IsSamePipe(const SharedRecord& a, const SharedRecord& b) {
    return a.user == b.user && a.core == b.core && a.pipe == b.pipe;
  }

  void Read(const Core& core, State& state, const Footprint& footprint, const Use& use) {
    UndecidedRead read = {use, clocks_[core].Issue(use.pipe), HistoryOf(*use.view).records.last_sequence()};
    ForEachUnordered(
        core, use, [](const SharedRecord& record) { return record.writes(); },
        [&](const SharedRecord& record) { read.unordered.push_back(record); });
    const auto* scalar = std::get_if<ScalarAccess>(&footprint.control);
    read.has_reached_scalar_unit = scalar != nullptr || core.is_in_thread();
    if (read.has_reached_scalar_unit && (state.is_in_loop || (scalar != nullptr && scalar->bypasses_cache)))
      return SettleAsPoll(core, state, read);
    // A one-sided write sends its flag right after its data, with no instruction in between to settle this.
    if (std::holds_alternative<const ServerStep*>(footprint.control)) return SettleAsData(core, read);
    // Without instrumentation, a test of the value through a raw pointer leaves no trace. So a small read may be a
    // poll.
    read.has_reached_scalar_unit |= !core.run().plan().kernel.instrumented && use.access.extent <= kLargestFlagBytes;
    for (const Access& access : footprint.accesses()) {
      if (access.writes()) read.carriers.emplace_back(access.start.host, access.extent);
    }
    state.reads.push_back(std::move(read));
  }

  void FollowValues(const Core& core, State& state, const Footprint& footprint) {
    const auto carries = [&](const UndecidedRead& read) {
      return std::ranges::any_of(footprint.accesses(), [&](const Access& access) {
        return access.reads() && std::ranges::any_of(read.carriers, [&](std::span<const std::byte> carrier) {
                 return access.start.host < carrier.data() + carrier.size() &&
                        carrier.data() < access.start.host + access.extent;
               });
      });
    };
    const bool is_in_registers = footprint.work.effort == Effort::kRegisters;
    const bool writes = std::ranges::any_of(footprint.accesses(), &Access::writes);
    const bool reduces = footprint.pipe == Pipe::kVector && (footprint.work.effort == Effort::kTreeReduce || !writes);
    for (UndecidedRead& read : state.reads) {
      // ReduceSum and its kin end with a scalar store of their result.
      const bool is_loaded = carries(read) || (read.was_just_reduced && footprint.pipe == Pipe::kScalar && writes);
      read.was_just_reduced = is_loaded && reduces;
      // What a vector function loads may come out at any of its stores.
      read.is_in_registers = is_in_registers && (read.is_in_registers || is_loaded);
      if (!is_loaded && !read.is_in_registers) continue;
      read.has_reached_scalar_unit |= footprint.pipe == Pipe::kScalar;
      for (const Access& access : footprint.accesses()) {
        const auto is_same = [&](std::span<const std::byte> known) { return known.data() == access.start.host; };
        if (access.writes() && read.carriers.size() < kMostCarriers && std::ranges::none_of(read.carriers, is_same))
          read.carriers.emplace_back(access.start.host, access.extent);
      }
    }
    if (state.is_in_loop) SettlePolls(core, state, state.reads.begin());
  }

  /// The core has gone round a loop, so the last value that it has looked at is what the loop waits for.
  void SettleLoop(const Core& core, State& state) {
    state.is_in_loop = true;
    if (state.reads.empty()) return;
    const SiteId last_site = state.reads.back().use.site;
    auto first = state.reads.end();
    while (first != state.reads.begin() && std::prev(first)->use.site == last_site) --first;
    SettlePolls(core, state, first);
  }

  void SettlePolls(const Core& core, State& state, std::vector<UndecidedRead>::iterator first) {
    const auto kept = std::remove_if(first, state.reads.end(), [&](const UndecidedRead& read) {
      if (!read.has_reached_scalar_unit) return false;
      const std::lock_guard lock(*read.use.view->segment);
      SettleAsPoll(core, state, read);
      return true;
    });
    state.reads.erase(kept, state.reads.end());
  }

  void SettleAsPoll(const Core& core, State& state, const UndecidedRead& read) {
    Acquire(core, read.use, read.unordered);
    if (read.unordered.empty()) return;
    for (const auto& [line, site] : std::exchange(state.cached_stores, {})) {
      reporter_.Report(core, {Severity::kError, FindingKind::kCacheCoherence, site, read.use.site}, [&, store = site] {
        return Explanation{
            fmt::format("{} stores into another rank's memory, and the value may still be in this core's data cache "
                        "while it waits for that rank",
                        sites_.CallAt(store)),
            {{read.use.site, "it waits here"}, {store, "write it back with DataCacheCleanAndInvalid after the store"}}};
      });
    }
  }

  void Acquire(const Core& core, const Use& use, std::span<const SharedRecord> writes) {
    CoreClocks& clocks = clocks_[core];
    std::optional<Timestamp> now;
    uint32_t last_sequence = 0;
    for (const SharedRecord& write : writes) {
      if (std::exchange(last_sequence, write.sequence) != write.sequence) {
        const FileKey rank = RankOf(*use.view, write);
        PipeClock pipe;
        pipe[write.pipe] = write.epoch - (write.has_more_packets ? 1 : 0);
        VectorClock known(ledger_->TimestampsOf(rank, write)[0].core, pipe);
        known.Join(ledger_->Read(rank, write.entry));
        clocks.Acquire(known);
      }
      if (!write.has_more_packets) continue;
      if (!now) now = clocks.Issue(Pipe::kScalar);
      SharedRecord sighting = RecordOf(use, Kind::kSighting, *now);
      sighting.packet = write.packet;
      sighting.begin = write.begin;
      sighting.end = write.end;
      sighting.sequence = write.sequence;
      const auto is_stale = [&](const SharedRecord& old) {
        return old.kind == Kind::kSighting && IsSamePipe(old, sighting) && old.sequence == write.sequence;
      };
      if (!HistoryOf(*use.view).records.Add(sighting, is_stale)) reporter_.ReportIncomplete(Limit::kSharedRecords);
    }
    // All that the core issues from now on comes after what it has seen.
    if (now) clocks.Acquire(Pipe::kScalar, clocks.Release(Pipe::kScalar));
  }

  void SettleAsData(const Core& core, State& state) {
    for (const UndecidedRead& read : std::exchange(state.reads, {})) {
      const std::lock_guard lock(*read.use.view->segment);
      SettleAsData(core, read);
    }
  }

  void SettleAsData(const Core& core, const UndecidedRead& read) {
    has_read_data_ = true;
    for (const SharedRecord& write : read.unordered) ReportRace(core, read.use, write);
    // The core has told nobody of the read yet, so no write that has come since can be ordered after it.
    const History& history = HistoryOf(*read.use.view);
    ForEachPacket(*read.use.view, read.use.access, [&](uint32_t packet, uint16_t begin, uint16_t end) {
      history.records.ForEach(packet, [&](const SharedRecord& record) {
        const bool is_later = static_cast<int32_t>(record.sequence - read.sequence) > 0;
        if (record.writes() && is_later && record.user != history.own_user && record.Overlaps(begin, end))
          ReportRace(core, read.use, record);
      });
    });
    const SharedRecord record = RecordOf(read.use, Kind::kRead, read.timestamp);
    Enter(read.use, record, [&](const SharedRecord& old) {
      return old.kind == Kind::kRead && old.user == record.user &&
             (IsSamePipe(old, record) || !ledger_->ToOwn(old.epoch));
    });
  }

  void ReportRace(const Core& core, const Use& use, const SharedRecord& other) {
    const FileKey rank = RankOf(*use.view, other);
    if (!reported_.emplace(use.site, rank, other.site).second) return;
    const Note note = ledger_->ReadSite(rank, other.site);
    const uint64_t offset = uint64_t{other.packet} * kPacketBytes + other.begin - use.view->offset;
    Finding finding = MakeFinding(
        FindingKind::kRankRace, core.run().plan().kernel, sites_.Locate(use.site),
        fmt::format("{} on {} {} {}, where from offset {} {} of {} may still be {}", sites_.CallAt(use.site),
                    NameOf(use.pipe), use.access.writes() ? "writes" : "reads", use.view->name, offset, note.message,
                    ledger_->NameOf(rank), other.writes() ? "writing" : "reading"));
    finding.cores = fmt::format("{}, {}", ledger_->NameOf(own_key_), NameCores(core.place));
    finding.notes = {
        {note.site, other.writes() ? "written here" : "read here"},
        {finding.site, other.has_more_packets && !use.access.writes()
                           ? "poll a flag that is written afterwards, or one in each aligned 512 bytes"
                           : "order the two with a flag that is written after the first and polled before the second"},
        {finding.site, kHowToShake}};
    reporter_.Add(finding);
  }

  void ReportReleased(const Core& core, const Use& use) {
    reporter_.Report(core, {Severity::kError, FindingKind::kRankRace, use.site}, [&] {
      return Explanation{fmt::format("{} {} {}, which its owner has freed", sites_.CallAt(use.site),
                                     use.access.writes() ? "writes" : "reads", use.view->name),
                         {{use.site, "the owner must free it only after a barrier of all ranks, such as HcclBarrier"}}};
    });
  }

  const std::shared_ptr<Ledger> ledger_;
  /// Null unless the launch shares memory with other devices.
  ranks::PeerLaunch* launch_ = nullptr;
  FileKey own_key_ = {};
  PerCore<State> states_;
  std::map<const ranks::Segment*, History> histories_;
  std::unordered_map<SiteId, uint32_t> site_numbers_;
  std::set<std::tuple<SiteId, FileKey, uint32_t>> reported_;
  VectorClock learnt_;
  bool has_read_data_ = false;
};

class LastLoopObserver final : public Observer {
 public:
  explicit LastLoopObserver(WindowObserver& windows) : windows_(windows) {}

  ControlSet interests() const override { return ControlSet::Of<>(); }
  void OnCoreEnd(const Core& core) override { windows_.NoteLastLoop(core); }

 private:
  WindowObserver& windows_;
};

}  // namespace

void AddRankObservers(Device& device, FindingSink& sink, Context& context,
                      std::vector<std::unique_ptr<Observer>>& observers) {
  const auto ledger = std::make_shared<Ledger>(device, sink);
  auto windows = std::make_unique<WindowObserver>(context, ledger);
  observers.insert(observers.begin(), std::make_unique<LastLoopObserver>(*windows));
  observers.push_back(std::move(windows));
  observers.push_back(MakeServerObserver(context, ledger));
}

}  // namespace belay::detail::check
