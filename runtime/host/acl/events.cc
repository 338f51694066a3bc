#include <chrono>
#include <optional>

#include "runtime/host/acl/handles.h"

using namespace belay::detail;
using namespace belay::detail::acl;

namespace {

struct HostEvent {
  static constexpr const char* kName = "event";
  static constexpr aclError kInvalidHandle = ACL_ERROR_RT_INVALID_HANDLE;
  std::optional<std::chrono::steady_clock::time_point> recorded;
  /// The stream that it was recorded on, if a kernel had failed there by then.
  std::shared_ptr<Stream> failed_stream;
};

HostEvent& EventOf(aclrtEvent handle) { return Handles<HostEvent>::All().Get(handle); }

}  // namespace

aclError aclrtCreateEvent(aclrtEvent* event) {
  return Call([&](Device&) {
    aclrtEvent& result = Output(event);
    result = &Handles<HostEvent>::All().Create();
  });
}

aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t /*flag*/) { return aclrtCreateEvent(event); }

aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t /*flag*/) { return aclrtCreateEvent(event); }

aclError aclrtDestroyEvent(aclrtEvent event) {
  return Call([&](Device&) { Handles<HostEvent>::All().Destroy(event); });
}

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream) {
  return Call([&](Device& device) {
    const std::shared_ptr<Stream> recorded = RequireStream(device, stream);
    const bool has_failed = recorded->device.ErrorOf(*recorded, /*take=*/false).has_value();
    EventOf(event) = {std::chrono::steady_clock::now(), has_failed ? recorded : nullptr};
  });
}

aclError aclrtResetEvent(aclrtEvent event, aclrtStream stream) {
  return Call([&](Device& device) {
    RequireStream(device, stream);
    EventOf(event) = {};
  });
}

aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus* status) {
  return Call([&](Device&) {
    // An event that was never recorded has no work before it, and so counts as complete too.
    EventOf(event);
    Output(status) = ACL_EVENT_RECORDED_STATUS_COMPLETE;
  });
}

aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event) {
  return Call([&](Device& device) {
    RequireStream(device, stream);
    EventOf(event);
  });
}

aclError aclrtSynchronizeEvent(aclrtEvent event) {
  return Call([&](Device&) {
    if (const std::shared_ptr<Stream> stream = EventOf(event).failed_stream) Synchronize(*stream);
  });
}

aclError aclrtSynchronizeEventWithTimeout(aclrtEvent event, int32_t /*timeout*/) {
  return aclrtSynchronizeEvent(event);
}

aclError aclrtEventElapsedTime(float* ms, aclrtEvent startEvent, aclrtEvent endEvent) {
  return Call([&](Device&) {
    const auto start = EventOf(startEvent).recorded;
    const auto end = EventOf(endEvent).recorded;
    Require(start && end, ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID, "an event has not been recorded");
    Require(*start <= *end, ACL_ERROR_RT_EVENT_TIMESTAMP_REVERSAL, "the end was recorded before the start");
    Output(ms) = std::chrono::duration<float, std::milli>(*end - *start).count();
  });
}
