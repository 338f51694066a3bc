// One call of an operator, as its host functions see it.
#pragma once

#include "runtime/base/error.h"
#include "runtime/operators/combination.h"

namespace belay::operators {

/// The tensors of each parameter of the definition.
using Operands = std::vector<std::vector<gert::Tensor>>;

/// A host function has refused its arguments, or failed.
class HostError : public Error {
 public:
  using Error::Error;
};

/// A host function threw, or reported success and left what no launch can use. Unlike a refusal, that is always a bug.
class HostFault : public HostError {
 public:
  using HostError::HostError;
};

class Call {
 public:
  /// As on the device, host functions get the data only of the inputs that they declare, and null for the others.
  /// There is an attribute for each of the definition's.
  Call(const Signature& signature, const Operands& inputs, const Operands& outputs,
       const std::vector<detail::Attribute>& attributes);
  Call(const Call&) = delete;

  // Each throws HostError if the function fails. The first two return false if the operator has no such function.
  bool InferTypes();
  bool InferShapes();
  /// Does nothing if there is no kernel to run.
  void RunTiling();

  /// The parameter that an output tensor belongs to.
  size_t ParameterOfOutput(size_t output) const;
  /// Makes an output parameter share the memory of an input, as it does of one that has its name.
  void ShareMemory(size_t output, size_t input) { shared_inputs_[output] = input; }
  /// The input tensor whose memory an output tensor shares.
  std::optional<size_t> InputUpdatedBy(size_t output) const;

  /// False if every output is empty.
  bool NeedsKernel() const;

  const Signature& signature() const { return signature_; }
  gert::ComputeNodeInfo& node() { return node_; }
  const gert::ComputeNodeInfo& node() const { return node_; }
  uint64_t workspace_bytes() const;

 private:
  template <typename Context>
  void Invoke(std::string_view role, detail::HostFunction<Context> function);

  const Signature& signature_;
  fe::PlatFormInfos platform_;
  std::shared_ptr<void> compile_info_;
  std::unique_ptr<uint8_t[]> tiling_data_, workspaces_;
  gert::ComputeNodeInfo node_;
  std::map<size_t, size_t> shared_inputs_;
};

/// Such as "float16[8, 1024]".
std::string Describe(const gert::Tensor& tensor);

gert::Shape ToShape(const std::vector<int64_t>& extents);
std::vector<int64_t> ExtentsOf(const gert::Shape& shape);

}  // namespace belay::operators
