// belay-op, the program that `belay op` runs. It links the runtime and tiling, as `belay` itself does not.
#include "runtime/frontends/op/describe.h"
#include "runtime/frontends/op/plan.h"
#include "runtime/frontends/op/rank.h"
#include "runtime/frontends/op/run.h"
#include "runtime/frontends/op/sweep.h"
#include "runtime/frontends/op/write_aclnn.h"
#include "runtime/frontends/run_command.h"

namespace belay::frontends {
namespace {

using operators::Operator;

void WriteAclnn(const OpOptions& options) {
  for (const operators::Signature& signature : operators::Project(options.project).Signatures()) {
    WriteAclnnCalls(signature, options.aclnn_folder, options.aclnn_prefix);
    fmt::print("{}\n", operators::SnakeCase(signature.type));
  }
}

void CompileOnly(const Operator& op, const OpOptions& options) {
  const operators::Combination combination = Plan(op, options, Plan::Purpose::kTilingOnly).SuggestCombination();
  for (const uint64_t key : options.keys_to_compile)
    op.Compile({.combination = combination, .key = key, .is_deterministic = options.is_deterministic});
}

void Main(const OperatorRequest& request) {
  if (!request.ranks.empty()) {
    if (!RunAsRank(request)) throw ToolFailed{1};
    return;
  }
  OpOptions options = ParseOpOptions(request);
  options.project.on_compile = [](const std::string& what) { fmt::print(stderr, "belay: compiling {}\n", what); };
  switch (options.action) {
    case OpOptions::Action::kWriteAclnn:
      return WriteAclnn(options);
    case OpOptions::Action::kRunCpuCases:
      if (belay::Run({operators::Project::BuildCpuCases(options.project)}) != 0) throw ToolFailed{1};
      return;
    case OpOptions::Action::kList:
      return fmt::print("{}", DescribeOperator(Operator(options.project).signature()));
    case OpOptions::Action::kListAsJson:
      return fmt::print("{}", DescribeOperatorAsJson(Operator(options.project).signature()));
    case OpOptions::Action::kTileOnly:
      return TileOnce(Operator(options.project), options);
    case OpOptions::Action::kCompile:
      return CompileOnly(Operator(options.project), options);
    case OpOptions::Action::kRun:
      if (!RunOnce(Operator(options.project), options)) throw ToolFailed{1};
      return;
    case OpOptions::Action::kSweep:
      if (!Sweep(Operator(options.project), options, request)) throw ToolFailed{1};
      return;
  }
}

}  // namespace
}  // namespace belay::frontends

int main(int argc, char** argv) {
  using namespace belay::frontends;
  return RunCommand("belay", [&] { Main(ParseRunnerArguments(belay::Command(argv + 1, argv + argc))); });
}
