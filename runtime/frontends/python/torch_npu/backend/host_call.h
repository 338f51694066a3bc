// A call of an aten operator, in a form that the CPU's kernel can run any number of times.
#pragma once

#include "backend.h"

namespace belay::backend {

/// FRACTAL_NZ keeps a matrix of M by N as [N / n0, M / 16, 16, n0], padded with zeros.
std::vector<int64_t> BlockedShape(c10::IntArrayRef sizes, c10::ScalarType type);

/// It owns none of the device's memory, as a task of a graph does not.
class HostCall {
 public:
  /// The storage of one or more arguments.
  struct Buffer {
    std::byte* start;
    size_t bytes;
    torch_npu::NPUStorageDesc description;
    bool is_written = false;
  };

  /// An argument that is on the device.
  struct Operand {
    size_t buffer;
    /// A tensor of the CPU, which only gives the type, the shape and the strides.
    at::Tensor layout;
    TensorBytes region;
    bool is_read, is_written;
  };

  struct Outcome {
    /// As the kernel returned them.
    torch::jit::Stack results;
    /// What the kernel saw for each operand. It may have resized one that it writes.
    std::vector<at::Tensor> operands;
  };

  /// `operands` gets the device's own tensor for each.
  HostCall(const c10::OperatorHandle& op, c10::ArrayRef<c10::IValue> arguments, c10::Device device,
           std::vector<at::Tensor>& operands);

  const c10::OperatorHandle& op() const { return op_; }
  const std::vector<Buffer>& buffers() const { return buffers_; }
  const std::vector<Operand>& operands() const { return operands_; }

  /// `starts` says where each buffer's bytes are: in the device's memory, or in a copy.
  Outcome Run(const std::vector<std::byte*>& starts) const;

 private:
  c10::OperatorHandle op_;
  torch::jit::Stack arguments_;
  std::vector<Buffer> buffers_;
  std::vector<Operand> operands_;
};

/// `value` with `change(tensor)` in place of each tensor that it is or lists.
c10::IValue MapTensors(const c10::IValue& value, const std::function<at::Tensor(const at::Tensor&)>& change);

}  // namespace belay::backend
