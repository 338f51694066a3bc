#include "runtime/operators/call.h"

#include <fmt/format.h>

#include "belay/tiling/op/integer_checks.h"
#include "belay/tiling/op/template_key.h"
#include "runtime/base/error.h"
#include "runtime/host/for_libraries.h"

namespace belay::operators {
namespace {

constexpr size_t kMostTilingBytes = size_t{256} << 10;
constexpr size_t kMostWorkspaces = 16;

std::string SpellStatus(ge::graphStatus status) {
  if (status == ge::GRAPH_FAILED) return "GRAPH_FAILED";
  if (status == ge::GRAPH_PARAM_INVALID) return "GRAPH_PARAM_INVALID";
  return std::to_string(status);
}

std::vector<gert::Tensor> WithoutData(const std::vector<gert::Tensor>& tensors) {
  std::vector<gert::Tensor> descriptions;
  for (const gert::Tensor& each : tensors)
    descriptions.emplace_back(each.GetShape(), each.GetFormat(), gert::kOnDeviceHbm, each.GetDataType(), nullptr);
  return descriptions;
}

}  // namespace

Call::Call(const Signature& signature, const Operands& inputs, const Operands& outputs,
           const std::vector<detail::Attribute>& attributes)
    : signature_(signature),
      platform_(*signature.part),
      tiling_data_(gert::TilingData::CreateCap(kMostTilingBytes)),
      workspaces_(gert::ContinuousVector::Create<size_t>(kMostWorkspaces)) {
  node_.name = node_.type = signature.type.c_str();
  for (size_t i = 0; i < inputs.size(); ++i)
    node_.inputs.AddParameter(signature.IsReadOnHost(i) ? inputs[i] : WithoutData(inputs[i]));
  for (const std::vector<gert::Tensor>& tensors : outputs) node_.outputs.AddParameter(tensors);
  for (const auto* values : {&attributes, &signature.functions->private_attributes}) {
    for (const detail::Attribute& value : *values) node_.AddAttribute(value);
  }
  node_.platform = &platform_;
  node_.tiling_data = reinterpret_cast<gert::TilingData*>(tiling_data_.get());
  node_.workspaces = reinterpret_cast<gert::ContinuousVector*>(workspaces_.get());
}

template <typename Context>
void Call::Invoke(std::string_view role, detail::HostFunction<Context> function) {
  const detail::RegistryScope scope(signature_.registry);
  Context context(node_);
  std::string outcome;
  bool has_thrown = false;
  try {
    const ge::graphStatus status = function(&context);
    if (status == ge::GRAPH_SUCCESS) return;
    outcome = "returned " + SpellStatus(status);
  } catch (const std::exception& exception) {
    outcome = fmt::format("threw '{}'", exception.what());
    has_thrown = true;
  }
  std::vector<std::string> inputs;
  for (size_t i = 0; i < signature_.inputs.size(); ++i) {
    for (size_t n = 0; const gert::Tensor* tensor = node_.inputs.Find(i, n); ++n)
      inputs.push_back(NameOf(signature_.inputs[i]) + " " + Describe(*tensor));
  }
  const std::string message =
      fmt::format("the {} function of {} {} for {}", role, signature_.type, outcome, fmt::join(inputs, ", "));
  if (has_thrown) throw HostFault("{}", message);
  throw HostError("{}", message);
}

bool Call::InferTypes() {
  if (signature_.functions->infer_type == nullptr) return false;
  Invoke("type inference", signature_.functions->infer_type);
  return true;
}

bool Call::InferShapes() {
  if (signature_.functions->infer_shape == nullptr) return false;
  Invoke("shape inference", signature_.functions->infer_shape);
  return true;
}

size_t Call::ParameterOfOutput(size_t output) const {
  const auto holds_output = [&](const auto& parameter) {
    return output < parameter.GetInstanceStart() + parameter.GetInstanceNum();
  };
  return std::ranges::find_if(node_.outputs.parameters, holds_output) - node_.outputs.parameters.begin();
}

std::optional<size_t> Call::InputUpdatedBy(size_t output) const {
  const size_t parameter = ParameterOfOutput(output);
  const size_t instance = output - node_.outputs.parameters[parameter].GetInstanceStart();
  const std::optional<size_t> input =
      shared_inputs_.contains(parameter) ? shared_inputs_.at(parameter) : signature_.InputUpdatedBy(parameter);
  if (!input || node_.inputs.Find(*input, instance) == nullptr) return std::nullopt;
  return node_.inputs.parameters[*input].GetInstanceStart() + instance;
}

bool Call::NeedsKernel() const {
  const auto is_empty = [](const gert::Tensor& tensor) { return tensor.GetShapeSize() == 0; };
  return signature_.launches_when_empty || node_.outputs.tensors.empty() ||
         !std::ranges::all_of(node_.outputs.tensors, is_empty);
}

void Call::RunTiling() {
  if (!NeedsKernel()) return;
  if (signature_.runs_on_cpu) {
    node_.choices.blocks = 1;
    return;
  }
  const detail::HostFunctions& functions = *signature_.functions;
  if (functions.tiling == nullptr)
    throw HostError("{} has no tiling function for {}; it registers one with SetTiling or IMPL_OP_OPTILING",
                    signature_.type, signature_.part->name);
  if (functions.parse != nullptr) {
    compile_info_ = functions.make_compile_info();
    node_.compile_info = compile_info_.get();
    Invoke("tiling parse", functions.parse);
  }
  node_.determinism = detail::DeterminismLevel();
  detail::TakeIntegerFault();
  Invoke("tiling", functions.tiling);
  if (const std::optional<detail::IntegerFault> overflow = detail::TakeIntegerFault()) {
    HostFault fault("the tiling function of {} accepts this shape, though {}; refuse it, or count in 64 bits",
                    signature_.type, overflow->message);
    fault.place = overflow->place;
    throw std::move(fault);
  }
  if (node_.choices.key == INVALID_TILING_KEY)
    throw HostFault("the tiling function of {} set no valid key", signature_.type);
  if (node_.choices.blocks == 0 && node_.choices.simt_grid.x == 0)
    throw HostFault("the tiling function of {} asked for no blocks; it sets their number with SetBlockDim",
                    signature_.type);
  if (node_.tiling_data->GetDataSize() > kMostTilingBytes)
    throw HostFault("the tiling function of {} set a size of {} bytes, and there is room for {}", signature_.type,
                    node_.tiling_data->GetDataSize(), kMostTilingBytes);
}

uint64_t Call::workspace_bytes() const { return *static_cast<const size_t*>(node_.workspaces->GetData()); }

std::string Describe(const gert::Tensor& tensor) {
  return fmt::format("{}[{}]", NameOf(tensor.GetDataType()), fmt::join(ExtentsOf(tensor.GetStorageShape()), ", "));
}

gert::Shape ToShape(const std::vector<int64_t>& extents) {
  if (extents.size() > gert::Shape::kMaxDimNum)
    throw Error("a tensor has {} axes, and operators take at most {}", extents.size(), gert::Shape::kMaxDimNum);
  gert::Shape shape;
  for (const int64_t extent : extents) shape.AppendDim(extent);
  return shape;
}

std::vector<int64_t> ExtentsOf(const gert::Shape& shape) {
  return {&shape[0], &shape[0] + std::min(shape.GetDimNum(), gert::Shape::kMaxDimNum)};
}

}  // namespace belay::operators
