// The ranks of a group that are on other machines.
//
// Messages and one-sided writes travel to them as frames. A thread for each such rank puts what arrives into a copy of
// that rank's outbox, or into this rank's windows, so the rest of Belay sees no difference.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "runtime/device/ranks/group.h"
#include "runtime/device/ranks/network.h"

namespace belay::detail::ranks {

class RemoteRanks {
 public:
  RemoteRanks(Group& group, std::unique_ptr<Network> network);

  /// Says goodbye to each rank, and stops the threads. It must be called before this object is destroyed.
  void Close();

  // These return once the bytes are on their way. A connection that has ended marks its rank's outbox.
  /// Part of a message. The part at offset 0 comes last, and completes it.
  void SendPart(uint32_t rank, Lane lane, uint64_t number, uint64_t offset, std::span<const std::byte> bytes);
  /// `offset` is in the data of that rank's segment.
  void WriteWindow(uint32_t rank, uint64_t offset, std::span<const std::byte> bytes);
  /// Tells every remote rank what has become of this one's outbox.
  void Announce(Outbox::State state);

 private:
  struct Frame;

  void Send(uint32_t rank, const Frame& frame, std::span<const std::byte> bytes);
  void Receive(uint32_t rank);
  /// Returns false for a frame that makes no sense.
  bool Apply(uint32_t rank, const Frame& frame, std::span<const std::byte> bytes);

  Group& group_;
  const std::unique_ptr<Network> network_;
  std::vector<uint32_t> ranks_;
  std::mutex sending_;
  std::vector<std::thread> receivers_;
};

}  // namespace belay::detail::ranks
