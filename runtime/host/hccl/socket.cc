#include "runtime/host/hccl/socket.h"

#include <fmt/core.h>
#include <netdb.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <memory>
#include <system_error>

namespace belay::detail::hccl {
namespace {

constexpr size_t kMostLineBytes = size_t{64} << 20;

struct UnixAddress {
  explicit UnixAddress(const std::string& name)
      : bytes(offsetof(sockaddr_un, sun_path) + 1 + name.copy(address.sun_path + 1, sizeof(address.sun_path) - 1)) {}

  const sockaddr* get() const { return reinterpret_cast<const sockaddr*>(&address); }

  sockaddr_un address = {.sun_family = AF_UNIX};
  socklen_t bytes;
};

/// Null unless the text is a numeric address.
std::unique_ptr<addrinfo, void (*)(addrinfo*)> ParseAddress(const std::string& address, uint16_t port) {
  const addrinfo wanted = {.ai_flags = AI_NUMERICHOST | AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  getaddrinfo(address.c_str(), std::to_string(port).c_str(), &wanted, &found);
  return {found, freeaddrinfo};
}

int Open(int family) {
  const int descriptor = socket(family, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (descriptor < 0) throw std::system_error(errno, std::generic_category(), "cannot open a socket");
  return descriptor;
}

void Listen(int descriptor, const sockaddr* address, socklen_t bytes, const std::string& place) {
  if (bind(descriptor, address, bytes) != 0 || listen(descriptor, SOMAXCONN) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot listen at " + place);
}

/// Nothing unless the socket is a Unix socket.
std::optional<ucred> CredentialsOfPeer(int descriptor) {
  int family = 0;
  ucred credentials = {};
  socklen_t family_bytes = sizeof(family), bytes = sizeof(credentials);
  getsockopt(descriptor, SOL_SOCKET, SO_DOMAIN, &family, &family_bytes);
  if (family != AF_UNIX || getsockopt(descriptor, SOL_SOCKET, SO_PEERCRED, &credentials, &bytes) != 0)
    return std::nullopt;
  return credentials;
}

}  // namespace

Socket Socket::ListenAtName(const std::string& name) {
  Socket listener(Open(AF_UNIX));
  const UnixAddress address(name);
  Listen(listener.descriptor_, address.get(), address.bytes,
         "the ranks' meeting place, which another job may be using");
  return listener;
}

Socket Socket::ListenAtAddress(const std::string& address) {
  const auto parsed = ParseAddress(address, 0);
  if (parsed == nullptr)
    throw std::system_error(EINVAL, std::generic_category(), fmt::format("\"{}\" is no IP address", address));
  Socket listener(Open(parsed->ai_family));
  Listen(listener.descriptor_, parsed->ai_addr, parsed->ai_addrlen, address);
  return listener;
}

std::optional<Socket> Socket::ConnectToName(const std::string& name) {
  Socket connection(Open(AF_UNIX));
  const UnixAddress address(name);
  if (connect(connection.descriptor_, address.get(), address.bytes) != 0 || !connection.IsOfThisUser())
    return std::nullopt;
  return connection;
}

std::optional<Socket> Socket::ConnectToAddress(const std::string& address, uint16_t port,
                                               std::chrono::seconds timeout) {
  const auto parsed = ParseAddress(address, port);
  if (parsed == nullptr) return std::nullopt;
  Socket connection(Open(parsed->ai_family));
  const timeval limit = {.tv_sec = timeout.count()};
  setsockopt(connection.descriptor_, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof(limit));
  if (connect(connection.descriptor_, parsed->ai_addr, parsed->ai_addrlen) != 0) return std::nullopt;
  return connection;
}

Socket::~Socket() {
  if (descriptor_ < 0) return;
  // A child of fork may hold the descriptor too, and would keep the socket open.
  shutdown(descriptor_, SHUT_RDWR);
  close(descriptor_);
}

bool Socket::IsOfThisUser() const {
  const std::optional<ucred> peer = CredentialsOfPeer(descriptor_);
  return !peer || peer->uid == geteuid();
}

bool Socket::IsFromThisProcess() const {
  const std::optional<ucred> peer = CredentialsOfPeer(descriptor_);
  return peer && peer->pid == getpid();
}

std::optional<Socket> Socket::Accept() const {
  Socket connection(accept4(descriptor_, nullptr, nullptr, SOCK_CLOEXEC));
  if (connection.descriptor_ < 0 || !connection.IsOfThisUser()) return std::nullopt;
  return connection;
}

std::pair<std::string, uint16_t> Socket::OwnAddress() const {
  sockaddr_storage address = {};
  socklen_t bytes = sizeof(address);
  char host[NI_MAXHOST] = "", port[NI_MAXSERV] = "0";
  getsockname(descriptor_, reinterpret_cast<sockaddr*>(&address), &bytes);
  getnameinfo(reinterpret_cast<sockaddr*>(&address), bytes, host, sizeof(host), port, sizeof(port),
              NI_NUMERICHOST | NI_NUMERICSERV);
  return {host, static_cast<uint16_t>(std::stoi(port))};
}

void Socket::Send(const nlohmann::json& value) const {
  const std::string line = value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
  for (size_t sent = 0; sent < line.size();) {
    const ssize_t count = send(descriptor_, &line[sent], line.size() - sent, MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) return;
    sent += std::max<ssize_t>(count, 0);
  }
}

bool Socket::Receive() {
  char bytes[1 << 16];
  const ssize_t count = recv(descriptor_, bytes, sizeof(bytes), 0);
  if (count <= 0) return count < 0 && errno == EINTR;
  input_.append(bytes, count);
  return input_.size() <= kMostLineBytes;
}

std::optional<nlohmann::json> Socket::TakeValue() {
  const size_t end = input_.find('\n');
  if (end == std::string::npos) return std::nullopt;
  nlohmann::json value =
      nlohmann::json::parse(std::string_view(input_).substr(0, end), nullptr, /*allow_exceptions=*/false);
  input_.erase(0, end + 1);
  return value;
}

}  // namespace belay::detail::hccl
