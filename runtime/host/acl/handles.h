#pragma once

#include <memory>
#include <mutex>
#include <unordered_map>

#include "runtime/host/acl/call.h"

namespace belay::detail::acl {

/// The live objects of one kind, whose addresses are their handles. `T` has kName and kInvalidHandle.
template <typename T>
class Handles {
 public:
  /// Never destroyed, since programs release their handles in the destructors of their own statics.
  static Handles& All() {
    static auto* const all = new Handles;
    return *all;
  }

  template <typename... Args>
  T& Create(Args&&... args) {
    return Add(std::make_shared<T>(std::forward<Args>(args)...));
  }
  T& Add(const std::shared_ptr<T>& object) {
    const std::lock_guard lock(mutex_);
    return *(objects_[object.get()] = object);
  }
  /// Null for a handle of no live object.
  std::shared_ptr<T> Find(const void* handle) {
    const std::lock_guard lock(mutex_);
    const auto found = objects_.find(handle);
    return found != objects_.end() ? found->second : nullptr;
  }
  std::shared_ptr<T> Get(const void* handle) {
    std::shared_ptr<T> object = Find(handle);
    Require(object != nullptr, T::kInvalidHandle, "the {} was never created, or is destroyed", T::kName);
    return object;
  }
  void Destroy(const void* handle) {
    // This outlives the lock, since the object's destructor may call acl.
    const std::shared_ptr<T> object = Get(handle);
    const std::lock_guard lock(mutex_);
    objects_.erase(handle);
  }

 private:
  std::mutex mutex_;
  std::unordered_map<const void*, std::shared_ptr<T>> objects_;
};

}  // namespace belay::detail::acl
