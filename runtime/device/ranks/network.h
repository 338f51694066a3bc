// What carries bytes between machines. It is a plug-in, so that only programs that span machines need its libraries.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace belay::detail::ranks {

/// Connects every pair of a group's ranks. Bytes between two ranks arrive in order, in the pieces in which they were
/// sent. One thread at a time may send to a rank, and one receive from it.
class Network {
 public:
  virtual ~Network() = default;

  /// These block, and return false once the connection has ended.
  virtual bool Send(uint32_t rank, std::span<const std::byte> bytes) = 0;
  virtual bool Receive(uint32_t rank, std::span<std::byte> bytes) = 0;
  /// Ends every connection, and so every call that is blocked.
  virtual void Close() = 0;
};

struct NetworkRequest {
  uint32_t rank, size;
  /// Of this machine.
  std::string address;
  /// For connecting.
  std::chrono::seconds time_limit;
  /// Gives each rank the bytes of all.
  std::function<std::vector<std::string>(const std::string& own)> gather;
};

/// The plug-in exports this as kConnectFunction. It throws std::exception if it cannot connect.
using ConnectFunction = Network* (*)(const NetworkRequest& request);
inline constexpr const char* kConnectFunction = "belay_connect_network_v1";

}  // namespace belay::detail::ranks
