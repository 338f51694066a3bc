#pragma once

#include <atomic>
#include <deque>
#include <optional>

#include "runtime/device/stream_task.h"

namespace belay::detail {

class Device;

/// A queue of tasks that run one after another on one device. Its address is its handle.
struct Stream {
  Device& device;
  /// No two streams of a system have the same.
  const uint32_t id;
  uint32_t flags = 0;
  uint32_t priority = 0;
  /// Its kernels start with half and bfloat16_t saturating.
  bool saturates = false;
  /// It only holds tasks for a graph that it is bound to.
  bool is_persistent = false;
  /// What has been launched on it so far.
  std::atomic<bool> has_ai_core_kernels = false, has_ai_cpu_kernels = false;
  /// After an error it runs nothing more, and the error stays.
  std::atomic<bool> stops_on_failure = false;

  // The rest belongs to Streams, under its lock.
  std::deque<StreamTask> waiting_tasks;
  uint64_t submitted_tasks = 0;
  bool is_running = false;
  /// Set while its running task has a thread of its own: the host thread that submitted that task.
  std::optional<uint32_t> submitter;
  /// That task is a launch, which keeps the device's cores while it waits.
  bool holds_cores = false;
  /// The first since the host last asked.
  std::optional<StreamError> error;
  /// For the wait at the head of the queue, if it has a timeout.
  std::optional<std::chrono::steady_clock::time_point> deadline;
};

/// Watches the order between streams and the host. Calls may come from several threads at once.
class StreamObserver {
 public:
  virtual void OnSubmit(StreamTask& task) = 0;
  /// These two are called on the thread that runs the task.
  virtual void OnTaskBegin(const Stream& stream, const StreamTask& task) = 0;
  virtual void OnTaskEnd(const Stream& stream, const StreamTask& task) = 0;
  /// The host has learnt that the marker is reached.
  virtual void OnHostWait(const Marker& marker) = 0;
  /// The host itself copies or fills, between these two calls.
  virtual void OnHostCopyBegin(const CopyTask& copy) = 0;
  virtual void OnHostCopyEnd() = 0;

 protected:
  ~StreamObserver() = default;
};

}  // namespace belay::detail
