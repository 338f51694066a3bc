#include <algorithm>
#include <map>

#include "belay/base/kernel_record.h"
#include "runtime/compiler/driver/options.h"
#include "runtime/compiler/objects/core_inference.h"
#include "runtime/compiler/rewrite/entry_points.h"
#include "runtime/compiler/rewrite/kernel_parameters.h"
#include "runtime/compiler/rewrite/rewrite.h"

namespace belay::compiler {
namespace {

struct Cores {
  int cube;
  int vector;
  std::string max_threads = "0";  ///< An expression, for a SIMT kernel.
};

constexpr std::string_view kTaskTypeMacro = "KERNEL_TASK_TYPE_DEFAULT";

// The last two name the older chips' cores, and mean these on a chip whose cube and vector cores are separate.
const std::pair<std::string_view, Cores> kTaskTypes[] = {
    {"KERNEL_TYPE_AIV_ONLY", {0, 1}},    {"KERNEL_TYPE_AIC_ONLY", {1, 0}},    {"KERNEL_TYPE_MIX_AIV_1_0", {0, 1}},
    {"KERNEL_TYPE_MIX_AIC_1_0", {1, 0}}, {"KERNEL_TYPE_MIX_AIC_1_1", {1, 1}}, {"KERNEL_TYPE_MIX_AIC_1_2", {1, 2}},
    {"KERNEL_TYPE_AICORE", {1, 2}},      {"KERNEL_TYPE_VECTORCORE", {0, 1}}};

Cores ParseMix(const TokenList& tokens, size_t mix, const Editor& editor) {
  const auto digit = [&](size_t at) { return tokens[at].text.size() == 1 ? tokens[at].text[0] - '0' : -1; };
  const Cores cores = {digit(mix + 2), digit(mix + 4)};
  const bool is_known = cores.cube == 1 ? cores.vector >= 0 && cores.vector <= 2 : cores.cube == 0 && cores.vector == 1;
  if (!is_known || tokens[mix + 5] != ")") editor.Refuse(mix, "__mix__ takes (1, 0), (0, 1), (1, 1) or (1, 2)");
  return cores;
}

std::optional<Cores> FindMarkedCores(const TokenList& tokens, const DeviceFunction& kernel, const Editor& editor) {
  for (size_t at = kernel.begin; at < kernel.body; ++at) {
    if (tokens[at] == "__vector__") return Cores{0, 1};
    if (tokens[at] == "__cube__") return Cores{1, 0};
    if (tokens[at] == "__mix__") return ParseMix(tokens, at, editor);
  }
  return std::nullopt;
}

/// Removes each KERNEL_TASK_TYPE_DEFAULT(...), and returns what they say by their token index.
std::map<size_t, Cores> TakeTaskTypes(const TokenList& tokens, Editor& editor) {
  std::map<size_t, Cores> found;
  for (size_t at = 0; at < tokens.size(); ++at) {
    if (tokens[at] != kTaskTypeMacro || tokens[at + 1] != "(") continue;
    const std::string_view name = tokens[tokens[at + 1].partner - 1].text;
    const auto* type = std::ranges::find(kTaskTypes, name, [](const auto& each) { return each.first; });
    // Operators name this type of an older chip for every chip. Their cores are then inferred.
    if (type == std::end(kTaskTypes) && name != "KERNEL_TYPE_MIX_VECTOR_CORE")
      editor.Refuse(at, fmt::format("{} is no kernel type of this chip", name));
    if (type != std::end(kTaskTypes)) found[at] = type->second;
    editor.Erase(at, tokens.Skip(at + 1));
  }
  return found;
}

std::string_view WrittenName(const Token& name) {
  return name.text.substr(name.text.starts_with(kOperatorEntryPrefix) ? kOperatorEntryPrefix.size() : 0);
}

/// An expression, since the argument of `__schedmode__` may be any constant.
std::string IsBatchMode(const TokenList& tokens, const DeviceFunction& kernel) {
  for (size_t at = kernel.begin; at < kernel.body; ++at) {
    if (tokens[at] == "__schedmode__") return JoinTokens(tokens, at + 1, tokens.Skip(at + 1)) + " == 1";
  }
  return "0";
}

/// Defines `belay_kernel`, the kernel's record.
std::string DefineRecord(const TokenList& tokens, const DeviceFunction& kernel, const Cores& cores,
                         const RewriteSettings& settings, std::string_view entry) {
  const bool is_cube_pass = settings.pass == detail::CoreKind::kCube;
  const bool is_inferred = cores.cube + cores.vector == 0;
  std::string attributes;
  if (is_cube_pass && (cores.cube != 0 || is_inferred)) {
    attributes = fmt::format("__attribute__((used, retain, section(\"{}\")))", kCubeKernelsSection);
  } else if (is_inferred) {
    attributes = fmt::format("__attribute__((section(\"{}\")))", kInferredKernelsSection);
  }
  return fmt::format(
      "static const struct BelayKernelRecord belay_kernel {} = {{{}, \"{}\", __PRETTY_FUNCTION__, {}, {}, {}, {}U, "
      "{:d}, "
      "{}, {}, {:d}, {:d}, {}, 0, {}, {}, {}, {}, {:d}}};",
      attributes, BELAY_ABI, WrittenName(tokens[kernel.name]), tokens.SectionOf(kernel.name).quoted_name,
      tokens[kernel.name].line, detail::Index(settings.arch), settings.unit, is_cube_pass, cores.cube, cores.vector,
      settings.auto_sync, settings.instrumented, entry, cores.max_threads,
      settings.part != nullptr ? fmt::format("\"{}\"", settings.part->name) : "0", IsBatchMode(tokens, kernel),
      settings.reclaimed_ub_bytes, settings.is_for_ai_cpu);
}

/// The parameter marked `__kfc_workspace__` gives the system workspace, and the body sees the part after that.
void SplitWorkspace(const TokenList& tokens, const DeviceFunction& kernel, Editor& editor) {
  size_t mark = kernel.parameters;
  for (const size_t name : FindParameterNames(tokens, kernel.parameters)) {
    while (mark < name && tokens[mark] != "__kfc_workspace__") ++mark;
    if (mark == name) continue;
    return editor.InsertAfter(kernel.body,
                              fmt::format(" {0} = ::belay::detail::TakeSystemWorkspace({0});", tokens[name].text));
  }
}

/// A `__sk__` function runs on those cores of a fused launch that its kernel asks for, each with its own SkSystemArgs.
void EnterFusedPart(const TokenList& tokens, const DeviceFunction& kernel, Editor& editor) {
  if (!HasMarker(tokens, kernel, "__sk__")) return;
  const std::vector<size_t> names = FindParameterNames(tokens, kernel.parameters);
  editor.InsertAfter(kernel.body,
                     " ::sk::SkSystemArgs belay_system; if (!::belay::detail::EnterFusedPart(belay_system)) return;");
  if (names.size() == 2) editor.InsertAfter(kernel.body, fmt::format(" {} = &belay_system;", tokens[names[1]].text));
}

/// Capturing every parameter by name gives the closure one layout in both passes.
void WrapInClosure(const TokenList& tokens, const DeviceFunction& kernel, const Cores& cores,
                   const RewriteSettings& settings, Editor& editor) {
  std::string captures, guards;
  for (const size_t name : FindParameterNames(tokens, kernel.parameters)) {
    const bool is_pack = tokens[name - 1] == "...";
    captures += fmt::format("{}{}{}", captures.empty() ? "" : ", ", tokens[name].text, is_pack ? "..." : "");
    guards += fmt::format("(::belay::detail::GuardArgument<decltype({0})>({0}){1}); ", tokens[name].text,
                          is_pack ? ", ..." : "");
  }
  SplitWorkspace(tokens, kernel, editor);
  EnterFusedPart(tokens, kernel, editor);
  const bool has_status = settings.is_for_ai_cpu;
  const char* entry = has_status ? "EnterAiCpuKernel" : settings.simt ? "EnterThreads" : "EnterKernel";
  editor.InsertBefore(kernel.body, fmt::format("{{ {}auto belay_body = [{}]() mutable {}", guards, captures,
                                               has_status ? "-> int64_t " : ""));
  // An AI CPU kernel need not return its status, and the host never gets it.
  if (has_status) editor.InsertBefore(tokens[kernel.body].partner, "return 0; ");
  editor.InsertAfter(tokens[kernel.body].partner,
                     fmt::format("; {} belay_launch_here(&belay_kernel, &belay_body, sizeof(belay_body)); {}}}",
                                 DefineRecord(tokens, kernel, cores, settings,
                                              fmt::format("&::belay::detail::{}<decltype(belay_body)>", entry)),
                                 has_status ? "return {}; " : ""));
}

/// The declaration of a C parameter as a field: an array parameter is a pointer.
std::string DeclareField(const TokenList& tokens, size_t first, size_t name) {
  const size_t after = tokens[name + 1] == "[" ? tokens.Skip(name + 1) : name + 1;
  size_t end = after;
  while (tokens[end] == "[") end = tokens.Skip(end);
  return fmt::format("{} ({}{}){}; ", JoinTokens(tokens, first, name), after != name + 1 ? "*" : "", tokens[name].text,
                     JoinTokens(tokens, after, end));
}

/// The body becomes a function of its own, after the kernel's, and a struct carries the arguments to it.
void WrapInFunction(const TokenList& tokens, const DeviceFunction& kernel, const Cores& cores,
                    const RewriteSettings& settings, Editor& editor) {
  std::string fields;
  std::string values;
  std::string arguments;
  std::string guards;
  for (const size_t name : FindParameterNames(tokens, kernel.parameters)) {
    size_t first = name;
    while (first - 1 != kernel.parameters && tokens[first - 1] != ",")
      first = std::min<size_t>(first - 1, tokens[first - 1].partner);
    fields += DeclareField(tokens, first, name);
    values += fmt::format(", {}", tokens[name].text);
    guards += fmt::format("belay_guard_if_pointer((void*)&belay_given.{0}, __builtin_classify_type({0})); ",
                          tokens[name].text);
    arguments += fmt::format("{}given.{}", arguments.empty() ? "" : ", ", tokens[name].text);
  }
  const std::string prefix = fmt::format("belay_{}", tokens[kernel.name].text);
  // The rules of the language read these marks. The second says that the parameters have lost their address spaces.
  const std::string start =
      fmt::format("{}static void {}", settings.instrumented ? "/*aicore*//*merged*/ " : "", prefix);
  const std::string body =
      fmt::format("{}_body{}", start, JoinTokens(tokens, kernel.parameters, tokens.Skip(kernel.parameters)));
  editor.InsertBefore(
      kernel.begin,
      fmt::format("struct {0}_arguments {{ char belay_first; {1}}}; {2}; {4}_entry(const void* raw) "
                  "{{ struct {0}_arguments given; belay_take_arguments(&given, raw, sizeof(given)); {0}_body({3}); }} ",
                  prefix, fields, body, arguments, start));
  editor.InsertBefore(
      kernel.body,
      fmt::format("{{ struct {0}_arguments belay_given = {{0{1}}}; {4}{2} "
                  "belay_launch_here(&belay_kernel, &belay_given, sizeof(belay_given)); }} {3} ",
                  prefix, values, DefineRecord(tokens, kernel, cores, settings, prefix + "_entry"), body, guards));
}

void WrapBody(const TokenList& tokens, const DeviceFunction& kernel, const Cores& cores,
              const RewriteSettings& settings, Editor& editor) {
  for (size_t at = kernel.body; at < tokens[kernel.body].partner; ++at) {
    if (tokens[at] == "__func__" || tokens[at] == "__FUNCTION__")
      editor.Replace(at, fmt::format("\"{}\"", WrittenName(tokens[kernel.name])));
  }
  (settings.is_c ? WrapInFunction : WrapInClosure)(tokens, kernel, cores, settings, editor);
}

/// The type that a kernel's own body gives, or else one that the file gives outside every kernel.
std::optional<Cores> FindTaskType(const TokenList& tokens, const DeviceFunction& kernel,
                                  std::span<const DeviceFunction> functions,
                                  const std::map<size_t, Cores>& task_types) {
  std::optional<Cores> of_file;
  for (const auto& [at, cores] : task_types) {
    const auto holds = [&](const DeviceFunction& each) {
      return each.is_kernel && at > each.body && at < tokens[each.body].partner;
    };
    if (holds(kernel)) return cores;
    if (!of_file && std::ranges::none_of(functions, holds)) of_file = cores;
  }
  return of_file;
}

}  // namespace

std::string EmptyUnmarkedKernels(std::string_view preprocessed) {
  const TokenList tokens(preprocessed);
  Editor editor(tokens);
  for (size_t at = 0; at < tokens.size(); ++at) {
    if (tokens[at] == kTaskTypeMacro && tokens[at + 1] == "(") return std::string(preprocessed);
  }
  std::set<std::string_view> marked;
  for (const DeviceFunction& kernel : FindDeviceFunctions(tokens)) {
    if (!kernel.is_kernel) continue;
    if (FindMarkedCores(tokens, kernel, editor)) marked.insert(tokens[kernel.name].text);
    if (tokens[kernel.body] == "{" && !marked.contains(tokens[kernel.name].text))
      editor.Erase(kernel.body + 1, tokens[kernel.body].partner);
  }
  return editor.Apply();
}

void RewriteKernels(const TokenList& tokens, std::span<const DeviceFunction> functions, const RewriteSettings& settings,
                    Editor& editor, Rewritten& result) {
  const std::map<size_t, Cores> task_types = TakeTaskTypes(tokens, editor);
  std::map<std::string_view, Cores> declared;
  for (const DeviceFunction& kernel : functions) {
    if (!kernel.is_kernel) continue;
    const std::string_view name = tokens[kernel.name].text;
    std::optional<Cores> cores = FindMarkedCores(tokens, kernel, editor);
    if (cores && tokens[kernel.body] == ";") declared[name] = *cores;
    if (tokens[kernel.body] != "{") continue;
    if (settings.is_for_ai_cpu) cores = Cores{0, 1};
    if (settings.simt) cores = Cores{0, 1, MaxThreadsOf(tokens, kernel, functions)};
    if (!cores && declared.contains(name)) cores = declared[name];
    if (!cores) cores = FindTaskType(tokens, kernel, functions, task_types);
    if (!cores && settings.core_kind)
      cores = *settings.core_kind == detail::CoreKind::kCube ? Cores{1, 0} : Cores{0, 1};
    if (!cores && settings.mixes_cores) cores = Cores{1, 2};
    result.has_inferred_kernel = result.has_inferred_kernel || !cores;
    if (!cores) cores = Cores{0, 0};
    result.has_cube_kernel = result.has_cube_kernel || cores->cube != 0;
    WrapBody(tokens, kernel, *cores, settings, editor);
  }
}

}  // namespace belay::compiler
