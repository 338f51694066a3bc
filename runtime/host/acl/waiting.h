// How acl calls find a stream and wait for it, and when they may not.
#pragma once

#include "runtime/host/acl/call.h"
#include "runtime/host/graph.h"

namespace belay::detail::acl {

/// A null handle is the default stream of `device`.
std::shared_ptr<Stream> RequireStream(Device& device, aclrtStream handle);
void RequireNotCaptured(const Stream& stream);
/// For a call that reaches memory without a stream, which some modes of capture forbid.
void RequireDirectCallsAllowed();
/// Which captures this thread heeds for that.
Graph::Scope& HeededCaptures();

/// While it lives, this thread is in one of the program's callbacks, where a wait would be for itself.
class CallbackScope {
 public:
  CallbackScope();
  ~CallbackScope();
  CallbackScope(const CallbackScope&) = delete;
};

/// From acl's milliseconds, where -1 stands for none.
Streams::Timeout TimeoutOf(int32_t milliseconds);
/// Fails with `code_if_late` when the time runs out.
void WaitFor(const Marker& marker, Streams::Timeout timeout, aclError code_if_late);
/// Waits for all that the stream has been given, and leaves its error with it.
void Drain(const std::shared_ptr<Stream>& stream, Streams::Timeout timeout = {});
/// The same, and then fails with the first of the streams' errors, which it clears.
void Synchronize(std::span<const std::shared_ptr<Stream>> streams, Streams::Timeout timeout = {});

aclError CodeOf(const StreamError& error);
void RequireNoError(const std::optional<StreamError>& error);

}  // namespace belay::detail::acl
