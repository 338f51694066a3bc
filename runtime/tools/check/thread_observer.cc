// Finds races between SIMT threads, and threads that wait for each other at different barriers.
#include <bitset>
#include <cstring>
#include <optional>

#include "runtime/core/simt/thread_block.h"
#include "runtime/device/kernel_run.h"
#include "runtime/tools/check/observers.h"
#include "runtime/tools/check/thread_order.h"
#include "runtime/tools/check/word_history.h"

namespace belay::detail::check {
namespace {

using Side = WordHistory::Side;

class ThreadObserver final : public CheckObserver {
 public:
  using CheckObserver::CheckObserver;

  void OnCoreBegin(const Core& core) override {
    order_.Reset(core);
    first_arrivals_[core].reset();
  }

  ControlSet interests() const override { return ControlSet::Of<const ThreadAccess*, const ThreadEvent*>(); }

  void OnInstruction(const Core& core, const Footprint& footprint) override {
    if (std::holds_alternative<const ThreadAccess*>(footprint.control)) return OnAccessInRun(core, footprint);
    Settle(core, HasPolled(core), nullptr);
    const ThreadEvent& event = *std::get<const ThreadEvent*>(footprint.control);
    order_.Note(core, clocks_[core], event);
    if (event.kind == ThreadEvent::Kind::kArrival && event.count == 0) NoteArrival(core, event.thread);
    if (event.kind == ThreadEvent::Kind::kBarrier) first_arrivals_[core].reset();
  }

  void OnAccessInRun(const Core& core, const Footprint& footprint) override {
    const ThreadAccess& access = **std::get_if<const ThreadAccess*>(&footprint.control);
    const bool has_polled = HasPolled(core);
    Settle(core, has_polled, &access);
    NoteAccess(core, access, has_polled);
  }

  void OnLaunchEnd(const KernelRun& /*run*/) override {
    if (order_.has_overflowed()) reporter_.ReportIncomplete(Limit::kThreadEpochs);
    if (history_ && history_->has_overflowed()) reporter_.ReportIncomplete(Limit::kThreadRecords);
    history_.reset();
    order_.EndLaunch();
    polls_.reset();
    last_.reset();
    suspects_.clear();
  }

 private:
  struct LastAccess {
    LastAccess(const ThreadAccess& access, ThreadRecord its_record)
        : start(access.at.host),
          bytes(access.bytes),
          memory(access.at.memory),
          wrote(access.mode != AccessMode::kRead),
          record(its_record) {}

    const std::byte* start;
    uint32_t bytes;
    Memory memory;
    bool wrote;
    ThreadRecord record;
  };

  /// An earlier access that the last one may race with.
  struct Suspect {
    ThreadRecord earlier;
    bool was_write;
  };

  struct Arrival {
    SiteId site;
    uint32_t thread;
  };

  /// Whether the core has gone round a loop that may wait, since the last call.
  bool HasPolled(const Core& core) {
    return std::exchange(polls_left_, core.activity.polls_left) != core.activity.polls_left;
  }

  [[gnu::always_inline]] void NoteAccess(const Core& core, const ThreadAccess& access, bool has_polled) {
    if (order_.has_overflowed()) return;
    if (!history_) history_.emplace();
    const bool writes = access.mode != AccessMode::kRead;
    const SiteId site = sites_.Current(core, Pipe::kVector);
    if (has_polled && !writes) polls_[site] = true;
    if (access.mode == AccessMode::kAtomic || polls_[site]) order_.NoteAcquire(core);
    // A store that follows a fence raises a flag or gives up a lock.
    const bool is_atomic = access.mode == AccessMode::kAtomic || (writes && order_.FollowsFence(core, access.thread));
    ThreadRecord record = {.bytes = 0,
                           .is_atomic = is_atomic,
                           .thread = access.thread,
                           .site = site,
                           .epoch = order_.EpochOf(core, access.thread)};

    const auto start = reinterpret_cast<uintptr_t>(access.at.host);
    // Most words are touched once, and whole.
    record.bytes = (1U << kWordBytes) - 1;
    const bool is_word = access.bytes == kWordBytes && start % kWordBytes == 0;
    if (is_word && history_->AddIfUntouched(start, writes ? Side::kWrites : Side::kReads, record)) {
      last_.emplace(access, record);
    } else {
      CheckAndRemember(core, access, record);
    }
  }

  [[gnu::noinline]] void CheckAndRemember(const Core& core, const ThreadAccess& access, ThreadRecord record) {
    const bool writes = access.mode != AccessMode::kRead;
    const auto start = reinterpret_cast<uintptr_t>(access.at.host);
    const uintptr_t end = start + access.bytes;
    for (uintptr_t at = start; at < end; at = (at / kWordBytes + 1) * kWordBytes) {
      const uintptr_t skipped = at % kWordBytes;
      record.bytes = ((1U << std::min(end - at, kWordBytes - skipped)) - 1) << skipped;
      FindSuspects(core, access, record, at, Side::kWrites);
      if (writes) FindSuspects(core, access, record, at, Side::kReads);
      Remember(core, access, record, at);
    }
    last_.emplace(access, record);
    if (!suspects_.empty()) bytes_before_.assign(access.at.host, access.at.host + access.bytes);
  }

  /// Cores are reused within a launch, so UB may still have the records of a block that has ended.
  bool IsLeftOver(const Core& core, const ThreadAccess& access, ThreadRecord earlier) const {
    return access.at.memory == Memory::kUb && order_.CoreOf(earlier) != ThreadOrder::NumberOf(core);
  }

  void FindSuspects(const Core& core, const ThreadAccess& access, ThreadRecord record, uintptr_t at, Side side) {
    for (const ThreadRecord earlier : history_->RecordsAt(at, side)) {
      const bool conflicts = (earlier.bytes & record.bytes) != 0 && !(earlier.is_atomic && record.is_atomic);
      if (conflicts && !IsLeftOver(core, access, earlier) &&
          !order_.Orders(earlier, core, clocks_[core], access.thread))
        suspects_.push_back({.earlier = earlier, .was_write = side == Side::kWrites});
    }
  }

  void Remember(const Core& core, const ThreadAccess& access, ThreadRecord record, uintptr_t at) {
    const Side side = access.mode == AccessMode::kRead ? Side::kReads : Side::kWrites;
    const std::span<const ThreadRecord> old = history_->RecordsAt(at, side);
    if (old.empty()) return history_->Replace(at, side, {&record, 1});

    const uint32_t touched = record.bytes;
    kept_.clear();
    for (ThreadRecord earlier : old) {
      if (IsLeftOver(core, access, earlier)) continue;
      if (earlier.is_atomic == record.is_atomic && earlier.thread == record.thread && earlier.site == record.site &&
          earlier.epoch == record.epoch) {
        record.bytes |= earlier.bytes;
        continue;
      }
      // An atomic follows the earlier atomics on its bytes, but cannot stand in for a plain store, since other threads'
      // atomics race with that alone.
      const bool is_redundant = side == Side::kReads ? order_.Orders(earlier, core, clocks_[core], access.thread)
                                                     : !record.is_atomic || earlier.is_atomic;
      if (is_redundant) earlier.bytes &= ~touched;
      if (earlier.bytes != 0) kept_.push_back(earlier);
    }
    kept_.push_back(record);
    if (side == Side::kReads && kept_.size() > 2) DropSurplusReaders(core);
    history_->Replace(at, side, kept_);
  }

  /// Any number of threads may read a byte with no order among them, and a few can stand for all. Two are kept from
  /// this block, from different warps if there are such: whichever of its threads writes next then races with one of
  /// them, unless a barrier has ordered them all. The first and the latest reader from other blocks are kept too.
  void DropSurplusReaders(const Core& core) {
    constexpr size_t kNone = WordHistory::kMostRecords + 1;
    std::array<uint8_t, kNone + 1> kept_bytes = {};
    const auto warp_of = [&](size_t reader) { return kept_[reader].thread / warpSize; };
    for (uint32_t byte = 0; byte < kWordBytes; ++byte) {
      size_t first_here = kNone;
      size_t second_here = kNone;
      size_t first_elsewhere = kNone;
      size_t last_elsewhere = kNone;
      for (size_t reader = 0; reader < kept_.size(); ++reader) {
        if ((kept_[reader].bytes >> byte & 1) == 0) continue;
        if (order_.CoreOf(kept_[reader]) != ThreadOrder::NumberOf(core)) {
          first_elsewhere = std::min(first_elsewhere, reader);
          last_elsewhere = reader;
        } else if (first_here == kNone) {
          first_here = reader;
        } else if (second_here == kNone || warp_of(reader) != warp_of(first_here)) {
          second_here = reader;
        }
      }
      for (const size_t reader : {first_here, second_here, first_elsewhere, last_elsewhere})
        kept_bytes[reader] |= 1U << byte;
    }
    for (size_t reader = 0; reader < kept_.size(); ++reader) kept_[reader].bytes = kept_bytes[reader];
    std::erase_if(kept_, [](ThreadRecord reader) { return reader.bytes == 0; });
  }

  /// Judges the last access by what has followed it. A read that a loop or an atomic on the same word follows watches
  /// a flag, and a write that changes nothing does no harm.
  [[gnu::always_inline]] void Settle(const Core& core, bool has_polled, const ThreadAccess* next) {
    if (!last_) return;
    const LastAccess& last = *last_;
    const bool wrote = last.wrote;
    const bool is_retried = next != nullptr && next->mode == AccessMode::kAtomic && next->at.host == last.start;
    if (!wrote && (has_polled || is_retried)) polls_[last.record.site] = true;
    if (!suspects_.empty()) JudgeSuspects(core, last);
    last_.reset();
  }

  [[gnu::noinline]] void JudgeSuspects(const Core& core, const LastAccess& last) {
    const bool wrote = last.wrote;
    const bool changed_nothing = wrote && std::memcmp(bytes_before_.data(), last.start, last.bytes) == 0;
    for (const Suspect& suspect : suspects_) {
      const bool raises_flag = wrote && !suspect.was_write && last.record.is_atomic && polls_[suspect.earlier.site];
      const bool polls_flag = !wrote && suspect.earlier.is_atomic && polls_[last.record.site];
      if (!changed_nothing && !raises_flag && !polls_flag) ReportRace(core, last, suspect);
    }
    suspects_.clear();
  }

  void ReportRace(const Core& core, const LastAccess& later, const Suspect& suspect) {
    const SiteId site = later.record.site;
    const SiteId earlier_site = suspect.earlier.site;
    reporter_.Report(&core.place, {Severity::kError, FindingKind::kThreadRace, site, earlier_site}, [&] {
      const uint32_t block = order_.CoreOf(later.record);
      const uint32_t earlier_block = order_.CoreOf(suspect.earlier);
      const char* cure = block == earlier_block ? "order the two with asc_syncthreads(), or make both atomic"
                                                : "make both atomic, or follow the first with asc_threadfence() and an "
                                                  "atomic that the second waits for";
      return Explanation{fmt::format("{} {} {} bytes of {} that {} may still be {}",
                                     core.threads().NameThread(later.record.thread, block),
                                     later.wrote ? "writes" : "reads", later.bytes, NameOf(later.memory),
                                     core.threads().NameThread(suspect.earlier.thread, earlier_block),
                                     suspect.was_write ? "writing" : "reading"),
                         {{earlier_site, suspect.was_write ? "written here" : "read here"}, {site, cure}}};
    });
  }

  void NoteArrival(const Core& core, uint32_t thread) {
    const SiteId site = sites_.Current(core, Pipe::kVector);
    std::optional<Arrival>& first = first_arrivals_[core];
    if (!first) first = {site, thread};
    if (first->site == site) return;
    // The compiler may have copied one call to several places.
    const auto& here = sites_.Locate(site).frames;
    const auto& there = sites_.Locate(first->site).frames;
    if (here.empty() || there.empty() || (here[0].line == there[0].line && here[0].file == there[0].file)) return;
    reporter_.Report(core, {Severity::kError, FindingKind::kDeadlock, site, first->site}, [&] {
      return Explanation{
          "the threads of a block wait at different barriers",
          {{first->site,
            fmt::format("{} waits here", core.threads().NameThread(first->thread, ThreadOrder::NumberOf(core)))}}};
    });
  }

  ThreadOrder order_;
  /// Made at the first access, since most launches have no threads.
  std::optional<WordHistory> history_;
  PerCore<std::optional<Arrival>> first_arrivals_;
  /// The sites whose reads watch a flag.
  std::bitset<SiteTable::kCapacity> polls_;
  int32_t polls_left_ = 0;
  std::optional<LastAccess> last_;
  std::vector<Suspect> suspects_;
  /// What the last access found in memory, if it has suspects.
  std::vector<std::byte> bytes_before_;
  /// The records of the word that Remember is working on, oldest first.
  std::vector<ThreadRecord> kept_;
};

}  // namespace

std::unique_ptr<Observer> MakeThreadObserver(Context& context) { return std::make_unique<ThreadObserver>(context); }

}  // namespace belay::detail::check
