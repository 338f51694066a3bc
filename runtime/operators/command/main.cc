// belay-op, the program that `belay op` becomes. It links the runtime and tiling, as `belay` itself does not.
#include "belay/tiling/optional/op/registry.h"
#include "runtime/operators/command/plan.h"
#include "runtime/operators/command/run.h"
#include "runtime/operators/command/sweep.h"
#include "runtime/operators/command/write_aclnn.h"
#include "runtime/toolchain/driver.h"
#include "runtime/toolchain/error.h"

namespace belay::operators {
namespace {

void Main(const toolchain::OperatorRequest& request) {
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
  if (!(request.sweep.empty() ? RunOnce(project, signature, request) : Sweep(signature, request)))
    throw toolchain::ToolFailed{1};
}

}  // namespace
}  // namespace belay::operators

int main(int argc, char** argv) {
  using namespace belay;
  return toolchain::RunCommand(
      "belay", [&] { operators::Main(toolchain::ParseRunnerArguments(toolchain::Command(argv + 1, argv + argc))); });
}
