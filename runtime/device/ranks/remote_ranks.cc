#include "runtime/device/ranks/remote_ranks.h"

#include <csignal>
#include <system_error>

#include "runtime/device/device.h"

namespace belay::detail::ranks {
namespace {

/// Larger parts are cut up, so that a receiver needs only this much room.
constexpr size_t kMostFrameBytes = size_t{4} << 20;

}  // namespace

struct RemoteRanks::Frame {
  enum class Kind : uint32_t { kPart, kLastPart, kWindowWrite, kState };

  Kind kind;
  /// The lane of a part, or the state of the outbox.
  uint32_t subject = 0;
  uint64_t number = 0, offset = 0, bytes = 0;
};

RemoteRanks::RemoteRanks(Group& group, std::unique_ptr<Network> network) : group_(group), network_(std::move(network)) {
  for (uint32_t rank = 0; rank < group.size(); ++rank) {
    if (group.member(rank).presence == nullptr) ranks_.push_back(rank);
  }
  group_.device().peers().AddUnseenPeers(1);
  for (const uint32_t rank : ranks_) receivers_.emplace_back(&RemoteRanks::Receive, this, rank);
}

void RemoteRanks::Close() {
  Announce(Outbox::State::kClosed);
  network_->Close();
  for (std::thread& receiver : receivers_) receiver.join();
  group_.device().peers().AddUnseenPeers(-1);
}

void RemoteRanks::Send(uint32_t rank, const Frame& frame, std::span<const std::byte> bytes) {
  const std::lock_guard lock(sending_);
  // The receiver's thread notices an ended connection too, after it has taken all that came before.
  if (network_->Send(rank, BytesOfObject(frame)) && !bytes.empty()) network_->Send(rank, bytes);
}

void RemoteRanks::SendPart(uint32_t rank, Lane lane, uint64_t number, uint64_t offset,
                           std::span<const std::byte> bytes) {
  const Frame::Kind kind = offset == 0 ? Frame::Kind::kLastPart : Frame::Kind::kPart;
  for (size_t at = 0; at < bytes.size(); at += kMostFrameBytes) {
    const std::span piece = bytes.subspan(at, std::min(kMostFrameBytes, bytes.size() - at));
    Send(rank, {kind, static_cast<uint32_t>(lane), number, offset + at, piece.size()}, piece);
  }
}

void RemoteRanks::WriteWindow(uint32_t rank, uint64_t offset, std::span<const std::byte> bytes) {
  for (size_t at = 0; at < bytes.size();) {
    // Pieces end at round addresses, so that none splits a packet.
    const std::span piece =
        bytes.subspan(at, std::min(kMostFrameBytes - (offset + at) % kMostFrameBytes, bytes.size() - at));
    Send(rank, {.kind = Frame::Kind::kWindowWrite, .offset = offset + at, .bytes = piece.size()}, piece);
    at += piece.size();
  }
}

void RemoteRanks::Announce(Outbox::State state) {
  for (const uint32_t rank : ranks_) {
    if (group_.member(rank).outbox->state() == Outbox::State::kOpen)
      Send(rank, {Frame::Kind::kState, static_cast<uint32_t>(state)}, {});
  }
}

bool RemoteRanks::Apply(uint32_t rank, const Frame& frame, std::span<const std::byte> bytes) {
  const Outbox& outbox = *group_.member(rank).outbox;
  switch (frame.kind) {
    case Frame::Kind::kPart:
    case Frame::Kind::kLastPart: {
      if (frame.subject >= kLaneCount || frame.offset > Outbox::kMessageBytes - bytes.size()) return false;
      const auto lane = static_cast<Lane>(frame.subject);
      outbox.Write(lane, frame.number, frame.offset, bytes);
      if (frame.kind == Frame::Kind::kLastPart) outbox.Post(lane, frame.number);
      return true;
    }
    case Frame::Kind::kWindowWrite: {
      Segment& windows = *group_.own().windows;
      const uint64_t room = windows.header().data_bytes;
      if (frame.offset > room || bytes.size() > room - frame.offset) return false;
      const std::lock_guard lock(windows);
      windows.file().Write(Segment::kDataOffset + frame.offset, bytes);
      return true;
    }
    case Frame::Kind::kState:
      outbox.End(frame.subject == Index(Outbox::State::kClosed) ? Outbox::State::kClosed : Outbox::State::kBroken);
      return true;
  }
  return false;
}

void RemoteRanks::Receive(uint32_t rank) {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, nullptr);
  const Presence& presence = *group_.own().presence;
  std::vector<std::byte> bytes;
  try {
    for (Frame frame = {}; network_->Receive(rank, WritableBytesOf(frame)) && frame.bytes <= kMostFrameBytes;) {
      bytes.resize(frame.bytes);
      if ((!bytes.empty() && !network_->Receive(rank, bytes)) || !Apply(rank, frame, bytes)) break;
      presence.Ring();
    }
  } catch (const std::system_error&) {
    // The host has no room for what was sent. The rank is then as good as cut off.
  }
  group_.member(rank).outbox->End(Outbox::State::kCutOff);
  presence.Ring();
}

}  // namespace belay::detail::ranks
