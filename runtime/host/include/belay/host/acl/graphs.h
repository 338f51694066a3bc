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

BELAY_API aclError aclmdlRICaptureBegin(aclrtStream stream, aclmdlRICaptureMode mode);
BELAY_API aclError aclmdlRICaptureEnd(aclrtStream stream, aclmdlRI* modelRI);
BELAY_API aclError aclmdlRICaptureGetInfo(aclrtStream stream, aclmdlRICaptureStatus* status, aclmdlRI* modelRI);
/// Swaps `*mode` with this thread's, which says how far the thread heeds the modes of captures.
BELAY_API aclError aclmdlRICaptureThreadExchangeMode(aclmdlRICaptureMode* mode);
BELAY_API aclError aclmdlRIExecuteAsync(aclmdlRI modelRI, aclrtStream stream);
BELAY_API aclError aclmdlRIDestroy(aclmdlRI modelRI);
/// Writes the tasks in the trace event format, with a row for each stream. Its times only give their order.
BELAY_API aclError aclmdlRIDebugJsonPrint(aclmdlRI modelRI, const char* path, uint32_t flags);

#ifdef __cplusplus
}
#endif
