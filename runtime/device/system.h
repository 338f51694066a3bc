#pragma once

#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "runtime/device/device.h"

namespace belay::detail {

/// A host's devices, with the one address space that they share. Thread-safe.
class BELAY_EXPORT System {
 public:
  /// Makes a device for each configuration. Throws std::system_error if the host refuses the address space.
  System(std::span<const DeviceConfig> devices, FindingSink& sink);

  std::deque<Device>& devices() { return devices_; }
  Device& device(uint32_t id) { return devices_.at(id); }
  const GlobalMemory& memory() const { return memory_; }

  /// Copies or, if `from` is null, fills with `value`. Either side may be ordinary host memory.
  void Copy(void* to, const void* from, size_t bytes, int value = 0);

  /// A stream's address is its handle.
  Stream& CreateStream(Device& device);
  void DestroyStream(const Stream& stream);
  /// Null for a handle of no live stream.
  std::shared_ptr<Stream> FindStream(const void* handle);
  /// Without its default stream.
  std::vector<std::shared_ptr<Stream>> StreamsOf(const Device& device);

 private:
  GlobalMemory memory_;
  std::deque<Device> devices_;
  std::mutex streams_mutex_;
  std::vector<std::shared_ptr<Stream>> streams_;
};

}  // namespace belay::detail
