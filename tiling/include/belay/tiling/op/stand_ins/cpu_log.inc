// Stands in for the framework's cust_op/, which leaves a kernel's messages in a workspace for the vendor's runtime to
// collect. Here they are printed at once, by BELAY_LOG.
#include <cstdarg>
#include <cstdio>

#include "belay/tiling/op/system_log.h"
#include "cust_cpu_utils.h"

#define BELAY_DEFINE_LOG(name, level)                                                        \
  void aicpu::CustCpuKernelUtils::name(CpuKernelContext& /*ctx*/, const char* format, ...) { \
    char message[1024]; /* The framework cuts a message at this length too. */               \
    va_list arguments;                                                                       \
    va_start(arguments, format);                                                             \
    std::vsnprintf(message, sizeof(message), format, arguments);                             \
    va_end(arguments);                                                                       \
    DlogRecord(AICPU, level, "%s", message);                                                 \
  }

BELAY_DEFINE_LOG(CustLogDebug, DLOG_DEBUG)
BELAY_DEFINE_LOG(CustLogInfo, DLOG_INFO)
BELAY_DEFINE_LOG(CustLogWarning, DLOG_WARN)
BELAY_DEFINE_LOG(CustLogError, DLOG_ERROR)
