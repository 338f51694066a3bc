#include "runtime/device/watchdog.h"

#include <algorithm>
#include <list>

#include "runtime/base/log.h"
#include "runtime/core/core.h"
#include "runtime/device/crash_handler.h"
#include "runtime/device/kernel_run.h"

namespace belay::detail {
namespace {

constexpr std::chrono::milliseconds kTick(25);
/// After this many ticks with no launch, the thread sleeps until the next one.
constexpr uint32_t kTicksBeforeParking = 80;
constexpr double kNoticeSeconds = 10;

/// Programs seldom use this signal, its default action is nothing, and debuggers let it pass.
constexpr int kSampleSignal = SIGURG;

/// The signal that has asked the process to end, or 0, and the number of launches that are holding it back.
std::atomic<int> held_signal = 0;
std::atomic<int> holders = 0;

void HoldSignal(int number, siginfo_t* /*signal*/, void* /*context*/) { held_signal = number; }

void OnSampleSignal(int /*number*/, siginfo_t* /*signal*/, void* context) {
  if (current_core == nullptr) return;
  Core& core = Core::Current();
  static_cast<KernelRun&>(core.run()).OnInterrupted(core, InterruptedCalls(core, *static_cast<ucontext_t*>(context)));
}

bool IsIgnored(int number) {
  struct sigaction action = {};
  sigaction(number, nullptr, &action);
  return action.sa_handler == SIG_IGN;
}

}  // namespace

class Watchdog::Watch::LongLaunch {
 public:
  LongLaunch(KernelRun& run, std::optional<double> time_limit) : run_(run), time_limit_(time_limit) {
    ++holders;
    for (const int number : {SIGINT, SIGTERM}) {
      if (!IsIgnored(number)) loans_.emplace_back(number, HoldSignal, SignalLoan::Term::kReturned);
    }
  }

  ~LongLaunch() {
    loans_.clear();
    if (--holders != 0 || held_signal == 0) return;
    std::fflush(nullptr);
    raise(held_signal.exchange(0));
  }

  void Tick() {
    const double seconds = run_.scheduler().CpuSeconds();
    // A core that never gives way would outlast a fault on another thread too.
    if (run_.scheduler().stopped()) return SignalCores();
    const bool is_past_limit = time_limit_ && seconds >= *time_limit_;
    const bool needs_notice = !has_given_notice_ && seconds >= kNoticeSeconds;
    if (held_signal == 0 && !is_past_limit && !needs_notice) return;

    if (!std::exchange(is_sampling_, true)) run_.RequestSamples();
    if (!run_.scheduler().HasSamples()) return SignalCores();
    is_sampling_ = false;
    if (held_signal != 0) {
      run_.StopAtSamples("the launch was interrupted");
    } else if (is_past_limit) {
      run_.StopAtSamples(fmt::format("the launch was stopped at its time limit of {} s of CPU", *time_limit_));
    } else {
      has_given_notice_ = true;
      Log(LogLevel::kWarning, "kernel {} has used {} s of CPU and goes on; Ctrl-C or --time-limit stops it\n{}",
          run_.plan().kernel.name, kNoticeSeconds, run_.DescribeSamples());
    }
  }

 private:
  void SignalCores() {
    if (!std::exchange(has_signalled_, true))
      loans_.emplace_back(kSampleSignal, OnSampleSignal, SignalLoan::Term::kReturned);
    run_.FindKernelCode();
    run_.scheduler().SignalWorkers(kSampleSignal);
  }

  KernelRun& run_;
  const std::optional<double> time_limit_;
  std::list<SignalLoan> loans_;
  bool is_sampling_ = false, has_given_notice_ = false, has_signalled_ = false;
};

Watchdog::Watch::Watch(Watchdog& watchdog, KernelRun& run, std::optional<double> time_limit)
    : watchdog_(watchdog), run_(run), time_limit_(time_limit) {
  const std::lock_guard lock(watchdog.mutex_);
  if (!watchdog.thread_.joinable()) watchdog.thread_ = std::thread(&Watchdog::Serve, &watchdog);
  watchdog.watch_ = this;
  watchdog.idle_ticks_ = 0;
  if (watchdog.is_parked_) watchdog.changed_.notify_one();
}

Watchdog::Watch::~Watch() { End(); }

void Watchdog::Watch::End() {
  if (std::exchange(has_ended_, true)) return;
  const std::lock_guard lock(watchdog_.mutex_);
  watchdog_.watch_ = nullptr;
}

void Watchdog::Watch::Tick() {
  if (!std::exchange(has_ticked_, true)) {
    run_.scheduler().CpuSeconds();
    return;
  }
  if (long_launch_ == nullptr) long_launch_ = std::make_unique<LongLaunch>(run_, time_limit_);
  long_launch_->Tick();
}

Watchdog::~Watchdog() {
  {
    const std::lock_guard lock(mutex_);
    is_closing_ = true;
  }
  changed_.notify_one();
  if (thread_.joinable()) thread_.join();
}

void Watchdog::Serve() {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, nullptr);
  std::unique_lock lock(mutex_);
  while (!changed_.wait_for(lock, kTick, [&] { return is_closing_; })) {
    if (watch_ != nullptr) {
      watch_->Tick();
    } else if (++idle_ticks_ >= kTicksBeforeParking) {
      is_parked_ = true;
      changed_.wait(lock, [&] { return is_closing_ || idle_ticks_ == 0; });
      is_parked_ = false;
    }
  }
}

}  // namespace belay::detail
