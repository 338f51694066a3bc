#pragma once

#include <optional>

#include "runtime/operators/aclnn/objects.h"
#include "runtime/operators/arguments.h"

namespace belay::operators {

/// One tensor of a launch.
class Operand {
 public:
  /// How the kernel gets a tensor.
  enum class Passing : uint8_t {
    /// As a generated call passes it: in the shape of its view, and through a copy unless that is contiguous.
    kContiguous,
    /// As a hand-written layer passes it: its address and its storage shape, whatever its strides are.
    kAsItIs,
  };

  /// None for null. Values from the host become `host_type`, or else keep their own. Throws Error for a mistake.
  static std::vector<Operand> From(const detail::AclnnArgument& argument, std::optional<ge::DataType> host_type,
                                   Passing passing);

  /// For the host's functions. If they read its values, the data has those that the tensor has now.
  TensorView Describe(bool is_read_on_host) const;
  /// Before the kernel: has the stream ready the data, and returns its address.
  void* Gather(aclrtStream stream) const;
  /// After it: has the stream update the caller's view, and changes its shape if the kernel has chosen another.
  void Scatter(const std::vector<int64_t>& shape, aclrtStream stream) const;

  const aclTensor& tensor() const { return tensor_; }
  /// Null for values from the host.
  aclTensor* callers() const { return callers_; }

 private:
  Operand(const aclTensor* tensor, Passing passing);
  explicit Operand(const aclTensor& of_host) : tensor_(of_host), passed_(of_host) {}

  aclTensor tensor_;
  /// What the kernel gets, which shares the storage of `tensor_` unless it is a copy.
  aclTensor passed_;
  aclTensor* callers_ = nullptr;
};

}  // namespace belay::operators
