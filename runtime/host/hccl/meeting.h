// How the ranks of a new group find each other.
//
// One process opens a meeting place, which a thread of its own serves. Each rank connects, shows the secret, and then
// takes part in rounds in which every rank gets what all have brought. The place closes after the last round, or when
// something goes wrong, which it tells every rank.
#pragma once

#include <string>
#include <vector>

#include "runtime/host/hccl/socket.h"

namespace belay::detail::hccl {

struct MeetingPlace {
  /// Of the Unix socket.
  std::string name;
  std::string secret;
  uint64_t machine;
  /// Empty unless ranks on other machines can come.
  std::string address;
  uint16_t port = 0;
};

/// Starts to serve the place, and fills in its port if it has an address. Throws std::system_error.
void OpenMeetingPlace(MeetingPlace& place);

/// One rank's visit. Its calls throw Failure.
class Meeting {
 public:
  enum class Opening : uint8_t { kHasHappened, kIsUpToRankZero };

  Meeting(const MeetingPlace& place, Opening opening, uint32_t rank, uint32_t size);

  /// Returns the bytes of every rank, in order.
  std::vector<std::string> Gather(const std::string& own);
  /// Returns once every rank has got this far.
  void End();

  /// The address by which other machines reach this one, if the place has one.
  const std::string& own_address() const { return own_address_; }

 private:
  nlohmann::json Round(const nlohmann::json& request);

  Socket socket_;
  std::string own_address_;
};

/// HCCL_CONNECT_TIMEOUT.
std::chrono::seconds ConnectTimeLimit();

}  // namespace belay::detail::hccl
