#include "runtime/frontends/commands/op.h"

#include "runtime/base/error.h"
#include "runtime/compiler/driver/options.h"
#include "runtime/frontends/commands/ranks.h"
#include "runtime/frontends/commands/supervisor.h"

namespace belay::frontends {

using namespace compiler;

void RunOperator(Variables options, OperatorRequest request, const Command& others) {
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
  if (!request.sweep.empty()) options["BELAY_CHECK"] = "1";
  // These run no kernel, so there is nothing to judge.
  if (!request.list.empty() || !request.compile.empty() || !request.tile_only.empty()) {
    // A kernel is still compiled as the checker would have it, with the rules of the device's language.
    if (!request.compile.empty() && Settings::Read(options).checks())
      request.compiler_options.emplace_back("--sanitizer");
    options["BELAY_CHECK"] = "0";
  }
  // The operator's own host code asks for the part before any kernel is loaded.
  if (!options.contains("BELAY_SOC") && ProcessSettings().soc.empty()) {
    const Options build = ParseOptions(request.compiler_options);
    options["BELAY_SOC"] = build.part != nullptr ? build.part->name : detail::ArchitectureOf(build.arch).default_part;
  }
  Supervisor(options).Run(
      AsRanks(RunnerCommand(request), request.ranks.empty() ? 0 : std::stoul(request.ranks.back())));
}

}  // namespace belay::frontends
