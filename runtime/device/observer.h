#pragma once

#include <cstddef>

#include "belay/base/stream_work.h"
#include "runtime/core/core_observer.h"
#include "runtime/device/global_memory.h"

namespace belay::detail {

class KernelRun;
struct Finding;

/// Watches a device and its cores. The calls that are declared here come one at a time.
class BELAY_EXPORT Observer : public CoreObserver {
 public:
  virtual void OnAllocate(const Allocation& /*allocation*/) {}
  virtual void OnFree(const Allocation& /*allocation*/) {}
  /// The host copies or, if `from` is null, fills. Either side may be ordinary host memory.
  virtual void OnHostCopy(const void* /*to*/, const void* /*from*/, size_t /*bytes*/) {}
  /// For StreamWork: appends the undefined bytes of a region, and takes note of those that the work has made from them.
  virtual void FindUndefined(const TensorBytes& /*region*/, std::vector<UndefinedBytes>& /*found*/) {}
  virtual void OnUndefinedResult(const UndefinedBytes& /*undefined*/) {}

  virtual void OnLaunchBegin(const KernelRun& /*run*/) {}
  virtual void OnLaunchEnd(const KernelRun& /*run*/) {}
  /// A launch has ended in error. Returns true to report the finding in place of the device's sink.
  virtual bool TakeFinding(const Finding& /*finding*/) { return false; }
};

}  // namespace belay::detail
