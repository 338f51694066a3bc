// What a framework's backend needs beyond acl's own calls, to do its built-in operators' work on the host's processor.
#pragma once

#include <memory>

#include "acl/acl.h"
#include "belay/base/stream_work.h"

namespace belay::detail {

/// As aclrtGetDevice, but a thread that has no context first gets that of the device which any thread chose last.
BELAY_API aclError GetOrSetDevice(int32_t* device_id);

/// Gives the work to the stream, or to the graph that is capturing it.
BELAY_API aclError SubmitWork(aclrtStream stream, StreamWork work);

/// Returns once the stream has run all that it has been given. The program does not learn that, so to the checker the
/// stream's work is still under way.
BELAY_API aclError CatchUp(aclrtStream stream);

/// Frees device or pinned memory after the stream's earlier tasks, as an allocator that reuses it in that order does.
BELAY_API aclError FreeOnStream(aclrtStream stream, void* memory);

/// Keeps `resources` until the stream has run all that it has been given or, in a capture, as long as the graph.
BELAY_API aclError KeepUntilDone(aclrtStream stream, std::shared_ptr<const void> resources);

/// For the `run` of a StreamWork. It finds none unless the checker is on.
BELAY_API std::vector<UndefinedBytes> FindUndefined(const TensorBytes& region);
/// For the same: these bytes decide something that the host sees, so the checker reports them.
BELAY_API void ReportUndefined(const UndefinedBytes& undefined);

/// From now on, findings say `name` for the allocation that starts there. An example is "a float16 tensor [8, 1024]".
BELAY_API void NameAllocation(const void* start, std::string name);

/// What aclGetRecentErrMsg gives next on this thread, for a library that fails in the manner of acl.
BELAY_API void SetRecentError(std::string text);

}  // namespace belay::detail
