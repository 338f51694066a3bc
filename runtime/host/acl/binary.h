// A loaded binary, and its kernels.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "belay/host/kernel_handle.h"
#include "runtime/host/acl/handles.h"

namespace belay::detail::acl {

/// Where each parameter lies in a block of arguments, and then where the last one ends. On the device none is aligned
/// to less than `least_alignment`.
std::vector<size_t> OffsetsOf(const KernelHandle& kernel, size_t least_alignment = 4);

struct Function {
  static constexpr const char* kName = "function";
  static constexpr aclError kInvalidHandle = ACL_ERROR_RT_INVALID_HANDLE;

  std::string name;
  const KernelHandle& kernel;
  aclrtBinHandle binary;
};

class Binary {
 public:
  static constexpr const char* kName = "binary";
  static constexpr aclError kInvalidHandle = ACL_ERROR_RT_INVALID_HANDLE;

  /// Throws a Failure for anything but an intact binary of this version of Belay.
  explicit Binary(std::string_view contents);
  ~Binary();

  Function& Find(const std::string& name);

 private:
  void* library_;
  std::mutex mutex_;
  std::map<std::string, Function*> functions_;
};

}  // namespace belay::detail::acl
