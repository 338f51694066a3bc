#include "belay/host/for_frameworks.h"

#include "runtime/core/allocation_names.h"
#include "runtime/host/acl/memory.h"
#include "runtime/host/acl/waiting.h"

namespace belay::detail {

using namespace acl;

aclError SubmitWork(aclrtStream stream, StreamWork work) {
  return Call([&](Device& device) { Enqueue(RequireStream(device, stream), {std::move(work)}); });
}

aclError CatchUp(aclrtStream stream) {
  return Call([&](Device& device) {
    const std::shared_ptr<Stream> target = RequireStream(device, stream);
    RequireNotCaptured(*target);
    Streams& streams = ProcessSystem().streams();
    // The marker that the host waits for is one that has learnt nothing of the stream's work.
    const auto marker = std::make_shared<Marker>(Marker{.stream = target});
    std::shared_ptr<const void> reach(marker.get(), [&streams, marker](const void*) { streams.Reach(*marker); });
    streams.Submit(target, {.work = RecordTask{std::make_shared<Marker>()}, .resources = std::move(reach)});
    WaitFor(*marker, std::nullopt, ACL_ERROR_RT_STREAM_SYNC_TIMEOUT);
  });
}

aclError FreeOnStream(aclrtStream stream, void* memory) {
  return Call([&](Device& device) {
    const Allocation* allocation = device.memory().Near(memory);
    Require(allocation != nullptr && allocation->start == memory, ACL_ERROR_INVALID_PARAM,
            "{} is not the start of a live allocation", memory);
    const auto free = [allocation] {
      Free(*allocation);
      return std::vector<UndefinedBytes>();
    };
    Enqueue(RequireStream(device, stream), {StreamWork{.name = "the allocator", .run = free}});
  });
}

std::vector<UndefinedBytes> FindUndefined(const TensorBytes& region) {
  const Allocation* allocation = ProcessSystem().memory().Near(region.start);
  if (allocation == nullptr) return {};
  return ProcessDevice(allocation->device).FindUndefined(region);
}

void ReportUndefined(const UndefinedBytes& undefined) {
  // That is what a copy of them to the host's own memory does.
  const std::byte in_host = {};
  ProcessDevice(ProcessSystem().memory().Near(undefined.start)->device)
      .AnnounceHostCopy(&in_host, undefined.start, undefined.bytes);
}

void NameAllocation(const void* start, std::string name) {
  const Allocation* allocation = ProcessSystem().memory().Near(start);
  if (allocation != nullptr && allocation->start == start) SetName(*allocation, std::move(name));
}

}  // namespace belay::detail
