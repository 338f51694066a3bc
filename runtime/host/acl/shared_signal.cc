#include "runtime/host/acl/shared_signal.h"

#include <unistd.h>

#include "runtime/device/ranks/peer_wait.h"
#include "runtime/host/acl/waiting.h"
#include "runtime/tools/check/host_findings.h"

namespace belay::detail::acl {

struct SharedSignal::Words {
  std::atomic<uint64_t> submitted_records, reached_records, submitted_waits;
  /// For the checker, under the segment's lock: who made the last record, and what that device knew.
  ranks::FileKey recorder;
  uint64_t ledger_entry;
};

std::shared_ptr<SharedSignal> SharedSignal::Create(ranks::Segment::Purpose purpose, Device& device) {
  return std::make_shared<SharedSignal>(ranks::Segment::Create(purpose, sizeof(Words)), device);
}

std::shared_ptr<SharedSignal> SharedSignal::Open(ranks::FileKey key, ranks::Segment::Purpose purpose, Device& device) {
  return std::make_shared<SharedSignal>(OpenOffer(key, purpose), device);
}

SharedSignal::SharedSignal(std::shared_ptr<ranks::Segment> segment, Device& device)
    : segment_(std::move(segment)),
      words_(segment_->file().MapAs<Words>(ranks::Segment::kDataOffset)),
      first_device_(device) {
  AttachTo(device);
}

SharedSignal::~SharedSignal() {
  for (Device* device : devices_) device->peers().Detach(*segment_);
}

void SharedSignal::AttachTo(Device& device) {
  const std::lock_guard lock(mutex_);
  if (devices_.insert(&device).second) device.peers().Attach(segment_);
}

void SharedSignal::Record(const std::shared_ptr<Stream>& stream) {
  AttachTo(stream->device);
  Enqueue(stream, {PeerTask{"a record for other processes"}}, [self = shared_from_this()](StreamTask& task) {
    std::get<PeerTask>(task.work).run = [self, number = ++self->words_.submitted_records](ranks::PeerWait& wait) {
      Words& words = self->words_;
      ranks::RankOrder* const order = wait.peers().order;
      const uint64_t entry = order != nullptr ? order->Publish() : 0;
      const ranks::FileKey recorder = wait.peers().presence().key();
      {
        const std::lock_guard lock(*self->segment_);
        words.recorder = recorder;
        words.ledger_entry = entry;
        words.reached_records =
            self->is_event() ? std::max(words.reached_records.load(), number) : words.reached_records + 1;
      }
      wait.peers().Ring();
    };
  });
}

void SharedSignal::Wait(const std::shared_ptr<Stream>& stream, uint32_t seconds) {
  AttachTo(stream->device);
  const char* const what = is_event() ? "an event of another process" : "a notification of another process";
  const auto bind = [self = shared_from_this(), device = &stream->device, seconds, what](StreamTask& task) {
    const uint64_t records = self->is_event() ? self->words_.submitted_records.load() : ++self->words_.submitted_waits;
    std::get<PeerTask>(task.work).run = [=, calls = task.calls](ranks::PeerWait& wait) {
      if (seconds != 0) wait.time_limit.emplace(seconds);
      wait.Await([&] { return self->words_.reached_records >= records; },
                 [&] { return Note{Locate(calls), fmt::format("waits here for {}", what)}; });
      self->LearnOfRecord(*device);
    };
  };
  Enqueue(stream, {.work = PeerTask{fmt::format("a wait for {}", what)}, .calls = check::CaptureHostCalls()}, bind);
}

void SharedSignal::LearnOfRecord(Device& device) const {
  ranks::RankOrder* const order = device.peers().order;
  if (order == nullptr) return;
  std::unique_lock lock(*segment_);
  const auto [recorder, entry] = std::pair(words_.recorder, words_.ledger_entry);
  lock.unlock();
  order->Learn(recorder, entry);
}

void SharedSignal::WaitOnHost(Streams::Timeout timeout) {
  const std::shared_ptr<Stream> stream = CreatePrivateStream(*ProcessSystem().DefaultStreamOf(first_device_));
  Wait(stream, 0);
  WaitFor(*ProcessSystem().streams().Record(stream), timeout, ACL_ERROR_RT_EVENT_SYNC_TIMEOUT);
  RequireNoError(ProcessSystem().streams().TakeError(*stream));
}

bool SharedSignal::IsComplete() const {
  const bool is_complete = words_.reached_records >= words_.submitted_records;
  if (is_complete) LearnOfRecord(first_device_);
  return is_complete;
}

}  // namespace belay::detail::acl
