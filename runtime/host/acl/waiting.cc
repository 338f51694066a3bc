#include "runtime/host/acl/waiting.h"

namespace belay::detail::acl {
namespace {

thread_local int callback_depth = 0;

}  // namespace

std::shared_ptr<Stream> RequireStream(Device& device, aclrtStream handle) {
  if (handle == nullptr) return ProcessSystem().DefaultStreamOf(device);
  std::shared_ptr<Stream> stream = ProcessSystem().streams().Find(handle);
  Require(stream != nullptr, ACL_ERROR_RT_STREAM_CONTEXT, "the stream was never created, or is destroyed");
  return stream;
}

void RequireNotCaptured(const Stream& stream) {
  if (Graph::Capturing(stream) == nullptr) return;
  throw Failure{.code = ACL_ERROR_RT_STREAM_CAPTURED,
                .text = fmt::format("stream {} is being captured; call aclmdlRICaptureEnd first", stream.id),
                .finding = FindingKind::kBadParameter};
}

Graph::Scope& HeededCaptures() {
  thread_local Graph::Scope heeded = Graph::Scope::kAllThreads;
  return heeded;
}

void RequireDirectCallsAllowed() {
  if (!Graph::ForbidsDirectCalls(HeededCaptures())) return;
  throw Failure{.code = ACL_ERROR_RT_CAPTURE_MODE_NOT_SUPPORT,
                .text =
                    "during a capture, copies and fills must be asynchronous and their host memory pinned, unless "
                    "the mode is ACL_MODEL_RI_CAPTURE_MODE_RELAXED",
                .finding = FindingKind::kBadParameter};
}

CallbackScope::CallbackScope() { ++callback_depth; }

CallbackScope::~CallbackScope() { --callback_depth; }

Streams::Timeout TimeoutOf(int32_t milliseconds) {
  Require(milliseconds >= -1, ACL_ERROR_INVALID_PARAM, "the timeout is {}, and must be -1 or more", milliseconds);
  return milliseconds == -1 ? Streams::Timeout() : std::chrono::milliseconds(milliseconds);
}

void WaitFor(const Marker& marker, Streams::Timeout timeout, aclError code_if_late) {
  if (callback_depth != 0) {
    throw Failure{.code = ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
                  .text = "a callback cannot wait for a stream or an event, which may be waiting for the callback",
                  .finding = FindingKind::kDeadlock};
  }
  if (!ProcessSystem().streams().WaitFor(marker, timeout))
    throw Failure{code_if_late, fmt::format("the work is not done after {} ms", timeout->count())};
}

void Drain(const std::shared_ptr<Stream>& stream, Streams::Timeout timeout) {
  RequireNotCaptured(*stream);
  WaitFor(*ProcessSystem().streams().Record(stream), timeout, ACL_ERROR_RT_STREAM_SYNC_TIMEOUT);
}

void Synchronize(std::span<const std::shared_ptr<Stream>> streams, Streams::Timeout timeout) {
  for (const std::shared_ptr<Stream>& stream : streams) Drain(stream, timeout);
  std::optional<StreamError> first;
  for (const std::shared_ptr<Stream>& stream : streams) {
    std::optional<StreamError> error = ProcessSystem().streams().TakeError(*stream);
    if (!first) first = std::move(error);
  }
  RequireNoError(first);
}

aclError CodeOf(const StreamError& error) {
  switch (error.cause) {
    case StreamError::Cause::kRefused:
      return ACL_ERROR_RT_PARAM_INVALID;
    case StreamError::Cause::kAborted:
      return ACL_ERROR_RT_STREAM_ABORT;
    case StreamError::Cause::kWaitTimedOut:
      return ACL_ERROR_RT_WAIT_TIMEOUT;
    case StreamError::Cause::kPeerFailed:
      return ACL_ERROR_RT_INTERNAL_ERROR;
    case StreamError::Cause::kFaulted:
      break;
  }
  const bool never_ends =
      error.finding->kind == FindingKind::kDeadlock || error.finding->kind == FindingKind::kIncomplete;
  if (error.core == CoreKind::kVector)
    return never_ends ? ACL_ERROR_RT_VECTOR_CORE_TIMEOUT : ACL_ERROR_RT_VECTOR_CORE_EXCEPTION;
  return never_ends ? ACL_ERROR_RT_AICORE_TIMEOUT : ACL_ERROR_RT_AICORE_EXCEPTION;
}

void RequireNoError(const std::optional<StreamError>& error) {
  if (!error) return;
  if (error->finding) {
    const char* what = error->cause == StreamError::Cause::kPeerFailed ? "a task with other ranks" : "a kernel";
    throw Failure{.code = CodeOf(*error),
                  .text = fmt::format("{} stopped:\n{}", what, Format(*error->finding)),
                  .is_quiet = true};
  }
  const bool is_aborted = error->cause == StreamError::Cause::kAborted;
  throw Failure{CodeOf(*error),
                is_aborted ? "the stream's tasks were aborted" : "a wait of the stream ran out of time"};
}

}  // namespace belay::detail::acl
