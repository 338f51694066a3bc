#include "runtime/device/system.h"

#include <cstring>

#include "runtime/device/crash_handler.h"

namespace belay::detail {

System::System(std::span<const DeviceConfig> devices, FindingSink& sink) {
  for (const DeviceConfig& config : devices)
    default_streams_.push_back(streams_.Create(devices_.emplace_back(memory_, devices_.size(), config, sink)));
}

bool System::IsAllocated(const CopyTask& copy) const {
  const auto holds = [&](const void* start, uint64_t bytes) {
    return !memory_.Contains(start) || (bytes <= PTRDIFF_MAX && memory_.index().Covers(start, bytes));
  };
  return holds(copy.to, copy.extent(copy.to_pitch)) && holds(copy.from, copy.extent(copy.from_pitch));
}

void System::Copy(const CopyTask& copy) {
  const Allocation *target = memory_.Near(copy.to), *source = memory_.Near(copy.from);
  for (size_t row = 0; row < copy.rows; ++row) {
    std::byte* to = copy.to + row * copy.to_pitch;
    const std::byte* from = copy.from != nullptr ? copy.from + row * copy.from_pitch : nullptr;
    if (target != nullptr) device(target->device).AnnounceHostCopy(to, from, copy.width);
    if (source != nullptr && (target == nullptr || target->device != source->device))
      device(source->device).AnnounceHostCopy(to, from, copy.width);
    if (from == nullptr && copy.pattern.size() == 1) {
      std::memset(to, std::to_integer<int>(copy.pattern[0]), copy.width);
    } else {
      std::memmove(to, from != nullptr ? from : copy.pattern.data(), copy.width);
    }
  }
}

void System::CopyForHost(const CopyTask& copy) {
  StreamObserver* observer = streams_.observer();
  if (observer != nullptr) observer->OnHostCopyBegin(copy);
  Copy(copy);
  if (observer != nullptr) observer->OnHostCopyEnd();
  streams_.Resume();
}

uint64_t System::ReadWord(const uint64_t* address) const {
  const AccessForDevice access;
  return __atomic_load_n(address, __ATOMIC_ACQUIRE);
}

}  // namespace belay::detail
