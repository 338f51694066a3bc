#pragma once

#include <memory>

#include "acl/acl.h"
#include "runtime/base/error.h"

namespace belay::operators {

/// For a call of acl, which has already said what is wrong.
inline void RequireSuccess(aclError status) {
  if (status != ACL_SUCCESS) throw ToolFailed{1};
}

/// Copies at once, whatever the streams are doing.
void CopyBytes(void* to, const void* from, size_t bytes);

inline void CopyOnStream(void* to, const void* from, size_t bytes, aclrtStream stream) {
  RequireSuccess(aclrtMemcpyAsync(to, bytes, from, bytes, ACL_MEMCPY_DEFAULT, stream));
}

/// An allocation of exactly that size, so that the checker sees each overrun. Its copies share it.
class DeviceBuffer {
 public:
  explicit DeviceBuffer(size_t bytes, const void* contents = nullptr);

  void* get() const { return start_.get(); }

 private:
  std::shared_ptr<void> start_;
};

}  // namespace belay::operators
