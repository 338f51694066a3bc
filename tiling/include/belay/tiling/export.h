#pragma once

#define BELAY_TILING_API __attribute__((visibility("default")))
