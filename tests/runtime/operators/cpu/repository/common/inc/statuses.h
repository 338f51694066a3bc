#pragma once

#include <cstdint>

constexpr uint32_t kDone = 0, kRefused = 1;
