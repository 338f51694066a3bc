#include "runtime/device/device.h"

#include <pthread.h>

#include <algorithm>

namespace belay::detail {

Device::Device() { SetThreads(ThreadPool::ConfiguredThreads()); }

Device::Lock Device::Acquire() {
  // Never destroyed: its threads outlive main, and programs call acl from the destructors of their own statics.
  static Device* const device = [] {
    static auto* const made = new Device;
    // A child process inherits the device but not its threads.
    pthread_atfork([] { made->mutex_.lock(); }, [] { made->mutex_.unlock(); },
                   [] {
                     made->thread_pool_ = new ThreadPool;
                     made->mutex_.unlock();
                   });
    return made;
  }();
  return Lock(*device);
}

const Allocation* Device::Allocate(size_t bytes, bool is_host) {
  const Allocation* allocation = memory_.Allocate(bytes, is_host);
  if (allocation == nullptr) return nullptr;
  for (Observer* observer : observers_) observer->OnAllocate(*allocation);
  return allocation;
}

void Device::Free(const Allocation& allocation) {
  for (Observer* observer : observers_) observer->OnFree(allocation);
  memory_.Free(allocation);
}

void Device::DestroyStream(const Stream& stream) {
  streams_.remove_if([&](const Stream& each) { return &each == &stream; });
}

Stream* Device::FindStream(const void* handle) {
  if (handle == nullptr) return &streams_.front();
  const auto found = std::ranges::find_if(streams_, [&](const Stream& each) { return &each == handle; });
  return found != streams_.end() ? &*found : nullptr;
}

void Device::SetThreads(uint32_t threads) {
  // No launch has more blocks under way than this.
  constexpr uint32_t kMostUseful = 128;
  threads_ = std::min(threads, kMostUseful);
  if (core_pools_.size() < threads_) core_pools_.resize(threads_);
}

}  // namespace belay::detail
