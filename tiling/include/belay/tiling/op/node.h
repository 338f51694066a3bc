// One call of an operator: all that its contexts read and write.
#pragma once

#include <set>
#include <vector>

#include "belay/tiling/op/attribute.h"
#include "belay/tiling/op/type_utils.h"

namespace fe {
class PlatFormInfos;
}

namespace belay::detail {

template <typename Vector>
auto ElementOrNull(Vector& vector, size_t index) {
  return index < vector.size() ? &vector[index] : nullptr;
}

}  // namespace belay::detail

namespace gert {

struct Dim3 {
  Dim3(uint32_t width, uint32_t height = 1, uint32_t depth = 1) : x(width), y(height), z(depth) {}
  uint32_t x, y, z;
};

/// The tensors that stand for one input or output of the definition: none for an optional one that is left out, and
/// any number for a dynamic one.
class AnchorInstanceInfo {
 public:
  AnchorInstanceInfo(size_t start, size_t count) : start_(start), count_(count) {}
  /// These give the index of the first of those tensors, and their number.
  ///@{
  size_t GetInstanceStart() const { return start_; }
  size_t GetInstanceNum() const { return count_; }
  ///@}

 private:
  size_t start_, count_;
};

}  // namespace gert

namespace belay::detail {

/// The inputs of a call, or its outputs.
struct NodeTensors {
  /// Adds those of the definition's next parameter.
  void AddParameter(const std::vector<gert::Tensor>& instances) {
    parameters.emplace_back(tensors.size(), instances.size());
    tensors.insert(tensors.end(), instances.begin(), instances.end());
  }

  const gert::Tensor* Find(size_t parameter, size_t instance) const {
    if (parameter >= parameters.size() || instance >= parameters[parameter].GetInstanceNum()) return nullptr;
    return ElementOrNull(tensors, parameters[parameter].GetInstanceStart() + instance);
  }

  std::vector<gert::Tensor> tensors;
  std::vector<gert::AnchorInstanceInfo> parameters;
};

/// What a tiling function decides, besides its data and workspaces.
struct TilingChoices {
  uint64_t key = 0;
  uint32_t blocks = 0, aicpu_blocks = 0, schedule_mode = 0, dynamic_ub_bytes = 0;
  int32_t condition = 0;
  bool needs_atomic = false;
  gert::Dim3 simt_grid = {0, 0, 0}, simt_block = {0, 0, 0};
};

struct Node {
  /// Adds the next attribute of the definition.
  void AddAttribute(const Attribute& attribute) {
    attribute_values.push_back(attribute);
    attributes.belay_append(attribute.data());
  }

  ge::AscendString name, type;
  NodeTensors inputs, outputs;
  std::vector<Attribute> attribute_values;
  gert::RuntimeAttrs attributes;

  // These belong to whoever makes the node.
  const char* compiled_json = "{}";
  fe::PlatFormInfos* platform = nullptr;
  void* compile_info = nullptr;
  int32_t determinism = 0;
  gert::TilingData* tiling_data = nullptr;
  gert::ContinuousVector* workspaces = nullptr;

  TilingChoices choices;

  // What the host functions have asked for.
  bool was_asked_determinism = false;
  std::set<size_t> outputs_given_to_inference;
};

}  // namespace belay::detail

namespace gert {

class ComputeNodeInfo : public belay::detail::Node {
 public:
  /// These give the name of the node, and the type of its operator.
  ///@{
  const char* GetNodeName() const { return name.GetString(); }
  const char* GetNodeType() const { return type.GetString(); }
  ///@}
  /// Gives the attributes, in the order of the definition.
  const RuntimeAttrs* GetAttrs() const { return &attributes; }

  /// These give the numbers of input and output tensors that are present.
  ///@{
  size_t GetInputsNum() const { return inputs.tensors.size(); }
  size_t GetOutputsNum() const { return outputs.tensors.size(); }
  ///@}
  /// Gives an input's element type and format, or null beyond the last.
  const CompileTimeTensorDesc* GetInputTdInfo(size_t index) const {
    return belay::detail::ElementOrNull(inputs.tensors, index);
  }
  /// Gives an output's element type and format, to be changed. It is const, as the vendor's is, because a context gives
  /// its node only as const.
  CompileTimeTensorDesc* MutableOutputTdInfo(size_t index) const {
    return const_cast<Tensor*>(belay::detail::ElementOrNull(outputs.tensors, index));
  }
  /// Gives an output's element type and format, or null beyond the last.
  const CompileTimeTensorDesc* GetOutputTdInfo(size_t index) const {
    return belay::detail::ElementOrNull(outputs.tensors, index);
  }

  /// These give the numbers of inputs and outputs in the definition.
  ///@{
  size_t GetIrInputsNum() const { return inputs.parameters.size(); }
  size_t GetIrOutputsNum() const { return outputs.parameters.size(); }
  ///@}
  /// These say which tensors stand for one input or output of the definition.
  ///@{
  auto GetInputInstanceInfo(size_t ir) const { return belay::detail::ElementOrNull(inputs.parameters, ir); }
  auto GetOutputInstanceInfo(size_t ir) const { return belay::detail::ElementOrNull(outputs.parameters, ir); }
  ///@}
};

}  // namespace gert
