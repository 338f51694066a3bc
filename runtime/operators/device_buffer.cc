#include "runtime/operators/device_buffer.h"

#include "runtime/device/crash_handler.h"
#include "runtime/host/process.h"

namespace belay::operators {

void CopyBytes(void* to, const void* from, size_t bytes) {
  if (bytes == 0) return;
  const detail::CopyTask copy = {static_cast<std::byte*>(to), static_cast<const std::byte*>(from), bytes};
  if (to == nullptr || from == nullptr || !detail::ProcessSystem().IsAllocated(copy))
    throw Error("{} bytes of a tensor are not within one live allocation", bytes);
  const detail::AccessForDevice access;
  detail::ProcessSystem().Copy(copy);
}

DeviceBuffer::DeviceBuffer(size_t bytes, const void* contents) {
  detail::Device& device = detail::CurrentDevice();
  const detail::Allocation* allocation =
      bytes <= size_t{device.part().global_memory_gib} << 30
          ? device.Allocate(std::max<size_t>(bytes, 1), detail::MemoryKind::kOfLibrary)
          : nullptr;
  if (allocation == nullptr) throw Error("there is no room for {} bytes of device memory", bytes);
  start_.reset(allocation->start, [&device, allocation](void* /*start*/) { device.Free(*allocation); });
  if (contents != nullptr) CopyBytes(allocation->start, contents, bytes);
}

}  // namespace belay::operators
