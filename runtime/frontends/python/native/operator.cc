// belay.Operator: a call is planned once for its types, shapes and attributes, and a small one can then be repeated.
#include "runtime/operators/operator.h"

#include <cstring>

#include "runtime/base/loaded_code.h"
#include "runtime/frontends/python/native/requests.h"
#include "runtime/host/for_libraries.h"
#include "runtime/host/process.h"
#include "runtime/host/scoped_tools.h"
#include "runtime/operators/device_buffer.h"

namespace belay::python {
namespace {

using namespace operators;
using detail::Attribute;
using detail::AttributeType;

/// A kernel that leaves part of an output unwritten must not pass for having stored zeros, or an earlier call's result.
/// These bytes are NaN in the float types. The checker knows fresh memory by its zeros, so there it is left alone.
constexpr int kUnwrittenByte = 0xFF;

ge::DataType TypeNamed(const std::string& name) {
  for (const detail::ElementType& type : detail::kElementTypes) {
    if (name == type.name) return static_cast<ge::DataType>(type.code);
  }
  throw Error("no kernel can have the type {}", name);
}

ge::Format FormatNamed(const std::string& name) {
  for (const detail::TensorFormat& format : detail::kTensorFormats) {
    if (name == format.name) return static_cast<ge::Format>(format.code);
  }
  throw Error("there is no format '{}'", name);
}

/// JSON has no infinity, so a float comes as text.
float ToFloat(const Json& text) { return std::strtof(text.get<std::string>().c_str(), nullptr); }

Attribute ToAttribute(AttributeType type, const Json& value) {
  switch (type) {
    case AttributeType::kBool:
      return Attribute(value.get<bool>());
    case AttributeType::kInt:
      return Attribute(value.get<int64_t>());
    case AttributeType::kFloat:
      return Attribute(ToFloat(value));
    case AttributeType::kString:
      return Attribute(value.get<std::string>().c_str());
    case AttributeType::kBoolList:
      return Attribute(value.get<std::vector<bool>>());
    case AttributeType::kIntList:
      return Attribute(value.get<std::vector<int64_t>>());
    case AttributeType::kFloatList: {
      std::vector<float> list;
      std::ranges::transform(value, std::back_inserter(list), ToFloat);
      return Attribute(list);
    }
    case AttributeType::kIntLists:
      return Attribute(value.get<std::vector<std::vector<int64_t>>>());
  }
  __builtin_unreachable();
}

OutputHints ToHints(const Json& given) {
  OutputHints hints;
  for (const auto& [name, each] : given.items()) {
    OutputHint& hint = hints[name];
    if (each.contains("type")) hint.type = TypeNamed(each["type"]);
    if (each.contains("format")) hint.format = FormatNamed(each["format"]);
    if (each.contains("shapes")) hint.shapes = each["shapes"].get<std::vector<std::vector<int64_t>>>();
  }
  return hints;
}

size_t BytesOf(const TensorView& view) {
  const int64_t bytes = ge::GetSizeInBytes(ToShape(view.shape).GetShapeSize(), view.type);
  if (bytes < 0) throw Error("a tensor of the shape [{}] is too large", fmt::join(view.shape, ", "));
  return bytes;
}

/// A stream keeps one error, so threads that shared it could take each other's.
aclrtStream StreamOfThisThread(detail::Device& device) {
  thread_local std::map<const detail::Device*, aclrtStream> streams;
  aclrtStream& stream = streams[&device];
  if (stream == nullptr) stream = detail::ProcessSystem().streams().Create(device).get();
  return stream;
}

/// A prepared call, with its own device memory.
class Plan {
 public:
  /// `inputs` and `outputs` are in the order of the definition.
  Plan(PreparedCall call, const std::vector<TensorView>& inputs, const std::vector<TensorView>& outputs)
      : call_(std::move(call)) {
    for (const TensorView& view : inputs) addresses_.inputs.push_back(Allocate(view));
    for (size_t i = 0; i < outputs.size(); ++i) {
      const std::optional<size_t> updated = call_.InputUpdatedBy(i);
      if (updated && BytesOf(outputs[i]) > sizes_[*updated])
        throw Error("an output is larger than the input that it updates");
      addresses_.outputs.push_back(updated ? addresses_.inputs[*updated] : Allocate(outputs[i]));
      if (updated) sizes_.push_back(BytesOf(outputs[i]));
      output_types_.push_back(outputs[i].type);
    }
    addresses_.workspace = buffers_.emplace_back(call_.tiling().value_or(Tiling()).workspace_bytes).get();
    call_.LoadKernel();
  }

  /// `data` holds the host's address of each input, and then of each output. Returns false if the kernel has stopped.
  bool Run(void* const* data) {
    const size_t inputs = addresses_.inputs.size(), outputs = addresses_.outputs.size();
    for (size_t i = 0; i < inputs; ++i) CopyBytes(addresses_.inputs[i], data[i], sizes_[i]);
    for (size_t i = 0; i < outputs && !detail::IsChecking(); ++i) {
      if (!call_.InputUpdatedBy(i)) std::memset(addresses_.outputs[i], kUnwrittenByte, sizes_[inputs + i]);
    }
    const aclrtStream stream = StreamOfThisThread(device_);
    call_.Launch(addresses_, stream);
    if (aclrtSynchronizeStream(stream) != ACL_SUCCESS) return false;
    const std::vector<std::vector<int64_t>> shapes = call_.OutputShapes();
    for (size_t i = 0; i < outputs; ++i)
      CopyBytes(data[inputs + i], addresses_.outputs[i], BytesOf({.type = output_types_[i], .shape = shapes[i]}));
    return true;
  }

  const PreparedCall& call() const { return call_; }
  const Addresses& addresses() const { return addresses_; }

  /// Why the last run threw.
  Json failure;

 private:
  void* Allocate(const TensorView& view) { return buffers_.emplace_back(sizes_.emplace_back(BytesOf(view))).get(); }

  detail::Device& device_ = detail::CurrentDevice();
  PreparedCall call_;
  std::vector<DeviceBuffer> buffers_;
  /// Of the inputs, and then of the outputs.
  std::vector<size_t> sizes_;
  std::vector<ge::DataType> output_types_;
  Addresses addresses_;
};

void NameTensor(void* start, const std::string& name, const TensorView& view) {
  detail::NameAllocation(start,
                         fmt::format("the tensor {}, {}[{}],", name, NameOf(view.type), fmt::join(view.shape, ", ")));
}

Json DescribeParameters(const Signature& signature, const std::vector<ParameterDefinition>& parameters) {
  Json described = Json::array();
  for (size_t i = 0; i < parameters.size(); ++i) {
    described.push_back({{"name", NameOf(parameters[i])},
                         {"is_dynamic", parameters[i].option == ops::DYNAMIC},
                         {"is_read_on_host", &parameters == &signature.inputs && signature.IsReadOnHost(i)},
                         {"is_shaped_by_kernel", parameters[i].is_shaped_by_kernel}});
  }
  return described;
}

}  // namespace

Json LoadOperator(const Json& request) {
  ProjectOptions options = {.folder = request.at("folder").get<std::string>(),
                            .type = request.at("type"),
                            .part = PartNamedBy(request.at("soc").get<std::string>()),
                            .compiler_options = request.at("options")};
  options.on_compile = [](const std::string& what) { fmt::print(stderr, "belay: compiling {}\n", what); };
  auto op = std::make_unique<Operator>(options);
  const Signature& signature = op->signature();
  Json attributes = Json::object();
  for (const AttributeDefinition& each : signature.attributes) attributes[NameOf(each)] = each.default_value.type();
  return {{"type", signature.type},
          {"soc", signature.part->name},
          {"inputs", DescribeParameters(signature, signature.inputs)},
          {"outputs", DescribeParameters(signature, signature.outputs)},
          {"attributes", attributes},
          {"handle", HandleOf(op.release())}};
}

Json ReleaseOperator(const Json& request) {
  delete FromHandle<Operator>(request.at("handle"));
  return {};
}

Json PlanCall(const Json& request) {
  const Operator& op = *FromHandle<Operator>(request.at("operator"));
  const Signature& signature = op.signature();
  Arguments arguments;
  std::vector<std::string> names;
  std::vector<TensorView> inputs, outputs;
  for (const Json& each : request.at("inputs")) {
    TensorView view = {
        .type = TypeNamed(each.at("type")), .shape = each.at("shape"), .data = FromHandle<void>(each.at("data"))};
    if (each.contains("format")) view.format = FormatNamed(each["format"]);
    arguments.inputs[names.emplace_back(each.at("name"))].push_back(inputs.emplace_back(view));
  }
  for (const auto& [name, value] : request.at("attributes").items()) {
    const AttributeDefinition& definition = signature.attributes[FindNamed(signature.attributes, name).value()];
    arguments.attributes.emplace(name, ToAttribute(definition.default_value.type(), value));
  }

  Tensors results;
  Json described = Json::array();
  for (const InferredOutput& output : op.Infer(arguments, ToHints(request.at("hints")))) {
    if (!output.shape)
      throw Error("{} does not infer the shape of {}; give it with with_hints(shapes=...)", signature.type,
                  output.name);
    const TensorView view = {.type = output.type, .shape = *output.shape, .format = output.format};
    results[names.emplace_back(output.name)].push_back(outputs.emplace_back(view));
    described.push_back({{"name", output.name}, {"type", NameOf(output.type)}, {"shape", *output.shape}});
  }
  auto plan = std::make_unique<Plan>(op.Prepare(arguments, results), inputs, outputs);
  for (size_t i = 0; i < inputs.size(); ++i) NameTensor(plan->addresses().inputs[i], names[i], inputs[i]);
  for (size_t i = 0; i < outputs.size(); ++i)
    NameTensor(plan->addresses().outputs[i], names[inputs.size() + i], outputs[i]);
  return {{"outputs", described}, {"handle", HandleOf(plan.release())}};
}

Json FinishCall(const Json& request) {
  Plan& plan = *FromHandle<Plan>(request.at("handle"));
  return {{"shapes", plan.call().OutputShapes()}, {"failure", std::exchange(plan.failure, {})}};
}

Json ReleasePlan(const Json& request) {
  delete FromHandle<Plan>(request.at("handle"));
  return {};
}

}  // namespace belay::python

/// This one request is not JSON, since it is the whole cost of a repeated call. After false, see FinishCall.
extern "C" BELAY_EXPORT bool belay_python_run(void* handle, void* const* data) {
  auto& plan = *static_cast<belay::python::Plan*>(handle);
  try {
    return plan.Run(data);
  } catch (...) {
    plan.failure = belay::python::DescribeCurrentException();
    return false;
  }
}
