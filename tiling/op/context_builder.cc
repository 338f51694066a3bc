#include "belay/tiling/op/context_builder.h"

#include <dlfcn.h>

#include <fstream>

#include "belay/tiling/op/registry.h"
#include "tiling/log.h"
#include "tiling/platform/part_names.h"

namespace context_ascendc {

using namespace belay::detail;

TilingFunc OpTilingRegistry::GetTilingFunc(const char* opType) const {
  if (opType == nullptr) opType = "";
  FindDefinition(opType);  // It may hold the function.
  const TilingFunc function = HostFunctionsOf(opType).tiling;
  if (function == nullptr) Refuse("GetTilingFunc", "no tiling function is registered for '{}'", opType);
  return function;
}

bool OpTilingRegistry::LoadTilingLibrary(const char* path) const {
  if (path != nullptr && dlopen(path, RTLD_NOW) != nullptr) return true;
  Refuse("LoadTilingLibrary", "{}", path != nullptr ? dlerror() : "the path is null");
  return false;
}

ContextBuilder& ContextBuilder::Inputs(std::vector<void*> inputs) {
  inputs.resize(2);
  if (inputs[0] != nullptr) node_.compiled_json = static_cast<const char*>(inputs[0]);
  return PlatformInfo(inputs[1]);
}

ContextBuilder& ContextBuilder::Outputs(std::vector<void*> outputs) {
  return CompileInfo(outputs.empty() ? nullptr : outputs[0]);
}

ContextBuilder& ContextBuilder::Name(const char* name, const char* type) {
  node_.name = name;
  node_.type = type;
  return *this;
}

ContextBuilder& ContextBuilder::NodeIoNum(size_t inputs, size_t outputs) {
  node_.inputs.tensors.resize(inputs);
  node_.outputs.tensors.resize(outputs);
  return *this;
}

ContextBuilder& ContextBuilder::IrInstanceNum(std::vector<uint32_t> counts) {
  instance_counts_ = std::move(counts);
  return *this;
}

ContextBuilder& ContextBuilder::Place(std::vector<gert::Tensor>& tensors, int32_t index, const gert::Tensor& tensor) {
  if (static_cast<size_t>(index) < tensors.size()) {
    tensors[index] = tensor;
  } else {
    Refuse("ContextBuilder", "there is no tensor {}, since NodeIoNum gave {}", index, tensors.size());
    has_failed_ = true;
  }
  return *this;
}

ContextBuilder& ContextBuilder::AddInputTd(int32_t index, ge::DataType type, ge::Format origin, ge::Format storage,
                                           const gert::StorageShape& shape, void* values) {
  const int64_t bytes = ge::GetSizeInBytes(shape.GetStorageShape().GetShapeSize(), type);
  if (values != nullptr && bytes > 0) {
    const auto* first = static_cast<const uint8_t*>(values);
    const auto copy = std::make_shared<std::vector<uint8_t>>(first, first + bytes);
    owned_.push_back(copy);
    values = copy->data();
  }
  return Place(node_.inputs.tensors, index, {shape, {origin, storage}, gert::kOnHost, type, values});
}

ContextBuilder& ContextBuilder::AddInputFromFile(int32_t index, const gert::Tensor& tensor, const char* file) {
  std::ifstream stream(file, std::ios::binary);
  std::string bytes(std::istreambuf_iterator<char>(stream), {});
  if (!stream || bytes.size() < tensor.GetSize()) {
    Refuse("AddInputTd", "cannot read {} bytes from {}", tensor.GetSize(), file);
    has_failed_ = true;
    return *this;
  }
  return AddInputTd(index, tensor.GetDataType(), tensor.GetOriginFormat(), tensor.GetStorageFormat(), tensor.GetShape(),
                    static_cast<void*>(bytes.data()));
}

ContextBuilder& ContextBuilder::AddOutputTd(int32_t index, ge::DataType type, ge::Format origin, ge::Format storage,
                                            const gert::StorageShape& shape) {
  return Place(node_.outputs.tensors, index, {shape, {origin, storage}, type});
}

ContextBuilder& ContextBuilder::CompileInfo(void* compileInfo) {
  node_.compile_info = compileInfo;
  return *this;
}

ContextBuilder& ContextBuilder::PlatformInfo(void* platformInfo) {
  node_.platform = static_cast<fe::PlatFormInfos*>(platformInfo);
  return *this;
}

ContextBuilder& ContextBuilder::AddPlatformInfo(const char* part) {
  const Part* found = FindPartOrLog(part != nullptr ? part : "");
  has_failed_ = has_failed_ || found == nullptr;
  return found == nullptr ? *this
                          : PlatformInfo(owned_.emplace_back(std::make_shared<fe::PlatFormInfos>(*found)).get());
}

ContextBuilder& ContextBuilder::TilingData(void* tilingData) {
  node_.tiling_data = static_cast<gert::TilingData*>(tilingData);
  return *this;
}

ContextBuilder& ContextBuilder::Workspace(gert::ContinuousVector* workspaces) {
  node_.workspaces = workspaces;
  return *this;
}

std::shared_ptr<KernelRunContextHolder> ContextBuilder::Build() {
  if (has_failed_) return nullptr;
  auto holder = std::make_shared<KernelRunContextHolder>();
  gert::ComputeNodeInfo& node = holder->belay_node = node_;
  holder->belay_owned = owned_;
  size_t start = 0;
  for (const uint32_t count : instance_counts_) {
    node.inputs.parameters.emplace_back(start, count);
    start += count;
  }
  for (; start < node.GetInputsNum(); ++start) node.inputs.parameters.emplace_back(start, 1);
  for (size_t i = 0; i < node.GetOutputsNum(); ++i) node.outputs.parameters.emplace_back(i, 1);
  return holder;
}

}  // namespace context_ascendc
