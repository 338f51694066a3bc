// Functions of the host that a stream calls: on a thread of Belay's, or on one that the program has subscribed.
#include <pthread.h>

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <map>
#include <thread>

#include "runtime/host/acl/waiting.h"

using namespace belay::detail;
using namespace belay::detail::acl;

namespace {

struct Callback {
  void Run() const {
    {
      const CallbackScope scope;
      function(argument);
    }
    ProcessSystem().streams().Reach(*done);
  }

  aclrtCallback function;
  void* argument;
  std::shared_ptr<Marker> done;
};

/// Which thread serves each stream, and the callbacks that are due. There is one for each of acl's two families of
/// calls.
class Subscriptions {
 public:
  void Subscribe(uint64_t thread, const Stream& stream) {
    const std::lock_guard lock(mutex_);
    Require(threads_.try_emplace(stream.id, thread).second, ACL_ERROR_RT_STREAM_SUBSCRIBE,
            "the stream has a thread already");
  }

  void Unsubscribe(uint64_t thread, const Stream& stream) {
    Require(ThreadOf(stream) == thread, ACL_ERROR_RT_STREAM_SUBSCRIBE, "that thread is not subscribed to the stream");
    const std::lock_guard lock(mutex_);
    threads_.erase(stream.id);
  }

  std::optional<uint64_t> ThreadOf(const Stream& stream) {
    const std::lock_guard lock(mutex_);
    const auto found = threads_.find(stream.id);
    return found != threads_.end() ? std::optional(found->second) : std::nullopt;
  }

  void Post(uint64_t thread, Callback callback) {
    const std::lock_guard lock(mutex_);
    due_[thread].push_back(std::move(callback));
    posted_.notify_all();
  }

  /// Programs call this in a loop, often before they subscribe, so its failures are not logged.
  void RunNext(int32_t timeout) {
    Require(timeout == -1 || timeout > 0, ACL_ERROR_INVALID_PARAM, "the timeout is {}, and must be -1 or above 0",
            timeout);
    const auto self = static_cast<uint64_t>(pthread_self());
    std::unique_lock lock(mutex_);
    std::deque<Callback>& due = due_[self];
    const auto has_work = [&] { return !due.empty(); };
    if (!has_work() && std::ranges::none_of(threads_, [&](const auto& entry) { return entry.second == self; }))
      throw Failure{
          .code = ACL_ERROR_RT_THREAD_SUBSCRIBE, .text = "this thread is subscribed to no stream", .is_quiet = true};
    if (timeout == -1) posted_.wait(lock, has_work);
    if (!posted_.wait_for(lock, std::chrono::milliseconds(timeout), has_work))
      throw Failure{.code = ACL_ERROR_RT_REPORT_TIMEOUT, .text = "no callback came in time", .is_quiet = true};
    const Callback callback = std::move(due.front());
    due.pop_front();
    lock.unlock();
    callback.Run();
  }

 private:
  std::mutex mutex_;
  std::condition_variable posted_;
  /// By the stream's ID.
  std::map<uint32_t, uint64_t> threads_;
  std::map<uint64_t, std::deque<Callback>> due_;
};

/// These are never destroyed, since the program's threads may outlive main.
Subscriptions& Reports() {
  static auto* const reports = new Subscriptions;
  return *reports;
}

Subscriptions& HostFunctions() {
  static auto* const functions = new Subscriptions;
  return *functions;
}

void Launch(const std::shared_ptr<Stream>& stream, Subscriptions& subscriptions, const Callback& callback,
            bool blocks_stream) {
  Require(callback.function != nullptr, ACL_ERROR_INVALID_PARAM, "the function is null");
  const auto post = [&subscriptions, callback, thread = subscriptions.ThreadOf(*stream),
                     device = stream->device.id()](std::shared_ptr<Marker> done) {
    const Callback due = {callback.function, callback.argument, std::move(done)};
    if (thread) return subscriptions.Post(*thread, due);
    std::thread([due, device] {
      UseDeviceOnThisThread(device);
      due.Run();
    }).detach();
  };
  Enqueue(stream, {HostTask{post, blocks_stream}});
  // The program may wait for the callback by means of its own, so even a shaken run must get that far.
  Streams& streams = ProcessSystem().streams();
  if (streams.is_shaken() && Graph::Capturing(*stream) == nullptr)
    streams.WaitFor(*streams.Record(stream), std::chrono::milliseconds(0));
}

}  // namespace

aclError aclrtLaunchHostFunc(aclrtStream stream, aclrtHostFunc fn, void* args) {
  return Call([&](Device& device) {
    Launch(RequireStream(device, stream), HostFunctions(), {fn, args}, /*blocks_stream=*/true);
  });
}

aclError aclrtLaunchCallback(aclrtCallback fn, void* userData, aclrtCallbackBlockType blockType, aclrtStream stream) {
  return Call([&](Device& device) {
    Require(Index(blockType) <= ACL_CALLBACK_BLOCK, ACL_ERROR_INVALID_PARAM, "{} is no way of blocking",
            Index(blockType));
    const std::shared_ptr<Stream> served = RequireStream(device, stream);
    Require(Reports().ThreadOf(*served).has_value(), ACL_ERROR_RT_STREAM_NO_CB_REG,
            "no thread serves the stream; call aclrtSubscribeReport first");
    Launch(served, Reports(), {fn, userData}, blockType == ACL_CALLBACK_BLOCK);
  });
}

aclError aclrtSubscribeReport(uint64_t threadId, aclrtStream stream) {
  return Call([&](Device& device) { Reports().Subscribe(threadId, *RequireStream(device, stream)); });
}

aclError aclrtUnSubscribeReport(uint64_t threadId, aclrtStream stream) {
  return Call([&](Device& device) { Reports().Unsubscribe(threadId, *RequireStream(device, stream)); });
}

aclError aclrtProcessReport(int32_t timeout) {
  return Call([&](Device&) { Reports().RunNext(timeout); });
}

aclError aclrtSubscribeHostFunc(uint64_t hostFuncThreadId, aclrtStream exeStream) {
  return Call([&](Device& device) { HostFunctions().Subscribe(hostFuncThreadId, *RequireStream(device, exeStream)); });
}

aclError aclrtUnSubscribeHostFunc(uint64_t hostFuncThreadId, aclrtStream exeStream) {
  return Call(
      [&](Device& device) { HostFunctions().Unsubscribe(hostFuncThreadId, *RequireStream(device, exeStream)); });
}

aclError aclrtProcessHostFunc(int32_t timeout) {
  return Call([&](Device&) { HostFunctions().RunNext(timeout); });
}
