#include "runtime/device/ranks/group.h"

#include <fmt/core.h>

#include <filesystem>
#include <fstream>
#include <system_error>

#include "runtime/device/device.h"
#include "runtime/device/ranks/context_layouts.h"
#include "runtime/device/ranks/peer_wait.h"
#include "runtime/device/ranks/remote_ranks.h"

namespace belay::detail::ranks {
namespace {

constexpr uint64_t kFlagWindowBytes = uint64_t{1} << 20;
/// Follows the last window in their file, for the padding after an allocation.
constexpr uint64_t kSlackBytes = uint64_t{1} << 20;

const char* NameOf(Window window) {
  switch (window) {
    case Window::kIn:
      return "in-window";
    case Window::kOut:
      return "out-window";
    case Window::kFlags:
      return "flag window";
  }
  __builtin_unreachable();
}

const Allocation& Allocate(Device& device, size_t bytes, MemoryKind kind) {
  const Allocation* allocation = device.Allocate(bytes, kind);
  if (allocation == nullptr) {
    throw std::system_error(ENOMEM, std::generic_category(),
                            "there are not addresses for every rank's windows; lower HCCL_BUFFSIZE");
  }
  return *allocation;
}

}  // namespace

uint64_t ThisMachine() {
  std::string identity;
  std::ifstream("/proc/sys/kernel/random/boot_id") >> identity;
  // A container with processes or a network of its own is another machine.
  std::error_code ignored;
  for (const char* space : {"/proc/self/ns/pid", "/proc/self/ns/net"})
    identity += std::filesystem::read_symlink(space, ignored).string();
  return std::hash<std::string>()(identity);
}

Group::Group(Device& device, uint32_t rank, uint32_t size, uint64_t window_bytes, uint32_t physical_device)
    : device_(device), rank_(rank), members_(size) {
  Member& own = members_[rank];
  own.card = {.machine = ThisMachine(), .window_bytes = window_bytes, .physical_device = physical_device};
  own.presence = device.peers().Find(device.peers().presence().key());
  own.outbox = Outbox::Create();
  own.windows = Segment::Create(Segment::Purpose::kWindows, OffsetOf(Window::kFlags) + kFlagWindowBytes + kSlackBytes);
  own.card.presence = own.presence->key();
  own.card.windows = own.windows->key();
  own.card.outbox = own.outbox->key();
  uint32_t unnamed = 0;
  own.presence->page().rank_plus_one.compare_exchange_strong(unnamed, rank + 1);
  device.peers().Attach(own.windows);
}

Group::~Group() { Close(); }

void Group::Meet(std::span<const RankCard> cards) {
  for (uint32_t rank = 0; rank < size(); ++rank) {
    const RankCard& card = cards[rank];
    if (card.window_bytes != cards[0].window_bytes) {
      throw PeerFault{FindingKind::kBadParameter,
                      fmt::format("rank {} has buffers of {} MiB, and rank 0 of {} MiB; see HCCL_BUFFSIZE", rank,
                                  card.window_bytes >> 20, cards[0].window_bytes >> 20)};
    }
    for (uint32_t other = 0; other < rank; ++other) {
      if (cards[other].machine != card.machine || cards[other].physical_device != card.physical_device) continue;
      throw PeerFault{FindingKind::kBadParameter,
                      fmt::format("ranks {} and {} both use device {}; give each its own with aclrtSetDevice", other,
                                  rank, card.physical_device)};
    }
  }
  for (uint32_t rank = 0; rank < size(); ++rank) {
    if (rank == rank_) continue;
    Member& member = members_[rank];
    member.card = cards[rank];
    if (member.card.machine != own().card.machine) {
      member.outbox = Outbox::Create();
      continue;
    }
    member.presence = device_.peers().Find(member.card.presence);
    std::shared_ptr<SharedFile> outbox = SharedFile::Open(member.card.outbox);
    std::shared_ptr<Segment> windows = Segment::Open(member.card.windows);
    if (member.presence == nullptr || outbox == nullptr || windows == nullptr) {
      throw PeerFault{FindingKind::kDeadlock,
                      fmt::format("rank {} has ended, or is another user's, so its memory cannot be opened", rank)};
    }
    member.outbox = std::make_shared<Outbox>(std::move(outbox));
    device_.peers().Attach(windows);
    member.windows = std::move(windows);
  }
}

void Group::Connect(std::unique_ptr<RemoteRanks> remote_ranks) { remote_ranks_ = std::move(remote_ranks); }

void Group::Break() const {
  own().outbox->End(Outbox::State::kBroken);
  if (remote_ranks_ != nullptr) remote_ranks_->Announce(Outbox::State::kBroken);
  device_.peers().Ring();
}

void Group::Close() {
  const std::lock_guard lock(mutex_);
  if (std::exchange(is_closed_, true)) return;
  Peers& peers = device_.peers();
  peers.Release(*own().windows);
  own().outbox->End(Outbox::State::kClosed);
  if (remote_ranks_ != nullptr) remote_ranks_->Close();
  for (const auto& [part, context] : std::exchange(contexts_, {})) device_.Free(*context);
  const auto unmap = [&](const Allocation* view) {
    if (view == nullptr) return;
    peers.RemoveView(view->start);
    device_.Free(*view);
  };
  unmap(std::exchange(own_buffer_, nullptr));
  for (Member& member : members_) {
    std::ranges::for_each(std::exchange(member.views, {}), unmap);
    if (member.windows != nullptr) peers.Detach(*member.windows);
  }
}

uint64_t Group::BytesOf(Window window) const {
  return window == Window::kFlags ? kFlagWindowBytes : own().card.window_bytes;
}

uint64_t Group::OffsetOf(Window window) const { return Index(window) * own().card.window_bytes; }

void Group::MapWindows() {
  const std::lock_guard lock(mutex_);
  for (uint32_t rank = 0; rank < size(); ++rank) {
    Member& member = members_[rank];
    for (const Window window : kWindows) {
      const Allocation*& view = member.views[Index(window)];
      if (view == nullptr) view = &Map(rank, OffsetOf(window), BytesOf(window), NameOf(window));
    }
  }
}

const Allocation& Group::MapOwnBuffer() {
  const std::lock_guard lock(mutex_);
  if (own_buffer_ == nullptr) own_buffer_ = &Map(rank_, 0, OffsetOf(Window::kFlags), "buffer");
  return *own_buffer_;
}

const Allocation& Group::Map(uint32_t rank, uint64_t offset, uint64_t bytes, const char* name) {
  const Allocation& view = Allocate(device_, bytes, MemoryKind::kWindow);
  device_.Show({.start = view.start,
                .bytes = bytes + Mapping::PageSize(),
                .segment = members_[rank].windows,
                .offset = offset,
                .name = fmt::format("the {} of rank {}", name, rank)});
  return view;
}

void* Group::Context(const Part& part, const std::string& name) {
  const std::lock_guard lock(mutex_);
  if (const auto known = contexts_.find(&part); known != contexts_.end()) return known->second->start;
  const Fabric fabric = FabricOf(part);
  if (size() > MostRanksOf(fabric)) {
    throw PeerFault{FindingKind::kBadParameter, fmt::format("the group has {} ranks, and a context of {} holds {}",
                                                            size(), part.name, MostRanksOf(fabric))};
  }
  MapWindows();
  const Allocation& context = Allocate(device_, ContextBytesOf(fabric), MemoryKind::kOfLibrary);
  const std::vector<std::byte> bytes = LayOutContext(fabric, *this, name, context.start);
  device_.AnnounceHostCopy(context.start, nullptr, bytes.size());
  std::ranges::copy(bytes, context.start);
  contexts_[&part] = &context;
  device_.peers().AddContext(context.start, shared_from_this());
  return context.start;
}

}  // namespace belay::detail::ranks
