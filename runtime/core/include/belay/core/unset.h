#pragma once

#include <stdint.h>

namespace belay::detail {

/// Under --sanitizer, every byte of an integer or a mask register has this value until the kernel sets it.
inline constexpr uint8_t kUnsetByte = 0xB6;

}  // namespace belay::detail
