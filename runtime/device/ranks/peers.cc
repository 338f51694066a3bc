#include "runtime/device/ranks/peers.h"

#include <unistd.h>

#include <algorithm>

#include "runtime/device/ranks/peer_wait.h"

namespace belay::detail::ranks {
namespace {

/// A list that needs no lock, since a process may leave from a signal's handler.
struct OwnPresence {
  std::shared_ptr<Presence> presence;
  OwnPresence* next;
};

std::atomic<OwnPresence*> own_presences = nullptr;

[[gnu::destructor]] void AnnounceAfterExitHandlers() { AnnounceExitToPeers(); }

}  // namespace

void AnnounceExitToPeers() {
  for (const OwnPresence* own = own_presences; own != nullptr; own = own->next) {
    // A child of fork has its parent's too.
    if (ProcessOf(own->presence->key()) == getpid()) own->presence->page().has_exited = true;
  }
}

Presence& Peers::PresenceLocked() {
  if (presence_ == nullptr) {
    presence_ = Presence::Create(static_cast<int32_t>(device_));
    auto* const own = new OwnPresence{presence_, own_presences};
    while (!own_presences.compare_exchange_weak(own->next, own)) continue;
  }
  return *presence_;
}

Presence& Peers::presence() {
  const std::lock_guard lock(mutex_);
  return PresenceLocked();
}

std::shared_ptr<Presence> Peers::FindLocked(FileKey key) {
  const auto [entry, is_new] = known_.try_emplace(key);
  if (is_new) entry->second = Presence::Open(key);
  return entry->second;
}

std::shared_ptr<Presence> Peers::Find(FileKey key) {
  const std::lock_guard lock(mutex_);
  return FindLocked(key);
}

void Peers::Attach(const std::shared_ptr<Segment>& segment) {
  const std::lock_guard lock(mutex_);
  segment->Attach(PresenceLocked().key());
  segments_.push_back(segment);
  is_linked_ = true;
  list_generation_.reset();
  UpdateList();
}

void Peers::Detach(const Segment& segment) {
  const std::lock_guard lock(mutex_);
  const auto found = std::ranges::find(segments_, segment.key(), &Segment::key);
  if (found == segments_.end()) return;
  UpdateList();
  (*found)->Detach(presence_->key());
  for (const Peer& peer : list_) peer.presence->Ring();
  segments_.erase(found);
  is_linked_ = !segments_.empty();
  list_generation_.reset();
}

void Peers::Release(Segment& segment) {
  if (RankOrder* checker = order) checker->OnRelease(segment);
  segment.header().is_released = true;
}

void Peers::AddView(View view) {
  const std::lock_guard lock(mutex_);
  views_[view.start] = std::move(view);
  has_views_ = true;
}

void Peers::RemoveView(const std::byte* start) {
  const std::lock_guard lock(mutex_);
  views_.erase(start);
  has_views_ = !views_.empty();
}

std::vector<View> Peers::views() const {
  const std::lock_guard lock(mutex_);
  std::vector<View> all;
  for (const auto& [start, view] : views_) all.push_back(view);
  return all;
}

void Peers::AddContext(const void* context, const std::shared_ptr<Group>& group) {
  const std::lock_guard lock(mutex_);
  std::erase_if(contexts_, [](const auto& entry) { return entry.second.expired(); });
  contexts_[context] = group;
}

std::shared_ptr<Group> Peers::GroupOfContext(const void* context) const {
  const std::lock_guard lock(mutex_);
  const auto found = contexts_.find(context);
  return found != contexts_.end() ? found->second.lock() : nullptr;
}

void Peers::UpdateList() {
  uint64_t generation = 0;
  for (const std::shared_ptr<Segment>& segment : segments_) generation += segment->header().generation;
  if (std::exchange(list_generation_, generation) == generation) return;
  std::map<FileKey, bool> attached;
  awaits_importer_ = false;
  for (const std::shared_ptr<Segment>& segment : segments_) {
    const Segment::Header& header = segment->header();
    const uint32_t users = header.user_count;
    awaits_importer_ |= header.is_exported && users == 1;
    for (const Segment::User& user : std::span(header.users, users)) attached[user.presence] |= user.attachments != 0;
  }
  attached.erase(PresenceLocked().key());
  list_.clear();
  for (const auto& [key, is_attached] : attached) {
    if (std::shared_ptr<Presence> peer = FindLocked(key)) list_.push_back({std::move(peer), is_attached});
  }
}

std::vector<Peers::Peer> Peers::List() {
  const std::lock_guard lock(mutex_);
  UpdateList();
  return list_;
}

void Peers::Ring() {
  const std::lock_guard lock(mutex_);
  UpdateList();
  for (const Peer& peer : list_) peer.presence->Ring();
  // Another of this device's own tasks may be waiting too.
  if (tasks_.size() > 1) presence_->Ring();
}

bool Peers::IsAnyoneWorking() {
  const std::lock_guard lock(mutex_);
  UpdateList();
  return presence_->page().working_tasks != 0 || std::ranges::any_of(list_, [](const Peer& peer) {
           return peer.is_attached && peer.presence->page().working_tasks != 0 && peer.presence->IsAlive();
         });
}

void Peers::AddWaitingHost(int32_t count) {
  const std::lock_guard lock(mutex_);
  waiting_hosts_ += count;
  // The host may have stored a flag since the waiting tasks last looked.
  if (count > 0) PresenceLocked().Ring();
  PublishStatus();
}

void Peers::PublishStatus() {
  Presence::Page& page = PresenceLocked().page();
  const uint32_t doorbell = page.doorbell;
  Mood mood = waiting_hosts_ > 0 && !tasks_.empty() ? Mood::kStuck : Mood::kBusy;
  uint32_t working = 0;
  for (const PeerWait* task : tasks_) {
    mood = std::min(mood, task->heard_ == doorbell ? task->mood_ : Mood::kBusy);
    if (task->mood_ == Mood::kBusy) ++working;
  }
  page.working_tasks = working;
  page.resting_tasks = tasks_.size() - working;
  if (mood != Mood::kBusy) {
    UpdateList();
    uint32_t count = 0;
    for (const Peer& peer : list_) {
      if (peer.is_attached && count < Presence::kMostPeers) page.peers[count++] = peer.presence->key();
    }
    page.peer_count = count;
    page.has_unseen_peers = unseen_peers_ != 0 || awaits_importer_ || count == Presence::kMostPeers;
  }
  page.status = Presence::StatusOf(mood, doorbell);
}

}  // namespace belay::detail::ranks
