// PyTorch's streams as acl's. The ID of a stream is its handle, but for a device's default stream, which has the ID 0.
#pragma once

#include <c10/core/DeviceGuard.h>
#include <c10/core/Stream.h>

#include "torch_npu/csrc/core/npu/NPUFunctions.h"

namespace c10_npu {

class NPUStream {
 public:
  explicit NPUStream(c10::Stream stream) : stream_(stream) {
    TORCH_CHECK(stream.device().is_privateuseone(), "the stream is one of ", stream.device(), ", not of an NPU");
  }

  /// On the device, the argument says whether to wait for a queue of launches on the host. Here there is none.
  aclrtStream stream(bool /*need_empty*/ = true) const {
    if (id() != 0) return reinterpret_cast<aclrtStream>(id());
    const c10::DeviceGuard guard(device());
    aclrtStream handle = nullptr;
    NPU_CHECK_ERROR(aclrtCtxGetCurrentDefaultStream(&handle));
    return handle;
  }

  operator aclrtStream() const { return stream(); }
  operator c10::Stream() const { return stream_; }
  c10::Stream unwrap() const { return stream_; }

  c10::StreamId id() const { return stream_.id(); }
  c10::Device device() const { return stream_.device(); }
  c10::DeviceType device_type() const { return stream_.device_type(); }
  c10::DeviceIndex device_index() const { return stream_.device_index(); }

  bool query() const { return stream_.query(); }
  void synchronize() const { stream_.synchronize(); }

  bool operator==(const NPUStream& other) const { return stream_ == other.stream_; }
  bool operator!=(const NPUStream& other) const { return stream_ != other.stream_; }

 private:
  c10::Stream stream_;
};

namespace detail {

inline const c10::impl::DeviceGuardImplInterface& Devices() {
  return *c10::impl::getDeviceGuardImpl(c10::DeviceType::PrivateUse1);
}

inline c10::Device DeviceOrCurrent(c10::DeviceIndex index) {
  return {c10::DeviceType::PrivateUse1, index >= 0 ? index : current_device()};
}

}  // namespace detail

inline NPUStream getCurrentNPUStream(c10::DeviceIndex device = -1) {
  return NPUStream(detail::Devices().getStream(detail::DeviceOrCurrent(device)));
}

inline NPUStream getDefaultNPUStream(c10::DeviceIndex device = -1) {
  return NPUStream(detail::Devices().getDefaultStream(detail::DeviceOrCurrent(device)));
}

inline NPUStream getStreamFromPool(bool is_high_priority = false, c10::DeviceIndex device = -1) {
  return NPUStream(detail::Devices().getStreamFromGlobalPool(detail::DeviceOrCurrent(device), is_high_priority));
}

inline NPUStream getNPUStreamFromPool(c10::DeviceIndex device = -1) { return getStreamFromPool(false, device); }

inline void setCurrentNPUStream(NPUStream stream) { detail::Devices().exchangeStream(stream); }

}  // namespace c10_npu
