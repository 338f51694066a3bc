// Stands in for the AI CPU's scheduler: it puts a call in the form that opbase's framework takes, and runs the kernel
// that is registered for it. This is compiled as an AI CPU source, beside each operator.
#include <exception>

#include "belay/tiling/op/cpu_node.h"
#include "belay/tiling/op/system_log.h"
#include "cpu_kernel_register.h"
#include "cpu_kernel_utils.h"

namespace {

using belay::detail::CpuNode;
using belay::detail::CpuTensor;

/// The framework's status for a failure of its own.
constexpr uint32_t kInnerError = 2;

void Describe(const CpuTensor& from, std::shared_ptr<aicpu::Tensor> tensor) {
  aicpu::CpuKernelUtils::SetTensorName(from.name, tensor);
  tensor->SetDataType(static_cast<aicpu::DataType>(from.type));
  tensor->GetTensorShape()->SetDimSizes(from.shape);
  tensor->GetTensorShape()->SetFormat(static_cast<aicpu::Format>(from.format));
  tensor->SetData(from.data);
  tensor->SetDataSize(from.bytes);
}

struct AttributeSetter {
  void operator()(bool value) const { to.SetBool(value); }
  void operator()(int64_t value) const { to.SetInt(value); }
  void operator()(float value) const { to.SetFloat(value); }
  void operator()(const std::string& value) const { to.SetString(value); }
  void operator()(const std::vector<bool>& value) const { to.SetListBool(value); }
  void operator()(const std::vector<int64_t>& value) const { to.SetListInt(value); }
  void operator()(const std::vector<float>& value) const { to.SetListFloat(value); }
  void operator()(const std::vector<std::vector<int64_t>>& value) const { to.SetListListInt(value); }

  aicpu::AttrValue& to;
};

std::shared_ptr<aicpu::NodeDef> Define(const CpuNode& node) {
  std::shared_ptr<aicpu::NodeDef> definition = aicpu::CpuKernelUtils::CreateNodeDef();
  definition->SetOpType(node.type);
  for (const CpuTensor& input : node.inputs) Describe(input, definition->AddInputs());
  for (const CpuTensor& output : node.outputs) Describe(output, definition->AddOutputs());
  for (const auto& [name, value] : node.attributes) {
    const std::shared_ptr<aicpu::AttrValue> attribute = aicpu::CpuKernelUtils::CreateAttrValue();
    std::visit(AttributeSetter{*attribute}, value);
    definition->AddAttrs(name, attribute.get());
  }
  return definition;
}

uint32_t Dispatch(const std::string& type, aicpu::CpuKernelContext& context) {
  aicpu::CpuKernelRegister& kernels = aicpu::CpuKernelRegister::Instance();
  try {
    return kernels.IsRegisteredV2(type) ? kernels.RunCpuKernelV2(context) : kernels.RunCpuKernel(context);
  } catch (const std::exception& exception) {
    DlogRecord(AICPU, DLOG_ERROR, "the kernel of %s threw '%s'", type.c_str(), exception.what());
    return kInnerError;
  }
}

uint32_t Run(CpuNode& node) {
  const std::shared_ptr<aicpu::NodeDef> definition = Define(node);
  aicpu::CpuKernelContext context(aicpu::DEVICE);
  if (const uint32_t status = context.Init(definition.get()); status != 0) return status;
  const uint32_t status = Dispatch(node.type, context);
  node.final_shapes.clear();
  for (uint32_t i = 0; status == 0 && i < context.GetOutputsSize(); ++i)
    node.final_shapes.push_back(context.Output(i)->GetTensorShape()->GetDimSizes());
  return status;
}

}  // namespace

/// The node travels as a number, since a kernel's pointers may not lead into the host's memory.
static __global__ __aicpu__ uint32_t Compute(uintptr_t node) { return Run(*reinterpret_cast<CpuNode*>(node)); }

extern "C" __attribute__((visibility("default"))) void belay_launch_cpu_operator(CpuNode* node, void* stream) {
  belay::detail::ConfigureLaunch(1, 0, stream);
  belay::detail::ConfigureOperatorLaunch(node->type.c_str(), /*is_batch_mode=*/false);
  Compute(reinterpret_cast<uintptr_t>(node));
}

extern "C" __attribute__((visibility("default"))) bool belay_has_cpu_kernel(const char* type) {
  aicpu::CpuKernelRegister& kernels = aicpu::CpuKernelRegister::Instance();
  return kernels.IsRegisteredV2(type) || kernels.GetCpuKernel(type) != nullptr;
}
