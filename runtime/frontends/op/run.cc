#include "runtime/frontends/op/run.h"

#include <fmt/format.h>
#include <unistd.h>

#include <csignal>

#include "runtime/base/files.h"
#include "runtime/compiler/driver/options.h"
#include "runtime/frontends/op/output_filler.h"
#include "runtime/frontends/op/plan.h"

namespace belay::frontends {
namespace {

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

  static std::string_view CauseOf(int signal) {
    if (signal == SIGFPE) return "divided by zero";
    if (signal == SIGSEGV)
      return "used a bad address, such as the null data of an input that is not declared with ValueDepend";
    return "reached the end of a function that must return a value";
  }

  static void Report(int signal) {
    const std::string_view parts[] = {"belay: error: the operator's host code ", CauseOf(signal),
                                      "; gdb --args belay op ... shows where\n"};
    for (const std::string_view text : parts) std::ignore = write(STDERR_FILENO, text.data(), text.size());
    _exit(1);
  }

  void (*previous_[std::size(kSignals)])(int);
};

operators::PreparedCall PrepareGuarded(Plan& plan) {
  const HostCrashNotice notice;
  return plan.Prepare();
}

/// Before the kernel runs, so that a mistake in a name costs no time.
void ReserveFiles(const OpOptions& options, FileReplacement& files) {
  for (const auto& [name, file] : options.output_files) {
    RefuseToReplaceSource(file);
    for (const Named<TensorSource>& expected : options.expected) {
      std::error_code missing;
      if (fs::equivalent(file, expected.value.file, missing))
        throw Error("--output would replace {}, which --expect reads; name another file", file);
    }
    files.Add(file);
  }
}

std::string Describe(const operators::Signature& signature, const std::optional<operators::Tiling>& tiling) {
  if (!tiling) return "every output is empty, so no kernel runs";
  if (signature.runs_on_cpu) return "AI CPU";
  return fmt::format("{} block{}, tiling key {}, workspace {} bytes, tiling data {} bytes", tiling->blocks,
                     tiling->blocks == 1 ? "" : "s", tiling->key, tiling->workspace_bytes, tiling->data_bytes);
}

std::string DescribeAutoSync(const operators::KernelSource& kernel) {
  if (compiler::ParseOptions(kernel.options).auto_sync) return "auto-sync on";
  if (kernel.auto_sync_off_in.empty()) return "auto-sync off";
  return fmt::format("auto-sync off by {}", kernel.auto_sync_off_in.filename().string());
}

/// Runs the kernel, and returns for each output what it left unwritten.
std::vector<std::optional<std::string>> Execute(operators::PreparedCall& call, std::vector<PlannedOutput>& outputs) {
  std::vector<std::optional<OutputFiller>> fillers(outputs.size());
  for (size_t i = 0; i < outputs.size(); ++i) {
    PlannedOutput& output = outputs[i];
    if (!output.is_read_back || call.IsInitialized(i)) continue;
    fillers[i].emplace(output.array.type, output.array.shape, output.expected ? &*output.expected : nullptr);
    std::ranges::copy(fillers[i]->bytes(), output.array.bytes.begin());
  }
  if (!call.Run(operators::Reporting::kToProcess).has_completed) throw ToolFailed{1};
  const std::vector<std::vector<int64_t>> shapes = call.OutputShapes();
  std::vector<std::optional<std::string>> unwritten(outputs.size());
  for (size_t i = 0; i < outputs.size(); ++i) {
    outputs[i].array.ShrinkTo(shapes[i]);
    if (fillers[i]) unwritten[i] = fillers[i]->FindUnwritten(outputs[i].array);
  }
  return unwritten;
}

}  // namespace

void TileOnce(const operators::Operator& op, const OpOptions& options) {
  SetDeterminism(options);
  Plan plan(op, options, Plan::Purpose::kTilingOnly);
  fmt::print("{} on {}: {}\n", op.signature().type, op.signature().part->name,
             Describe(op.signature(), PrepareGuarded(plan).tiling()));
}

bool RunOnce(const operators::Operator& op, const OpOptions& options, const std::function<void()>& before_run) {
  SetDeterminism(options);
  Plan plan(op, options, Plan::Purpose::kRun);
  operators::PreparedCall call = PrepareGuarded(plan);
  FileReplacement files;
  ReserveFiles(options, files);
  fmt::print("{}{} on {}: {}{}\n", options.line_prefix, op.signature().type, op.signature().part->name,
             Describe(op.signature(), call.tiling()),
             call.tiling() && !op.signature().runs_on_cpu ? ", " + DescribeAutoSync(op.FindKernel()) : "");
  std::fflush(stdout);
  call.LoadKernel();
  if (before_run) before_run();

  std::vector<PlannedOutput>& outputs = plan.outputs();
  const std::vector<std::optional<std::string>> unwritten = Execute(call, outputs);
  const bool is_all_written = std::ranges::none_of(unwritten, [](const auto& each) { return each.has_value(); });
  if (is_all_written) {
    for (const PlannedOutput& output : outputs) {
      if (!output.file.empty()) files.Write(output.file, FormatTensorFile(output.file, output.array));
    }
    files.Commit();
  }

  bool passes = is_all_written;
  for (size_t i = 0; i < outputs.size(); ++i) {
    const PlannedOutput& output = outputs[i];
    std::string line = fmt::format("{} {}[{}]", output.label, operators::NameOf(output.array.type),
                                   fmt::join(output.array.shape, ", "));
    if (is_all_written && !output.file.empty()) line += " in " + output.file;
    if (unwritten[i]) {
      line += " " + *unwritten[i];
    } else if (output.expected) {
      const Comparison comparison = Compare(output.array, *output.expected, options.tolerance);
      passes = passes && comparison.matches;
      line += " " + comparison.report;
    }
    fmt::print("{}  {}\n", options.line_prefix, line);
  }
  return passes;
}

}  // namespace belay::frontends
