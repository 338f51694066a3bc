#include "runtime/device/system.h"

#include <algorithm>
#include <cstring>

namespace belay::detail {

System::System(std::span<const DeviceConfig> devices, FindingSink& sink) {
  for (const DeviceConfig& config : devices) devices_.emplace_back(memory_, devices_.size(), config, sink);
}

void System::Copy(void* to, const void* from, size_t bytes, int value) {
  const Allocation *target = memory_.Near(to), *source = memory_.Near(from);
  if (target != nullptr) device(target->device).AnnounceHostCopy(to, from, bytes);
  if (source != nullptr && (target == nullptr || target->device != source->device))
    device(source->device).AnnounceHostCopy(to, from, bytes);
  if (from != nullptr) {
    std::memmove(to, from, bytes);
  } else {
    std::memset(to, value, bytes);
  }
}

Stream& System::CreateStream(Device& device) {
  const std::lock_guard lock(streams_mutex_);
  return *streams_.emplace_back(std::make_shared<Stream>(device));
}

void System::DestroyStream(const Stream& stream) {
  const std::lock_guard lock(streams_mutex_);
  std::erase_if(streams_, [&](const std::shared_ptr<Stream>& each) { return each.get() == &stream; });
}

std::shared_ptr<Stream> System::FindStream(const void* handle) {
  const std::lock_guard lock(streams_mutex_);
  const auto found = std::ranges::find(streams_, handle, &std::shared_ptr<Stream>::get);
  return found != streams_.end() ? *found : nullptr;
}

std::vector<std::shared_ptr<Stream>> System::StreamsOf(const Device& device) {
  const std::lock_guard lock(streams_mutex_);
  std::vector<std::shared_ptr<Stream>> found;
  std::ranges::copy_if(streams_, std::back_inserter(found), [&](const auto& each) { return &each->device == &device; });
  return found;
}

}  // namespace belay::detail
