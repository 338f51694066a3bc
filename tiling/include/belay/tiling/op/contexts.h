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

  const ComputeNodeInfo* GetComputeNodeInfo() const { return node_; }
  const char* GetNodeName() const { return node_->GetNodeName(); }
  const char* GetNodeType() const { return node_->GetNodeType(); }
  const RuntimeAttrs* GetAttrs() const { return node_->GetAttrs(); }

  size_t GetComputeNodeInputNum() const { return node_->GetInputsNum(); }
  size_t GetComputeNodeOutputNum() const { return node_->GetOutputsNum(); }
  const AnchorInstanceInfo* GetIrInputInstanceInfo(size_t ir) const { return node_->GetInputInstanceInfo(ir); }
  const AnchorInstanceInfo* GetIrOutputInstanceInfo(size_t ir) const { return node_->GetOutputInstanceInfo(ir); }

  const CompileTimeTensorDesc* GetInputDesc(size_t index) const { return Input(index); }
  const CompileTimeTensorDesc* GetRequiredInputDesc(size_t ir) const { return Input(ir, 0); }
  const CompileTimeTensorDesc* GetOptionalInputDesc(size_t ir) const { return Input(ir, 0); }
  const CompileTimeTensorDesc* GetDynamicInputDesc(size_t ir, size_t instance) const { return Input(ir, instance); }
  const CompileTimeTensorDesc* GetOutputDesc(size_t index) const { return Output(index); }

  const Tensor* GetInputTensor(size_t index) const { return Input(index); }
  const Tensor* GetRequiredInputTensor(size_t ir) const { return Input(ir, 0); }
  const Tensor* GetOptionalInputTensor(size_t ir) const { return Input(ir, 0); }
  const Tensor* GetDynamicInputTensor(size_t ir, size_t instance) const { return Input(ir, instance); }

 protected:
  const Tensor* Input(size_t index) const { return belay::detail::ElementOrNull(node_->inputs.tensors, index); }
  const Tensor* Input(size_t ir, size_t instance) const { return node_->inputs.Find(ir, instance); }
  Tensor* Output(size_t index) const { return belay::detail::ElementOrNull(node_->outputs.tensors, index); }
};

class InferShapeContext : public ExtendedKernelContext {
 public:
  using ExtendedKernelContext::ExtendedKernelContext;

  const Shape* GetInputShape(size_t index) const { return ShapeOf(Input(index)); }
  const Shape* GetRequiredInputShape(size_t ir) const { return ShapeOf(Input(ir, 0)); }
  const Shape* GetOptionalInputShape(size_t ir) const { return ShapeOf(Input(ir, 0)); }
  const Shape* GetDynamicInputShape(size_t ir, size_t instance) const { return ShapeOf(Input(ir, instance)); }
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

  ge::DataType GetInputDataType(size_t index) const { return TypeOf(Input(index)); }
  ge::DataType GetRequiredInputDataType(size_t ir) const { return TypeOf(Input(ir, 0)); }
  ge::DataType GetOptionalInputDataType(size_t ir) const { return TypeOf(Input(ir, 0)); }
  ge::DataType GetDynamicInputDataType(size_t ir, size_t instance) const { return TypeOf(Input(ir, instance)); }
  ge::DataType GetOutputDataType(size_t index) const { return TypeOf(Output(index)); }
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

  const Range<Shape>* GetInputShapeRange(size_t /*index*/) const { return nullptr; }
  const Range<Shape>* GetRequiredInputShapeRange(size_t /*ir*/) const { return nullptr; }
  const Range<Shape>* GetOptionalInputShapeRange(size_t /*ir*/) const { return nullptr; }
  const Range<Shape>* GetDynamicInputShapeRange(size_t /*ir*/, size_t /*instance*/) const { return nullptr; }
  const TensorRange* GetInputTensorRange(size_t /*index*/) const { return nullptr; }
  const TensorRange* GetRequiredInputTensorRange(size_t /*ir*/) const { return nullptr; }
  const TensorRange* GetOptionalInputTensorRange(size_t /*ir*/) const { return nullptr; }
  Range<Shape>* GetOutputShapeRange(size_t /*index*/) { return nullptr; }
};

class TilingParseContext : public ExtendedKernelContext {
 public:
  using ExtendedKernelContext::ExtendedKernelContext;

  const char* GetCompiledJson() const { return node_->compiled_json; }
  fe::PlatFormInfos* GetPlatformInfo() const { return node_->platform; }
  template <typename T>
  T* GetCompiledInfo() {
    return static_cast<T*>(node_->compile_info);
  }
};

class TilingContext : public ExtendedKernelContext {
 public:
  using ExtendedKernelContext::ExtendedKernelContext;

  const StorageShape* GetInputShape(size_t index) const { return ShapeOf(Input(index)); }
  const StorageShape* GetRequiredInputShape(size_t ir) const { return ShapeOf(Input(ir, 0)); }
  const StorageShape* GetOptionalInputShape(size_t ir) const { return ShapeOf(Input(ir, 0)); }
  const StorageShape* GetDynamicInputShape(size_t ir, size_t instance) const { return ShapeOf(Input(ir, instance)); }
  const StorageShape* GetOutputShape(size_t index) const { return ShapeOf(Output(index)); }

  // Tensors are made contiguous before tiling, so none is a view.
#define BELAY_NO_VIEW(Which, ...)                                         \
  bool Which##IsView(__VA_ARGS__) const { return false; }                 \
  const Stride* Get##Which##Stride(__VA_ARGS__) const { return nullptr; } \
  int64_t Get##Which##Offset(__VA_ARGS__) const { return -1; }
  BELAY_NO_VIEW(Input, size_t)
  BELAY_NO_VIEW(RequiredInput, size_t)
  BELAY_NO_VIEW(OptionalInput, size_t)
  BELAY_NO_VIEW(DynamicInput, size_t, size_t)
  BELAY_NO_VIEW(Output, size_t)
#undef BELAY_NO_VIEW

  fe::PlatFormInfos* GetPlatformInfo() const { return node_->platform; }
  template <typename T = void>
  const T* GetCompileInfo() const {
    return static_cast<const T*>(node_->compile_info);
  }
  int32_t GetDeterministic() const { return GetDeterministicLevel() != 0 ? 1 : 0; }
  int32_t GetDeterministicLevel() const {
    node_->was_asked_determinism = true;
    return node_->determinism;
  }

#define BELAY_TILING_CHOICE(Type, Setter, Getter, member) \
  Type Getter() const { return node_->choices.member; }   \
  ge::graphStatus Setter(Type value) {                    \
    node_->choices.member = value;                        \
    return ge::GRAPH_SUCCESS;                             \
  }
  BELAY_TILING_CHOICE(uint64_t, SetTilingKey, GetTilingKey, key)
  BELAY_TILING_CHOICE(uint32_t, SetBlockDim, GetBlockDim, blocks)
  BELAY_TILING_CHOICE(uint32_t, SetSimdNumBlocks, GetSimdNumBlocks, blocks)
  BELAY_TILING_CHOICE(uint32_t, SetAicpuBlockDim, GetAicpuBlockDim, aicpu_blocks)
  BELAY_TILING_CHOICE(uint32_t, SetAicpuNumBlocks, GetAicpuNumBlocks, aicpu_blocks)
  BELAY_TILING_CHOICE(uint32_t, SetScheduleMode, GetScheduleMode, schedule_mode)
  BELAY_TILING_CHOICE(uint32_t, SetLocalMemorySize, GetLocalMemorySize, dynamic_ub_bytes)
  BELAY_TILING_CHOICE(uint32_t, SetDynUBufSize, GetDynUBufSize, dynamic_ub_bytes)
  BELAY_TILING_CHOICE(int32_t, SetTilingCond, GetTilingCond, condition)
  BELAY_TILING_CHOICE(bool, SetNeedAtomic, NeedAtomic, needs_atomic)
#undef BELAY_TILING_CHOICE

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

  TilingData* GetRawTilingData() { return node_->tiling_data; }
  /// Also sets the size of the tiling data. Null if a T does not fit.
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
  size_t GetWorkspaceNum() const { return node_->workspaces != nullptr ? node_->workspaces->GetSize() : 0; }

 private:
  static const StorageShape* ShapeOf(const Tensor* tensor) { return tensor != nullptr ? &tensor->GetShape() : nullptr; }
};

}  // namespace gert
