#include "runtime/operators/device_buffer.h"

#include "runtime/device/crash_handler.h"
#include "runtime/host/process.h"
#include "runtime/host/scoped_tools.h"

namespace belay::operators {
namespace {

/// Small buffers that have been let go, such as those of tiling data. To map and unmap one takes longer than a small
/// launch does.
class SpareBuffers {
 public:
  static constexpr size_t kMostBytes = 1024;

  /// Never destroyed, since a program may keep an executor in a static.
  static SpareBuffers& All() {
    static auto* const all = new SpareBuffers;
    return *all;
  }

  /// Null if there is none of exactly that size.
  const detail::Allocation* Take(const detail::Device& device, size_t bytes) {
    const std::lock_guard lock(mutex_);
    const auto found = std::ranges::find_if(
        spares_, [&](const detail::Allocation* each) { return each->device == device.id() && each->bytes == bytes; });
    if (found == spares_.end()) return nullptr;
    const detail::Allocation* allocation = *found;
    spares_.erase(found);
    return allocation;
  }

  /// Returns false if there are enough already.
  bool Keep(const detail::Allocation* allocation) {
    constexpr size_t kMostSpares = 32;
    const std::lock_guard lock(mutex_);
    if (spares_.size() == kMostSpares) return false;
    spares_.push_back(allocation);
    return true;
  }

 private:
  std::mutex mutex_;
  std::vector<const detail::Allocation*> spares_;
};

}  // namespace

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
  // Only a buffer that is filled at once is reused, and none under the checker, which is to see a stale pointer.
  const bool is_reused = contents != nullptr && bytes <= SpareBuffers::kMostBytes && !detail::IsChecking();
  const detail::Allocation* allocation = is_reused ? SpareBuffers::All().Take(device, bytes) : nullptr;
  if (allocation == nullptr && bytes <= size_t{device.part().global_memory_gib} << 30)
    allocation = device.Allocate(std::max<size_t>(bytes, 1), detail::MemoryKind::kOfLibrary);
  if (allocation == nullptr) throw Error("there is no room for {} bytes of device memory", bytes);
  start_.reset(allocation->start, [&device, allocation, is_reused](void* /*start*/) {
    if (!is_reused || !SpareBuffers::All().Keep(allocation)) device.Free(*allocation);
  });
  if (contents != nullptr) CopyBytes(allocation->start, contents, bytes);
}

}  // namespace belay::operators
