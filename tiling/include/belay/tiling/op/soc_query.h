// The lower runtime's call by which host code reads one entry of the platform's table.
#pragma once

#include <cstring>
#include <string>

#include "belay/tiling/op/platform_manager.h"

#ifndef RT_ERROR_NONE
#define RT_ERROR_NONE 0
#endif

/// As GetPlatformRes, for the part in use. It gives the runtime's code for a bad parameter if the entry is unknown, or
/// if its text and a terminator take more than `maxLen` bytes.
inline int32_t rtGetSocSpec(const char* label, const char* key, char* val, uint32_t maxLen) {
  constexpr int32_t kBadParameter = 107000;
  std::string text;
  if (label == nullptr || key == nullptr || val == nullptr || !fe::PlatFormInfos().GetPlatformRes(label, key, text) ||
      text.size() >= maxLen)
    return kBadParameter;
  std::memcpy(val, text.c_str(), text.size() + 1);
  return RT_ERROR_NONE;
}
