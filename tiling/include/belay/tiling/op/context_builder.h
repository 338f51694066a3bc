// Makes contexts by hand, to test a tiling function with no kernel.
#pragma once

#include "belay/tiling/op/op_impl.h"

namespace context_ascendc {

using TilingFunc = gert::OpImplRegisterV2::TilingKernelFunc;

class BELAY_TILING_API OpTilingRegistry {
 public:
  /// Gives the operator's tiling function, or null, with a message, if it has none.
  TilingFunc GetTilingFunc(const char* opType) const;
  /// Loads a shared library of host code, which registers its operators. It returns whether that worked.
  bool LoadTilingLibrary(const char* path) const;
};

/// Owns a context.
struct KernelRunContextHolder {
  /// Gives the context. T is gert::KernelContext or a class derived from it, such as gert::TilingContext.
  template <typename T>
  T* GetContext() const {
    return reinterpret_cast<T*>(const_cast<gert::KernelContext*>(&belay_context));
  }
  /// Gives the description of the call that the context shows.
  gert::ComputeNodeInfo* MutableComputeNodeInfo() { return &belay_node; }

  gert::ComputeNodeInfo belay_node;
  gert::KernelContext belay_context{belay_node};
  std::vector<std::shared_ptr<void>> belay_owned;
};

/// A mistake is reported when it is made, and then the builder builds null.
class BELAY_TILING_API ContextBuilder {
  using Self = ContextBuilder;

 public:
  /// These set the inputs and the outputs of a TilingParseContext. The inputs are the JSON text and the
  /// fe::PlatFormInfos, and the output is the compile info.
  ///@{
  Self& Inputs(std::vector<void*> inputs);
  Self& Outputs(std::vector<void*> outputs);
  ///@}
  /// Makes a context from those inputs and outputs.
  std::shared_ptr<KernelRunContextHolder> BuildKernelRunContext() { return Build(); }

  /// Sets the name of the node, and the type of its operator.
  Self& SetOpNameType(const std::string& name, const std::string& type) { return Name(name.c_str(), type.c_str()); }
  /// Sets the numbers of input and output tensors.
  Self& NodeIoNum(size_t inputs, size_t outputs);
  /// Sets how many tensors each input of the definition has. Without it, each has one.
  Self& IrInstanceNum(std::vector<uint32_t> counts);

  /// Describes input `index`. `values` are copied.
  Self& AddInputTd(int32_t index, ge::DataType type, ge::Format origin, ge::Format storage,
                   const gert::StorageShape& shape, void* values = nullptr);
  /// The file holds the input's bytes.
  Self& AddInputTd(int32_t index, ge::DataType type, ge::Format origin, ge::Format storage,
                   const gert::StorageShape& shape, const std::string& file) {
    return AddInputFromFile(index, {shape, {origin, storage}, type}, file.c_str());
  }
  /// Describes output `index`.
  Self& AddOutputTd(int32_t index, ge::DataType type, ge::Format origin, ge::Format storage,
                    const gert::StorageShape& shape);

  /// Adds the next attribute of the definition. A value is a bool, an integer, a float, a string, a vector of bool,
  /// int64_t or float, or a vector of vectors of int64_t.
  template <typename T>
  Self& AddAttr(const std::string& /*name*/, const T& value) {
    if constexpr (std::is_convertible_v<T, std::string>) {
      node_.AddAttribute(belay::detail::Attribute(std::string(value).c_str()));
    } else if constexpr (std::is_arithmetic_v<T> && !std::is_same_v<T, bool>) {
      node_.AddAttribute(belay::detail::Attribute(std::conditional_t<std::is_integral_v<T>, int64_t, float>(value)));
    } else {
      node_.AddAttribute(belay::detail::Attribute(value));
    }
    return *this;
  }

  /// These give the context its compile info, platform, tiling data and sizes of workspaces. It points to them, and
  /// does not own them.
  ///@{
  Self& CompileInfo(void* compileInfo);
  Self& PlatformInfo(void* platformInfo);
  Self& TilingData(void* tilingData);
  Self& Workspace(gert::ContinuousVector* workspaces);
  ///@}
  /// Gives the context the platform of an SoC, such as "Ascend910B1".
  Self& AddPlatformInfo(const char* part);

  /// Makes the context for a tiling function, or null after a mistake.
  std::shared_ptr<KernelRunContextHolder> BuildTilingContext() { return Build(); }

 private:
  Self& Name(const char* name, const char* type);
  Self& AddInputFromFile(int32_t index, const gert::Tensor& tensor, const char* file);
  Self& Place(std::vector<gert::Tensor>& tensors, int32_t index, const gert::Tensor& tensor);
  std::shared_ptr<KernelRunContextHolder> Build();

  gert::ComputeNodeInfo node_;
  std::vector<uint32_t> instance_counts_;
  std::vector<std::shared_ptr<void>> owned_;
  bool has_failed_ = false;
};

}  // namespace context_ascendc
