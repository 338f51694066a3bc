// Makes the host's own loads and stores fault where they would be wrong on a real system: in device memory, and in
// pinned memory that a copy may still be using. The pages are opened for as long as Belay works on a device's behalf.
#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include "runtime/device/crash_handler.h"
#include "runtime/device/global_memory.h"

namespace belay::detail::check {

class HostFences final : private FaultFilter {
 public:
  /// `owner` is what the fence was raised with.
  using Handler = std::function<void(const void* owner, const CallStack& calls)>;

  /// There can be one at a time. After the handler has reported an access, the access goes through.
  HostFences(const GlobalMemory& memory, Handler handler);
  ~HostFences();

  /// Covers the whole pages of these bytes, or all of the allocation if they are that.
  void Raise(const Allocation& allocation, const std::byte* start, size_t bytes, bool allows_reads, const void* owner);
  void Remove(const std::function<bool(const void* owner)>& is_over);
  void Forget(const Allocation& allocation);

  /// Between Enter and Leave, this thread may touch anything. Open saves it a fault.
  void Enter();
  void Open(const void* address);
  void Leave();

 private:
  struct Fence {
    std::byte* start;
    size_t bytes;
    int protection;
    const void* owner;
  };

  struct Fenced {
    std::vector<Fence> fences;
    bool is_open = false;
  };

  bool OnFault(const void* address, uintptr_t program_counter, bool is_for_device) override;
  void OpenLocked(const std::byte* allocation);
  static void Apply(const Fenced& fenced);

  const GlobalMemory& memory_;
  const Handler handler_;
  std::mutex mutex_;
  /// By the start of the allocation. Those of device memory have no owner, and never end.
  std::map<const std::byte*, Fenced> fenced_;
  std::vector<const std::byte*> opened_, with_owners_;
  int threads_inside_ = 0;
};

}  // namespace belay::detail::check
