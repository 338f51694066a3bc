// The work that a host gives to a stream, as data.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "belay/base/stream_work.h"
#include "runtime/device/launch_request.h"
#include "runtime/report/finding.h"

namespace belay::detail {

struct Stream;

/// For each stream, by its ID, how many of its tasks are known to have finished. Only a StreamObserver keeps these up.
using StreamClock = std::map<uint32_t, uint64_t>;

inline void Join(StreamClock& clock, const StreamClock& other) {
  for (const auto& [stream, count] : other) clock[stream] = std::max(clock[stream], count);
}

/// Why a stream's work has not been done.
struct StreamError {
  enum class Cause : uint8_t {
    kRefused,  ///< A task could not start.
    kFaulted,
    kAborted,
    kWaitTimedOut,
    kPeerFailed,  ///< A collective or a wait could not end, because of another rank.
  };

  Cause cause;
  std::optional<Finding> finding;
  /// The kind of core that faulted or hung.
  CoreKind core = CoreKind::kVector;
};

/// A point in a stream's work, as one record of an event marks it.
struct Marker {
  bool is_reached = false;
  /// The stream on which it has been recorded, if it has.
  std::weak_ptr<Stream> stream;
  std::chrono::steady_clock::time_point time;
  /// The stream had failed by then.
  bool follows_error = false;
  /// It joins a branch of a graph, whose error becomes that of the stream which waits.
  bool passes_error_on = false;
  StreamClock clock;
};

struct KernelTask {
  /// `arguments` may point to the caller's variables, which is enough for a task that runs at once.
  void CopyArguments();
  const void* arguments() const { return copied_arguments.empty() ? given_arguments : copied_arguments.data(); }

  const KernelRecord* kernel;
  std::span<const KernelRecord> cube_kernels;
  LaunchConfig config;
  const void* given_arguments;
  size_t argument_bytes;
  std::vector<std::max_align_t> copied_arguments;
};

/// Copies `rows` rows of `width` bytes. Without a source it fills them with the bytes of `pattern`.
struct CopyTask {
  static CopyTask OfWord(uint64_t* to, uint64_t value) {
    const std::span<const std::byte> bytes = std::as_bytes(std::span(&value, 1));
    return {.to = reinterpret_cast<std::byte*>(to), .width = bytes.size(), .pattern = {bytes.begin(), bytes.end()}};
  }

  uint64_t extent(size_t pitch) const { return (rows - 1) * pitch + width; }

  std::byte* to;
  const std::byte* from = nullptr;
  size_t width;
  size_t rows = 1, to_pitch = 0, from_pitch = 0;
  /// One byte, which is repeated, or else all of the row.
  std::vector<std::byte> pattern;
};

struct RecordTask {
  std::shared_ptr<Marker> marker;
};

struct WaitTask {
  std::shared_ptr<Marker> marker;
  std::optional<std::chrono::seconds> timeout;
};

/// Waits until a word of device memory passes a test.
struct ValueWaitTask {
  const uint64_t* address;
  std::function<bool(uint64_t word)> is_awaited;
};

/// Hands a function to one of the host's threads, which must pass the marker to Streams::Reach once it has returned.
struct HostTask {
  std::function<void(std::shared_ptr<Marker> done)> post;
  bool blocks_stream;
};

/// Work that needs other devices, such as a collective.
struct PeerTask {
  std::string name;
  /// The device memory that it uses.
  std::vector<std::span<const std::byte>> reads, writes;
  /// Throws ranks::PeerFault.
  std::function<void(ranks::PeerWait&)> run;
};

struct StreamTask;

/// Stands for tasks that are chosen only when the stream gets that far, as a condition of a graph needs. They take its
/// place.
struct ChoiceTask {
  std::function<std::vector<StreamTask>()> choose;
};

struct StreamTask {
  std::variant<KernelTask, CopyTask, RecordTask, WaitTask, ValueWaitTask, HostTask, ChoiceTask, StreamWork, PeerTask>
      work;
  /// Among the tasks of its stream, from 1.
  uint64_t number = 0;
  /// The operating system's ID of the thread that submitted it.
  uint32_t thread = 0;
  /// For a StreamObserver: where the host submitted it, and what the host had waited for by then.
  CallStack calls;
  StreamClock host_clock;
  /// What must last until the task has run, such as the tiling data of the kernel before it.
  std::shared_ptr<const void> resources;
};

inline void KernelTask::CopyArguments() {
  if (!copied_arguments.empty() || argument_bytes == 0) return;
  copied_arguments.resize(CeilDivide(argument_bytes, sizeof(std::max_align_t)));
  __builtin_memcpy(copied_arguments.data(), given_arguments, argument_bytes);
}

}  // namespace belay::detail
