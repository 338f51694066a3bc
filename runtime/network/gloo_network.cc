// The plug-in that carries bytes between machines, over Gloo's TCP transport.
#include <gloo/transport/context.h>
#include <gloo/transport/tcp/device.h>

#include <condition_variable>
#include <csignal>
#include <exception>
#include <map>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>

#include "runtime/device/ranks/network.h"

namespace belay::detail::ranks {
namespace {

using gloo::transport::UnboundBuffer;

/// Gloo ends every connection when a wait runs out. Belay has its own limits, which know whether a rank is at work.
constexpr std::chrono::milliseconds kForEver = std::chrono::years(10);
constexpr uint64_t kSlot = 0, kSilentSlot = 1;
/// For a thread whose transfer was complete when the connection ended, to take that result.
constexpr std::chrono::seconds kTimeToWake(2);

/// Gloo writes with writev, so a connection that has ended would end the process. Threads that start meanwhile keep
/// this.
class WithoutSigpipe {
 public:
  WithoutSigpipe() {
    sigemptyset(&sigpipe_);
    sigaddset(&sigpipe_, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &sigpipe_, &earlier_);
  }
  WithoutSigpipe(const WithoutSigpipe&) = delete;
  ~WithoutSigpipe() {
    const timespec no_time = {};
    if (sigismember(&earlier_, SIGPIPE) == 0) sigtimedwait(&sigpipe_, nullptr, &no_time);
    pthread_sigmask(SIG_SETMASK, &earlier_, nullptr);
  }

 private:
  sigset_t sigpipe_, earlier_;
};

class GlooNetwork final : public Network {
 public:
  explicit GlooNetwork(const NetworkRequest& request)
      : device_(gloo::transport::tcp::CreateDevice(request.address.c_str())),
        context_(device_->createContext(static_cast<int>(request.rank), static_cast<int>(request.size))) {
    context_->setTimeout(request.time_limit);
    // Each pair listens at an address of its own. They all have one length, and lie in the order of the ranks.
    std::string own;
    for (int rank = 0; rank < context_->size; ++rank) {
      if (rank == context_->rank) continue;
      const std::vector<char> address = context_->createPair(rank)->address().bytes();
      own.append(address.begin(), address.end());
    }
    const size_t length = own.size() / (request.size - 1);
    const std::vector<std::string> all = request.gather(own);
    for (int rank = 0; rank < context_->size; ++rank) {
      if (rank == context_->rank) continue;
      const std::string address =
          all.at(rank).substr((request.rank - (context_->rank > rank ? 1 : 0)) * length, length);
      context_->getPair(rank)->connect({address.begin(), address.end()});
    }
    for (uint32_t rank = 0; rank < request.size; ++rank) {
      if (rank != request.rank) watchers_.emplace_back(&GlooNetwork::Watch, this, rank);
    }
  }

  ~GlooNetwork() override { Close(); }

  bool Send(uint32_t rank, std::span<const std::byte> bytes) override {
    return Transfer(rank, {const_cast<std::byte*>(bytes.data()), bytes.size()}, [&](UnboundBuffer& buffer) {
      buffer.send(static_cast<int>(rank), kSlot);
      return buffer.waitSend(kForEver);
    });
  }

  bool Receive(uint32_t rank, std::span<std::byte> bytes) override { return Receive(rank, bytes, kSlot); }

  void Close() final {
    {
      const std::lock_guard lock(mutex_);
      // Each buffer holds the context too, so the connections end with the last transfer.
      context_.reset();
      for (const auto& [buffer, rank] : in_use_) Abort(*buffer);
    }
    closed_.notify_all();
    for (std::thread& watcher : std::exchange(watchers_, {})) watcher.join();
  }

 private:
  static void Abort(UnboundBuffer& buffer) {
    buffer.abortWaitRecv();
    buffer.abortWaitSend();
  }

  bool Receive(uint32_t rank, std::span<std::byte> bytes, uint64_t slot) {
    return Transfer(rank, bytes, [&](UnboundBuffer& buffer) {
      buffer.recv(static_cast<int>(rank), slot);
      return buffer.waitRecv(kForEver);
    });
  }

  /// When a connection ends, Gloo fails the transfers that have yet to start and forgets those that are under way. So
  /// this waits for one that never starts, and then ends the others.
  void Watch(uint32_t rank) {
    std::byte never_sent = {};
    Receive(rank, {&never_sent, 1}, kSilentSlot);
    std::unique_lock lock(mutex_);
    closed_.wait_for(lock, kTimeToWake, [&] { return context_ == nullptr; });
    for (const auto& [buffer, peer] : in_use_) {
      if (peer == rank) Abort(*buffer);
    }
  }

  template <typename Action>
  bool Transfer(uint32_t rank, std::span<std::byte> bytes, Action action) {
    std::unique_ptr<UnboundBuffer> buffer;
    {
      const std::lock_guard lock(mutex_);
      if (context_ == nullptr) return false;
      buffer = context_->createUnboundBuffer(bytes.data(), bytes.size());
      in_use_[buffer.get()] = rank;
    }
    bool is_done = false;
    try {
      const WithoutSigpipe guard;
      is_done = action(*buffer);
    } catch (const std::exception&) {
      // This is how Gloo says that the connection has ended.
      is_done = false;
    }
    const std::lock_guard lock(mutex_);
    in_use_.erase(buffer.get());
    return is_done;
  }

  const std::shared_ptr<gloo::transport::Device> device_;
  std::mutex mutex_;
  /// Null once closed.
  std::shared_ptr<gloo::transport::Context> context_;
  std::condition_variable closed_;
  /// With the rank at the other end.
  std::map<UnboundBuffer*, uint32_t> in_use_;
  std::vector<std::thread> watchers_;
};

}  // namespace

extern "C" [[gnu::visibility("default")]] Network* belay_connect_network_v1(const NetworkRequest& request) {
  const WithoutSigpipe guard;
  return new GlooNetwork(request);
}

}  // namespace belay::detail::ranks
