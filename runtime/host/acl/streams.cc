#include <array>
#include <map>
#include <mutex>

#include "runtime/host/acl/waiting.h"
#include "runtime/host/for_libraries.h"

using namespace belay::detail;
using namespace belay::detail::acl;

namespace {

constexpr uint32_t kLowestPriority = 7;

/// The functions that aclrtRegStreamStateCallback has been given, by name.
class StateCallbacks {
 public:
  static StateCallbacks& All() {
    static auto* const all = new StateCallbacks;
    return *all;
  }

  void Set(const std::string& name, aclrtStreamStateCallback function, void* argument) {
    const std::lock_guard lock(mutex_);
    if (function == nullptr) callbacks_.erase(name);
    if (function != nullptr) callbacks_[name] = {function, argument};
  }

  void Announce(Stream& stream, aclrtStreamState state) {
    std::unique_lock lock(mutex_);
    const auto callbacks = callbacks_;
    lock.unlock();
    for (const auto& [name, callback] : callbacks) callback.first(&stream, state, callback.second);
  }

 private:
  std::mutex mutex_;
  std::map<std::string, std::pair<aclrtStreamStateCallback, void*>> callbacks_;
};

std::shared_ptr<Stream> RequireCreatedStream(Device& device, aclrtStream handle) {
  std::shared_ptr<Stream> stream = RequireStream(device, handle);
  Require(stream != ProcessSystem().DefaultStreamOf(stream->device), ACL_ERROR_INVALID_PARAM,
          "this call is not for the default stream");
  RequireNotCaptured(*stream);
  return stream;
}

void Destroy(const std::shared_ptr<Stream>& stream) {
  Drain(stream);
  StateCallbacks::All().Announce(*stream, ACL_RT_STREAM_STATE_DESTROY_PRE);
  ProcessSystem().streams().Destroy(*stream);
}

}  // namespace

aclError belay::detail::KeepUntilDone(aclrtStream stream, std::shared_ptr<const void> resources) {
  return Call([&](Device& device) {
    Enqueue(RequireStream(device, stream),
            {.work = RecordTask{std::make_shared<Marker>()}, .resources = std::move(resources)});
  });
}

aclError belay::detail::AwaitStream(aclrtStream stream) {
  return Call([&](Device& device) { Drain(RequireStream(device, stream)); });
}

aclError aclrtCreateStream(aclrtStream* stream) { return aclrtCreateStreamWithConfig(stream, 0, 0); }

aclError aclrtCreateStreamWithConfig(aclrtStream* stream, uint32_t priority, uint32_t flag) {
  return Call([&](Device& device) {
    aclrtStream& result = Output(stream);
    constexpr uint32_t kKnownFlags =
        ACL_STREAM_FAST_LAUNCH | ACL_STREAM_FAST_SYNC | ACL_STREAM_PERSISTENT | ACL_STREAM_HUGE;
    Require((flag & ~kKnownFlags) == 0, ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
            "the flags are {:#x}; Belay has no streams for the device alone", flag);
    const std::shared_ptr<Stream> created = ProcessSystem().streams().Create(device);
    created->flags = flag;
    created->is_persistent = (flag & ACL_STREAM_PERSISTENT) != 0;
    created->priority = std::min(priority, kLowestPriority);
    result = created.get();
    StateCallbacks::All().Announce(*created, ACL_RT_STREAM_STATE_CREATE_POST);
  });
}

aclError aclrtDestroyStream(aclrtStream stream) {
  return Call([&](Device& device) {
    const std::shared_ptr<Stream> destroyed = RequireCreatedStream(device, stream);
    Destroy(destroyed);
    // A fault that nothing has asked about yet must not vanish with its stream.
    if (!destroyed->stops_on_failure) RequireNoError(ProcessSystem().streams().TakeError(*destroyed));
  });
}

aclError aclrtDestroyStreamForce(aclrtStream stream) {
  return Call([&](Device& device) {
    const std::shared_ptr<Stream> destroyed = RequireCreatedStream(device, stream);
    const std::optional<StreamError> earlier = ProcessSystem().streams().TakeError(*destroyed);
    ProcessSystem().streams().Abort(*destroyed);
    Destroy(destroyed);
    if (!destroyed->stops_on_failure) RequireNoError(earlier);
  });
}

aclError aclrtRegStreamStateCallback(const char* regName, aclrtStreamStateCallback callback, void* args) {
  return Call([&](Device&) { StateCallbacks::All().Set(&Input(regName, "regName"), callback, args); });
}

aclError aclrtStreamAbort(aclrtStream stream) {
  return Call([&](Device& device) { ProcessSystem().streams().Abort(*RequireCreatedStream(device, stream)); });
}

aclError aclrtStreamStop(aclrtStream /*stream*/) {
  return Call([](Device&) {
    throw Failure{ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
                  "Belay cannot stop a task that is running; aclrtStreamAbort drops those that wait"};
  });
}

aclError aclrtSetStreamFailureMode(aclrtStream stream, uint64_t mode) {
  return Call([&](Device& device) {
    Require(mode <= ACL_STOP_ON_FAILURE, ACL_ERROR_INVALID_PARAM, "{} is no mode of failure", mode);
    RequireCreatedStream(device, stream)->stops_on_failure = mode == ACL_STOP_ON_FAILURE;
  });
}

aclError aclrtSetStreamAttribute(aclrtStream stream, aclrtStreamAttr stmAttrType, aclrtStreamAttrValue* value) {
  const aclError status = Call([&](Device&) {
    Input(value, "value");
    Require(stmAttrType == ACL_STREAM_ATTR_FAILURE_MODE, ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
            "of a stream's attributes Belay has only ACL_STREAM_ATTR_FAILURE_MODE");
  });
  return status != ACL_SUCCESS ? status : aclrtSetStreamFailureMode(stream, value->failureMode);
}

aclError aclrtCtxGetCurrentDefaultStream(aclrtStream* stream) {
  return Call([&](Device& device) { Output(stream) = ProcessSystem().DefaultStreamOf(device).get(); });
}

aclError aclrtDeviceGetStreamPriorityRange(int32_t* leastPriority, int32_t* greatestPriority) {
  return Call([&](Device&) {
    if (leastPriority != nullptr) *leastPriority = kLowestPriority;
    if (greatestPriority != nullptr) *greatestPriority = 0;
  });
}

aclError aclrtStreamGetId(aclrtStream stream, int32_t* streamId) {
  return Call([&](Device& device) { Output(streamId) = static_cast<int32_t>(RequireStream(device, stream)->id); });
}

aclError aclrtStreamGetFlags(aclrtStream stream, uint32_t* flags) {
  return Call([&](Device& device) { Output(flags) = RequireStream(device, stream)->flags; });
}

aclError aclrtStreamGetPriority(aclrtStream stream, uint32_t* priority) {
  return Call([&](Device& device) { Output(priority) = RequireStream(device, stream)->priority; });
}

aclError aclrtGetThreadLastTaskId(uint32_t* taskId) {
  return Call([&](Device&) { Output(taskId) = static_cast<uint32_t>(LastTaskOfThisThread()); });
}

aclError aclrtStreamQuery(aclrtStream stream, aclrtStreamStatus* status) {
  return Call([&](Device& device) {
    aclrtStreamStatus& result = Output(status);
    const std::shared_ptr<Stream> queried = RequireStream(device, stream);
    RequireNotCaptured(*queried);
    Streams& streams = ProcessSystem().streams();
    const bool is_done = streams.WaitFor(*streams.Record(queried), std::chrono::milliseconds(0));
    result = is_done ? ACL_STREAM_STATUS_COMPLETE : ACL_STREAM_STATUS_NOT_READY;
  });
}

aclError aclrtSynchronizeStream(aclrtStream stream) {
  return Call([&](Device& device) { Synchronize(std::array{RequireStream(device, stream)}); });
}

aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t timeout) {
  return Call([&](Device& device) { Synchronize(std::array{RequireStream(device, stream)}, TimeoutOf(timeout)); });
}

aclError aclrtSynchronizeDevice() {
  return Call([](Device& device) { Synchronize(ProcessSystem().streams().Of(device)); });
}

aclError aclrtSynchronizeDeviceWithTimeout(int32_t timeout) {
  return Call([&](Device& device) { Synchronize(ProcessSystem().streams().Of(device), TimeoutOf(timeout)); });
}
