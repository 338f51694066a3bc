#pragma once

#include <memory>

#include "acl/acl.h"
#include "runtime/base/error.h"

namespace belay::operators {

/// For a call of acl, which has already said what is wrong.
inline void RequireSuccess(aclError status) {
  if (status != ACL_SUCCESS) throw ToolFailed{1};
}

inline void CopyBytes(void* to, const void* from, size_t bytes) {
  RequireSuccess(aclrtMemcpy(to, bytes, from, bytes, ACL_MEMCPY_DEFAULT));
}

/// An allocation of exactly that size, so that the checker sees each overrun.
class DeviceBuffer {
 public:
  explicit DeviceBuffer(size_t bytes, const void* contents = nullptr) {
    void* start = nullptr;
    RequireSuccess(aclrtMalloc(&start, std::max<size_t>(bytes, 1), ACL_MEM_MALLOC_HUGE_FIRST));
    start_.reset(start);
    if (contents != nullptr) CopyBytes(start, contents, bytes);
  }

  void* get() const { return start_.get(); }

 private:
  std::unique_ptr<void, decltype(&aclrtFree)> start_{nullptr, &aclrtFree};
};

}  // namespace belay::operators
