#include <algorithm>
#include <array>
#include <map>

#include "runtime/toolchain/rewrite.h"

namespace belay::toolchain {
namespace {

struct Cores {
  int cube;
  int vector;
};

constexpr std::string_view kTaskTypeMacro = "KERNEL_TASK_TYPE_DEFAULT";

// The last two name the older chips' cores, and mean these on a chip whose cube and vector cores are separate.
constexpr std::pair<std::string_view, Cores> kTaskTypes[] = {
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
    if (type == std::end(kTaskTypes)) editor.Refuse(at, fmt::format("{} is no kernel type of this chip", name));
    found[at] = type->second;
    editor.Erase(at, tokens.Skip(at + 1));
  }
  return found;
}

bool NamesNoType(const Token& token) {
  constexpr std::array<std::string_view, 7> kWords = {"const", "volatile", "struct",  "class",
                                                      "enum",  "union",    "typename"};
  return std::ranges::count(kWords, token.text) != 0 || (token.text.starts_with("__") && token.text.ends_with("__"));
}

bool IsTypeKeyword(const Token& token) {
  constexpr std::array<std::string_view, 8> kWords = {"int",    "long",     "short",  "char",
                                                      "double", "unsigned", "signed", "__restrict"};
  return std::ranges::count(kWords, token.text) != 0;
}

/// The named parameters as a capture list. Capturing all of them gives the closure one layout in both passes.
std::string CaptureList(const TokenList& tokens, size_t open) {
  const size_t close = tokens[open].partner;
  std::string captures;
  for (size_t at = open + 1; at < close; ++at) {
    bool has_type = false;
    bool in_default = false;
    size_t name = 0;
    while (at < close && tokens[at] != ",") {
      const Token& token = tokens[at];
      in_default = in_default || token == "=";
      size_t next = SkipAttribute(tokens, at);
      if (next == at && token == "<") next = std::max(at, tokens.SkipAngles(at));
      if (next == at && !in_default && token.is_identifier() && !NamesNoType(token)) {
        name = has_type && tokens[at - 1] != "::" && tokens[at + 1] != "::" && !IsTypeKeyword(token) ? at : 0;
        has_type = true;
      }
      at = next != at ? next : tokens.Skip(at);
    }
    if (name != 0)
      captures += fmt::format("{}{}{}", captures.empty() ? "" : ", ", tokens[name].text,
                              tokens[name - 1] == "..." ? "..." : "");
  }
  return captures;
}

void WrapBody(const TokenList& tokens, const DeviceFunction& kernel, Cores cores, const RewriteSettings& settings,
              Editor& editor) {
  const std::string name = fmt::format("\"{}\"", tokens[kernel.name].text);
  const size_t close = tokens[kernel.body].partner;
  for (size_t at = kernel.body; at < close; ++at) {
    if (tokens[at] == "__func__" || tokens[at] == "__FUNCTION__") editor.Replace(at, name);
  }
  const bool is_cube_entry = settings.pass == detail::CoreKind::kCube && cores.cube != 0;
  editor.InsertBefore(kernel.body,
                      fmt::format("{{ auto belay_body = [{}]() mutable ", CaptureList(tokens, kernel.parameters)));
  editor.InsertAfter(
      close,
      fmt::format(
          "; static constexpr ::belay::detail::KernelRecord belay_kernel {} = {{{}, __PRETTY_FUNCTION__, {}, {}, {}U, "
          "::belay::detail::Arch{{{}}}, ::belay::detail::CoreKind{{{}}}, {{{}, {}}}, {}, {}, "
          "&::belay::detail::EnterKernel<decltype(belay_body)>}}; ::belay::detail::LaunchKernel(belay_kernel, "
          "&belay_body); }}",
          is_cube_entry ? "__attribute__((used, retain, section(\"belay_cube_kernels\")))" : "", name,
          tokens.FileOf(kernel.name).quoted_name, tokens[kernel.name].line, settings.unit, detail::Index(settings.arch),
          detail::Index(settings.pass), cores.cube, cores.vector, settings.auto_sync, settings.instrumented));
}

}  // namespace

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
    if (!cores && declared.contains(name)) cores = declared[name];
    const auto task_type = task_types.lower_bound(kernel.body);
    if (!cores && task_type != task_types.end() && task_type->first < tokens[kernel.body].partner)
      cores = task_type->second;
    if (!cores) cores = Cores{0, 1};
    result.has_cube_kernel = result.has_cube_kernel || cores->cube != 0;
    WrapBody(tokens, kernel, *cores, settings, editor);
  }
}

}  // namespace belay::toolchain
