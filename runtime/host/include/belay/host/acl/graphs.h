// Graphs. A captured stream runs nothing: its tasks are stored, and run at each replay. A stream that waits for an
// event of the capture joins it, and the first stream must wait for that one's last task before the capture ends.
#pragma once

#include "acl/acl_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/// Which threads may not copy or fill outside a stream during the capture: any, its own, or none.
typedef enum {
  ACL_MODEL_RI_CAPTURE_MODE_GLOBAL,
  ACL_MODEL_RI_CAPTURE_MODE_THREAD_LOCAL,
  ACL_MODEL_RI_CAPTURE_MODE_RELAXED
} aclmdlRICaptureMode;

typedef enum {
  ACL_MODEL_RI_CAPTURE_STATUS_NONE,
  ACL_MODEL_RI_CAPTURE_STATUS_ACTIVE,
  ACL_MODEL_RI_CAPTURE_STATUS_INVALIDATED
} aclmdlRICaptureStatus;

/// Starts to store the stream's tasks in a graph, in place of running them. The checker reports a wait for a stream
/// that is being captured.
BELAY_API aclError aclmdlRICaptureBegin(aclrtStream stream, aclmdlRICaptureMode mode);
/// Ends the capture, and gives the graph. Every stream that has joined it must have been waited for.
BELAY_API aclError aclmdlRICaptureEnd(aclrtStream stream, aclmdlRI* modelRI);
/// Says whether the stream is being captured, and into which graph.
BELAY_API aclError aclmdlRICaptureGetInfo(aclrtStream stream, aclmdlRICaptureStatus* status, aclmdlRI* modelRI);
/// Swaps `*mode` with this thread's, which says how far the thread heeds the modes of captures.
BELAY_API aclError aclmdlRICaptureThreadExchangeMode(aclmdlRICaptureMode* mode);
/// Adds one replay of the graph to the stream.
BELAY_API aclError aclmdlRIExecuteAsync(aclmdlRI modelRI, aclrtStream stream);
/// Destroys a graph.
BELAY_API aclError aclmdlRIDestroy(aclmdlRI modelRI);
/// Writes the tasks in the trace event format, with a row for each stream. Its times only give their order.
BELAY_API aclError aclmdlRIDebugJsonPrint(aclmdlRI modelRI, const char* path, uint32_t flags);

// The tasks of a group can be replaced by as many kernels. The update is a task of its own stream, so a replay should
// wait for an event with ACL_EVENT_EXTERNAL before the group.

typedef void* aclrtTaskGrp;

/// These mark the captured tasks between them as a group, which can be replaced later.
///@{
BELAY_API aclError aclmdlRICaptureTaskGrpBegin(aclrtStream stream);
BELAY_API aclError aclmdlRICaptureTaskGrpEnd(aclrtStream stream, aclrtTaskGrp* handle);
///@}
/// These replace a group's tasks by as many kernels, which are launched between the two calls.
///@{
BELAY_API aclError aclmdlRICaptureTaskUpdateBegin(aclrtStream stream, aclrtTaskGrp handle);
BELAY_API aclError aclmdlRICaptureTaskUpdateEnd(aclrtStream stream);
///@}

// A condition is a word of device memory. IF runs its first body unless the word is 0, and then its second. WHILE
// repeats its body until the word is 0. SWITCH runs the body that the word numbers, if there is one.

typedef void* aclmdlRICondHandle;
/// With this flag, each replay begins by setting the word to its default.
typedef enum { ACL_MODEL_RI_COND_HANDLE_ASSIGN_DEFAULT = 1 } aclmdlRICondHandleFlag;
typedef enum {
  ACL_MODEL_RI_COND_TYPE_IF,
  ACL_MODEL_RI_COND_TYPE_WHILE,
  ACL_MODEL_RI_COND_TYPE_SWITCH
} aclmdlRICondTaskType;

typedef struct tagAclmdlRICondTaskParams {
  aclmdlRICondHandle handle;
  aclmdlRICondTaskType type;
  uint32_t size;
  /// Gets `size` empty bodies, for aclmdlRICaptureToModelRIBegin.
  aclmdlRI* modelRIArray;
} aclmdlRICondTaskParams;

/// Makes a condition for the graph, with the value that it has at first.
BELAY_API aclError aclmdlRICondHandleCreate(aclmdlRI modelRI, uint32_t defaultLaunchValue, aclmdlRICondHandleFlag flag,
                                            aclmdlRICondHandle* handle);
/// Gives the address of the condition's word in device memory, for a kernel to write.
BELAY_API aclError aclmdlRICondHandleGetCondPtr(aclmdlRICondHandle handle, uint64_t** ptr);
/// Adds an IF, a WHILE or a SWITCH to the graph that the stream is being captured into, and gives its empty bodies.
BELAY_API aclError aclmdlRIAddCondTask(aclmdlRICondTaskParams params, aclrtStream stream, uint32_t flags);
/// Starts to capture the stream into one of those bodies.
BELAY_API aclError aclmdlRICaptureToModelRIBegin(aclrtStream stream, aclmdlRI modelRI, aclmdlRICaptureMode mode);

// A graph can also be built from persistent streams. A replay starts the heads, these start the others, and it is over
// when one reaches its aclmdlRIEndTask. Events between such streams are refused.

#define ACL_MODEL_STREAM_FLAG_HEAD 0U
#define ACL_MODEL_STREAM_FLAG_DEFAULT 0x7FFFFFFFU

typedef enum {
  ACL_RT_EQUAL,
  ACL_RT_NOT_EQUAL,
  ACL_RT_GREATER,
  ACL_RT_GREATER_OR_EQUAL,
  ACL_RT_LESS,
  ACL_RT_LESS_OR_EQUAL
} aclrtCondition;
typedef enum { ACL_RT_SWITCH_INT32, ACL_RT_SWITCH_INT64 } aclrtCompareDataType;

/// Starts a graph that is built from persistent streams.
BELAY_API aclError aclmdlRIBuildBegin(aclmdlRI* modelRI, uint32_t flag);
/// These add a persistent stream to the graph, and take it out. A replay starts the streams that are bound with
/// ACL_MODEL_STREAM_FLAG_HEAD.
///@{
BELAY_API aclError aclmdlRIBindStream(aclmdlRI modelRI, aclrtStream stream, uint32_t flag);
BELAY_API aclError aclmdlRIUnbindStream(aclmdlRI modelRI, aclrtStream stream);
///@}
/// Adds the task at which a replay is over.
BELAY_API aclError aclmdlRIEndTask(aclmdlRI modelRI, aclrtStream stream);
/// Ends the building, after which the graph can be replayed.
BELAY_API aclError aclmdlRIBuildEnd(aclmdlRI modelRI, void* reserve);
/// Adds a task to `stream` that starts `activeStream`.
BELAY_API aclError aclrtActiveStream(aclrtStream activeStream, aclrtStream stream);
/// If the comparison holds, starts `trueStream` and leaves out the rest of `stream`.
BELAY_API aclError aclrtSwitchStream(void* leftValue, aclrtCondition cond, void* rightValue,
                                     aclrtCompareDataType dataType, aclrtStream trueStream, aclrtStream falseStream,
                                     aclrtStream stream);

#ifdef __cplusplus
}
#endif
