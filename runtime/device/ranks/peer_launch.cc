#include "runtime/device/ranks/peer_launch.h"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/core/core.h"
#include "runtime/execute/tile_copy.h"

namespace belay::detail::ranks {
namespace {

using Clock = std::chrono::steady_clock;

/// A loop that polls comes back to the same state within these, unless it counts its tries or reads the clock.
constexpr uint64_t kRoundsBeforePausing = 48;
/// A loop that does count may be real work too. So it is only slowed down, by this factor at most.
constexpr uint64_t kMostSlowdown = 30;
/// A loop over a raw pointer that counts its tries looks like any other. After these, the host goes on at least.
constexpr uint64_t kRoundsBeforeLettingGo = 1 << 14;

bool IsSpinning(const Task* task) { return task->state() == Task::State::kSpinning; }
PollDetector& DetectorOf(Task* task) { return static_cast<Core*>(task)->poll_detector(); }

}  // namespace

PeerLaunch::PeerLaunch(PeerWait& wait, std::mutex& device_lock)
    : wait_(wait), device_lock_(device_lock), views_(wait.peers().views()) {}

PeerLaunch::~PeerLaunch() {
  Unlock();
  for (const auto& [key, server] : servers_) server.Abandon();
  peers().Ring();
}

const View* PeerLaunch::ViewAt(const void* address) const {
  const auto later =
      std::ranges::upper_bound(views_, address, {}, [](const View& view) -> const void* { return view.start; });
  return later != views_.begin() && std::prev(later)->Contains(address) ? &*std::prev(later) : nullptr;
}

Server* PeerLaunch::FindServer(const void* context, uint32_t generation) {
  if (const auto known = servers_.find({context, generation}); known != servers_.end()) return &known->second;
  std::shared_ptr<Group> group = peers().GroupOfContext(context);
  return group != nullptr ? &servers_.try_emplace({context, generation}, std::move(group)).first->second : nullptr;
}

uint32_t PeerLaunch::CountFinalized(const void* context) const {
  return std::ranges::count_if(
      servers_, [&](const auto& entry) { return entry.first.first == context && entry.second.is_finalized(); });
}

void PeerLaunch::Enter(Core& core, const Footprint& footprint) {
  Unlock();
  if (before_locking) before_locking(core, footprint);
  std::array<Segment*, Footprint::kMaxAccesses> segments;
  auto end = segments.begin();
  for (const Access& access : footprint.accesses()) {
    const View* view = access.start.memory == Memory::kGlobal ? ViewAt(access.start.host) : nullptr;
    if (view == nullptr) continue;
    if (view->segment == nullptr) {
      Raise(FindingKind::kOutOfBounds, "{} is in {}, on another machine, which only BatchWrite and collectives reach",
            access.operand, view->name);
    }
    if (access.writes()) {
      has_written_ = true;
    } else {
      core.poll_detector().NoteSharedRead(access.start.host, core.activity);
    }
    *end++ = view->segment.get();
  }
  // Every rank takes locks in the same order.
  std::ranges::sort(segments.begin(), end, {}, &Segment::key);
  for (Segment* segment : std::span(segments.begin(), end)) {
    if (!locked_.empty() && locked_.back()->key() == segment->key()) continue;
    segment->lock();
    locked_.push_back(segment);
  }
  // The kernel's own code performs a scalar access afterwards, and the checker must see what that sees.
  keeps_locks_ = core.observed && std::holds_alternative<ScalarAccess>(footprint.control);
}

void PeerLaunch::Leave() {
  if (!keeps_locks_) Unlock();
}

void PeerLaunch::Unlock() {
  if (locked_.empty()) return;
  if (has_stores_in_flight) FenceStreamingStores();
  for (Segment* segment : locked_) segment->unlock();
  locked_.clear();
}

int64_t PeerLaunch::ReadVirtualClock() { return ++peers().virtual_clock; }

bool PeerLaunch::AdvanceServers() {
  bool has_advanced = false;
  for (auto& [key, server] : servers_) has_advanced |= server.Advance();
  return has_advanced;
}

const Server* PeerLaunch::BusyServer() const {
  const Server* busy = nullptr;
  for (const auto& [key, server] : servers_) {
    if (server.awaits_peers()) return &server;
    if (server.has_work() || (!server.is_finalized() && !server.requests().empty())) busy = &server;
  }
  return busy;
}

Surroundings::Verdict PeerLaunch::AfterRound(bool has_worked, const Unfinished& unfinished) {
  // A core may have kept a lock, or have been abandoned with one.
  Unlock();
  try {
    if (std::exchange(has_written_, false)) peers().Ring();
    if (!AdvanceServers() && !has_worked) return AfterIdleRound(unfinished);
  } catch (PeerFault& fault) {
    fault_ = std::move(fault);
    return Verdict::kDeadlocked;
  }
  wait_.Work();
  has_news_ = true;
  idle_rounds_ = 0;
  return Verdict::kGoesOn;
}

Surroundings::Verdict PeerLaunch::AfterIdleRound(const Unfinished& unfinished) {
  const std::vector<Task*> tasks = unfinished.tasks();
  const Server* const server = BusyServer();
  if (tasks.empty() && server == nullptr) return Verdict::kIsOver;
  const bool has_spinners = std::ranges::any_of(tasks, IsSpinning);
  if (!has_spinners && (server == nullptr || !server->awaits_peers())) return Verdict::kDeadlocked;

  bool all_repeat = true, all_seem_to_wait = true;
  for (Task* task : tasks) {
    if (!IsSpinning(task)) continue;
    PollDetector& detector = DetectorOf(task);
    has_news_ |= detector.TakeNews();
    all_repeat = all_repeat && detector.repeats();
    all_seem_to_wait = all_seem_to_wait && detector.seems_to_wait();
  }
  if (has_news_ || !all_seem_to_wait) {
    is_everyone_idle_ = is_stuck_ = false;
    memory_digest_.reset();
    wait_.Work();
  }
  if (!all_seem_to_wait) {
    if (++computing_rounds_ == kRoundsBeforeLettingGo) wait_.LetHostGoOn();
    return Verdict::kGoesOn;
  }
  const Clock::duration round_time = Clock::now() - std::exchange(round_start_, Clock::now());
  if (!all_repeat && ++idle_rounds_ <= kRoundsBeforePausing) return Verdict::kGoesOn;
  if (std::exchange(has_news_, false)) peers().Ring();

  if (all_repeat && is_everyone_idle_ && !is_stuck_ && !ProveStuck(tasks, unfinished)) return Verdict::kGoesOn;
  std::chrono::nanoseconds pause = {};
  if (all_repeat) {
    pause = wait_.NextPause();
  } else if (!is_everyone_idle_) {
    pause = round_time * std::min(idle_rounds_ / kRoundsBeforePausing, kMostSlowdown);
  }
  const PeerWait::Wake wake = Rest(is_stuck_ && all_repeat ? Mood::kStuck : Mood::kIdle, pause, tasks);
  is_everyone_idle_ = wake == PeerWait::Wake::kEveryoneIsIdle;
  if (wake == PeerWait::Wake::kRung) {
    is_stuck_ = false;
    memory_digest_.reset();
  }
  // Even without a ring, a peer's loop or the host may have stored something.
  if (all_repeat) idle_rounds_ = 0;
  if (all_repeat || wake == PeerWait::Wake::kRung) LookAgain(tasks);
  round_start_ = Clock::now();
  return Verdict::kGoesOn;
}

bool PeerLaunch::ProveStuck(std::span<Task* const> tasks, const Unfinished& unfinished) {
  if (std::ranges::none_of(tasks, IsSpinning)) return is_stuck_ = true;
  const uint64_t digest = unfinished.digest_memory(tasks);
  is_stuck_ =
      std::exchange(memory_digest_, digest) == digest && std::ranges::count_if(tasks, &Task::TurnToOtherWork) == 0;
  if (!is_stuck_) {
    idle_rounds_ = 0;
    for (Task* task : tasks) DetectorOf(task).Recheck();
  }
  return is_stuck_;
}

PeerWait::Wake PeerLaunch::Rest(Mood mood, std::chrono::nanoseconds longest, std::span<Task* const> tasks) {
  // The host may need the device meanwhile, to prepare what another rank is waiting for.
  const auto relock = [](std::mutex* lock) { lock->lock(); };
  device_lock_.unlock();
  const std::unique_ptr<std::mutex, decltype(relock)> on_return(&device_lock_, relock);
  const PeerWait::Wake wake = wait_.Rest(mood, longest, [&] { return DescribeWhereabouts(tasks); });
  if (wake == PeerWait::Wake::kRung) wait_.GiveWayToRanksAhead({});
  return wake;
}

void PeerLaunch::LookAgain(std::span<Task* const> tasks) {
  wait_.Listen();
  for (Task* task : tasks) DetectorOf(task).Recheck();
}

Note PeerLaunch::DescribeWhereabouts(std::span<Task* const> tasks) const {
  for (Task* task : tasks) {
    const void* const polled = IsSpinning(task) ? DetectorOf(task).last_shared_read() : nullptr;
    const View* const view = ViewAt(polled);
    if (view == nullptr) continue;
    return {Locate(task->SuspendedCalls()),
            fmt::format("polls offset {} of {} here, on {}", static_cast<const std::byte*>(polled) - view->start,
                        view->name, NameCores(static_cast<Core*>(task)->place))};
  }
  if (const Server* server = BusyServer(); server != nullptr && server->awaits_peers())
    return {Locate(server->current_request()->calls), "waits in this " + server->DescribeWait()};
  const auto spinner = std::ranges::find_if(tasks, IsSpinning);
  if (spinner == tasks.end()) return {{}, "waits"};
  return {Locate((*spinner)->SuspendedCalls()),
          fmt::format("spins here, on {}", NameCores(static_cast<Core*>(*spinner)->place))};
}

std::string PeerLaunch::DescribeCause() const {
  if (fault_) return fault_->message;
  const Server* const server = BusyServer();
  if (server == nullptr || server->has_work()) return "no core can go on";
  return "the server of the collectives never ends, since the core that signals it has not called Finalize";
}

void PeerLaunch::Amend(Finding& finding, std::span<Task* const> stuck) const {
  const std::string name = peers().presence().Name();
  finding.cores = finding.cores.empty() ? name : fmt::format("{}, {}", name, finding.cores);
  const Server* const server = BusyServer();
  if (stuck.empty() && server != nullptr) {
    finding.site = Locate(server->current_request()->calls);
    if (server->has_work()) finding.message += "; the server waits for " + server->DescribeWait();
  }
  if (!fault_) return;
  finding.kind = fault_->kind;
  Note own = DescribeWhereabouts(stuck);
  own.message = fmt::format("{} {}", name, own.message);
  finding.notes.insert(finding.notes.begin(), fault_->notes.begin(), fault_->notes.end());
  finding.notes.insert(finding.notes.begin(), std::move(own));
}

}  // namespace belay::detail::ranks
