#include "runtime/frontends/commands/op.h"

#include "runtime/base/error.h"
#include "runtime/compiler/driver/options.h"

namespace belay::compiler {

void RunOperator(OperatorRequest request, const Command& others) {
  for (size_t i = 0; i < others.size(); ++i) {
    const bool is_option = others[i].starts_with('-') || (i > 0 && TakesSeparateValue(others[i - 1]));
    (is_option ? request.compiler_options : request.folder).push_back(others[i]);
  }
  try {
    ParseOptions(request.compiler_options);
  } catch (const Error& error) {
    throw Error("{}, and belay op --help", error.what());
  }
  if (request.folder.empty()) throw Error("name the folder that holds op_host and op_kernel; see belay op --help");
  if (request.folder.size() > 1)
    throw Error("'{}' and '{}' cannot both be the project; each option takes one value", request.folder[0],
                request.folder[1]);
  Exec(RunnerCommand(request));
}

}  // namespace belay::compiler
