// Every aten operator that the backend does not define runs its CPU kernel on the device's own bytes.
//
// Under the checker, undefined bytes are followed through it as they are through a kernel's sort or product: the
// operator also runs on copies that have other values in those bytes, and what then differs is undefined too.
#include <torch/library.h>

#include <cstring>

#include "backend.h"
#include "host_call.h"

namespace belay::backend {
namespace {

/// A tensor that the kernel has made in the host's memory, and that must still reach the device.
struct Product {
  at::Tensor values;
  /// For each run of undefined bytes, its offset and its length.
  std::vector<std::pair<size_t, size_t>> undefined;
};

struct Result {
  HostCall::Outcome outcome;
  std::vector<Product> products;
  /// Of the operands that were written in place.
  std::vector<UndefinedBytes> undefined;
  uint32_t origin = 0;
};

/// A run on copies of the buffers.
struct Trial {
  std::vector<std::vector<std::byte>> copies;
  std::vector<std::byte*> starts;
  HostCall::Outcome outcome;
};

bool ReturnsArgument(const c10::Argument& returned) { return returned.alias_info() != nullptr; }

bool WasResized(const HostCall::Operand& operand, const at::Tensor& after) {
  return operand.is_written && (after.sizes() != operand.layout.sizes() || after.strides() != operand.layout.strides());
}

/// The outputs that the kernel has resized, and then the new tensors that it returns. Each is contiguous.
std::vector<at::Tensor> NewTensorsOf(const HostCall& call, const HostCall::Outcome& outcome) {
  std::vector<at::Tensor> tensors;
  for (size_t i = 0; i < call.operands().size(); ++i) {
    if (WasResized(call.operands()[i], outcome.operands[i]))
      tensors.push_back(outcome.operands[i].clone(c10::MemoryFormat::Contiguous));
  }
  for (size_t i = 0; i < outcome.results.size(); ++i) {
    if (ReturnsArgument(call.op().schema().returns()[i])) continue;
    MapTensors(outcome.results[i], [&](const at::Tensor& tensor) {
      // Some kernels return an argument as it is, and the device's memory may not be read after the task.
      const bool is_of_host = tensor.storage().data_ptr().get_context() != nullptr;
      const at::Tensor plain = tensor.resolve_conj().resolve_neg();
      return tensors.emplace_back(is_of_host ? plain.contiguous() : plain.clone(c10::MemoryFormat::Contiguous));
    });
  }
  return tensors;
}

/// Calls `visit(offset, bytes)` for each run of elements in which `actual` differs from any of `others`.
template <typename Visit>
void ForEachDifference(const std::byte* actual, const std::vector<const std::byte*>& others, size_t bytes,
                       size_t element_bytes, Visit visit) {
  const auto differs = [&](size_t at, size_t count) {
    return std::ranges::any_of(
        others, [&](const std::byte* other) { return std::memcmp(actual + at, other + at, count) != 0; });
  };
  if (!differs(0, bytes)) return;
  for (size_t begin = 0, end = 0; begin < bytes; begin = end += element_bytes) {
    while (end < bytes && differs(end, element_bytes)) end += element_bytes;
    if (end != begin) visit(begin, end - begin);
  }
}

/// Returns none if the undefined bytes make the kernel fail, as an index does.
std::optional<std::vector<Trial>> RunTrials(const HostCall& call, const std::vector<UndefinedBytes>& undefined) {
  // A float of the first is NaN, and one of the second is about 12. An integer of them is -1, or large.
  constexpr int kFillers[] = {0xFF, 0x41};
  std::vector<Trial> trials;
  for (const int filler : kFillers) {
    Trial& trial = trials.emplace_back();
    for (const HostCall::Buffer& buffer : call.buffers()) {
      const auto is_inside = [&](const UndefinedBytes& each) {
        return each.start >= buffer.start && each.start < buffer.start + buffer.bytes;
      };
      const bool needs_copy = buffer.is_written || std::ranges::any_of(undefined, is_inside);
      trial.starts.push_back(needs_copy ? trial.copies.emplace_back(buffer.start, buffer.start + buffer.bytes).data()
                                        : buffer.start);
      for (const UndefinedBytes& each : undefined) {
        if (is_inside(each)) std::memset(trial.starts.back() + (each.start - buffer.start), filler, each.bytes);
      }
    }
    try {
      trial.outcome = call.Run(trial.starts);
    } catch (const c10::Error&) {
      return std::nullopt;
    }
  }
  return trials;
}

/// Marks what differs in the trials. Returns false if that is a shape or a number for the host, which no mark can
/// follow.
bool TraceUndefined(const HostCall& call, const std::vector<Trial>& trials, Result& result) {
  std::vector<std::vector<at::Tensor>> products_of_trials;
  for (const Trial& trial : trials) {
    const std::vector<at::Tensor>& products = products_of_trials.emplace_back(NewTensorsOf(call, trial.outcome));
    if (!std::ranges::equal(products, result.products, {}, &at::Tensor::sizes,
                            [](const Product& each) { return each.values.sizes(); }))
      return false;
    for (size_t i = 0; i < trial.outcome.results.size(); ++i) {
      const c10::IValue& value = trial.outcome.results[i];
      if (value.isScalar() && c10::str(value) != c10::str(result.outcome.results[i])) return false;
    }
  }
  const auto bytes_of = [](const at::Tensor& tensor) { return static_cast<const std::byte*>(tensor.const_data_ptr()); };
  for (size_t i = 0; i < result.products.size(); ++i) {
    Product& product = result.products[i];
    std::vector<const std::byte*> others;
    for (const std::vector<at::Tensor>& products : products_of_trials) others.push_back(bytes_of(products[i]));
    ForEachDifference(bytes_of(product.values), others, product.values.nbytes(), product.values.itemsize(),
                      [&](size_t offset, size_t bytes) { product.undefined.emplace_back(offset, bytes); });
  }
  for (const HostCall::Operand& operand : call.operands()) {
    if (!operand.is_written) continue;
    operand.region.ForEachRun([&](std::byte* run) {
      std::vector<const std::byte*> others;
      for (const Trial& trial : trials)
        others.push_back(trial.starts[operand.buffer] + (run - call.buffers()[operand.buffer].start));
      ForEachDifference(
          run, others, operand.region.run_bytes, operand.layout.itemsize(),
          [&](size_t offset, size_t bytes) { result.undefined.push_back({run + offset, bytes, result.origin}); });
    });
  }
  return true;
}

/// For a stream's task.
Result Compute(const HostCall& call) {
  std::vector<UndefinedBytes> undefined;
  for (const HostCall::Operand& operand : call.operands()) {
    if (operand.is_read) std::ranges::copy(detail::FindUndefined(operand.region), std::back_inserter(undefined));
  }
  // Random numbers would differ in any case.
  const bool is_traced = !undefined.empty() && !call.op().hasTag(at::Tag::nondeterministic_seeded);
  const std::optional<std::vector<Trial>> trials = is_traced ? RunTrials(call, undefined) : std::nullopt;

  std::vector<std::byte*> starts;
  for (const HostCall::Buffer& buffer : call.buffers()) starts.push_back(buffer.start);
  Result result = {call.Run(starts)};
  for (at::Tensor& tensor : NewTensorsOf(call, result.outcome)) result.products.push_back({std::move(tensor)});
  if (undefined.empty()) return result;
  result.origin = undefined.front().origin;
  if (!trials || !TraceUndefined(call, *trials, result)) detail::ReportUndefined(undefined.front());
  return result;
}

/// For a stream's task: copies each product to its place on the device, and returns the undefined bytes there.
std::vector<UndefinedBytes> Store(const Result& result, const std::vector<TensorBytes>& places) {
  std::vector<UndefinedBytes> undefined;
  for (size_t i = 0; i < places.size(); ++i) {
    const Product& product = result.products.at(i);
    TORCH_CHECK(product.values.nbytes() == places[i].run_bytes, "a result has another shape than when it was captured");
    if (places[i].run_bytes != 0) std::memcpy(places[i].start, product.values.const_data_ptr(), places[i].run_bytes);
    for (const auto& [offset, bytes] : product.undefined)
      undefined.push_back({places[i].start + offset, bytes, result.origin});
  }
  return undefined;
}

StreamWork DescribeWork(const HostCall& call) {
  StreamWork work = {call.op().operator_name().name};
  for (const HostCall::Operand& operand : call.operands()) {
    if (operand.is_read) work.reads.push_back(operand.region);
    if (operand.is_written) work.writes.push_back(operand.region);
  }
  return work;
}

/// Replaces the arguments on the stack with the results, and returns the place on the device for each product.
std::vector<TensorBytes> PlaceResults(const HostCall& call, const std::vector<at::Tensor>& operands,
                                      const HostCall::Outcome& outcome, c10::Device device, torch::jit::Stack& stack) {
  std::vector<TensorBytes> places;
  const auto place = [&](const at::Tensor& tensor) {
    places.push_back({static_cast<std::byte*>(tensor.mutable_data_ptr()), tensor.nbytes(), {}});
    return tensor;
  };
  for (size_t i = 0; i < operands.size(); ++i) {
    if (WasResized(call.operands()[i], outcome.operands[i]))
      place(operands[i].resize_(outcome.operands[i].sizes(), c10::MemoryFormat::Contiguous));
  }
  const c10::FunctionSchema& schema = call.op().schema();
  const std::vector<c10::IValue> arguments = torch::jit::pop(stack, schema.arguments().size());
  for (size_t i = 0; i < schema.returns().size(); ++i) {
    const c10::Argument& returned = schema.returns()[i];
    if (ReturnsArgument(returned)) {
      const auto same = std::ranges::find_if(schema.arguments(), [&](const c10::Argument& argument) {
        return argument.alias_info() != nullptr && *argument.alias_info() == *returned.alias_info();
      });
      stack.push_back(arguments.at(same - schema.arguments().begin()));
    } else {
      stack.push_back(MapTensors(outcome.results[i], [&](const at::Tensor& tensor) {
        return place(Empty(tensor.sizes(), tensor.scalar_type(), device));
      }));
    }
  }
  return places;
}

/// The shapes of the results are learnt from a run on zeros, since the captured work has made no real values yet.
void Capture(const HostCall& call, const std::vector<at::Tensor>& operands, c10::Device device,
             torch::jit::Stack& stack) {
  std::vector<std::vector<std::byte>> zeros;
  std::vector<std::byte*> starts;
  for (const HostCall::Buffer& buffer : call.buffers()) starts.push_back(zeros.emplace_back(buffer.bytes).data());
  const std::vector<TensorBytes> places = PlaceResults(call, operands, call.Run(starts), device, stack);
  StreamWork work = DescribeWork(call);
  std::ranges::copy(places, std::back_inserter(work.writes));
  work.run = [call, places] {
    const Result result = Compute(call);
    std::vector<UndefinedBytes> undefined = Store(result, places);
    std::ranges::copy(result.undefined, std::back_inserter(undefined));
    return undefined;
  };
  NPU_CHECK_ERROR(detail::SubmitWork(CurrentStream(device), std::move(work)));
}

/// The host needs the shapes of the results now, so it runs the stream this far. The checker counts that as no wait.
void RunNow(const HostCall& call, const std::vector<at::Tensor>& operands, c10::Device device,
            torch::jit::Stack& stack) {
  const aclrtStream stream = CurrentStream(device);
  std::optional<Result> result;
  std::exception_ptr failure;
  StreamWork work = DescribeWork(call);
  work.run = [&] {
    try {
      return result.emplace(Compute(call)).undefined;
    } catch (...) {
      failure = std::current_exception();
      return std::vector<UndefinedBytes>();
    }
  };
  NPU_CHECK_ERROR(detail::SubmitWork(stream, std::move(work)));
  NPU_CHECK_ERROR(detail::CatchUp(stream));
  // If the kernel has failed on what a faulty launch left, that fault is the better explanation.
  if (!result) NPU_CHECK_ERROR(aclrtSynchronizeStream(stream));
  if (failure) std::rethrow_exception(failure);
  TORCH_CHECK(result, call.op().operator_name().name, " did not run, since its stream has stopped");

  const std::vector<TensorBytes> places = PlaceResults(call, operands, result->outcome, device, stack);
  if (places.empty()) return;
  NPU_CHECK_ERROR(
      detail::SubmitWork(stream, {call.op().operator_name().name, {}, places, [&] { return Store(*result, places); }}));
  NPU_CHECK_ERROR(detail::CatchUp(stream));
}

/// Views, and the operators that only change a tensor's storage or shape, touch no bytes.
bool IsOfMetadata(const c10::OperatorHandle& op) {
  const std::string& name = op.operator_name().name;
  const auto is_view = [](const c10::Argument& each) { return ReturnsArgument(each) && !each.alias_info()->isWrite(); };
  return name == "aten::set_" || name == "aten::is_set_to" || std::ranges::any_of(op.schema().returns(), is_view);
}

/// Whether the device's own operator makes the host wait, for a value or a shape that depends on the data.
bool WaitsForStream(const c10::OperatorHandle& op) {
  return op.hasTag(at::Tag::data_dependent_output) ||
         (op.hasTag(at::Tag::dynamic_output_shape) && op.operator_name().name != "aten::index");
}

c10::Device DeviceOf(c10::ArrayRef<c10::IValue> arguments) {
  std::optional<c10::Device> device;
  for (const c10::IValue& argument : arguments) {
    if (!device && argument.isDevice() && argument.toDevice().is_privateuseone()) device = argument.toDevice();
    MapTensors(argument, [&](const at::Tensor& tensor) {
      if (!device && tensor.is_privateuseone()) device = tensor.device();
      return tensor;
    });
  }
  return c10_npu::detail::DeviceOrCurrent(device.value_or(kNpu).index());
}

void FallBack(const c10::OperatorHandle& op, torch::jit::Stack* stack) {
  TORCH_CHECK_NOT_IMPLEMENTED(op.operator_name().getNamespace() == "aten", op.operator_name().name,
                              " has no kernel for the NPU; it registers one for PrivateUse1");
  if (IsOfMetadata(op)) return op.redispatchBoxed(c10::DispatchKeySet(c10::DispatchKey::CPU), stack);
  RunOnHost(op, stack);
}

TORCH_LIBRARY_IMPL(_, PrivateUse1, library) { library.fallback(torch::CppFunction::makeFromBoxedFunction<FallBack>()); }

// For a device that it does not know, aten has kernels for these that fail or that round otherwise than the CPU's.
TORCH_LIBRARY_IMPL(aten, PrivateUse1, library) {
  for (const char* name : {"convolution", "convolution_backward", "native_layer_norm", "native_group_norm"})
    library.impl(name, torch::CppFunction::makeFromBoxedFunction<FallBack>());
}

}  // namespace

void RunOnHost(const c10::OperatorHandle& op, torch::jit::Stack* stack) {
  const c10::ArrayRef<c10::IValue> arguments = torch::jit::last(*stack, op.schema().arguments().size());
  const c10::Device device = DeviceOf(arguments);
  std::vector<at::Tensor> operands;
  const HostCall call(op, arguments, device, operands);
  if (WaitsForStream(op)) NPU_CHECK_ERROR(aclrtSynchronizeStream(CurrentStream(device)));
  if (IsCapturing(CurrentStream(device))) return Capture(call, operands, device, *stack);
  RunNow(call, operands, device, *stack);
  if (WaitsForStream(op)) NPU_CHECK_ERROR(aclrtSynchronizeStream(CurrentStream(device)));
}

}  // namespace belay::backend
