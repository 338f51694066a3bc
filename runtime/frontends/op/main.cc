// belay-op, the program that `belay op` becomes. It links the runtime and tiling, as `belay` itself does not.
#include "belay/tiling/op/registry.h"
#include "runtime/base/error.h"
#include "runtime/compiler/driver/driver.h"
#include "runtime/frontends/op/plan.h"
#include "runtime/frontends/op/run.h"
#include "runtime/frontends/op/sweep.h"
#include "runtime/frontends/op/write_aclnn.h"

namespace belay::operators {
namespace {

void Main(const compiler::OperatorRequest& request) {
  const bool has_tolerance = !request.relative_tolerance.empty() || !request.absolute_tolerance.empty();
  if (has_tolerance && request.expected.empty())
    throw Error("--rtol and --atol need --expect; nothing would be compared");
  const bool wants_results = !request.expected.empty() || !request.outputs.empty() || !request.sweep.empty();
  if (wants_results && (!request.list.empty() || !request.compile.empty()))
    throw Error("--list and --compile run no kernel, so they cannot go with --expect, --output or --sweep");
  const Project project(request);
  if (!request.aclnn_folder.empty()) {
    for (const char* type : detail::DefinedOperators()) {
      WriteAclnnCalls(SignatureFor(type, project.part()), request.aclnn_folder[0]);
      fmt::print("{}\n", SnakeCase(type));
    }
    return;
  }
  const Signature signature = project.ChooseOperator();
  if (!request.list.empty()) return fmt::print("{}\n", ListParameters(signature));
  if (!request.compile.empty()) return CompileOnly(project, signature, request);
  if (!(request.sweep.empty() ? RunOnce(project, signature, request) : Sweep(signature, request))) throw ToolFailed{1};
}

}  // namespace
}  // namespace belay::operators

int main(int argc, char** argv) {
  using namespace belay;
  return compiler::RunCommand("belay",
                              [&] { operators::Main(compiler::ParseRunnerArguments(Command(argv + 1, argv + argc))); });
}
