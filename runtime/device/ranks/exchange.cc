#include "runtime/device/ranks/exchange.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <system_error>

#include "runtime/device/device.h"
#include "runtime/device/ranks/peer_wait.h"
#include "runtime/device/ranks/remote_ranks.h"

namespace belay::detail::ranks {
namespace {

/// Bytes pass through a buffer of this size. The system's own copies could not open the pages that the checker keeps
/// closed to the host.
constexpr size_t kChunkBytes = size_t{128} << 10;

template <typename Visit>
void ForEachChunk(size_t bytes, Visit visit) {
  std::vector<std::byte> buffer(std::min(bytes, kChunkBytes));
  for (size_t at = 0; at < bytes; at += kChunkBytes)
    visit(at, std::span(buffer).first(std::min(kChunkBytes, bytes - at)));
}

}  // namespace

/// Starts each message. The bytes that are sent follow it.
struct Exchange::Header {
  struct Entry {
    uint64_t offset, sent_bytes, expected_bytes;
  };

  /// Only the entries of the group's ranks are written.
  static size_t BytesFor(uint32_t ranks) { return offsetof(Header, entries) + ranks * sizeof(Entry); }

  Operation operation;
  /// For the checker: the entry of the sender's ledger that holds what it knows.
  uint64_t ledger_entry;
  Entry entries[kMostRanks];
};

Exchange::Exchange(std::shared_ptr<Group> group, Lane lane, Transfer transfer)
    : group_(std::move(group)), lane_(lane), number_(group_->TakeTicket(lane)), transfer_(std::move(transfer)) {}

Lane Exchange::LaneOfPeer() const {
  if (transfer_.operation.collective != Collective::kSendAndReceive) return lane_;
  return lane_ == SendingLane(transfer_.routes[0].rank) ? ReceivingLane(group_->rank()) : SendingLane(group_->rank());
}

bool Exchange::Advance() {
  try {
    return is_done_ = is_done_ || TryToFinish();
  } catch (const PeerFault&) {
    group_->Break();
    throw;
  } catch (const std::system_error& error) {
    group_->Break();
    throw PeerFault{FindingKind::kIncomplete, error.what()};
  }
}

bool Exchange::TryToFinish() {
  if (const Outbox::State state = group_->own().outbox->state(); state != Outbox::State::kOpen) {
    throw PeerFault{FindingKind::kBadParameter, state == Outbox::State::kClosed
                                                    ? "the communicator was destroyed before this could finish"
                                                    : "the communicator is of no more use after an earlier failure"};
  }
  if (!group_->IsTurnOf(lane_, number_)) return false;
  if (!std::exchange(has_posted_, true)) Post();
  const auto has_come = [&](const Route& route) {
    return group_->member(route.rank).outbox->Has(LaneOfPeer(), number_);
  };
  if (!std::ranges::all_of(transfer_.routes, has_come)) {
    // A rank that has only given up because of another is named last.
    for (const bool names_broken : {false, true}) {
      for (const Route& route : transfer_.routes) {
        const bool is_broken = group_->member(route.rank).outbox->state() == Outbox::State::kBroken;
        if (is_broken == names_broken && !has_come(route)) RequireReachable(route.rank);
      }
    }
    return false;
  }

  std::vector<Header> headers;
  for (const Route& route : transfer_.routes) headers.push_back(ReadHeader(route));
  RequireAllocated();
  for (size_t i = 0; i < headers.size(); ++i) Take(transfer_.routes[i], headers[i], /*is_first=*/i == 0);
  if (number_ != 0) group_->own().outbox->Discard(lane_, number_ - 1);
  group_->Finish(lane_);
  // The result may lie in a window, and the next exchange of the lane may be another stream's.
  group_->device().peers().Ring();
  return true;
}

void Exchange::RequireAllocated() const {
  const AllocationIndex allocations = group_->device().memory().index();
  for (const Route& route : transfer_.routes) {
    for (const std::span<const std::byte> bytes : {route.send, std::span<const std::byte>(route.receive)}) {
      if (!bytes.empty() && !allocations.Covers(bytes.data(), bytes.size()))
        throw PeerFault{FindingKind::kOutOfBounds, "one of its buffers has been freed, or is no device memory"};
    }
  }
}

void Exchange::Post() {
  RequireAllocated();
  const Outbox& outbox = *group_->own().outbox;
  RemoteRanks* const remote = group_->remote_ranks();
  const auto is_remote = [&](const Route& route) { return group_->member(route.rank).presence == nullptr; };
  RankOrder* const order = group_->device().peers().order;
  Header header = {.operation = transfer_.operation, .ledger_entry = order != nullptr ? order->Publish() : 0};
  uint64_t end = sizeof(Header);
  std::span<const std::byte> written;
  for (const Route& route : transfer_.routes) {
    // Bytes that go to several ranks are written once.
    const bool is_new =
        !route.send.empty() && (route.send.data() != written.data() || route.send.size() != written.size());
    if (is_new) {
      written = route.send;
      end += written.size();
    }
    if (end > Outbox::kMessageBytes) throw PeerFault{FindingKind::kUnsupported, "Belay sends at most 128 GiB at once"};
    const uint64_t offset = end - written.size();
    header.entries[route.rank] = {offset, route.send.size(), route.receive.size()};
    if (!is_new && !is_remote(route)) continue;
    ForEachChunk(route.send.size(), [&](size_t at, std::span<std::byte> chunk) {
      std::memcpy(chunk.data(), &route.send[at], chunk.size());
      if (is_new) outbox.Write(lane_, number_, offset + at, chunk);
      if (is_remote(route)) remote->SendPart(route.rank, lane_, number_, offset + at, chunk);
    });
  }
  const std::span bytes = BytesOfObject(header).first(Header::BytesFor(group_->size()));
  outbox.Write(lane_, number_, 0, bytes);
  outbox.Post(lane_, number_);
  for (const Route& route : transfer_.routes) {
    if (is_remote(route)) remote->SendPart(route.rank, lane_, number_, 0, bytes);
  }
  group_->device().peers().Ring();
}

void Exchange::RequireReachable(uint32_t rank) const {
  const Group::Member& member = group_->member(rank);
  const auto fate_of_process = [&]() -> const char* {
    if (member.presence == nullptr || member.presence->IsAlive()) return nullptr;
    return member.presence->page().has_exited ? "has exited" : "has died";
  };
  const char* fate = nullptr;
  switch (member.outbox->state()) {
    case Outbox::State::kOpen:
      fate = fate_of_process();
      break;
    case Outbox::State::kClosed:
      fate = "has destroyed its communicator";
      break;
    case Outbox::State::kBroken:
      fate = "has given up after a failure of its own";
      break;
    case Outbox::State::kCutOff:
      fate = "has died, or its machine cannot be reached";
      break;
  }
  // It may have posted just before it went.
  if (fate != nullptr && !member.outbox->Has(LaneOfPeer(), number_))
    throw PeerFault{FindingKind::kDeadlock, fmt::format("rank {} {}", rank, fate)};
}

Exchange::Header Exchange::ReadHeader(const Route& route) const {
  Header header;
  group_->member(route.rank)
      .outbox->Read(LaneOfPeer(), number_, 0, WritableBytesOf(header).first(Header::BytesFor(group_->size())));
  const uint32_t own = group_->rank();
  if (header.operation != transfer_.operation) {
    throw PeerFault{FindingKind::kBadParameter,
                    fmt::format("the ranks disagree: rank {} calls {}, and rank {} calls {}", own,
                                transfer_.operation.Describe(), route.rank, header.operation.Describe())};
  }
  const auto require_equal = [&](uint32_t sender, uint64_t sent, uint32_t receiver, uint64_t expected) {
    if (sent == expected) return;
    const uint32_t element = BytesOf(transfer_.operation.type);
    throw PeerFault{FindingKind::kBadParameter,
                    fmt::format("the ranks disagree: rank {} sends {} elements to rank {}, which expects {}", sender,
                                sent / element, receiver, expected / element)};
  };
  require_equal(route.rank, header.entries[own].sent_bytes, own, route.receive.size());
  require_equal(own, route.send.size(), route.rank, header.entries[own].expected_bytes);
  return header;
}

void Exchange::Take(const Route& route, const Header& header, bool is_first) {
  const Group::Member& member = group_->member(route.rank);
  const Operation& operation = transfer_.operation;
  ForEachChunk(route.receive.size(), [&](size_t at, std::span<std::byte> chunk) {
    member.outbox->Read(LaneOfPeer(), number_, header.entries[group_->rank()].offset + at, chunk);
    if (operation.reduction == Reduction::kNone || is_first) {
      std::memcpy(&route.receive[at], chunk.data(), chunk.size());
    } else {
      Reduce(operation.reduction, operation.type, route.receive.subspan(at, chunk.size()), chunk);
    }
  });
  if (member.presence == nullptr) return member.outbox->Discard(LaneOfPeer(), number_);
  RankOrder* const order = group_->device().peers().order;
  // On the device, a rank that gets no data from another need not have waited for it.
  const bool has_waited = !route.receive.empty() || operation.collective == Collective::kBarrier ||
                          operation.collective == Collective::kSendAndReceive;
  if (order != nullptr && has_waited && route.rank != group_->rank())
    order->Learn(member.presence->key(), header.ledger_entry);
}

std::string Exchange::DescribeWait() const {
  std::string name = transfer_.operation.Describe();
  if (transfer_.operation.collective == Collective::kSendAndReceive)
    name.replace(0, name.find(" of "), lane_ == SendingLane(transfer_.routes[0].rank) ? "Send" : "Recv");
  if (!group_->IsTurnOf(lane_, number_)) return name + ", behind an earlier call with the same communicator";
  std::vector<uint32_t> missing;
  for (const Route& route : transfer_.routes) {
    if (!group_->member(route.rank).outbox->Has(LaneOfPeer(), number_)) missing.push_back(route.rank);
  }
  if (missing.empty()) return name;
  return fmt::format("{}, for rank{} {}", name, missing.size() == 1 ? "" : "s", fmt::join(missing, ", "));
}

}  // namespace belay::detail::ranks
