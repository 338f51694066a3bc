// The first step of an aclnn call, for one operator: its arguments are put in order, and its tiling function runs.
#include "runtime/device/crash_handler.h"
#include "runtime/host/for_libraries.h"
#include "runtime/operators/aclnn/operand.h"
#include "runtime/operators/aclnn/packages.h"
#include "runtime/operators/device_buffer.h"

namespace belay::operators {
namespace {

using detail::AclnnArgument;
using detail::Attribute;
using detail::AttributeType;
using detail::OperatorArguments;
using Passing = Operand::Passing;
using Values = std::span<const AclnnArgument>;

/// A number takes the type that the definition gives the attribute.
Attribute ToAttribute(const AttributeDefinition& definition, const AclnnArgument& argument) {
  const auto from_number = [&](auto number) {
    const AttributeType type = definition.default_value.type();
    if (type == AttributeType::kBool) return Attribute(static_cast<bool>(number));
    return type == AttributeType::kFloat ? Attribute(static_cast<float>(number))
                                         : Attribute(static_cast<int64_t>(number));
  };
  const auto convert = [&]<typename T>(T given) {
    if constexpr (std::is_arithmetic_v<T>) {
      return from_number(given);
    } else {
      if (given == nullptr && definition.is_required) throw Error("the attribute {} is null", NameOf(definition));
      if (given == nullptr) return definition.default_value;
      if constexpr (std::is_same_v<T, const char*>) {
        return Attribute(given);
      } else if constexpr (std::is_same_v<T, const aclScalar*>) {
        return from_number(given->Value());
      } else if constexpr (requires {
                             requires std::is_arithmetic_v<std::remove_reference_t<decltype(*given->begin())>>;
                           }) {
        return Attribute(std::vector(given->begin(), given->end()));
      } else {
        throw Error("the attribute {} is a list of lists or a tensor, which an aclnn call cannot pass",
                    NameOf(definition));
        return definition.default_value;
      }
    }
  };
  return std::visit(convert, argument);
}

/// The arguments of one launch, as the operator's library takes them.
class AclnnLaunch {
 public:
  /// Arguments that are left off the end are absent, or have their defaults.
  AclnnLaunch(const Operator& op, Values inputs, Values attributes, Values outputs, Passing passing,
              aclnnStatus& status)
      : op_(op), given_inputs_(inputs), passing_(passing) {
    const Signature& signature = op.signature();
    if (inputs.size() > signature.inputs.size() || outputs.size() > signature.outputs.size() ||
        attributes.size() > signature.attributes.size())
      throw Error("there are more arguments than the definition of {} has", signature.type);
    arguments_.inputs = TakeTensors(signature.inputs, inputs, inputs_, status);
    results_ = TakeTensors(signature.outputs, outputs, outputs_, status);
    for (size_t i = 0; i < attributes.size(); ++i)
      arguments_.attributes.emplace(NameOf(signature.attributes[i]),
                                    ToAttribute(signature.attributes[i], attributes[i]));
  }

  void InferShapes() const {
    OutputHints hints;
    for (const auto& [name, views] : results_) {
      if (!views.empty()) hints[name] = {.type = views[0].type, .count = views.size()};
    }
    // A host function may read the values of the inputs that it has declared.
    const detail::AccessForDevice access;
    auto operand = outputs_.begin();
    for (const InferredOutput& output : op_.Infer(arguments_, hints)) {
      if (!hints.contains(output.name)) continue;
      aclTensor* tensor = (operand++)->callers();
      if (tensor == nullptr || !tensor->IsFromWorkspace()) continue;
      if (!output.shape) throw Error("{} does not infer the shape of {}", op_.signature().type, output.name);
      tensor->SetViewShape(tensor->storage_shape = tensor->original_shape = ToShape(*output.shape));
      Reserve(*tensor);
    }
  }

  void AddTo(aclOpExecutor& executor, aclnnStatus& status) const {
    const detail::AccessForDevice access;
    const auto call = std::make_shared<PreparedCall>(op_.Prepare(arguments_, results_));
    status = ACLNN_ERR_INNER_FIND_KERNEL_ERROR;
    call->LoadKernel();
    if (passing_ == Passing::kContiguous) {
      for (const Operand& each : inputs_) executor.inputs.push_back(each.tensor().storage);
      for (const Operand& each : outputs_) executor.outputs.push_back(each.tensor().storage);
    }
    if (!call->tiling()) return;
    executor.workspace_bytes = std::max(executor.workspace_bytes, call->tiling()->workspace_bytes);
    executor.steps.emplace_back([call, inputs = inputs_, outputs = outputs_](void* workspace, aclrtStream stream) {
      Addresses addresses = {.workspace = workspace};
      for (const Operand& each : inputs) addresses.inputs.push_back(each.Gather(stream));
      for (size_t i = 0; i < outputs.size(); ++i) {
        addresses.outputs.push_back(outputs[i].Gather(stream));
        if (const std::optional<size_t> input = call->InputUpdatedBy(i))
          addresses.inputs[*input] = addresses.outputs[i];
      }
      call->Launch(addresses, stream);
      const std::vector<std::vector<int64_t>> shapes = call->OutputShapes();
      for (size_t i = 0; i < shapes.size(); ++i) outputs[i].Scatter(shapes[i], stream);
      RequireSuccess(detail::KeepUntilDone(
          stream, std::make_shared<std::array<std::vector<Operand>, 2>>(std::array{inputs, outputs})));
    });
  }

 private:
  std::optional<ge::DataType> HostTypeOf(const ParameterDefinition& parameter) const {
    if (parameter.form == ParameterDefinition::Form::kArray && !parameter.types.values.empty())
      return parameter.types.values[0];
    if (parameter.scalar_type != ge::DT_UNDEFINED) return parameter.scalar_type;
    const std::optional<size_t> model = FindNamed(op_.signature().inputs, parameter.scalar_type_of.GetString());
    if (!model || *model >= given_inputs_.size()) return std::nullopt;
    const std::vector<Operand> operands = Operand::From(given_inputs_[*model], std::nullopt, passing_);
    return operands.empty() ? std::nullopt : std::optional(operands[0].tensor().type);
  }

  /// Describes the tensors of the inputs or of the outputs, and adds their operands to `operands`.
  Tensors TakeTensors(const std::vector<ParameterDefinition>& parameters, Values values, std::vector<Operand>& operands,
                      aclnnStatus& status) const {
    Tensors tensors;
    for (size_t i = 0; i < parameters.size(); ++i) {
      const bool is_read_on_host = &operands == &inputs_ && op_.signature().IsReadOnHost(i);
      std::vector<TensorView>& views = tensors[NameOf(parameters[i])];
      if (i < values.size()) {
        for (Operand& operand : Operand::From(values[i], HostTypeOf(parameters[i]), passing_))
          views.push_back(operands.emplace_back(std::move(operand)).Describe(is_read_on_host));
      }
      if (views.empty() && parameters[i].option == ops::REQUIRED) {
        status = ACLNN_ERR_PARAM_NULLPTR;
        throw Error("{} is null", NameOf(parameters[i]));
      }
    }
    return tensors;
  }

  const Operator& op_;
  const Values given_inputs_;
  const Passing passing_;
  /// In the order of the definition.
  std::vector<Operand> inputs_, outputs_;
  Arguments arguments_;
  Tensors results_;
};

AclnnLaunch LaunchOfLayer(const char* op_type, std::initializer_list<OperatorArguments> arguments,
                          aclnnStatus& status) {
  const auto values_of = [&](OperatorArguments::Role role) {
    const auto* found = std::ranges::find(arguments, role, &OperatorArguments::role);
    return found != arguments.end() ? Values(found->values) : Values();
  };
  return {PackagedOperator(op_type),
          values_of(OperatorArguments::kInputs),
          values_of(OperatorArguments::kAttributes),
          values_of(OperatorArguments::kOutputs),
          Passing::kAsItIs,
          status};
}

}  // namespace
}  // namespace belay::operators

namespace belay::detail {

using operators::Guard;
using operators::Reject;

aclnnStatus PrepareOperator(const char* op_type, AclnnArguments inputs, AclnnArguments attributes,
                            AclnnArguments outputs, uint64_t* workspace_bytes, aclOpExecutor** executor) {
  const std::string name = fmt::format("aclnn{}GetWorkspaceSize", op_type);
  if (workspace_bytes == nullptr || executor == nullptr)
    return Reject(ACLNN_ERR_PARAM_NULLPTR, name, "workspaceSize or executor is null");
  return Guard(name, [&](aclnnStatus& status) {
    const operators::Operator& op = operators::PackagedOperator(op_type);
    const operators::Signature& signature = op.signature();
    if (inputs.size() != signature.inputs.size() || outputs.size() != signature.outputs.size() ||
        attributes.size() != signature.attributes.size())
      throw Error("the definition has changed; build the package again");
    UniqueExecutor made(name);
    operators::AclnnLaunch(op, inputs, attributes, outputs, operators::Passing::kContiguous, status)
        .AddTo(*made.get(), status);
    *workspace_bytes = made->GetWorkspaceSize();
    made.ReleaseTo(executor);
  });
}

aclnnStatus InferShapes(const char* op_type, std::initializer_list<OperatorArguments> arguments) {
  const aclnnStatus outcome =
      Guard(op_type, [&](aclnnStatus& status) { operators::LaunchOfLayer(op_type, arguments, status).InferShapes(); });
  return outcome == OK ? OK : ACLNN_ERR_INNER_INFERSHAPE_ERROR;
}

aclnnStatus AddLaunch(const char* op_type, aclOpExecutor* executor,
                      std::initializer_list<OperatorArguments> arguments) {
  if (executor == nullptr) return Reject(ACLNN_ERR_PARAM_NULLPTR, op_type, "the executor is null");
  const aclnnStatus outcome = Guard(op_type, [&](aclnnStatus& status) {
    operators::LaunchOfLayer(op_type, arguments, status).AddTo(*executor, status);
  });
  // Many layers ignore this status, and the call must not then succeed with its launch left out.
  if (outcome != OK)
    executor->steps.emplace_back(
        [op_type](void*, aclrtStream) { throw Error("the launch of {} could not be prepared", op_type); });
  return outcome;
}

aclnnStatus RefuseAiCpuLaunch(const char* op_type, aclOpExecutor* executor) {
  static constexpr const char* kCause = "this call needs a kernel of the AI CPU, which Belay does not run";
  if (executor != nullptr) executor->steps.emplace_back([](void*, aclrtStream) { throw Error("{}", kCause); });
  return Reject(ACLNN_ERR_INNER_FIND_KERNEL_ERROR, op_type, kCause);
}

}  // namespace belay::detail
