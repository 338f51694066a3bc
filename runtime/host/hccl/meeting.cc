#include "runtime/host/hccl/meeting.h"

#include <fmt/format.h>
#include <poll.h>

#include <csignal>
#include <list>
#include <set>
#include <thread>

#include "runtime/device/ranks/peer_wait.h"
#include "runtime/host/hccl/communicator.h"

namespace belay::detail::hccl {
namespace {

using Clock = std::chrono::steady_clock;
using nlohmann::json;

constexpr int kProtocolVersion = 1;

/// Takes the same time wherever the two differ.
bool IsSameSecret(const std::string& shown, const std::string& secret) {
  unsigned difference = shown.size() != secret.size() ? 1 : 0;
  for (size_t i = 0; i < std::min(shown.size(), secret.size()); ++i) difference |= shown[i] ^ secret[i];
  return difference == 0;
}

int MillisecondsUntil(Clock::time_point deadline) {
  const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
  return static_cast<int>(std::clamp<int64_t>(left.count(), 0, INT32_MAX));
}

class Host {
 public:
  Host(std::vector<Socket> listeners, std::string secret)
      : listeners_(std::move(listeners)), secret_(std::move(secret)) {}

  void Serve() {
    while (!is_over_) {
      std::vector<pollfd> watched;
      for (const Socket& listener : listeners_) watched.push_back({listener.descriptor(), POLLIN});
      for (const Guest& guest : guests_) watched.push_back({guest.socket.descriptor(), POLLIN});
      if (poll(watched.data(), watched.size(), deadline_ ? MillisecondsUntil(*deadline_) : -1) < 0) continue;
      if (deadline_ && Clock::now() >= *deadline_) return RunOutOfTime();
      size_t index = listeners_.size();
      guests_.remove_if([&](Guest& guest) { return watched[index++].revents != 0 && !Listen(guest); });
      for (size_t i = 0; i < listeners_.size(); ++i) {
        if (std::optional<Socket> socket = watched[i].revents != 0 ? listeners_[i].Accept() : std::nullopt)
          guests_.push_back({std::move(*socket)});
      }
      Answer();
    }
  }

 private:
  struct Guest {
    Socket socket;
    /// Set once it has shown the secret.
    std::optional<uint32_t> rank;
    std::optional<json> request;
  };

  /// Returns false for a guest that is to be dropped.
  bool Listen(Guest& guest) {
    if (!guest.socket.Receive()) {
      if (guest.rank)
        Fail(HCCL_E_REMOTE, fmt::format("rank {} has died or given up while the group was forming", *guest.rank));
      return false;
    }
    try {
      while (std::optional<json> value = guest.socket.TakeValue()) {
        if (guest.rank) {
          guest.request = std::move(value);
        } else if (!Admit(guest, *value)) {
          return false;
        }
      }
      return true;
    } catch (const json::exception&) {
      return false;
    }
  }

  bool Admit(Guest& guest, const json& hello) {
    if (!IsSameSecret(hello.at("secret"), secret_)) return false;
    const uint32_t rank = hello.at("rank"), size = hello.at("size");
    if (arrived_.empty()) {
      first_rank_ = rank;
      size_ = size;
      deadline_ = Clock::now() + ConnectTimeLimit();
    }
    if (hello.at("version") != kProtocolVersion)
      Fail(HCCL_E_PARA, fmt::format("rank {} has another version of Belay", rank));
    if (size != size_) {
      Fail(HCCL_E_PARA, fmt::format("the ranks disagree: rank {} says that there are {}, and rank {} that there are {}",
                                    first_rank_, size_, rank, size));
    }
    if (!arrived_.insert(rank).second) Fail(HCCL_E_PARA, fmt::format("two ranks both say that they are rank {}", rank));
    guest.rank = rank;
    ++admitted_;
    return true;
  }

  void Fail(HcclResult code, const std::string& text) {
    if (!failure_) failure_ = json{{"code", code}, {"failure", text}};
  }

  /// This process may end as soon as its own rank has the answer, so that comes last.
  void TellAll(const json& answer) {
    for (const bool is_own : {false, true}) {
      for (Guest& guest : guests_) {
        if (guest.rank && guest.socket.IsFromThisProcess() == is_own) guest.socket.Send(answer);
        guest.request.reset();
      }
    }
  }

  void Answer() {
    if (failure_) {
      // The place stays open to tell those that come later.
      TellAll(*failure_);
      guests_.remove_if([](const Guest& guest) { return guest.rank.has_value(); });
      is_over_ = admitted_ >= size_;
      return;
    }
    std::map<uint32_t, json> requests;
    for (const Guest& guest : guests_) {
      if (guest.request) requests[*guest.rank] = *guest.request;
    }
    if (requests.empty() || requests.size() < size_) return;
    json all = json::array();
    for (const auto& [rank, request] : requests) all.push_back(request);
    TellAll({{"all", all}});
    is_over_ = all.front().is_null();
    deadline_ = Clock::now() + ConnectTimeLimit();
  }

  void RunOutOfTime() {
    std::set<uint32_t> missing;
    for (uint32_t rank = 0; rank < size_; ++rank) missing.insert(rank);
    for (const Guest& guest : guests_) {
      if (guest.request) missing.erase(*guest.rank);
    }
    Fail(HCCL_E_TIMEOUT,
         fmt::format("rank{} {} did not arrive within the {} s of HCCL_CONNECT_TIMEOUT", missing.size() == 1 ? "" : "s",
                     fmt::join(missing, ", "), ConnectTimeLimit().count()));
    TellAll(*failure_);
  }

  const std::vector<Socket> listeners_;
  const std::string secret_;
  std::list<Guest> guests_;
  std::set<uint32_t> arrived_;
  uint32_t first_rank_ = 0, size_ = 0, admitted_ = 0;
  std::optional<Clock::time_point> deadline_;
  std::optional<json> failure_;
  bool is_over_ = false;
};

Socket Connect(const MeetingPlace& place, Meeting::Opening opening) {
  if (place.machine != ranks::ThisMachine()) {
    Require(!place.address.empty(), HCCL_E_PARA,
            "the root info is from another machine; set HCCL_IF_IP there to an address that this one can reach");
    std::optional<Socket> socket = Socket::ConnectToAddress(place.address, place.port, ConnectTimeLimit());
    Require(socket.has_value(), HCCL_E_TCP_CONNECT, "nothing answers at {} port {}, which the root info names",
            place.address, place.port);
    return std::move(*socket);
  }
  for (const Clock::time_point deadline = Clock::now() + ConnectTimeLimit();;) {
    if (std::optional<Socket> socket = Socket::ConnectToName(place.name)) return std::move(*socket);
    Require(opening == Meeting::Opening::kIsUpToRankZero, HCCL_E_REMOTE,
            "the process that made the root info has ended, or its group has formed or failed already");
    Require(Clock::now() < deadline, HCCL_E_TIMEOUT, "rank 0 did not arrive within the {} s of HCCL_CONNECT_TIMEOUT",
            ConnectTimeLimit().count());
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

}  // namespace

std::chrono::seconds ConnectTimeLimit() {
  static const std::chrono::seconds limit = ranks::TimeLimitFrom("HCCL_CONNECT_TIMEOUT", std::chrono::seconds(120));
  return limit;
}

void OpenMeetingPlace(MeetingPlace& place) {
  // A bad value ends the process, which is better done here than on the other thread.
  ConnectTimeLimit();
  std::vector<Socket> listeners;
  listeners.push_back(Socket::ListenAtName(place.name));
  if (!place.address.empty())
    place.port = listeners.emplace_back(Socket::ListenAtAddress(place.address)).OwnAddress().second;
  std::thread([host = std::make_unique<Host>(std::move(listeners), place.secret)] {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, nullptr);
    host->Serve();
  }).detach();
}

Meeting::Meeting(const MeetingPlace& place, Opening opening, uint32_t rank, uint32_t size)
    : socket_(Connect(place, opening)),
      own_address_(place.machine == ranks::ThisMachine() ? place.address : socket_.OwnAddress().first) {
  socket_.Send({{"version", kProtocolVersion}, {"secret", place.secret}, {"rank", rank}, {"size", size}});
}

json Meeting::Round(const json& request) {
  socket_.Send(request);
  // The host has the same limit and says more, so this is only for a machine that has dropped off the network.
  const Clock::time_point deadline = Clock::now() + ConnectTimeLimit() + std::chrono::seconds(10);
  std::optional<json> answer;
  while (!(answer = socket_.TakeValue())) {
    pollfd watched = {socket_.descriptor(), POLLIN};
    const int ready = poll(&watched, 1, MillisecondsUntil(deadline));
    Require(ready != 0, HCCL_E_TIMEOUT, "the process that made the root info does not answer");
    Require(
        ready < 0 || socket_.Receive(), HCCL_E_REMOTE,
        "the process at which the ranks meet, which is that of the root info or of rank 0, has ended or refused this "
        "rank");
  }
  if (answer->contains("failure")) throw Failure{answer->at("code"), answer->at("failure")};
  return answer->at("all");
}

std::vector<std::string> Meeting::Gather(const std::string& own) {
  std::vector<std::string> all;
  try {
    for (const json& each : Round(std::vector<uint8_t>(own.begin(), own.end()))) {
      const auto bytes = each.get<std::vector<uint8_t>>();
      all.emplace_back(bytes.begin(), bytes.end());
    }
  } catch (const json::exception&) {
    throw Failure{HCCL_E_INTERNAL, "the ranks are at different steps of forming the group"};
  }
  return all;
}

void Meeting::End() { Round(nullptr); }

}  // namespace belay::detail::hccl
