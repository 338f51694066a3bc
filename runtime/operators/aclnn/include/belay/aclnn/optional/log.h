// The logging and checking macros of hand-written aclnn layers. Those of tiling code have the same names, and take a
// subject first.
#pragma once

#include "aclnn/acl_meta.h"
#include "belay/tiling/op/system_log.h"

namespace belay::detail {

/// An error is also kept for aclGetRecentErrMsg, unless it only follows from an earlier one.
BELAY_API void LogFromAclnnLayer(int level, bool is_cause, const char* file, int line, const char* format, ...);

}  // namespace belay::detail

#undef OP_LOGD
#undef OP_LOGI
#undef OP_LOGW
#undef OP_LOGE
#undef OP_LOGE_WITHOUT_REPORT

#define BELAY_ACLNN_LOG(level, is_cause, ...) \
  ::belay::detail::LogFromAclnnLayer(level, is_cause, __FILE__, __LINE__, __VA_ARGS__)
#define OP_LOGD(...) BELAY_ACLNN_LOG(DLOG_DEBUG, false, __VA_ARGS__)
#define OP_LOGI(...) BELAY_ACLNN_LOG(DLOG_INFO, false, __VA_ARGS__)
#define OP_LOGW(...) BELAY_ACLNN_LOG(DLOG_WARN, false, __VA_ARGS__)
#define OP_LOGE(status, ...) BELAY_ACLNN_LOG(DLOG_ERROR, true, __VA_ARGS__)
#define OP_LOGE_WITHOUT_REPORT(status, ...) BELAY_ACLNN_LOG(DLOG_ERROR, false, __VA_ARGS__)

#ifndef likely
/// These tell the compiler which way a condition usually goes.
///@{
#define likely(condition) __builtin_expect(static_cast<bool>(condition), 1)
#define unlikely(condition) __builtin_expect(static_cast<bool>(condition), 0)
///@}
#endif

/// Unless `holds` is true, runs the statement `log` and then the statement `leave`.
#define OP_CHECK(holds, log, leave) \
  do {                              \
    if (holds) break;               \
    log;                            \
    leave;                          \
  } while (false)

/// Runs `log` unless `holds` is true, and goes on.
#define OP_CHECK_NO_RETURN(holds, log) OP_CHECK(holds, log, )
/// Logs the condition and returns `result` from the caller, unless `holds` is true.
#define CHECK_RET(holds, result) OP_CHECK(holds, OP_LOGE_WITHOUT_REPORT(, "%s does not hold", #holds), return result)
/// Logs the message and returns `status` from the caller, unless `holds` is true.
#define CHECK_COND(holds, status, ...) OP_CHECK(holds, OP_LOGE(status, __VA_ARGS__), return status)
