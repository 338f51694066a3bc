#pragma once

#include <list>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "runtime/device/core_pool.h"
#include "runtime/device/global_memory.h"
#include "runtime/device/observer.h"
#include "runtime/device/stream.h"
#include "runtime/device/thread_pool.h"

namespace belay::detail {

/// A simulated chip. It runs one launch at a time.
class BELAY_EXPORT Device {
 public:
  /// Exclusive use of a device.
  class Lock {
   public:
    explicit Lock(Device& device) : device_(device), lock_(device.mutex_) {}
    Device* operator->() const { return &device_; }
    Device& operator*() const { return device_; }

   private:
    Device& device_;
    std::unique_lock<std::mutex> lock_;
  };

  /// The process's device, once no other thread is using it. Throws std::system_error if it cannot be set up.
  static Lock Acquire();

  /// Null if there is no room.
  const Allocation* Allocate(size_t bytes, bool is_host);
  void Free(const Allocation& allocation);
  const GlobalMemory& memory() const { return memory_; }

  Stream& CreateStream() { return streams_.emplace_back(); }
  void DestroyStream(const Stream& stream);
  /// A null handle is the default stream. Null for a handle of no live stream.
  Stream* FindStream(const void* handle);
  std::list<Stream>& streams() { return streams_; }

  /// The observer must outlive its attachment.
  void Attach(Observer& observer) { observers_.push_back(&observer); }
  void Detach(Observer& observer) { std::erase(observers_, &observer); }
  std::span<Observer* const> observers() const { return observers_; }

  uint32_t threads() const { return threads_; }
  void SetThreads(uint32_t threads);
  ThreadPool& thread_pool() { return *thread_pool_; }
  CorePool& core_pool(uint32_t worker) { return core_pools_[worker]; }

 private:
  Device();

  std::mutex mutex_;
  GlobalMemory memory_;
  std::list<Stream> streams_{1};
  std::vector<Observer*> observers_;
  uint32_t threads_ = 0;
  ThreadPool* thread_pool_ = new ThreadPool;
  std::vector<CorePool> core_pools_;
};

}  // namespace belay::detail
