// Carries out one rank's part in a collective, or its side of a Send and a Recv.
//
// Every rank that takes part posts one message, with its operation and all the bytes that it sends, and then reads
// those of the others. A reduction goes through them in the order of the ranks. So the result has the same bits
// wherever the ranks run, and ranks that disagree all see it.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "runtime/device/ranks/group.h"
#include "runtime/device/ranks/transfer.h"

namespace belay::detail::ranks {

class Exchange {
 public:
  /// Takes the next place in the order of the lane, which is this rank's own.
  Exchange(std::shared_ptr<Group> group, Lane lane, Transfer transfer);

  /// Does what it can without waiting, and returns whether all is done. Throws PeerFault, after which the group is
  /// broken.
  bool Advance();

  /// Such as "AllGather of 8 elements of fp32, for ranks 1 and 3".
  std::string DescribeWait() const;
  bool is_done() const { return is_done_; }

 private:
  struct Header;

  /// The lane on which that rank posts its side.
  Lane LaneOfPeer() const;
  bool TryToFinish();
  void Post();
  void RequireAllocated() const;
  void RequireReachable(uint32_t rank) const;
  Header ReadHeader(const Route& route) const;
  void Take(const Route& route, const Header& header, bool is_first);

  std::shared_ptr<Group> group_;
  Lane lane_;
  uint64_t number_;
  Transfer transfer_;
  bool has_posted_ = false, is_done_ = false;
};

}  // namespace belay::detail::ranks
