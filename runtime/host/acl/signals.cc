// The ways in which a stream can wait for something that has not been submitted yet: notifications, and words of
// memory.
#include <deque>
#include <mutex>

#include "runtime/host/acl/handles.h"
#include "runtime/host/acl/waiting.h"

using namespace belay::detail;
using namespace belay::detail::acl;

namespace {

/// Pairs each record with one wait, whichever of the two is submitted first.
class Notification {
 public:
  static constexpr const char* kName = "notification";
  static constexpr aclError kInvalidHandle = ACL_ERROR_RT_INVALID_HANDLE;

  std::shared_ptr<Marker> ForRecord() { return Pair(unrecorded_, unawaited_); }
  std::shared_ptr<Marker> ForWait() { return Pair(unawaited_, unrecorded_); }

 private:
  using Markers = std::deque<std::shared_ptr<Marker>>;

  std::shared_ptr<Marker> Pair(Markers& offered, Markers& unpaired) {
    const std::lock_guard lock(mutex_);
    if (offered.empty()) return unpaired.emplace_back(std::make_shared<Marker>());
    std::shared_ptr<Marker> marker = std::move(offered.front());
    offered.pop_front();
    return marker;
  }

  std::mutex mutex_;
  Markers unrecorded_, unawaited_;
};

uint64_t* RequireWord(const Device& device, void* address) {
  Require(device.memory().index().Covers(address, sizeof(uint64_t)) &&
              reinterpret_cast<uintptr_t>(address) % sizeof(uint64_t) == 0,
          ACL_ERROR_INVALID_PARAM, "{} is not an aligned 64-bit word of a live allocation", address);
  return static_cast<uint64_t*>(address);
}

std::function<bool(uint64_t)> TestOf(uint32_t flag, uint64_t value) {
  switch (flag) {
    case ACL_STREAM_WAIT_VALUE_GEQ:
      return [=](uint64_t word) { return static_cast<int64_t>(word - value) >= 0; };
    case ACL_STREAM_WAIT_VALUE_EQ:
      return [=](uint64_t word) { return word == value; };
    case ACL_STREAM_WAIT_VALUE_AND:
      return [=](uint64_t word) { return (word & value) != 0; };
    case ACL_STREAM_WAIT_VALUE_NOR:
      return [=](uint64_t word) { return ~(word | value) != 0; };
    default:
      throw Failure{ACL_ERROR_INVALID_PARAM, fmt::format("{} is no way of comparing", flag)};
  }
}

}  // namespace

aclError aclrtCreateNotify(aclrtNotify* notify, uint64_t flag) {
  return Call([&](Device&) {
    aclrtNotify& result = Output(notify);
    Require(flag == ACL_NOTIFY_DEFAULT, ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
            "Belay has no notifications for the device alone");
    result = &Handles<Notification>::All().Create();
  });
}

aclError aclrtDestroyNotify(aclrtNotify notify) {
  return Call([&](Device&) { Handles<Notification>::All().Destroy(notify); });
}

aclError aclrtRecordNotify(aclrtNotify notify, aclrtStream stream) {
  return Call([&](Device& device) {
    Enqueue(RequireStream(device, stream), {RecordTask{}},
            [notification = Handles<Notification>::All().Get(notify)](StreamTask& task) {
              std::get<RecordTask>(task.work).marker = notification->ForRecord();
            });
  });
}

aclError aclrtWaitAndResetNotify(aclrtNotify notify, aclrtStream stream, uint32_t timeout) {
  return Call([&](Device& device) {
    WaitTask wait;
    if (timeout != 0) wait.timeout.emplace(timeout);
    Enqueue(RequireStream(device, stream), {wait},
            [notification = Handles<Notification>::All().Get(notify)](StreamTask& task) {
              std::get<WaitTask>(task.work).marker = notification->ForWait();
            });
  });
}

aclError aclrtValueWrite(void* devAddr, uint64_t value, uint32_t flag, aclrtStream stream) {
  return Call([&](Device& device) {
    RequireZero(flag, "flag");
    Enqueue(RequireStream(device, stream), {CopyTask::OfWord(RequireWord(device, devAddr), value)});
  });
}

aclError aclrtValueWait(void* devAddr, uint64_t value, uint32_t flag, aclrtStream stream) {
  return Call([&](Device& device) {
    Enqueue(RequireStream(device, stream), {ValueWaitTask{RequireWord(device, devAddr), TestOf(flag, value)}});
  });
}
