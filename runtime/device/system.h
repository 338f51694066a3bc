#pragma once

#include <deque>
#include <memory>
#include <span>
#include <vector>

#include "runtime/device/device.h"
#include "runtime/device/streams.h"

namespace belay::detail {

/// A host's devices, with their streams and the one address space that they share. Thread-safe.
class BELAY_EXPORT System {
 public:
  /// Makes a device for each configuration. Throws std::system_error if the host refuses the address space.
  System(std::span<const DeviceConfig> devices, FindingSink& sink);

  std::deque<Device>& devices() { return devices_; }
  Device& device(uint32_t id) { return devices_.at(id); }
  const GlobalMemory& memory() const { return memory_; }
  GlobalMemory& memory() { return memory_; }
  Streams& streams() { return streams_; }
  const std::shared_ptr<Stream>& DefaultStreamOf(const Device& device) const { return default_streams_[device.id()]; }

  /// Whether each side that is in the devices' address space lies within one live allocation.
  bool IsAllocated(const CopyTask& copy) const;
  /// Either side may be ordinary host memory. The first is for a stream's task, and the second for the host's own call.
  void Copy(const CopyTask& copy);
  void CopyForHost(const CopyTask& copy);
  /// As a device reads it, so whether or not the host may.
  uint64_t ReadWord(const uint64_t* address) const;

 private:
  GlobalMemory memory_;
  std::deque<Device> devices_;
  Streams streams_{*this};
  std::vector<std::shared_ptr<Stream>> default_streams_;
};

}  // namespace belay::detail
