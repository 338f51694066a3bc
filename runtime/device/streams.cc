#include "runtime/device/streams.h"

#include <unistd.h>

#include <algorithm>
#include <cfenv>
#include <thread>

#include "runtime/base/log.h"
#include "runtime/device/ranks/peer_wait.h"
#include "runtime/device/system.h"

namespace belay::detail {
namespace {

using Clock = std::chrono::steady_clock;

/// Nothing announces that a timeout has passed or that the host has stored a value, so a waiting thread looks again.
constexpr std::chrono::milliseconds kLookInterval(5);
constexpr std::chrono::seconds kNoticeAfter(10);
/// Under --shake, how long a rank waits for one that is to run ahead of it and has not been given its task yet.
constexpr std::chrono::milliseconds kPatienceWithRanksAhead(30);

uint32_t ThisThread() {
  thread_local const auto id = static_cast<uint32_t>(gettid());
  return id;
}

std::optional<StreamError> PerformWork(System& system, Device& device, const StreamWork& work, const CallStack& calls) {
  const auto refuse = [&](FindingKind kind, std::string_view cause) {
    return device.Refuse({.kind = kind, .site = Locate(calls), .message = fmt::format("{}: {}", work.name, cause)});
  };
  const auto is_allocated = [&](const TensorBytes& region) {
    return region.run_bytes == 0 || system.IsAllocated(CopyTask{.to = region.start, .width = region.extent()});
  };
  if (!std::ranges::all_of(work.reads, is_allocated) || !std::ranges::all_of(work.writes, is_allocated))
    return refuse(FindingKind::kOutOfBounds, "a tensor is not within one live allocation; it may have been freed");
  try {
    const std::vector<UndefinedBytes> undefined = work.run();
    const Allocation* written = work.writes.empty() ? nullptr : system.memory().Near(work.writes.front().start);
    (written != nullptr ? system.device(written->device) : device).AnnounceResults(work.writes, undefined);
    return std::nullopt;
  } catch (const std::exception& error) {
    return refuse(FindingKind::kBadParameter, error.what());
  }
}

/// Tells devices that the host is waiting for them, for as long as it lives.
class WaitingHost {
 public:
  WaitingHost() = default;
  WaitingHost(const WaitingHost&) = delete;
  ~WaitingHost() { WaitFor({}); }

  void WaitFor(std::vector<Device*> devices) {
    if (devices == devices_) return;
    for (Device* device : devices_) device->peers().AddWaitingHost(-1);
    devices_ = std::move(devices);
    for (Device* device : devices_) device->peers().AddWaitingHost(1);
  }

  bool IsAnyRankWorking() const {
    return std::ranges::any_of(devices_, [](Device* device) { return device->peers().IsAnyoneWorking(); });
  }

 private:
  std::vector<Device*> devices_;
};

std::optional<StreamError> PerformWithPeers(Device& device, const StreamTask& task, ranks::PeerWait& wait) {
  const PeerTask& work = std::get<PeerTask>(task.work);
  try {
    work.run(wait);
    return std::nullopt;
  } catch (ranks::PeerFault& fault) {
    StreamError error = device.Refuse({.kind = fault.kind,
                                       .site = Locate(task.calls),
                                       .message = fmt::format("{}: {}", work.name, fault.message),
                                       .notes = std::move(fault.notes)});
    error.cause = StreamError::Cause::kPeerFailed;
    return error;
  }
}

}  // namespace

Streams::~Streams() {
  Lock lock(mutex_);
  changed_.wait(lock, [&] { return own_threads_ == 0; });
}

void Streams::SetFailureHandler(FailureHandler handler) {
  const Lock lock(mutex_);
  failure_handler_ = std::move(handler);
}

std::shared_ptr<Stream> Streams::Create(Device& device) {
  const Lock lock(mutex_);
  const std::shared_ptr<Stream> stream(new Stream{.device = device, .id = next_id_++, .saturates = device.saturates});
  return live_[stream.get()] = stream;
}

void Streams::Destroy(const Stream& stream) {
  const Lock lock(mutex_);
  live_.erase(&stream);
}

std::shared_ptr<Stream> Streams::Find(const void* handle) {
  const Lock lock(mutex_);
  const auto found = live_.find(handle);
  return found != live_.end() ? found->second : nullptr;
}

std::vector<std::shared_ptr<Stream>> Streams::Of(const Device& device) {
  const Lock lock(mutex_);
  std::vector<std::shared_ptr<Stream>> found;
  for (const auto& [handle, stream] : live_) {
    if (&stream->device == &device) found.push_back(stream);
  }
  std::ranges::sort(found, {}, [](const std::shared_ptr<Stream>& stream) { return stream->id; });
  return found;
}

uint64_t Streams::Submit(const std::shared_ptr<Stream>& stream, StreamTask task) {
  if (observer_ != nullptr) observer_->OnSubmit(task);
  task.thread = ThisThread();
  ranks::Peers& peers = stream->device.peers();
  if (ranks::RankOrder* order = peers.order;
      order != nullptr && peers.has_views() && std::holds_alternative<KernelTask>(task.work))
    std::get<KernelTask>(task.work).config.known_to_hosts = order->OnLaunchSubmitted();
  Lock lock(mutex_);
  // Threads that share a stream take turns, so that each one's task has still run when this returns.
  changed_.wait(lock, [&] { return !stream->is_running || stream->submitter || !stream->waiting_tasks.empty(); });
  const uint64_t number = task.number = ++stream->submitted_tasks;
  if (auto* record = std::get_if<RecordTask>(&task.work)) record->marker->stream = stream;
  if (RunsAtOnce(*stream) && !stream->is_running && stream->waiting_tasks.empty() && IsReady(*stream, task)) {
    Start(lock, stream, task);
    if (!stream->waiting_tasks.empty() && std::ranges::count(backlogged_, stream) == 0) backlogged_.push_back(stream);
  } else {
    if (auto* launch = std::get_if<KernelTask>(&task.work)) launch->CopyArguments();
    if (std::ranges::count(backlogged_, stream) == 0) backlogged_.push_back(stream);
    stream->waiting_tasks.push_back(std::move(task));
    changed_.notify_all();
  }
  RunAllThatCan(lock);
  return number;
}

std::shared_ptr<Marker> Streams::Record(const std::shared_ptr<Stream>& stream) {
  // A host that polls a held stream must not lengthen its queue each time.
  if (const Lock lock(mutex_); !stream->waiting_tasks.empty()) {
    if (const auto* last = std::get_if<RecordTask>(&stream->waiting_tasks.back().work)) return last->marker;
  }
  const auto marker = std::make_shared<Marker>();
  Submit(stream, {RecordTask{marker}});
  return marker;
}

bool Streams::IsReady(Stream& stream, const StreamTask& task) const {
  if (stream.error && stream.stops_on_failure) return true;
  if (std::holds_alternative<KernelTask>(task.work)) {
    return std::ranges::none_of(on_own_threads_, [&](const std::shared_ptr<Stream>& other) {
      return other->holds_cores && &other->device == &stream.device;
    });
  }
  if (const auto* wait = std::get_if<WaitTask>(&task.work)) {
    if (wait->timeout && !stream.deadline) stream.deadline = Clock::now() + *wait->timeout;
    return wait->marker->is_reached || (stream.deadline && Clock::now() >= *stream.deadline);
  }
  const auto* value_wait = std::get_if<ValueWaitTask>(&task.work);
  return value_wait == nullptr || value_wait->is_awaited(system_.ReadWord(value_wait->address));
}

bool Streams::CanRunNext(Stream& stream) const {
  return !stream.is_running && !stream.waiting_tasks.empty() && IsReady(stream, stream.waiting_tasks.front());
}

bool Streams::RunsAtOnce(Stream& stream) const { return !random_ || stream.device.peers().is_linked(); }

std::optional<StreamError> Streams::Perform(Stream& stream, StreamTask& task, ranks::PeerWait* peer_wait) {
  if (std::holds_alternative<PeerTask>(task.work)) return PerformWithPeers(stream.device, task, *peer_wait);
  if (auto* launch = std::get_if<KernelTask>(&task.work)) {
    launch->config.saturates = stream.saturates;
    return stream.device.Launch(
        {*launch->kernel, launch->cube_kernels, launch->arguments(), launch->config, peer_wait});
  }
  if (const auto* work = std::get_if<StreamWork>(&task.work))
    return PerformWork(system_, stream.device, *work, task.calls);
  const auto* copy = std::get_if<CopyTask>(&task.work);
  if (copy == nullptr) return std::nullopt;
  if (system_.IsAllocated(*copy)) {
    system_.Copy(*copy);
    return std::nullopt;
  }
  return stream.device.Refuse({.kind = FindingKind::kOutOfBounds,
                               .site = Locate(task.calls),
                               .message = "a copy of a stream or of a graph runs after its memory has been freed"});
}

void Streams::Start(Lock& lock, const std::shared_ptr<Stream>& owner, StreamTask& task) {
  ranks::Peers& peers = owner->device.peers();
  const bool is_launch = std::holds_alternative<KernelTask>(task.work);
  if (std::holds_alternative<PeerTask>(task.work) || (is_launch && peers.has_views()))
    return StartOnOwnThread(lock, owner, std::move(task));
  // Peers that wait for this device must see that it is at work.
  std::optional<ranks::PeerWait> at_work;
  if (is_launch && peers.is_linked()) at_work.emplace(peers);
  Run(lock, owner, task, nullptr);
}

void Streams::StartOnOwnThread(Lock& lock, const std::shared_ptr<Stream>& owner, StreamTask task) {
  auto* const launch = std::get_if<KernelTask>(&task.work);
  if (launch != nullptr) launch->CopyArguments();
  const bool is_launch = launch != nullptr;
  const uint32_t submitter = task.thread;
  auto wait = std::make_unique<ranks::PeerWait>(owner->device.peers());
  const std::future<void> host_may_go_on = wait->HostMayGoOn();
  std::thread([this, owner, task = std::move(task), wait = std::move(wait)]() mutable {
    fesetenv(FE_DFL_ENV);
    wait->GiveWayToRanksAhead(kPatienceWithRanksAhead);
    Lock own_lock(mutex_);
    Run(own_lock, owner, task, wait.get());
    wait->LetHostGoOn();
    // The device still counts as busy, so that it never seems stuck between two tasks.
    wait->Work();
    RunAllThatCan(own_lock);
    wait.reset();
    --own_threads_;
    changed_.notify_all();
  }).detach();
  owner->is_running = true;
  owner->submitter = submitter;
  owner->holds_cores = is_launch;
  on_own_threads_.push_back(owner);
  ++own_threads_;
  lock.unlock();
  host_may_go_on.wait();
  lock.lock();
}

void Streams::Run(Lock& lock, const std::shared_ptr<Stream>& owner, StreamTask& task, ranks::PeerWait* peer_wait) {
  Stream& stream = *owner;
  const bool is_dropped = stream.error && stream.stops_on_failure;
  const auto* wait = std::get_if<WaitTask>(&task.work);
  const bool has_timed_out = wait != nullptr && !wait->marker->is_reached && !is_dropped;
  std::optional<StreamError> error;
  std::vector<StreamTask> next_tasks;
  stream.is_running = true;
  stream.deadline.reset();
  lock.unlock();
  if (observer_ != nullptr) observer_->OnTaskBegin(stream, task);
  if (!is_dropped) error = Perform(stream, task, peer_wait);
  if (peer_wait != nullptr) {
    peer_wait->peers().presence().page().has_failed =
        error && error->finding && error->finding->effect == Effect::kStopsLaunch;
  }
  if (observer_ != nullptr) observer_->OnTaskEnd(stream, task);
  if (const auto* call = std::get_if<HostTask>(&task.work); call != nullptr && !is_dropped) {
    const auto done = std::make_shared<Marker>();
    call->post(done);
    if (call->blocks_stream) next_tasks.push_back({WaitTask{done}});
  }
  if (const auto* choice = std::get_if<ChoiceTask>(&task.work); choice != nullptr && !is_dropped)
    next_tasks = choice->choose();
  task.resources.reset();
  lock.lock();

  for (StreamTask& next : next_tasks) {
    next.number = task.number;
    next.thread = task.thread;
    if (auto* record = std::get_if<RecordTask>(&next.work)) record->marker->stream = owner;
  }
  stream.waiting_tasks.insert(stream.waiting_tasks.begin(), std::make_move_iterator(next_tasks.begin()),
                              std::make_move_iterator(next_tasks.end()));
  if (has_timed_out) error = {.cause = StreamError::Cause::kWaitTimedOut};
  if (wait != nullptr && wait->marker->passes_error_on && wait->marker->follows_error && !stream.error) {
    if (const std::shared_ptr<Stream> branch = wait->marker->stream.lock())
      stream.error = std::exchange(branch->error, {});
  }
  if (!stream.error) stream.error = error;
  if (const auto* record = std::get_if<RecordTask>(&task.work)) {
    record->marker->time = Clock::now();
    record->marker->follows_error = stream.error.has_value();
    record->marker->is_reached = true;
  }
  stream.is_running = false;
  if (std::exchange(stream.submitter, std::nullopt)) std::erase(on_own_threads_, owner);
  changed_.notify_all();
  if (error && failure_handler_) {
    const FailureHandler handler = failure_handler_;
    lock.unlock();
    handler(stream, task, *error);
    lock.lock();
  }
}

void Streams::RunNext(Lock& lock, std::shared_ptr<Stream> stream) {
  StreamTask task = std::move(stream->waiting_tasks.front());
  stream->waiting_tasks.pop_front();
  Start(lock, stream, task);
  std::erase(backlogged_, stream);
  if (!stream->waiting_tasks.empty()) backlogged_.push_back(stream);
}

void Streams::RunAllThatCan(Lock& lock) {
  while (true) {
    const auto next = std::ranges::find_if(
        backlogged_, [&](const auto& stream) { return RunsAtOnce(*stream) && CanRunNext(*stream); });
    if (next == backlogged_.end()) return;
    RunNext(lock, *next);
  }
}

std::shared_ptr<Stream> Streams::ChooseNext(const Marker& marker) {
  std::vector<std::shared_ptr<Stream>> ready;
  std::ranges::copy_if(backlogged_, std::back_inserter(ready), [&](const auto& stream) { return CanRunNext(*stream); });
  if (ready.empty()) return nullptr;
  // Mostly the tasks that the marker needs run, and no others, so that work which nothing waits for stays undone.
  const bool takes_any = (*random_)() % 4 == 0;
  std::shared_ptr<Stream> needed = marker.stream.lock();
  for (size_t links = 0;
       !takes_any && needed != nullptr && !needed->waiting_tasks.empty() && links <= backlogged_.size(); ++links) {
    if (CanRunNext(*needed)) return needed;
    const auto* wait = std::get_if<WaitTask>(&needed->waiting_tasks.front().work);
    needed = wait != nullptr ? wait->marker->stream.lock() : nullptr;
  }
  return ready[(*random_)() % ready.size()];
}

std::vector<Device*> Streams::DevicesHeldUpBy(const Marker& marker) const {
  // A callback or another device may yet free such a stream, whose work may in turn free the one that waits for peers.
  const auto may_go_on = [&](const std::shared_ptr<Stream>& stream) {
    if (stream->is_running) return !stream->submitter;
    if (stream->waiting_tasks.empty()) return false;
    const auto* wait = std::get_if<WaitTask>(&stream->waiting_tasks.front().work);
    if (wait == nullptr) return !std::holds_alternative<KernelTask>(stream->waiting_tasks.front().work);
    const std::shared_ptr<Stream> awaited = wait->marker->stream.lock();
    return wait->timeout || awaited == nullptr || &awaited->device != &stream->device;
  };
  const std::shared_ptr<Stream> marked = marker.stream.lock();
  std::vector<Device*> devices;
  for (const std::shared_ptr<Stream>& stream : on_own_threads_) {
    Device& device = stream->device;
    const bool is_awaited = stream->submitter == ThisThread() || (marked != nullptr && &marked->device == &device);
    const auto has_other_work = [&](const auto& other) { return &other->device == &device && may_go_on(other); };
    if (is_awaited && std::ranges::none_of(backlogged_, has_other_work)) devices.push_back(&device);
  }
  return devices;
}

bool Streams::WaitFor(const Marker& marker, Timeout timeout) {
  WaitingHost waiting_host;
  Lock lock(mutex_);
  std::optional<Clock::time_point> idle_since;
  for (bool has_given_notice = false; !marker.is_reached;) {
    RunAllThatCan(lock);
    if (const std::shared_ptr<Stream> next = random_ ? ChooseNext(marker) : nullptr) {
      RunNext(lock, next);
      continue;
    }
    if (marker.is_reached) break;
    if (!timeout || timeout->count() != 0) waiting_host.WaitFor(DevicesHeldUpBy(marker));
    // Kernels take far longer here than on a device, so the time in which some rank runs one does not count.
    if (!idle_since || waiting_host.IsAnyRankWorking()) idle_since = Clock::now();
    if (timeout && Clock::now() - *idle_since >= *timeout) return false;
    if (!timeout && on_own_threads_.empty() && Clock::now() - *idle_since >= kNoticeAfter &&
        !std::exchange(has_given_notice, true)) {
      Log(LogLevel::kWarning,
          "the host has waited {} s for a stream that is held by a callback, a notification, a value or another "
          "thread's launch",
          kNoticeAfter.count());
    }
    changed_.wait_for(lock, kLookInterval);
  }
  lock.unlock();
  waiting_host.WaitFor({});
  if (observer_ != nullptr) observer_->OnHostWait(marker);
  if (const std::shared_ptr<Stream> stream = marker.stream.lock()) {
    ranks::Peers& peers = stream->device.peers();
    if (ranks::RankOrder* order = peers.order; order != nullptr && peers.is_linked()) order->OnHostWaited();
  }
  return true;
}

void Streams::Reach(Marker& marker) {
  Lock lock(mutex_);
  marker.is_reached = true;
  changed_.notify_all();
  RunAllThatCan(lock);
}

void Streams::Resume() {
  Lock lock(mutex_);
  RunAllThatCan(lock);
}

std::optional<StreamError> Streams::TakeError(Stream& stream) {
  const Lock lock(mutex_);
  return stream.stops_on_failure ? stream.error : std::exchange(stream.error, std::nullopt);
}

void Streams::SetError(Stream& stream, StreamError error) {
  const Lock lock(mutex_);
  if (!stream.error) stream.error = std::move(error);
}

void Streams::Abort(Stream& stream) {
  const Lock lock(mutex_);
  // The host may be waiting for one of its markers, so those stay.
  const size_t dropped = std::erase_if(
      stream.waiting_tasks, [](const StreamTask& task) { return !std::holds_alternative<RecordTask>(task.work); });
  if (dropped != 0 && !stream.error) stream.error = {.cause = StreamError::Cause::kAborted};
  stream.deadline.reset();
  changed_.notify_all();
}

void Streams::UnlockAfterFork(bool is_child) {
  // The threads that were about to run a task are not in the child.
  for (const auto& [handle, stream] : live_) stream->is_running = stream->is_running && !is_child;
  if (is_child) {
    for (const std::shared_ptr<Stream>& stream : std::exchange(on_own_threads_, {})) stream->submitter.reset();
    own_threads_ = 0;
  }
  mutex_.unlock();
}

}  // namespace belay::detail
