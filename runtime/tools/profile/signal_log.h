// When each core sent its latest signals.
#pragma once

#include <optional>
#include <vector>

#include "runtime/tools/profile/op.h"

namespace belay::detail::profile {

class SignalLog {
 public:
  struct Sent {
    double last_start;  ///< Of the instruction before it.
    double time;
  };

  SignalLog(size_t cores, size_t channels) : channels_(channels), cores_(cores) {}

  /// Adds the cores that were waiting for the channel to `woken`.
  void Send(uint32_t core, Channel channel, Sent sent, std::vector<uint32_t>& woken) {
    History& history = Of(core, channel);
    if (history.latest.size() < kKept) history.latest.emplace_back();
    history.latest[history.sent++ % kKept] = sent;
    if (history.waiters.empty()) return;
    woken.insert(woken.end(), history.waiters.begin(), history.waiters.end());
    history.waiters.clear();
  }

  /// Nothing if the signal is yet to be sent. One too old to be kept counts as sent at the start.
  std::optional<Sent> Take(const Await& await, uint32_t core, uint32_t waiter) {
    const bool is_own = await.core == Await::kOwnCore || await.core == core;
    History& history = Of(is_own ? core : await.core, await.channel);
    const uint32_t ordinal = await.ordinal == Await::kNext ? history.taken + 1 : await.ordinal;
    if (ordinal > history.sent) {
      if (!is_own && std::ranges::find(history.waiters, waiter) == history.waiters.end())
        history.waiters.push_back(waiter);
      return std::nullopt;
    }
    if (await.ordinal == Await::kNext) ++history.taken;
    return history.sent - ordinal < kKept ? history.latest[(ordinal - 1) % kKept] : Sent{};
  }

  void Forget(uint32_t core) { cores_[core] = std::vector<History>(); }

 private:
  static constexpr uint32_t kKept = 64;

  struct History {
    uint32_t sent = 0, taken = 0;
    std::vector<Sent> latest;
    std::vector<uint32_t> waiters;
  };

  History& Of(uint32_t core, Channel channel) {
    if (cores_[core].empty()) cores_[core].resize(channels_);
    return cores_[core][channel];
  }

  size_t channels_;
  std::vector<std::vector<History>> cores_;
};

}  // namespace belay::detail::profile
