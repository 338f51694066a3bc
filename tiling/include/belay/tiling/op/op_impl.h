// Registers an operator's host functions: IMPL_OP_OPTILING and IMPL_OP_INFERSHAPE.
#pragma once

#include "belay/tiling/op/contexts.h"
#include "belay/tiling/platform.h"
#include "belay/tiling/tiling_class.h"

// Host code is loaded as one library, so the visibility of its functions does not matter.
#define FMK_FUNC_HOST_VISIBILITY
#define FMK_FUNC_DEV_VISIBILITY

namespace belay::detail {

template <typename Context>
using HostFunction = ge::graphStatus (*)(Context*);

/// An operator's functions may be registered from several files. Those that are null are missing.
struct HostFunctions {
  HostFunction<gert::InferShapeContext> infer_shape = nullptr;
  HostFunction<gert::InferDataTypeContext> infer_type = nullptr;
  HostFunction<gert::TilingContext> tiling = nullptr;
  HostFunction<gert::TilingParseContext> parse = nullptr;
  std::shared_ptr<void> (*make_compile_info)() = nullptr;
  /// These follow the attributes of the definition.
  std::vector<Attribute> private_attributes;
  /// The outputs whose shape the kernel writes.
  std::vector<int32_t> outputs_shaped_by_kernel;
  /// The inputs whose values the functions read, besides those that the definition marks with ValueDepend.
  std::vector<int32_t> inputs_read_on_host;
};

/// Adds the operator if it is new.
BELAY_TILING_API HostFunctions& HostFunctionsOf(const char* op_type);

}  // namespace belay::detail

#ifndef __CCE__
namespace matmul_tiling {
/// As in the vendor's header, so tiling code that takes its size asks for as much as it does there.
using half = double;
}  // namespace matmul_tiling
#endif

namespace gert {

enum TilingPlacement { TILING_ON_HOST, TILING_ON_AICPU };

class OpImplRegisterV2 {
  using Self = OpImplRegisterV2;

 public:
  using InferShapeKernelFunc = belay::detail::HostFunction<InferShapeContext>;
  using InferShapeRangeKernelFunc = belay::detail::HostFunction<InferShapeRangeContext>;
  using InferDataTypeKernelFunc = belay::detail::HostFunction<InferDataTypeContext>;
  using TilingKernelFunc = belay::detail::HostFunction<TilingContext>;
  using TilingParseFunc = belay::detail::HostFunction<TilingParseContext>;
  using KernelFunc = belay::detail::HostFunction<KernelContext>;

  explicit OpImplRegisterV2(const char* opType) : functions_(&belay::detail::HostFunctionsOf(opType)) {}

  /// These set the functions that infer the shapes and the element types of the outputs.
  ///@{
  Self& InferShape(InferShapeKernelFunc function) { return Set(functions_->infer_shape, function); }
  Self& InferDataType(InferDataTypeKernelFunc function) { return Set(functions_->infer_type, function); }
  ///@}
  /// Gives every output the element type of the first input.
  Self& InferOutDataTypeSameWithFirstInput() {
    return InferDataType([](InferDataTypeContext* context) {
      for (size_t i = 0; i < context->GetComputeNodeOutputNum(); ++i)
        context->SetOutputDataType(i, context->GetInputDataType(0));
      return ge::GRAPH_SUCCESS;
    });
  }
  /// Sets the tiling function.
  Self& Tiling(TilingKernelFunc function, size_t /*mostBytes*/ = 0) { return Set(functions_->tiling, function); }
  /// Sets the function that reads the platform. `function` fills a CompileInfo once, before any tiling.
  template <typename CompileInfo>
  Self& TilingParse(TilingParseFunc function) {
    functions_->make_compile_info = [] { return std::shared_ptr<void>(new CompileInfo()); };
    return Set(functions_->parse, function);
  }
  template <typename CompileInfo>
  Self& TilingParse(KernelFunc function) {
    return TilingParse<CompileInfo>(reinterpret_cast<TilingParseFunc>(function));
  }

  /// Adds an attribute after those of the definition, with this value.
  Self& PrivateAttr(const char* name) { return PrivateAttr(name, int64_t{0}); }
  template <typename T>
  Self& PrivateAttr(const char* /*name*/, const T& value) {
    functions_->private_attributes.emplace_back(value);
    return *this;
  }
  /// Names the outputs whose shapes the kernel writes.
  Self& OutputShapeDependOnCompute(std::initializer_list<int32_t> outputs) {
    return Set(functions_->outputs_shaped_by_kernel, outputs);
  }

  /// Each names inputs whose values the host functions read. They get null for the data of any other.
  ///@{
  Self& InputsDataDependency(std::initializer_list<int32_t> inputs) {
    functions_->inputs_read_on_host.insert(functions_->inputs_read_on_host.end(), inputs);
    return *this;
  }
  Self& HostInputs(std::initializer_list<int32_t> inputs) { return InputsDataDependency(inputs); }
  Self& TilingInputsDataDependency(std::initializer_list<int32_t> inputs,
                                   std::initializer_list<TilingPlacement> /*placements*/ = {}) {
    return InputsDataDependency(inputs);
  }
  ///@}

  /// These are for the graph compiler, and have no effect here.
  ///@{
  Self& InferShapeRange(InferShapeRangeKernelFunc /*function*/) { return *this; }
  Self& GenSimplifiedKey(ge::graphStatus (* /*function*/)(TilingContext*, char*)) { return *this; }
  Self& NullableOutputs(std::initializer_list<int32_t> /*outputs*/) { return *this; }
  ///@}

 private:
  template <typename Member, typename Value>
  Self& Set(Member& member, Value value) {
    member = value;
    return *this;
  }

  belay::detail::HostFunctions* functions_;
};

/// Tiling on the device. Belay runs the operator's host tiling in its place.
struct DeviceOpImplRegister {
  /// Accepts the function, and does not call it.
  DeviceOpImplRegister& Tiling(OpImplRegisterV2::TilingKernelFunc /*function*/) { return *this; }
};

}  // namespace gert

/// Each starts the registration of an operator's host functions, which chained calls then name.
///@{
#define IMPL_OP(OpType) BELAY_REGISTRATION = ::gert::OpImplRegisterV2(#OpType)
#define IMPL_OP_INFERSHAPE(OpType) BELAY_REGISTRATION = ::gert::OpImplRegisterV2(#OpType)
#define IMPL_OP_OPTILING(OpType) BELAY_REGISTRATION = ::gert::OpImplRegisterV2(#OpType)
///@}
/// Starts the registration of a tiling function for the device. Belay runs the host's in its place.
#define DEVICE_IMPL_OP_OPTILING(OpType) BELAY_REGISTRATION = ::gert::DeviceOpImplRegister()
