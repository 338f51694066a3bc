#include "runtime/device/ranks/peer_wait.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <set>
#include <thread>

#include "runtime/base/log.h"
#include "runtime/core/garbage.h"

namespace belay::detail::ranks {
namespace {

using std::chrono_literals::operator""ms;
using std::chrono_literals::operator""s;

constexpr std::chrono::nanoseconds kShortestPause = 4ms, kLongestPause = 128ms;
/// A kernel does not say whom it polls for. So after a peer is lost, the others get this long to show signs of life.
constexpr auto kGrace = 3s;
constexpr auto kNoticeAfter = 10s;
constexpr auto kSurveyPeriod = 500ms;

/// What one device can see of all those that it is tied to.
struct Survey {
  struct Member {
    std::shared_ptr<Presence> presence;
    uint64_t status;
  };

  /// The live ones, this device first.
  std::vector<Member> members;
  /// The least of their moods.
  Mood mood = Mood::kStuck;
  bool is_anyone_working = false;
  /// A phrase for each peer that has died, that has gone in good order, and whose last task has failed.
  std::vector<std::string> dead, departed, failed;
};

Survey TakeSurvey(Peers& peers) {
  Survey survey;
  for (const Peers::Peer& peer : peers.List()) {
    if (!peer.is_attached)
      survey.departed.push_back(peer.presence->Name() + " has let go of the memory that it shared");
  }
  std::vector<FileKey> keys = {peers.presence().key()};
  std::set<FileKey> met(keys.begin(), keys.end());
  for (size_t i = 0; i < keys.size(); ++i) {
    const std::shared_ptr<Presence> presence = peers.Find(keys[i]);
    if (presence == nullptr) continue;
    const Presence::Page& page = presence->page();
    if (!presence->IsAlive()) {
      (page.has_exited ? survey.departed : survey.dead)
          .push_back(fmt::format("the process of {} has {}", presence->Name(), page.has_exited ? "exited" : "died"));
      continue;
    }
    if (page.has_failed && i != 0) survey.failed.push_back(fmt::format("a task of {} has failed", presence->Name()));
    const uint64_t status = page.status;
    survey.members.push_back({presence, status});
    survey.mood = std::min(survey.mood, page.has_unseen_peers ? Mood::kBusy : presence->MoodOf(status));
    survey.is_anyone_working |= page.working_tasks != 0;
    for (const std::atomic<FileKey>& key : std::span(page.peers, page.peer_count)) {
      if (met.insert(key).second) keys.push_back(key);
    }
  }
  // One that was seen early may have been woken by one that was seen late.
  for (const Survey::Member& member : survey.members) {
    if (member.presence->page().status != member.status) survey.mood = Mood::kBusy;
    survey.mood = std::min(survey.mood, member.presence->MoodOf(member.status));
  }
  return survey;
}

/// Names the peers that are gone. Others may have failed or left only because of one that died.
std::string CauseOf(const Survey& survey) {
  std::vector<std::string> gone = survey.dead;
  if (gone.empty()) {
    gone = survey.failed;
    gone.insert(gone.end(), survey.departed.begin(), survey.departed.end());
  }
  return gone.empty() ? "no rank can go on" : fmt::format("{}", fmt::join(gone, ", and "));
}

/// Two ranks may do this at once, and then write the same.
void DeclareDeadlock(Survey survey) {
  std::ranges::sort(survey.members, {}, [](const Survey::Member& member) {
    return std::pair(member.presence->page().rank_plus_one.load(), member.presence->key());
  });
  const SharedNote cause = SharedNote::Of({{}, CauseOf(survey)});
  for (const Survey::Member& member : survey.members) {
    Presence::Page& page = member.presence->page();
    page.cause = cause;
    page.stuck_count = std::min<size_t>(survey.members.size(), Presence::kMostPeers);
    for (uint32_t i = 0; i < page.stuck_count; ++i) page.stuck[i] = survey.members[i].presence->key();
  }
  for (const Survey::Member& member : survey.members) ++member.presence->page().deadlocks;
}

}  // namespace

std::chrono::seconds TimeLimitFrom(const char* variable, std::chrono::seconds otherwise) {
  const std::string text = Variable(variable);
  if (text.empty()) return otherwise;
  double seconds = -1;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), seconds);
  if (error != std::errc() || end != text.data() + text.size() || !(seconds >= 0 && seconds <= INT32_MAX))
    RefuseSettings(fmt::format("{} is \"{}\", and must be a number of seconds, or 0 for no limit", variable, text));
  return std::chrono::seconds(seconds == 0 ? INT32_MAX : static_cast<int64_t>(std::ceil(seconds)));
}

PeerWait::PeerWait(Peers& peers)
    : peers_(peers), presence_(peers.presence()), earlier_deadlocks_(presence_.page().deadlocks) {
  const std::lock_guard lock(peers_.mutex_);
  peers_.tasks_.push_back(this);
  peers_.PublishStatus();
}

PeerWait::~PeerWait() {
  const std::lock_guard lock(peers_.mutex_);
  std::erase(peers_.tasks_, this);
  peers_.PublishStatus();
}

void PeerWait::LetHostGoOn() {
  if (!std::exchange(has_let_host_go_, true)) host_may_go_on_.set_value();
}

void PeerWait::Listen() {
  const std::lock_guard lock(peers_.mutex_);
  const uint32_t doorbell = presence_.page().doorbell;
  if (std::exchange(heard_, doorbell) == doorbell) return;
  mood_ = Mood::kBusy;
  peers_.PublishStatus();
}

void PeerWait::SetMood(Mood mood) {
  const std::lock_guard lock(peers_.mutex_);
  mood_ = mood;
  peers_.PublishStatus();
}

void PeerWait::Work() {
  if (mood_ != Mood::kBusy) SetMood(Mood::kBusy);
}

std::chrono::nanoseconds PeerWait::NextPause() {
  return pause_ = std::clamp(2 * pause_, kShortestPause, kLongestPause);
}

PeerWait::Wake PeerWait::Rest(Mood mood, std::chrono::nanoseconds longest, const std::function<Note()>& whereabouts) {
  LetHostGoOn();
  Presence::Page& page = presence_.page();
  if (mood_ == Mood::kBusy) quiet_since_ = Clock::now();
  if (mood == Mood::kStuck && mood_ != Mood::kStuck) page.whereabouts = SharedNote::Of(whereabouts());
  SetMood(mood);
  presence_.Sleep(heard_, longest);
  // The first rank to leave a deadlock rings the others, so the verdict is looked at before the doorbell.
  ThrowIfDeadlocked();
  if (page.doorbell == heard_) return Judge(whereabouts);
  pause_ = {};
  return Wake::kRung;
}

void PeerWait::ThrowIfDeadlocked() const {
  const Presence::Page& page = presence_.page();
  if (page.deadlocks == earlier_deadlocks_) return;
  PeerFault fault = {FindingKind::kDeadlock, page.cause.ToNote().message};
  for (const FileKey key : std::span(page.stuck, page.stuck_count)) {
    const std::shared_ptr<Presence> other = key != presence_.key() ? peers_.Find(key) : nullptr;
    if (other == nullptr) continue;
    Note& note = fault.notes.emplace_back(other->page().whereabouts.ToNote());
    note.message = fmt::format("{} {}", other->Name(), note.message);
  }
  throw fault;
}

PeerWait::Wake PeerWait::Judge(const std::function<Note()>& whereabouts) {
  static const std::chrono::seconds usual_limit = TimeLimitFrom("HCCL_EXEC_TIMEOUT", 1836s);
  const std::chrono::seconds limit = time_limit.value_or(usual_limit);
  // A survey asks the system about each process. While a peer works it could find only that this one has died.
  const auto works = [](const Peers::Peer& peer) {
    return peer.is_attached && peer.presence->page().working_tasks != 0;
  };
  if (Clock::now() - quiet_since_ < kSurveyPeriod && std::ranges::any_of(peers_.List(), works)) return Wake::kQuiet;
  const Survey survey = TakeSurvey(peers_);
  if (survey.mood == Mood::kStuck) DeclareDeadlock(survey);
  ThrowIfDeadlocked();
  if (survey.is_anyone_working) quiet_since_ = Clock::now();
  const Clock::duration quiet = Clock::now() - quiet_since_;
  const bool is_forsaken =
      !survey.dead.empty() || !survey.failed.empty() || (!survey.departed.empty() && survey.mood == Mood::kIdle);
  if (is_forsaken && quiet >= kGrace) throw PeerFault{FindingKind::kDeadlock, CauseOf(survey)};
  if (quiet >= limit) {
    throw PeerFault{FindingKind::kDeadlock,
                    fmt::format("no rank has done anything for the {} s of HCCL_EXEC_TIMEOUT", limit.count())};
  }
  if (quiet >= kNoticeAfter && !std::exchange(has_given_notice_, true)) {
    Log(LogLevel::kWarning, "for {} s, {} {}; it goes on waiting until HCCL_EXEC_TIMEOUT", kNoticeAfter.count(),
        presence_.Name(), whereabouts().message);
  }
  return survey.mood == Mood::kIdle ? Wake::kEveryoneIsIdle : Wake::kQuiet;
}

void PeerWait::GiveWayToRanksAhead(std::chrono::milliseconds patience) {
  if (!peers_.shake_seed) return;
  const auto place_of = [&](const Presence& presence) {
    const Presence::Page& page = presence.page();
    return MixSeed(*peers_.shake_seed, page.rank_plus_one != 0 ? page.rank_plus_one.load() : page.device);
  };
  std::vector<Peers::Peer> ahead = peers_.List();
  std::erase_if(ahead, [&](const Peers::Peer& peer) {
    return !peer.is_attached || place_of(*peer.presence) >= place_of(presence_);
  });
  if (ahead.empty()) return;
  LetHostGoOn();
  // A rank ahead may be in a loop that waits for this one and looks like work.
  constexpr auto kLongestDelay = 2s;
  const Clock::time_point start = Clock::now();
  const auto holds_this_back = [&](const Peers::Peer& peer) {
    const Presence::Page& page = peer.presence->page();
    const Clock::duration delay = Clock::now() - start;
    return page.working_tasks != 0 ? delay < kLongestDelay : page.resting_tasks == 0 && delay < patience;
  };
  do {
    std::this_thread::sleep_for(1ms);
  } while (std::ranges::any_of(ahead, holds_this_back));
}

void PeerWait::Await(const std::function<bool()>& is_over, const std::function<Note()>& whereabouts) {
  for (Wake wake = Wake::kRung;;) {
    Listen();
    ThrowIfDeadlocked();
    if (is_over()) return Work();
    wake = Rest(wake == Wake::kEveryoneIsIdle ? Mood::kStuck : Mood::kIdle, NextPause(), whereabouts);
  }
}

}  // namespace belay::detail::ranks
