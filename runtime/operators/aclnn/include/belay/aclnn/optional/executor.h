// The first step of an aclnn call records work in an executor, and the second gives that work to a stream.
#pragma once

#include <functional>
#include <string>
#include <tuple>
#include <type_traits>

#include "belay/aclnn/generated_calls.h"
#include "belay/aclnn/optional/helpers.h"
#include "belay/aclnn/optional/log.h"

/// It owns all that its functions return. Each of its tensors is an allocation of its own and no part of the workspace,
/// so that the checker sees an overrun.
struct BELAY_EXPORT aclOpExecutor {
  using Step = std::function<void(void* workspace, aclrtStream stream)>;
  using Storages = std::vector<std::shared_ptr<belay::detail::TensorStorage>>;

  /// Makes a tensor that the executor owns. It gets its memory when the executor runs.
  aclTensor* AllocTensor(const op::Shape& storageShape, const op::Shape& originShape, op::DataType type,
                         op::Format storageFormat, op::Format originFormat);
  aclTensor* AllocTensor(const op::Shape& shape, op::DataType type, op::Format format = ge::FORMAT_ND) {
    return AllocTensor(shape, shape, type, format, format);
  }
  /// For INFER_SHAPE to give a shape.
  aclTensor* AllocTensor(op::DataType type, op::Format storageFormat, op::Format originFormat) {
    return AllocTensor({}, {}, type, storageFormat, originFormat);
  }

  /// Makes a tensor that shares another's memory. `offset` counts elements from the start of the storage.
  aclTensor* CreateView(const aclTensor* tensor, const op::Shape& shape, int64_t offset);
  aclTensor* CreateView(const aclTensor* tensor, const op::Shape& viewShape, const op::Shape& storageShape,
                        const op::Strides& strides, int64_t offset);

  /// Each makes a list of `size` values that the executor owns.
  ///@{
  aclIntArray* AllocIntArray(const int64_t* values, uint64_t size) { return Own(aclIntArray(values, size)); }
  aclFloatArray* AllocFloatArray(const float* values, uint64_t size) { return Own(aclFloatArray(values, size)); }
  aclBoolArray* AllocBoolArray(const bool* values, uint64_t size) { return Own(aclBoolArray(values, size)); }
  aclTensorList* AllocTensorList(const aclTensor* const* tensors, uint64_t size) {
    return Own(aclTensorList(tensors, size));
  }
  ///@}

  /// Makes a scalar that the executor owns.
  aclScalar* AllocScalar(const void* value, op::DataType type);
  aclScalar* AllocScalar(float value) { return AllocScalar(&value, ge::DT_FLOAT); }
  aclScalar* AllocScalar(double value) { return AllocScalar(&value, ge::DT_DOUBLE); }
  aclScalar* AllocScalar(int32_t value) { return AllocScalar(&value, ge::DT_INT32); }
  aclScalar* AllocScalar(int64_t value) { return AllocScalar(&value, ge::DT_INT64); }
  aclScalar* AllocScalar(bool value) { return AllocScalar(&value, ge::DT_BOOL); }

  /// Makes a tensor of one axis from values on the host. A tiling function can read them.
  template <typename T>
  const aclTensor* ConvertToTensor(const T* values, uint64_t size, op::DataType type) {
    return MakeVector(std::vector<long double>(values, values + size), type);
  }
  template <typename T>
  const aclTensor* ConvertToTensor(const belay::detail::AclArray<T>* values, op::DataType type) {
    return values != nullptr ? ConvertToTensor(values->GetData(), values->Size(), type) : nullptr;
  }
  const aclTensor* ConvertToTensor(const aclScalar* value, op::DataType type) {
    return value != nullptr ? MakeVector({value->Value()}, type) : nullptr;
  }

  /// Gives the bytes of workspace that the recorded work needs.
  uint64_t GetWorkspaceSize() const { return workspace_bytes; }
  /// Keeps the executor from being used again. Belay keeps no executor from one call for the next, so this only bears
  /// on aclSetAclOpExecutorRepeatable.
  void AbandonCache(bool disableRepeat = false) { can_repeat = can_repeat && !disableRepeat; }

  // The rest is Belay's own.

  /// Keeps an object for as long as the executor lives.
  template <typename T>
  T* Own(T object) {
    return static_cast<T*>(objects.emplace_back(std::make_shared<T>(std::move(object))).get());
  }
  /// Makes the tensor for ConvertToTensor.
  const aclTensor* MakeVector(const std::vector<long double>& values, op::DataType type);

  /// The call, for messages.
  std::string name;
  std::vector<std::shared_ptr<void>> objects;
  std::vector<Step> steps;
  /// Of a generated call's tensors, in the order of the definition.
  Storages inputs, outputs;
  uint64_t workspace_bytes = 0;
  void* user_handle = nullptr;
  bool can_repeat = true, is_repeatable = false;
};

class UniqueExecutor {
 public:
  explicit UniqueExecutor(const std::string& call) { executor_->name = call.substr(0, call.find("GetWorkspaceSize")); }

  /// Gives the executor, which this object still owns.
  aclOpExecutor* get() const { return executor_.get(); }
  aclOpExecutor* operator->() const { return executor_.get(); }
  /// Hands the executor to the caller of the aclnn function.
  void ReleaseTo(aclOpExecutor** executor) { *executor = executor_.release(); }

 private:
  std::unique_ptr<aclOpExecutor> executor_ = std::make_unique<aclOpExecutor>();
};

/// Makes the executor of the GetWorkspaceSize function that it stands in.
#define CREATE_EXECUTOR() UniqueExecutor(__func__)

/// Gives the executor's work to the stream. It is the whole body of a usual second step.
inline aclnnStatus CommonOpExecutorRun(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                                       aclrtStream stream) {
  return belay::detail::ExecuteOperator(workspace, workspaceSize, executor, stream);
}

namespace belay::detail {

/// The arguments of one operator, by their places in its definition.
struct OperatorArguments {
  enum Role { kInputs, kOutputs, kAttributes };

  template <typename T>
  static AclnnArgument Convert(const T& value) {
    if constexpr (std::is_same_v<T, bool>) {
      return value;
    } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      return static_cast<int64_t>(value);
    } else if constexpr (std::is_floating_point_v<T>) {
      return static_cast<double>(value);
    } else if constexpr (std::is_same_v<T, std::string>) {
      return value.c_str();
    } else if constexpr (std::is_null_pointer_v<T>) {
      return static_cast<const aclTensor*>(nullptr);
    } else {
      return static_cast<const std::remove_pointer_t<std::decay_t<const T>>*>(value);
    }
  }

  template <typename... Values>
  static OperatorArguments Of(Role role, const Values&... values) {
    return {role, {Convert(values)...}};
  }

  Role role;
  std::vector<AclnnArgument> values;
};

/// Gives the executor's own tensors among the outputs their shapes.
BELAY_API aclnnStatus InferShapes(const char* op_type, std::initializer_list<OperatorArguments> arguments);
/// Runs the tiling function now, and adds the launch to the executor.
BELAY_API aclnnStatus AddLaunch(const char* op_type, aclOpExecutor* executor,
                                std::initializer_list<OperatorArguments> arguments);
BELAY_API aclnnStatus RefuseAiCpuLaunch(const char* op_type, aclOpExecutor* executor);

}  // namespace belay::detail

#define BELAY_OPERATOR_ARGUMENTS(role, ...) \
  ::belay::detail::OperatorArguments::Of(::belay::detail::OperatorArguments::role, ##__VA_ARGS__)
/// These list an operator's inputs, outputs and attributes, each in the order of its definition.
///@{
#define OP_INPUT(...) BELAY_OPERATOR_ARGUMENTS(kInputs, ##__VA_ARGS__)
#define OP_OUTPUT(...) BELAY_OPERATOR_ARGUMENTS(kOutputs, ##__VA_ARGS__)
#define OP_ATTR(...) BELAY_OPERATOR_ARGUMENTS(kAttributes, ##__VA_ARGS__)
///@}

/// Runs the operator's shape inference, and gives the executor's own tensors among the outputs their shapes.
#define INFER_SHAPE(Type, ...) ::belay::detail::InferShapes(#Type, {__VA_ARGS__})
/// Runs the operator's tiling function now, and adds its launch to the caller's variable `executor`.
#define ADD_TO_LAUNCHER_LIST_AICORE(Type, ...) ::belay::detail::AddLaunch(#Type, executor, {__VA_ARGS__})
/// Fails with a message when it is reached, since AI CPU operators are not supported.
#define ADD_TO_LAUNCHER_LIST_AICPU(Type, ...) ::belay::detail::RefuseAiCpuLaunch(#Type, executor)

namespace op::internal {
/// Layers declare one before they launch on the AI CPU, which is refused.
struct AicpuTaskSpace {
  template <typename... Options>
  explicit AicpuTaskSpace(const Options&...) {}
};
}  // namespace op::internal

/// These have no effect. Belay finds an operator by its name, and has neither the vendor's profiler nor its cache of
/// executors.
///@{
#define OP_TYPE_REGISTER(Type) static_assert(true)
#define L0_DFX(...) static_cast<void>(0)
#define L2_DFX_PHASE_1(...) static_cast<void>(0)
#define L2_DFX_PHASE_1_WITHOUT_CACHE(...) static_cast<void>(0)
#define L2_DFX_PHASE_2(...) static_cast<void>(0)
///@}
