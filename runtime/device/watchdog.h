// Looks at a launch that takes long. It says where the cores are, and stops them at a time limit or on Ctrl-C.
//
// A kernel may loop without ever calling the runtime, so this works from a thread of its own, and reaches the cores
// through a signal. A launch that ends within two ticks costs it nothing but a lock.
#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>

namespace belay::detail {

class KernelRun;

class Watchdog {
 public:
  /// Watches one launch until End. If Ctrl-C or SIGTERM has stopped that launch, its destructor delivers
  /// the signal to the program, so the launch's findings must be out by then.
  class Watch {
   public:
    /// `time_limit` is in seconds of CPU.
    Watch(Watchdog& watchdog, KernelRun& run, std::optional<double> time_limit);
    ~Watch();
    Watch(const Watch&) = delete;
    Watch& operator=(const Watch&) = delete;

    /// Frees the watchdog for the next launch.
    void End();

   private:
    friend class Watchdog;
    class LongLaunch;

    void Tick();

    Watchdog& watchdog_;
    KernelRun& run_;
    const std::optional<double> time_limit_;
    bool has_ticked_ = false, has_ended_ = false;
    std::unique_ptr<LongLaunch> long_launch_;
  };

  ~Watchdog();

 private:
  void Serve();

  std::mutex mutex_;
  std::condition_variable changed_;
  std::thread thread_;
  Watch* watch_ = nullptr;
  uint32_t idle_ticks_ = 0;
  bool is_parked_ = false;
  bool is_closing_ = false;
};

}  // namespace belay::detail
