// What an operator's host functions are given. Each context is a view of one Node.
//
// `index` counts the tensors that are present, and `ir` the parameters of the definition; they differ after an optional
// input that is left out, or a dynamic one. A getter gives null for what is not there.
#pragma once

#include "belay/tiling/op/node.h"
#include "belay/tiling/op/standard_headers.h"

namespace gert {

class KernelContext {
 public:
  explicit KernelContext(ComputeNodeInfo& node) : node_(&node) {}

 protected:
  ComputeNodeInfo* node_;
};

class ExtendedKernelContext : public KernelContext {
 public:
  using KernelContext::KernelContext;

  /// Gives the description of the whole call.
  const ComputeNodeInfo* GetComputeNodeInfo() const { return node_; }
  /// These give the name of the node, and the type of its operator.
  ///@{
  const char* GetNodeName() const { return node_->GetNodeName(); }
  const char* GetNodeType() const { return node_->GetNodeType(); }
  ///@}
  /// Gives the attributes, in the order of the definition.
  const RuntimeAttrs* GetAttrs() const { return node_->GetAttrs(); }

  /// These give the numbers of input and output tensors that are present.
  ///@{
  size_t GetComputeNodeInputNum() const { return node_->GetInputsNum(); }
  size_t GetComputeNodeOutputNum() const { return node_->GetOutputsNum(); }
  ///@}
  /// These say which tensors stand for one input or output of the definition.
  ///@{
  const AnchorInstanceInfo* GetIrInputInstanceInfo(size_t ir) const { return node_->GetInputInstanceInfo(ir); }
  const AnchorInstanceInfo* GetIrOutputInstanceInfo(size_t ir) const { return node_->GetOutputInstanceInfo(ir); }
  ///@}

  /// These give a tensor's element type and format.
  ///@{
  const CompileTimeTensorDesc* GetInputDesc(size_t index) const { return Input(index); }
  const CompileTimeTensorDesc* GetRequiredInputDesc(size_t ir) const { return Input(ir, 0); }
  const CompileTimeTensorDesc* GetOptionalInputDesc(size_t ir) const { return Input(ir, 0); }
  const CompileTimeTensorDesc* GetDynamicInputDesc(size_t ir, size_t instance) const { return Input(ir, instance); }
  const CompileTimeTensorDesc* GetOutputDesc(size_t index) const { return Output(index); }
  ///@}

  /// These give an input. Its data is null unless the operator declares that it reads the values, as with ValueDepend.
  ///@{
  const Tensor* GetInputTensor(size_t index) const { return Input(index); }
  const Tensor* GetRequiredInputTensor(size_t ir) const { return Input(ir, 0); }
  const Tensor* GetOptionalInputTensor(size_t ir) const { return Input(ir, 0); }
  const Tensor* GetDynamicInputTensor(size_t ir, size_t instance) const { return Input(ir, instance); }
  ///@}

 protected:
  const Tensor* Input(size_t index) const { return belay::detail::ElementOrNull(node_->inputs.tensors, index); }
  const Tensor* Input(size_t ir, size_t instance) const { return node_->inputs.Find(ir, instance); }
  Tensor* Output(size_t index) const { return belay::detail::ElementOrNull(node_->outputs.tensors, index); }
};

class InferShapeContext : public ExtendedKernelContext {
 public:
  using ExtendedKernelContext::ExtendedKernelContext;

  /// These give an input's shape.
  ///@{
  const Shape* GetInputShape(size_t index) const { return ShapeOf(Input(index)); }
  const Shape* GetRequiredInputShape(size_t ir) const { return ShapeOf(Input(ir, 0)); }
  const Shape* GetOptionalInputShape(size_t ir) const { return ShapeOf(Input(ir, 0)); }
  const Shape* GetDynamicInputShape(size_t ir, size_t instance) const { return ShapeOf(Input(ir, instance)); }
  ///@}
  /// Gives the shape of an output, for the inference to fill in.
  Shape* GetOutputShape(size_t index) {
    node_->outputs_given_to_inference.insert(index);
    return const_cast<Shape*>(ShapeOf(Output(index)));
  }

 private:
  static const Shape* ShapeOf(const Tensor* tensor) { return tensor != nullptr ? &tensor->GetOriginShape() : nullptr; }
};

/// Gives DT_UNDEFINED for what is not there.
class InferDataTypeContext : public ExtendedKernelContext {
 public:
  using ExtendedKernelContext::ExtendedKernelContext;

  /// These give a tensor's element type, or DT_UNDEFINED if it is not there.
  ///@{
  ge::DataType GetInputDataType(size_t index) const { return TypeOf(Input(index)); }
  ge::DataType GetRequiredInputDataType(size_t ir) const { return TypeOf(Input(ir, 0)); }
  ge::DataType GetOptionalInputDataType(size_t ir) const { return TypeOf(Input(ir, 0)); }
  ge::DataType GetDynamicInputDataType(size_t ir, size_t instance) const { return TypeOf(Input(ir, instance)); }
  ge::DataType GetOutputDataType(size_t index) const { return TypeOf(Output(index)); }
  ///@}
  /// Sets the element type of an output, or fails if there is no such output.
  ge::graphStatus SetOutputDataType(size_t index, ge::DataType type) {
    if (Output(index) == nullptr) return ge::GRAPH_FAILED;
    Output(index)->SetDataType(type);
    return ge::GRAPH_SUCCESS;
  }

 private:
  static ge::DataType TypeOf(const Tensor* tensor) {
    return tensor != nullptr ? tensor->GetDataType() : ge::DT_UNDEFINED;
  }
};

/// For graphs with unknown shapes. Every shape is known to Belay, so it makes no such context.
class InferShapeRangeContext : public ExtendedKernelContext {
 public:
  InferShapeRangeContext() = delete;

  /// Each gives null. Every shape is known to Belay, so it never calls the inference of ranges.
  ///@{
  const Range<Shape>* GetInputShapeRange(size_t /*index*/) const { return nullptr; }
  const Range<Shape>* GetRequiredInputShapeRange(size_t /*ir*/) const { return nullptr; }
  const Range<Shape>* GetOptionalInputShapeRange(size_t /*ir*/) const { return nullptr; }
  const Range<Shape>* GetDynamicInputShapeRange(size_t /*ir*/, size_t /*instance*/) const { return nullptr; }
  const TensorRange* GetInputTensorRange(size_t /*index*/) const { return nullptr; }
  const TensorRange* GetRequiredInputTensorRange(size_t /*ir*/) const { return nullptr; }
  const TensorRange* GetOptionalInputTensorRange(size_t /*ir*/) const { return nullptr; }
  Range<Shape>* GetOutputShapeRange(size_t /*index*/) { return nullptr; }
  ///@}
};

class TilingParseContext : public ExtendedKernelContext {
 public:
  using ExtendedKernelContext::ExtendedKernelContext;

  /// Gives the JSON text that describes the compiled operator.
  const char* GetCompiledJson() const { return node_->compiled_json; }
  /// Gives the SoC to tile for, which PlatformAscendC takes.
  fe::PlatFormInfos* GetPlatformInfo() const { return node_->platform; }
  /// Gives the compile info, for the function to fill in.
  template <typename T>
  T* GetCompiledInfo() {
    return static_cast<T*>(node_->compile_info);
  }
};

class TilingContext : public ExtendedKernelContext {
 public:
  using ExtendedKernelContext::ExtendedKernelContext;

  /// These give a tensor's shape, both as the model has it and as it is stored.
  ///@{
  const StorageShape* GetInputShape(size_t index) const { return ShapeOf(Input(index)); }
  const StorageShape* GetRequiredInputShape(size_t ir) const { return ShapeOf(Input(ir, 0)); }
  const StorageShape* GetOptionalInputShape(size_t ir) const { return ShapeOf(Input(ir, 0)); }
  const StorageShape* GetDynamicInputShape(size_t ir, size_t instance) const { return ShapeOf(Input(ir, instance)); }
  const StorageShape* GetOutputShape(size_t index) const { return ShapeOf(Output(index)); }
  ///@}

#define BELAY_NO_VIEW(Which, ...)                                         \
  bool Which##IsView(__VA_ARGS__) const { return false; }                 \
  const Stride* Get##Which##Stride(__VA_ARGS__) const { return nullptr; } \
  int64_t Get##Which##Offset(__VA_ARGS__) const { return -1; }
  /// These say that the tensor is no view, and give null strides and an offset of -1. Tensors are made contiguous
  /// before tiling.
  ///@{
  BELAY_NO_VIEW(Input, size_t)
  BELAY_NO_VIEW(RequiredInput, size_t)
  BELAY_NO_VIEW(OptionalInput, size_t)
  BELAY_NO_VIEW(DynamicInput, size_t, size_t)
  BELAY_NO_VIEW(Output, size_t)
  ///@}
#undef BELAY_NO_VIEW

  /// Gives the SoC to tile for, which PlatformAscendC takes.
  fe::PlatFormInfos* GetPlatformInfo() const { return node_->platform; }
  /// Gives the compile info that the TilingParse function has filled.
  template <typename T = void>
  const T* GetCompileInfo() const {
    return static_cast<const T*>(node_->compile_info);
  }
  /// These say whether results must be the same in every run, as under `belay op --deterministic`.
  ///@{
  int32_t GetDeterministic() const { return GetDeterministicLevel() != 0 ? 1 : 0; }
  int32_t GetDeterministicLevel() const {
    node_->was_asked_determinism = true;
    return node_->determinism;
  }
  ///@}

#define BELAY_TILING_CHOICE(Type, Setter, Getter, member) \
  Type Getter() const { return node_->choices.member; }   \
  ge::graphStatus Setter(Type value) {                    \
    node_->choices.member = value;                        \
    return ge::GRAPH_SUCCESS;                             \
  }
  /// These set and give the tiling key, which chooses the kernel's variant. A key that the kernel lacks is an error.
  BELAY_TILING_CHOICE(uint64_t, SetTilingKey, GetTilingKey, key)
  /// These set and give the number of blocks to launch. A sweep fails a tiling that succeeds with none.
  ///@{
  BELAY_TILING_CHOICE(uint32_t, SetBlockDim, GetBlockDim, blocks)
  BELAY_TILING_CHOICE(uint32_t, SetSimdNumBlocks, GetSimdNumBlocks, blocks)
  ///@}
  /// These set and give the number of AI CPU cores.
  ///@{
  BELAY_TILING_CHOICE(uint32_t, SetAicpuBlockDim, GetAicpuBlockDim, aicpu_blocks)
  BELAY_TILING_CHOICE(uint32_t, SetAicpuNumBlocks, GetAicpuNumBlocks, aicpu_blocks)
  ///@}
  /// These set and give the schedule mode. A kernel that calls SyncAll needs 1, and the checker warns without it.
  BELAY_TILING_CHOICE(uint32_t, SetScheduleMode, GetScheduleMode, schedule_mode)
  /// These set and give the bytes of dynamic UB that the launch asks for.
  ///@{
  BELAY_TILING_CHOICE(uint32_t, SetLocalMemorySize, GetLocalMemorySize, dynamic_ub_bytes)
  BELAY_TILING_CHOICE(uint32_t, SetDynUBufSize, GetDynUBufSize, dynamic_ub_bytes)
  ///@}
  /// These set and give the condition that goes with the tiling.
  BELAY_TILING_CHOICE(int32_t, SetTilingCond, GetTilingCond, condition)
  /// These set and say whether the outputs are written with atomic stores.
  BELAY_TILING_CHOICE(bool, SetNeedAtomic, NeedAtomic, needs_atomic)
#undef BELAY_TILING_CHOICE

  /// These give and set the grid and the block of a SIMT kernel.
  ///@{
  const Dim3* GetSimtGridDim() const { return &node_->choices.simt_grid; }
  const Dim3* GetSimtBlockDim() const { return &node_->choices.simt_block; }
  ge::graphStatus SetSimtGridDim(const Dim3& grid) {
    node_->choices.simt_grid = grid;
    return ge::GRAPH_SUCCESS;
  }
  ge::graphStatus SetSimtBlockDim(const Dim3& block) {
    node_->choices.simt_block = block;
    return ge::GRAPH_SUCCESS;
  }
  ///@}

  /// Gives the buffer whose bytes the kernel gets as its `tiling` argument.
  TilingData* GetRawTilingData() { return node_->tiling_data; }
  /// Gives the tiling data as a T to be filled in, and sets its size. It gives null if a T does not fit.
  template <typename T>
  T* GetTilingData() {
    TilingData* const raw = GetRawTilingData();
    if (raw == nullptr || raw->GetCapacity() < sizeof(T)) return nullptr;
    raw->SetDataSize(sizeof(T));
    return static_cast<T*>(raw->GetData());
  }

  /// Asks for `count` workspaces, and returns their sizes to be filled in.
  size_t* GetWorkspaceSizes(size_t count) {
    if (node_->workspaces == nullptr || node_->workspaces->SetSize(count) != ge::GRAPH_SUCCESS) return nullptr;
    return static_cast<size_t*>(node_->workspaces->MutableData());
  }
  /// Gives the number of workspaces that have been asked for.
  size_t GetWorkspaceNum() const { return node_->workspaces != nullptr ? node_->workspaces->GetSize() : 0; }

 private:
  static const StorageShape* ShapeOf(const Tensor* tensor) { return tensor != nullptr ? &tensor->GetShape() : nullptr; }
};

}  // namespace gert
