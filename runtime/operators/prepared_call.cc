#include "runtime/operators/prepared_call.h"

#include <cstring>
#include <mutex>

#include "runtime/base/settings.h"
#include "runtime/host/for_libraries.h"
#include "runtime/host/process.h"
#include "runtime/host/scoped_tools.h"
#include "runtime/operators/cpu/launch.h"
#include "runtime/operators/device_buffer.h"
#include "runtime/report/finding_sink.h"
#include "runtime/tools/check/checker.h"

namespace belay::operators {
namespace {

std::vector<TensorView> Flatten(const OrderedTensors& tensors) {
  std::vector<TensorView> all;
  for (const std::vector<TensorView>& views : tensors) all.insert(all.end(), views.begin(), views.end());
  return all;
}

bool IsChecked(Reporting reporting) { return reporting == Reporting::kCheckAndCollect || detail::IsChecking(); }

/// An output that starts with the caller's bytes, which the checker is to take for undefined. On its own it would take
/// any bytes but zeros for the work of a store that it has not seen.
class UndefinedOutput {
 public:
  UndefinedOutput(void* start, const void* contents, size_t bytes)
      : region_{static_cast<std::byte*>(start), bytes, {}}, contents_(static_cast<const std::byte*>(contents)) {
    const std::vector<detail::UndefinedBytes> fresh = device_.FindUndefined(region_);
    std::memcpy(start, contents, bytes);
    device_.AnnounceResults({}, fresh);
    marked_ = device_.FindUndefined(region_);
  }

  /// After the run: what still has its mark and yet has changed was stored unseen, as a whole struct is.
  void ExcuseUnseenStores() const {
    std::vector<detail::TensorBytes> written;
    for (const detail::UndefinedBytes& each : device_.FindUndefined(region_)) {
      const bool has_mark = !marked_.empty() && each.origin == marked_[0].origin;
      if (has_mark && std::memcmp(each.start, contents_ + (each.start - region_.start), each.bytes) != 0)
        written.push_back({const_cast<std::byte*>(each.start), each.bytes, {}});
    }
    device_.AnnounceResults(written, {});
  }

 private:
  detail::Device& device_ = detail::CurrentDevice();
  const detail::TensorBytes region_;
  const std::byte* const contents_;
  std::vector<detail::UndefinedBytes> marked_;
};

/// Takes the current device's findings for as long as it lives.
class FindingCollector {
 public:
  explicit FindingCollector(Reporting reporting) : previous_sink_(device_.SetSink(list_)) {
    // A checker of the process takes the faults from the device's sink, so then this needs one of its own too.
    if (IsChecked(reporting)) checker_.emplace(device_, list_, detail::check::Faults::kAreSkipped);
  }
  FindingCollector(const FindingCollector&) = delete;
  FindingCollector& operator=(const FindingCollector&) = delete;
  ~FindingCollector() { device_.SetSink(previous_sink_); }

  std::vector<detail::Finding> Finish() {
    checker_.reset();
    return std::move(list_.findings);
  }

 private:
  /// Otherwise two threads could take each other's findings.
  static inline std::mutex one_at_a_time;

  const std::lock_guard<std::mutex> lock_{one_at_a_time};
  detail::Device& device_ = detail::CurrentDevice();
  detail::FindingList list_;
  detail::FindingSink& previous_sink_;
  std::optional<detail::check::Checker> checker_;
};

}  // namespace

PreparedCall::PreparedCall(const Signature& signature, KernelCache& kernels, const Arguments& arguments,
                           const Tensors& outputs)
    : kernels_(&kernels) {
  const OrderedTensors ordered_inputs = OrderTensors(signature, signature.inputs, arguments.inputs);
  const OrderedTensors ordered_outputs = OrderTensors(signature, signature.outputs, outputs);
  RequireTensors(signature, signature.inputs, ordered_inputs);
  RequireTensors(signature, signature.outputs, ordered_outputs);
  inputs_ = Flatten(ordered_inputs);
  outputs_ = Flatten(ordered_outputs);
  combination_ = RequireCombinations(
      signature, {.inputs = TypesAndFormatsOf(ordered_inputs), .outputs = TypesAndFormatsOf(ordered_outputs)})[0];
  call_ =
      std::make_unique<Call>(signature, ToOperands(ordered_inputs, combination_.inputs),
                             ToOperands(ordered_outputs, combination_.outputs), OrderAttributes(signature, arguments));
  for (const auto& [output_name, input_name] : arguments.in_place) {
    const std::optional<size_t> output = FindNamed(signature.outputs, output_name);
    const std::optional<size_t> input = FindNamed(signature.inputs, input_name);
    if (!output || !input || ordered_inputs[*input].empty())
      throw Error("{} cannot update {} in place as {}; its outputs are {}, and the input must be given", signature.type,
                  input_name, output_name, ListNames(signature.outputs));
    call_->ShareMemory(*output, *input);
  }
  declared_outputs_ = call_->node().outputs.tensors;
  call_->RunTiling();
}

std::optional<Tiling> PreparedCall::tiling() const {
  if (!call_->NeedsKernel()) return std::nullopt;
  const gert::ComputeNodeInfo& node = call_->node();
  return Tiling{.key = node.choices.key,
                .blocks = node.choices.blocks,
                .workspace_bytes = call_->workspace_bytes(),
                .data_bytes = node.tiling_data->GetDataSize(),
                .asks_determinism = node.was_asked_determinism};
}

std::vector<std::vector<int64_t>> PreparedCall::OutputShapes() const {
  std::vector<std::vector<int64_t>> shapes;
  for (const gert::Tensor& tensor : call_->node().outputs.tensors)
    shapes.push_back(ExtentsOf(tensor.GetStorageShape()));
  return shapes;
}

bool PreparedCall::IsInitialized(size_t output) const {
  return InputUpdatedBy(output) || !call_->signature().outputs[call_->ParameterOfOutput(output)].initial_values.empty();
}

RunResult PreparedCall::Run(Reporting reporting) {
  if (!call_->NeedsKernel()) return {.has_completed = true};
  // The kernel is compiled before any other thread is kept waiting for the device's findings.
  kernels_->Get(VariantFor(reporting));
  if (reporting == Reporting::kToProcess) return {.has_completed = CopyAndRun(reporting)};
  FindingCollector collector(reporting);
  const bool has_completed = CopyAndRun(reporting);
  return {.has_completed = has_completed, .findings = collector.Finish()};
}

void PreparedCall::LoadKernel() {
  if (call_->NeedsKernel()) kernels_->Get(VariantFor(Reporting::kToProcess));
}

std::set<uint64_t> PreparedCall::DeclaredKeys() {
  return call_->NeedsKernel() ? kernels_->Get(VariantFor(Reporting::kToProcess)).declared_keys : std::set<uint64_t>();
}

void PreparedCall::Launch(const Addresses& addresses, void* stream) {
  if (call_->NeedsKernel()) LaunchKernel(Reporting::kToProcess, addresses, stream);
}

KernelVariant PreparedCall::VariantFor(Reporting reporting) const {
  return {.combination = combination_,
          .key = call_->node().choices.key,
          .instrumentation = IsChecked(reporting) ? Instrumentation::kForChecker : Instrumentation::kNone,
          .is_deterministic = call_->node().determinism != 0};
}

void PreparedCall::LaunchKernel(Reporting reporting, const Addresses& addresses, void* stream) {
  const KernelVariant variant = VariantFor(reporting);
  const LoadedKernel& kernel = kernels_->Get(variant);
  kernels_->CountLaunch(variant);
  call_->node().outputs.tensors = declared_outputs_;
  if (call_->signature().runs_on_cpu) return LaunchOnCpu(*call_, kernel.launch_on_cpu, addresses, stream);
  if (IsChecked(reporting) && call_->node().workspaces->GetSize() == 0) {
    detail::WarnAtFunction(reinterpret_cast<const void*>(call_->signature().functions->tiling),
                           "the tiling function sets no workspace size, which can fault on the device even if the "
                           "kernel uses none; set GetWorkspaceSizes(1)[0], to 0 if need be");
  }
  operators::Launch(*call_, combination_, kernel.launch, addresses, stream);
}

bool PreparedCall::CopyAndRun(Reporting reporting) {
  const gert::ComputeNodeInfo& node = call_->node();
  std::vector<DeviceBuffer> buffers;
  std::vector<UndefinedOutput> undefined_outputs;
  Addresses addresses;
  for (size_t i = 0; i < inputs_.size(); ++i) {
    const size_t bytes = node.inputs.tensors[i].GetSize();
    if (inputs_[i].data == nullptr && bytes != 0) throw Error("an input of {} has no data", call_->signature().type);
    addresses.inputs.push_back(buffers.emplace_back(bytes, inputs_[i].data).get());
  }
  for (size_t i = 0; i < outputs_.size(); ++i) {
    if (const std::optional<size_t> input = InputUpdatedBy(i)) {
      if (declared_outputs_[i].GetSize() > node.inputs.tensors[*input].GetSize())
        throw Error("an output of {} is larger than the input that it updates", call_->signature().type);
      addresses.outputs.push_back(addresses.inputs[*input]);
      continue;
    }
    const size_t bytes = declared_outputs_[i].GetSize();
    addresses.outputs.push_back(buffers.emplace_back(bytes).get());
    if (outputs_[i].data == nullptr) continue;
    if (IsChecked(reporting)) {
      undefined_outputs.emplace_back(addresses.outputs[i], outputs_[i].data, bytes);
    } else {
      std::memcpy(addresses.outputs[i], outputs_[i].data, bytes);
    }
  }
  addresses.workspace = buffers.emplace_back(call_->workspace_bytes()).get();
  LaunchKernel(reporting, addresses, nullptr);
  if (aclrtSynchronizeStream(nullptr) != ACL_SUCCESS) return false;
  for (const UndefinedOutput& output : undefined_outputs) output.ExcuseUnseenStores();
  for (size_t i = 0; i < outputs_.size(); ++i) {
    if (outputs_[i].data != nullptr)
      CopyBytes(outputs_[i].data, addresses.outputs[i], node.outputs.tensors[i].GetSize());
  }
  return true;
}

}  // namespace belay::operators
