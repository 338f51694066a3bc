// Runs plain C++ as a kernel. A body may capture the test's variables by reference.
#pragma once

#include <gmock/gmock.h>

#include <cstring>
#include <functional>
#include <string>
#include <vector>

#include "acl/acl.h"
#include "belay/basic_api/sync/barrier.h"
#include "belay/basic_api/tensor/global_tensor.h"
#include "belay/basic_api/tensor/local_tensor.h"
#include "belay/isa/target.h"

namespace belay::test {

struct Cores {
  uint32_t blocks = 1;
  uint8_t cube = 0;  ///< In each block.
  uint8_t vector = 1;
  bool auto_sync = true;
  detail::Arch arch = detail::kTargetArch;
  aclrtStream stream = nullptr;
};

/// Returns the text of the finding that stopped the launch, or "".
[[nodiscard]] std::string TryKernel(Cores cores, const std::function<void()>& body);
[[nodiscard]] inline std::string TryKernel(const std::function<void()>& body) { return TryKernel({}, body); }

/// Fails the test if the launch does.
void RunKernel(Cores cores, const std::function<void()>& body);
inline void RunKernel(const std::function<void()>& body) { RunKernel({}, body); }

/// Matches the result of TryKernel.
inline auto Finds(const std::string& kind, const std::string& words = "") {
  return testing::AllOf(testing::HasSubstr("[" + kind + "]"), testing::HasSubstr(words));
}

/// Calls `body` once for each SIMD target that this machine has.
void ForEachSimdTarget(const std::function<void()>& body);
/// Calls `body` with the given number of host threads, and so without the checker.
void WithThreads(uint32_t threads, const std::function<void()>& body);

/// Global memory. Create and read it outside kernels.
template <typename T>
class DeviceBuffer {
 public:
  explicit DeviceBuffer(const std::vector<T>& values) : size_(values.size()) {
    EXPECT_EQ(aclrtMalloc(reinterpret_cast<void**>(&data_), bytes(), ACL_MEM_MALLOC_HUGE_FIRST), ACL_SUCCESS);
    EXPECT_EQ(aclrtMemcpy(data_, bytes(), values.data(), bytes(), ACL_MEMCPY_HOST_TO_DEVICE), ACL_SUCCESS);
  }
  explicit DeviceBuffer(size_t size, T value = T{}) : DeviceBuffer(std::vector<T>(size, value)) {}
  ~DeviceBuffer() { aclrtFree(data_); }
  DeviceBuffer(const DeviceBuffer&) = delete;
  DeviceBuffer& operator=(const DeviceBuffer&) = delete;

  T* data() const { return data_; }
  size_t size() const { return size_; }
  size_t bytes() const { return size_ * sizeof(T); }

  template <typename As = T>
  AscendC::GlobalTensor<As> tensor() const {
    AscendC::GlobalTensor<As> view;
    view.SetGlobalBuffer(reinterpret_cast<As*>(data_), bytes() * 8 / detail::kBitsOf<As>);
    return view;
  }

  std::vector<T> Read() const {
    std::vector<T> values(size_);
    EXPECT_EQ(aclrtMemcpy(values.data(), bytes(), data_, bytes(), ACL_MEMCPY_DEVICE_TO_HOST), ACL_SUCCESS);
    return values;
  }

 private:
  T* data_ = nullptr;
  size_t size_;
};

/// Inside a kernel: writes `values` at byte `offset` of UB, ordered against every pipe, and returns their tensor.
template <typename T>
AscendC::LocalTensor<T> PlaceInUb(uint32_t offset, const std::vector<T>& values) {
  const AscendC::LocalTensor<T> tensor(AscendC::TPosition::VECCALC, offset, values.size());
  const auto bytes = static_cast<uint32_t>(values.size() * sizeof(T));
  AscendC::PipeBarrier<PIPE_ALL>();
  detail::Issue(detail::ScalarAccess{detail::ScalarAccess::Kind::kStore, detail::AddressOf(tensor), bytes});
  if (bytes != 0) std::memcpy(detail::AddressOf(tensor).host, values.data(), bytes);
  AscendC::PipeBarrier<PIPE_ALL>();
  return tensor;
}

/// Inside a kernel: the first `count` elements of an on-chip tensor, once every pipe has finished.
template <typename T>
std::vector<T> ReadOnChip(const AscendC::LocalTensor<T>& tensor, size_t count) {
  AscendC::PipeBarrier<PIPE_ALL>();
  const T* first = detail::AddressOf(tensor).template As<T>();
  return std::vector<T>(first, first + count);
}

template <typename T>
std::vector<T> ReadOnChip(const AscendC::LocalTensor<T>& tensor) {
  return ReadOnChip(tensor, tensor.GetSize());
}

}  // namespace belay::test
