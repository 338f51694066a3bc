#include <algorithm>

#include "runtime/compiler/rewrite/constant_expression.h"
#include "runtime/compiler/rewrite/rewrite.h"

namespace belay::compiler {
namespace {

bool Holds(const TokenList& tokens, TokenRange range, std::string_view word) {
  for (size_t at = range.first; at < range.end; ++at) {
    if (tokens[at] == word) return true;
  }
  return false;
}

}  // namespace

void CheckAiCpuKernels(const TokenList& tokens, std::span<const DeviceFunction> functions,
                       const RewriteSettings& settings, Editor& editor) {
  for (const DeviceFunction& kernel : functions) {
    if (!kernel.is_kernel) continue;
    const bool is_definition = tokens[kernel.body] == "{";
    if (!HasMarker(tokens, kernel, "__aicpu__")) {
      if (settings.is_for_ai_cpu && is_definition)
        editor.Refuse(kernel.name, "a kernel in an AI CPU source must be marked __aicpu__");
      continue;
    }
    if (is_definition && !settings.is_for_ai_cpu)
      editor.Refuse(kernel.name,
                    "an AI CPU kernel is only declared here; define it in a .aicpu file, or compile with -x aicpu");
    if (tokens[kernel.name - 1] == "void")
      editor.Refuse(kernel.name, "an AI CPU kernel returns a status, such as uint32_t");
    const std::vector<TokenRange> parameters = SplitArguments(tokens, kernel.parameters);
    if (!settings.ai_cpu_takes_values && (parameters.size() != 1 || !Holds(tokens, parameters[0], "*"))) {
      editor.Refuse(kernel.name,
                    "an AI CPU kernel takes one pointer, unless it is built with --cce-aicpu-launch-with-interface");
    }
    if (tokens[kernel.begin] == "template" && tokens[kernel.begin + 1] == "extern") {
      editor.Replace(kernel.begin, "extern");
      editor.Replace(kernel.begin + 1, "template");
    }
  }
}

void RewriteAiCpuArguments(const TokenList& tokens, std::span<const DeviceFunction> functions, std::string_view callee,
                           size_t arguments, const RewriteSettings& settings, Editor& editor) {
  const bool is_for_ai_cpu = std::ranges::any_of(functions, [&](const DeviceFunction& each) {
    return each.is_kernel && tokens[each.name] == callee && HasMarker(tokens, each, "__aicpu__");
  });
  if (!is_for_ai_cpu || settings.ai_cpu_takes_values) return;
  if (SplitArguments(tokens, arguments).size() < 2)
    editor.Refuse(arguments, "an AI CPU kernel is launched with a pointer and the number of bytes that it points to");
  editor.InsertAfter(arguments, "::belay::detail::AiCpuArguments(");
  editor.InsertBefore(tokens[arguments].partner, ")");
}

}  // namespace belay::compiler
