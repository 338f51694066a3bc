#include "runtime/device/thread_pool.h"

#include <sched.h>

#include <algorithm>

namespace belay::detail {

ThreadPool::~ThreadPool() {
  {
    const std::lock_guard lock(mutex_);
    is_closing_ = true;
  }
  posted_.notify_all();
  for (std::thread& helper : helpers_) helper.join();
}

void ThreadPool::Run(uint32_t workers, const Work& work) {
  if (workers <= 1) return work(0);
  {
    const std::lock_guard lock(mutex_);
    while (helpers_.size() + 1 < workers) helpers_.emplace_back(&ThreadPool::Serve, this, helpers_.size() + 1);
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
    posted_.wait(lock, [&] { return is_closing_ || (generation_ != served && work_ != nullptr && worker < workers_); });
    if (is_closing_) return;
    served = generation_;
    const Work& work = *work_;
    ++busy_helpers_;
    lock.unlock();
    work(worker);
    lock.lock();
    if (--busy_helpers_ == 0) drained_.notify_one();
  }
}

uint32_t ThreadPool::Processors() {
  cpu_set_t allowed;
  const uint32_t processors =
      sched_getaffinity(0, sizeof(allowed), &allowed) == 0 ? CPU_COUNT(&allowed) : std::thread::hardware_concurrency();
  return std::max(processors, 1U);
}

}  // namespace belay::detail
