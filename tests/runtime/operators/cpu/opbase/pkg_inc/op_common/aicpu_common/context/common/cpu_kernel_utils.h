// As little of a framework for AI CPU kernels as Belay calls, under opbase's names.
#pragma once

#include <any>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

class Extents;

namespace aicpu {

enum DataType { DT_FLOAT = 0, DT_INT32 = 3, DT_UNDEFINED = 28 };
enum Format { FORMAT_ND = 2 };
enum DeviceType { HOST, DEVICE };

struct TensorShape {
  void SetDimSizes(const std::vector<int64_t>& sizes);
  std::vector<int64_t> GetDimSizes() const;
  void SetFormat(Format value) { format = value; }

  std::shared_ptr<Extents> extents;
  Format format;
};

struct Tensor {
  void SetDataType(DataType value) { type = value; }
  void SetData(void* value) { data = value; }
  void SetDataSize(uint64_t value) { bytes = value; }
  TensorShape* GetTensorShape() { return &shape; }

  std::string name;
  DataType type;
  void* data;
  uint64_t bytes;
  TensorShape shape;
};

struct AttrValue : std::any {
  void SetBool(bool value) { emplace<bool>(value); }
  void SetInt(int64_t value) { emplace<int64_t>(value); }
  void SetFloat(float value) { emplace<float>(value); }
  void SetString(const std::string& value) { emplace<std::string>(value); }
  void SetListBool(const std::vector<bool>& value) { emplace<std::vector<bool>>(value); }
  void SetListInt(const std::vector<int64_t>& value) { emplace<std::vector<int64_t>>(value); }
  void SetListFloat(const std::vector<float>& value) { emplace<std::vector<float>>(value); }
  void SetListListInt(const std::vector<std::vector<int64_t>>& value) {
    emplace<std::vector<std::vector<int64_t>>>(value);
  }
};

struct NodeDef {
  void SetOpType(const std::string& value) { type = value; }
  std::shared_ptr<Tensor> AddInputs() { return inputs.emplace_back(std::make_shared<Tensor>()); }
  std::shared_ptr<Tensor> AddOutputs() { return outputs.emplace_back(std::make_shared<Tensor>()); }
  void AddAttrs(const std::string& name, const std::any* value) { attributes[name] = *value; }

  std::string type;
  std::vector<std::shared_ptr<Tensor>> inputs, outputs;
  std::map<std::string, std::any> attributes;
};

struct CpuKernelContext {
  explicit CpuKernelContext(DeviceType /*device*/) {}
  uint32_t Init(NodeDef* definition) {
    node = definition;
    return 0;
  }
  Tensor* Input(uint32_t index) const { return index < node->inputs.size() ? node->inputs[index].get() : nullptr; }
  Tensor* Output(uint32_t index) const { return node->outputs[index].get(); }
  uint32_t GetOutputsSize() const { return node->outputs.size(); }
  template <typename T>
  T Attribute(const std::string& name) const {
    return std::any_cast<T>(node->attributes.at(name));
  }

  NodeDef* node = nullptr;
};

struct CpuKernelUtils {
  static std::shared_ptr<NodeDef> CreateNodeDef() { return std::make_shared<NodeDef>(); }
  static std::shared_ptr<AttrValue> CreateAttrValue() { return std::make_shared<AttrValue>(); }
  static void SetTensorName(const std::string& name, std::shared_ptr<Tensor>& tensor) { tensor->name = name; }
  static void ParallelFor(int64_t total, int64_t least_per_shard, const std::function<void(int64_t, int64_t)>& work);
};

/// A helper that writes to a tensor on a kernel's behalf.
void CopyBytes(void* to, const void* from, size_t bytes);

}  // namespace aicpu
