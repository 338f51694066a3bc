#include "runtime/compiler/rewrite/rewrite.h"

namespace belay::compiler {

namespace {

Rewritten Survey(const TokenList& tokens, std::span<const DeviceFunction> functions) {
  Rewritten survey;
  for (const Section& section : tokens.sections()) {
    const bool is_file = !section.quoted_name.starts_with("\"<");
    if (section.step == Section::Step::kEnter && is_file) survey.files.insert(section.FileName());
    if (section.is_sdk || section.text.find_first_not_of(" \n") == std::string_view::npos) continue;
    survey.user_code_hash = survey.user_code_hash * 31 + std::hash<std::string_view>()(section.text);
    survey.tests_core_kind = survey.tests_core_kind || section.text.find("g_coreType") != std::string_view::npos;
  }
  for (const DeviceFunction& function : functions) {
    std::set<std::string>& names = function.is_kernel ? survey.kernels : survey.device_functions;
    names.emplace(tokens[function.name].text);
    survey.has_threads = survey.has_threads || HasMarker(tokens, function, "__simt_vf__");
  }
  return survey;
}

/// Writes the older `[[bisheng::core_ratio(cube, vector)]]` as `__mix__`. Returns whether there was any.
bool RespellCoreRatios(const TokenList& tokens, Editor& editor) {
  bool has_any = false;
  for (size_t at = 0; at < tokens.size(); ++at) {
    if (tokens[at] != "core_ratio" || tokens[at - 2] != "bisheng" || tokens[at - 4] != "[") continue;
    const size_t after = tokens.Skip(at + 1);
    if (tokens[after] != "]") continue;
    editor.Erase(at - 4, at);
    editor.Replace(at, "__mix__");
    editor.Erase(after, after + 2);
    has_any = true;
  }
  return has_any;
}

void AddSemicolonsAfterAssertions(const TokenList& tokens, Editor& editor) {
  for (size_t at = 0; at < tokens.size(); ++at) {
    if (tokens[at] == "belay_end_of_assert" && tokens[at + 1] == ")" && tokens[at + 2] != ";")
      editor.InsertAfter(at + 1, ";");
  }
}

}  // namespace

void EraseQualifiers(const TokenList& tokens, const RewriteSettings& settings, Editor& editor) {
  for (size_t at = 0; at < tokens.size(); ++at) {
    if (tokens[at] == "__kfc_workspace__") editor.Erase(at, at + 1);
    const size_t end = AddressSpaceOf(tokens[at]) ? at + 1 : SkipFunctionMarker(tokens, at);
    editor.Erase(at, end);
    if (!settings.instrumented || end == at) continue;
    const std::string_view word = tokens[at].text;
    if (word != "[") editor.Replace(at, fmt::format("/*{}*/", word.substr(2, word.size() - 4)));
    for (size_t inner = at + 1; word == "[" && inner < end; inner += 2)
      editor.Replace(inner, fmt::format("/*{}*/", tokens[inner].text));
  }
}

Rewritten Rewrite(std::string_view preprocessed, const RewriteSettings& settings) {
  const TokenList tokens(preprocessed);

  Editor editor(tokens);
  if (RespellCoreRatios(tokens, editor)) return Rewrite(editor.Apply(), settings);
  const std::vector<DeviceFunction> declared = FindDeviceFunctions(tokens);
  if (RenameNamesakesOfHost(tokens, declared, editor)) return Rewrite(editor.Apply(), settings);
  EraseQualifiers(tokens, settings, editor);
  const std::vector<DeviceFunction> functions = MergeOverloads(tokens, declared, settings, editor);
  Rewritten result = Survey(tokens, functions);
  if (!settings.is_c) LetDeviceOverloadsWinTies(tokens, functions, editor);
  MergeSpecializations(tokens, editor);
  AddSemicolonsAfterAssertions(tokens, editor);
  DropDeclarationsOfBuiltIns(tokens, editor);
  RewriteBlockLocals(tokens, functions, editor);
  if (detail::ArchitectureOf(settings.arch).couples_cores && !settings.is_c) RewriteSharedBufferCasts(tokens, editor);
  CheckAiCpuKernels(tokens, functions, settings, editor);
  RewriteLaunches(tokens, functions, settings, editor);
  RewriteKernels(tokens, functions, settings, editor, result);
  if (detail::ArchitectureOf(settings.arch).has_simt) {
    RewriteThreadCode(tokens, functions, settings, editor);
    RewriteStrideLoops(tokens, functions, settings, editor);
  }
  size_t done_until = 0;
  for (const DeviceFunction& function : functions) {
    const bool is_nested = function.body < done_until;
    if (tokens[function.body] != "{" || is_nested) continue;
    RewriteOnChipArrays(tokens, function, settings, editor);
    if (!settings.is_c) RewriteUbCasts(tokens, function, editor);
    if (detail::ArchitectureOf(settings.arch).has_vector_registers) RewriteVectorFunction(tokens, function, editor);
    InjectPolls(tokens, function, settings, editor);
    done_until = tokens[function.body].partner;
  }
  result.text = editor.Apply();
  return result;
}

}  // namespace belay::compiler
