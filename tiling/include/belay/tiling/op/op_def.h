// An operator's definition: OpDef and OP_ADD.
#pragma once

#include "belay/tiling/op/op_cpu_def.h"
#include "belay/tiling/op/op_impl.h"
#include "belay/tiling/op/op_parameters.h"
#include "belay/tiling/shape.h"

namespace ge {

/// An input or an output of an Operator.
class TensorDesc {
 public:
  /// These describe no tensor, since Belay makes no node of a graph.
  ///@{
  Shape GetShape() const { return {}; }
  Shape GetOriginShape() const { return {}; }
  DataType GetDataType() const { return DT_UNDEFINED; }
  Format GetFormat() const { return FORMAT_ND; }
  Format GetOriginFormat() const { return FORMAT_ND; }
  ///@}
};

/// A node of a graph, for the functions that tell the graph compiler what an operator supports. Belay makes no such
/// node.
class Operator {
 public:
  Operator() = delete;

  /// These fail, or give an empty description, since Belay makes no node of a graph.
  ///@{
  template <typename T>
  graphStatus GetAttr(const char* /*name*/, T& /*value*/) const {
    return GRAPH_FAILED;
  }
  template <typename Key>
  TensorDesc GetInputDesc(const Key& /*input*/) const {
    return {};
  }
  TensorDesc GetInputDescByName(const char* name) const { return GetInputDesc(name); }
  TensorDesc GetOutputDescByName(const char* name) const { return GetOutputDesc(name); }
  template <typename Key>
  TensorDesc GetOutputDesc(const Key& /*output*/) const {
    return {};
  }
  ///@}
};

}  // namespace ge

#define FUNC_CHECK_SUPPORTED "check_supported"
#define FUNC_OP_SELECT_FORMAT "op_select_format"
#define FUNC_GET_OP_SUPPORT_INFO "get_op_support_info"
#define FUNC_GET_SPECIFIC_INFO "get_op_specific_info"

namespace optiling {

using OP_CHECK_FUNC = ge::graphStatus (*)(const ge::Operator&, ge::AscendString&);
using PARAM_GENERALIZE_FUNC = ge::graphStatus (*)(const ge::Operator&, const ge::AscendString&, ge::AscendString&);

/// Hands a function to the graph compiler, which Belay does not have.
struct OpCheckFuncHelper {
  OpCheckFuncHelper(const ge::AscendString& /*kind*/, const ge::AscendString& /*op_type*/, OP_CHECK_FUNC /*function*/) {
  }
};

}  // namespace optiling

namespace belay::detail {

/// A deque, so that references to the earlier ones last.
template <typename Definition>
Definition& FindOrAdd(std::deque<Definition>& definitions, const char* name) {
  for (Definition& each : definitions) {
    if (each.belay_definition.name == name) return each;
  }
  return definitions.emplace_back(name);
}

/// The inputs and outputs of a definition, or those that one family of parts changes.
class ParameterLists {
 public:
  /// These give the input or the output of this name, and add it if it is new.
  ///@{
  ops::OpParamDef& Input(const char* name) { return FindOrAdd(belay_inputs, name); }
  ops::OpParamDef& Output(const char* name) { return FindOrAdd(belay_outputs, name); }
  ///@}

  std::deque<ops::OpParamDef> belay_inputs, belay_outputs;
};

}  // namespace belay::detail

namespace ops {

enum class FormatCheckOption : uint32_t { DEFAULT, STRICT, MAX };
enum class CommentSection : uint32_t { CATEGORY, BRIEF, CONSTRAINTS, RESTRICTIONS, SEE, THIRDPARTYFWKCOMPAT };

class OpAICoreConfig : public belay::detail::ParameterLists {
  using Self = OpAICoreConfig;

 public:
  OpAICoreConfig(const char* /*soc*/ = nullptr) {}

  /// Sets a further option by its name. "opFile.value" names the kernel's source, without `.cpp`, and
  /// "opInterface.value" its function.
  Self& ExtendCfgInfo(const char* key, const char* value) {
    if (std::strcmp(key, "opFile.value") == 0) belay_kernel_file = value;
    if (std::strcmp(key, "opInterface.value") == 0) belay_kernel_name = value;
    return *this;
  }

  /// These steer the graph compiler, and have no effect here.
  ///@{
  Self& DynamicCompileStaticFlag(bool /*flag*/) { return *this; }
  Self& DynamicFormatFlag(bool /*flag*/) { return *this; }
  Self& DynamicRankSupportFlag(bool /*flag*/) { return *this; }
  Self& DynamicShapeSupportFlag(bool /*flag*/) { return *this; }
  Self& NeedCheckSupportFlag(bool /*flag*/) { return *this; }
  Self& PrecisionReduceFlag(bool /*flag*/) { return *this; }
  ///@}

  ge::AscendString belay_kernel_file, belay_kernel_name;
};

class OpAICoreDef {
  using Self = OpAICoreDef;
  using GraphCheck = optiling::OP_CHECK_FUNC;

 public:
  /// Sets the operator's tiling function.
  Self& SetTiling(gert::OpImplRegisterV2::TilingKernelFunc function) {
    belay_tiling = function;
    return *this;
  }
  /// Says that the operator runs on a family of SoCs, such as "ascend910b".
  Self& AddConfig(const char* soc, const OpAICoreConfig& config = {}) {
    belay_configs.emplace_back(soc, config);
    return *this;
  }
  /// Says whether the kernel is launched for empty outputs. By default no kernel runs if every output is empty.
  Self& LaunchWithZeroEleOutputTensors(bool launches) {
    belay_launches_when_empty = launches;
    return *this;
  }

  /// These keep or drop functions that only the graph compiler calls. Belay never calls them.
  ///@{
  GraphCheck GetCheckSupport() const { return belay_check_support; }
  Self& SetCheckSupport(GraphCheck function) {
    belay_check_support = function;
    return *this;
  }
  Self& SetOpSelectFormat(GraphCheck /*function*/) { return *this; }
  Self& SetOpSupportInfo(GraphCheck /*function*/) { return *this; }
  Self& SetOpSpecInfo(GraphCheck /*function*/) { return *this; }
  Self& SetParamGeneralize(optiling::PARAM_GENERALIZE_FUNC /*function*/) { return *this; }
  ///@}

  gert::OpImplRegisterV2::TilingKernelFunc belay_tiling = nullptr;
  std::vector<std::pair<ge::AscendString, OpAICoreConfig>> belay_configs;
  bool belay_launches_when_empty = false;
  GraphCheck belay_check_support = nullptr;
};

enum HcclServerType : uint32_t { AICPU, AICORE, CCU, MAX };

class OpMC2Def {
 public:
  /// Each value is the name of a string attribute, which in a call holds the name of a communicator. The kernel gets
  /// their contexts from GetHcclContext, in this order.
  OpMC2Def& HcclGroup(const char* value) { return HcclGroup(std::vector<const char*>{value}); }
  OpMC2Def& HcclGroup(std::vector<const char*> value) {
    belay_group_attributes.insert(belay_group_attributes.end(), value.begin(), value.end());
    return *this;
  }
  /// Chooses the server that runs the collectives. Belay has one server, which does the work of every kind.
  void HcclServerType(enum HcclServerType /*type*/, const char* /*soc*/ = nullptr) {}

  std::vector<ge::AscendString> belay_group_attributes;
};

class OpDef : public belay::detail::ParameterLists {
  using Impl = gert::OpImplRegisterV2;

 public:
  explicit OpDef(const char* type) : type_(type) {}

  /// Gives the attribute of this name, and adds it if it is new.
  OpAttrDef& Attr(const char* name) { return belay::detail::FindOrAdd(belay_attributes, name); }
  /// Gives the part of the definition that names the tiling function and the SoCs.
  OpAICoreDef& AICore() { return belay_ai_core; }

  /// These set the functions that infer the shapes and the element types of the outputs.
  ///@{
  OpDef& SetInferShape(Impl::InferShapeKernelFunc function) {
    Impl(type_.GetString()).InferShape(function);
    return *this;
  }
  OpDef& SetInferDataType(Impl::InferDataTypeKernelFunc function) {
    Impl(type_.GetString()).InferDataType(function);
    return *this;
  }
  ///@}
  /// Says how strictly formats are compared. By default the plain layouts, such as ND and NCHW, match each other.
  OpDef& FormatMatchMode(FormatCheckOption option) {
    belay_matches_formats_strictly = option == FormatCheckOption::STRICT;
    return *this;
  }

  /// These concern graphs and readers, and have no effect here.
  ///@{
  OpDef& SetInferShapeRange(Impl::InferShapeRangeKernelFunc /*function*/) { return *this; }
  OpDef& EnableFallBack() { return *this; }
  OpDef& Comment(CommentSection /*section*/, const char* /*text*/) { return *this; }
  ///@}

  /// Each declares an operator whose kernel is a CpuKernel.
  ///@{
  OpAICPUDef& AICPU() {
    belay_ai_cpu.belay_settings.is_declared = true;
    return belay_ai_cpu;
  }
  OpHostCPUDef& HostCPU() {
    belay_host_cpu.belay_settings.is_declared = true;
    return belay_host_cpu;
  }
  ///@}
  /// Declares an operator that communicates with other ranks.
  OpMC2Def& MC2() { return belay_communication; }

  std::deque<OpAttrDef> belay_attributes;
  OpAICoreDef belay_ai_core;
  OpAICPUDef belay_ai_cpu;
  OpHostCPUDef belay_host_cpu;
  OpMC2Def belay_communication;
  bool belay_matches_formats_strictly = false;

 private:
  ge::AscendString type_;
};

}  // namespace ops

namespace belay::detail {

/// `make` runs when the definition is first needed, since it may read variables that are not yet initialised.
BELAY_TILING_API bool RegisterDefinition(const char* op_type, ops::OpDef (*make)());

}  // namespace belay::detail

/// Registers the class that defines an operator.
#define OP_ADD(OpType, ...) \
  BELAY_REGISTRATION = ::belay::detail::RegisterDefinition(#OpType, []() -> ::ops::OpDef { return OpType(#OpType); })
