#pragma once

#include <cstdint>

struct PartialCopyTiling {
  int64_t count;
};
