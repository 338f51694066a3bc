#include "runtime/tools/check/ranks/ledger.h"

#include <fmt/core.h>

#include <thread>

#include "runtime/tools/check/host_findings.h"

namespace belay::detail::check {
namespace {

using ranks::FileKey;
using ranks::Presence;
using std::chrono_literals::operator""ms;

// The ID of another rank's core has that rank's slot, plus one, above these bits.
constexpr uint32_t kCoreBits = 19;
/// Stands for the launches of a rank that are over.
constexpr uint32_t kEndedLaunches = (1U << kCoreBits) - 1;

/// Where the entries start in the file. The lines of source lie before them.
constexpr uint64_t kEntriesOffset = uint64_t{1} << 36;
/// The latest entries stay, and older ones are given back in pieces.
constexpr uint64_t kKeptBytes = uint64_t{192} << 20, kPieceBytes = uint64_t{64} << 20;
constexpr size_t kMostCachedEntries = 1024;

struct EntryHeader {
  /// Never 0, which is what an entry that has been given back reads as.
  uint64_t items_plus_one;
  uint64_t parent;
};

struct Item {
  FileKey rank;
  uint64_t core;
  PipeClock clock;
};

bool IsOfOtherRank(CoreId id) { return id >> kCoreBits != 0; }

PipeClock Uniform(Epoch epoch) {
  PipeClock clock;
  clock.epochs.fill(epoch);
  return clock;
}

}  // namespace

Ledger::Ledger(Device& device, FindingSink& sink) : device_(device), sink_(sink) {
  ranks::RankOrder* nobody = nullptr;
  device.peers().order.compare_exchange_strong(nobody, this);
}

Ledger::~Ledger() {
  if (is_in_charge()) device_.peers().order = nullptr;
}

CoreId Ledger::IdOf(FileKey rank, uint32_t core) {
  const auto [slot, is_new] = slots_.try_emplace(rank, ranks_.size());
  if (is_new) ranks_.push_back(rank);
  return (slot->second + 1) << kCoreBits | core;
}

void Ledger::BeginLaunch(const LaunchPlan& plan) {
  const std::lock_guard lock(mutex_);
  earlier_epochs_ = device_.peers().presence().page().ledger_epochs;
  last_shown_epoch_ = 0;
  // A launch that was submitted before the device shared anything has no list.
  const auto* submitted = static_cast<const Entries*>(plan.known_to_hosts);
  for (const auto& [rank, entry] : submitted != nullptr ? *submitted : KnownToHosts()) Learn(rank, entry);
  known_at_launch_ = known_ = Lasting(known_);
  launch_entry_ = Publish();
  read_entries_.clear();
  is_in_launch_ = true;
}

bool Ledger::EndLaunch(const VectorClock& learnt, bool has_read_data) {
  const std::lock_guard lock(mutex_);
  known_.Join(learnt);
  known_ = Lasting(known_);
  committed_ = {};
  const bool has_overflowed = last_shown_epoch_ > UINT32_MAX - earlier_epochs_;
  device_.peers().presence().page().ledger_epochs = earlier_epochs_ += last_shown_epoch_;
  is_in_launch_ = false;
  published_.reset();
  read_entries_.clear();
  has_launched_ = true;
  has_read_data_ |= has_read_data;
  return !std::exchange(has_lost_entry_, false) && !has_overflowed;
}

VectorClock Ledger::Lasting(const VectorClock& clock) const {
  VectorClock::Clocks kept;
  for (const auto& [id, epochs] : clock.entries()) {
    if (!IsOfOtherRank(id)) continue;
    const PipeClock* ended = clock.Find(id | kEndedLaunches);
    if (id == (id | kEndedLaunches) || ended == nullptr || std::ranges::max(epochs.epochs) > ended->epochs[0])
      kept.emplace_back(id, epochs);
  }
  return VectorClock(std::move(kept));
}

VectorClock Ledger::known() {
  const std::lock_guard lock(mutex_);
  return known_;
}

void Ledger::AddCommitted(const VectorClock& clock) {
  const std::lock_guard lock(mutex_);
  committed_.Join(clock);
  published_.reset();
}

Epoch Ledger::ToShared(Epoch own) {
  const std::lock_guard lock(mutex_);
  last_shown_epoch_ = std::max(last_shown_epoch_, own);
  return earlier_epochs_ + own;
}

std::optional<Epoch> Ledger::ToOwn(Epoch shared) const {
  return shared > earlier_epochs_ ? std::optional(shared - earlier_epochs_) : std::nullopt;
}

std::array<Timestamp, 2> Ledger::TimestampsOf(FileKey rank, const SharedRecord& record) {
  const std::lock_guard lock(mutex_);
  return {Timestamp{IdOf(rank, record.core), record.pipe, record.epoch},
          Timestamp{IdOf(rank, kEndedLaunches), record.pipe, record.epoch}};
}

uint64_t Ledger::Write(const VectorClock& clock, uint64_t parent) {
  if (clock.empty()) return parent;
  const std::lock_guard lock(mutex_);
  Presence& presence = device_.peers().presence();
  std::vector<Item> items;
  for (auto [id, epochs] : clock.entries()) {
    if (IsOfOtherRank(id)) {
      items.push_back({ranks_[(id >> kCoreBits) - 1], id & kEndedLaunches, epochs});
      continue;
    }
    for (Epoch& epoch : epochs.epochs) epoch = ToShared(epoch);
    items.push_back({presence.key(), id, epochs});
  }
  const EntryHeader header = {items.size() + 1, parent};
  const uint64_t bytes = sizeof(header) + items.size() * sizeof(Item);
  const uint64_t start = presence.page().ledger_bytes.fetch_add(bytes), entry = kEntriesOffset + start;
  presence.file().Write(entry, ranks::BytesOfObject(header));
  presence.file().Write(entry + sizeof(header), std::as_bytes(std::span(items)));
  if (start > kKeptBytes + kPieceBytes && start / kPieceBytes != (start + bytes) / kPieceBytes)
    presence.file().Discard(kEntriesOffset, start - kKeptBytes);
  return entry;
}

VectorClock Ledger::Read(FileKey rank, uint64_t entry) {
  const std::shared_ptr<Presence> presence = entry != 0 ? device_.peers().Find(rank) : nullptr;
  if (presence == nullptr) return {};
  const std::lock_guard lock(mutex_);
  if (const auto known = read_entries_.find({rank, entry}); known != read_entries_.end()) return known->second;
  EntryHeader header = {};
  presence->file().Read(entry, ranks::WritableBytesOf(header));
  has_lost_entry_ |= header.items_plus_one == 0;
  std::vector<Item> items(std::max<uint64_t>(header.items_plus_one, 1) - 1);
  presence->file().Read(entry + sizeof(header), std::as_writable_bytes(std::span(items)));

  const FileKey own = own_key();
  VectorClock::Clocks clocks;
  for (Item& item : items) {
    if (item.rank != own) {
      clocks.emplace_back(IdOf(item.rank, item.core), item.clock);
    } else if (item.core != kEndedLaunches && is_in_launch_) {
      // The other rank has heard from this one's own cores, which it thereby orders among themselves.
      for (Epoch& epoch : item.clock.epochs) epoch = ToOwn(epoch).value_or(0);
      clocks.emplace_back(item.core, item.clock);
    }
  }
  std::ranges::sort(clocks, {}, &VectorClock::Clocks::value_type::first);
  VectorClock clock(std::move(clocks));
  clock.Join(Read(rank, header.parent));
  if (read_entries_.size() == kMostCachedEntries) read_entries_.clear();
  return read_entries_[{rank, entry}] = clock;
}

uint32_t Ledger::WriteSite(const SourceSite& site, const std::string& call) {
  const SourceFrame frame = site.frames.empty() ? SourceFrame() : site.frames.front();
  const std::lock_guard lock(mutex_);
  const auto [known, is_new] = sites_.try_emplace(fmt::format("{}:{}:{}", frame.path, frame.line, call));
  if (!is_new) return known->second;
  Presence& presence = device_.peers().presence();
  known->second = presence.page().ledger_sites++;
  presence.file().Write(Presence::kLedgerOffset + known->second * sizeof(ranks::SharedNote),
                        ranks::BytesOfObject(ranks::SharedNote::Of({site, call})));
  return known->second;
}

Note Ledger::ReadSite(FileKey rank, uint32_t number) const {
  ranks::SharedNote note = {};
  device_.peers().Find(rank)->file().Read(Presence::kLedgerOffset + number * sizeof(note),
                                          ranks::WritableBytesOf(note));
  return note.ToNote();
}

std::string Ledger::NameOf(FileKey rank) const { return device_.peers().Find(rank)->Name(); }

uint64_t Ledger::Publish() {
  const std::lock_guard lock(mutex_);
  if (published_) return *published_;
  VectorClock clock(IdOf(own_key(), kEndedLaunches), Uniform(device_.peers().presence().page().ledger_epochs));
  clock.Join(known_);
  clock.Join(committed_);
  return *(published_ = Write(clock, 0));
}

void Ledger::Learn(FileKey presence, uint64_t entry) {
  const std::lock_guard lock(mutex_);
  known_.Join(Read(presence, entry));
  published_.reset();
}

Ledger::Entries Ledger::KnownToHosts() const {
  Entries entries = {{own_key(), device_.peers().presence().page().known_to_host}};
  for (const ranks::Peers::Peer& peer : device_.peers().List())
    entries.emplace_back(peer.presence->key(), peer.presence->page().known_to_host);
  return entries;
}

// Hosts tell each other of their waits by locks, files and MPI, none of which can be seen. So whatever a host has
// waited for comes before every launch that is submitted afterwards.
std::shared_ptr<const void> Ledger::OnLaunchSubmitted() {
  auto entries = std::make_shared<Entries>(KnownToHosts());
  ++device_.peers().presence().page().submitted_launches;
  return entries;
}

void Ledger::OnHostWaited() {
  Linger();
  device_.peers().presence().page().known_to_host = Publish();
}

// That rule would hide a race whenever one host happens to be quicker than another. So a host's wait ends a little
// late, and a peer that nothing really holds back gets to its launch, or to its free, first. Ranks linger for different
// times, since two that waited equally long would gain nothing on each other.
void Ledger::Linger() {
  constexpr auto kStep = 12ms, kPatience = 200ms;
  const Presence::Page& own = device_.peers().presence().page();
  uint64_t steps = (own.rank_plus_one + own.submitted_launches) % 2;
  {
    const std::lock_guard lock(mutex_);
    if (!std::exchange(has_launched_, false)) return;
    steps += std::exchange(has_read_data_, false) ? 2 : 0;
  }
  const std::vector<ranks::Peers::Peer> peers = device_.peers().List();
  // One that has fallen far behind has other work than this rank.
  const auto is_about_to_launch = [&](const ranks::Peers::Peer& peer) {
    return peer.is_attached && peer.presence->page().submitted_launches + 1 == own.submitted_launches &&
           peer.presence->IsAlive();
  };
  const auto deadline = std::chrono::steady_clock::now() + kPatience;
  while (std::ranges::any_of(peers, is_about_to_launch) && std::chrono::steady_clock::now() < deadline)
    std::this_thread::sleep_for(1ms);
  std::this_thread::sleep_for(steps * kStep);
}

void Ledger::OnRelease(ranks::Segment& segment) {
  if (!SharedHistory::Exists(segment)) return;
  VectorClock clock = known();
  for (const auto& [rank, entry] : KnownToHosts()) clock.Join(Read(rank, entry));
  const FileKey own = own_key();
  const auto is_over = [&](const SharedRecord& record) {
    const FileKey rank = segment.header().users[record.user].presence;
    return rank == own || device_.peers().Find(rank) == nullptr ||
           std::ranges::any_of(TimestampsOf(rank, record), [&](const Timestamp& each) { return clock.Covers(each); });
  };
  const std::optional<SharedRecord> use = [&] {
    const std::lock_guard lock(segment);
    return SharedHistory(segment).FindUnordered(is_over);
  }();
  if (!use) return;
  const FileKey user = segment.header().users[use->user].presence;
  const Note site = ReadSite(user, use->site);
  Finding finding = MakeHostFinding(Severity::kError, FindingKind::kRankRace, Locate(CaptureHostCalls()),
                                    fmt::format("{} frees memory that {} of {} may still be {}", NameOf(own),
                                                site.message, NameOf(user), use->writes() ? "writing" : "reading"));
  finding.notes = {{site.site, use->writes() ? "written here" : "read here"},
                   {finding.site, "free it only after a barrier of all ranks, such as HcclBarrier"}};
  Deliver(finding, sink_);
}

}  // namespace belay::detail::check
