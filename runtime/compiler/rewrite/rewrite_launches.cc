#include <algorithm>
#include <array>
#include <ranges>

#include "runtime/compiler/rewrite/constant_expression.h"
#include "runtime/compiler/rewrite/rewrite.h"

namespace belay::compiler {
namespace {

constexpr size_t kChevronTokens = 3;

/// A word that may stand right before an expression.
bool IsLeadingKeyword(const Token& token) {
  constexpr std::array<std::string_view, 5> kKeywords = {"return", "else", "do", "co_return", "throw"};
  return std::ranges::count(kKeywords, token.text) != 0;
}

/// The `>>>` that is followed by the arguments, or 0.
size_t FindClosingChevrons(const TokenList& tokens, size_t at) {
  for (; at < tokens.size() && tokens[at] != ";" && tokens[at].partner >= at; at = tokens.Skip(at)) {
    if (tokens.Spells(at, ">>>") && tokens[at + kChevronTokens] == "(") return at;
  }
  return 0;
}

/// C has no default arguments.
std::string ConfigureInC(const TokenList& tokens, size_t first, size_t end, const Editor& editor) {
  std::array<std::string, 3> values = {"0", "0", "0"};
  for (size_t index = 0, at = first; at < end; ++index, first = ++at) {
    while (at < end && tokens[at] != ",") at = tokens.Skip(at);
    if (index == values.size()) editor.Refuse(first, "a launch takes at most <<<blocks, 0, stream>>>");
    values[index] = JoinTokens(tokens, first, at);
  }
  return fmt::format("(belay_configure_launch({}, (uint64_t)({}), {}), ", values[0], values[1], values[2]);
}

/// The launchers that the vendor's tools generate take a `void*` for each GM_ADDR, and host code passes one.
void AcceptAnyPointers(const TokenList& tokens, std::span<const DeviceFunction> functions, const Token& callee,
                       size_t arguments, Editor& editor) {
  const auto is_callee = [&](const DeviceFunction& each) { return each.is_kernel && tokens[each.name] == callee.text; };
  const std::vector<TokenRange> given = SplitArguments(tokens, arguments);
  std::vector<bool> are_addresses(given.size(), std::ranges::any_of(functions, is_callee));
  for (const DeviceFunction& kernel : functions | std::views::filter(is_callee)) {
    const std::vector<TokenRange> parameters = SplitArguments(tokens, kernel.parameters);
    if (parameters.size() != given.size()) return;
    for (size_t i = 0; i < given.size(); ++i) {
      const size_t at = parameters[i].first + (tokens[parameters[i].first] == "__gm__" ? 1 : 0);
      are_addresses[i] = are_addresses[i] && tokens[at] == "uint8_t" && tokens[at + 1] == "*" && tokens[at + 2] != "*";
    }
  }
  for (size_t i = 0; i < given.size(); ++i) {
    const auto [first, end] = given[i];
    if (!are_addresses[i] || first == end || tokens[first] == "{" || tokens[end - 1] == "...") continue;
    editor.InsertBefore(first, "static_cast<unsigned char*>(static_cast<void*>(");
    editor.InsertAfter(end - 1, "))");
  }
}

}  // namespace

// A callee may be `ops::Scale<half, (N > 1)>`, `table[i].kernel` or
// `(*kernel)`.
size_t FindCalleeStart(const TokenList& tokens, size_t arguments) {
  size_t start = arguments;
  for (bool wants_more = true; wants_more;) {
    const size_t last = start - 1;
    if (tokens[last] == ">") {
      start = tokens.FindAngleOpening(last);
      if (start == tokens.size()) return arguments;
    } else if (tokens[last] == "]" || (tokens[last] == ")" && start == arguments)) {
      start = tokens[last].partner;
      wants_more = tokens[last] == "]" && start != last;
    } else if (tokens[last].is_identifier() && !IsLeadingKeyword(tokens[last])) {
      start = tokens[last - 1] == "template" ? last - 1 : last;
      wants_more = tokens[start - 1] == "::" || tokens[start - 1] == "." || tokens[start - 1] == "->";
      if (wants_more) --start;
    } else {
      wants_more = false;
    }
  }
  return start;
}

void RewriteLaunches(const TokenList& tokens, std::span<const DeviceFunction> functions,
                     const RewriteSettings& settings, Editor& editor) {
  for (size_t open = 0; open < tokens.size(); ++open) {
    if (tokens[open] != "<" || !tokens.Spells(open, "<<<") || tokens[open - 1] == "operator") continue;
    const size_t close = FindClosingChevrons(tokens, open + kChevronTokens);
    const size_t callee = FindCalleeStart(tokens, open);
    if (close == 0 || callee == open)
      editor.Refuse(open, "a launch is written kernel<<<blocks, 0, stream>>>(arguments)");
    const size_t first = open + kChevronTokens;
    size_t commas = 0;
    for (size_t at = first; at < close; at = std::max(tokens.Skip(at), tokens[at] == "<" ? tokens.SkipAngles(at) : 0))
      commas += tokens[at] == "," ? 1 : 0;
    const bool has_threads = settings.simt || (commas == 3 && detail::ArchitectureOf(settings.arch).has_simt);
    editor.InsertBefore(
        callee, settings.is_c ? ConfigureInC(tokens, first, close, editor)
                              : fmt::format("(::belay::detail::Configure{}({}), ", has_threads ? "Threads" : "Launch",
                                            JoinTokens(tokens, first, close)));
    editor.Erase(open, close + kChevronTokens);
    if (!settings.is_c) AcceptAnyPointers(tokens, functions, tokens[open - 1], close + kChevronTokens, editor);
    const size_t name = (tokens[open - 1] == ">" ? tokens.FindAngleOpening(open - 1) : open) - 1;
    RewriteAiCpuArguments(tokens, functions, tokens[name].text, close + kChevronTokens, settings, editor);
    // Older code takes a status from a launch. A fault comes from the next call that waits, so that is success.
    const bool wants_status = tokens[callee - 1] == "=" || (tokens[callee - 1] == "(" && tokens[callee - 2] == ">");
    editor.InsertAfter(tokens[close + kChevronTokens].partner, wants_status ? ", 0U)" : ")");
    open = close;
  }
}

}  // namespace belay::compiler
