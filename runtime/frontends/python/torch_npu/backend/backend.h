// The device `npu` of PyTorch. These sources are compiled as one file against the user's own torch, at the first
// import.
#pragma once

#include <ATen/core/Generator.h>
#include <ATen/core/Tensor.h>
#include <ATen/core/dispatch/Dispatcher.h>

#include "belay/host/for_frameworks.h"
#include "torch_npu/csrc/core/NPUStorageImpl.h"
#include "torch_npu/csrc/core/npu/NPUStream.h"

namespace belay::backend {

using detail::StreamWork;
using detail::TensorBytes;
using detail::UndefinedBytes;

inline constexpr c10::DeviceType kNpu = c10::DeviceType::PrivateUse1;

inline torch_npu::NPUStorageDesc& DescriptionOf(const at::Tensor& tensor) {
  return torch_npu::NPUBridge::GetNpuStorageImplDesc(tensor);
}

inline bool IsBlocked(const at::Tensor& tensor) {
  return tensor.is_privateuseone() && DescriptionOf(tensor).npu_format_ == ACL_FORMAT_FRACTAL_NZ;
}

// device.cpp
aclrtStream CurrentStream(c10::Device device);
bool IsCapturing(aclrtStream stream);
/// The generator of the CPU that draws the numbers for one of the device's, or for the device's default one.
at::Generator HostGeneratorOf(const std::optional<at::Generator>& generator, c10::Device device);

// memory.cpp
c10::Allocator* DeviceAllocator();
c10::Allocator* PinnedAllocator();
bool IsPinned(const void* address);
/// The memory that holds `address` is not freed before the stream has run what it is given until then.
void RecordUse(const void* address, aclrtStream stream);

// tensors.cpp
at::Tensor Empty(c10::IntArrayRef sizes, c10::ScalarType type, c10::Device device);
void ResizeStorage(const c10::Storage& storage, size_t bytes);

// fallback.cpp
/// Runs an operator's CPU kernel on the device's bytes, as a task of the current stream.
void RunOnHost(const c10::OperatorHandle& op, torch::jit::Stack* stack);

}  // namespace belay::backend
