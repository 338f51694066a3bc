#include "runtime/toolchain/rewrite.h"

namespace belay::toolchain {

void EraseQualifiers(const TokenList& tokens, Editor& editor) {
  for (size_t at = 0; at < tokens.size(); ++at) {
    if (tokens[at] == "__aicpu__") editor.Refuse(at, "Belay does not run AI CPU kernels (__aicpu__)");
    editor.Erase(at, AddressSpaceOf(tokens[at]) ? at + 1 : SkipFunctionMarker(tokens, at));
  }
}

Rewritten Rewrite(std::string_view preprocessed, const RewriteSettings& settings) {
  const TokenList tokens(preprocessed);
  const std::vector<DeviceFunction> functions = FindDeviceFunctions(tokens);
  Editor editor(tokens);
  Rewritten result;
  EraseQualifiers(tokens, editor);
  RewriteLaunches(tokens, editor);
  RewriteKernels(tokens, functions, settings, editor, result);
  size_t done_until = 0;
  for (const DeviceFunction& function : functions) {
    const bool is_nested = function.body < done_until;
    if (tokens[function.body] != "{" || is_nested) continue;
    RewriteOnChipArrays(tokens, function, editor);
    InjectPolls(tokens, function, editor);
    done_until = tokens[function.body].partner;
  }
  result.text = editor.Apply();
  return result;
}

}  // namespace belay::toolchain
