#pragma once

#include <atomic>
#include <memory>

#include "runtime/device/ranks/shared_file.h"

namespace belay::detail::ranks {

inline constexpr uint32_t kMostRanks = 256;

/// Messages on one lane are read in order, and apart from those on any other.
enum class Lane : uint32_t { kHostCollectives, kServerCollectives };

/// The sender's lane of a pair of Send and Recv, and the receiver's. `peer` is the other rank.
constexpr Lane SendingLane(uint32_t peer) { return static_cast<Lane>(2 + 2 * peer); }
constexpr Lane ReceivingLane(uint32_t peer) { return static_cast<Lane>(3 + 2 * peer); }
inline constexpr uint32_t kLaneCount = 2 + 2 * kMostRanks;

/// Where one rank of a group leaves its messages for the others to read.
///
/// Each lane has room for two. That is enough, because a rank posts a message only when it has the previous one of
/// every reader, who must by then have finished with the one before that.
class Outbox {
 public:
  /// The most that one message holds.
  static constexpr uint64_t kMessageBytes = uint64_t{1} << 37;

  enum class State : uint32_t {
    kOpen,
    kClosed,  ///< The rank has destroyed its communicator.
    kBroken,  ///< One of its exchanges has failed, so it has lost step with the others.
    kCutOff,  ///< It is on another machine, and the connection has ended.
  };

  static std::shared_ptr<Outbox> Create() {
    return std::make_shared<Outbox>(SharedFile::Create((1 + uint64_t{2} * kLaneCount) * kMessageBytes));
  }
  explicit Outbox(std::shared_ptr<SharedFile> file) : file_(std::move(file)), header_(file_->MapAs<Header>()) {}

  FileKey key() const { return file_->key(); }
  State state() const { return header_.state; }
  /// The first state after kOpen stays.
  void End(State state) const {
    State open = State::kOpen;
    header_.state.compare_exchange_strong(open, state);
  }

  /// Messages are numbered from 0 on each lane.
  void Write(Lane lane, uint64_t number, uint64_t offset, std::span<const std::byte> bytes) const {
    file_->Write(StartOf(lane, number) + offset, bytes);
  }
  void Post(Lane lane, uint64_t number) const { header_.posted[static_cast<uint32_t>(lane)] = number + 1; }
  bool Has(Lane lane, uint64_t number) const { return header_.posted[static_cast<uint32_t>(lane)] > number; }
  void Read(Lane lane, uint64_t number, uint64_t offset, std::span<std::byte> bytes) const {
    file_->Read(StartOf(lane, number) + offset, bytes);
  }
  /// Frees the memory of a large message that everyone has read. A small one keeps its pages for the next.
  void Discard(Lane lane, uint64_t number) const {
    constexpr uint64_t kKeptBytes = uint64_t{1} << 20;
    file_->Discard(StartOf(lane, number) + kKeptBytes, kMessageBytes - kKeptBytes);
  }

 private:
  struct Header {
    std::atomic<State> state;
    std::atomic<uint64_t> posted[kLaneCount];
  };

  static uint64_t StartOf(Lane lane, uint64_t number) {
    return (1 + 2 * static_cast<uint64_t>(lane) + number % 2) * kMessageBytes;
  }

  const std::shared_ptr<SharedFile> file_;
  Header& header_;
};

}  // namespace belay::detail::ranks
