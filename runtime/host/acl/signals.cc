// The ways in which a stream can wait for something that has not been submitted yet: notifications, and words of
// memory.
#include <deque>
#include <mutex>

#include "runtime/host/acl/handles.h"
#include "runtime/host/acl/shared_signal.h"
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

  /// From now on other processes may record it and wait for it, which takes the place of the pairing here.
  SharedSignal& Share(Device& device) {
    const std::lock_guard lock(mutex_);
    Require(unrecorded_.empty() && unawaited_.empty(), ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
            "Belay exports a notification only while it has no record or wait that is not yet paired");
    if (shared == nullptr) shared = SharedSignal::Create(ranks::Segment::Purpose::kNotification, device);
    return *shared;
  }

  std::shared_ptr<SharedSignal> shared;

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

aclError aclrtGetNotifyId(aclrtNotify /*notify*/, uint32_t* /*notifyId*/) {
  return Call([&](Device&) {
    Require(false, ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "Belay has no SDMA engines, for which notifications have numbers");
  });
}

aclError aclrtDestroyNotify(aclrtNotify notify) {
  return Call([&](Device&) { Handles<Notification>::All().Destroy(notify); });
}

aclError aclrtRecordNotify(aclrtNotify notify, aclrtStream stream) {
  return Call([&](Device& device) {
    if (const std::shared_ptr<SharedSignal> shared = Handles<Notification>::All().Get(notify)->shared)
      return shared->Record(RequireStream(device, stream));
    Enqueue(RequireStream(device, stream), {RecordTask{}},
            [notification = Handles<Notification>::All().Get(notify)](StreamTask& task) {
              std::get<RecordTask>(task.work).marker = notification->ForRecord();
            });
  });
}

aclError aclrtWaitAndResetNotify(aclrtNotify notify, aclrtStream stream, uint32_t timeout) {
  return Call([&](Device& device) {
    if (const std::shared_ptr<SharedSignal> shared = Handles<Notification>::All().Get(notify)->shared)
      return shared->Wait(RequireStream(device, stream), timeout);
    WaitTask wait;
    if (timeout != 0) wait.timeout.emplace(timeout);
    Enqueue(RequireStream(device, stream), {wait},
            [notification = Handles<Notification>::All().Get(notify)](StreamTask& task) {
              std::get<WaitTask>(task.work).marker = notification->ForWait();
            });
  });
}

aclError aclrtNotifyGetExportKey(aclrtNotify notify, char* key, size_t len, uint64_t flags) {
  return Call([&](Device& device) {
    Require((flags & ~ACL_RT_NOTIFY_EXPORT_FLAG_DISABLE_PID_VALIDATION) == 0, ACL_ERROR_INVALID_PARAM,
            "{} is no flag of this call", flags);
    RequireRoomForKey(key, len);
    ranks::Segment& segment = Handles<Notification>::All().Get(notify)->Share(device).segment();
    Offer(segment, flags != 0);
    WriteKey({segment.key()}, key, len);
  });
}

aclError aclrtNotifySetImportPid(aclrtNotify notify, int32_t* pid, size_t num) {
  return Call([&](Device&) {
    const std::shared_ptr<SharedSignal> shared = Handles<Notification>::All().Get(notify)->shared;
    Require(shared != nullptr, ACL_ERROR_RT_PARAM_INVALID, "the notification has not been exported");
    AdmitImporters(shared->segment().key(), pid, num);
  });
}

aclError aclrtNotifyImportByKey(aclrtNotify* notify, const char* key, uint64_t flags) {
  return Call([&](Device& device) {
    aclrtNotify& result = Output(notify);
    Require((flags & ~ACL_RT_NOTIFY_IMPORT_FLAG_ENABLE_PEER_ACCESS) == 0, ACL_ERROR_INVALID_PARAM,
            "{} is no flag of this call", flags);
    std::shared_ptr<SharedSignal> shared =
        SharedSignal::Open(ReadKey(key).file, ranks::Segment::Purpose::kNotification, device);
    Notification& imported = Handles<Notification>::All().Create();
    imported.shared = std::move(shared);
    result = &imported;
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
