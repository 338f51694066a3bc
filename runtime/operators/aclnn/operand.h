#pragma once

#include <optional>

#include "belay/aclnn/generated_calls.h"
#include "runtime/operators/aclnn/objects.h"
#include "runtime/operators/arguments.h"
#include "runtime/operators/device_buffer.h"

namespace belay::operators {

/// One tensor of an aclnn call. The kernel gets a contiguous copy of a view, and of values from the host.
class Operand {
 public:
  /// None for null. Values from the host become `host_type`, or else keep their own. Throws Error for a mistake.
  static std::vector<Operand> From(const detail::AclnnArgument& argument, std::optional<ge::DataType> host_type);

  /// Describes the contiguous data, with the values that it has now, for the host's functions to read.
  TensorView Describe();
  /// Before the kernel: has the stream ready that data, and returns its address.
  void* Gather(aclrtStream stream);
  /// After it: has the stream update the caller's view, and changes its shape if the stored one has changed.
  void Scatter(const std::vector<int64_t>& shape, aclrtStream stream);

  ge::DataType type() const { return static_cast<ge::DataType>(view_.type); }
  void PointTo(void* data) { view_.data = data; }

 private:
  explicit Operand(const aclTensor* tensor);
  Operand(ge::DataType type, std::vector<int64_t> shape, const std::vector<long double>& values);

  const std::vector<int64_t>& StoredShape() const;
  char* start() const;
  bool IsContiguous() const;
  /// Calls `copy(place in the view, place in the contiguous data, bytes)` for each run of elements.
  template <typename Copy>
  void ForEachRun(Copy copy) const;

  aclTensor view_;
  aclTensor* callers_ = nullptr;
  std::optional<DeviceBuffer> copy_;
};

}  // namespace belay::operators
