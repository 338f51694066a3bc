// A graph is a stored list of tasks. While a stream is captured, what it is given joins a graph and does not run.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <thread>
#include <vector>

#include "runtime/device/stream.h"

namespace belay::detail {

/// Completes a task each time that it is submitted, as one that names an event outside its graph needs.
using TaskBinder = std::function<void(StreamTask&)>;

/// Gives the task to the stream, or to the graph that is capturing the stream.
BELAY_API void Enqueue(const std::shared_ptr<Stream>& stream, StreamTask task, const TaskBinder& bind = {});

/// The number, among those of its stream, of the last task that this thread has submitted.
uint64_t LastTaskOfThisThread();

/// A stream that has no handle, on the device of `model` and in its mode of overflow.
std::shared_ptr<Stream> CreatePrivateStream(const Stream& model);

/// Thread-safe.
class Graph : public std::enable_shared_from_this<Graph> {
 public:
  /// Whom a capture forbids to use the calls that go round the streams, such as aclrtMemcpy.
  enum class Scope : uint8_t { kAllThreads, kItsThread, kNobody };

  struct Node {
    /// The first is the stream on which the capture began. The others were joined to it by events.
    uint32_t branch;
    StreamTask task;
    TaskBinder bind;
  };

  /// Null unless the stream is being captured.
  static std::shared_ptr<Graph> Capturing(const Stream& stream);
  /// Whether a capture forbids those calls to this thread, which heeds captures as far as `heeded`.
  static bool ForbidsDirectCalls(Scope heeded);

  /// A capture of a stream that is being captured already takes its tasks until it ends.
  void BeginCapture(const std::shared_ptr<Stream>& stream, Scope scope);
  /// Returns the ID of a stream that has work which the first does not wait for, if there is one.
  std::optional<uint32_t> EndCapture();
  bool is_complete() const { return is_complete_; }
  Scope scope() const { return scope_; }
  bool has_begun() const { return !branches_.empty(); }
  bool BeganOn(const Stream& stream) const { return branches_.front().captured.get() == &stream; }
  bool MayEndOnThisThread() const { return scope_ == Scope::kNobody || thread_ == std::this_thread::get_id(); }

  /// These are for events within the graph. A stream that waits for one is captured from then on.
  std::shared_ptr<Marker> Record(const Stream& stream);
  void Wait(const std::shared_ptr<Stream>& stream, const std::shared_ptr<Marker>& marker);

  /// Adds a task before all others.
  void Prepend(StreamTask task);

  /// These are for a complete graph.
  void Replay(const std::shared_ptr<Stream>& stream) const;
  /// For a ChoiceTask: submits the tasks of the other branches, and returns those of the first.
  std::vector<StreamTask> Unfold() const;
  const std::vector<Node>& nodes() const { return nodes_; }

 private:
  friend void Enqueue(const std::shared_ptr<Stream>& stream, StreamTask task, const TaskBinder& bind);

  struct Branch {
    std::shared_ptr<Stream> captured;
    /// The stream on which it is replayed, which has no handle. The first branch takes the caller's.
    std::shared_ptr<Stream> own;
    /// For each branch, how many of its tasks come before this one's next. Events within the graph do not count.
    StreamClock clock;
  };

  /// Gives each task, made ready for one replay, to its branch's own stream or else to `take_first_branch`.
  void Distribute(const std::function<void(StreamTask)>& take_first_branch) const;
  /// The caller holds the lock of all captures.
  uint32_t AddBranch(const std::shared_ptr<Stream>& stream);

  Scope scope_ = Scope::kNobody;
  std::thread::id thread_;
  std::atomic<bool> is_complete_ = false;
  std::vector<Branch> branches_;
  /// The capture that this one has interrupted, and its branch.
  std::pair<std::shared_ptr<Graph>, uint32_t> outer_;
  std::vector<Node> nodes_;
};

}  // namespace belay::detail
