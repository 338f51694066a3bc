#include "runtime/operators/launch.h"

#include <utility>

#include "runtime/host/for_libraries.h"
#include "runtime/operators/device_buffer.h"
#include "runtime/operators/elements.h"
#include "runtime/operators/groups.h"

namespace belay::operators {
namespace {

/// A kernel writes each shape that it decides as a rank and room for this many extents.
constexpr size_t kMostWrittenAxes = 8;
constexpr size_t kWordsPerWrittenShape = 1 + kMostWrittenAxes;

/// The words that ListTensorDesc reads: the offset of the addresses, each shape after its rank, and the addresses.
std::vector<uint64_t> DescribeList(const detail::NodeTensors& side, size_t parameter,
                                   const std::vector<void*>& addresses) {
  const size_t start = side.parameters[parameter].GetInstanceStart();
  const size_t count = side.parameters[parameter].GetInstanceNum();
  size_t rank = 1;
  for (size_t i = start; i < start + count; ++i) rank = std::max(rank, side.tensors[i].GetStorageShape().GetDimNum());
  std::vector<uint64_t> words = {(1 + count * (1 + rank)) * sizeof(uint64_t)};
  for (size_t i = 0; i < count; ++i) {
    words.push_back(rank | (i == 0 ? count : i) << 32);
    std::vector<int64_t> extents = ExtentsOf(side.tensors[start + i].GetStorageShape());
    extents.resize(rank, 1);
    words.insert(words.end(), extents.begin(), extents.end());
  }
  for (size_t i = start; i < start + count; ++i) words.push_back(reinterpret_cast<uintptr_t>(addresses[i]));
  return words;
}

void FillInitialValues(const Call& call, size_t row, const std::vector<void*>& addresses, void* stream,
                       std::vector<DeviceBuffer>& buffers) {
  const detail::NodeTensors& outputs = call.node().outputs;
  for (size_t parameter = 0; parameter < outputs.parameters.size(); ++parameter) {
    const std::vector<long double>& values = call.signature().outputs[parameter].initial_values;
    for (size_t n = 0; !values.empty() && outputs.Find(parameter, n) != nullptr; ++n) {
      const gert::Tensor& tensor = *outputs.Find(parameter, n);
      const Elements elements(tensor.GetDataType());
      std::vector<uint8_t> bytes(tensor.GetSize());
      for (int64_t i = 0; i < tensor.GetShapeSize(); ++i)
        elements.Set(bytes.data(), i * elements.numbers_per_element(), values[std::min(row, values.size() - 1)]);
      CopyOnStream(addresses[&tensor - outputs.tensors.data()], buffers.emplace_back(bytes.size(), bytes.data()).get(),
                   bytes.size(), stream);
    }
  }
}

void ReadWrittenShapes(Call& call, const uint64_t* words) {
  detail::NodeTensors& outputs = call.node().outputs;
  for (size_t parameter = 0; parameter < outputs.parameters.size(); ++parameter) {
    if (!call.signature().outputs[parameter].is_shaped_by_kernel) continue;
    const uint64_t* const written = std::exchange(words, words + kWordsPerWrittenShape);
    if (outputs.Find(parameter, 0) == nullptr) continue;
    gert::Tensor& tensor = outputs.tensors[outputs.parameters[parameter].GetInstanceStart()];
    const size_t rank = written[0] & INT32_MAX;  // The next bit only says how wide the extents are.
    // More axes than there is room for fit no tensor, and so are treated as a negative extent is.
    const gert::Shape shape = rank <= kMostWrittenAxes ? ToShape({written + 1, written + 1 + rank}) : ToShape({-1});
    TakeShapeFromKernel(call.signature().outputs[parameter], shape, tensor);
  }
}

}  // namespace

void TakeShapeFromKernel(const ParameterDefinition& parameter, const gert::Shape& shape, gert::Tensor& tensor) {
  if (shape.GetShapeSize() < 0 || shape.GetShapeSize() > tensor.GetShapeSize())
    throw Error("the kernel gave {} a shape that does not fit in its {}", NameOf(parameter), Describe(tensor));
  tensor.MutableOriginShape() = tensor.MutableStorageShape() = shape;
}

void Launch(Call& call, const Combination& combination, KernelLauncher kernel, const Addresses& addresses,
            void* stream) {
  const Signature& signature = call.signature();
  const gert::ComputeNodeInfo& node = call.node();
  std::vector<void*> arguments;
  std::vector<DeviceBuffer> buffers;
  const auto add_buffer = [&](const std::vector<uint64_t>& words) {
    return arguments.emplace_back(buffers.emplace_back(words.size() * sizeof(uint64_t), words.data()).get());
  };
  const auto add_side = [&](const std::vector<ParameterDefinition>& parameters, const detail::NodeTensors& side,
                            const std::vector<void*>& places) {
    for (size_t i = 0; i < parameters.size(); ++i) {
      if (side.Find(i, 0) == nullptr) {
        arguments.push_back(nullptr);
      } else if (parameters[i].option == ops::DYNAMIC) {
        add_buffer(DescribeList(side, i, places));
      } else {
        arguments.push_back(places[side.parameters[i].GetInstanceStart()]);
      }
    }
  };
  add_side(signature.inputs, node.inputs, addresses.inputs);
  add_side(signature.outputs, node.outputs, addresses.outputs);
  const size_t shaped = std::ranges::count_if(signature.outputs, &ParameterDefinition::is_shaped_by_kernel);
  const void* const written_shapes =
      shaped != 0 ? add_buffer(std::vector<uint64_t>(shaped * kWordsPerWrittenShape)) : nullptr;
  arguments.push_back(addresses.workspace);
  // On the device tiling data lies among the launch's arguments, so kernels get away with reading whole blocks of it.
  std::vector<uint64_t> tiling((node.tiling_data->GetDataSize() / 32 + 1) * 4);
  std::memcpy(tiling.data(), node.tiling_data->GetData(), node.tiling_data->GetDataSize());
  add_buffer(tiling);

  if (node.choices.blocks == 0)
    throw Error("Belay does not launch an operator by SetSimtGridDim; use SetBlockDim and asc_vf_call");
  FillInitialValues(call, combination.row, addresses.outputs, stream, buffers);
  UseGroupsOf(call, stream);
  const size_t taken = kernel(node.choices.blocks, node.choices.dynamic_ub_bytes, node.choices.schedule_mode == 1,
                              stream, arguments.data(), arguments.size());
  RequireSuccess(detail::KeepUntilDone(stream, std::make_shared<std::vector<DeviceBuffer>>(buffers)));
  if (taken != arguments.size())
    throw Error(
        "the kernel of {} has {} parameters, and needs {}: {} inputs, {} outputs, {}the workspace and the tiling data",
        signature.type, taken, arguments.size(), signature.inputs.size(), signature.outputs.size(),
        shaped != 0 ? "their shapes, " : "");
  if (shaped == 0) return;
  RequireSuccess(detail::AwaitStream(stream));
  ReadWrittenShapes(call, static_cast<const uint64_t*>(written_shapes));
}

}  // namespace belay::operators
