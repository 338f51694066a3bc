// The part of an operator's definition that describes a kernel for the AI CPU or for the host's CPU.
#pragma once

#include <utility>
#include <vector>

#include "belay/tiling/op/type_utils.h"

namespace belay::detail {

struct CpuSettings {
  /// Whether the definition has called AICPU() or HostCPU().
  bool is_declared = false;
  /// Under the keys of the vendor's tables, such as "opInfo.engine". Of two with one key, the later counts.
  std::vector<std::pair<ge::AscendString, ge::AscendString>> values;
};

/// The documentation fixes every value but the library's name and the extensions, and Belay warns of any other.
template <typename Self>
class CpuDefinition {
 public:
  /// Must be "DNN_VM_AICPU", or "DNN_VM_HOST_CPU" for the host's CPU.
  Self& Engine(const char* value) { return ExtendCfgInfo("opInfo.engine", value); }
  /// Must be false.
  Self& FlagPartial(bool flag) { return SetFlag("opInfo.flagPartial", flag); }
  /// Must be "100".
  Self& ComputeCost(const char* value) { return ExtendCfgInfo("opInfo.computeCost", value); }
  /// Must be false.
  Self& FlagAsync(bool flag) { return SetFlag("opInfo.flagAsync", flag); }
  /// Must be "CUSTAICPUKernel", or "CUSTHOSTCPUKernel" for the host's CPU.
  ///@{
  Self& OpKernelLib(const char* value) { return ExtendCfgInfo("opInfo.opKernelLib", value); }
  Self& OpkernelLib(const char* value) { return OpKernelLib(value); }
  ///@}
  /// Names the library that the vendor's build makes. Belay builds the kernel from its sources instead.
  Self& KernelSo(const char* value) { return ExtendCfgInfo("opInfo.kernelSo", value); }
  /// Must be "RunCpuKernel".
  Self& FunctionName(const char* value) { return ExtendCfgInfo("opInfo.functionName", value); }
  /// Must be true.
  Self& UserDefined(bool flag) { return SetFlag("opInfo.userDefined", flag); }

  /// With "3" for "opInfo.subTypeOfInferShape", the kernel decides the shapes of the outputs.
  Self& ExtendCfgInfo(const char* key, const char* value) {
    belay_settings.values.emplace_back(key, value);
    return static_cast<Self&>(*this);
  }

  CpuSettings belay_settings;

 private:
  Self& SetFlag(const char* key, bool flag) { return ExtendCfgInfo(key, flag ? "True" : "False"); }
};

}  // namespace belay::detail

namespace ops {

/// Describes a kernel for the AI CPU. A value other than the one that a call's entry names draws a warning.
class OpAICPUDef : public belay::detail::CpuDefinition<OpAICPUDef> {};
/// Describes a kernel for the host's CPU, with the calls of OpAICPUDef.
class OpHostCPUDef : public belay::detail::CpuDefinition<OpHostCPUDef> {};

}  // namespace ops
