#pragma once

#include <algorithm>
#include <list>

#include <mutex>
#include "runtime/host/acl/call.h"

namespace belay::detail::acl {

/// The live objects of one kind, whose addresses are their handles.
template <typename T>
class Handles {
 public:
  /// Never destroyed, since programs release their handles in the destructors of their own statics.
  static Handles& All() {
    static auto* const all = new Handles;
    return *all;
  }

  T& Create() {
    const std::lock_guard lock(mutex_);
    return objects_.emplace_back();
  }
  T& Get(const void* handle) {
    const std::lock_guard lock(mutex_);
    return *Find(handle);
  }
  void Destroy(const void* handle) {
    const std::lock_guard lock(mutex_);
    objects_.erase(Find(handle));
  }

 private:
  auto Find(const void* handle) {
    const auto found = std::ranges::find_if(objects_, [&](const T& each) { return &each == handle; });
    Require(found != objects_.end(), T::kInvalidHandle, "the {} was never created, or is destroyed", T::kName);
    return found;
  }

  std::mutex mutex_;
  std::list<T> objects_;
};

}  // namespace belay::detail::acl
