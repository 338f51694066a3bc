#pragma once

#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace belay::detail {

/// Host threads that help the thread that launches.
class ThreadPool {
 public:
  using Work = std::function<void(uint32_t worker)>;

  ~ThreadPool();

  /// Calls `work(0)` here, and `work(i)` for 0 < i < `workers` on helpers. A helper that has not woken by the time
  /// `work(0)` returns is let off, so a short job never waits for a wake-up. One call at a time.
  void Run(uint32_t workers, const Work& work);

  /// The number of processors that this process may use.
  static uint32_t Processors();

 private:
  void Serve(uint32_t worker);

  std::mutex mutex_;
  std::condition_variable posted_;
  std::condition_variable drained_;
  const Work* work_ = nullptr;
  uint64_t generation_ = 0;
  uint32_t workers_ = 0;
  std::vector<std::thread> helpers_;
  bool is_closing_ = false;
  uint32_t busy_helpers_ = 0;
};

}  // namespace belay::detail
