#include "runtime/frontends/op/sweep.h"

#include <fmt/format.h>

#include <set>

#include "runtime/base/files.h"
#include "runtime/base/settings.h"
#include "runtime/frontends/op/sweep_shapes.h"

namespace belay::frontends {
namespace {

OperatorRequest::Values Spell(const std::vector<Named<TensorSource>>& tensors) {
  OperatorRequest::Values texts;
  for (const auto& [name, source] : tensors) texts.push_back(name + "=" + source.Spell());
  return texts;
}

/// The command line of one case. The shapes come from `options`, in which the sweep may have named the extents.
OperatorRequest RequestFor(OperatorRequest request, const OpOptions& options, NamedExtents extents) {
  request.sweep.clear();
  request.inputs = Spell(options.inputs);
  request.expected = Spell(options.expected);
  request.shapes.clear();
  for (const auto& [name, shape] : options.output_shapes) request.shapes.push_back(name + "=" + shape);
  request.extents.clear();
  extents.insert(options.extents.begin(), options.extents.end());
  for (const auto& [name, value] : extents) request.extents.push_back(fmt::format("{}={}", name, value));
  return request;
}

std::string CommandToRepeat(const OperatorRequest& request, const detail::Part& part) {
  std::string line = fmt::format("belay op --check{} --soc {}", ProcessSettings().strict ? " --strict" : "", part.name);
  for (const std::string& word : UserArguments(request)) line += " " + QuoteForShell(word);
  return line;
}

}  // namespace

bool Sweep(const operators::Operator& op, OpOptions options, const OperatorRequest& request) {
  const SweepShapes shapes = ChooseSweepShapes(op, options);
  const ScratchFolder scratch;
  std::set<uint64_t> keys;
  size_t started = 0;
  size_t failed = 0;
  size_t warned = 0;
  for (const auto& [extents, tiling] : shapes.cases) {
    const OperatorRequest one_case = RequestFor(request, options, extents);
    fmt::print("[{}/{}] {}: ", ++started, shapes.cases.size(), fmt::join(one_case.extents, " "));
    if (tiling.kind == TilingOutcome::Kind::kAccepted) {
      keys.insert(tiling.key);
      fmt::print("key {}, blocks {}: ", tiling.key, tiling.blocks);
    }
    std::fflush(stdout);
    const int status = Run(RunnerCommand(one_case), {.output = scratch / "output", .errors = scratch / "errors"});
    const std::string errors = ReadFile(scratch / "errors");
    if (status == 0 && errors.find(": warning: [") == std::string::npos) {
      fmt::print("ok\n");
      continue;
    }
    fmt::print("{}\n", status != 0 ? "FAILED" : "warning");
    size_t& count = status != 0 ? failed : warned;
    // The same fault tends to recur, so only the first is shown whole.
    if (++count == 1) fmt::print("{}{}", ReadFile(scratch / "output"), errors);
    fmt::print("  {}\n", CommandToRepeat(one_case, *op.signature().part));
  }
  fmt::print("{} shapes: {} failed, {} gave warnings; tiling keys {}; the operator refused {} more\n",
             shapes.cases.size(), failed, warned, fmt::join(keys, ", "), shapes.refused);
  return failed == 0 && !shapes.cases.empty();
}

}  // namespace belay::frontends
