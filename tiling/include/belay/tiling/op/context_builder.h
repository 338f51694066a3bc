// Makes contexts by hand, to test a tiling function with no kernel.
#pragma once

#include "belay/tiling/op/op_impl.h"

namespace context_ascendc {

using TilingFunc = gert::OpImplRegisterV2::TilingKernelFunc;

class BELAY_TILING_API OpTilingRegistry {
 public:
  /// Null, with a message, if the operator has none.
  TilingFunc GetTilingFunc(const char* opType) const;
  bool LoadTilingLibrary(const char* path) const;
};

/// Owns a context.
struct KernelRunContextHolder {
  /// T is gert::KernelContext or a class derived from it, such as gert::TilingContext.
  template <typename T>
  T* GetContext() const {
    return reinterpret_cast<T*>(const_cast<gert::KernelContext*>(&belay_context));
  }
  gert::ComputeNodeInfo* MutableComputeNodeInfo() { return &belay_node; }

  gert::ComputeNodeInfo belay_node;
  gert::KernelContext belay_context{belay_node};
  std::vector<std::shared_ptr<void>> belay_owned;
};

/// A mistake is reported when it is made, and then the builder builds null.
class BELAY_TILING_API ContextBuilder {
  using Self = ContextBuilder;

 public:
  // For a TilingParseContext: the inputs are the JSON text and the fe::PlatFormInfos, and the output is the compile
  // info.
  Self& Inputs(std::vector<void*> inputs);
  Self& Outputs(std::vector<void*> outputs);
  std::shared_ptr<KernelRunContextHolder> BuildKernelRunContext() { return Build(); }

  Self& SetOpNameType(const std::string& name, const std::string& type) { return Name(name.c_str(), type.c_str()); }
  Self& NodeIoNum(size_t inputs, size_t outputs);
  /// How many tensors each input of the definition has. Without it, one each.
  Self& IrInstanceNum(std::vector<uint32_t> counts);

  /// `values` are copied.
  Self& AddInputTd(int32_t index, ge::DataType type, ge::Format origin, ge::Format storage,
                   const gert::StorageShape& shape, void* values = nullptr);
  /// The file holds the input's bytes.
  Self& AddInputTd(int32_t index, ge::DataType type, ge::Format origin, ge::Format storage,
                   const gert::StorageShape& shape, const std::string& file) {
    return AddInputFromFile(index, {shape, {origin, storage}, type}, file.c_str());
  }
  Self& AddOutputTd(int32_t index, ge::DataType type, ge::Format origin, ge::Format storage,
                    const gert::StorageShape& shape);

  /// In the order of the definition. A value is a bool, an integer, a float, a string, a vector of bool, int64_t or
  /// float, or a vector of vectors of int64_t.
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

  // The context points to these, and does not own them.
  Self& CompileInfo(void* compileInfo);
  Self& PlatformInfo(void* platformInfo);
  Self& TilingData(void* tilingData);
  Self& Workspace(gert::ContinuousVector* workspaces);
  /// A part, such as "Ascend910B1".
  Self& AddPlatformInfo(const char* part);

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
