// Stream sockets that carry one JSON value on each line.
#pragma once

#include <chrono>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <utility>

namespace belay::detail::hccl {

/// Failures to listen throw std::system_error. A Unix socket is in the abstract namespace, so it leaves no file.
class Socket {
 public:
  static Socket ListenAtName(const std::string& name);
  /// On a port that the system chooses.
  static Socket ListenAtAddress(const std::string& address);
  /// These give nothing if nobody listens there, or if another user does.
  static std::optional<Socket> ConnectToName(const std::string& name);
  static std::optional<Socket> ConnectToAddress(const std::string& address, uint16_t port,
                                                std::chrono::seconds timeout);

  Socket(Socket&& other) noexcept
      : descriptor_(std::exchange(other.descriptor_, -1)), input_(std::move(other.input_)) {}
  ~Socket();

  int descriptor() const { return descriptor_; }
  /// Nothing for a process of another user.
  std::optional<Socket> Accept() const;
  std::pair<std::string, uint16_t> OwnAddress() const;
  bool IsFromThisProcess() const;

  /// A connection that has ended shows in the next Receive.
  void Send(const nlohmann::json& value) const;
  /// Takes what has arrived, and blocks if nothing has. False once the connection has ended or a line is far too long.
  bool Receive();
  /// The next whole line that has been received. One that is no JSON gives a discarded value.
  std::optional<nlohmann::json> TakeValue();

 private:
  explicit Socket(int descriptor) : descriptor_(descriptor) {}

  bool IsOfThisUser() const;

  int descriptor_;
  std::string input_;
};

}  // namespace belay::detail::hccl
