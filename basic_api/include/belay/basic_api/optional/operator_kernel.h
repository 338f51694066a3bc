// What an operator's build puts before its kernel. That build defines TILING_KEY_VAR as a number, and belay-cc fills in
// the names that start with belay_ and are not declared here.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "belay/basic_api/optional/tiling_data.h"
#include "belay/basic_api/optional/type_codes.h"
#include "belay/basic_api/system/kernel_traits.h"
#include "belay/host/launch.h"

#define ASCENDC_TPL_KERNEL

// belay-cc reads these.
#undef REGISTER_TILING_DEFAULT
#undef REGISTER_TILING_FOR_TILINGKEY
#undef KERNEL_TASK_TYPE

/// Lets belay-cc find each test of the key. It is 0 to the preprocessor too.
inline constexpr int belay_key_test = 0;
#undef TILING_KEY_VAR
#undef TILING_KEY_IS
#define TILING_KEY_IS(key) (belay_key_test + TILING_KEY_VAR == (key))

namespace belay::detail {

/// Launches the kernel if it has `count` parameters. Returns how many it has.
template <typename... Parameters, size_t... kIndices>
size_t LaunchWithAddresses(void (*kernel)(Parameters...), const char* type, uint32_t blocks, uint32_t dynamic_ub_bytes,
                           bool is_batch_mode, void* stream, void* const* addresses, size_t count,
                           std::index_sequence<kIndices...> /*indices*/) {
  if (count == sizeof...(Parameters)) {
    ConfigureLaunch(blocks, dynamic_ub_bytes, stream);
    ConfigureOperatorLaunch(type, is_batch_mode);
    kernel(static_cast<Parameters>(addresses[kIndices])...);
  }
  return sizeof...(Parameters);
}

template <typename... Parameters, typename... Args>
size_t LaunchOperator(void (*kernel)(Parameters...), Args... args) {
  return LaunchWithAddresses(kernel, args..., std::index_sequence_for<Parameters...>());
}

}  // namespace belay::detail
