// The two steps of an aclnn call.
#include "runtime/device/crash_handler.h"
#include "runtime/host/for_libraries.h"
#include "runtime/operators/aclnn/operand.h"
#include "runtime/operators/aclnn/packages.h"

using namespace belay::operators;
using belay::Error;
using belay::detail::AclnnArgument;
using belay::detail::AclnnArguments;
using belay::detail::Attribute;

struct aclOpExecutor {
  std::string op_type;
  /// In the order of the definition.
  std::vector<Operand> inputs;
  std::vector<Operand> outputs;
  std::optional<PreparedCall> call;
  bool is_repeatable = false;
};

namespace {

/// Runs steps that may throw. Each sets `status` to what its failure returns.
template <typename Steps>
aclnnStatus Guard(std::string_view call, Steps steps) {
  aclnnStatus status = ACLNN_ERR_PARAM_INVALID;
  try {
    steps(status);
    return OK;
  } catch (const HostError& error) {
    return Reject(ACLNN_ERR_INNER_TILING_ERROR, call, error.what());
  } catch (const Error& error) {
    return Reject(status, call, error.place.empty() ? error.what() : error.place + ": " + error.what());
  } catch (const std::exception& error) {
    return Reject(status, call, error.what());
  } catch (const belay::ToolFailed&) {
    return status;
  }
}

Attribute ToAttribute(const AttributeDefinition& definition, const AclnnArgument& argument) {
  const auto convert = [&]<typename T>(T given) {
    if constexpr (std::is_arithmetic_v<T>) {
      return Attribute(static_cast<std::conditional_t<std::is_same_v<T, double>, float, T>>(given));
    } else {
      if (given == nullptr && definition.is_required) throw Error("the attribute {} is null", NameOf(definition));
      if (given == nullptr) return definition.default_value;
      if constexpr (std::is_same_v<T, const char*>) {
        return Attribute(given);
      } else if constexpr (requires { Attribute(*given); }) {
        return Attribute(*given);
      } else {
        throw Error("the attribute {} is a list of lists, which an aclnn call cannot pass", NameOf(definition));
        return definition.default_value;
      }
    }
  };
  return std::visit(convert, argument);
}

std::optional<ge::DataType> HostTypeOf(const Signature& signature, const ParameterDefinition& parameter,
                                       AclnnArguments inputs) {
  if (parameter.form == ParameterDefinition::Form::kArray && !parameter.types.values.empty())
    return parameter.types.values[0];
  if (parameter.scalar_type != ge::DT_UNDEFINED) return parameter.scalar_type;
  const std::optional<size_t> model = FindNamed(signature.inputs, parameter.scalar_type_of.GetString());
  std::vector<Operand> operands = model ? Operand::From(inputs.begin()[*model], std::nullopt) : std::vector<Operand>();
  return operands.empty() ? std::nullopt : std::optional(operands[0].type());
}

/// Describes the tensors of the inputs or of the outputs, and adds their operands to `operands`.
Tensors TakeTensors(const Signature& signature, const std::vector<ParameterDefinition>& parameters,
                    AclnnArguments arguments, AclnnArguments inputs, std::vector<Operand>& operands,
                    aclnnStatus& status) {
  Tensors tensors;
  for (size_t i = 0; i < parameters.size(); ++i) {
    std::vector<TensorView>& views = tensors[NameOf(parameters[i])];
    for (Operand& operand : Operand::From(arguments.begin()[i], HostTypeOf(signature, parameters[i], inputs)))
      views.push_back(operands.emplace_back(std::move(operand)).Describe());
    if (views.empty() && parameters[i].option == ops::REQUIRED) {
      status = ACLNN_ERR_PARAM_NULLPTR;
      throw Error("{} is null", NameOf(parameters[i]));
    }
  }
  return tensors;
}

aclnnStatus Repoint(std::vector<Operand>* operands, size_t index, aclTensor* tensor, void* data,
                    const char* call = __builtin_FUNCTION()) {
  if (operands == nullptr || tensor == nullptr) return Reject(ACLNN_ERR_PARAM_NULLPTR, call, "an argument is null");
  if (index >= operands->size()) return Reject(ACLNN_ERR_PARAM_INVALID, call, "the executor has no such tensor");
  tensor->data = data;
  (*operands)[index].PointTo(data);
  return OK;
}

}  // namespace

aclnnStatus belay::detail::PrepareOperator(const char* op_type, AclnnArguments inputs, AclnnArguments attributes,
                                           AclnnArguments outputs, uint64_t* workspace_bytes,
                                           aclOpExecutor** executor) {
  const std::string name = fmt::format("aclnn{}GetWorkspaceSize", op_type);
  if (workspace_bytes == nullptr || executor == nullptr)
    return Reject(ACLNN_ERR_PARAM_NULLPTR, name, "workspaceSize or executor is null");
  return Guard(name, [&](aclnnStatus& status) {
    const Operator& op = PackagedOperator(op_type);
    const Signature& signature = op.signature();
    if (inputs.size() != signature.inputs.size() || outputs.size() != signature.outputs.size() ||
        attributes.size() != signature.attributes.size())
      throw Error("the definition has changed; run CMake again");
    auto made = std::make_unique<aclOpExecutor>(op_type);
    Arguments arguments = {.inputs = TakeTensors(signature, signature.inputs, inputs, inputs, made->inputs, status)};
    const Tensors results = TakeTensors(signature, signature.outputs, outputs, inputs, made->outputs, status);
    for (size_t i = 0; i < attributes.size(); ++i)
      arguments.attributes.emplace(operators::NameOf(signature.attributes[i]),
                                   ToAttribute(signature.attributes[i], attributes.begin()[i]));
    // A tiling function may read the values of the inputs that it has declared.
    const AccessForDevice access;
    PreparedCall& call = made->call.emplace(op.Prepare(arguments, results));
    status = ACLNN_ERR_INNER_FIND_KERNEL_ERROR;
    call.LoadKernel();
    *workspace_bytes = call.tiling().value_or(Tiling()).workspace_bytes;
    *executor = made.release();
  });
}

aclnnStatus belay::detail::ExecuteOperator(void* workspace, uint64_t workspace_bytes, aclOpExecutor* executor,
                                           void* stream) {
  if (executor == nullptr) return Reject(ACLNN_ERR_PARAM_NULLPTR, "aclnn", "the executor is null");
  const std::unique_ptr<aclOpExecutor> owner(executor->is_repeatable ? nullptr : executor);
  return Guard("aclnn" + executor->op_type, [&](aclnnStatus& status) {
    PreparedCall& call = *executor->call;
    if (!call.tiling()) return;
    const uint64_t needed = call.tiling()->workspace_bytes;
    if (needed != 0 && (workspace == nullptr || workspace_bytes < needed))
      throw Error("the workspace is null or too small; {} bytes are needed", needed);
    status = ACLNN_ERR_RUNTIME_ERROR;
    Addresses addresses = {.workspace = workspace};
    for (operators::Operand& each : executor->inputs) addresses.inputs.push_back(each.Gather(stream));
    for (size_t i = 0; i < executor->outputs.size(); ++i) {
      addresses.outputs.push_back(executor->outputs[i].Gather(stream));
      if (const std::optional<size_t> input = call.InputUpdatedBy(i)) addresses.inputs[*input] = addresses.outputs[i];
    }
    call.Launch(addresses, stream);
    const std::vector<std::vector<int64_t>> shapes = call.OutputShapes();
    for (size_t i = 0; i < shapes.size(); ++i) executor->outputs[i].Scatter(shapes[i], stream);
    for (const auto* operands : {&executor->inputs, &executor->outputs})
      RequireSuccess(KeepUntilDone(stream, std::make_shared<std::vector<operators::Operand>>(*operands)));
  });
}

aclnnStatus aclSetAclOpExecutorRepeatable(aclOpExecutor* executor) {
  if (executor == nullptr) return Reject(ACLNN_ERR_PARAM_NULLPTR, __func__, "the executor is null");
  executor->is_repeatable = true;
  return OK;
}

aclnnStatus aclDestroyAclOpExecutor(aclOpExecutor* executor) {
  delete executor;
  return OK;
}

aclnnStatus aclSetInputTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor, void* data) {
  return Repoint(executor != nullptr ? &executor->inputs : nullptr, index, tensor, data);
}

aclnnStatus aclSetOutputTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor, void* data) {
  return Repoint(executor != nullptr ? &executor->outputs : nullptr, index, tensor, data);
}

aclnnStatus aclSetTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor, void* data) {
  if (executor == nullptr || index < executor->inputs.size())
    return aclSetInputTensorAddr(executor, index, tensor, data);
  return aclSetOutputTensorAddr(executor, index - executor->inputs.size(), tensor, data);
}
