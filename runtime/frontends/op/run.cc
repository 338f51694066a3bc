#include "runtime/frontends/op/run.h"

#include <unistd.h>

#include <csignal>

#include "runtime/base/files.h"
#include "runtime/compiler/cache/cache.h"
#include "runtime/frontends/op/compare.h"
#include "runtime/frontends/op/output_filler.h"
#include "runtime/frontends/op/plan.h"
#include "runtime/operators/device_buffer.h"
#include "runtime/operators/launch.h"

namespace belay::operators {
namespace {

using namespace compiler;

/// While it lives, a crash is blamed on the operator's host functions.
class HostCrashNotice {
 public:
  HostCrashNotice() {
    for (size_t i = 0; i < std::size(kSignals); ++i) previous_[i] = std::signal(kSignals[i], Report);
  }
  ~HostCrashNotice() {
    for (size_t i = 0; i < std::size(kSignals); ++i) std::signal(kSignals[i], previous_[i]);
  }

 private:
  static constexpr int kSignals[] = {SIGSEGV, SIGFPE, SIGILL, SIGTRAP};

  static void Report(int signal) {
    const std::string_view cause = signal == SIGFPE    ? "divided by zero"
                                   : signal == SIGSEGV ? "used a bad address"
                                                       : "reached the end of a function that must return a value";
    for (const std::string_view text :
         {{"belay: error: the operator's host code "}, cause, {"; gdb --args belay op ... shows where\n"}})
      std::ignore = write(STDERR_FILENO, text.data(), text.size());
    _exit(1);
  }

  void (*previous_[std::size(kSignals)])(int);
};

KernelLauncher Build(const Project& project, const Signature& signature, const Combination& combination, uint64_t key) {
  KernelLauncher kernel = nullptr;
  RetryIfEntriesVanish([&] {
    const KernelSource source = project.KernelOf(signature);
    kernel = LoadKernel(signature, combination, key, source, [&] {
      fmt::print(stderr, "belay: compiling {} for tiling key {}\n", source.file.filename().string(), key);
    });
  });
  return kernel;
}

/// The name of each output tensor, and its parameter.
std::vector<std::pair<std::string, size_t>> NameOutputs(const Call& call) {
  std::vector<std::pair<std::string, size_t>> names;
  for (size_t i = 0; i < call.signature().outputs.size(); ++i) {
    const ParameterDefinition& output = call.signature().outputs[i];
    for (size_t n = 0; call.node().outputs.Find(i, n) != nullptr; ++n)
      names.emplace_back(NameOf(output) + (output.option == ops::DYNAMIC ? fmt::format("[{}]", n) : ""), i);
  }
  return names;
}

/// Outputs that nobody asks for are left unread, unless none is asked for: the checker reports what is read undefined.
bool IsWanted(const Plan& plan, size_t output, size_t parameter, const OperatorRequest& request) {
  if (request.outputs.empty() && request.expected.empty())
    return plan.call->signature().outputs[parameter].option != ops::OPTIONAL;
  return plan.expected[output] || !plan.output_files[output].empty();
}

struct Result {
  Array array;
  std::optional<std::string> unwritten;
};

std::vector<Result> Execute(const Project& project, Plan& plan, const OperatorRequest& request) {
  Call& call = *plan.call;
  const detail::NodeTensors& outputs = call.node().outputs;
  const auto names = NameOutputs(call);
  std::vector<DeviceBuffer> buffers;
  Addresses addresses;
  std::vector<std::optional<OutputFiller>> fillers(outputs.tensors.size());
  for (const Array& input : plan.inputs)
    addresses.inputs.push_back(buffers.emplace_back(input.bytes.size(), input.bytes.data()).get());
  for (size_t i = 0; i < outputs.tensors.size(); ++i) {
    const std::optional<size_t> input = call.InputUpdatedBy(i);
    addresses.outputs.push_back(input ? addresses.inputs[*input]
                                      : buffers.emplace_back(outputs.tensors[i].GetSize()).get());
    if (input || !call.signature().outputs[names[i].second].initial_values.empty()) continue;
    fillers[i].emplace(outputs.tensors[i].GetDataType(), ExtentsOf(outputs.tensors[i].GetStorageShape()),
                       plan.expected[i] ? &*plan.expected[i] : nullptr);
    // Not through acl, so that the checker still takes these bytes for undefined.
    std::ranges::copy(fillers[i]->bytes(), static_cast<uint8_t*>(addresses.outputs[i]));
  }
  if (call.NeedsKernel()) {
    addresses.workspace = buffers.emplace_back(call.workspace_bytes()).get();
    Launch(call, plan.combination, Build(project, call.signature(), plan.combination, call.node().choices.key),
           addresses, nullptr);
    RequireSuccess(aclrtSynchronizeStream(nullptr));
  }
  std::vector<Result> results;
  for (size_t i = 0; i < outputs.tensors.size(); ++i) {
    Result& result = results.emplace_back(
        Array::Make(outputs.tensors[i].GetDataType(), ExtentsOf(outputs.tensors[i].GetStorageShape())));
    if (!IsWanted(plan, i, names[i].second, request)) continue;
    CopyBytes(result.array.bytes.data(), addresses.outputs[i], result.array.bytes.size());
    if (fillers[i]) result.unwritten = fillers[i]->FindUnwritten(result.array);
  }
  return results;
}

std::optional<double> ParseTolerance(const OperatorRequest::Values& values) {
  if (values.empty()) return std::nullopt;
  const auto tolerance = static_cast<double>(ParseNumber(values.back()));
  if (!(tolerance >= 0)) throw Error("a tolerance cannot be {}", values.back());
  return tolerance;
}

}  // namespace

bool RunOnce(const Project& project, const Signature& signature, const OperatorRequest& request) {
  const Tolerance tolerance = {ParseTolerance(request.relative_tolerance), ParseTolerance(request.absolute_tolerance)};
  Plan plan;
  {
    const HostCrashNotice notice;
    plan = MakePlan(signature, request);
    plan.call->RunTiling();
  }
  FileReplacement files;
  for (const std::string& file : plan.output_files) {
    if (file.empty()) continue;
    RefuseToReplaceSource(file);
    for (const std::string& text : request.expected) {
      std::error_code missing;
      if (fs::equivalent(file, TensorSource::Parse(ParseSetting("--expect", text).value).file, missing))
        throw Error("--output would replace {}, which --expect reads; name another file", file);
    }
    files.Add(file);
  }
  const gert::ComputeNodeInfo& node = plan.call->node();
  fmt::print("{} on {}: {}\n", signature.type, signature.part->name,
             !plan.call->NeedsKernel()
                 ? "every output is empty, so no kernel runs"
                 : fmt::format("{} block{}, tiling key {}, workspace {} bytes, tiling data {} bytes",
                               node.choices.blocks, node.choices.blocks == 1 ? "" : "s", node.choices.key,
                               plan.call->workspace_bytes(), node.tiling_data->GetDataSize()));
  std::fflush(stdout);

  const std::vector<Result> results = Execute(project, plan, request);
  const bool is_all_written =
      std::ranges::none_of(results, [](const Result& each) { return each.unwritten.has_value(); });
  for (size_t i = 0; is_all_written && i < results.size(); ++i) {
    const std::string& file = plan.output_files[i];
    if (!file.empty()) files.Write(file, FormatTensorFile(file, results[i].array));
  }
  if (is_all_written) files.Commit();
  bool all_match = is_all_written;
  const auto names = NameOutputs(*plan.call);
  for (size_t i = 0; i < results.size(); ++i) {
    std::string line = fmt::format("{} {}", names[i].first, Describe(node.outputs.tensors[i]));
    if (is_all_written && !plan.output_files[i].empty()) line += " in " + plan.output_files[i];
    if (results[i].unwritten) {
      line += " " + *results[i].unwritten;
    } else if (plan.expected[i]) {
      const Comparison comparison = Compare(results[i].array, *plan.expected[i], tolerance);
      all_match = all_match && comparison.matches;
      line += " " + comparison.report;
    }
    fmt::print("  {}\n", line);
  }
  return all_match;
}

void CompileOnly(const Project& project, const Signature& signature, const OperatorRequest& request) {
  for (const std::string& key : request.compile) {
    if (key.empty() || key.size() > 20 || key.find_first_not_of("0123456789") != std::string::npos)
      throw Error("'{}' is no tiling key", key);
    Build(project, signature, SuggestedCombination(signature, request), std::strtoull(key.c_str(), nullptr, 10));
  }
}

}  // namespace belay::operators
