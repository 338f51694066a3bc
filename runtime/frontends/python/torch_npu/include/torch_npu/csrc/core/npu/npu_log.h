// Extensions' own messages. On the device they go to the toolkit's log, which by default keeps only errors, and
// extensions warn there of each library that they look in. So only errors are printed.
#pragma once

#include <cstdio>

#define ASCEND_LOGE(format, ...) \
  static_cast<void>(std::fprintf(stderr, "torch_npu: error: " format "\n", ##__VA_ARGS__))
#define ASCEND_LOGW(...) static_cast<void>(sizeof(std::printf(__VA_ARGS__)))
#define ASCEND_LOGI(...) ASCEND_LOGW(__VA_ARGS__)
#define ASCEND_LOGD(...) ASCEND_LOGW(__VA_ARGS__)
