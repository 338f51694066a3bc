// Finds races between SIMT threads, and threads that wait for each other at different barriers.
#include <bitset>
#include <cstring>
#include <optional>

#include "runtime/core/simt/thread_block.h"
#include "runtime/device/kernel_run.h"
#include "runtime/tools/check/observers.h"
#include "runtime/tools/check/thread_order.h"

namespace belay::detail::check {
namespace {

constexpr uintptr_t kWordBytes = 4, kPageBytes = 4096;

/// The latest write to each word, and one read since.
class WordHistory {
 public:
  struct Word {
    ThreadRecord write, read;
  };

  Word& operator[](uintptr_t address) {
    const uintptr_t number = address / kPageBytes;
    auto& [cached_number, page] = recent_[number % recent_.size()];
    if (cached_number != number) cached_number = number, page = &pages_[number];
    return (*page)[address % kPageBytes / kWordBytes];
  }

  void Clear() { pages_.clear(), recent_ = {}; }

 private:
  using Page = std::array<Word, kPageBytes / kWordBytes>;

  std::unordered_map<uintptr_t, Page> pages_;
  std::array<std::pair<uintptr_t, Page*>, 251> recent_ = {};
};

class ThreadObserver final : public CheckObserver {
 public:
  using CheckObserver::CheckObserver;

  void OnCoreBegin(const Core& core) override {
    order_.Reset(core);
    first_arrivals_[core].reset();
  }

  ControlSet interests() const override { return ControlSet::Of<const ThreadAccess*, const ThreadEvent*>(); }

  void OnInstruction(const Core& core, const Footprint& footprint) override {
    const auto* access = std::get_if<const ThreadAccess*>(&footprint.control);
    const bool has_polled = std::exchange(polls_left_, core.activity.polls_left) != core.activity.polls_left;
    Settle(core, has_polled, access != nullptr ? *access : nullptr);
    if (access != nullptr) return NoteAccess(core, **access, has_polled);
    const ThreadEvent& event = *std::get<const ThreadEvent*>(footprint.control);
    order_.Note(core, clocks_[core], event);
    if (event.kind == ThreadEvent::Kind::kArrival && event.count == 0) NoteArrival(core, event.thread);
    if (event.kind == ThreadEvent::Kind::kBarrier) first_arrivals_[core].reset();
  }

  void OnLaunchEnd(const KernelRun& /*run*/) override {
    history_.Clear();
    order_.ForgetLaunch();
    polls_.reset();
    last_.reset();
    suspects_.clear();
  }

 private:
  struct Latest {
    ThreadAccess access;
    ThreadRecord record;
    std::array<std::byte, 16> before;
  };

  struct Suspect {
    ThreadRecord earlier;
    bool was_write;
  };

  struct Arrival {
    SiteId site;
    uint32_t thread;
  };

  void NoteAccess(const Core& core, const ThreadAccess& access, bool has_polled) {
    const bool writes = access.mode != AccessMode::kRead;
    const SiteId site = sites_.Current(core, Pipe::kVector);
    if (has_polled && !writes) polls_[site] = true;
    if (access.mode == AccessMode::kAtomic || polls_[site]) order_.NoteAcquire(core);
    // A store that follows a fence raises a flag or gives up a lock.
    const bool is_atomic = access.mode == AccessMode::kAtomic || (writes && order_.FollowsFence(core, access.thread));
    ThreadRecord record = {
        0, is_atomic, access.thread, ThreadOrder::NumberOf(core), order_.EpochOf(core, access.thread), site};

    const auto conflicts = [&](ThreadRecord earlier) {
      if ((earlier.bytes & record.bytes) == 0 || (earlier.is_atomic && is_atomic)) return false;
      if (access.at.memory == Memory::kUb && earlier.core != record.core) return false;
      return !order_.Orders(earlier, core, clocks_[core], access.thread);
    };
    const auto start = reinterpret_cast<uintptr_t>(access.at.host), end = start + access.bytes;
    for (uintptr_t at = start; at < end; at = (at / kWordBytes + 1) * kWordBytes) {
      record.bytes = ((1U << std::min(end - at, kWordBytes)) - 1) << at % kWordBytes;
      WordHistory::Word& word = history_[at];
      if (conflicts(word.write)) suspects_.push_back({word.write, true});
      if (writes && conflicts(word.read)) suspects_.push_back({word.read, false});
      if (record.epoch == ThreadOrder::kLastEpoch) continue;
      // Of several readers the first is kept, since the thread that writes next is often the last of them.
      if (writes) {
        word.write = record;
      } else if (word.read.bytes == 0 || word.read.core != record.core ||
                 order_.Orders(word.read, core, clocks_[core], access.thread)) {
        word.read = record;
      }
    }
    last_ = {access, record};
    if (!suspects_.empty()) std::memcpy(last_->before.data(), access.at.host, access.bytes);
  }

  /// Judges the last access by what has followed it. A read that a loop or an atomic on the same word follows watches
  /// a flag, and a write that changes nothing does no harm.
  void Settle(const Core& core, bool has_polled, const ThreadAccess* next) {
    if (!last_) return;
    const Latest last = *std::exchange(last_, std::nullopt);
    const bool wrote = last.access.mode != AccessMode::kRead;
    const bool is_retried =
        next != nullptr && next->mode == AccessMode::kAtomic && next->at.host == last.access.at.host;
    if (!wrote && (has_polled || is_retried)) polls_[last.record.site] = true;
    if (suspects_.empty()) return;
    const bool is_idle = wrote && std::memcmp(last.before.data(), last.access.at.host, last.access.bytes) == 0;
    for (const auto& [earlier, was_write] : suspects_) {
      const bool is_flag = wrote ? !was_write && last.record.is_atomic && polls_[earlier.site]
                                 : earlier.is_atomic && polls_[last.record.site];
      if (!is_idle && !is_flag) ReportRace(core, last, earlier, was_write);
    }
    suspects_.clear();
  }

  void ReportRace(const Core& core, const Latest& later, ThreadRecord earlier, bool was_write) {
    const SiteId site = later.record.site, earlier_site = earlier.site;
    reporter_.Report(&core.place, {Severity::kError, FindingKind::kThreadRace, site, earlier_site}, [&] {
      const bool is_same_block = earlier.core == later.record.core;
      const ThreadBlock& block = core.threads();
      return Explanation{fmt::format("{} {} {} bytes of {} that {} may still be {}",
                                     block.NameThread(later.record.thread, later.record.core),
                                     later.access.mode == AccessMode::kRead ? "reads" : "writes", later.access.bytes,
                                     NameOf(later.access.at.memory), block.NameThread(earlier.thread, earlier.core),
                                     was_write ? "writing" : "reading"),
                         {{earlier_site, was_write ? "written here" : "read here"},
                          {site, is_same_block ? "order the two with asc_syncthreads(), or make both atomic"
                                               : "make both atomic, or follow the first with asc_threadfence() and an "
                                                 "atomic that the second waits for"}}};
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
  WordHistory history_;
  PerCore<std::optional<Arrival>> first_arrivals_;
  /// The sites whose reads watch a flag.
  std::bitset<UINT16_MAX + 1> polls_;
  int32_t polls_left_ = 0;
  std::optional<Latest> last_;
  /// What the last access may race with.
  std::vector<Suspect> suspects_;
};

}  // namespace

std::unique_ptr<Observer> MakeThreadObserver(Context& context) { return std::make_unique<ThreadObserver>(context); }

}  // namespace belay::detail::check
