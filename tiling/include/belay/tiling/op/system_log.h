// The toolkit's own logging calls, on which projects build their macros. Messages go to standard error, by BELAY_LOG.
#pragma once

#include <cstdint>

#include "belay/tiling/export.h"

#ifndef OPBASE_API
#define OPBASE_API BELAY_TILING_API
#endif

#define LOG_FUNC_VISIBILITY BELAY_TILING_API

/// Added to a module, it sends a message to the log of runs.
#define RUN_LOG_MASK 0x01000000

#define DLOG_ERROR 3
#define DLOG_WARN 2
#define DLOG_INFO 1
#define DLOG_DEBUG 0

// Labels in log lines, which the build files of operator repositories define.
#ifndef OPS_UTILS_LOG_SUB_MOD_NAME
#define OPS_UTILS_LOG_SUB_MOD_NAME "OP_TILING"
#endif
#ifndef OPS_UTILS_LOG_PACKAGE_TYPE
#define OPS_UTILS_LOG_PACKAGE_TYPE ""
#endif

// Modules.
enum { AICPU = 36, OP = 63, ASCENDCKERNEL = 75 };
enum { DLOG_TYPE_DEBUG, DLOG_TYPE_SECURITY, DLOG_TYPE_RUN };

extern "C" {
/// Gives 1 if messages of that level are printed.
BELAY_TILING_API int32_t CheckLogLevel(int32_t module, int32_t level);
/// Logs a message in printf's format.
BELAY_TILING_API void DlogRecord(int32_t module, int32_t level, const char* format, ...);
}

/// Each is DlogRecord at one level.
///@{
#define dlog_error(module, ...) DlogRecord(module, DLOG_ERROR, __VA_ARGS__)
#define dlog_warn(module, ...) DlogRecord(module, DLOG_WARN, __VA_ARGS__)
#define dlog_info(module, ...) DlogRecord(module, DLOG_INFO, __VA_ARGS__)
#define dlog_debug(module, ...) DlogRecord(module, DLOG_DEBUG, __VA_ARGS__)
///@}

#define AlogCheckDebugLevel CheckLogLevel
/// Is DlogRecord.
#define AlogRecord(module, type, level, ...) DlogRecord(module, level, __VA_ARGS__)
/// Is DlogRecord, with the name of a part of the module before the message.
#define DlogSub(module, part, level, format, ...) DlogRecord(module, level, "[%s]" format, part, ##__VA_ARGS__)

/// These log a message in printf's format, at the level in their name.
///@{
#define ASC_CPU_LOG_ERROR(...) DlogRecord(ASCENDCKERNEL, DLOG_ERROR, __VA_ARGS__)
#define ASC_CPU_LOG_WARNING(...) DlogRecord(ASCENDCKERNEL, DLOG_WARN, __VA_ARGS__)
#define ASC_CPU_LOG_INFO(...) DlogRecord(ASCENDCKERNEL, DLOG_INFO, __VA_ARGS__)
#define ASC_CPU_LOG_DEBUG(...) DlogRecord(ASCENDCKERNEL, DLOG_DEBUG, __VA_ARGS__)
///@}

/// These do nothing. They would repeat, for the framework, an error that their callers have just logged.
///@{
#define REPORT_INNER_ERR_MSG(code, ...) static_cast<void>(0)
#define REPORT_INNER_ERROR(code, ...) static_cast<void>(0)
#define REPORT_CALL_ERROR(code, ...) static_cast<void>(0)
#define REPORT_PREDEFINED_ERR_MSG(code, ...) static_cast<void>(0)
///@}
