#include <chrono>
#include <cstring>
#include <mutex>

#include "runtime/host/acl/handles.h"
#include "runtime/host/acl/shared_signal.h"
#include "runtime/host/acl/waiting.h"

using namespace belay::detail;
using namespace belay::detail::acl;

namespace {

/// An event stands for its last record.
class HostEvent {
 public:
  static constexpr const char* kName = "event";
  static constexpr aclError kInvalidHandle = ACL_ERROR_RT_INVALID_HANDLE;

  struct Record {
    /// Null if there has been none.
    std::shared_ptr<Marker> marker;
    /// Set if it is a record within a graph, which only that graph's streams can wait for.
    std::shared_ptr<Graph> graph;
  };

  HostEvent(uint32_t given_flags, bool can_be_reset) : flags(given_flags), is_resettable(can_be_reset) {}

  Record last() const {
    const std::lock_guard lock(mutex_);
    return last_;
  }
  void Set(Record record) {
    const std::lock_guard lock(mutex_);
    last_ = std::move(record);
  }

  /// An event of this kind is a level: a wait ends once it is raised, whichever is submitted first, until it is reset.
  bool is_level() const { return flags == ACL_EVENT_EXTERNAL; }

  const uint32_t flags;
  const bool is_resettable;
  /// Set for an event that other processes may record and wait for too.
  std::shared_ptr<SharedSignal> shared;

 private:
  mutable std::mutex mutex_;
  Record last_;
};

std::shared_ptr<HostEvent> EventOf(aclrtEvent handle) { return Handles<HostEvent>::All().Get(handle); }

void Create(aclrtEvent* event, uint32_t flags, bool is_resettable) {
  aclrtEvent& result = Output(event);
  const bool is_level = flags == ACL_EVENT_EXTERNAL && is_resettable;
  Require(is_level || (flags & ~(ACL_EVENT_SYNC | ACL_EVENT_CAPTURE_STREAM_PROGRESS | ACL_EVENT_TIME_LINE)) == 0,
          ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
          "the flags are {:#x}; ACL_EVENT_EXTERNAL stands alone, and so does ACL_EVENT_IPC, with "
          "aclrtCreateEventExWithFlag. Belay has no events for the device alone",
          flags);
  HostEvent& created = Handles<HostEvent>::All().Create(flags, is_resettable);
  if (is_level) created.Set({std::make_shared<Marker>()});
  result = &created;
}

aclrtEvent CreateShared(std::shared_ptr<SharedSignal> signal) {
  HostEvent& created = Handles<HostEvent>::All().Create(ACL_EVENT_SYNC, /*can_be_reset=*/false);
  created.shared = std::move(signal);
  return &created;
}

/// A task that takes the marker of a level only when its stream gets that far.
template <typename Work>
StreamTask OnLevel(const std::shared_ptr<HostEvent>& event, Work work) {
  return {ChoiceTask{[event, work]() mutable {
    work.marker = event->last().marker;
    return std::vector<StreamTask>{{work}};
  }}};
}

[[noreturn]] void RefuseCapturedEvent() {
  throw Failure{.code = ACL_ERROR_RT_EVENT_CAPTURED,
                .text = "the event was last recorded in a capture, so only the streams of that capture can use it",
                .finding = FindingKind::kBadParameter};
}

/// Null for an event that was never recorded, which has no work before it.
std::shared_ptr<Marker> MarkerForHost(const HostEvent& event) {
  const HostEvent::Record last = event.last();
  if (last.graph != nullptr) RefuseCapturedEvent();
  return last.marker;
}

bool IsReached(const Marker& marker) { return ProcessSystem().streams().WaitFor(marker, std::chrono::milliseconds(0)); }

std::chrono::steady_clock::time_point TimeOf(aclrtEvent handle) {
  const std::shared_ptr<HostEvent> event = EventOf(handle);
  Require((event->flags & ACL_EVENT_TIME_LINE) != 0, ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID,
          "an event was made without ACL_EVENT_TIME_LINE");
  const std::shared_ptr<Marker> marker = MarkerForHost(*event);
  Require(marker != nullptr && IsReached(*marker), ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID,
          "an event has not been recorded");
  return marker->time;
}

/// Whether `flag` asks for an event that is seen outside the graph which is being captured.
bool IsExternal(uint32_t flag, const HostEvent& event, const Stream& stream) {
  static_assert(ACL_EVENT_RECORD_EXTERNAL == ACL_EVENT_WAIT_EXTERNAL);
  Require(flag <= ACL_EVENT_RECORD_EXTERNAL, ACL_ERROR_INVALID_PARAM, "{} is no flag of this call", flag);
  if (flag == 0) return false;
  Require(!event.is_resettable && event.flags == ACL_EVENT_SYNC, ACL_ERROR_RT_PARAM_INVALID,
          "an external event must come from aclrtCreateEventExWithFlag, with ACL_EVENT_SYNC alone");
  Require(Graph::Capturing(stream) != nullptr, ACL_ERROR_RT_STREAM_NOT_CAPTURED,
          "an external event needs a stream that is being captured");
  return true;
}

void Record(const std::shared_ptr<HostEvent>& event, const std::shared_ptr<Stream>& stream, uint32_t flag) {
  const bool is_external = IsExternal(flag, *event, *stream);
  if (event->is_level()) return Enqueue(stream, OnLevel(event, RecordTask{}));
  if (event->shared != nullptr) event->shared->Record(stream);
  if (const std::shared_ptr<Graph> graph = Graph::Capturing(*stream); graph != nullptr && !is_external)
    return event->Set({graph->Record(*stream), graph});
  Enqueue(stream, {RecordTask{}}, [event](StreamTask& task) {
    event->Set({std::get<RecordTask>(task.work).marker = std::make_shared<Marker>()});
  });
}

void Wait(const std::shared_ptr<Stream>& stream, const std::shared_ptr<HostEvent>& event, uint32_t seconds,
          uint32_t flag) {
  WaitTask wait;
  if (seconds != 0) wait.timeout.emplace(seconds);
  if (event->is_level() && flag == ACL_EVENT_WAIT_DEFAULT) return Enqueue(stream, OnLevel(event, wait));
  Require((event->flags & ACL_EVENT_SYNC) != 0, ACL_ERROR_RT_PARAM_INVALID,
          "a stream can only wait for an event that was made with ACL_EVENT_SYNC");
  if (event->shared != nullptr) event->shared->Wait(stream, seconds);
  const HostEvent::Record last = event->last();
  const std::shared_ptr<Graph> graph = Graph::Capturing(*stream);
  if (IsExternal(flag, *event, *stream)) {
    RequireZero(seconds, "the timeout of an external wait");
  } else if (last.graph != nullptr) {
    if (last.graph->is_complete() || (graph != nullptr && graph != last.graph)) RefuseCapturedEvent();
    return last.graph->Wait(stream, last.marker);
  } else if (graph != nullptr) {
    if (last.marker == nullptr) return;
    throw Failure{.code = ACL_ERROR_RT_CAPTURE_DEPENDENCY,
                  .text = "a captured stream waits for an event that was recorded outside the capture",
                  .finding = FindingKind::kBadParameter};
  }
  Enqueue(stream, {wait}, [event](StreamTask& task) {
    const HostEvent::Record record = event->last();
    const bool has_work = record.marker != nullptr && record.graph == nullptr;
    std::get<WaitTask>(task.work).marker =
        has_work ? record.marker : std::make_shared<Marker>(Marker{.is_reached = true});
  });
}

void SynchronizeEvent(aclrtEvent event, Streams::Timeout timeout) {
  if (const std::shared_ptr<SharedSignal> shared = EventOf(event)->shared) shared->WaitOnHost(timeout);
  const std::shared_ptr<Marker> marker = MarkerForHost(*EventOf(event));
  if (marker == nullptr) return;
  WaitFor(*marker, timeout, ACL_ERROR_RT_EVENT_SYNC_TIMEOUT);
  const std::shared_ptr<Stream> stream = marker->stream.lock();
  if (marker->follows_error && stream != nullptr) RequireNoError(ProcessSystem().streams().TakeError(*stream));
}

}  // namespace

aclError aclrtCreateEvent(aclrtEvent* event) {
  return Call([&](Device&) { Create(event, ACL_EVENT_SYNC | ACL_EVENT_TIME_LINE, /*is_resettable=*/true); });
}

aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t flag) {
  return Call([&](Device&) { Create(event, flag, /*is_resettable=*/true); });
}

aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t flag) {
  return Call([&](Device& device) {
    if (flag != ACL_EVENT_IPC) return Create(event, flag, /*is_resettable=*/false);
    aclrtEvent& result = Output(event);
    result = CreateShared(SharedSignal::Create(ranks::Segment::Purpose::kEvent, device));
  });
}

aclError aclrtDestroyEvent(aclrtEvent event) {
  return Call([&](Device&) { Handles<HostEvent>::All().Destroy(event); });
}

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream) {
  return Call([&](Device& device) { Record(EventOf(event), RequireStream(device, stream), ACL_EVENT_RECORD_DEFAULT); });
}

aclError aclrtRecordEventWithFlag(aclrtEvent event, aclrtStream stream, uint32_t flag) {
  return Call([&](Device& device) { Record(EventOf(event), RequireStream(device, stream), flag); });
}

aclError aclrtResetEvent(aclrtEvent event, aclrtStream stream) {
  return Call([&](Device& device) {
    const std::shared_ptr<Stream> resetting = RequireStream(device, stream);
    const std::shared_ptr<HostEvent> reset = EventOf(event);
    Require(reset->is_resettable, ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
            "an event from aclrtCreateEventExWithFlag cannot be reset");
    if (!reset->is_level()) return reset->Set({});
    Enqueue(resetting, {ChoiceTask{[reset] {
              reset->Set({std::make_shared<Marker>()});
              return std::vector<StreamTask>();
            }}});
  });
}

aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus* status) {
  return Call([&](Device&) {
    const std::shared_ptr<Marker> marker = MarkerForHost(*EventOf(event));
    const std::shared_ptr<SharedSignal> shared = EventOf(event)->shared;
    const bool is_complete = (marker == nullptr || IsReached(*marker)) && (shared == nullptr || shared->IsComplete());
    Output(status) = is_complete ? ACL_EVENT_RECORDED_STATUS_COMPLETE : ACL_EVENT_RECORDED_STATUS_NOT_READY;
  });
}

aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event) {
  return Call([&](Device& device) { Wait(RequireStream(device, stream), EventOf(event), 0, ACL_EVENT_WAIT_DEFAULT); });
}

aclError aclrtStreamWaitEventWithTimeout(aclrtStream stream, aclrtEvent event, int32_t timeout) {
  return Call([&](Device& device) {
    Require(timeout >= 0, ACL_ERROR_INVALID_PARAM, "the timeout is {}, and must be 0 or more", timeout);
    Wait(RequireStream(device, stream), EventOf(event), timeout, ACL_EVENT_WAIT_DEFAULT);
  });
}

aclError aclrtStreamWaitEventWithFlag(aclrtStream stream, aclrtEvent event, uint32_t timeout, uint32_t flag) {
  return Call([&](Device& device) { Wait(RequireStream(device, stream), EventOf(event), timeout, flag); });
}

aclError aclrtSynchronizeEvent(aclrtEvent event) {
  return Call([&](Device&) { SynchronizeEvent(event, {}); });
}

aclError aclrtSynchronizeEventWithTimeout(aclrtEvent event, int32_t timeout) {
  return Call([&](Device&) { SynchronizeEvent(event, TimeoutOf(timeout)); });
}

aclError aclrtEventElapsedTime(float* ms, aclrtEvent startEvent, aclrtEvent endEvent) {
  return Call([&](Device&) {
    const auto start = TimeOf(startEvent), end = TimeOf(endEvent);
    Require(start <= end, ACL_ERROR_RT_EVENT_TIMESTAMP_REVERSAL, "the end was recorded before the start");
    Output(ms) = std::chrono::duration<float, std::milli>(end - start).count();
  });
}

aclError aclrtEventGetTimestamp(aclrtEvent event, uint64_t* timestamp) {
  return Call([&](Device&) {
    Output(timestamp) = std::chrono::duration_cast<std::chrono::microseconds>(TimeOf(event).time_since_epoch()).count();
  });
}

aclError aclrtIpcGetEventHandle(aclrtEvent event, aclrtIpcEventHandle* handle) {
  return Call([&](Device&) {
    const std::shared_ptr<SharedSignal> shared = EventOf(event)->shared;
    Require(shared != nullptr, ACL_ERROR_RT_PARAM_INVALID, "the event was made without ACL_EVENT_IPC");
    Offer(shared->segment(), /*admits_everyone=*/true);
    WriteKey({shared->segment().key()}, Output(handle).reserved, sizeof(handle->reserved));
  });
}

aclError aclrtIpcOpenEventHandle(aclrtIpcEventHandle handle, aclrtEvent* event) {
  return Call([&](Device& device) {
    aclrtEvent& result = Output(event);
    result = CreateShared(SharedSignal::Open(ReadKey(handle.reserved).file, ranks::Segment::Purpose::kEvent, device));
  });
}
