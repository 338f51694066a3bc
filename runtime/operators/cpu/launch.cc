#include "runtime/operators/cpu/launch.h"

#include <fmt/format.h>

#include "runtime/host/for_libraries.h"
#include "runtime/operators/device_buffer.h"

namespace belay::operators {
namespace {

using detail::AttributeType;
using detail::CpuTensor;

template <typename T>
std::vector<T> ListAt(const void* data) {
  const auto& list = *static_cast<const gert::ContinuousVector*>(data);
  const auto* first = static_cast<const T*>(list.GetData());
  return std::vector<T>(first, first + list.GetSize());
}

detail::CpuAttribute ValueOf(const detail::Attribute& attribute) {
  const void* data = attribute.data();
  switch (attribute.type()) {
    case AttributeType::kBool:
      return *static_cast<const bool*>(data);
    case AttributeType::kInt:
      return *static_cast<const int64_t*>(data);
    case AttributeType::kFloat:
      return *static_cast<const float*>(data);
    case AttributeType::kString:
      return std::string(static_cast<const char*>(data));
    case AttributeType::kBoolList:
      return ListAt<bool>(data);
    case AttributeType::kIntList:
      return ListAt<int64_t>(data);
    case AttributeType::kFloatList:
      return ListAt<float>(data);
    case AttributeType::kIntLists: {
      std::vector<std::vector<int64_t>> lists;
      for (const void* row : ListAt<const void*>(data)) lists.push_back(ListAt<int64_t>(row));
      return lists;
    }
  }
  __builtin_unreachable();
}

/// A kernel finds its tensors by their places. So an optional one that is left out keeps its place, as an empty tensor
/// without data, if any other follows. `places` gets the place of each tensor that is there.
std::vector<CpuTensor> ListTensors(const std::vector<ParameterDefinition>& parameters, const detail::NodeTensors& side,
                                   const std::vector<void*>& addresses, std::vector<size_t>& places) {
  std::vector<CpuTensor> tensors;
  for (size_t i = 0; i < parameters.size() && places.size() < side.tensors.size(); ++i) {
    const std::string name = NameOf(parameters[i]);
    const bool is_dynamic = parameters[i].option == ops::DYNAMIC;
    if (side.Find(i, 0) == nullptr && !is_dynamic)
      tensors.push_back({.name = name, .type = ge::DT_UNDEFINED, .format = ge::FORMAT_ND, .shape = {0}});
    for (size_t n = 0; const gert::Tensor* tensor = side.Find(i, n); ++n) {
      tensors.push_back({.name = is_dynamic ? name + std::to_string(n) : name,
                         .type = tensor->GetDataType(),
                         .format = tensor->GetStorageFormat(),
                         .shape = ExtentsOf(tensor->GetStorageShape()),
                         .data = addresses[places.size()],
                         .bytes = tensor->GetSize()});
      places.push_back(tensors.size() - 1);
    }
  }
  return tensors;
}

}  // namespace

void LaunchOnCpu(Call& call, CpuLauncher kernel, const Addresses& addresses, void* stream) {
  const Signature& signature = call.signature();
  gert::ComputeNodeInfo& node = call.node();
  std::vector<size_t> input_places, output_places;
  const auto task = std::make_shared<detail::CpuNode>();
  task->type = signature.type;
  task->inputs = ListTensors(signature.inputs, node.inputs, addresses.inputs, input_places);
  task->outputs = ListTensors(signature.outputs, node.outputs, addresses.outputs, output_places);
  for (size_t i = 0; i < signature.attributes.size(); ++i)
    task->attributes.emplace(NameOf(signature.attributes[i]), ValueOf(node.attribute_values[i]));
  // Graphs give the count of a dynamic input as the attribute N, and kernels read it though their definitions omit it.
  const auto list = std::ranges::find(signature.inputs, ops::DYNAMIC, &ParameterDefinition::option);
  if (list != signature.inputs.end())
    task->attributes.emplace(
        "N", static_cast<int64_t>(node.inputs.parameters[list - signature.inputs.begin()].GetInstanceNum()));

  kernel(task.get(), stream);
  RequireSuccess(detail::KeepUntilDone(stream, task));
  if (std::ranges::none_of(signature.outputs, &ParameterDefinition::is_shaped_by_kernel)) return;
  RequireSuccess(detail::AwaitStream(stream));
  // A kernel that has failed leaves no shapes, and its stream has the error.
  for (size_t i = 0; !task->final_shapes.empty() && i < output_places.size(); ++i) {
    const ParameterDefinition& parameter = signature.outputs[call.ParameterOfOutput(i)];
    if (parameter.is_shaped_by_kernel)
      TakeShapeFromKernel(parameter, ToShape(task->final_shapes[output_places[i]]), node.outputs.tensors[i]);
  }
}

}  // namespace belay::operators
