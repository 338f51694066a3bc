#include "runtime/device/thread_pool.h"

#include <sched.h>

#include <charconv>
#include <cstdlib>
#include <string_view>
#include <thread>

#include "runtime/base/log.h"

namespace belay::detail {

void ThreadPool::Run(uint32_t workers, const Work& work) {
  if (workers <= 1) return work(0);
  {
    const std::lock_guard lock(mutex_);
    for (; helpers_ + 1 < workers; ++helpers_) std::thread(&ThreadPool::Serve, this, helpers_ + 1).detach();
    work_ = &work;
    workers_ = workers;
    ++generation_;
  }
  posted_.notify_all();
  work(0);
  std::unique_lock lock(mutex_);
  work_ = nullptr;
  drained_.wait(lock, [&] { return busy_helpers_ == 0; });
}

void ThreadPool::Serve(uint32_t worker) {
  std::unique_lock lock(mutex_);
  for (uint64_t served = 0;;) {
    posted_.wait(lock, [&] { return generation_ != served && work_ != nullptr && worker < workers_; });
    served = generation_;
    const Work& work = *work_;
    ++busy_helpers_;
    lock.unlock();
    work(worker);
    lock.lock();
    if (--busy_helpers_ == 0) drained_.notify_one();
  }
}

uint32_t ThreadPool::ConfiguredThreads() {
  cpu_set_t allowed;
  const uint32_t processors =
      sched_getaffinity(0, sizeof(allowed), &allowed) == 0 ? CPU_COUNT(&allowed) : std::thread::hardware_concurrency();
  const char* setting = std::getenv("BELAY_THREADS");
  if (setting == nullptr || *setting == '\0') return std::max(processors, 1U);
  const std::string_view text = setting;
  uint32_t threads = 0;
  if (std::from_chars(text.begin(), text.end(), threads).ptr == text.end() && threads > 0) return threads;
  Log(LogLevel::kWarning, "BELAY_THREADS={} is not a whole number above 0; using {}", text, processors);
  return std::max(processors, 1U);
}

}  // namespace belay::detail
