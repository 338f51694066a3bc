// Runs the tasks of a system's streams.
//
// A task runs as it is submitted, on the thread that submits it, which keeps debugging plain. It waits in its stream
// only behind something that has not happened yet, such as a host callback or a notification that comes later. Whoever
// makes that happen then runs it. Under --shake every task waits, until the host waits for something that needs it.
//
// A task that may have to wait for another device gets a thread of its own. The thread that submitted it goes on once
// it has ended or begun to wait, since that very thread may be the one to give the other device its work.
#pragma once

#include <condition_variable>
#include <map>
#include <memory>
#include <mutex>
#include <random>
#include <vector>

#include "runtime/device/stream.h"

namespace belay::detail {

class System;

/// Thread-safe.
class BELAY_EXPORT Streams {
 public:
  using Timeout = std::optional<std::chrono::milliseconds>;
  /// Called for each task that fails, with no lock held.
  using FailureHandler = std::function<void(const Stream&, const StreamTask&, const StreamError&)>;

  explicit Streams(System& system) : system_(system) {}
  ~Streams();

  /// These are set before any task is submitted.
  void Shake(uint64_t seed) { random_.emplace(seed); }
  bool is_shaken() const { return random_.has_value(); }
  void SetObserver(StreamObserver* observer) { observer_ = observer; }
  StreamObserver* observer() const { return observer_; }
  void SetFailureHandler(FailureHandler handler);

  std::shared_ptr<Stream> Create(Device& device);
  /// Its handle becomes invalid. Tasks that it still holds run as they would have.
  void Destroy(const Stream& stream);
  /// Null for a handle of no live stream.
  std::shared_ptr<Stream> Find(const void* handle);
  std::vector<std::shared_ptr<Stream>> Of(const Device& device);

  /// Returns the task's number.
  uint64_t Submit(const std::shared_ptr<Stream>& stream, StreamTask task);
  /// Marks the end of the work that has been submitted so far.
  std::shared_ptr<Marker> Record(const std::shared_ptr<Stream>& stream);

  /// Returns false if the time runs out first. With a timeout of zero, this is a query.
  bool WaitFor(const Marker& marker, Timeout timeout);
  /// For a marker that no stream records, such as the end of a host callback.
  void Reach(Marker& marker);
  /// Memory has changed outside any task, so a task that waits for a value may be free to run.
  void Resume();

  /// The stream's error, which it clears unless the stream stops on failure.
  std::optional<StreamError> TakeError(Stream& stream);
  void SetError(Stream& stream, StreamError error);
  /// Drops the tasks that have not run.
  void Abort(Stream& stream);

  void LockForFork() { mutex_.lock(); }
  void UnlockAfterFork(bool is_child);

 private:
  using Lock = std::unique_lock<std::mutex>;

  bool IsReady(Stream& stream, const StreamTask& task) const;
  bool CanRunNext(Stream& stream) const;
  /// Under --shake a task waits until the host needs it, unless another rank may need it first.
  bool RunsAtOnce(Stream& stream) const;
  /// These let go of the lock while the task runs.
  void Start(Lock& lock, const std::shared_ptr<Stream>& owner, StreamTask& task);
  void StartOnOwnThread(Lock& lock, const std::shared_ptr<Stream>& owner, StreamTask task);
  void Run(Lock& lock, const std::shared_ptr<Stream>& owner, StreamTask& task, ranks::PeerWait* peer_wait);
  void RunNext(Lock& lock, std::shared_ptr<Stream> stream);
  void RunAllThatCan(Lock& lock);
  std::optional<StreamError> Perform(Stream& stream, StreamTask& task, ranks::PeerWait* peer_wait);
  /// The devices whose tasks wait for peers, and to which this thread can give nothing more until the marker is
  /// reached.
  std::vector<Device*> DevicesHeldUpBy(const Marker& marker) const;
  /// Under --shake: a stream whose next task should run for the marker to be reached, or null.
  std::shared_ptr<Stream> ChooseNext(const Marker& marker);

  System& system_;
  StreamObserver* observer_ = nullptr;
  std::optional<std::minstd_rand> random_;

  std::mutex mutex_;
  std::condition_variable changed_;
  FailureHandler failure_handler_;
  std::map<const void*, std::shared_ptr<Stream>> live_;
  /// Those whose queues are not empty, in the order in which they became so.
  std::vector<std::shared_ptr<Stream>> backlogged_;
  /// Those whose running task has a thread of its own, and the number of such threads that have not ended.
  std::vector<std::shared_ptr<Stream>> on_own_threads_;
  uint32_t own_threads_ = 0;
  uint32_t next_id_ = 0;
};

}  // namespace belay::detail
