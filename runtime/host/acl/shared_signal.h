#pragma once

#include <mutex>
#include <set>

#include "runtime/host/acl/sharing.h"

namespace belay::detail::acl {

/// An event or a notification that several processes use. A wait for an event is for the last record that had been
/// submitted by then, and each wait for a notification takes one record. Thread-safe.
class SharedSignal : public std::enable_shared_from_this<SharedSignal> {
 public:
  static std::shared_ptr<SharedSignal> Create(ranks::Segment::Purpose purpose, Device& device);
  static std::shared_ptr<SharedSignal> Open(ranks::FileKey key, ranks::Segment::Purpose purpose, Device& device);

  SharedSignal(std::shared_ptr<ranks::Segment> segment, Device& device);
  SharedSignal(const SharedSignal&) = delete;
  ~SharedSignal();

  ranks::Segment& segment() const { return *segment_; }

  void Record(const std::shared_ptr<Stream>& stream);
  /// 0 seconds stand for no limit.
  void Wait(const std::shared_ptr<Stream>& stream, uint32_t seconds);

  /// These two are for an event.
  void WaitOnHost(Streams::Timeout timeout);
  bool IsComplete() const;

 private:
  struct Words;

  bool is_event() const { return segment_->header().purpose == ranks::Segment::Purpose::kEvent; }
  void AttachTo(Device& device);
  /// Tells the checker that the device's later tasks come after the last record.
  void LearnOfRecord(Device& device) const;

  const std::shared_ptr<ranks::Segment> segment_;
  Words& words_;
  Device& first_device_;
  std::mutex mutex_;
  std::set<Device*> devices_;
};

}  // namespace belay::detail::acl
