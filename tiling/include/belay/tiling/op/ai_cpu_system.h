// What opbase's framework for AI CPU operators takes from the toolkit's headers.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <functional>
#include <map>
#include <string>

/// `MM_ENV_NAME` stands for the environment variable `NAME`.
#define MM_SYS_GET_ENV(variable, value) ((value) = std::getenv(&#variable[sizeof("MM_ENV_") - 1]))

namespace aicpu {

enum status_t { AICPU_ERROR_NONE, AICPU_ERROR_FAILED };

struct aicpuContext_t {
  uint32_t deviceId, tsId;
  int32_t hostPid;
  uint32_t vfId;
};

struct AsyncNotifyInfo {
  uint8_t waitType;
  uint32_t waitId;
  uint64_t taskId;
  uint32_t streamId, retCode;
  aicpuContext_t ctx;
};

inline constexpr char CONTEXT_KEY_OP_NAME[] = "opname";
inline constexpr char CONTEXT_KEY_WAIT_TYPE[] = "waitType";
inline constexpr char CONTEXT_KEY_WAIT_ID[] = "waitId";

/// Only the device's scheduler defines these. They are null here as they are on the vendor's hosts, and callers test
/// them.
///@{
__attribute__((weak)) status_t aicpuGetContext(aicpuContext_t* ctx);
__attribute__((weak)) status_t GetTaskAndStreamId(uint64_t& taskId, uint32_t& streamId);
__attribute__((weak)) status_t SetOpname(const std::string& opname);
__attribute__((weak)) status_t SetThreadLocalCtx(const std::string& key, const std::string& value);
///@}

}  // namespace aicpu
